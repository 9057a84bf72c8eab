//! A schema with all that it refers to, as one self-contained document.

use std::collections::{HashMap, HashSet};

use event_contracts_base::Format;

use super::keywords::{self, Holds};
use super::{SchemaId, Schemas, merged};
use crate::collections::Collect;
use crate::json::{Json, Member, Spanned};
use crate::model::pattern::strict;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Strictness {
    /// With its annotations, for people and other tools.
    Documented,
    /// What a producer must satisfy. Only the formats that the runtime checks are kept.
    AsWritten,
    /// What a reader accepts: unknown fields, unlisted enum values, and several fitting variants.
    Tolerant,
}

impl Schemas {
    pub fn bundle(&self, id: SchemaId, strictness: Strictness) -> Spanned {
        let mut bundler = Bundler::new(self);
        bundler.pointers.insert((id, strictness), "#".to_owned());
        bundler.take_in_subtypes(id, strictness);
        bundler.finish(&self[id].body, strictness)
    }

    /// The same for a schema that is part of one of these.
    pub fn bundle_part(&self, schema: &Spanned, strictness: Strictness) -> Spanned {
        Bundler::new(self).finish(schema, strictness)
    }
}

struct Bundler<'a> {
    schemas: &'a Schemas,
    pointers: HashMap<(SchemaId, Strictness), String>,
    names: HashSet<&'a str>,
    pending: Vec<(String, SchemaId, Strictness)>,
}

impl<'a> Bundler<'a> {
    fn new(schemas: &'a Schemas) -> Self {
        Self { schemas, pointers: HashMap::new(), names: HashSet::new(), pending: Vec::new() }
    }

    fn finish(mut self, root: &Spanned, strictness: Strictness) -> Spanned {
        let (root, mut definitions) = (self.schema(root, strictness), Vec::new());
        while let Some((name, id, strictness)) = self.pending.get(definitions.len()).cloned() {
            self.take_in_subtypes(id, strictness);
            definitions.push(Member::new(name, self.schema(&self.schemas[id].body, strictness)));
        }
        if !root.is_object() {
            return root;
        }
        let dialect = Spanned::string(root.span, "https://json-schema.org/draft/2020-12/schema");
        let mut members = vec![Member::new("$schema", dialect)];
        members.extend_from_slice(root.members());
        if !definitions.is_empty() {
            members.push(Member::new("$defs", Spanned::new(root.span, Json::Object(definitions))));
        }
        Spanned::new(root.span, Json::Object(members))
    }

    /// Nothing refers to them, and a reader of the bundle must find them beside their parent.
    fn take_in_subtypes(&mut self, id: SchemaId, strictness: Strictness) {
        for &subtype in self.schemas[id].subtypes.iter().filter(|_| strictness == Strictness::Documented) {
            self.pointer(subtype, strictness);
        }
    }

    /// A reference as a pointer into the bundle.
    fn reference(&mut self, value: &Spanned, strictness: Strictness) -> Spanned {
        SchemaId::referred_by(value)
            .map_or(value.clone(), |id| Spanned::string(value.span, self.pointer(id, strictness)))
    }

    fn discriminator(&mut self, written: &Spanned) -> Spanned {
        let entries = written.members_of("mapping").iter();
        let entries =
            entries.map(|entry| Member::new(&entry.key, self.reference(&entry.value, Strictness::Documented)));
        let mapping = Member::new("mapping", Spanned::new(written.span, Json::Object(entries.collect_vec())));
        let others = written.members().iter().filter(|member| member.key != "mapping").cloned();
        Spanned::new(written.span, Json::Object(others.chain([mapping]).collect_vec()))
    }

