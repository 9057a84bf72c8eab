use std::path::PathBuf;

use event_contracts_codegen::project::Project;
use event_contracts_codegen::settings::{FILE_NAME, Settings};

use crate::init::ci::{self, Provider};
use crate::init::{self, Start};
use crate::output::{self, Failure, Verdict};
use crate::sources::{self, working_folder};
use crate::wire::Convention;

/// Sets up a project: writes contracts.toml, a CI job, and a first contract if you have none
#[derive(clap::Args)]
#[command(after_help = "Examples:
  contracts init
  contracts init vendor/schemas --wire cloudevents
  contracts init --ci gitlab

It never changes an existing file, so it is safe to run again.")]
pub struct Arguments {
    /// Existing folders, schema files or AsyncAPI documents to use
    /// [default: contracts/, schemas/, events/ or asyncapi.yaml]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The wire convention of your messages [default: headers for a new project; not set for existing schemas]
    #[arg(long, value_enum)]
    wire: Option<Convention>,
    /// Where your CI runs [default: gitlab if there is a .gitlab-ci.yml, or else github]
    #[arg(long, value_enum)]
    ci: Option<Provider>,
}

pub fn run(arguments: Arguments) -> Result<Verdict, Failure> {
    let folder = working_folder()?;
    let start = Start::find(&folder, arguments.paths)?;
    match &start {
        Start::Configured(file) => init::keep(file)?,
        Start::Adopted(sources) => init::create(&folder.join(FILE_NAME), &init::settings(sources, arguments.wire))?,
        Start::Empty => {
            init::create(&folder.join(init::FIRST_CONTRACT_PATH), init::FIRST_CONTRACT)?;
            init::create(
                &folder.join(FILE_NAME),
                &init::settings(&["contracts".into()], arguments.wire.or(Some(Convention::Headers))),
            )?;
        }
    }
    let ci_steps = ci::set_up(&folder, arguments.ci)?;

    let project = sources::load_the_rest(Settings::default())?;
    let steps = [first_steps(&project), ci_steps].concat();
    output::print(&format!("\nNext:\n{}", steps.iter().map(|step| format!("- {step}\n")).collect::<String>()))?;
    Ok(if project.left_out.is_none() { Verdict::Fine } else { Verdict::Findings })
}

fn first_steps(project: &Project) -> Vec<String> {
    let found = match project.model.contracts.len() {
        1 => "the contract and its Rust type".to_owned(),
        count => format!("the {count} contracts and their Rust types"),
    };
    let broken = project.left_out.as_ref().map(|_| {
        format!("Mend the files that are reported above, or list them under `exclude` in {FILE_NAME}. A build fails on them.")
    });
    let usual = [
        format!("Run `contracts list` to see {found}."),
        "Put `event_contracts::contracts!();` in your crate to get the types, or generate them in build.rs.".to_owned(),
        "Commit these files. From then on, `contracts check` fails on a breaking edit.".to_owned(),
    ];
    broken.into_iter().chain(sources::possible_events(project)).chain(usual).collect()
}
