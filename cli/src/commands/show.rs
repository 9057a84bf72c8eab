use event_contracts_codegen::files::extension;
use event_contracts_codegen::model::registry;
use event_contracts_codegen::model::routing::Constant;
use event_contracts_codegen::model::{Codec, Contract, Encoding, Routing, Source, Sourced};
use event_contracts_codegen::project::Project;
use serde_json::{Value, json};

use crate::findings::{Location, visible_json};
use crate::output::{self, Failure, Format, Verdict};
use crate::sources::{self, SourceArguments};

/// Prints how a contract is identified and routed, and where each value comes from
#[derive(clap::Args)]
#[command(after_help = "Examples:
  contracts show orders.order-placed.v2
  contracts show 'orders.*' --format json")]
pub struct Arguments {
    /// The contract's id, or a glob
    id: String,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    sources: SourceArguments,
}

pub fn run(arguments: Arguments) -> Result<Verdict, Failure> {
    let mut settings = arguments.sources.settings();
    settings.select = vec![arguments.id];
    let project = sources::load(settings)?;
    let contracts = project.model.contracts.iter();
    let contracts = contracts.map(|contract| (&contract.routing.id, rows(&project, contract)));
    output::print(&match arguments.format {
        Format::Json => {
            let all: Value = contracts.map(|(id, facts)| json!({"id": id, "facts": facts})).collect();
            visible_json(&format!("{all:#}\n"))
        }
        Format::Text => {
            let table = |rows: &[Value]| output::table(rows, &["fact", "value", "source", "because", "place"]);
            Vec::from_iter(contracts.map(|(id, rows)| format!("{id}\n{}", table(&rows)))).join("\n")
        }
    })?;
    Ok(Verdict::Fine)
}

fn rows(project: &Project, contract: &Contract) -> Vec<Value> {
    let row = |(name, fact): (String, Sourced<String>)| {
        let Location { file, line, column } = Location::of(project.files(), fact.span);
        let source = match fact.source {
            Source::Stated(_) => "stated",
            Source::Guessed(_) => "guessed",
            Source::Default => "default",
        };
        let because = (fact.source != Source::Default).then(|| fact.source.text());
        let place = format!("{file}:{line}:{column}");
        json!({"fact": name, "value": fact.value, "source": source, "because": because, "place": place})
    };
    let wire = project.model.options.wire.clone().map(|wire| ("wire".to_owned(), wire));
    facts(project, contract).into_iter().chain(wire).map(row).collect()
}

fn facts(project: &Project, contract: &Contract) -> Vec<(String, Sourced<String>)> {
    let Contract { routing, encoding, declaration, .. } = contract;
    let Routing {
        id,
        name,
        version,
        wire_type,
        other_types,
        topic,
        other_topics,
        partition_key,
        type_field,
        version_field,
        tag_fields,
        metadata_fields,
        absent_fields,
        correlation_header,
    } = routing;
    let Encoding { codec, content_type, registries: _, avro: _, protobuf } = encoding;
    let constant = |field: &Sourced<Constant>| field.with(format!("{} = {}", field.value.pointer, field.value.value));
    let stated = |value: &str, by| Sourced::stated(value.to_owned(), declaration.span, by);
    let by_binding = |value: &str| stated(value, "a Kafka binding");
    let is_own_file =
        matches!(extension(&project.files().file(declaration.span.file).path).as_deref(), Some("avsc" | "proto"));
    let format = stated(codec.name(), if is_own_file { "the file's extension" } else { "`schemaFormat`" });
    let single = [
        ("event", Some(declaration.with(id.clone()))),
        ("name", Some(name.clone())),
        ("version", Some(version.with(version.value.to_string()))),
        ("type", wire_type.clone()),
        ("format", (*codec != Codec::Json).then_some(format)),
        ("message", protobuf.as_ref().map(|own| declaration.with(own.message.full_name().to_owned()))),
        ("content type", content_type.clone()),
        ("partition key", partition_key.clone()),
        ("type field", type_field.as_ref().map(constant)),
        ("version field", version_field.clone()),
        ("framing", registry::framing(contract).map(by_binding)),
        ("subject strategy", registry::subject_strategy(contract).map(by_binding)),
        ("correlation header", correlation_header.clone()),
        ("topic", topic.clone()),
    ];
    let single = single.into_iter().filter_map(|(name, fact)| Some((name, fact?)));
    let types = other_types.iter().map(|other| ("other type", other.clone()));
    let topics = other_topics.iter().map(|topic| ("other topic", topic.clone()));
    let tags = tag_fields.iter().map(|field| ("tag field", constant(field)));
    let metadata = metadata_fields.iter().map(|(header, place)| (format!("{header} field"), place.clone()));
    let absent = absent_fields.iter().map(|own| (format!("{} field", own.value), own.with("none".to_owned())));
    single
        .chain(types)
        .chain(topics)
        .chain(tags)
        .map(|(name, fact)| (name.to_owned(), fact))
        .chain(metadata)
        .chain(absent)
        .collect()
}
