//! AsyncAPI's and OpenAPI's `discriminator`: the variants that it implies, and their tags.

use super::Lowering;
use super::conjunction::{Conjunction, Part, UNIONS, UnionState, has_any};
use super::origins::simple_name;
use crate::collections::Collect;
use crate::input::references::Schema;
use crate::input::source::{Json, Member, Node};
use crate::model::schema::keywords::{self, discriminator};
use crate::model::{JsonType, Rule, bare_text};

fn mapping(schema: &Node) -> &[Member] {
    schema.at("/discriminator/mapping").map_or(&[], Node::members)
}

/// `CreditCard`, `CREDIT_CARD` and `credit-card` name one variant.
fn is_like(a: &str, b: &str) -> bool {
    let letters =
        |text: &str| text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect::<String>();
    letters(a) == letters(b)
}

impl Lowering<'_> {
    /// A schema that gives a discriminated variant its tag, where it states none and its field allows one.
    pub(super) fn implied_tag(&mut self, all: &Conjunction, owner: &Schema, branch: &Schema) -> Option<Node> {
        let key = discriminator(&owner.node)?;
        let mut field = Conjunction::at(branch.node.clone());
        for part in &all.parts {
            let Some(declared) = part.schema.node.get("properties").and_then(|fields| fields.get(key)) else {
                continue;
            };
            if part.schema.node != owner.node && has_any(declared, &["const", "enum"]) {
                return None;
            }
            self.take_in(&mut field, &part.schema.to(declared), false);
        }
        let (names, allowed) = (self.tag_names(owner, branch), self.allowed(&field));
        let may_be = |json_type| allowed.types.as_ref().is_none_or(|types| types.contains(&json_type));
        let tags: Vec<_> = match &allowed.listed {
            Some(listed) if listed.values.len() == 1 => return None,
            Some(listed) => {
                let values = listed.values.iter().map(|(value, _)| (value.is_string(), bare_text(value)));
                values.filter(|(_, value)| names.iter().any(|name| is_like(name, value))).collect_vec()
            }
            None if may_be(JsonType::String) => {
                let rules = self.rules(&field, Some(JsonType::String));
                let matches = |name: &String| {
                    rules.iter().all(|rule| !matches!(rule, Rule::Matches(pattern) if !pattern.is_match(name)))
                };
                names.into_iter().filter(matches).map(|name| (true, name)).collect_vec()
            }
            None => names
                .into_iter()
                .filter(|name| may_be(JsonType::Number) && name.parse::<i64>().is_ok())
                .map(|name| (false, name))
                .collect_vec(),
        };
        let is_class = matches!(&tags[..], [(true, simple), (true, full)] if simple_name(full) == simple);
        let span = branch.node.span;
        let mut tags = tags
            .into_iter()
            .map(|(is_text, tag)| Node::new(span, if is_text { Json::String(tag) } else { Json::Number(tag) }))
            .collect_vec();
        let values = if tags.len() > 1 { ("enum", Node::new(span, Json::Array(tags))) } else { ("const", tags.pop()?) };
        let required = Node::new(span, Json::Array(vec![Node::string(span, key)]));
        let schema = Node::object(
            span,
            [("properties", Node::object(span, [(key, Node::object(span, [values]))])), ("required", required)],
        );
        let schema = self.tag_schemas.entry((branch.node.clone(), key.to_owned())).or_insert(schema);
        self.class_tags
            .extend(schema.members_of("properties").iter().filter(|_| is_class).map(|tag| tag.value.clone()));
        Some(schema.clone())
    }

    /// The keys that map to a branch, or else its name.
    fn tag_names(&mut self, owner: &Schema, branch: &Schema) -> Vec<String> {
        let target = branch.node.has("$ref").then(|| self.resolver.follow(branch, "$ref")).flatten();
        let named = target.map_or_else(|| branch.node.clone(), |target| target.node);
        let name = named.key();
        let mut leads_here = |place: &Node, text: &str| {
            Some(text) == name.as_deref() || self.resolver.locate(place, text).is_ok_and(|found| found == named)
        };
        let mapped = mapping(&owner.node)
            .iter()
            .filter(|entry| entry.value.as_str().is_some_and(|text| leads_here(&entry.value, text)));
        let mapped = mapped.map(|entry| entry.key.clone()).collect_vec();
        // Springwolf keys a subtype by its class's full name, and Jackson may send either that or the simple one.
        let simple = name
            .as_deref()
            .map(simple_name)
            .filter(|simple| simple.starts_with(char::is_uppercase) && Some(*simple) != name.as_deref());
        if mapped.is_empty() { simple.map(str::to_owned).into_iter().chain(name).collect_vec() } else { mapped }
    }

    /// For a schema with a `discriminator` and no union: itself, and the schemas that it maps to or that
    /// stand beside it and take it in by `allOf`.
    pub(super) fn subtypes(&mut self, all: &Conjunction) -> Option<(Part, Vec<Schema>)> {
        let says_more = |part: &&Part| {
            part.unions != [UnionState::Settled; 2]
                || part.schema.node.members().iter().any(|member| keywords::shapes(&member.key))
        };
        let [parent] = all.parts.iter().filter(says_more).collect_vec()[..] else { return None };
        let base = &parent.schema.node;
        if discriminator(base).is_none() || has_any(base, &UNIONS) {
            return None;
        }
        let mapped =
            mapping(base).iter().filter_map(|entry| self.resolver.locate(&entry.value, entry.value.as_str()?).ok());
        let mut family = vec![base.clone()];
        for subtype in mapped.collect_vec() {
            family.extend((!family.contains(&subtype)).then_some(subtype));
        }
        let holders = base
            .parent()
            .into_iter()
            .chain(["$defs", "definitions"].into_iter().filter_map(|key| base.get(key).cloned()))
            .collect_vec();
        let mut next = 0;
        while let Some(ancestor) = family.get(next).cloned() {
            for neighbour in holders.iter().flat_map(Node::children) {
                let mut references =
                    neighbour.items_of("allOf").iter().filter_map(|part| Some((part, part.str_of("$ref")?)));
                if references
                    .any(|(part, text)| self.resolver.locate(part, text).is_ok_and(|target| target == ancestor))
                    && !family.contains(neighbour)
                {
                    family.push(neighbour.clone());
                }
            }
            next += 1;
        }
        let subtypes = family[1..].iter().map(|subtype| parent.schema.to(subtype)).collect_vec();
        (!subtypes.is_empty()).then(|| (parent.clone(), subtypes))
    }
}
