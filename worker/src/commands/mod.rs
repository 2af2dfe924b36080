mod dead_letters;
mod run;

use std::process::ExitCode;

use crate::flow_file::FlowArguments;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Runs a flow in this process
    Run(run::Arguments),
    /// Lists every problem of a flow with its line, without reaching any outside system
    Check(FlowArguments),
    /// Looks at the messages that failed
    #[command(subcommand)]
    DeadLetters(dead_letters::Command),
    /// Runs a flow in a pod
    #[command(mut_arg("admin", |admin| admin.default_value("0.0.0.0:9600")))]
    #[command(mut_arg("log_format", |format| format.default_value("json")))]
    Worker(run::Arguments),
}

impl Command {
    pub fn execute(self) -> anyhow::Result<ExitCode> {
        match self {
            Command::Run(arguments) | Command::Worker(arguments) => run::execute(&arguments),
            Command::Check(flow) => {
                let plan = flow.compile()?;
                eprintln!("the flow `{}` is valid", plan.name);
                Ok(ExitCode::SUCCESS)
            }
            Command::DeadLetters(command) => command.execute().map(|()| ExitCode::SUCCESS),
        }
    }
}
