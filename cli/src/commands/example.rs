use event_contracts_codegen::diagnostic::Diagnostic;

use crate::avro::Datum;
use crate::findings::{code, visible_json};
use crate::output::{self, Failure, Verdict, failure};
use crate::reader::info;
use crate::sample::Sampler;
use crate::sources::{self, SourceArguments};
use crate::unsupported;
use crate::wire::Convention;

/// Prints a valid sample message of a contract
#[derive(clap::Args)]
#[command(after_help = "Examples:
  contracts example orders.order-placed.v2
  contracts example orders.order-placed.v2 --wire cloudevents --seed 7")]
pub struct Arguments {
    /// The contract's id
    id: String,
    /// Print a whole message in this wire convention [default: `wire` in contracts.toml, or else the bare payload]
    #[arg(long, value_enum)]
    wire: Option<Convention>,
    /// For an Avro contract, write binary Avro instead of JSON
    #[arg(long, conflicts_with = "wire")]
    binary: bool,
    /// The random seed. The same seed gives the same message
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    sources: SourceArguments,
}

pub fn run(arguments: Arguments) -> Result<Verdict, Failure> {
    let mut settings = arguments.sources.settings();
    settings.select = vec![arguments.id.clone()];
    let project = sources::load(settings)?;
    let convention = arguments.wire.or(Convention::of(&project)?);
    let [contract] = &project.model.contracts[..] else {
        let ids: Vec<_> = project.model.contracts.iter().take(10).map(|contract| code(&contract.routing.id)).collect();
        let error = Diagnostic::error(format!("{} matches several contracts", code(&arguments.id)));
        return Err(error.help(format!("name one, such as {}", ids.join(" or "))).into());
    };
    unsupported::EXAMPLE.refuse(contract)?;
    let sampler = Sampler::new(&project.model);
    let payload = sampler.payload(contract, arguments.seed).ok_or_else(|| {
        Diagnostic::error(format!("no valid message was found for {}", code(&contract.routing.id)))
            .help("`contracts lint` tells whether nothing can satisfy it; otherwise, give it an `examples` entry")
    })?;
    if arguments.binary {
        let not_avro = || failure(format!("`--binary` is for Avro, which {} is not", code(&contract.routing.id)));
        let datum = Datum::new(contract.encoding.avro.as_ref().ok_or_else(not_avro)?, info(contract), &payload.value);
        let bytes = datum.and_then(|datum| datum.to_bytes()).map_err(|cause| failure(cause.to_string()))?;
        return output::print_bytes(&bytes).map(|()| Verdict::Fine);
    }
    let message = match convention {
        None => payload,
        Some(convention) => convention
            .sample(&sampler, contract, &payload, arguments.seed)
            .map_err(|cause| failure(format!("this convention cannot carry the contract: {cause}")))?,
    };
    output::print(&(visible_json(&message.pretty()) + "\n")).map(|()| Verdict::Fine)
}
