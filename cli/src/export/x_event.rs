//! The `x-event` that gives a contract its name and routing in another file.

use event_contracts_codegen::json::{Json, Spanned};
use event_contracts_codegen::model::routing::{MESSAGE_ID, text_of};
use event_contracts_codegen::model::{Contract, Source, Sourced};

use super::maker::Maker;
use crate::compatibility::in_full;

/// It has all that the file's path, its AsyncAPI message and `contracts.toml` state.
pub fn x_event(Contract { routing, declaration, .. }: &Contract) -> Spanned {
    let (make, version) = (Maker(declaration.span), routing.version.value);
    // A contract that states no minor need not raise one.
    let version = if version.minor.is_some() { in_full(version) } else { version.major.to_string() };
    let types = match Vec::from_iter(routing.wire_types())[..] {
        [only] => make.text(only),
        ref all => make.list(all.iter().map(|name| make.text(*name))),
    };
    // A field that was guessed is left out, since it will be guessed again.
    let field = |what: &str, pointer: Option<&Sourced<String>>| {
        let stated = pointer.filter(|pointer| matches!(pointer.source, Source::Stated(_)));
        let is_absent = routing.absent_fields.iter().any(|absent| absent.value == what);
        stated.map_or(is_absent.then(|| Spanned::new(make.0, Json::Bool(false))), |pointer| make.text(&pointer.value))
    };
    let type_pointer = routing.type_field.as_ref().map(|field| field.with(field.value.pointer.clone()));
    make.object_or_empty([
        ("name", make.text(&routing.name.value)),
        ("version", make.text(version)),
        ("type", types),
        ("topic", text_of(&routing.topic).and_then(|topic| make.text(topic))),
        ("partitionKey", text_of(&routing.partition_key).and_then(|key| make.text(key))),
        ("typeField", field("type", type_pointer.as_ref())),
        ("versionField", field("version", routing.version_field.as_ref())),
        ("idField", field("id", routing.metadata_field(MESSAGE_ID))),
    ])
}
