//! From a schema in any draft to the model's one dialect, JSON Schema 2020-12.

use std::collections::{HashMap, HashSet};

use super::check::check;
use crate::collections::Collect;
use crate::input::references::{Resolver, Schema, is_metaschema};
use crate::input::source::{self, Node};
use crate::json::{Json, Member, Spanned};
use crate::model::schema::keywords::{self, Holds, REFERENCES};
use crate::model::schema::{self, SchemaId, Schemas, merged};

/// Each schema is normalised once, however many contracts use it. Its keywords are checked on the way.
#[derive(Default)]
pub struct Normalizer {
    pub schemas: Schemas,
    ids: HashMap<Schema, SchemaId>,
    /// By id. Those from `done` on have no body yet.
    sources: Vec<Schema>,
    done: usize,
}

impl Normalizer {
    pub fn whole(&mut self, resolver: &mut Resolver, schema: &Schema) -> SchemaId {
        let id = self.id(resolver, schema);
        self.catch_up(resolver);
        id
    }

    /// Only some keywords of a schema.
    pub fn only(&mut self, resolver: &mut Resolver, schema: &Schema, keywords: &[&str]) -> Spanned {
        let part = self.schema(resolver, schema, Some(keywords));
        self.catch_up(resolver);
        part
    }

    /// `roots` are the payloads and headers.
    pub fn finish(mut self, roots: impl Iterator<Item = SchemaId>) -> Schemas {
        let roots: HashMap<_, _> = roots.map(|id| (&self.sources[id.0].node, id)).collect();
        for (schema, source) in self.schemas.definitions.iter_mut().zip(&self.sources) {
            schema.holder = source.node.ancestors().find_map(|node| roots.get(&node).copied());
        }
        self.schemas
    }

    fn id(&mut self, resolver: &mut Resolver, schema: &Schema) -> SchemaId {
        *self.ids.entry(resolver.enter(schema)).or_insert_with_key(|Schema { node, .. }| {
            let file = resolver.sources.file(node.span.file).path.file_name().unwrap_or_default().to_string_lossy();
            let key = node.key().unwrap_or_else(|| file.split('.').next().unwrap_or_default().to_owned());
            let name =
                deunicode::deunicode(&key).replace(|c: char| !c.is_ascii_alphanumeric() && !"_-.".contains(c), "_");
            let body = Spanned::new(node.span, Json::Bool(true));
            self.schemas.definitions.push(schema::Schema { name, body, holder: None, subtypes: Vec::new() });
            self.sources.push(schema.clone());
            SchemaId(self.sources.len() - 1)
        })
    }

    /// A loop and not recursion, since a chain of references can be long.
    fn catch_up(&mut self, resolver: &mut Resolver) {
        while let Some(source) = self.sources.get(self.done).cloned() {
            self.schemas.definitions[self.done].body = self.schema(resolver, &source, None);
            self.done += 1;
        }
    }

    fn schema(&mut self, resolver: &mut Resolver, schema: &Schema, only: Option<&[&str]>) -> Spanned {
        let schema = resolver.enter(schema);
        let (node, span) = (&schema.node, schema.node.span);
        check(node, &mut resolver.report);
        if !node.is_object() {
            return Spanned::new(span, Json::Bool(node.as_bool().unwrap_or(true)));
        }
        let (hides_siblings, mut members) = (resolver.hides_siblings(node), Vec::with_capacity(node.members().len()));
        for member in node.members() {
            let key = member.key.as_str();
            let is_hidden = hides_siblings && key != "$ref" && keywords::constrains(key);
            if !is_hidden && only.is_none_or(|wanted| wanted.contains(&key)) {
                self.keyword(resolver, &schema, member, &mut members);
            }
        }
        let mut members = merged(span, members, properties_come_first(node));
        if only.is_none() && keywords::is_nullable(node) {
            let (constraints, mut notes): (Vec<_>, Vec<_>) =
                members.into_iter().partition(|member| keywords::constrains(&member.key));
            let null = Spanned::object(span, [("type", Spanned::string(span, "null"))]);
            notes
                .push(Member::new("anyOf", Spanned::list(span, [Spanned::new(span, Json::Object(constraints)), null])));
            members = notes;
        }
        Spanned::new(span, Json::Object(members))
    }

