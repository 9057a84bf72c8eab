//! JSON Schema 2020-12 in AsyncAPI's dialect, which extends draft 7.
//!
//! `unevaluated*`, `minContains` and `maxContains` have no spelling there. They stay, and other tools pass over them.

use std::collections::{HashMap, HashSet};

use event_contracts_codegen::files::Span;
use event_contracts_codegen::json::{Json, Member, Spanned};
use event_contracts_codegen::model::schema::keywords::{self, Holds};
use event_contracts_codegen::model::schema::{SchemaId, Schemas};
use serde_json::Value;

use super::maker::Maker;

pub struct Dialect<'a> {
    pub schemas: &'a Schemas,
    /// Where each schema stands in the document.
    pub targets: HashMap<SchemaId, String>,
    /// The tags that select each branch of a union.
    pub tags: HashMap<Span, &'a [Value]>,

    pub make: Maker,
}

/// AsyncAPI tools follow a `$ref` wherever it stands, even in an example.
pub fn holds_reference(value: &Spanned) -> bool {
    value.str_of("$ref").is_some() || value.children().any(holds_reference)
}

/// Whether AsyncAPI allows this value under a keyword that holds no schema.
fn is_allowed(key: &str, value: &Spanned) -> bool {
    match key {
        "title" | "description" | "$comment" | "contentEncoding" | "contentMediaType" => value.as_str().is_some(),
        "deprecated" | "readOnly" | "writeOnly" => value.as_bool().is_some(),
        "externalDocs" => value.str_of("url").is_some_and(|url| url.contains("://")),
        // These two would make the schema a multi-format wrapper.
        "schema" | "schemaFormat" => false,
        "examples" if !value.is_array() => false,
        _ => keywords::constrains(key) || !holds_reference(value),
    }
}

impl Dialect<'_> {
    /// A payload or headers, without the keywords that are exported on the message instead.
    pub fn convert_root(&self, root: &Spanned, definitions: Option<Spanned>) -> Spanned {
        let own = root.members().iter().filter(|member| !matches!(&*member.key, "x-event" | "examples"));
        let own = Spanned::new(root.span, Json::Object(own.cloned().collect()));
        self.convert(if root.is_object() { &own } else { root }, definitions)
    }

    pub fn convert(&self, schema: &Spanned, definitions: Option<Spanned>) -> Spanned {
        if !schema.is_object() {
            return schema.clone();
        }
        let stands_alone = schema.members().len() == 1 && definitions.is_none();
        let (mut members, mut further) = (Vec::new(), None::<(usize, Vec<_>)>);
        for Member { key, value, .. } in schema.members() {
            let (key, value) = self.keyword(schema, key, value);
            // Draft 7 ignores whatever stands beside a `$ref`.
            let is_apart = (key == "$ref" && !stands_alone) || members.iter().any(|(other, _)| *other == key);
            if key == "allOf" || is_apart {
                let parts = if key == "allOf" { value } else { self.make.list([self.make.object([(key, value)])]) };
                let all = &mut further.get_or_insert((members.len(), Vec::new())).1;
                all.extend(parts.iter().flat_map(Spanned::items).cloned().map(Some));
            } else {
                members.push((key, value));
            }
        }
        if let Some((at, parts)) = further {
            members.insert(at, ("allOf", self.make.list(parts)));
        }
        members.push(("definitions", definitions));
        self.make.object_or_empty(members)
    }

    fn keyword<'k>(&self, schema: &Spanned, key: &'k str, value: &Spanned) -> (&'k str, Option<Spanned>) {
        let sub = |schema: &Spanned| Some(self.convert(schema, None));
        let name = match key {
            // An untyped tuple takes any value, and with `items` it would be read as an array.
            "prefixItems" if !self.schemas.untyped_tuples.contains(&schema.span) => "items",
            "items" if schema.has("prefixItems") => "additionalItems",
            "dependentRequired" | "dependentSchemas" => "dependencies",
            _ => key,
        };
        let value = match (key, keywords::holds(key)) {
            ("$ref", _) => {
                SchemaId::referred_by(value).map_or(Some(value.clone()), |id| self.make.text(self.targets.get(&id)?))
            }
            ("discriminator", _) => keywords::discriminator(schema).and_then(|key| self.make.text(key)),
            ("oneOf" | "anyOf", _) => self.make.list(value.items().iter().map(|each| self.branch(schema, each))),
            ("enum", _) if value.items().is_empty() => return ("not", Some(Spanned::object(value.span, []))),
            ("enum" | "type", _) if value.is_array() => {
                let mut seen = HashSet::new();
                self.make.list(value.items().iter().map(|item| seen.insert(item.to_value()).then(|| item.clone())))
            }
            (_, Some(Holds::Schemas)) => self.make.list(value.items().iter().map(sub)),
            (_, Some(Holds::Schema | Holds::SchemaOrSchemas)) => sub(value),
            (_, Some(Holds::SchemaByKey)) => {
                let members = value.members().iter().map(|member| (&member.key, sub(&member.value)));
                Some(self.make.object_or_empty(members))
            }
            _ => is_allowed(key, value).then(|| value.clone()),
        };
        (name, value)
    }

    /// AsyncAPI's `discriminator` has no `mapping`, so a branch whose name does not give its tag must state it.
    fn branch(&self, union: &Spanned, branch: &Spanned) -> Option<Spanned> {
        let (converted, make) = (self.convert(branch, None), self.make);
        let written = branch.get("$ref").and_then(SchemaId::referred_by).map(|id| self.schemas[id].name.as_str());
        let exported = converted.str_of("$ref").and_then(|text| text.rsplit('/').next());
        let tags = self.tags.get(&branch.span).copied().unwrap_or_default();
        let tags: Vec<_> = tags.iter().filter_map(|tag| Some(Spanned::new(branch.span, scalar(tag)?))).collect();
        let keeps_its_name = union.at("/discriminator/mapping").is_none() && written == exported;
        let Some(key) = keywords::discriminator(union).filter(|_| !keeps_its_name && !tags.is_empty()) else {
            return Some(converted);
        };
        let values = match &tags[..] {
            [tag] => ("const", Some(tag.clone())),
            _ => ("enum", make.list(tags.into_iter().map(Some))),
        };
        make.object([
            ("allOf", make.list([Some(converted)])),
            ("properties", make.object([(key, make.object([values]))])),
            ("required", make.list([make.text(key)])),
        ])
    }
}

fn scalar(value: &Value) -> Option<Json> {
    match value {
        Value::Bool(value) => Some(Json::Bool(*value)),
        Value::Number(number) => Some(Json::Number(number.to_string())),
        _ => value.as_str().map(|text| Json::String(text.to_owned())),
    }
}
