//! Files that gather messages. Each is written through to a temporary file, and holds only its batches' acks.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::anyhow;
use foldhash::HashMap;
use tempfile::TempPath;
use weirline_engine::{Ack, Failures};

use super::direct::Direct;
use super::names::marked;
use super::staging::Staging;
use super::writer::{Output, Part};

/// Further files are opened for each write.
const MAX_DESCRIPTORS: usize = 128;
/// This many files at a time are written directly, once they have grown to that size.
const MAX_DIRECT: usize = 4;
const DIRECT_FROM_BYTES: u64 = 2 << 20;
/// Beyond either of these, the oldest file is closed early.
const MAX_FILES: usize = 10_000;
const MAX_ACKS: usize = 50_000;

struct Growing {
    /// Below the root, and without its unique mark.
    path: PathBuf,
    temporary: TempPath,
    descriptor: Option<File>,
    direct: Option<Direct>,
    size: u64,
    deadline: Instant,
    acks: Vec<Ack>,
}

impl Growing {
    fn append(&mut self, output: &mut Output, bytes: &[u8]) -> Result<(), String> {
        if let Some(direct) = &mut self.direct {
            let mut rest = bytes;
            output.insist(|_| direct.append(&mut rest));
        } else {
            output.attempt(|_| match self.with_file(|open| open.write_all_at(bytes, self.size)) {
                // It has been deleted, which closing it will find.
                Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
                outcome => outcome,
            })?;
        }
        self.size += bytes.len() as u64;
        Ok(())
    }

    fn with_file(&self, work: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
        match &self.descriptor {
            Some(file) => work(file),
            None => work(&File::options().write(true).open(&self.temporary)?),
        }
    }
}

#[derive(Default)]
pub(super) struct Rolling {
    /// By number, so the oldest comes first.
    files: BTreeMap<u64, Growing>,
    numbers: HashMap<PathBuf, u64>,
    next_number: u64,
    descriptors: usize,
    direct_files: usize,
    acks: usize,
}

impl Rolling {
    pub fn write(
        &mut self,
        output: &mut Output,
        part: &Part,
        ack: &Ack,
        (max_bytes, max_age): (u64, Duration),
        failures: &mut Failures,
    ) {
        let (mut left, mut start) = (&part.messages[..], 0);
        while !left.is_empty() {
            let written = self.open(output, part, max_age).and_then(|number| {
                let file = self.files.get_mut(&number).expect("it is open");
                // A message that is larger than a file gets one of its own.
                let fitting = left.partition_point(|(_, end)| file.size + (end - start) as u64 <= max_bytes);
                let count = fitting.max((file.size == 0).into());
                if let Some(&(_, end)) = left[..count].last() {
                    let was_small = file.size < DIRECT_FROM_BYTES;
                    let body = output.format.body(&part.bytes[start..end], count, file.size == 0);
                    let head = if file.size == 0 { output.format.head() } else { Vec::new() };
                    file.append(output, &if head.is_empty() { body } else { [&head, &*body].concat().into() })?;
                    (start, left) = (end, &left[count..]);
                    // A file that will be compressed is about to be read again.
                    if was_small
                        && file.size >= DIRECT_FROM_BYTES
                        && self.direct_files < MAX_DIRECT
                        && output.staging.compression.is_none()
                    {
                        file.direct = Direct::open(&file.temporary, file.size).ok();
                        self.direct_files += usize::from(file.direct.is_some());
                    }
                    file.acks.push(ack.share());
                    self.acks += 1;
                }
                Ok(number)
            });
            match written {
                Ok(number) if !left.is_empty() => self.close(output, [number]),
                Ok(_) => {}
                Err(reason) => return left.iter().for_each(|(index, _)| failures.add(*index, &reason)),
            }
        }
    }

