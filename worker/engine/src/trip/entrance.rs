//! Where a batch's messages come in: at the source, or for replayed parts of messages, where they were made.

use std::collections::BTreeMap;

use weirline_record::Value;

use super::{FAILURE, Trip};
use crate::batch::REPLAY_AT;
use crate::{Column, Failures, Messages};

/// A stage, and one of its outputs or else its input.
type Port = (usize, Option<usize>);

impl Trip<'_> {
    pub(super) fn receive(&mut self, mut messages: Messages, refusals: Failures) {
        let (source, arena) = (self.source.route.source, &mut self.batch.arena);
        let stage = &self.stages[source];
        if !stage.is_relay {
            stage.metrics.received.inc_by(messages.len() as u64);
        }
        if messages.attributes.column(b"received.time").is_none() {
            messages.attributes.set("received.time", Column::Constant(Value::Long(self.batch.time_millis)));
        }
        self.batch.entrances.push(messages.attributes.clone());
        let mut refused = Failures::default();
        refused.take_from(arena, &mut messages, refusals);
        let refused = refused.into_messages(arena, &stage.name, &messages);
        self.pass_on(source, FAILURE, refused);
        if let Some(places) = messages.attributes.column(REPLAY_AT.as_bytes()).filter(|_| self.ticket.is_replay) {
            let mut lists = BTreeMap::<Port, Vec<_>>::new();
            messages.list.retain(|message| {
                let port = self.find_port(&self.batch.arena.to_text(*places.get(message.row)));
                port.map(|port| lists.entry(port).or_default().push(*message)).is_none()
            });
            for ((index, output), list) in lists {
                match output {
                    Some(place) => self.pass_on(index, place, messages.derive(list)),
                    None => self.inboxes[index].push(messages.derive(list)),
                }
            }
        }
        self.input = Some(messages);
    }

    /// `None` if the flow has changed and lacks it.
    fn find_port(&self, text: &[u8]) -> Option<Port> {
        let text = str::from_utf8(text).ok()?;
        let (name, output) = text.split_once('.').map_or((text, None), |(name, output)| (name, Some(output)));
        let index = *self.source.route.order[1..].iter().find(|&&index| *self.stages[index].name == *name)?;
        match output {
            None => Some((index, None)),
            Some(output) => {
                Some((index, Some(self.stages[index].outputs.iter().position(|known| known.name == output)?)))
            }
        }
    }
}
