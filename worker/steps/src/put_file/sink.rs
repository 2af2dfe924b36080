use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::mpsc;

use anyhow::Context;
use foldhash::HashMap;
use tokio::sync::oneshot;
use weirline_engine::{Ack, Batch, Column, Content, Delivery, Failures, Messages, Sink, Turn};
use weirline_plan::actions::{self, FileMode};
use weirline_record::{Arena, Value, Writer};

use super::names;
use super::staging::Staging;
use super::writer::{self, Parcel, Part, Request};
use crate::build::Retrying;
use crate::writing;

pub(crate) struct PutFile {
    step: String,
    settings: actions::PutFile,
    requests: mpsc::Sender<Request>,
}

/// What decides a message's file. Without a filename, the extension follows from whether it is a record.
type Destination<'a> = (&'a [u8], Result<&'a [u8], bool>);

impl PutFile {
    pub fn start(
        step: &str,
        settings: actions::PutFile,
        repository: &Path,
        retrying: Retrying,
    ) -> anyhow::Result<PutFile> {
        let (host, repository) = (nix::unistd::gethostname()?, std::path::absolute(repository)?);
        let owner = [host.as_bytes(), repository.as_os_str().as_bytes(), step.as_bytes()].join(&0);
        let (staging, mode) = (Staging::new(&settings.root, settings.compression, &owner)?, settings.mode);
        let ((requests, queued), format) = (mpsc::channel(), writing::or_json(settings.writer.as_ref()).clone());
        std::thread::Builder::new()
            .name("put-file".into())
            .spawn(move || writer::run(staging, mode, &format, &retrying, &queued))?;
        Ok(PutFile { step: step.into(), settings, requests })
    }

    fn is_rolling(&self) -> bool {
        matches!(self.settings.mode, FileMode::Rolling { .. })
    }

    fn new_part(&self, (directory, filename): Destination) -> Result<Part, &'static str> {
        let path = match filename {
            Ok(filename) => names::confine(directory, filename)?,
            Err(is_record) => {
                let extension = match writing::or_json(self.settings.writer.as_ref()) {
                    Writer::Json { is_array: false, is_pretty: false } if is_record && self.is_rolling() => "jsonl",
                    Writer::Json { .. } if is_record => "json",
                    Writer::Avro(_) => "avro",
                    Writer::Csv(_) => "csv",
                    _ => "log",
                };
                names::confine(directory, format!("{}.{extension}", self.step).as_bytes())?
            }
        };
        Ok(Part { path, has_given_name: filename.is_ok(), bytes: Vec::new(), messages: Vec::new() })
    }

    fn sort(&self, arena: &mut Arena, input: &Messages, failures: &mut Failures) -> Vec<Part> {
        let directories = input.texts(arena, &self.settings.below_root);
        let filenames = match (&self.settings.filename, input.attributes.column(b"filename")) {
            (Some(filename), _) => input.texts(arena, filename).map(|name| name.clone().map(Some)),
            (None, Some(own)) if !self.is_rolling() => own.map(|&name| Ok((!name.is_null()).then_some(name))),
            (None, _) => Column::Constant(Ok(None)),
        };
        let text = |value: Value| if let Value::Text(text) = value { arena.bytes(text) } else { &[] };
        let mut writing = writing::or_json(self.settings.writer.as_ref()).start();
        let (mut parts, mut places) = (Vec::<Part>::new(), HashMap::<Destination, usize>::default());
        let is_uniform =
            self.is_rolling() && matches!((&directories, &filenames), (Column::Constant(_), Column::Constant(_)));
        let mut latest: Option<(bool, usize)> = None;
        for (index, message) in input.list.iter().enumerate() {
            let is_record = matches!(message.content, Content::Record(_));
            let mut find_part = || -> Result<usize, String> {
                let directory =
                    directories.get(message.row).as_ref().map_err(|error| format!("the directory: {error}"))?;
                let filename = filenames.get(message.row).as_ref().map_err(|error| format!("the filename: {error}"))?;
                let destination = (text(*directory), filename.map(text).ok_or(is_record));
                if let Some(&place) = places.get(&destination).filter(|_| self.is_rolling()) {
                    return Ok(place);
                }
                parts.push(self.new_part(destination)?);
                places.insert(destination, parts.len() - 1);
                Ok(parts.len() - 1)
            };
            let place = match latest {
                Some((was_record, place)) if is_uniform && was_record == is_record => Ok(place),
                _ => find_part(),
            };
            let written = place.and_then(|place| {
                latest = Some((is_record, place));
                let (is_only, Part { bytes, messages, .. }) = (parts.len() == 1, &mut parts[place]);
                if is_only {
                    writing::reserve(bytes, index, input.len());
                }
                let write = if self.is_rolling() { writing::item } else { writing::message };
                write(&mut writing, arena, message.content, bytes).map_err(|error| error.to_string())?;
                messages.push((index, bytes.len()));
                Ok(())
            });
            if let Err(reason) = written {
                failures.add(index, reason);
            }
        }
        parts.retain(|part| !part.messages.is_empty());
        parts
    }
}

impl Sink for PutFile {
    fn needs_records(&self) -> bool {
        self.settings.writer.as_ref().is_some_and(Writer::needs_records)
    }

    fn needs_turn_first(&self) -> bool {
        self.is_rolling() && self.settings.writer.as_ref().is_some_and(Writer::awaits_first_item)
    }

    fn prepare(&self, batch: &mut Batch, input: &Messages, failures: &mut Failures, turn: Turn) -> Delivery {
        let parts = self.sort(&mut batch.arena, input, failures);
        let bytes =
            parts.iter().map(|part| part.bytes.capacity() + size_of_val(&*part.messages) + size_of::<Part>()).sum();
        let (requests, (reply, replied), ack) = (self.requests.clone(), oneshot::channel(), Ack::default());
        let parcel = Parcel { parts, ack: ack.share(), reply };
        let written = async move {
            turn.wait().await;
            _ = requests.send(Request::Write(parcel));
            drop(turn);
            replied.await.context("the file writer has stopped")
        };
        Delivery::new(bytes, written).held_by(ack)
    }

    fn flush(&self) {
        _ = self.requests.send(Request::Flush);
    }
}