    /// Adds the 2020-12 spelling of one keyword: none, one or two members.
    fn keyword(
        &mut self,
        resolver: &mut Resolver,
        schema: &Schema,
        member: &source::Member,
        members: &mut Vec<Member>,
    ) {
        let (node, key, value, span) = (&schema.node, member.key.as_str(), &member.value, member.value.span);
        let mut add = |key: &str, value| members.push(Member { key: key.to_owned(), key_span: member.key_span, value });
        let has_item_list = || node.get("items").is_some_and(Node::is_array);
        let name = match key {
            "$schema" | "$id" | "id" | "$anchor" | "$dynamicAnchor" | "$recursiveAnchor" | "$vocabulary" | "$defs"
            | "definitions" | "nullable" | "x-nullable" => return,
            "type" if keywords::type_names(value).any(|name| name == "any") => return,
            "type" if value.as_str().is_none() => {
                return add(
                    key,
                    Spanned::list(span, keywords::type_names(value).map(|name| Spanned::string(span, name))),
                );
            }
            "discriminator" if value.has("mapping") => return add(key, self.discriminator(resolver, schema, value)),
            "required" => return add(key, keys(value)),
            "exclusiveMinimum" | "exclusiveMaximum" if value.as_bool().is_some() => return,
            "minimum" if node.flag("exclusiveMinimum") => "exclusiveMinimum",
            "maximum" if node.flag("exclusiveMaximum") => "exclusiveMaximum",
            "items" if has_item_list() => "prefixItems",
            "additionalItems" if has_item_list() => "items",
            "additionalItems" => return,
            "prefixItems" if !["type", "items", "properties"].iter().any(|key| node.has(key)) => {
                self.schemas.untyped_tuples.insert(node.span);
                key
            }
            "dependencies" => {
                let (required, schemas): (Vec<_>, Vec<_>) =
                    value.members().iter().partition(|own| own.value.is_array());
                let required = required.iter().map(|own| Member::new(&own.key, keys(&own.value))).collect_vec();
                let schemas = self.by_key(resolver, schema, schemas.into_iter());
                let both =
                    [("dependentRequired", Spanned::new(span, Json::Object(required))), ("dependentSchemas", schemas)];
                return both
                    .into_iter()
                    .filter(|(_, own)| !own.members().is_empty())
                    .for_each(|(key, own)| add(key, own));
            }
            _ if REFERENCES.contains(&key) => {
                return self.reference(resolver, schema, member).into_iter().for_each(|target| add("$ref", target));
            }
            _ => key,
        };
        let normalised = match keywords::holds(key) {
            Some(Holds::Schemas | Holds::SchemaOrSchemas) if value.is_array() && value.items().is_empty() => return,
            Some(Holds::Schemas | Holds::SchemaOrSchemas) if value.is_array() => {
                Spanned::list(span, value.items().iter().map(|item| self.schema(resolver, &schema.to(item), None)))
            }
            // The check has reported it.
            Some(Holds::Schemas) => return,
            Some(Holds::Schema | Holds::SchemaOrSchemas) => self.schema(resolver, &schema.to(value), None),
            Some(Holds::SchemaByKey) => self.by_key(resolver, schema, value.members().iter()),
            _ => value.copied(),
        };
        add(name, normalised);
    }

    fn by_key<'m>(
        &mut self,
        resolver: &mut Resolver,
        schema: &Schema,
        members: impl Iterator<Item = &'m source::Member>,
    ) -> Spanned {
        let members = members.map(|own| Member::new(&own.key, self.schema(resolver, &schema.to(&own.value), None)));
        Spanned::new(schema.node.span, Json::Object(members.collect_vec()))
    }

    /// The entries of its `mapping` become references, where they lead to a schema.
    fn discriminator(&mut self, resolver: &mut Resolver, schema: &Schema, written: &Node) -> Spanned {
        let entries = written.members_of("mapping").iter().map(|source::Member { key, value, .. }| {
            let target = value.as_str().and_then(|text| resolver.locate(value, text).ok());
            Member::new(
                key,
                target.map_or_else(
                    || value.copied(),
                    |target| self.id(resolver, &schema.to(&target)).reference(value.span),
                ),
            )
        });
        let mapping = Spanned::new(written.span, Json::Object(entries.collect_vec()));
        let others = written.members().iter().filter(|member| member.key != "mapping");
        let members = others
            .map(|member| Member::new(&member.key, member.value.copied()))
            .chain([Member::new("mapping", mapping)]);
        Spanned::new(written.span, Json::Object(members.collect_vec()))
    }

    /// Notes the schemas that a `discriminator` finds by their standing beside `parent`.
    pub fn add_subtypes(&mut self, resolver: &mut Resolver, parent: &Schema, subtypes: &[Schema]) {
        let parent = self.whole(resolver, parent);
        self.schemas.definitions[parent.0].subtypes =
            subtypes.iter().map(|own| self.whole(resolver, own)).collect_vec();
    }

    fn reference(&mut self, resolver: &mut Resolver, schema: &Schema, member: &source::Member) -> Option<Spanned> {
        if is_metaschema(member.value.as_str()?) {
            return Some(member.value.copied());
        }
        let target = resolver.follow(schema, &member.key)?;
        Some(self.id(resolver, &target).reference(member.value.span))
    }
}

/// Whether an object's own fields come before those that it takes in.
pub fn properties_come_first(schema: &Node) -> bool {
    let first = schema.members().iter().find(|member| matches!(member.key.as_str(), "properties" | "allOf" | "$ref"));
    first.is_some_and(|member| member.key == "properties")
}

/// A list of field names, each once and as a string.
fn keys(written: &Node) -> Spanned {
    let mut seen = HashSet::new();
    let names = written.texts().filter(|name| seen.insert(*name));
    Spanned::list(written.span, names.map(|name| Spanned::string(written.span, name)))
}
