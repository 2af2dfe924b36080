use weirline_engine::{Batch, Failures, Messages, Transform};
use weirline_java::Regex;
use weirline_record::Value;

use crate::content::{Contents, NewColumn};

pub(crate) struct ExtractText(Vec<Extraction>);

struct Extraction {
    regex: Regex,
    /// Each attribute, and its group.
    attributes: Vec<(String, usize)>,
}

impl ExtractText {
    pub fn new(regexes: Vec<(String, Regex)>) -> ExtractText {
        let extractions = regexes.into_iter().map(|(name, regex)| {
            let groups = regex.group_names();
            let mut attributes = vec![(name.clone(), usize::from(groups.len() > 1))];
            for (number, group) in groups.into_iter().enumerate() {
                attributes
                    .extend([number.to_string()].into_iter().chain(group).map(|end| (format!("{name}.{end}"), number)));
            }
            Extraction { regex, attributes }
        });
        ExtractText(extractions.collect())
    }
}

impl Transform for ExtractText {
    fn needs_records(&self) -> bool {
        false
    }

    fn apply(&self, batch: &mut Batch, input: &Messages, failures: &mut Failures) -> Vec<Messages> {
        let mut columns: Vec<Vec<NewColumn>> = (self.0.iter())
            .map(|it| it.attributes.iter().map(|(name, _)| NewColumn::new(name, input)).collect())
            .collect();
        let (mut contents, mut matched, mut unmatched) =
            (Contents::default(), Vec::with_capacity(input.len()), Vec::new());
        for (index, &message) in input.list.iter().enumerate() {
            let Some(text) = contents.bytes(&mut batch.arena, message.content) else {
                unmatched.push(message);
                continue;
            };
            let outcome = self.0.iter().zip(&mut columns).try_fold(false, |is_matched, (extraction, columns)| {
                let Some(groups) = extraction.regex.first_match(batch.arena.bytes(text))? else {
                    return Ok(is_matched);
                };
                for ((_, group), column) in extraction.attributes.iter().zip(columns) {
                    groups[*group].iter().for_each(|range| column.set(message, Value::Text(text.slice(range.clone()))));
                }
                Ok::<_, weirline_java::Error>(true)
            });
            match outcome {
                Ok(true) => matched.push(message),
                Ok(false) => unmatched.push(message),
                Err(error) => failures.add(index, error),
            }
        }
        let mut matched = input.derive(matched);
        columns.into_iter().flatten().for_each(|column| column.add_to(&mut matched));
        vec![matched, input.derive(unmatched)]
    }
}
