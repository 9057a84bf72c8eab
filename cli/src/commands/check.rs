use serde::Serialize;

use crate::baseline::{self, Baseline};
use crate::findings::{Finding, Format, Level, counted};
use crate::output::{self, Failure, Verdict};
use crate::registry::{self, Session};
use crate::sources::{self, SourceArguments};

/// Finds breaking changes since the base branch. Run it in CI
#[derive(clap::Args)]
#[command(after_help = "Examples:
  contracts check
  contracts check --against v1.4.0 --format github
  contracts check schemas --against ../release/schemas
  contracts check --against https://registry.example.com

Exits with 1 if:
  - a contract has a breaking change, but no new major version
  - a contract has a minor change, but no new minor version
  - a contract was deleted before it was deprecated
  - two minor versions of a contract both exist, and cannot read each other's messages
  - a consumer could mistake one event or major version for another
  - an existing Rust name now has another meaning")]
pub struct Arguments {
    /// What to compare with: a git revision, a folder, a schema registry's URL, or `registry` for the configured
    /// registry [default: the merge base with the pull request's target branch, or else with the default branch]
    #[arg(long, value_name = "REF|DIR|URL")]
    against: Option<String>,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// How subjects are named, when you compare with a registry
    #[arg(long, value_parser = registry::strategies(), requires = "against")]
    strategy: Option<String>,
    #[command(flatten)]
    sources: SourceArguments,
}

#[derive(Serialize)]
struct Report<'a> {
    passed: bool,
    against: &'a str,
    findings: &'a [&'a Finding],
}

pub fn run(arguments: Arguments) -> Result<Verdict, Failure> {
    let flags = arguments.sources.settings();
    let mut new = sources::load(flags.clone())?;
    let name = arguments.against.as_deref();
    let url = name.filter(|name| name.contains("://"));
    let (findings, against) = if url.is_some() || name.is_some_and(|name| name == "registry" && !baseline::exists(name))
    {
        let session = Session::open(&new, url, arguments.strategy.as_deref())?;
        (registry::check(&session, &new)?, session.client.url().to_owned())
    } else {
        let mut baseline = Baseline::named(name, &flags, &mut new)?;
        (baseline.check(&mut new)?, baseline.name)
    };
    let errors = findings.iter().filter(|finding| finding.level == Level::Error).count();
    let outcome = if errors == 0 { "nothing breaks".to_owned() } else { counted(errors, "error") };
    let summary = format!("{} checked against {against}: {outcome}", counted(new.model.contracts.len(), "contract"));
    let findings = Vec::from_iter(&findings);
    output::print(&arguments.format.render(
        &findings,
        &summary,
        &Report { passed: errors == 0, against: &against, findings: &findings },
    ))?;
    Ok(if errors == 0 { Verdict::Fine } else { Verdict::Findings })
}
