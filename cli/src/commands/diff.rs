use std::path::PathBuf;

use serde::Serialize;

use crate::baseline;
use crate::compatibility::{Api, ApiChange, ApiComparison, compare};
use crate::findings::{Bump, Finding, Format, counted};
use crate::output::{self, Failure, Verdict};
use crate::sources::SourceFlags;

/// Lists the changes between two versions, and the version bump that they need
#[derive(clap::Args)]
#[command(after_help = "Examples:
  contracts diff order-placed.old.json order-placed.json
  contracts diff ../release/contracts contracts --format markdown
  contracts diff old/asyncapi.yaml asyncapi.yaml --format json

Two schema files are compared as versions of one contract, even if their names differ.
Each side uses its own contracts.toml, if it has one. Exits with 1 if there is a breaking change.")]
pub struct Arguments {
    /// The old version: a folder, a schema file or an AsyncAPI document
    old: PathBuf,
    /// The new version
    new: PathBuf,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    sources: SourceFlags,
}

#[derive(Serialize)]
struct Report<'a> {
    bump: Bump,
    changes: &'a [&'a Finding],
    rust_api: &'a ApiComparison,
}

pub fn run(Arguments { old, new, format, sources: flags }: Arguments) -> Result<Verdict, Failure> {
    let [old, new] = baseline::pair(&old, &new, flags.settings(&[]))?;
    let comparison = compare(&old, &new)?;
    let api = Api::compare(&Api::of(&old)?, &Api::of(&new)?);
    let (bump, changes) = (comparison.bump(), comparison.changes());
    let summary = format!("{}{}; bump: {}", api_note(&api, bump), counted(changes.len(), "change"), bump.name());
    let mut text = format.render(&changes, &summary, &Report { bump, changes: &changes, rust_api: &api });
    if format == Format::Markdown && bump < Bump::Major && api.change == ApiChange::Broke {
        text += "\n### Rust API\n\n";
        text.extend(api.breaks.iter().map(|item| format!("- **Breaking:** {item}\n")));
    }
    output::print(&text)?;
    Ok(if bump == Bump::Major { Verdict::Findings } else { Verdict::Fine })
}

/// After a major change, nobody expects the Rust to stay as it was.
fn api_note(api: &ApiComparison, bump: Bump) -> String {
    const SHOWN: usize = 10;
    if bump == Bump::Major || api.change != ApiChange::Broke {
        return String::new();
    }
    let items: String = api.breaks.iter().take(SHOWN).map(|item| format!("  {item}\n")).collect();
    let more =
        api.breaks.len().checked_sub(SHOWN + 1).map(|more| format!("  and {} more\n", more + 1)).unwrap_or_default();
    format!("note: this is safe on the wire, but breaks the generated Rust API\n{items}{more}\n")
}
