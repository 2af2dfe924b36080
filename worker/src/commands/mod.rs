mod dead_letters;
mod eval;
mod files;
mod repository;
mod run;

use std::process::ExitCode;

use crate::flow_file::FlowArguments;

const DEFAULT_ADMIN: &str = "127.0.0.1:9600";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Runs a flow in this process
    Run(run::Arguments),
    /// Lists every problem of a flow with its line, without reaching any outside system
    Check(FlowArguments),
    /// Tries out an expression, a path or a Jolt chain
    Eval(eval::Arguments),
    /// Lists, replays or discards the messages that failed
    #[command(subcommand)]
    DeadLetters(dead_letters::Command),
    /// Shows what a `listFiles` step knows of its files, or has them delivered again, while no flow runs
    #[command(subcommand)]
    Files(files::Command),
    /// Works on a repository while no flow runs
    #[command(subcommand)]
    Repository(repository::Command),
    /// Runs a flow in a pod
    #[command(mut_arg("metrics", |metrics| metrics.default_value("0.0.0.0:9600")))]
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
            Command::Eval(arguments) => arguments.execute().map(|()| ExitCode::SUCCESS),
            Command::DeadLetters(command) => command.execute().map(|()| ExitCode::SUCCESS),
            Command::Files(command) => command.execute().map(|()| ExitCode::SUCCESS),
            Command::Repository(command) => command.execute(),
        }
    }
}
