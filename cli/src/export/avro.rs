//! A payload in Avro, as AsyncAPI's own schema for it allows.

use event_contracts_codegen::json::{Json, Member, Spanned};
use event_contracts_codegen::model::Avro;

use super::maker::Maker;

pub fn payload(avro: &Avro, make: Maker) -> Option<Spanned> {
    let format = make.text("application/vnd.apache.avro;version=1.9.0");
    make.object([("schemaFormat", format), ("schema", Some(with_simple_names(&avro.bundle)))])
}

/// The official parser refuses a definition whose `name` holds its namespace.
fn with_simple_names(schema: &Spanned) -> Spanned {
    if schema.is_array() {
        return Spanned::list(schema.span, schema.items().iter().map(with_simple_names));
    }
    let is_named = matches!(schema.str_of("type"), Some("record" | "error" | "enum" | "fixed"));
    let split = schema.str_of("name").filter(|_| is_named).and_then(|name| name.rsplit_once('.'));
    let text = |key, text: &str| Member::new(key, Spanned::string(schema.span, text));
    let members = schema.members().iter().flat_map(|member| match (member.key.as_str(), split) {
        ("name", Some((namespace, name))) => vec![text("name", name), text("namespace", namespace)],
        ("namespace", Some(_)) => Vec::new(),
        ("type" | "fields" | "items" | "values", _) => vec![Member::new(&member.key, with_simple_names(&member.value))],
        _ => vec![member.clone()],
    });
    if schema.is_object() { Spanned::new(schema.span, Json::Object(members.collect())) } else { schema.clone() }
}
