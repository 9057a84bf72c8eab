//! A schema as one self-contained JSON Schema 2020-12 document, whatever draft it was written in.

use std::collections::{HashMap, HashSet};

use super::keywords::{self, Holds, REFERENCES};
use super::library::{Library, Schema, is_metaschema};
use crate::pattern::strict;
use crate::source::{Json, Member, Node, Span};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reading {
    /// With its annotations, for people and other tools.
    Documented,
    /// What a producer must satisfy. Only the formats that the runtime checks are kept.
    AsWritten,
    /// What a reader accepts: unknown fields, unlisted enum values, and several fitting variants.
    Tolerant,
}

/// The whole of `schema`.
pub fn whole(library: &mut Library, schema: &Schema, reading: Reading) -> Node {
    let mut renderer = Renderer::new(library);
    renderer.targets.insert((schema.clone(), reading), "#".to_owned());
    let root = renderer.schema(schema, reading, &|_| true);
    renderer.finish(root)
}

/// Some keywords of `schema`, as a tolerant reader applies them.
pub fn only(library: &mut Library, schema: &Schema, keywords: &[&str]) -> Node {
    let mut renderer = Renderer::new(library);
    let root = renderer.schema(schema, Reading::Tolerant, &|keyword| keywords.contains(&keyword));
    renderer.finish(root)
}

struct Renderer<'a> {
    library: &'a mut Library,
    targets: HashMap<(Schema, Reading), String>,
    names: HashSet<String>,
    pending: Vec<(String, Schema, Reading)>,
}

fn list(span: Span, items: impl IntoIterator<Item = Node>) -> Node {
    Node::new(span, Json::Array(items.into_iter().collect()))
}

impl<'a> Renderer<'a> {
    fn new(library: &'a mut Library) -> Self {
        Self { library, targets: HashMap::new(), names: HashSet::new(), pending: Vec::new() }
    }

    fn finish(mut self, root: Node) -> Node {
        let mut definitions = Vec::new();
        while let Some((name, schema, reading)) = self.pending.get(definitions.len()).cloned() {
            definitions.push(Member::new(name, self.sub(&schema, reading)));
        }
        if !root.is_object() {
            return root;
        }
        let mut members =
            vec![Member::new("$schema", Node::string(root.span, "https://json-schema.org/draft/2020-12/schema"))];
        members.extend_from_slice(root.members());
        members.extend(
            (!definitions.is_empty()).then(|| Member::new("$defs", Node::new(root.span, Json::Object(definitions)))),
        );
        Node::new(root.span, Json::Object(members))
    }

    fn sub(&mut self, schema: &Schema, reading: Reading) -> Node {
        self.schema(schema, reading, &|_| true)
    }

    fn schema(&mut self, schema: &Schema, reading: Reading, wanted: &dyn Fn(&str) -> bool) -> Node {
        let schema = self.library.enter(schema);
        let (node, span) = (&schema.node, schema.node.span);
        if !node.is_object() {
            return Node::new(span, Json::Bool(node.as_bool().unwrap_or(true)));
        }
        let hides_siblings = self.library.hides_siblings(node);
        let (mut members, mut further) = (Vec::<Member>::new(), Vec::new());
        for Member { key, value, .. } in node.members() {
            if !wanted(key) || (hides_siblings && key != "$ref" && keywords::constrains(key)) {
                continue;
            }
            for (key, value) in self.keyword(&schema, key, value, reading) {
                // Respelling can make two keywords one.
                if key != "allOf" && members.iter().all(|member| member.key != key) {
                    members.push(Member::new(key, value));
                } else if key == "allOf" {
                    further.extend_from_slice(value.items());
                } else {
                    further.push(Node::object(span, [(key, value)]));
                }
            }
        }
        if !further.is_empty() {
            let at =
                members.iter().position(|member| member.key == "properties").filter(|_| !properties_come_first(node));
            members.insert(at.unwrap_or(members.len()), Member::new("allOf", list(span, further)));
        }
        if node.flag("nullable") && wanted("nullable") {
            let (constraints, mut notes): (Vec<_>, Vec<_>) =
                members.into_iter().partition(|member| keywords::constrains(&member.key));
            let null = Node::object(span, [("type", Node::string(span, "null"))]);
            notes.push(Member::new("anyOf", list(span, [Node::new(span, Json::Object(constraints)), null])));
            members = notes;
        }
        Node::new(span, Json::Object(members))
    }

