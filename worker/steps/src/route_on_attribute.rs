use weirline_engine::{Batch, Column, Failures, Messages, Transform};
use weirline_expression::Expression;

pub(crate) struct RouteOnAttribute(pub Vec<(String, Expression)>);

impl Transform for RouteOnAttribute {
    fn needs_records(&self) -> bool {
        false
    }

    fn apply(&self, batch: &mut Batch, input: &Messages, failures: &mut Failures) -> Vec<Messages> {
        let verdicts: Vec<_> = self.0.iter().map(|(_, condition)| input.test(&batch.arena, condition)).collect();
        let mut lists = vec![Vec::new(); self.0.len() + 1];
        for (index, &message) in input.list.iter().enumerate() {
            let verdicts = verdicts.iter().map(|column| column.get(message.row));
            if let Some((Err(error), (name, _))) = verdicts.clone().zip(&self.0).find(|(verdict, _)| verdict.is_err()) {
                failures.add(index, format_args!("the route `{name}`: {error}"));
                continue;
            }
            let mut is_matched = false;
            for (list, _) in lists.iter_mut().zip(verdicts).filter(|(_, verdict)| matches!(verdict, Ok(true))) {
                list.push(message);
                is_matched = true;
            }
            if !is_matched {
                lists[self.0.len()].push(message);
            }
        }
        let names = self.0.iter().map(|(name, _)| name.as_str()).chain(["unmatched"]);
        let outputs = lists.into_iter().zip(names).map(|(list, name)| {
            let mut output = input.derive(list);
            output.attributes.set("RouteOnAttribute.Route", Column::Constant(batch.arena.text(name)));
            output
        });
        outputs.collect()
    }
}
