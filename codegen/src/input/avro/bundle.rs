//! A schema as one document: each named type is written out where it is first used, with all its attributes.

use std::collections::HashSet;

use event_contracts_base::avro::{Kind, Parsed, Schema, TypeId};

use crate::input::source::Node;
use crate::json::{Json, Member, Spanned};

pub fn of(parsed: &Parsed<Node>) -> Spanned {
    Bundler { parsed, defined: HashSet::new() }.write(Schema::ROOT, "")
}

struct Bundler<'p> {
    parsed: &'p Parsed<Node>,
    defined: HashSet<&'p str>,
}

/// A copy of an object with `value` under `key`.
fn with(object: &Node, key: &str, value: Spanned) -> Vec<Member> {
    let copy = |own: &crate::input::source::Member| {
        Member::new(&own.key, if own.key == key { value.clone() } else { own.value.copied() })
    };
    object.members().iter().map(copy).collect()
}

impl<'p> Bundler<'p> {
    fn write(&mut self, id: TypeId, enclosing: &'p str) -> Spanned {
        let (ty, source) = (&self.parsed.schema[id], &self.parsed.sources[id]);
        let (span, namespace) = (source.span, ty.name.as_ref().map_or(enclosing, |name| name.namespace()));
        if ty.name.is_some() && !self.defined.insert(ty.label()) {
            return Spanned::string(span, ty.label());
        }
        let mut members = match &ty.kind {
            Kind::Union { branches, .. } => {
                return Spanned::list(span, Vec::from_iter(branches.iter().map(|own| self.write(*own, namespace))));
            }
            _ if !source.is_object() => return Spanned::string(span, ty.kind.keyword()),
            Kind::Array(item) => with(source, "items", self.write(*item, namespace)),
            Kind::Map(value) => with(source, "values", self.write(*value, namespace)),
            Kind::Record(fields) => {
                let fields = fields.iter().zip(source.items_of("fields")).map(|(field, written)| {
                    Spanned::new(written.span, Json::Object(with(written, "type", self.write(field.ty, namespace))))
                });
                with(source, "fields", Spanned::list(span, Vec::from_iter(fields)))
            }
            _ => source.copied::<()>().members().to_vec(),
        };
        // Other parsers want numbers where some tools write text.
        for Member { key, value, .. } in &mut members {
            let digits = value.as_str().filter(|text| text.parse::<u32>().is_ok());
            if let Some(digits) = digits.filter(|_| matches!(&**key, "size" | "precision" | "scale")) {
                *value = Spanned::new(value.span, Json::Number(digits.to_owned()));
            }
        }
        // Here it stands in another namespace than in its own file.
        if namespace != enclosing && source.str_of("namespace").is_none() && source.str_of("name") != Some(ty.label())
            || (ty.name.is_some() && namespace.is_empty() && !enclosing.is_empty())
        {
            members.retain(|member| member.key != "namespace");
            members.push(Member::new("namespace", Spanned::string(span, namespace)));
        }
        Spanned::new(span, Json::Object(members))
    }
}
