//! All that differs between JSON Schema, Avro and Protobuf. The rest of this folder takes a schema as data.

use event_contracts::registry::internal::{Submission, json_record_name};
use event_contracts::wire::SchemaType;
use event_contracts_codegen::json::Spanned;
use event_contracts_codegen::model::{Contract, Model};

pub use super::rendered::Rendered;
use super::{json, protobuf};
use crate::reader;

/// `None` for a message without a payload.
pub fn render(model: &Model, contract: &Contract, is_enveloped: bool) -> Option<Rendered> {
    if let Some(payload) = &contract.encoding.protobuf {
        let x_event = json::x_event(&contract.routing, &Spanned::object(contract.declaration.span, []));
        return Some(protobuf::render(payload, &x_event.to_json()));
    }
    let name_record = |title: Option<&str>| json_record_name(reader::info(contract), title);
    let (text, record_name) = json::render(model, (contract, contract.payload.schema?), is_enveloped, name_record);
    Some(Rendered { schema_type: SchemaType::Json, text, as_written: None, record_name, references: Vec::new() })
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
