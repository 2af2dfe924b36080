use std::collections::BTreeMap;
use std::io::{self, Read, Write};

use anyhow::Context;
use weirline_expression::{Expression, JsonPath, RecordPath};
use weirline_jolt::Chain;
use weirline_record::{Arena, Value, json};

use crate::flow_file::parse_pair;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// An expression, such as '${name:toUpper()}', unless an option names another language
    #[arg(allow_hyphen_values = true)]
    text: String,
    /// Sets one of the expression's attributes
    #[arg(long = "attribute", value_name = "NAME=VALUE", value_parser = parse_pair, conflicts_with = "language")]
    attributes: Vec<(String, String)>,
    /// The text is a RecordPath. Prints the JSON array of what it selects from the record on standard input
    #[arg(long, group = "language")]
    path: bool,
    /// The text is a JSONPath. Prints what it finds in the JSON on standard input
    #[arg(long, group = "language")]
    json_path: bool,
    /// The text is a Jolt chain. Prints what it makes of the JSON on standard input
    #[arg(long, group = "language")]
    jolt: bool,
}

impl Arguments {
    pub fn execute(self) -> anyhow::Result<()> {
        let (mut out, arena) = (Vec::new(), &mut Arena::default());
        let found = if self.path {
            let (path, record) = (RecordPath::parse(&self.text)?, read_json(arena)?);
            let selected = path.selector().select(arena, record)?.to_vec();
            Value::Array(arena.array(&selected))
        } else if self.json_path {
            let (path, root) = (JsonPath::parse(&self.text)?, read_json(arena)?);
            path.select(arena, root)?.context("the path finds nothing")?
        } else if self.jolt {
            let (chain, input) = (Chain::parse(&self.text)?, read_json(arena)?);
            chain.transformer().apply(arena, input)?
        } else {
            let attributes: BTreeMap<String, String> = self.attributes.into_iter().collect();
            return print(Expression::parse(&self.text)?.evaluate(&attributes)?.into_text().into());
        };
        json::write(arena, found, &mut out);
        print(out)
    }
}

fn read_json(arena: &mut Arena) -> anyhow::Result<Value> {
    const MAX_BYTES: usize = 256 << 20;
    let mut text = Vec::new();
    io::stdin().take(MAX_BYTES as u64 + 1).read_to_end(&mut text).context("cannot read standard input")?;
    anyhow::ensure!(text.len() <= MAX_BYTES, "standard input is larger than {MAX_BYTES} bytes");
    let text = arena.adopt(text.into());
    json::parse_value(arena, text).context("standard input must hold one JSON value")
}

fn print(mut line: Vec<u8>) -> anyhow::Result<()> {
    line.push(b'\n');
    Ok(io::stdout().write_all(&line)?)
}
