//! A file for each message.

use std::io::{self, ErrorKind};
use std::{fs, path::Path};

use tempfile::NamedTempFile;
use weirline_crds::steps::OnConflict;
use weirline_engine::Failures;

use super::names::marked;
use super::writer::{Output, Part};

pub(super) fn write(output: &mut Output, part: &Part, on_conflict: OnConflict, failures: &mut Failures) {
    let unique = marked(&part.path, &output.unique_mark());
    let written = output.attempt(|staging| {
        let file = staging.create_with(&part.bytes[..])?;
        let target = staging.prepare(if part.has_given_name { &part.path } else { &unique })?;
        if on_conflict == OnConflict::Replace {
            return Ok(file.persist(target).map(drop)?);
        }
        let file = match file.persist_noclobber(&target) {
            Err(refusal) if refusal.error.kind() == ErrorKind::AlreadyExists => refusal.file,
            outcome => return Ok(outcome.map(drop)?),
        };
        match on_conflict {
            // The same content is this message itself, from before a crash.
            _ if on_conflict == OnConflict::Ignore || has_same_content(&file, &target)? => Ok(()),
            OnConflict::Rename => Ok(file.persist_noclobber(staging.prepare(&unique)?).map(drop)?),
            _ => Err(io::Error::new(
                ErrorKind::AlreadyExists,
                format!("{} exists, with other content", target.display()),
            )),
        }
    });
    if let Err(reason) = written {
        failures.add(part.messages[0].0, reason);
    }
}

fn has_same_content(file: &NamedTempFile, other: &Path) -> io::Result<bool> {
    Ok(fs::metadata(other)?.len() == file.as_file().metadata()?.len() && fs::read(other)? == fs::read(file)?)
}
