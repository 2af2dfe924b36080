use std::path::PathBuf;
use std::time::Duration;

use weirline_crds::steps::{self, Compression, OnConflict};
use weirline_expression::Expression;
use weirline_record::Writer;

use super::{Action, Sink};
use crate::scope::Scope;

#[derive(Debug)]
pub struct PutFile {
    /// The fixed start of `directory`, outside which nothing is written.
    pub root: PathBuf,
    /// The rest of it.
    pub below_root: Expression,
    pub filename: Option<Expression>,
    pub mode: FileMode,
    pub compression: Option<Compression>,
    pub writer: Option<Writer>,
}

#[derive(Clone, Copy, Debug)]
pub enum FileMode {
    PerMessage(OnConflict),
    Rolling { max_bytes: u64, max_age: Duration },
}

pub(super) fn compile(step: &steps::PutFile, scope: &mut Scope) -> Option<Action> {
    let directory = scope.directory(&["directory"], &step.directory);
    let filename = scope.optional("filename", step.filename.as_deref(), Expression::parse);
    let writer = scope.writer(step.writer.as_ref(), None);
    let mode = match &step.roll {
        None => FileMode::PerMessage(step.on_conflict.unwrap_or_default()),
        Some(roll) => {
            scope.require(
                &["onConflict"],
                step.on_conflict.is_none(),
                "does not go with `roll`, whose names are unique",
            );
            let is_bare = matches!(&writer, Some(Some(writer)) if writer.is_bare());
            scope.require(&["writer"], !is_bare, "a file of many Avro records needs `framing: container`");
            let max_age = roll.max_age.map_or(Duration::from_mins(1), |age| age.0);
            FileMode::Rolling { max_bytes: roll.max_bytes.map_or(128 << 20, |size| size.0), max_age }
        }
    };
    let ((root, below_root), compression) = (directory?, step.compression);
    Some(Action::Sink(Sink::PutFile(PutFile {
        root,
        below_root,
        filename: filename?,
        mode,
        compression,
        writer: writer?,
    })))
}
