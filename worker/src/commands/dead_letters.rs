use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use weirline_repository::Repository;

use crate::admin;
use crate::dead_letters::{self, Choice};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Prints each dead letter as a line of JSON, oldest first
    List(Arguments),
    /// Sends dead letters through the flow again, from their source on
    Replay(Arguments),
    /// Deletes dead letters
    Discard {
        #[command(flatten)]
        arguments: Arguments,
        /// Every one
        #[arg(long, required_unless_present_any = ["ids", "step"], conflicts_with_all = ["ids", "step"])]
        all: bool,
    },
}

#[derive(clap::Args)]
pub struct Arguments {
    /// The flow's repository. While the flow runs, this can only be listed
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Without --data: the worker that runs the flow
    #[arg(long, value_name = "ADDRESS", env = "WEIRLINE_ADMIN", default_value = super::DEFAULT_ADMIN)]
    admin: String,
    #[command(flatten)]
    choice: Choice,
}

impl Command {
    pub fn execute(self) -> anyhow::Result<()> {
        match self {
            Command::List(Arguments { data, admin, choice }) => {
                let mut out = BufWriter::new(io::stdout().lock());
                match data {
                    Some(data) => dead_letters::lines(&Repository::inspect(&data)?, &choice.into())
                        .try_for_each(|line| out.write_all(line?.as_bytes()))?,
                    None => admin::post(&admin, "/dead-letters/list", serde_json::to_string(&choice)?, &mut out)?,
                }
                out.flush()?;
            }
            Command::Replay(Arguments { data: Some(data), choice, .. }) => {
                let count = open(&data)?.replay(&choice.into(), |source| Some(source.into()))?;
                eprintln!("dead letters that the next run will replay: {count}");
            }
            Command::Replay(arguments) => eprintln!("dead letters replayed: {}", ask("replay", &arguments)?),
            Command::Discard { arguments: Arguments { data: Some(data), choice, .. }, .. } => {
                eprintln!("dead letters discarded: {}", open(&data)?.dead_letters().discard(&choice.into())?);
            }
            Command::Discard { arguments, .. } => eprintln!("dead letters discarded: {}", ask("discard", &arguments)?),
        }
        Ok(())
    }
}

fn open(data: &Path) -> anyhow::Result<Repository> {
    // Opening alone would create one.
    Repository::inspect(data)?;
    Repository::open(data).context("for a flow that is running, use --admin instead of --data")
}

fn ask(action: &str, arguments: &Arguments) -> anyhow::Result<String> {
    let mut count = Vec::new();
    admin::post(
        &arguments.admin,
        &format!("/dead-letters/{action}"),
        serde_json::to_string(&arguments.choice)?,
        &mut count,
    )?;
    Ok(String::from_utf8(count)?)
}
