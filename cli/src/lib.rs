//! The `contracts` command. It is a library only so that the project's tests can call it.
#![doc(hidden)]

mod avro;
mod baseline;
mod commands;
pub mod compatibility;
mod export;
pub mod findings;
mod init;
pub mod lint;
mod output;
mod output_folder;
mod package;
mod pact;
mod paths;

mod registry;
pub mod rules;
mod site;
mod sources;
mod tree;
mod unsupported;
mod validate;
mod waivers;
pub mod wire;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
pub use event_contracts_fixtures::{reader, sample, shape};

use crate::commands::{check, diff, example, explain, generate, list, show};
use crate::output::{Failure, Verdict};

/// Turns event contracts into versioned Rust types, and stops breaking edits.
#[derive(Parser)]
#[command(name = "contracts", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  contracts init
  contracts list
  contracts generate --out src/contracts.rs
  contracts check

Exit codes: 0 for success, 1 if a check found problems, 2 if the command could not run.";

#[derive(Subcommand)]
enum Command {
    Init(commands::init::Arguments),
    Generate(generate::Arguments),
    List(list::Arguments),
    Show(show::Arguments),
    Diff(diff::Arguments),
    Check(check::Arguments),
    Lint(commands::lint::Arguments),
    Example(example::Arguments),
    Explain(explain::Arguments),
    Validate(commands::validate::Arguments),
    Package(Box<commands::package::Arguments>),
    Export(commands::export::Arguments),
    Pact(commands::pact::Arguments),
    Registry(commands::registry::Arguments),
    Docs(commands::docs::Arguments),
    /// Prints a shell completion script
    #[command(
        after_help = "Example:\n  contracts completions bash > ~/.local/share/bash-completion/completions/contracts"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

fn run(command: Command) -> Result<Verdict, Failure> {
    match command {
        Command::Init(arguments) => commands::init::run(arguments),
        Command::Generate(arguments) => generate::run(arguments),
        Command::List(arguments) => list::run(arguments),
        Command::Show(arguments) => show::run(arguments),
        Command::Diff(arguments) => diff::run(arguments),
        Command::Check(arguments) => check::run(arguments),
        Command::Lint(arguments) => commands::lint::run(arguments),
        Command::Example(arguments) => example::run(arguments),
        Command::Explain(arguments) => explain::run(arguments),
        Command::Validate(arguments) => commands::validate::run(arguments),
        Command::Package(arguments) => commands::package::run(*arguments),
        Command::Export(arguments) => commands::export::run(arguments),
        Command::Pact(arguments) => commands::pact::run(arguments),
        Command::Registry(arguments) => commands::registry::run(arguments),
        Command::Docs(arguments) => commands::docs::run(arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "contracts", &mut script);
            output::print(&String::from_utf8_lossy(&script)).map(|()| Verdict::Fine)
        }
    }
}

pub fn main() -> ExitCode {
    match run(Arguments::parse().command) {
        Ok(Verdict::Fine) => ExitCode::SUCCESS,
        Ok(Verdict::Findings) => ExitCode::from(1),
        Err(failure) => {
            output::report(&failure);
            ExitCode::from(2)
        }
    }
}
