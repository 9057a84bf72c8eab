//! An Avro contract as it is registered.

use event_contracts::wire::SchemaType;
use event_contracts_codegen::model::{Avro, Contract, Routing};
use event_contracts_codegen::project::Project;

use super::formats::Rendered;
use super::json;

/// The schema with an `x-event` that names its contract, and also as it is written. A union has no place for a name.
///
/// Where an earlier major has the same record name, a reader could not tell the two apart as they are written.
pub fn render(project: &Project, Contract { routing, .. }: &Contract, avro: &Avro) -> Rendered {
    let is_earlier = |other: &Routing| other.name.value == routing.name.value && other.major() < routing.major();
    let mut earlier =
        project.catalog.entries.iter().chain(&project.catalog.unselected).filter(|own| is_earlier(&own.routing));
    let has_namesake =
        earlier.any(|own| own.encoding.avro.as_ref().is_some_and(|own| own.schema.name() == avro.schema.name()));
    let text = match avro.bundle.is_object() {
        true => json::with(&avro.bundle, "x-event", json::x_event(routing, &avro.bundle)).to_json(),
        false => avro.text.clone(),
    };
    let as_written = (!has_namesake && !json::is_same(&text, &avro.text)).then(|| avro.text.clone());
    let record_name = avro.schema.name().unwrap_or(&routing.id).to_owned();
    Rendered { schema_type: SchemaType::Avro, text, as_written, record_name, references: Vec::new() }
}
