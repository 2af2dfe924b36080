//! Makes the messages of a `failure` output.

use weirline_record::{Arena, Value};

use crate::graph::Stage;
use crate::{Column, Content, Failures, Message, Messages};

/// Returns the messages that did not fail, and those that did.
pub(crate) fn separate(
    arena: &mut Arena,
    stage: &Stage,
    mut messages: Messages,
    failures: Failures,
) -> (Messages, Messages) {
    if failures.is_empty() {
        return (messages, Messages::default());
    }
    let mut has_failed = vec![false; messages.len()];
    failures.0.iter().for_each(|(index, _)| has_failed[*index] = true);
    let failed = failed(arena, stage, &messages, failures);
    let mut has_failed = has_failed.into_iter();
    messages.list.retain(|_| has_failed.next() == Some(false));
    (messages, failed)
}

/// The failed messages with their original bytes, and with `failure.step` and `failure.reason`.
pub(crate) fn failed(arena: &mut Arena, stage: &Stage, input: &Messages, Failures(mut failures): Failures) -> Messages {
    if failures.is_empty() {
        return Messages::default();
    }
    failures.sort_by_key(|(index, _)| *index);
    failures.dedup_by_key(|(index, _)| *index);
    let mut reasons = vec![Value::Null; input.attributes.rows()];
    let list = failures.iter().map(|(index, reason)| {
        let mut message: Message = input.list[*index];
        reasons[message.row as usize] = arena.text(reason);
        message.content = message.original.map_or(Content::Tombstone, Content::Bytes);
        message
    });
    let mut failed = Messages { list: list.collect(), attributes: input.attributes.clone() };
    failed.attributes.set("failure.step", Column::Constant(arena.text(&stage.name)));
    failed.attributes.set("failure.reason", Column::PerRow(reasons.into()));
    failed
}
