use event_contracts_codegen::rust::emit::emit;
use event_contracts_codegen::settings::Settings;

use crate::output::{Destination, Failure, Verdict};
use crate::sources::{self, SourceArguments, pair};
use crate::tree;

/// Generates Rust types from the contracts
#[derive(clap::Args)]
#[command(after_help = "Examples:
  contracts generate --out src/contracts.rs
  contracts generate --out src/contracts/ --check
  contracts generate asyncapi.yaml --select 'orders.*'

If --out is a folder, each contract gets its own file. That is quicker to rebuild and easier to review.")]
pub struct Arguments {
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    sources: SourceArguments,
    #[command(flatten)]
    code: CodeFlags,
}

/// Each mirrors a key of `contracts.toml`.
#[derive(clap::Args)]
pub struct CodeFlags {
    /// Add a derive to every generated type (repeatable)
    #[arg(long, value_name = "PATH")]
    derive: Vec<String>,
    /// Add a derive to the types of the contracts that match an id or a glob (repeatable)
    #[arg(long, value_name = "ID=PATH", value_parser = pair)]
    derive_for: Vec<(String, String)>,
    /// Add an attribute to every generated type (repeatable)
    #[arg(long, value_name = "ATTRIBUTE")]
    attribute: Vec<String>,
    /// Use your own Rust type for a format (repeatable)
    #[arg(long, value_name = "FORMAT=TYPE", value_parser = pair)]
    format_type: Vec<(String, String)>,
    /// Use your own Rust type for a definition (repeatable)
    #[arg(long, value_name = "NAME=TYPE", value_parser = pair)]
    definition_type: Vec<(String, String)>,
    /// Implement schemars::JsonSchema for each contract
    #[arg(long)]
    schemars: bool,
}

impl CodeFlags {
    pub fn apply(self, mut settings: Settings) -> Settings {
        settings.derives = self.derive;
        self.derive_for.into_iter().for_each(|(ids, path)| settings.derives_for.entry(ids).or_default().push(path));
        settings.attributes = self.attribute;
        settings.formats.extend(self.format_type);
        settings.types.extend(self.definition_type);
        settings.schemars = self.schemars.then_some(true);
        settings
    }
}

pub fn run(arguments: Arguments) -> Result<Verdict, Failure> {
    let project = sources::load(arguments.code.apply(arguments.sources.settings()))?;
    let names = project.names()?;
    let code = emit(&project.model, &names);
    match arguments.destination.folder() {
        Some(folder) => tree::deliver(folder, &code.to_files(), arguments.destination.check),
        None => arguments.destination.deliver(&project, &code.to_source()),
    }
}
