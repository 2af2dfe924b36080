use std::borrow::Cow;
use std::ops::Range;

use weirline_engine::{Batch, Content, Failures, Messages, Transform};
use weirline_expression::{Attributes, EvaluationError, Expression};
use weirline_java::Regex;
use weirline_plan::actions::{Replace, Search};

use crate::content::{Contents, map_messages};

/// A message may grow to this, or to twice its size.
const MAX_RESULT_BYTES: usize = 64 << 20;

pub(crate) struct ReplaceText(pub Box<Replace>);

impl Transform for ReplaceText {
    fn needs_records(&self) -> bool {
        false
    }

    fn apply(&self, batch: &mut Batch, input: &Messages, failures: &mut Failures) -> Vec<Messages> {
        let (arena, mut contents, mut result) = (&mut batch.arena, Contents::default(), Vec::new());
        vec![map_messages(input, failures, |message| {
            let Some(text) = contents.bytes(arena, message.content) else { return Ok(message) };
            result.clear();
            self.replace(arena.bytes(text), &input.view(arena, message.row), &mut result)?;
            Ok::<_, EvaluationError>(message.with(Content::Bytes(arena.keep(&result))))
        })]
    }
}

impl ReplaceText {
    fn replace(&self, text: &[u8], attributes: &dyn Attributes, out: &mut Vec<u8>) -> Result<(), EvaluationError> {
        let Replace { search, replacement, prepend, append, is_by_line } = &*self.0;
        let [before, after] = [prepend, append].map(|it| it.as_ref().map(|text| text.evaluate(attributes)).transpose());
        let [before, after] = [before?, after?].map(|value| value.map(|value| value.into_text()).unwrap_or_default());
        let reads_groups = replacement.as_ref().is_some_and(|it| it.mentions(|name| name.starts_with('$')));
        let new = match (replacement, search) {
            (Some(replacement), Search::Regex(_)) if !reads_groups => Some(template(replacement, attributes)?),
            (Some(replacement), Search::Literal(_) | Search::Everything) => {
                Some(replacement.evaluate(attributes)?.into_text())
            }
            _ => None,
        };
        let max_bytes = MAX_RESULT_BYTES.max(2 * text.len());
        let check = |out: &[u8]| match out.len() <= max_bytes {
            true => Ok(()),
            false => Err(EvaluationError::new(format!("the replaced text is longer than {max_bytes} bytes"))),
        };
        let mut rest = text;
        loop {
            let length = memchr::memchr(b'\n', rest).filter(|_| *is_by_line);
            let length = length.map_or(rest.len(), |newline| newline - usize::from(rest[..newline].ends_with(b"\r")));
            let (line, later) = rest.split_at(length);
            let (line_break, later) = later.split_at(later.len().min(1 + usize::from(later.starts_with(b"\r"))));
            out.extend_from_slice(&before);
            match (search, new.as_deref(), replacement) {
                (Search::Regex(regex), Some(new), _) => regex.replace_within(line, new, usize::MAX, max_bytes, out)?,
                (Search::Regex(regex), None, Some(replacement)) => {
                    replace_each(regex, line, replacement, attributes, out, check)?;
                }
                (Search::Literal(old), Some(new), _) => {
                    let mut copied = 0;
                    for found in memchr::memmem::find_iter(line, old) {
                        [&line[copied..found], new].iter().for_each(|part| out.extend_from_slice(part));
                        copied = found + old.len();
                        check(out)?;
                    }
                    out.extend_from_slice(&line[copied..]);
                }
                (_, new, _) => out.extend_from_slice(new.unwrap_or(line)),
            }
            [&after, line_break].iter().for_each(|part| out.extend_from_slice(part));
            check(out)?;
            if later.is_empty() {
                return Ok(());
            }
            rest = later;
        }
    }
}

/// A regex's replacement, in which what the expression has inserted stays text.
fn template<'a>(replacement: &'a Expression, attributes: &dyn Attributes) -> Result<Cow<'a, [u8]>, EvaluationError> {
    let quote = |inserted: weirline_expression::Inserted, out: &mut Vec<u8>| {
        for &byte in inserted.text {
            out.extend(b"$\\".contains(&byte).then_some(b'\\').into_iter().chain([byte]));
        }
        Ok(())
    };
    replacement
        .as_constant()
        .map_or_else(|| replacement.evaluate_quoting(attributes, quote).map(Cow::Owned), |text| Ok(text.into()))
}

/// For a replacement that reads the groups as attributes, and so differs from match to match.
fn replace_each(
    regex: &Regex,
    text: &[u8],
    replacement: &Expression,
    attributes: &dyn Attributes,
    out: &mut Vec<u8>,
    check: impl Fn(&[u8]) -> Result<(), EvaluationError>,
) -> Result<(), EvaluationError> {
    let mut copied = 0;
    regex.for_each_match(text, |groups| {
        let whole = groups[0].clone().unwrap_or_default();
        out.extend_from_slice(&text[copied..whole.start]);
        copied = whole.end;
        regex.expand(&template(replacement, &WithGroups { attributes, text, groups })?, text, groups, out)?;
        check(out)
    })?;
    out.extend_from_slice(&text[copied..]);
    Ok(())
}

struct WithGroups<'a> {
    attributes: &'a dyn Attributes,
    text: &'a [u8],
    groups: &'a [Option<Range<usize>>],
}

impl Attributes for WithGroups<'_> {
    fn get(&self, name: &[u8]) -> Option<Cow<'_, [u8]>> {
        match name.strip_prefix(b"$").and_then(|number| str::from_utf8(number).ok()?.parse::<usize>().ok()) {
            Some(group) => Some(self.text[self.groups.get(group)?.clone()?].into()),
            None => self.attributes.get(name),
        }
    }

    fn names(&self) -> Vec<Cow<'_, [u8]>> {
        self.attributes.names()
    }
}
