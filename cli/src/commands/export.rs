use event_contracts_codegen::files::extension;

use crate::export::{self, Info};
use crate::output::{Destination, Failure, Verdict, failure};
use crate::sources::{self, SourceArguments};

const EXAMPLES: &str = "Examples:
  contracts export asyncapi --title Orders --out docs/asyncapi.yaml
  contracts export asyncapi --title Orders --out docs/asyncapi.yaml --check
  contracts export asyncapi schemas --select 'orders.*' --format json";

/// Writes the contracts in another tool's format
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    target: Target,
}

#[derive(clap::Subcommand)]
enum Target {
    /// Writes one self-contained AsyncAPI 3 document
    #[command(after_help = EXAMPLES)]
    Asyncapi(Asyncapi),
}

#[derive(clap::Args)]
struct Asyncapi {
    #[command(flatten)]
    destination: Destination,
    /// The output format [default: JSON for a file that ends in .json, otherwise YAML]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// The document's info.title
    #[arg(long, default_value = "Events")]
    title: String,
    /// The document's info.version
    #[arg(long, value_name = "VERSION", default_value = "1.0.0")]
    api_version: String,
    #[command(flatten)]
    sources: SourceArguments,
}

#[derive(Clone, clap::ValueEnum)]
enum Format {
    Yaml,
    Json,
}

pub fn run(Arguments { target: Target::Asyncapi(arguments) }: Arguments) -> Result<Verdict, Failure> {
    let mut project = sources::load(arguments.sources.settings())?;
    crate::unsupported::EXPORT.leave_out(&mut project.model)?;
    let document = export::asyncapi(&project.model, Info { title: arguments.title, version: arguments.api_version });

    let out = arguments.destination.out.as_deref();
    let is_json = out.and_then(extension).is_some_and(|extension| extension == "json");
    let text = match arguments.format.unwrap_or(if is_json { Format::Json } else { Format::Yaml }) {
        Format::Json => serde_json::to_string_pretty(&document).map(|text| text + "\n").map_err(|why| why.to_string()),
        Format::Yaml => serde_saphyr::to_string(&document).map_err(|why| why.to_string()),
    };
    let text = text.map_err(|cause| failure(format!("cannot write the document: {cause}")))?;

    arguments.destination.deliver(&project, &text)
}
