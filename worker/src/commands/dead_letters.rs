use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Map, Value, json};
use weirline_repository::{DeadLetter, Repository};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Prints each dead letter as a line of JSON, oldest first. The flow may be running
    List {
        /// The flow's repository
        #[arg(long, value_name = "DIR")]
        data: PathBuf,
    },
}

impl Command {
    pub fn execute(self) -> anyhow::Result<()> {
        let Command::List { data } = self;
        let (log, mut out) = (Repository::inspect(&data)?.dead_letters()?, BufWriter::new(io::stdout().lock()));
        for frame in log.reader() {
            let frame = frame?;
            writeln!(out, "{}", describe(frame.end.messages, &frame.entry))?;
        }
        Ok(out.flush()?)
    }
}

fn describe(id: u64, letter: &DeadLetter) -> Value {
    let attributes: Map<_, _> = letter.attributes.iter().map(|pair| (pair.name.clone(), text(&pair.value))).collect();
    json!({
        "id": id,
        "time": jiff::Timestamp::from_millisecond(letter.failed_millis).unwrap_or_default().to_string(),
        "source": letter.source,
        "step": letter.step,
        "reason": letter.reason,
        "attributes": attributes,
        "content": letter.content.as_deref().map(text),
    })
}

fn text(bytes: &[u8]) -> Value {
    str::from_utf8(bytes).map_or_else(|_| json!({"base64": STANDARD.encode(bytes)}), Value::from)
}
