use std::io::{self, BufWriter, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use anyhow::Context;
use serde_json::json;
use weirline_listing::{FileState, Ledger, State};
use weirline_steps::ledger_path;

use crate::dead_letters::text;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Prints each file as a line of JSON, in the order of their paths
    List(Arguments),
    /// Has the next run deliver files again from their start
    Reingest {
        #[command(flatten)]
        arguments: Arguments,
        /// Every one
        #[arg(long, required_unless_present_any = ["prefix", "state"], conflicts_with_all = ["prefix", "state"])]
        all: bool,
        /// Only prints them
        #[arg(long)]
        dry_run: bool,
    },
}

#[derive(clap::Args)]
pub struct Arguments {
    /// The name of the `listFiles` step
    step: String,
    /// The flow's repository
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// Only the files whose path, with the step's `directory`, starts with this
    #[arg(long, value_name = "PATH")]
    prefix: Option<PathBuf>,
    /// Only those in this state
    #[arg(long, value_parser = ["waiting", "delivered", "finished", "failed"])]
    state: Option<String>,
}

impl Command {
    pub fn execute(self) -> anyhow::Result<()> {
        let (Command::List(arguments) | Command::Reingest { arguments, .. }) = &self;
        let path = ledger_path(&arguments.data, &arguments.step);
        let ledger = Ledger::open(&path).with_context(|| format!("cannot open the ledger {}", path.display()))?;
        let prefix = arguments.prefix.as_ref().map_or(&[][..], |prefix| prefix.as_os_str().as_bytes());
        let is_chosen = |file: &FileState| arguments.state.as_ref().is_none_or(|state| state == name_of(file.state));
        if let Command::Reingest { dry_run: false, .. } = self {
            eprintln!("files that the next run will deliver: {}", ledger.reingest(prefix, |_, file| is_chosen(file))?);
            return Ok(());
        }
        let mut out = BufWriter::new(io::stdout().lock());
        ledger.for_each(prefix, |path, file| match is_chosen(file) {
            true => writeln!(out, "{}", describe(path, file)),
            false => Ok(()),
        })?;
        Ok(out.flush()?)
    }
}

fn describe(path: &[u8], &FileState { size, modified_millis, position, state }: &FileState) -> serde_json::Value {
    let modified = jiff::Timestamp::from_millisecond(modified_millis).unwrap_or_default().to_string();
    json!({"path": text(path), "state": name_of(state), "size": size, "modified": modified, "position": position})
}

fn name_of(state: State) -> &'static str {
    match state {
        State::Waiting => "waiting",
        State::Delivered => "delivered",
        State::Finished => "finished",
        State::Failed => "failed",
    }
}
