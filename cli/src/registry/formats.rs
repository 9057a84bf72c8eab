//! All that differs between JSON Schema, Avro and Protobuf. The rest of this folder takes a schema as data.

use event_contracts::registry::internal::Submission;
use event_contracts::wire::SchemaType;
use event_contracts_codegen::model::{Contract, Model};
use event_contracts_codegen::project::Project;

use super::rendered::Rendered;
use super::{avro, json, protobuf};

/// `None` for a message without a payload.
pub fn render(project: &Project, contract: &Contract, is_enveloped: bool) -> Option<Rendered> {
    match (&contract.encoding.avro, &contract.encoding.protobuf) {
        (Some(schema), _) => Some(avro::render(project, contract, schema)),
        (_, Some(payload)) => Some(protobuf::render(contract, payload)),
        _ => json::render(&project.model, contract, is_enveloped),
    }
}

pub fn extension(schema_type: SchemaType) -> &'static str {
    match schema_type {
        SchemaType::Avro => "avsc",
        SchemaType::Protobuf => "proto",
        _ => "json",
    }
}

/// Whether a reference's name is the path that its file must have.
pub fn imports_by_path(schema_type: SchemaType) -> bool {
    schema_type == SchemaType::Protobuf
}

/// The text of a registered schema's file. See [`json::file`].
pub fn file(
    schema: &Submission,
    references: &[(&str, String)],
    event: Option<&[(&str, &str)]>,
) -> Result<String, String> {
    match schema.schema_type {
        SchemaType::Json => json::file(&schema.text, references, event),
        SchemaType::Protobuf => protobuf::file(&schema.text, event),
        _ => Ok(schema.text.trim_end().to_owned() + "\n"),
    }
}

/// Which of the contracts in a registered schema's file is an earlier version of `contract`.
pub fn counterpart(registered: &Model, contract: &Contract) -> Option<Contract> {
    if let Some(payload) = &contract.encoding.protobuf {
        return protobuf::counterpart(registered, payload);
    }
    let all = &registered.contracts;
    let last_segment = |own: &&Contract| own.routing.segments().last() == contract.routing.segments().last();
    all.iter().find(last_segment).or(all.first().filter(|_| all.len() == 1)).cloned()
}