    fn open(&mut self, output: &mut Output, part: &Part, max_age: Duration) -> Result<u64, String> {
        if let Some(&number) = self.numbers.get(&part.path) {
            return Ok(number);
        }
        // The directory is made now, while a name that cannot be one can still fail its messages.
        let (file, temporary) = output
            .attempt(|staging| staging.create().and_then(|file| staging.prepare(&part.path).map(|_| file)))?
            .into_parts();
        let descriptor = (self.descriptors < MAX_DESCRIPTORS).then_some(file);
        self.descriptors += usize::from(descriptor.is_some());
        self.next_number += 1;
        let (path, deadline) = (part.path.clone(), Instant::now() + max_age);
        self.numbers.insert(path.clone(), self.next_number);
        self.files.insert(
            self.next_number,
            Growing { path, temporary, descriptor, direct: None, size: 0, deadline, acks: Vec::new() },
        );
        Ok(self.next_number)
    }

    pub fn next_deadline(&self) -> Option<Instant> {
        self.files.values().next().map(|oldest| oldest.deadline)
    }

    pub fn close_due(&mut self, output: &mut Output) {
        while let Some((&number, oldest)) = self.files.first_key_value()
            && (oldest.deadline <= Instant::now() || self.files.len() > MAX_FILES || self.acks > MAX_ACKS)
        {
            self.close(output, [number]);
        }
    }

    pub fn close_all(&mut self, output: &mut Output) {
        self.close(output, self.files.keys().copied().collect::<Vec<_>>());
    }

    fn close(&mut self, output: &mut Output, numbers: impl IntoIterator<Item = u64>) {
        let mut done = Vec::new();
        for number in numbers {
            let mut file = self.files.remove(&number).expect("it is open");
            self.numbers.remove(&file.path);
            self.descriptors -= usize::from(file.descriptor.is_some());
            self.direct_files -= usize::from(file.direct.is_some());
            self.acks -= file.acks.len();
            let acks = std::mem::take(&mut file.acks);
            match if acks.is_empty() { Ok(()) } else { publish(output, file) } {
                Ok(()) => done.extend(acks),
                Err(error) => {
                    let root = output.staging.root.display();
                    acks.into_iter()
                        .for_each(|ack| ack.fail(anyhow!("a file in {root} was lost before it was synced: {error}")));
                }
            }
        }
        if !done.is_empty() {
            output.insist(Staging::sync_directories);
            done.into_iter().for_each(Ack::done);
        }
    }
}

/// After an error the content cannot be trusted, and only its source still has the messages.
fn publish(output: &mut Output, mut file: Growing) -> io::Result<()> {
    let (is_plain, tail) = (output.staging.compression.is_none(), output.format.tail());
    // Its messages can no longer fail, so no limit on retries applies.
    while !tail.is_empty() && file.append(output, tail).is_err() {
        std::thread::sleep(Duration::from_secs(1));
    }
    if let Some(direct) = &file.direct {
        output.insist(|_| direct.flush());
    }
    file.with_file(|open| {
        if open.metadata()?.len() < file.size {
            return Err(io::Error::other("it has been cut short"));
        }
        // A write that was given up may have left a part of itself.
        open.set_len(file.size)?;
        if is_plain { open.sync_data() } else { Ok(()) }
    })?;
    let Growing { path, temporary, .. } = file;
    let (mut temporary, mut outcome) = (Some(temporary), Ok(()));
    let path = marked(&path, &output.unique_mark());
    output.insist(|staging| {
        let source = temporary.take().expect("it is put back after each error");
        if !source.try_exists().unwrap_or(true) {
            outcome = Err(io::Error::other("it has been deleted"));
            return Ok(());
        }
        let moved = staging.prepare(&path).and_then(|target| match is_plain {
            true => std::fs::rename(&source, target),
            false => Ok(staging.create_with(File::open(&source)?)?.persist(target).map(drop)?),
        });
        moved.inspect_err(|_| temporary = Some(source))
    });
    outcome
}
