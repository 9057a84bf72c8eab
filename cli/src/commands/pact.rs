use std::path::PathBuf;

use event_contracts_codegen::diagnostic::Diagnostic;
use event_contracts_codegen::select;
use serde::Serialize;

use crate::findings::{Finding, Format, Level, counted, visible_json};
use crate::output::{self, Destination, Failure, Verdict, failure};
use crate::pact::{self, Pacts, Parties, ReadField, Records, Verifier};
use crate::rules::PactRule;
use crate::sources::{self, SourceArguments, SourceOptions};
use crate::unsupported::PACT;
use crate::waivers;
use crate::wire::Convention;

/// Writes and verifies Pact message pacts
#[derive(clap::Args)]
#[command(after_help = "Examples:
  contracts pact export --consumer billing --provider shop --select 'orders.*' --out pacts/billing-shop.json
  contracts pact verify pacts")]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    Export(Export),
    Verify(Verify),
    Provide(Provide),
}

/// Writes a V4 message pact for what a consumer reads
#[derive(clap::Args)]
#[command(after_help = "Examples:
  contracts pact export --consumer billing --provider shop --select 'orders.*' --out pacts/billing-shop.json
  contracts pact export --consumer stock --provider shop --select orders.order-placed.v2 --field '/lines/*/sku'")]
struct Export {
    /// The service that reads the events
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    consumer: String,
    /// The service that sends them
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    provider: String,
    /// A field that the consumer reads. Without ID, it applies to every contract that has the field (repeatable)
    /// [default: all fields]
    #[arg(long = "field", value_name = "[ID=]POINTER")]
    fields: Vec<ReadField>,
    /// The wire convention of the messages [default: `wire` in contracts.toml, or else the bare payload]
    #[arg(long, value_enum)]
    wire: Option<Convention>,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    sources: SourceArguments,
}

/// Checks V3 and V4 message pacts against the contracts, without running a service
#[derive(clap::Args)]
#[command(after_help = "Examples:
  contracts pact verify pacts/billing-shop.json
  contracts pact verify pacts --format github

Exits with 1 if a pact expects something that no valid message has.
Warns if a pact expects something that only some valid messages have.")]
struct Verify {
    /// Pact files, or folders of them [default: `pacts` in contracts.toml]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Check every interaction against this contract
    #[arg(long = "as", value_name = "ID")]
    named: Option<String>,
    /// The wire convention of the messages [default: `wire` in contracts.toml, or else detected from each message]
    #[arg(long, value_enum)]
    wire: Option<Convention>,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    sources: SourceOptions,
}

/// Checks a provider's records against message pacts, using Pact's own verifier
#[derive(clap::Args)]
#[command(after_help = "Examples:
  contracts pact provide --records records.json pacts
  contracts pact provide --records records.json pacts -- --junit report.xml

It needs the `pact` command, which `pip install pact-python-cli` installs. Exits with 1 if a record does not match.")]
struct Provide {
    /// Pact files, or folders of them
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// A JSON file that maps each interaction's description, or its contract's id, to a serialized Record
    #[arg(long, value_name = "FILE")]
    records: PathBuf,
    /// Extra arguments for `pact verifier`
    #[arg(last = true)]
    arguments: Vec<String>,
}

#[derive(Serialize)]
struct Report<'a> {
    passed: bool,
    interactions: &'a [Row<'a>],
    passed_over: usize,
    findings: &'a [&'a Finding],
}

#[derive(Serialize)]
struct Row<'a> {
    consumer: &'a str,
    description: &'a str,
    contracts: Vec<&'a str>,
    /// Whether the contract was guessed from the fields, because the pact names none.
    guessed: bool,
}

pub fn run(Arguments { action }: Arguments) -> Result<Verdict, Failure> {
    match action {
        Action::Export(arguments) => export(arguments),
        Action::Verify(arguments) => verify(arguments),
        Action::Provide(arguments) => provide(arguments),
    }
}

fn export(Export { consumer, provider, fields, wire, destination, sources }: Export) -> Result<Verdict, Failure> {
    let mut project = sources::load(sources.settings())?;
    PACT.leave_out(&mut project.model)?;

    let convention = wire.or(Convention::of(&project)?);
    let (pact, warnings) = pact::export(&project.model, &Parties { consumer, provider }, &fields, convention)?;
    if !warnings.is_empty() {
        output::report(&project.located(warnings));
    }
    destination.deliver(&project, &visible_json(&format!("{pact:#}\n")))
}

fn verify(Verify { files, named, wire, format, sources }: Verify) -> Result<Verdict, Failure> {
    let mut project = sources::load(sources.settings())?;
    named.iter().filter_map(|id| project.model.contract(id)).try_for_each(|contract| PACT.refuse(contract))?;
    PACT.leave_out(&mut project.model)?;
    if let Some(id) = named.as_deref().filter(|id| project.model.contract(id).is_none()) {
        return Err(select::no_match(id, project.model.contracts.iter().map(|own| own.routing.id.as_str())).into());
    }
    let is_whole = files.is_empty();
    let pacts = Pacts::load(&if is_whole { pact::configured_paths(&project)? } else { files })?;
    if pacts.count == 0 {
        let error = Diagnostic::error("there are no pacts to verify");
        return Err(error.help("name their files or folders, here or as `pacts` in contracts.toml").into());
    }
    let verifier = Verifier::new(&project.model, wire.or(Convention::of(&project)?));
    let (mut rows, mut findings) = (Vec::new(), Vec::new());
    for interaction in &pacts.interactions {
        let verified = verifier.verify(interaction, named.as_deref(), &pacts.files);
        let contracts = verified.contracts.iter().map(|(contract, _)| contract.routing.id.as_str()).collect();
        let (consumer, description) = (&interaction.consumer, &interaction.description);
        rows.push(Row { consumer, description, contracts, guessed: verified.is_guessed });
        findings.extend(verified.findings);
    }
    // If only some pacts are verified, an unused waiver may be for one of the others.
    let is_checked = |id: &str| is_whole && PactRule::named(id).is_some_and(|rule| rule != PactRule::StillRead);
    let unused = waivers::apply(&project, &mut findings, is_checked)?;
    let findings = Vec::from_iter(findings.iter().chain(&unused));

    let count = |level| findings.iter().filter(|finding| finding.level == level).count();
    let (errors, passed_over) = (count(Level::Error), pacts.passed_over);
    let mut summary = format!(
        "{} of {} verified: {}, {}",
        counted(rows.len(), "message"),
        counted(pacts.count, "pact"),
        counted(errors, "error"),
        counted(count(Level::Warning), "warning"),
    );
    if passed_over > 0 {
        summary += &format!("; {}", not_messages(passed_over));
    }
    let report = Report { passed: errors == 0, interactions: &rows, passed_over, findings: &findings };
    output::print(&format.render(&findings, &summary, &report))?;
    Ok(if errors == 0 { Verdict::Fine } else { Verdict::Findings })
}

fn provide(Provide { files, records, arguments }: Provide) -> Result<Verdict, Failure> {
    let pacts = Pacts::load(&files)?;
    if pacts.passed_over > 0 {
        output::report(&Diagnostic::warning(not_messages(pacts.passed_over)).into());
    }
    if pacts.interactions.is_empty() {
        return Err(failure("there are no messages to verify"));
    }
    pact::provide(&pacts, &Records::load(&records)?, &arguments)
}

fn not_messages(count: usize) -> String {
    format!("{} passed over", counted(count, "HTTP or request-reply interaction"))
}
