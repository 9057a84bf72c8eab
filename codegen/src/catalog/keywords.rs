//! The keywords of JSON Schema, drafts 4 to 2020-12, and what each must hold.

use crate::diagnostic::{Diagnostic, Report};
use crate::source::{Json, Member, Node};

/// What a keyword's value is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holds {
    Schema,
    Schemas,
    SchemaOrSchemas,
    SchemaByKey,
    /// For each key, a schema or a list of keys.
    Dependencies,
    Keys,
    KeysByKey,
    Types,
    Values,
    Value,
    Text,
    Flag,
    Count,
    Number,
    PositiveNumber,
    NumberOrFlag,
    /// Anything; it constrains no value.
    Annotation,
}

macro_rules! keywords {
    ($($holds:ident: $($keyword:literal)*;)*) => {
        pub const KEYWORDS: &[&str] = &[$($($keyword),*),*];

        pub fn holds(keyword: &str) -> Option<Holds> {
            match keyword {
                $($($keyword)|* => Some(Holds::$holds),)*
                _ => None,
            }
        }
    };
}

keywords! {
    Types: "type";
    SchemaByKey: "properties" "patternProperties" "dependentSchemas";
    Keys: "required";
    Annotation: "description" "title" "default" "examples" "example" "deprecated" "readOnly" "writeOnly" "$comment"
        "$schema" "$id" "id" "$anchor" "$dynamicAnchor" "$recursiveAnchor" "$vocabulary" "$defs" "definitions"
        "contentEncoding" "contentMediaType" "contentSchema" "externalDocs" "discriminator";
    Text: "$ref" "$dynamicRef" "$recursiveRef" "format" "pattern";
    Values: "enum";
    Value: "const";
    SchemaOrSchemas: "items";
    Schema: "additionalProperties" "additionalItems" "unevaluatedProperties" "unevaluatedItems" "propertyNames"
        "contains" "not" "if" "then" "else";
    Schemas: "allOf" "anyOf" "oneOf" "prefixItems";
    Dependencies: "dependencies";
    KeysByKey: "dependentRequired";
    Flag: "uniqueItems" "nullable" "x-closed";
    Count: "minLength" "maxLength" "minItems" "maxItems" "minProperties" "maxProperties" "minContains" "maxContains";
    Number: "minimum" "maximum";
    PositiveNumber: "multipleOf";
    NumberOrFlag: "exclusiveMinimum" "exclusiveMaximum";
}

pub const REFERENCES: [&str; 3] = ["$ref", "$dynamicRef", "$recursiveRef"];
/// The keys under which schemas stand by name.
pub const DEFINITIONS: [&str; 3] = ["$defs", "definitions", "schemas"];
const TYPES: [&str; 7] = ["string", "object", "array", "integer", "number", "boolean", "null"];

/// Whether a keyword can make a value invalid.
pub fn constrains(keyword: &str) -> bool {
    holds(keyword).is_some_and(|holds| holds != Holds::Annotation)
}

/// Whether a keyword says more of a value than its type, or which other schemas apply to it.
pub fn shapes(keyword: &str) -> bool {
    constrains(keyword) && !matches!(keyword, "type" | "nullable" | "$ref" | "allOf" | "oneOf" | "anyOf")
}

/// The key of a `discriminator`, in AsyncAPI's spelling or OpenAPI's.
pub fn discriminator(schema: &Node) -> Option<&str> {
    let discriminator = schema.get("discriminator")?;
    discriminator.as_str().or(discriminator.str_of("propertyName"))
}

/// The names under a `type` keyword. YAML reads an unquoted `null` as the value.
pub fn type_names(value: &Node) -> impl Iterator<Item = &str> {
    value.one_or_many().iter().map(|name| if name.is_null() { "null" } else { name.as_str().unwrap_or_default() })
}

fn is_schema(node: &Node) -> bool {
    matches!(node.json, Json::Object(_) | Json::Bool(_))
}

