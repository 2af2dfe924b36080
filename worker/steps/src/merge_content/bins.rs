//! The messages that are being put together.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use tokio::time::Instant;
use weirline_engine::{Ack, Column, Content, ORIGIN_ATTRIBUTES};
use weirline_plan::actions::Merge;
use weirline_record::Value;

use super::sink::Parcel;

/// What a bin and an ack cost beside their bytes, roughly.
const BIN_BYTES: usize = 1024;
const ACK_BYTES: usize = 256;

/// A message's value of `byAttribute`.
type Key = Option<Vec<u8>>;

pub(super) struct Bin {
    key: Key,
    /// `None` for a tombstone.
    pub content: Option<Vec<u8>>,
    pub count: usize,
    /// Those that all its messages share.
    pub attributes: Vec<(Arc<str>, Vec<u8>)>,
    pub acks: Vec<Ack>,
    /// Why it was closed, in NiFi's words.
    pub reason: &'static str,
    deadline: Instant,
    /// Its messages from the parcel at hand, whose attributes have yet to be compared.
    rows: Vec<u32>,
    held_bytes: usize,
}

pub(super) struct Bins {
    settings: Merge,
    /// By number, so the oldest comes first.
    open: BTreeMap<u64, Bin>,
    numbers: HashMap<Key, u64>,
    next_number: u64,
    held_bytes: usize,
    max_held_bytes: usize,
    pub closed: Vec<Bin>,
}

impl Bins {
    pub fn new(settings: Merge, max_held_bytes: usize) -> Bins {
        let (open, numbers, closed) = Default::default();
        Bins { settings, open, numbers, next_number: 0, held_bytes: 0, max_held_bytes, closed }
    }

    pub fn add(&mut self, parcel: Parcel) {
        let keys =
            self.settings.by_attribute.as_ref().and_then(|name| parcel.messages.attributes.column(name.as_bytes()));
        let (mut touched, mut start, first_closed) = (Vec::new(), 0, self.closed.len());
        for (message, &end) in parcel.messages.list.iter().zip(&parcel.ends) {
            let key = keys.map(|column| *column.get(message.row)).filter(|value| !value.is_null());
            let key: Key = key.map(|value| parcel.arena.to_key(value).into_owned());
            let (demarcated, is_tombstone) = (&parcel.bytes[start..end], matches!(message.content, Content::Tombstone));
            start = end;
            let mut number = self.numbers.get(&key).copied();
            let room = self.settings.max_bytes.saturating_sub(self.settings.footer.len() + demarcated.len());
            if is_tombstone {
                // It may lack the attribute that the records with its key had.
                self.close_all();
                number = None;
            } else if let Some(full) = number.take_if(|number| self.open[number].length() > room) {
                self.close(full, "MAX_BYTES_THRESHOLD_REACHED");
            }
            let number = number.unwrap_or_else(|| self.open(key, &parcel, message.row, is_tombstone));
            let bin = self.open.get_mut(&number).expect("it is open");
            let bytes = &demarcated[if bin.count == 0 { self.settings.demarcator.len() } else { 0 }..];
            bin.content.iter_mut().for_each(|content| content.extend_from_slice(bytes));
            touched.extend(bin.rows.is_empty().then_some(number));
            let held = bytes.len() + if bin.rows.is_empty() { ACK_BYTES } else { 0 };
            (bin.count, bin.held_bytes, self.held_bytes) =
                (bin.count + 1, bin.held_bytes + held, self.held_bytes + held);
            bin.rows.push(message.row);
            if is_tombstone || bin.count == self.settings.max_messages {
                self.close(number, "MAX_MESSAGES_THRESHOLD_REACHED");
            }
        }
        self.closed[first_closed..].iter_mut().for_each(|bin| bin.settle(&parcel));
        for number in touched {
            self.open.get_mut(&number).into_iter().for_each(|bin| bin.settle(&parcel));
        }
        parcel.ack.done();
        while let Some(&oldest) = self.open.keys().next().filter(|_| self.held_bytes > self.max_held_bytes) {
            self.close(oldest, "BIN_MANAGER_FULL");
        }
    }

    fn open(&mut self, key: Key, parcel: &Parcel, row: u32, is_tombstone: bool) -> u64 {
        let columns = parcel.messages.attributes.columns().filter(|(name, _)| !ORIGIN_ATTRIBUTES.contains(&&***name));
        let present = columns.map(|(name, column)| (name, *column.get(row))).filter(|(_, value)| !value.is_null());
        let attributes: Vec<(_, Vec<u8>)> =
            present.map(|(name, value)| (name.clone(), parcel.arena.to_key(value).into())).collect();
        let held_bytes = BIN_BYTES + attributes.iter().map(|(_, value)| value.len()).sum::<usize>();
        let (content, deadline) =
            ((!is_tombstone).then(|| self.settings.header.clone().into()), Instant::now() + self.settings.max_age);
        let (count, acks, reason, rows) = Default::default();
        (self.next_number, self.held_bytes) = (self.next_number + 1, self.held_bytes + held_bytes);
        self.numbers.insert(key.clone(), self.next_number);
        self.open.insert(
            self.next_number,
            Bin { key, content, count, attributes, acks, reason, deadline, rows, held_bytes },
        );
        self.next_number
    }

    fn close(&mut self, number: u64, reason: &'static str) {
        let mut bin = self.open.remove(&number).expect("it is open");
        self.numbers.remove(&bin.key);
        self.held_bytes -= bin.held_bytes;
        bin.content.iter_mut().for_each(|content| content.extend_from_slice(self.settings.footer.as_bytes()));
        self.closed.push(Bin { reason, ..bin });
    }

    pub fn next_deadline(&self) -> Option<Instant> {
        self.open.values().next().map(|oldest| oldest.deadline)
    }

    pub fn close_due(&mut self) {
        while let Some((&oldest, _)) = self.open.first_key_value().filter(|(_, bin)| bin.deadline <= Instant::now()) {
            self.close(oldest, "TIMEOUT");
        }
    }

    pub fn close_all(&mut self) {
        while let Some(&oldest) = self.open.keys().next() {
            self.close(oldest, "FLUSHED");
        }
    }
}

impl Bin {
    pub fn length(&self) -> usize {
        self.content.as_ref().map_or(0, Vec::len)
    }

    /// Takes account of the messages that it has got from this parcel.
    fn settle(&mut self, Parcel { messages, arena, ack, .. }: &Parcel) {
        let rows = std::mem::take(&mut self.rows);
        if rows.is_empty() {
            return;
        }
        self.acks.push(ack.share());
        self.attributes.retain(|(name, shared)| {
            let column = messages.attributes.column(name.as_bytes()).unwrap_or(&Column::Constant(Value::Null));
            let first = *column.get(rows[0]);
            let is_shared = |value: Value| !value.is_null() && *arena.to_key(value) == **shared;
            is_shared(first) && rows.iter().map(|&row| *column.get(row)).all(|value| value == first || is_shared(value))
        });
    }
}
