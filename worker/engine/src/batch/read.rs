//! Turns messages that are still bytes into records.

use weirline_record::{Item, Outcome, Reader, Receipt, Span, Value};

use super::{Batch, Column, Content, Message, Messages, REPLAY_AT};
use crate::Failures;

/// After this many messages, the arena is grown once for the rest.
const SAMPLE_COUNT: usize = 8;

pub struct Records {
    pub messages: Messages,
    /// For each of them, the place in the input of what it was read from. Empty if that is its own place.
    pub parents: Vec<usize>,
    /// How many of the input have been read. That is all, unless the reader expands and the batch is full.
    pub taken: usize,
}

/// A message that was not exactly one record.
struct Split {
    index: usize,
    items: Result<Vec<Item>, String>,
    header: Option<Span>,
}

/// Adds the reader's attributes too.
pub fn read_records(reader: &Reader, batch: &mut Batch, mut input: Messages, failures: &mut Failures) -> Records {
    if !input.list.iter().any(|message| matches!(message.content, Content::Bytes(_))) {
        return Records { taken: input.len(), messages: input, parents: Vec::new() };
    }
    let Messages { list, attributes, .. } = &mut input;
    let (mut reading, values_before) = (reader.start(&mut batch.arena), batch.arena.value_count());
    let (names, mut splits, mut taken) = (reading.attribute_names(), Vec::new(), list.len());
    let mut table = Vec::with_capacity(names.len() * attributes.rows());
    let (times, senders) = (attributes.column(b"received.time"), attributes.column_ending(".sender"));
    let headers = reader.header_attribute().and_then(|name| attributes.column(name.as_bytes()));
    for index in 0..list.len() {
        if index == SAMPLE_COUNT {
            // Twice, as a step that reshapes the records needs as much again.
            let expected = 2 * (batch.arena.value_count() - values_before) * list.len() / SAMPLE_COUNT;
            batch.arena.reserve_values(expected.min(1 << 16));
        }
        if reader.expands() && batch.is_full_before(list, index) {
            taken = index;
            break;
        }
        let Message { content: Content::Bytes(bytes), row, original, .. } = list[index] else { continue };
        let receipt = || Receipt {
            millis: if let Some(Value::Long(millis)) = times.map(|column| *column.get(row)) { millis } else { 0 },
            sender: senders.map_or(Value::Null, |column| *column.get(row)),
            header: match headers.map(|column| *column.get(row)) {
                Some(Value::Text(header)) if original == Value::Bytes(bytes) => Some(header),
                _ => None,
            },
        };
        match reading.read(&mut batch.arena, bytes, receipt) {
            Ok(Some(record)) => list[index].content = Content::Record(record),
            Ok(None) => {
                splits.push(Split { index, items: Ok(std::mem::take(&mut reading.items)), header: reading.header })
            }
            Err(error) => splits.push(Split { index, items: Err(error.to_string()), header: None }),
        }
        // Rows rise along the list.
        table.resize(row as usize * names.len(), Value::Null);
        table.extend_from_slice(reading.attributes());
    }
    list.truncate(taken);
    table.resize(attributes.rows() * names.len(), Value::Null);
    attributes.set_table(names, table);
    if splits.is_empty() {
        return Records { messages: input, parents: Vec::new(), taken };
    }
    let (messages, parents) = split(reader, batch, &input, splits, failures);
    Records { messages, parents, taken }
}

/// Each part fails with its own bytes, so it notes what it takes to read those again, and where.
fn split(
    reader: &Reader,
    batch: &mut Batch,
    input: &Messages,
    splits: Vec<Split>,
    failures: &mut Failures,
) -> (Messages, Vec<usize>) {
    let (mut list, mut parents, mut unreadable) = (Vec::with_capacity(input.len()), Vec::new(), Failures::default());
    // For each part, its place among its siblings and their header.
    let (mut parts, mut splits) = (Vec::new(), splits.into_iter().peekable());
    for (index, &message) in input.list.iter().enumerate() {
        let (items, header) = match splits.next_if(|split| split.index == index) {
            Some(Split { items: Ok(items), header, .. }) => (items, header),
            whole => {
                match whole.and_then(|split| split.items.err()) {
                    Some(reason) => unreadable.add(list.len(), reason),
                    None => parents.push(index),
                }
                list.push(message);
                parts.push(None);
                continue;
            }
        };
        for (place, Item { outcome, bytes, line }) in items.into_iter().enumerate() {
            match &outcome {
                Outcome::Failed(error) if matches!(reader, Reader::Avro(_)) => unreadable.add(list.len(), error),
                Outcome::Failed(error) => unreadable.add(list.len(), format_args!("line {line}: {error}")),
                _ => parents.push(index),
            }
            let content =
                if let Outcome::Record(record) = outcome { Content::Record(record) } else { Content::Bytes(bytes) };
            list.push(Message { original: Value::Bytes(bytes), ..message.part(place, content) });
            parts.push(Some((place, header)));
        }
    }
    let mut messages = input.derive(list);
    let mut set = |name: &str, value: &dyn Fn(usize, Option<Span>) -> Value| {
        let old = messages.attributes.column(name.as_bytes()).cloned().unwrap_or(Column::Constant(Value::Null));
        let values = messages.list.iter().zip(&parts).map(|(message, part)| match *part {
            Some((place, header)) => value(place, header),
            None => *old.get(message.row),
        });
        messages.attributes.set(name, messages.column_of(values));
    };
    set("record.index", &|place, _| Value::Int(place as i32));
    if let Some(name) = reader.header_attribute() {
        set(name, &|_, header| header.map_or(Value::Null, Value::Text));
    }
    if let Some(step) = batch.step.clone().map(|name| batch.arena.text(&*name)) {
        set(REPLAY_AT, &|_, _| step);
    }
    batch.mark_entrance(&mut messages, |index| parts[index].is_some());
    failures.take_from(&mut batch.arena, &mut messages, unreadable);
    (messages, parents)
}