    fn schema(&mut self, schema: &Spanned, strictness: Strictness) -> Spanned {
        if !schema.is_object() || (strictness == Strictness::Documented && !has_reference(schema)) {
            return schema.clone();
        }
        let members =
            schema.members().iter().filter_map(|member| self.keyword(schema, member, strictness)).collect_vec();
        let members = if strictness == Strictness::Tolerant { merged(schema.span, members, true) } else { members };
        Spanned::new(schema.span, Json::Object(members))
    }

    fn keyword(&mut self, schema: &Spanned, member: &Member, strictness: Strictness) -> Option<Member> {
        let (mut key, value, span) = (member.key.as_str(), &member.value, member.value.span);
        let (is_tolerant, is_checked) = (strictness == Strictness::Tolerant, strictness != Strictness::Documented);
        // A condition is evaluated as written, or tolerance would change which branch applies.
        let inner =
            if is_tolerant && matches!(key, "if" | "not" | "contains") { Strictness::AsWritten } else { strictness };
        let value = match (key, keywords::holds(key)) {
            ("$ref", _) => self.reference(value, strictness),
            ("discriminator", _) if !is_checked && value.has("mapping") => self.discriminator(value),
            (_, None | Some(Holds::Annotation)) if is_checked => return None,
            ("format", _) if is_checked => value.as_str().and_then(Format::named).map(|_| value.clone())?,
            ("pattern", _) if is_checked => Spanned::string(span, strict(value.as_str()?)),
            ("additionalProperties" | "unevaluatedProperties", _) if is_tolerant && value.as_bool() == Some(false) => {
                return None;
            }
            ("enum", _) if is_tolerant && !schema.flag("x-closed") => {
                key = "anyOf";
                open_enum(value)
            }
            (_, Some(Holds::Schemas)) => {
                key = if is_tolerant && key == "oneOf" { "anyOf" } else { key };
                Spanned::list(span, value.items().iter().map(|item| self.schema(item, inner)))
            }
            (_, Some(Holds::Schema | Holds::SchemaOrSchemas)) => self.schema(value, inner),
            (_, Some(Holds::SchemaByKey)) => {
                let respell =
                    |own: &str| if is_checked && key == "patternProperties" { strict(own) } else { own.to_owned() };
                let members =
                    value.members().iter().map(|own| Member::new(respell(&own.key), self.schema(&own.value, inner)));
                Spanned::new(span, Json::Object(members.collect_vec()))
            }
            _ => value.clone(),
        };
        Some(Member { key: key.to_owned(), key_span: member.key_span, value })
    }

    fn pointer(&mut self, id: SchemaId, strictness: Strictness) -> String {
        let define = || {
            let (name, count) = (self.schemas[id].name.as_str(), self.pending.len());
            let name = if self.names.insert(name) { name.to_owned() } else { format!("{name}--{count}") };
            let pointer = format!("#/$defs/{name}");
            self.pending.push((name, id, strictness));
            pointer
        };
        self.pointers.entry((id, strictness)).or_insert_with(define).clone()
    }
}

/// Most schemas have none, and are then used as they are.
fn has_reference(value: &Spanned) -> bool {
    match &value.json {
        Json::Object(members) => {
            members.iter().any(|member| matches!(&*member.key, "$ref" | "mapping") || has_reference(&member.value))
        }
        Json::Array(items) => items.iter().any(has_reference),
        _ => false,
    }
}

/// The branches of an open enum, which takes any string if it lists one, and any integer if it lists one.
fn open_enum(values: &Spanned) -> Spanned {
    let span = values.span;
    let open_type = |value: &Spanned| match value.to_value() {
        serde_json::Value::String(_) => Some("string"),
        serde_json::Value::Number(number) if number.is_i64() => Some("integer"),
        _ => None,
    };
    let types =
        ["integer", "string"].into_iter().filter(|name| values.items().iter().any(|own| open_type(own) == Some(name)));
    let any_such = types.map(|name| Spanned::object(span, [("type", Spanned::string(span, name))]));
    Spanned::list(span, any_such.chain([Spanned::object(span, [("enum", values.clone())])]))
}
