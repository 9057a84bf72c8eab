//! The JSON Schema of what `to_json` writes for an Avro contract.

use std::collections::{HashMap, HashSet};

use event_contracts_base::avro::{Kind as AvroKind, Schema, TypeId};

use super::defaults;
use super::scalars::scalar;
use crate::files::Span;
use crate::input::source::{Json, Member, Node};
use crate::json::Spanned;
use crate::model::{Avro, Kind, Rule, Type};

/// `root` is where the schema is written.
pub fn of(avro: &Avro, root: &Node) -> Node {
    let (mut taken, span) = (HashSet::new(), root.span);
    let named = avro.schema.types.iter().enumerate().skip(1);
    let named = named.filter(|(_, ty)| matches!(ty.kind, AvroKind::Record(_) | AvroKind::Enum { .. }));
    let keys = named.filter_map(|(id, ty)| {
        let name = ty.name.as_ref()?.simple().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        Some((id, if taken.insert(name.clone()) { name } else { format!("{name}-{id}") }))
    });
    let form = Form { avro, keys: keys.collect() };
    let definition = |id| Some(Member::new(form.keys.get(&id)?, object(avro.sources[id].span, form.written_out(id))));
    let definitions = (0..avro.schema.types.len()).filter_map(definition).collect();
    // With an `$id`, a reference inside it does not lead into the file that it has its places in.
    let mut members = vec![
        text("$schema", "https://json-schema.org/draft/2020-12/schema", span),
        text("$id", "urn:event-contracts:avro", span),
        Member::new("$defs", object(span, definitions)),
    ];
    members.extend(form.written_out(Schema::ROOT));
    object(span, members)
}

struct Form<'a> {
    avro: &'a Avro,
    /// Where each record and enum stands under `$defs`.
    keys: HashMap<TypeId, String>,
}

fn object(span: Span, members: Vec<Member>) -> Node {
    Node::new(span, Json::Object(members))
}

fn text(key: &str, text: &str, span: Span) -> Member {
    Member::new(key, Node::string(span, text))
}

/// Adds the attributes that mean the same in JSON Schema, in place of any that are there.
fn add_attributes(members: &mut Vec<Member>, source: &Spanned) {
    for own in source.members() {
        let key = match own.key.as_str() {
            "doc" if own.value.as_str().is_some() => "description",
            key @ ("deprecated" | "x-event" | "x-meaning" | "x-unit" | "x-sensitive" | "x-rust-name") => key,
            _ => continue,
        };
        members.retain(|member| member.key != key);
        members.push(Member { key: key.to_owned(), key_span: own.key_span, value: own.value.copied() });
    }
}

impl Form<'_> {
    fn used(&self, id: TypeId) -> Vec<Member> {
        let (span, ty) = (self.avro.sources[id].span, &self.avro.schema[id]);
        match self.keys.get(&id) {
            Some(key) => vec![text("$ref", &format!("#/$defs/{key}"), span)],
            None if id == Schema::ROOT && ty.name.is_some() => vec![text("$ref", "#", span)],
            None => self.written_out(id),
        }
    }

    fn written_out(&self, id: TypeId) -> Vec<Member> {
        let (schema, source) = (&self.avro.schema, &self.avro.sources[id]);
        let (span, inner) = (source.span, |id: TypeId| object(self.avro.sources[id].span, self.used(id)));
        let record = |properties: Vec<Member>, span| {
            let required = Node::list(span, properties.iter().map(|own| Node::string(span, &own.key)));
            let properties = Member::new("properties", object(span, properties));
            vec![text("type", "object", span), Member::new("required", required), properties]
        };
        let mut members = match &schema[id].kind {
            AvroKind::Array(item) => vec![text("type", "array", span), Member::new("items", inner(*item))],
            AvroKind::Map(value) => {
                vec![text("type", "object", span), Member::new("additionalProperties", inner(*value))]
            }
            AvroKind::Enum { symbols, .. } => {
                vec![text("type", "string", span), Member::new("enum", Node::of_value(span, &symbols[..].into()))]
            }
            AvroKind::Record(fields) => {
                let properties = fields.iter().zip(source.items_of("fields")).map(|(field, written)| {
                    let default = field.default.as_ref().and_then(|own| defaults::json_form(schema, field.ty, own));
                    let mut members = self.used(field.ty);
                    members
                        .extend(default.map(|default| Member::new("default", Node::of_value(written.span, &default))));
                    add_attributes(&mut members, written);
                    Member::new(&field.name, object(written.span, members))
                });
                record(properties.collect(), span)
            }
            AvroKind::Union { branches, .. } => {
                let is_keyed = schema.is_keyed(branches);
                let branch = |&id: &TypeId| match is_keyed && schema[id].kind != AvroKind::Null {
                    true => object(span, record(vec![Member::new(schema[id].label(), inner(id))], span)),
                    false => inner(id),
                };
                vec![Member::new("anyOf", Node::list(span, branches.iter().map(branch)))]
            }
            _ => scalar(&schema[id]).map(|ty| keywords(&ty, span)).unwrap_or_default(),
        };
        add_attributes(&mut members, source);
        members
    }
}

fn keywords(ty: &Type, span: Span) -> Vec<Member> {
    let name = match &ty.kind {
        Kind::Custom(custom) => return keywords(&custom.wire, span),
        Kind::Null => "null",
        Kind::Boolean => "boolean",
        Kind::I64 => "integer",
        Kind::F64 => "number",
        _ => "string",
    };
    let rules = ty.rules.iter().filter_map(|rule| match rule {
        Rule::Minimum(bound) => Some(("minimum", bound.to_value())),
        Rule::Maximum(bound) => Some(("maximum", bound.to_value())),
        Rule::MinLength(length) => Some(("minLength", (*length).into())),
        Rule::MaxLength(length) => Some(("maxLength", (*length).into())),
        Rule::Matches(pattern) => Some(("pattern", pattern.source.as_str().into())),
        _ => None,
    });
    let all =
        [("type", name.into())].into_iter().chain(ty.format.as_deref().map(|own| ("format", own.into()))).chain(rules);
    all.map(|(key, value)| Member::new(key, Node::of_value(span, &value))).collect()
}
