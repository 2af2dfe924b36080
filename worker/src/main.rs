//! The `weirline` command. Data goes to standard output, and all else to standard error.

mod admin;
mod commands;
mod dead_letters;
mod flow_file;
mod logging;
mod summary;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Runs ingestion flows that lose nothing.
#[derive(Parser)]
#[command(name = "weirline", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    // A thread that died would leave batches unacked for ever. After a restart they are delivered again.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report(panic);
        std::process::abort();
    }));
    Arguments::parse().command.execute().unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
