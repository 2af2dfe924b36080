//! Sorts a directory's entries by name in little memory. What does not fit goes to a nameless file, in sorted runs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::Arc;
use std::{mem, vec};

/// Tiny in tests, so that they spill all the time.
const RUN_BYTES: usize = if cfg!(test) { 512 } else { 512 << 10 };
const READ_BUFFER_BYTES: usize = 2 << 10;

/// What tells one content of a file from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    pub size: u64,
    pub modified_millis: i64,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Item {
    pub name: Vec<u8>,
    /// Only a file that the filter takes has one.
    pub version: Option<Version>,
}

impl Item {
    /// The ledger's digests are made of these bytes.
    pub fn encode(&self, bytes: &mut Vec<u8>) {
        bytes.extend((self.name.len() as u32).to_be_bytes());
        bytes.extend_from_slice(&self.name);
        bytes.push(self.version.is_some().into());
        if let Some(version) = self.version {
            bytes.extend(version.size.to_be_bytes());
            bytes.extend(version.modified_millis.to_be_bytes());
        }
    }

    fn decode(reader: &mut impl BufRead) -> io::Result<Option<Self>> {
        if reader.fill_buf()?.is_empty() {
            return Ok(None);
        }
        let mut name = vec![0; u32::from_be_bytes(read_array(reader)?) as usize];
        reader.read_exact(&mut name)?;
        if read_array(reader)? == [0] {
            return Ok(Some(Self { name, version: None }));
        }
        let size = u64::from_be_bytes(read_array(reader)?);
        let modified_millis = i64::from_be_bytes(read_array(reader)?);
        Ok(Some(Self { name, version: Some(Version { size, modified_millis }) }))
    }
}

fn read_array<const N: usize>(reader: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    reader.read_exact(&mut bytes)?;
    Ok(bytes)
}

pub struct Sorter<'a> {
    spill_directory: &'a Path,
    items: Vec<Item>,
    item_bytes: usize,
    file: Option<Arc<File>>,
    runs: Vec<Run>,
}

impl<'a> Sorter<'a> {
    pub fn new(spill_directory: &'a Path) -> Self {
        Self { spill_directory, items: Vec::new(), item_bytes: 0, file: None, runs: Vec::new() }
    }

    pub fn push(&mut self, item: Item) -> io::Result<()> {
        if self.item_bytes >= RUN_BYTES {
            self.spill()?;
        }
        self.item_bytes += size_of::<Item>() + item.name.len();
        self.items.push(item);
        Ok(())
    }

    /// A copy of all there is so far, at the one moment when the next item would cause the first spill.
    pub fn first_run(&self) -> Option<Sorted> {
        (self.item_bytes >= RUN_BYTES && self.runs.is_empty()).then(|| Sorted::of(self.items.clone()))
    }

    pub fn finish(mut self) -> io::Result<Sorted> {
        if self.runs.is_empty() {
            return Ok(Sorted::of(self.items));
        }
        self.spill()?;
        let mut runs: Vec<_> =
            self.runs.into_iter().map(|run| BufReader::with_capacity(READ_BUFFER_BYTES, run)).collect();
        let mut heads = BinaryHeap::with_capacity(runs.len());
        for (index, run) in runs.iter_mut().enumerate() {
            heads.extend(Item::decode(run)?.map(|item| Reverse((item, index))));
        }
        Ok(Sorted::Spilled { runs, heads })
    }

    fn spill(&mut self) -> io::Result<()> {
        let mut file = match &self.file {
            Some(file) => file.clone(),
            None => self.file.insert(Arc::new(tempfile::tempfile_in(self.spill_directory)?)).clone(),
        };
        let mut bytes = Vec::with_capacity(mem::take(&mut self.item_bytes));
        self.items.sort_unstable();
        self.items.drain(..).for_each(|item| item.encode(&mut bytes));
        file.write_all(&bytes)?;
        let start = self.runs.last().map_or(0, |run| run.unread.end);
        self.runs.push(Run { file, unread: start..start + bytes.len() as u64 });
        Ok(())
    }
}

pub struct Run {
    file: Arc<File>,
    unread: Range<u64>,
}

impl Read for Run {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = (self.unread.end - self.unread.start).min(buffer.len() as u64) as usize;
        let length = self.file.read_at(&mut buffer[..most], self.unread.start)?;
        self.unread.start += length as u64;
        Ok(length)
    }
}

pub enum Sorted {
    InMemory(vec::IntoIter<Item>),
    Spilled { runs: Vec<BufReader<Run>>, heads: BinaryHeap<Reverse<(Item, usize)>> },
}

impl Sorted {
    fn of(mut items: Vec<Item>) -> Self {
        items.sort_unstable();
        Self::InMemory(items.into_iter())
    }

    pub fn peek(&self) -> Option<&Item> {
        match self {
            Self::InMemory(items) => items.as_slice().first(),
            Self::Spilled { heads, .. } => heads.peek().map(|Reverse((item, _))| item),
        }
    }

    /// Gives each name once: a directory that changes while it is read may repeat one.
    pub fn pop(&mut self) -> io::Result<Option<Item>> {
        let Some(item) = self.pop_any()? else { return Ok(None) };
        while self.peek().is_some_and(|next| next.name == item.name) {
            self.pop_any()?;
        }
        Ok(Some(item))
    }

    fn pop_any(&mut self) -> io::Result<Option<Item>> {
        match self {
            Self::InMemory(items) => Ok(items.next()),
            Self::Spilled { runs, heads } => {
                let Some(Reverse((item, index))) = heads.pop() else { return Ok(None) };
                heads.extend(Item::decode(&mut runs[index])?.map(|next| Reverse((next, index))));
                Ok(Some(item))
            }
        }
    }
}
