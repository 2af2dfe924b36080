use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use anyhow::Context;
use tokio::sync::{mpsc, oneshot};
use weirline_engine::{Batch, Column, Delivery, Failures, Intake, Messages, ORIGIN_ATTRIBUTES, Sink, Turn};
use weirline_files::join;
use weirline_plan::actions::AfterDelivery;
use weirline_record::{Arena, Value};

use crate::list_files::{FILE_PATH, Removal};

pub(super) enum Request {
    /// The reply may be the reason why the file failed.
    Fetch(File, oneshot::Sender<Result<(), String>>),
    Flush,
}

pub(super) struct File {
    /// Below the listed directory.
    pub path: Vec<u8>,
    pub removal: Option<Removal>,
    attributes: Vec<(Box<str>, Attribute)>,
}

/// A value that needs no arena.
enum Attribute {
    Long(i64),
    Text(Vec<u8>),
}

impl File {
    /// Gives a batch of its content the attributes that its message had.
    pub fn describe(&self, intake: &mut Intake) {
        for (name, attribute) in &self.attributes {
            let value = match attribute {
                Attribute::Long(number) => Value::Long(*number),
                Attribute::Text(text) => intake.arena.text(text),
            };
            intake.set(name, Column::Constant(value));
        }
    }
}

pub(super) struct Order {
    pub requests: mpsc::UnboundedSender<Request>,
    pub after_delivery: Option<AfterDelivery>,
}

impl Sink for Order {
    fn needs_records(&self) -> bool {
        false
    }

    fn prepare(&self, batch: &mut Batch, input: &Messages, failures: &mut Failures, _: Turn) -> Delivery {
        let removals = match &self.after_delivery {
            None => Column::Constant(Ok(None)),
            Some(AfterDelivery::Delete) => Column::Constant(Ok(Some(Removal::Delete))),
            Some(AfterDelivery::MoveTo(root, rest)) => input.texts(&mut batch.arena, rest).map(|rest| {
                move_to(root, &batch.arena.to_text(*rest.as_ref().map_err(|error| format!("moveTo: {error}"))?))
            }),
        };
        let mut replies = Vec::with_capacity(input.len());
        for (index, message) in input.list.iter().enumerate() {
            match removals.get(message.row).clone().and_then(|removal| file(&batch.arena, input, message.row, removal))
            {
                Ok(file) => {
                    let (reply, replied) = oneshot::channel();
                    _ = self.requests.send(Request::Fetch(file, reply));
                    replies.push((index, replied));
                }
                Err(reason) => failures.add(index, reason),
            }
        }
        Delivery::new(0, async move {
            let mut failures = Failures::default();
            for (index, replied) in replies {
                if let Err(reason) = replied.await.context("the fetching has stopped")? {
                    failures.add(index, reason);
                }
            }
            Ok(failures)
        })
    }

    fn flush(&self) {
        _ = self.requests.send(Request::Flush);
    }
}

fn move_to(root: &Path, rest: &[u8]) -> Result<Option<Removal>, String> {
    let names: Vec<&[u8]> = rest.split(|&byte| byte == b'/').filter(|name| !matches!(*name, b"" | b".")).collect();
    if names.contains(&&b".."[..]) {
        return Err(format!("moveTo: `{}` leads outside {}", rest.escape_ascii(), root.display()));
    }
    Ok(Some(Removal::MoveTo(join(root.as_os_str().as_bytes(), &names.join(&b'/')))))
}

fn file(arena: &Arena, input: &Messages, row: u32, removal: Option<Removal>) -> Result<File, String> {
    let path =
        input.attributes.column(FILE_PATH.as_bytes()).map(|paths| *paths.get(row)).filter(|path| !path.is_null());
    let path = arena.to_text(path.ok_or_else(|| format!("the message lacks the attribute `{FILE_PATH}`"))?).into();
    let is_inherited =
        |name: &str| !["received.time", "line.number"].contains(&name) && !ORIGIN_ATTRIBUTES.contains(&name);
    let attributes =
        input.attributes.of_row(row).filter(|(name, _)| is_inherited(name)).map(|(name, value)| match value {
            Value::Long(number) => (name.into(), Attribute::Long(number)),
            _ => (name.into(), Attribute::Text(arena.to_text(value).into())),
        });
    Ok(File { path, removal, attributes: attributes.collect() })
}
