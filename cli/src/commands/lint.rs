use serde::Serialize;

use crate::findings::{Finding, Format, Level, counted};
use crate::lint;
use crate::output::{self, Failure, Verdict};
use crate::rules::{LintRule, Severity};
use crate::sources::{self, SourceArguments};

/// Checks the contracts for style problems and common mistakes
#[derive(clap::Args)]
#[command(after_help = "Examples:
  contracts lint
  contracts lint --deny money-as-float --allow id-not-uuid
  contracts lint --format github

To make these levels permanent, set them under [lint] in contracts.toml. `contracts explain` lists the rules.")]
pub struct Arguments {
    /// Skip this rule (repeatable)
    #[arg(long, value_name = "RULE", value_parser = rule)]
    allow: Vec<LintRule>,
    /// Report this rule as a warning (repeatable)
    #[arg(long, value_name = "RULE", value_parser = rule)]
    warn: Vec<LintRule>,
    /// Fail on this rule (repeatable)
    #[arg(long, value_name = "RULE", value_parser = rule)]
    deny: Vec<LintRule>,
    /// Show every warning, instead of one for each rule. JSON output always has them all
    #[arg(long)]
    all: bool,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    sources: SourceArguments,
}

#[derive(Serialize)]
struct Report<'a> {
    passed: bool,
    findings: &'a [&'a Finding],
}

fn rule(id: &str) -> Result<LintRule, &'static str> {
    LintRule::named(id).ok_or("there is no such lint rule; `contracts explain` lists them")
}

pub fn run(arguments: Arguments) -> Result<Verdict, Failure> {
    let mut project = sources::load_the_rest(arguments.sources.settings())?;
    crate::unsupported::LINT.skip(&mut project.model);
    let flags =
        [(arguments.allow, Severity::Allow), (arguments.warn, Severity::Warn), (arguments.deny, Severity::Deny)];
    let overrides = flags.into_iter().flat_map(|(rules, severity)| rules.into_iter().map(move |rule| (rule, severity)));
    let findings = lint::lint(&project, overrides)?;
    let total = findings.len();
    let findings = if arguments.all || arguments.format == Format::Json { findings } else { lint::folded(findings) };
    let count = |level| findings.iter().filter(|finding| finding.level == level).count();
    let (errors, contracts) = (count(Level::Error), counted(project.model.contracts.len(), "contract"));
    let mut summary =
        format!("{contracts} linted: {}, {}", counted(errors, "error"), counted(count(Level::Warning), "warning"));
    if total > findings.len() {
        summary += &format!(" (`--all` shows the {} more that are only counted)", total - findings.len());
    }
    let findings = Vec::from_iter(&findings);
    let passed = errors == 0 && project.left_out.is_none();
    output::print(&arguments.format.render(&findings, &summary, &Report { passed, findings: &findings }))?;
    Ok(if passed { Verdict::Fine } else { Verdict::Findings })
}
