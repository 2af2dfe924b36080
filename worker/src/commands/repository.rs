use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use weirline_repository::{Damage, Entry, Log, Repository};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Checks every message that a repository still needs, and changes nothing. Exits with 1 if any is damaged
    Verify { directory: PathBuf },
}

impl Command {
    pub fn execute(self) -> anyhow::Result<ExitCode> {
        let Command::Verify { directory } = self;
        let (repository, mut is_sound) = (Repository::inspect(&directory)?, true);
        for name in repository.queue_names()? {
            let queue = repository.queue(&name)?;
            is_sound &= verify(&format!("queue {name}"), &queue, queue.backlog().messages)?;
        }
        let dead_letters = repository.dead_letters();
        is_sound &= verify("dead letters", dead_letters.log(), dead_letters.size().messages)?;
        Ok(if is_sound { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

fn verify<E: Entry>(name: &str, log: &Log<E>, waiting: u64) -> io::Result<bool> {
    log.reader().try_for_each(|frame| frame.map(drop))?;
    let Damage { bytes, messages, tail_bytes } = log.damage();
    let damage =
        if bytes > 0 { format!("{messages} of them damaged, in {bytes} bytes") } else { "none damaged".into() };
    let tail =
        (tail_bytes > 0).then(|| format!("; the last {tail_bytes} bytes are an incomplete write, as after a crash"));
    println!("{name}: {waiting} messages, {damage}{}", tail.unwrap_or_default());
    Ok(bytes == 0)
}
