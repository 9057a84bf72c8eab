use std::path::{Path, PathBuf};

use event_contracts_codegen::diagnostic::Diagnostic;
use event_contracts_codegen::files::shown;

use super::generate::CodeFlags;
use crate::findings::{self, code, counted};
use crate::output::{self, Failure, Verdict, failure};
use crate::package::files::RECORD;
use crate::package::lock::lock;
use crate::package::metadata::Stated;
use crate::package::record::Package;
use crate::package::{self, Plan, changes, journal};
use crate::sources::{self, SourceArguments};

/// Writes a crate of the generated types, and chooses its version from the changes
#[derive(clap::Args)]
#[command(after_help = "Examples:
  contracts package --name orders-contracts --out orders-contracts --license MIT --description 'Order events'
  contracts package --check
  contracts package --against ../released/orders-contracts

You can set the flags from --name to --runtime-git under [package] in contracts.toml.")]
pub struct Arguments {
    /// Write nothing, and exit with 1 if the crate is out of date
    #[arg(long)]
    check: bool,
    /// The previous crate to compare with, such as the last release, unpacked [default: the one in --out]
    #[arg(long, value_name = "DIR")]
    against: Option<PathBuf>,
    #[command(flatten)]
    stated: Stated,
    #[command(flatten)]
    sources: SourceArguments,
    #[command(flatten)]
    code: CodeFlags,
}

pub fn run(arguments: Arguments) -> Result<Verdict, Failure> {
    let mut project = sources::load(arguments.code.apply(arguments.sources.settings()))?;
    let metadata = arguments.stated.complete(&project)?;
    let (name, out) = (&metadata.name, &metadata.out);
    let schemas = package::schemas(&mut project, out)?;
    let _lock = (!arguments.check || out.exists()).then(|| lock(out)).transpose()?;
    if !arguments.check {
        journal::recover(out)?;
    } else if journal::is_interrupted(out) {
        output::report(&interrupted(out));
        return Ok(Verdict::Findings);
    }
    let current = open(out, name)?;
    let against =
        arguments.against.map(|folder| open(&folder, name)?.ok_or_else(|| no_package(&folder))).transpose()?;
    let previous = against.as_ref().or(current.as_ref());

    let Plan { version, step, files, warnings, refused } =
        Plan::make(&mut project, &metadata, schemas, current.as_ref(), previous)?;
    if !warnings.is_empty() {
        output::report(&project.located(warnings));
    }
    if !refused.is_empty() {
        output::print(&findings::text(&Vec::from_iter(&refused)))?;
        let error = format!("{} that `check` refuses since the previous package", counted(refused.len(), "change"));
        let error = Diagnostic::error(error).help("nothing was written: follow the advice above, or add a waiver");
        output::report(&error.help("if that package was never released, give `--against` the last release").into());
        return Ok(Verdict::Findings);
    }

    let record = current.as_ref().map(|package| &package.record);
    let changes = changes::between(out, &files, record);
    if changes.is_empty() {
        return output::print(&format!("{name} {version} in `{}` is up to date\n", shown(out))).map(|()| Verdict::Fine);
    }
    let reason =
        step.zip(previous).map(|(step, previous)| format!(", a {} change from {}", step.name(), previous.version));
    let release = format!("{name} {version}{}", reason.unwrap_or_default());
    if arguments.check {
        let state = if current.is_some() { "stale" } else { "missing" };
        let stale = Diagnostic::error(format!("the crate in `{}` is {state}: it would be {release}", shown(out)));
        let differing = changes.iter().take(5).map(|change| code(change.path)).collect::<Vec<_>>().join(", ");
        let stale = stale.help(format!("{} would change, starting with {differing}", counted(changes.len(), "file")));
        output::report(&stale.help("run the same command without `--check`, and commit the crate").into());
        return Ok(Verdict::Findings);
    }
    let objections: Vec<_> = changes.iter().filter_map(|change| changes::objection(out, change, record)).collect();
    if !objections.is_empty() {
        return Err(project.located(objections));
    }
    journal::apply(out, &changes)?;
    output::print(&format!("wrote {release}, to `{}`\n", shown(out))).map(|()| Verdict::Fine)
}

fn open(folder: &Path, name: &str) -> Result<Option<Package>, Failure> {
    if journal::is_interrupted(folder) {
        return Err(interrupted(folder));
    }
    match Package::open(folder)? {
        Some(Package { record, .. }) if record.name != name => {
            Err(failure(format!("`{}` holds the crate {}, not `{name}`", shown(folder), code(&record.name))))
        }
        package => Ok(package),
    }
}

fn interrupted(folder: &Path) -> Failure {
    let error = Diagnostic::error(format!("the run that last wrote `{}` did not finish", shown(folder)));
    error.help("run `contracts package` for that crate again, without `--check`").into()
}

fn no_package(folder: &Path) -> Failure {
    let error = Diagnostic::error(format!("there is no `{}` in `{}`", RECORD, shown(folder)));
    error.help("`--against` takes a folder that this command wrote, or its published crate, unpacked").into()
}
