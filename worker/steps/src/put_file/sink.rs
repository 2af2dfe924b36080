use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::mpsc;

use anyhow::Context;
use foldhash::HashMap;
use tokio::sync::oneshot;
use weirline_engine::{Ack, Batch, Column, Content, Delivery, Failures, Messages, Sink, Turn};
use weirline_plan::actions::{self, FileMode};
use weirline_record::{Arena, Value};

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
        let (requests, queued) = mpsc::channel();
        std::thread::Builder::new()
            .name("put-file".into())
            .spawn(move || writer::run(staging, mode, &retrying, &queued))?;
        Ok(PutFile { step: step.into(), settings, requests })
    }

    fn is_rolling(&self) -> bool {
        matches!(self.settings.mode, FileMode::Rolling { .. })
    }

    fn new_part(&self, (directory, filename): Destination) -> Result<Part, &'static str> {
        let path = match filename {
            Ok(filename) => names::confine(directory, filename)?,
            Err(is_record) => {
                let extension = if !is_record {
                    "log"
                } else if self.is_rolling() {
                    "jsonl"
                } else {
                    "json"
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
        let mut writing = writing::start(self.settings.writer.as_ref());
        let (mut parts, mut places) = (Vec::<Part>::new(), HashMap::<Destination, usize>::default());
        for (index, message) in input.list.iter().enumerate() {
            let mut add = || -> Result<(), String> {
                let directory =
                    directories.get(message.row).as_ref().map_err(|error| format!("the directory: {error}"))?;
                let filename = filenames.get(message.row).as_ref().map_err(|error| format!("the filename: {error}"))?;
                let destination =
                    (text(*directory), filename.map(text).ok_or(matches!(message.content, Content::Record(_))));
                let place = match places.get(&destination) {
                    Some(&place) if self.is_rolling() => place,
                    _ => {
                        parts.push(self.new_part(destination)?);
                        places.insert(destination, parts.len() - 1);
                        parts.len() - 1
                    }
                };
                let Part { bytes, messages, .. } = &mut parts[place];
                writing::write(&mut writing, arena, message.content, bytes).map_err(|error| error.to_string())?;
                bytes.extend(self.is_rolling().then_some(b'\n'));
                messages.push((index, bytes.len()));
                Ok(())
            };
            if let Err(reason) = add() {
                failures.add(index, reason);
            }
        }
        parts.retain(|part| !part.messages.is_empty());
        parts
    }
}

impl Sink for PutFile {
    fn needs_records(&self) -> bool {
        self.settings.writer.is_some()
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
