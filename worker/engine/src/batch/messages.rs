//! A selection of a batch's messages.

use weirline_record::{Span, Value};

use super::Attributes;

/// The tag is a word, so that a record is always copied in aligned pieces.
#[derive(Clone, Copy, Debug)]
#[repr(u64)]
pub enum Content {
    Bytes(Span),
    Record(Value),
    /// A Kafka message with no value.
    Tombstone,
}

#[derive(Clone, Copy, Debug)]
pub struct Message {
    pub content: Content,
    /// Its row in the attribute columns.
    pub row: u32,
    /// The bytes as they were received, which a failure takes along. `None` for a tombstone.
    pub(crate) original: Option<Span>,
    /// Its place in the intake, and then among its siblings at each split, all counted from 1.
    /// Sorting by it restores the lane's order where branches rejoin.
    pub(super) rank: [u32; 4],
}

impl Message {
    /// What this message has become.
    pub fn with(self, content: Content) -> Message {
        Message { content, ..self }
    }

    /// One of several messages that this one is split into.
    pub fn part(mut self, index: usize, content: Content) -> Message {
        if let Some(level) = self.rank.iter_mut().find(|level| **level == 0) {
            *level = index as u32 + 1;
        }
        self.with(content)
    }
}

/// In the order of their lane, and of their rows.
#[derive(Clone, Debug, Default)]
pub struct Messages {
    pub list: Vec<Message>,
    pub attributes: Attributes,
}

impl Messages {
    /// Messages with no content and no attributes, to evaluate expressions for.
    pub fn blank(count: usize) -> Messages {
        let mut blank = Messages::default();
        (0..count).for_each(|_| blank.push(Content::Tombstone, None));
        blank
    }

    #[inline]
    pub(super) fn push(&mut self, content: Content, original: Option<Span>) {
        self.extend([(content, original)].into_iter());
    }

    #[inline]
    pub(super) fn extend(&mut self, contents: impl Iterator<Item = (Content, Option<Span>)>) {
        let rows = contents.zip(self.list.len() as u32..u32::MAX);
        self.list.extend(rows.map(|((content, original), row)| Message {
            content,
            row,
            original,
            rank: [row + 1, 0, 0, 0],
        }));
        self.attributes.rows = self.list.len();
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// Some of these messages, or what they have become, in the same order. Parts get rows of their own.
    pub fn derive(&self, list: Vec<Message>) -> Messages {
        if list.windows(2).any(|pair| pair[0].row == pair[1].row) {
            return Messages::renumbered(&[&self.attributes], list.into_iter().map(|message| (0, message)).collect());
        }
        Messages { list, attributes: self.attributes.clone() }
    }

    /// Where several branches carry one message, its copies follow the order of `branches`.
    pub(crate) fn join(branches: impl IntoIterator<Item = Messages>) -> Messages {
        let mut branches: Vec<Messages> = branches.into_iter().filter(|branch| !branch.is_empty()).collect();
        if branches.len() <= 1 {
            return branches.pop().unwrap_or_default();
        }
        let tagged = branches.iter().enumerate().flat_map(|(at, branch)| branch.list.iter().map(move |&m| (at, m)));
        let mut tagged: Vec<(usize, Message)> = tagged.collect();
        tagged.sort_by_key(|(_, message)| message.rank);
        Messages::renumbered(&branches.iter().map(|branch| &branch.attributes).collect::<Vec<_>>(), tagged)
    }

    fn renumbered(tables: &[&Attributes], tagged: Vec<(usize, Message)>) -> Messages {
        let picks: Vec<(usize, u32)> = tagged.iter().map(|(table, message)| (*table, message.row)).collect();
        let list = tagged.into_iter().zip(0..).map(|((_, message), row)| Message { row, ..message }).collect();
        Messages { list, attributes: Attributes::gather(tables, &picks) }
    }

    pub(crate) fn footprint(&self) -> usize {
        self.list.capacity() * size_of::<Message>() + self.attributes.footprint()
    }
}
