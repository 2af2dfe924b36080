use weirline_record::{Arena, Reader, Receipt, Value};

use super::{Column, Content, Message, Messages};
use crate::Failures;

/// After this many messages, the arena is grown once for the rest.
const SAMPLE_COUNT: usize = 8;

/// Turns each message that is still bytes into its records, and adds the reader's attributes to `input` too.
pub(crate) fn read_records(
    reader: &Reader,
    arena: &mut Arena,
    input: &mut Messages,
    failures: &mut Failures,
) -> Messages {
    let (mut reading, values_before) = (reader.start(arena), arena.value_count());
    let mut columns = vec![vec![Value::Null; input.attributes.rows()]; reading.attribute_names().len()];
    let (times, senders) = (input.attributes.column(b"received.time"), input.attributes.column_ending(".sender"));
    let (mut list, mut records) = (Vec::with_capacity(input.len()), Vec::new());
    for (index, &message) in input.list.iter().enumerate() {
        if index == SAMPLE_COUNT {
            // Twice, as a step that reshapes the records needs as much again.
            let expected = 2 * (arena.value_count() - values_before) * input.len() / SAMPLE_COUNT;
            arena.reserve_values(expected.min(1 << 16));
        }
        let Content::Bytes(bytes) = message.content else {
            list.push(message);
            continue;
        };
        let receipt = || Receipt {
            millis: if let Some(Value::Long(millis)) = times.map(|column| *column.get(message.row)) {
                millis
            } else {
                0
            },
            sender: senders.map_or(Value::Null, |column| *column.get(message.row)),
        };
        match (reading.read(arena, bytes, receipt, &mut records), &records[..]) {
            (Err(error), _) => failures.add(index, error),
            (Ok(()), [(record, _)]) => list.push(Message { content: Content::Record(*record), ..message }),
            (Ok(()), _) => list.extend(records.iter().enumerate().map(|(place, &(record, bytes))| Message {
                original: Some(bytes),
                ..message.part(place, Content::Record(record))
            })),
        }
        for (column, &value) in columns.iter_mut().zip(reading.attributes()) {
            column[message.row as usize] = value;
        }
    }
    for (name, column) in reading.attribute_names().iter().zip(columns) {
        input.attributes.set(*name, Column::PerRow(column.into()));
    }
    input.derive(list)
}
