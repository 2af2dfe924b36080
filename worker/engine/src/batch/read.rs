//! Turns messages that are still bytes into records.

use weirline_record::{Arena, Reader, Receipt, Span, Value};

use super::{Content, Message, Messages};
use crate::Failures;

/// After this many messages, the arena is grown once for the rest.
const SAMPLE_COUNT: usize = 8;

/// The messages that did not hold exactly one record, by their place, with the records that they did hold.
#[derive(Default)]
pub(crate) struct Splits(Vec<(usize, Vec<(Value, Span)>)>);

/// Changes the messages in place and adds the reader's attributes, but leaves their count to [`Splits::apply`].
pub(crate) fn read_records(
    reader: &Reader,
    arena: &mut Arena,
    input: &mut Messages,
    failures: &mut Failures,
) -> Splits {
    let Messages { list, attributes } = input;
    let (mut reading, values_before, count) = (reader.start(arena), arena.value_count(), list.len());
    let (names, mut splits) = (reading.attribute_names(), Splits::default());
    let (mut table, mut records) = (Vec::with_capacity(names.len() * attributes.rows()), Vec::new());
    let (times, senders) = (attributes.column(b"received.time"), attributes.column_ending(".sender"));
    for (index, Message { content, row, .. }) in list.iter_mut().enumerate() {
        if index == SAMPLE_COUNT {
            // Twice, as a step that reshapes the records needs as much again.
            let expected = 2 * (arena.value_count() - values_before) * count / SAMPLE_COUNT;
            arena.reserve_values(expected.min(1 << 16));
        }
        let Content::Bytes(bytes) = *content else { continue };
        let receipt = || Receipt {
            millis: if let Some(Value::Long(millis)) = times.map(|column| *column.get(*row)) { millis } else { 0 },
            sender: senders.map_or(Value::Null, |column| *column.get(*row)),
        };
        let outcome = reading.read(arena, bytes, receipt, &mut records);
        match (outcome, &records[..]) {
            (Ok(()), [(record, _)]) => *content = Content::Record(*record),
            (Ok(()), _) => splits.0.push((index, std::mem::take(&mut records))),
            (Err(error), _) => {
                failures.add(index, error);
                splits.0.push((index, Vec::new()));
            }
        }
        // Rows rise along the list.
        table.resize(*row as usize * names.len(), Value::Null);
        table.extend_from_slice(reading.attributes());
    }
    table.resize(attributes.rows() * names.len(), Value::Null);
    attributes.set_table(names, table);
    splits
}

impl Splits {
    pub fn apply(self, input: Messages) -> Messages {
        if self.0.is_empty() {
            return input;
        }
        let (mut list, mut splits) = (Vec::with_capacity(input.len()), self.0.into_iter().peekable());
        for (index, &message) in input.list.iter().enumerate() {
            match splits.next_if(|(at, _)| *at == index) {
                None => list.push(message),
                Some((_, records)) => list.extend(records.into_iter().enumerate().map(|(place, (record, bytes))| {
                    Message { original: Some(bytes), ..message.part(place, Content::Record(record)) }
                })),
            }
        }
        input.derive(list)
    }
}
