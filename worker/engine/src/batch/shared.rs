//! What all the messages of a batch share.

use std::sync::Arc;

use weirline_record::{Arena, Mark, Value};

use super::attributes::ENTRANCE;
use super::rank::Rank;
use super::{Attributes, Message, Messages};

/// What an expansion may add to a batch before that goes on.
const ROUND_BYTES: usize = 2 << 20;

pub struct Batch {
    pub arena: Arena,
    /// In milliseconds since 1970. It rises from each batch of a lane to the next.
    pub time_millis: i64,
    /// The step at work, unless that is the source.
    pub(crate) step: Option<Arc<str>>,
    /// Where the latest expansion began.
    pub(crate) mark: Mark,
    /// The attributes that messages had where a replay of them would enter. The first are those of the intake.
    pub(crate) entrances: Vec<Attributes>,
    keeps_wholes: bool,
    /// Counts down, as those of the intake count up.
    last_whole: u32,
}

impl Batch {
    pub(crate) fn new(arena: Arena, time_millis: i64, keeps_wholes: bool) -> Batch {
        Batch {
            mark: arena.mark(),
            arena,
            time_millis,
            step: None,
            entrances: Vec::new(),
            keeps_wholes,
            last_whole: u32::MAX,
        }
    }

    /// Whether an [`Expansion`](crate::Expansion) should leave the messages from `index` on for later.
    #[inline]
    pub fn is_full_before(&self, list: &[Message], index: usize) -> bool {
        let are_apart =
            |one: Rank, next: Rank| if self.keeps_wholes { one.place() != next.place() } else { one != next };
        self.arena.growth(self.mark) > ROUND_BYTES && index > 0 && are_apart(list[index - 1].rank, list[index].rank)
    }

    /// Where the other branches are cut, if an expansion has stopped before this message.
    pub(crate) fn cut_before(&self, message: Message) -> Rank {
        if self.keeps_wholes { Rank::new(message.rank.place()) } else { message.rank }
    }

    /// Notes that a replay of the chosen messages starts here, with the attributes that they have now.
    pub(crate) fn mark_entrance(&mut self, messages: &mut Messages, is_chosen: impl Fn(usize) -> bool) {
        let (table, old) = ((self.entrances.len() as i64) << 32, messages.attributes.column(ENTRANCE.as_bytes()));
        let marks = messages.list.iter().enumerate().map(|(index, message)| match old {
            _ if is_chosen(index) => Value::Long(table | i64::from(message.row)),
            old => old.map_or(Value::Null, |column| *column.get(message.row)),
        });
        let marks = messages.column_of(marks);
        self.entrances.push(messages.attributes.clone());
        messages.attributes.set(ENTRANCE, marks);
    }

    pub(crate) fn attributes_at_entrance(
        &self,
        messages: &Messages,
        message: &Message,
    ) -> impl Iterator<Item = (&str, Value)> {
        match messages.attributes.column(ENTRANCE.as_bytes()).map(|column| *column.get(message.row)) {
            Some(Value::Long(mark)) => self.entrances[(mark >> 32) as usize].of_row(mark as u32),
            _ => self.entrances[0].of_row(message.rank.place()),
        }
    }

    /// Makes the message a whole of its own, apart from its siblings.
    pub fn set_apart(&mut self, message: Message) -> Message {
        self.last_whole -= 1;
        Message { whole: self.last_whole, ..message }
    }
}
