use serde::Serialize;

use crate::baseline::{self, Baseline};
use crate::findings::{Finding, Format, Level, counted};
use crate::output::{self, Failure, Verdict};
use crate::registry::{self, Session};
use crate::sources::{self, SourceArguments};

/// Fails if the contracts have changed in a way that must not be merged
#[derive(clap::Args)]
#[command(after_help = "Examples:
  contracts check
  contracts check --against v1.4.0 --format github
  contracts check schemas --against ../release/schemas
  contracts check --against https://registry.example.com

It fails on a major change within one major version, a minor change without a new minor version, a contract
deleted before it was deprecated, and minor versions side by side that cannot read each other.")]
pub struct Arguments {
    /// A git revision, a folder, a schema registry's URL, or `registry` for the configured one [default: the merge base with the pull request's target, or the default branch]
    #[arg(long, value_name = "REF|DIR|URL")]
    against: Option<String>,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// With a registry, how its subjects are named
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
        let mut baseline = Baseline::named(name, &flags, &new)?;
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