/// Reports each keyword of `schema` whose value is of the wrong kind.
pub fn check(schema: &Node, report: &mut Report) {
    if !is_schema(schema) {
        let error = Diagnostic::error("expected a schema: an object, `true` or `false`").at(schema.span);
        report.push(match schema.as_str().filter(|name| TYPES.contains(name)) {
            Some(name) => error.help(format!("write `{{\"type\": \"{name}\"}}`")),
            None => error,
        });
    }
    for member in schema.members() {
        if let Some(mistake) = holds(&member.key).and_then(|holds| mistake(member, holds)) {
            report.push(mistake);
        }
    }
}

fn mistake(Member { key, value, .. }: &Member, holds: Holds) -> Option<Diagnostic> {
    let number = || if let Json::Number(text) = &value.json { text.parse::<f64>().ok() } else { None };
    let is_keys = |node: &Node| node.is_array() && node.items().iter().all(|key| key.as_text().is_some());
    let by_key = |each: &dyn Fn(&Node) -> bool| value.is_object() && value.children().all(each);
    let (is_right, expected) = match holds {
        Holds::Annotation | Holds::Value => return None,
        Holds::Types => {
            let wrong = type_names(value).find(|name| !TYPES.contains(name) && *name != "any")?;
            let error = Diagnostic::error(format!("`type` must be one or more of {}", TYPES.join(", "))).at(value.span);
            return Some(error.suggest(&wrong.to_lowercase(), TYPES));
        }
        Holds::Schema => (is_schema(value), "a schema"),
        Holds::Schemas => (value.is_array(), "a list of schemas"),
        Holds::SchemaOrSchemas => (is_schema(value) || value.is_array(), "a schema or a list of schemas"),
        Holds::SchemaByKey => (value.is_object(), "an object of schemas"),
        Holds::Dependencies => {
            (by_key(&|each| is_schema(each) || is_keys(each)), "an object of schemas or lists of field names")
        }
        Holds::Keys => (is_keys(value), "a list of field names"),
        Holds::KeysByKey => (by_key(&is_keys), "an object of lists of field names"),
        Holds::Values => (value.is_array(), "a list"),
        Holds::Text => (value.as_str().is_some(), "a string"),
        Holds::Flag => (value.as_bool().is_some(), "`true` or `false`"),
        Holds::Count => (number().is_some_and(|n| n >= 0.0 && n.fract() == 0.0), "a whole number, 0 or more"),
        Holds::Number => (number().is_some(), "a number"),
        Holds::PositiveNumber => (number().is_some_and(|n| n > 0.0), "a number above 0"),
        Holds::NumberOrFlag => (number().is_some() || value.as_bool().is_some(), "a number"),
    };
    if is_right {
        return None;
    }
    let error = Diagnostic::error(format!("`{key}` must be {expected}")).at(value.span);
    Some(match (holds, &value.json) {
        (Holds::Keys | Holds::Values, Json::String(_)) => error.help(format!("write `[{}]`", value.to_json())),
        (Holds::Keys, Json::Bool(_)) => error.help("list the field under `required` in the object that has it"),
        (Holds::Text, Json::Null) => error.help("in YAML, quote a value that starts with `#`"),
        (_, Json::String(text)) if text.parse::<f64>().is_ok() || text.parse::<bool>().is_ok() => {
            error.help("remove the quotes")
        }
        _ => error,
    })
}

/// Whether a document is a schema and not, say, an example message. `$schema` is often missing.
pub fn looks_like_schema(root: &Node) -> bool {
    let all_schemas = |node: &Node| node.children().next().is_some() && node.children().all(Node::is_object);
    let is_keyword = |member: &Member| holds(&member.key).is_some() || member.key.starts_with("x-");
    let has_type = root.get("type").is_some_and(|value| type_names(value).all(|name| TYPES.contains(&name)));
    // A message may have a `type` and `properties` of its own.
    let is_message = root.str_of("type").is_some() && !has_type && !root.members().iter().all(is_keyword);
    root.str_of("$schema").is_some_and(|uri| uri.contains("json-schema.org") || uri.contains("self-desc"))
        || root.has("x-event")
        || (!is_message
            && ["properties", "allOf", "anyOf", "oneOf", "$defs", "definitions"]
                .iter()
                .any(|key| root.get(key).is_some_and(all_schemas)))
        || (has_type && ["properties", "required", "items"].iter().any(|key| root.has(key)))
        || ((has_type || root.has("$ref") || root.has("enum") || root.has("properties"))
            && root.members().iter().all(is_keyword))
}
