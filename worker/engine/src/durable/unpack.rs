//! Turns a queue's chunks into a batch.

use std::sync::Arc;

use weirline_record::Value;
use weirline_repository::{Chunk, Entry, Frame};

use crate::{Column, Intake};

const RECEIVED_TIME: &str = "received.time";

/// With a `fault`, every message fails.
pub(super) fn to_intake(frames: &[Frame<Chunk>], fault: Option<&str>) -> Intake {
    let mut intake = Intake::with_capacity(frames.iter().map(|frame| frame.entry.message_count() as usize).sum());
    for Frame { start, end, entry: chunk } in frames {
        let data = intake.arena.adopt(chunk.data.clone());
        intake.positions.extend(start.messages..end.messages);
        let messages = chunk.ranges().map(|range| data.slice(range));
        match chunk.fault.as_deref().or(fault) {
            Some(reason) => messages.for_each(|bytes| intake.push_failure(bytes, reason)),
            None if chunk.is_tombstone => messages.for_each(|_| intake.push(None)),
            None => intake.extend(messages),
        }
    }
    let chunks: Vec<&Chunk> = frames.iter().map(|frame| &frame.entry).collect();
    set_shared_attributes(&mut intake, &chunks);
    set_varying_attribute(&mut intake, &chunks);
    if chunks.iter().any(|chunk| chunk.first_line > 0) {
        let mut lines = Vec::with_capacity(intake.len());
        for chunk in &chunks {
            let line =
                |index| if chunk.first_line > 0 { Value::Long(chunk.first_line as i64 + index) } else { Value::Null };
            lines.extend((0..chunk.message_count().into()).map(line));
        }
        intake.set("line.number", Column::PerRow(lines.into()));
    }
    intake
}

/// Each is a dictionary with an entry for each chunk.
fn set_shared_attributes(intake: &mut Intake, chunks: &[&Chunk]) {
    let mut codes = Vec::with_capacity(intake.len());
    let mut columns = vec![(RECEIVED_TIME, chunks.iter().map(|chunk| Value::Long(chunk.received_millis)).collect())];
    for (code, chunk) in chunks.iter().enumerate() {
        codes.resize(codes.len() + chunk.message_count() as usize, code as u32);
        for attribute in &chunk.attributes {
            let place = columns.iter().position(|(name, _)| *name == attribute.name).unwrap_or_else(|| {
                columns.push((&attribute.name, vec![Value::Null; chunks.len()]));
                columns.len() - 1
            });
            // A replayed dead letter has its first time of receipt among its attributes.
            let number = || str::from_utf8(&attribute.value).ok()?.parse().ok().map(Value::Long);
            let time = (attribute.name == RECEIVED_TIME).then(number).flatten();
            columns[place].1[code] = time.unwrap_or_else(|| intake.arena.text(&attribute.value));
        }
    }
    let codes: Arc<[u32]> = codes.into();
    for (name, values) in columns {
        intake.set(name, Column::Dictionary { codes: codes.clone(), values: Vec::into(values) });
    }
}

/// The chunks of one queue differ in which attribute varies only if its listener has changed its type.
fn set_varying_attribute(intake: &mut Intake, chunks: &[&Chunk]) {
    let mut names: Vec<&str> = chunks.iter().filter_map(|chunk| Some(&*chunk.varying.as_ref()?.name)).collect();
    names.dedup();
    for name in names {
        let (mut codes, mut values) = (Vec::with_capacity(intake.len()), Vec::new());
        for chunk in chunks {
            let first = values.len() as u32;
            if let Some(varying) = chunk.varying.as_ref().filter(|varying| varying.name == name) {
                codes.extend(varying.codes.iter().map(|code| first + code));
                values.extend(varying.values.iter().map(|value| intake.arena.text(value)));
            } else {
                codes.resize(codes.len() + chunk.message_count() as usize, first);
                let shared = chunk.attributes.iter().find(|attribute| attribute.name == name);
                values.push(shared.map_or(Value::Null, |attribute| intake.arena.text(&attribute.value)));
            }
        }
        intake.set(name, Column::from_codes(codes, values));
    }
}
