//! What all the messages of a batch share.

use std::sync::Arc;

use weirline_record::{Arena, Mark};

use super::Message;
use super::rank::Rank;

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
    keeps_wholes: bool,
    /// Counts down, as those of the intake count up.
    last_whole: u32,
}

impl Batch {
    pub(crate) fn new(arena: Arena, time_millis: i64, keeps_wholes: bool) -> Batch {
        Batch { mark: arena.mark(), arena, time_millis, step: None, keeps_wholes, last_whole: u32::MAX }
    }

    /// Whether an [`Expansion`](crate::Expansion) should leave the messages from `index` on for later.
    #[inline]
    pub fn is_full_before(&self, list: &[Message], index: usize) -> bool {
        let are_apart =
            |one: Rank, next: Rank| if self.keeps_wholes { one.place() != next.place() } else { one != next };
        self.arena.growth(self.mark) > ROUND_BYTES && index > 0 && are_apart(list[index - 1].rank, list[index].rank)
    }

    /// Makes the message a whole of its own, apart from its siblings.
    pub fn set_apart(&mut self, message: Message) -> Message {
        self.last_whole -= 1;
        Message { whole: self.last_whole, ..message }
    }
}