    /// The 2020-12 spelling of one keyword: none, one or two members.
    fn keyword<'k>(&mut self, schema: &Schema, key: &'k str, value: &Node, reading: Reading) -> Vec<(&'k str, Node)> {
        let (node, span) = (&schema.node, value.span);
        let is_tolerant = reading == Reading::Tolerant;
        let is_documented = reading == Reading::Documented;
        let inner = if is_tolerant && matches!(key, "if" | "not" | "contains") { Reading::AsWritten } else { reading };
        let has_item_list = || node.get("items").is_some_and(Node::is_array);
        let name = match key {
            _ if REFERENCES.contains(&key) => {
                return self.reference(schema, key, reading).map(|target| ("$ref", target)).into_iter().collect();
            }
            "$schema" | "$id" | "id" | "$anchor" | "$dynamicAnchor" | "$recursiveAnchor" | "$vocabulary" | "$defs"
            | "definitions" | "nullable" => return vec![],
            "additionalProperties" | "unevaluatedProperties" if is_tolerant && value.as_bool() == Some(false) => {
                return vec![];
            }
            "format" if !is_documented && !matches!(value.as_str(), Some("uuid" | "date-time" | "date")) => {
                return vec![];
            }
            "type" if keywords::type_names(value).any(|name| name == "any") => return vec![],
            "type" if value.as_str().is_none() => {
                return vec![(key, list(span, keywords::type_names(value).map(|name| Node::string(span, name))))];
            }
            "pattern" if !is_documented => {
                return vec![(key, Node::string(span, strict(value.as_str().unwrap_or_default())))];
            }
            "patternProperties" if !is_documented => {
                let respelt: Vec<_> = value
                    .members()
                    .iter()
                    .map(|member| Member::new(strict(&member.key), member.value.clone()))
                    .collect();
                return vec![(key, self.by_key(schema, respelt.iter(), reading))];
            }
            "required" => return vec![(key, keys(value))],
            "enum" if is_tolerant && !node.flag("x-closed") => return vec![open_enum(value)],
            "exclusiveMinimum" | "exclusiveMaximum" if value.as_bool().is_some() => return vec![],
            "minimum" if node.flag("exclusiveMinimum") => "exclusiveMinimum",
            "maximum" if node.flag("exclusiveMaximum") => "exclusiveMaximum",
            "items" if has_item_list() => "prefixItems",
            "additionalItems" if has_item_list() => "items",
            "additionalItems" => return vec![],
            "oneOf" if is_tolerant => "anyOf",
            "dependencies" => {
                let (required, schemas): (Vec<_>, Vec<_>) =
                    value.members().iter().partition(|member| member.value.is_array());
                let required = required.iter().map(|member| Member::new(&member.key, keys(&member.value))).collect();
                let schemas = self.by_key(schema, schemas.into_iter(), reading);
                let both =
                    [("dependentRequired", Node::new(span, Json::Object(required))), ("dependentSchemas", schemas)];
                return both.into_iter().filter(|(_, value)| !value.members().is_empty()).collect();
            }
            _ if !is_documented && !keywords::constrains(key) => return vec![],
            _ => key,
        };
        let rendered = match keywords::holds(key) {
            Some(Holds::Schemas | Holds::SchemaOrSchemas) if value.is_array() => {
                let items: Vec<_> = value.items().iter().map(|item| self.sub(&schema.to(item), inner)).collect();
                if items.is_empty() {
                    return vec![];
                }
                list(span, items)
            }
            Some(Holds::Schema | Holds::SchemaOrSchemas) => self.sub(&schema.to(value), inner),
            Some(Holds::SchemaByKey) => self.by_key(schema, value.members().iter(), inner),
            _ => value.clone(),
        };
        vec![(name, rendered)]
    }

    fn by_key<'m>(&mut self, schema: &Schema, members: impl Iterator<Item = &'m Member>, reading: Reading) -> Node {
        let members = members.map(|member| Member::new(&member.key, self.sub(&schema.to(&member.value), reading)));
        Node::new(schema.node.span, Json::Object(members.collect()))
    }

    fn reference(&mut self, schema: &Schema, keyword: &str, reading: Reading) -> Option<Node> {
        let written = schema.node.get(keyword)?;
        if is_metaschema(written.as_str()?) {
            return Some(written.clone());
        }
        let target = self.library.follow(schema, keyword)?;
        let place = (target.clone(), reading);
        if !self.targets.contains_key(&place) {
            let file = &self.library.sources.file(target.node.span.file).path;
            let stem = || {
                file.file_name().unwrap_or_default().to_string_lossy().split('.').next().unwrap_or_default().to_owned()
            };
            let key = deunicode::deunicode(&target.node.key().unwrap_or_else(stem));
            let mut name = key.replace(|c: char| !c.is_ascii_alphanumeric() && !"_-.".contains(c), "_");
            if !self.names.insert(name.clone()) {
                name = format!("{name}--{}", self.pending.len());
            }
            self.targets.insert(place.clone(), format!("#/$defs/{name}"));
            self.pending.push((name, target, reading));
        }
        Some(Node::string(written.span, self.targets.get(&place)?))
    }
}

/// Whether an object's own fields come before those that it takes in.
pub fn properties_come_first(schema: &Node) -> bool {
    let first = schema.members().iter().find(|member| matches!(member.key.as_str(), "properties" | "allOf" | "$ref"));
    first.is_some_and(|member| member.key == "properties")
}

/// A list of field names, each once and as a string.
fn keys(written: &Node) -> Node {
    let mut seen = HashSet::new();
    let names = written.texts().filter(|name| seen.insert(*name));
    list(written.span, names.map(|name| Node::string(written.span, name)))
}

/// An open enum takes any string if it lists one, and any integer if it lists one.
fn open_enum(values: &Node) -> (&'static str, Node) {
    let span = values.span;
    let open_type = |value: &Node| match value.to_value() {
        serde_json::Value::String(_) => Some("string"),
        serde_json::Value::Number(number) if number.is_i64() => Some("integer"),
        _ => None,
    };
    let types: std::collections::BTreeSet<_> = values.items().iter().filter_map(open_type).collect();
    let any_such = types.into_iter().map(|name| Node::object(span, [("type", Node::string(span, name))]));
    let listed = Node::object(span, [("enum", values.clone())]);
    ("anyOf", list(span, any_such.chain([listed])))
}
