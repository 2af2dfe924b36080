//! How dead letters are chosen and shown, by the command and by a running worker alike.

use std::io;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use weirline_repository::{DeadLetter, Repository, Selection};

#[derive(clap::Args, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    /// Only the dead letters with these ids
    #[arg(long = "id", value_name = "ID", value_delimiter = ',')]
    #[serde(default)]
    ids: Vec<u64>,
    /// Only those that failed at this step
    #[arg(long)]
    step: Option<String>,
}

impl From<Choice> for Selection {
    fn from(Choice { ids, step }: Choice) -> Selection {
        Selection { ids, step }
    }
}

/// A line of JSON for each.
pub fn lines(repository: &Repository, selection: &Selection) -> impl Iterator<Item = io::Result<String>> {
    repository
        .dead_letters()
        .list(selection)
        .map(|found| found.map(|(id, letter)| format!("{}\n", describe(id, &letter))))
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

pub fn text(bytes: &[u8]) -> Value {
    str::from_utf8(bytes).map_or_else(|_| json!({"base64": STANDARD.encode(bytes)}), Value::from)
}
