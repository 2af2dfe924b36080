//! Reads a queue into batches, and frees what is acked. It blocks on the disk, so it has a thread of its own.

use std::io;
use std::sync::Arc;

use weirline_record::Value;
use weirline_repository::{Chunk, Entry, Position, Reader};

use super::queue::Shared;
use crate::{BATCH_BYTES, BATCH_MESSAGES, Column, Intake, Lane};

pub(super) async fn run(queue: &Shared) -> io::Result<()> {
    let context = &queue.context;
    let (mut reader, mut lane, mut backoff) = (queue.log.reader(), context.lane(), context.backoff());
    let (mut chunks, mut submitted) = (Vec::new(), reader.position());
    while !context.stopping().is_cancelled() {
        if let Err(error) = release(queue, &mut lane).and_then(|()| read_chunks(&mut reader, &mut chunks)) {
            let delay = backoff.failed(format_args!("cannot use the queue: {error}"));
            context.stopping().run_until_cancelled(tokio::time::sleep(delay)).await;
            continue;
        }
        backoff.succeeded();
        if reader.position() > submitted {
            queue.publish_damage();
            let intake = to_intake(&std::mem::take(&mut chunks));
            let Some(permit) = context.stopping().run_until_cancelled(context.admit(&intake)).await else { break };
            submitted = reader.position();
            lane.submit(permit, intake, submitted);
        } else if context.is_once() {
            break;
        } else {
            tokio::select! {
                () = queue.appended.notified() => {}
                () = lane.acked() => {}
                () = context.stopping().cancelled() => {}
            }
        }
    }
    lane.drain().await;
    release(queue, &mut lane)?;
    queue.log.sync_cursor()
}

fn release(queue: &Shared, lane: &mut Lane<Position>) -> io::Result<()> {
    let Some(position) = lane.take_acked() else { return Ok(()) };
    let released = queue.log.release(position);
    queue.publish_depth();
    queue.released.notify_waiters();
    released
}

/// Adds to `chunks` until they make a batch, or the queue ends.
fn read_chunks(reader: &mut Reader<Chunk>, chunks: &mut Vec<Chunk>) -> io::Result<()> {
    let (mut bytes, mut messages) = (0, 0);
    while bytes < BATCH_BYTES / 4 * 3 && messages < BATCH_MESSAGES {
        let Some(frame) = reader.read()? else { break };
        bytes += frame.entry.data.len();
        messages += frame.entry.message_count() as usize;
        chunks.push(frame.entry);
    }
    Ok(())
}

fn to_intake(chunks: &[Chunk]) -> Intake {
    let mut intake = Intake::default();
    let (mut codes, mut lines) = (Vec::new(), Vec::new());
    // For each attribute, its value in each chunk.
    let mut attributes: Vec<(&str, Vec<Value>)> = vec![("received.time", Vec::new())];
    for (code, chunk) in chunks.iter().enumerate() {
        let data = intake.arena.adopt(chunk.data.clone());
        for (range, line) in chunk.ranges().zip(chunk.first_line..) {
            match &chunk.fault {
                Some(reason) => intake.push_failure(data.slice(range), reason),
                None => intake.push(Some(data.slice(range))),
            }
            lines.push(if chunk.first_line > 0 { Value::Long(line as i64) } else { Value::Null });
        }
        codes.resize(intake.len(), code as u32);
        attributes[0].1.push(Value::Long(chunk.received_millis));
        for attribute in &chunk.attributes {
            let place = attributes.iter().position(|(name, _)| *name == attribute.name).unwrap_or_else(|| {
                attributes.push((&attribute.name, vec![Value::Null; chunks.len()]));
                attributes.len() - 1
            });
            attributes[place].1[code] = intake.arena.text(&attribute.value);
        }
    }
    let codes: Arc<[u32]> = codes.into();
    for (name, values) in attributes {
        intake.set(name, Column::Dictionary { codes: codes.clone(), values: values.into() });
    }
    intake.set("line.number", Column::PerRow(lines.into()));
    intake
}
