use std::borrow::Cow;

use weirline_engine::{Batch, Content, Failures, Messages, Transform};
use weirline_expression::{Attributes, EvaluationError, Expression, Target};
use weirline_plan::actions::{NewValue, Update};
use weirline_record::{Arena, Value, json};

use crate::content::{in_setting, map_messages};

pub(crate) struct UpdateRecord(pub Vec<Update>);

impl Transform for UpdateRecord {
    fn needs_records(&self) -> bool {
        true
    }

    fn apply(&self, batch: &mut Batch, input: &Messages, failures: &mut Failures) -> Vec<Messages> {
        let updates = self.0.iter().map(|Update { path, value }| {
            let source = if let NewValue::Path(source) = value { Some(source.selector()) } else { None };
            (path, path.updater(), value, source)
        });
        let (arena, mut updates, mut text) = (&mut batch.arena, updates.collect::<Vec<_>>(), Vec::new());
        vec![map_messages(input, failures, |message| {
            let Some(mut record) = message.content.record() else { return Ok(message) };
            for (path, updater, value, source) in &mut updates {
                let updated = match (value, source) {
                    (NewValue::Expression(expression), _) => updater.set(arena, record, |arena, target| {
                        evaluate(expression, arena, input.view(arena, message.row), target, &mut text)?;
                        Ok(in_place_of(target.value, &text, arena))
                    }),
                    (_, source) => updater.set_from(arena, record, source.as_mut().expect("a path has its selector")),
                };
                record = updated.map_err(in_setting("update of", path))?;
            }
            match record {
                Value::Object(_) => Ok(message.with(Content::Record(record))),
                other => Err(format!("the updates made {} of this record, where an object is needed", other.kind())),
            }
        })]
    }
}

fn evaluate(
    expression: &Expression,
    arena: &Arena,
    attributes: impl Attributes,
    target: Target,
    text: &mut Vec<u8>,
) -> Result<(), EvaluationError> {
    text.clear();
    text.extend_from_slice(&expression.evaluate(&WithField { arena, attributes, target })?.text());
    Ok(())
}

/// NiFi's writer gives the text its field's type. Records have no schema here, so the old value stands for that.
fn in_place_of(old: Value, text: &[u8], arena: &mut Arena) -> Value {
    match (old, text) {
        (Value::Bool(_), b"true" | b"false") => Value::Bool(text == b"true"),
        _ if old.is_number() && json::is_number(text) => Value::Number(arena.store(text)),
        (_, b"") if old.is_number() || matches!(old, Value::Bool(_)) => Value::Null,
        _ => arena.text(text),
    }
}

struct WithField<'a, A> {
    arena: &'a Arena,
    attributes: A,
    target: Target,
}

impl<A: Attributes> Attributes for WithField<'_, A> {
    fn get(&self, name: &[u8]) -> Option<Cow<'_, [u8]>> {
        let Target { name: field, value } = self.target;
        match name {
            b"field.name" => field.map(|field| self.arena.bytes(field).into()),
            b"field.value" => (!value.is_null()).then(|| self.arena.to_text(value)),
            b"field.type" => Some(type_name(self.arena, value).as_bytes().into()),
            _ => self.attributes.get(name),
        }
    }

    fn names(&self) -> Vec<Cow<'_, [u8]>> {
        self.attributes.names()
    }
}

/// As NiFi calls them.
fn type_name(arena: &Arena, value: Value) -> &'static str {
    match value {
        Value::Null | Value::Text(_) => "STRING",
        Value::Bool(_) => "BOOLEAN",
        Value::Int(_) => "INT",
        Value::Long(_) => "LONG",
        Value::Float(_) => "FLOAT",
        Value::Double(_) => "DOUBLE",
        Value::Decimal { .. } => "DECIMAL",
        Value::Number(text) => match str::from_utf8(arena.bytes(text)).unwrap_or_default() {
            text if text.parse::<i32>().is_ok() => "INT",
            text if text.parse::<i64>().is_ok() => "LONG",
            text if text.contains(['.', 'e', 'E']) => "DOUBLE",
            _ => "BIGINT",
        },
        Value::Date(_) => "DATE",
        Value::Time(..) => "TIME",
        Value::Timestamp(..) | Value::LocalTimestamp(..) => "TIMESTAMP",
        Value::Bytes(_) | Value::Array(_) => "ARRAY",
        Value::Object(_) => "RECORD",
    }
}
