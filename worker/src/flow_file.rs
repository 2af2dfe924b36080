//! The arguments that name a flow.

use std::path::PathBuf;

use anyhow::{Context, bail};
use weirline_plan::{FlowFile, Plan};

#[derive(clap::Args)]
pub struct FlowArguments {
    /// A YAML file that holds a DataFlow
    flow: PathBuf,
    /// Overrides one of the flow's parameters
    #[arg(long = "param", value_name = "NAME=VALUE", value_parser = parse_pair)]
    parameters: Vec<(String, String)>,
}

pub fn parse_pair(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.into(), value.into())).ok_or("expected NAME=VALUE")
}

impl FlowArguments {
    /// Prints each problem as `FILE:LINE: cause`, which editors can follow.
    pub fn compile(&self) -> anyhow::Result<Plan> {
        let path = self.flow.display();
        let text = std::fs::read_to_string(&self.flow).with_context(|| format!("cannot read {path}"))?;
        let file = FlowFile::parse(&text).map_err(|problem| vec![problem]);
        let problems = match file.and_then(|file| file.compile(&self.parameters.iter().cloned().collect())) {
            Ok(plan) => return Ok(plan),
            Err(problems) => problems,
        };
        for problem in &problems {
            eprintln!("{path}:{}: {}", problem.line, problem.message);
        }
        bail!("the flow has {} problem{}", problems.len(), if problems.len() == 1 { "" } else { "s" })
    }
}
