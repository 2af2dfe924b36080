//! A selection of a batch's messages.

use weirline_record::{Span, Value};

use super::rank::Rank;
use super::{Attributes, Column};

/// The tag is a word, so that a record is always copied in aligned pieces.
#[derive(Clone, Copy, Debug)]
#[repr(u64)]
pub enum Content {
    Bytes(Span),
    Record(Value),
    /// A Kafka message with no value.
    Tombstone,
}

impl Content {
    #[inline]
    pub fn record(self) -> Option<Value> {
        if let Content::Record(record) = self { Some(record) } else { None }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Message {
    pub content: Content,
    /// Its row in the attribute columns.
    pub row: u32,
    /// Tells apart the request, file or merged message that it is a part of.
    pub whole: u32,
    /// What a failure takes along: the bytes as they were received, null for a tombstone, or a record that has no bytes.
    pub(crate) original: Value,
    pub(super) rank: Rank,
}

impl Message {
    /// What this message has become.
    pub fn with(self, content: Content) -> Message {
        Message { content, ..self }
    }

    /// A new message, which fails with this content rather than with what it was made from. See [`Messages::renew`].
    pub fn renewed(self, content: Content) -> Message {
        let original = match content {
            Content::Bytes(bytes) => Value::Bytes(bytes),
            Content::Record(record) => record,
            Content::Tombstone => Value::Null,
        };
        Message { content, original, ..self }
    }

    /// For a message that is put together again from its parts, of which `part` is one.
    pub fn in_place_of(self, part: Message) -> Message {
        Message { rank: part.rank, ..self }
    }

    pub(crate) fn original_bytes(&self) -> Option<Span> {
        if let Value::Bytes(bytes) = self.original { Some(bytes) } else { None }
    }

    pub(crate) fn has_same_original(&self, other: &Message) -> bool {
        self.rank.place() == other.rank.place() && self.original == other.original
    }

    /// One of several messages that this one is split into.
    pub fn part(self, index: usize, content: Content) -> Message {
        Message { content, rank: self.rank.then(index), ..self }
    }

    pub fn parts(self, records: &[Value]) -> impl Iterator<Item = Message> {
        records.iter().enumerate().map(move |(place, &record)| self.part(place, Content::Record(record)))
    }
}

/// In the order of their lane, and of their rows.
#[derive(Clone, Debug, Default)]
pub struct Messages {
    pub list: Vec<Message>,
    pub attributes: Attributes,
    pub(crate) are_renewed: bool,
}

impl Messages {
    pub(crate) fn new(list: Vec<Message>, attributes: Attributes) -> Messages {
        Messages { list, attributes, are_renewed: false }
    }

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
            whole: row,
            original: original.map_or(Value::Null, Value::Bytes),
            rank: Rank::new(row),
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
        Messages::new(list, self.attributes.clone())
    }

    /// [`Messages::derive`], for [`Message::renewed`] ones. If they are replayed, they enter at the step's output.
    pub fn renew(&self, list: Vec<Message>) -> Messages {
        Messages { are_renewed: true, ..self.derive(list) }
    }

    /// Takes out the messages that do not come before `first`.
    pub(crate) fn split_off(&mut self, first: Rank) -> Messages {
        let later = self.list.split_off(self.list.partition_point(|message| message.rank < first));
        Messages::new(later, self.attributes.clone())
    }

    /// A column of `values`, which has one for each message.
    pub fn column_of(&self, values: impl IntoIterator<Item = Value>) -> Column {
        let mut rows = vec![Value::Null; self.attributes.rows()];
        self.list.iter().zip(values).for_each(|(message, value)| rows[message.row as usize] = value);
        Column::PerRow(rows.into())
    }

    /// For one of several lists that may each have a copy of a message.
    pub(crate) fn fork(&mut self, branch: usize) {
        self.list.iter_mut().for_each(|message| message.rank = message.rank.then(branch));
    }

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
        Messages::new(list, Attributes::gather(tables, &picks))
    }

    pub(crate) fn footprint(&self) -> usize {
        self.list.capacity() * size_of::<Message>() + self.attributes.footprint()
    }
}
