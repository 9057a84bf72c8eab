//! The words that name the variants of enums and unions.

use serde_json::Value;

use crate::model::{Body, Format, Kind, Model, Presence, Struct, Union, Variant};

pub fn of_value(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// By tag, else by the definition that the branch refers to, else by what the variant holds.
pub fn of_variants(model: &Model, union: &Union) -> Vec<String> {
    let objects: Vec<_> = union.variants.iter().filter_map(|variant| model.as_struct(&variant.ty)).collect();
    let label = |variant: &Variant| {
        if let Some(tag) = variant.tags.first() {
            return of_value(tag);
        }
        let sole_of_branch = union.variants.iter().filter(|other| other.branches == variant.branches).count() == 1;
        let reference = variant.branches.last().filter(|_| sole_of_branch).and_then(|branch| branch.str_of("$ref"));
        let referred = reference
            .and_then(|text| text.rsplit('/').next()?.split('.').next())
            .filter(|name| name.contains(char::is_alphabetic));
        let by_fields = model
            .as_struct(&variant.ty)
            .filter(|_| objects.len() > 1)
            .and_then(|object| telling_fields(object, &objects));
        referred.map(str::to_owned).or(by_fields).unwrap_or_else(|| of_kind(model, &variant.ty.kind))
    };
    union.variants.iter().map(label).collect()
}

/// The fields that best tell an object from the others.
fn telling_fields(object: &Struct, all: &[&Struct]) -> Option<String> {
    let is_required =
        |object: &Struct, name: &str| object.field(name).is_some_and(|field| field.presence == Presence::Required);
    let names = || object.fields.iter().map(|field| field.name.as_str());
    let required: Vec<_> = names()
        .filter(|name| is_required(object, name) && !all.iter().all(|other| is_required(other, name)))
        .take(2)
        .collect();
    let own = names().find(|name| !all.iter().all(|other| other.field(name).is_some()));
    Some(required.join(" ")).filter(|words| !words.is_empty()).or(own.or(names().next()).map(str::to_owned))
}

fn of_kind(model: &Model, kind: &Kind) -> String {
    let word = match kind {
        Kind::Any | Kind::Null => "value",
        Kind::Boolean => "boolean",
        Kind::I64 | Kind::U64 => "integer",
        Kind::F64 => "number",
        Kind::String => "string",
        Kind::Formatted(Format::Uuid) => "uuid",
        Kind::Formatted(Format::DateTime) => "timestamp",
        Kind::Formatted(Format::Date) => "date",
        Kind::List(_) => "list",
        Kind::Map(_) => "map",
        Kind::Custom(custom) => return of_kind(model, &custom.wire.kind),
        Kind::Named(id) => match &model[*id].body {
            Body::Struct(_) => "object",
            Body::Enum(listed) if listed.is_text() => "known",
            Body::Enum(_) => "known integer",
            Body::Tuple(_) => "tuple",
            Body::Union(_) | Body::Newtype(_) => "nested",
        },
    };
    word.to_owned()
}
