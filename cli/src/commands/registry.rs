use std::path::{Path, PathBuf};

use event_contracts_codegen::files::shown;
use event_contracts_codegen::project::Project;
use event_contracts_codegen::settings::Settings;

use crate::output::{Failure, Verdict};
use crate::registry::{self, Session};
use crate::sources::{self, SourceArguments};

/// Pushes contracts to a Confluent-compatible schema registry, or pulls them from it
#[derive(clap::Args)]
#[command(after_help = ENVIRONMENT)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// The registry's URL [default: CONTRACTS_REGISTRY_URL, or url under [registry] in contracts.toml]
    #[arg(long, global = true)]
    url: Option<String>,
}

const ENVIRONMENT: &str = "Examples:
  contracts registry push --url https://registry.example.com --strategy topic-record --dry-run
  contracts registry pull 'orders*' --out contracts

Credentials come from CONTRACTS_REGISTRY_USER and CONTRACTS_REGISTRY_PASSWORD, or CONTRACTS_REGISTRY_TOKEN.
CONTRACTS_REGISTRY_CA_FILE names the PEM file of a private certificate authority.";

#[derive(clap::Subcommand)]
enum Command {
    /// Registers each contract as one schema. Registers nothing if any contract has a breaking change
    #[command(after_help = ENVIRONMENT)]
    Push {
        /// Say what would be registered, and change nothing
        #[arg(long)]
        dry_run: bool,
        /// How subjects are named [default: strategy in contracts.toml, the Kafka binding, or topic]
        #[arg(long, value_parser = registry::strategies())]
        strategy: Option<String>,
        /// Set this compatibility level on each subject that gets a new version. `lenient` keeps the current level,
        /// but allows added fields
        #[arg(long, value_parser = registry::COMPATIBILITIES, ignore_case = true)]
        compatibility: Option<String>,
        #[command(flatten)]
        sources: SourceArguments,
    },
    /// Downloads subjects as contract files, along with the schemas that they refer to
    #[command(after_help = ENVIRONMENT)]
    Pull {
        /// Subjects, or globs such as 'orders*' [default: all except key subjects]
        #[arg(value_name = "SUBJECT")]
        subjects: Vec<String>,
        /// The folder to write to [default: the first folder under `sources` in contracts.toml, or else contracts]
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
        /// Also replace files that an earlier pull did not write, or that were edited since
        #[arg(long)]
        force: bool,
    },
}

pub fn run(Arguments { command, url }: Arguments) -> Result<Verdict, Failure> {
    match command {
        Command::Push { dry_run, strategy, compatibility, sources } => {
            let project = sources::load(sources.settings())?;
            let session = Session::open(&project, url.as_deref(), strategy.as_deref())?;
            registry::push(&session, &project, compatibility.as_deref(), dry_run)
        }
        Command::Pull { subjects, out, force } => {
            let (mut settings, here) = (Settings::default(), sources::working_folder()?);
            let out = out.unwrap_or_else(|| first_source(&here).unwrap_or_else(|| "contracts".into()));
            settings.sources = vec![out.clone()];
            let project = Project::configured(settings, &here, Settings::find_file(&here))?;
            registry::pull(&Session::open(&project, url.as_deref(), None)?, &subjects, &out, force)
        }
    }
}

/// Pulled files are of use only where a build reads them.
fn first_source(here: &Path) -> Option<PathBuf> {
    let project = Project::configured(Settings::default(), here, Some(Settings::find_file(here)?)).ok()?;
    project.settings.sources.iter().find(|source| !source.is_file()).map(|source| shown(source).into())
}
