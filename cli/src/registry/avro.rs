//! An Avro contract as it is registered.

use event_contracts::wire::SchemaType;
use event_contracts_codegen::model::{Avro, Contract, Routing};
use event_contracts_codegen::project::Project;

use super::json;
use super::rendered::Rendered;
use crate::export::x_event;

/// The schema with an `x-event` that names its contract, unless it is a union, which has no place for one.
///
/// It is also registered as it is written, unless an earlier major has the same record name. A reader could not tell
/// those two apart.
pub fn render(project: &Project, contract: &Contract, avro: &Avro) -> Rendered {
    let routing = &contract.routing;
    let is_earlier = |other: &Routing| other.name.value == routing.name.value && other.major() < routing.major();
    let mut earlier =
        project.catalog.entries.iter().chain(&project.catalog.unselected).filter(|own| is_earlier(&own.routing));
    let has_namesake =
        earlier.any(|own| own.encoding.avro.as_ref().is_some_and(|own| own.schema.name() == avro.schema.name()));
    let text = match avro.bundle.is_object() {
        true => json::with(&avro.bundle, "x-event", x_event(contract)).to_json(),
        false => avro.text.clone(),
    };
    let as_written = (!has_namesake && !json::is_same(&text, &avro.text)).then(|| avro.text.clone());
    let record_name = avro.schema.name().unwrap_or(&routing.id).to_owned();
    Rendered { schema_type: SchemaType::Avro, text, as_written, record_name, references: Vec::new() }
}
