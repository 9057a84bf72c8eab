//! The roots of the lowering: payloads, headers and the parameters of channels.

use super::origins::Anchor;
use super::{Lowering, notes};
use crate::collections::{Collect, List};
use crate::input::entry::{ChannelEntry, Entry};
use crate::input::references::{Schema, local_reference};
use crate::input::source::Node;
use crate::model::{Body, Channel, Codec, Contract, DefId, Definition, Kind, Part, Pattern, Rule, Sourced, bare_text};

impl Lowering<'_> {
    pub(super) fn contract(&mut self, entry: &Entry) -> Contract {
        let payload = match &entry.payload {
            // This is only its JSON form. Its root is filled in from the Avro schema.
            Some(form) if entry.encoding.codec == Codec::Avro => {
                Part { root: self.root(None, &form.node), schema: Some(self.normalizer.whole(self.resolver, form)) }
            }
            payload => self.part(payload.as_ref(), &entry.declaration),
        };
        let headers = entry.headers.as_ref().map(|headers| self.part(Some(headers), &headers.node));
        let own = entry.payload.as_ref().map(|payload| self.own_schemas(&payload.node)).unwrap_or_default();
        let Definition { notes, origin, .. } = &mut self.model[payload.root];
        notes.description = entry.description.clone().or(notes::of_all(&entry.declaration, &own).description);
        let stated = [&entry.declaration].into_iter().chain(own.first()).find_map(|node| node.str_of("x-rust-name"));
        origin.rust_name = stated.map(str::to_owned);
        notes.deprecated |= entry.deprecated;
        Contract {
            routing: entry.routing.clone(),
            encoding: entry.encoding.clone(),
            payload,
            headers,
            bindings: entry.bindings.clone(),
            examples: entry.examples.iter().map(Node::copied).collect_vec(),
            description: entry.description.clone(),
            declaration: Sourced { value: (), span: entry.declaration.span, source: entry.reason },
        }
    }

    /// The schemas that describe a payload itself, outermost first, and not an envelope that it extends.
    fn own_schemas(&mut self, payload: &Node) -> Vec<Node> {
        let (mut own, mut next) = (Vec::new(), Some(payload.clone()));
        while let Some(node) = next.take().filter(|node| !own.contains(node)) {
            own.push(node.clone());
            let parts = node.items_of("allOf");
            own.push_all(parts.iter().filter(|part| !part.has("$ref")).cloned());
            let reference = if let [only] = parts { only } else { &node };
            if let Some(text) = local_reference(reference, "$ref").filter(|_| !node.has("properties")) {
                next = self.resolver.locate(reference, text).ok();
            }
        }
        own
    }

    fn part(&mut self, schema: Option<&Schema>, declaration: &Node) -> Part {
        let normalised = schema.map(|schema| self.normalizer.whole(self.resolver, schema));
        Part { root: self.root(schema, declaration), schema: normalised }
    }

    /// A definition that belongs to this payload alone, even where it only refers to a shared type.
    fn root(&mut self, schema: Option<&Schema>, declaration: &Node) -> DefId {
        let node = schema.map_or(declaration, |schema| &schema.node);
        let anchor = Anchor { node: node.clone(), parts: Vec::new() };
        let Some(schema) = schema else {
            return self.define(Body::Struct(Default::default()), anchor);
        };
        let (ty, notes) = self.lower_with_notes(std::slice::from_ref(schema), None);
        self.fill_structs();
        let id = match ty.named().filter(|_| !ty.nullable && ty.rules.is_empty()) {
            Some(id) if self.anchors[id.0].node == *node && self.roots.insert(id) => id,
            Some(id) => self.define(self.model[id].body.clone(), anchor),
            None => self.define(Body::Newtype(ty.clone()), anchor),
        };
        self.model[id].notes = notes;
        self.model[id].notes.annotations = ty.annotations;
        id
    }

    pub(super) fn fill_structs(&mut self) {
        while let Some((id, all)) = self.unfilled.pop_front() {
            self.model[id].body = Body::Struct(self.fields_of(&all));
        }
    }

    pub(super) fn channel(&mut self, entry: &ChannelEntry) -> Channel {
        let mut channel = entry.channel.clone();
        for (parameter, schema) in channel.parameters.iter_mut().zip(&entry.schemas) {
            if let Some(schema) = schema {
                parameter.schema = Some(self.normalizer.whole(self.resolver, schema));
                parameter.rules = self.parameter(schema);
            }
        }
        channel
    }

    /// The rules for the text of an address parameter. The sender chooses it, so a list of values is closed.
    fn parameter(&mut self, schema: &Schema) -> Vec<Rule> {
        let ty = self.lower(std::slice::from_ref(schema));
        let listed =
            self.model.as_enum(&ty).map(|listed| listed.values.iter().map(|(value, _)| value.clone()).collect_vec());
        let as_text = |value: &serde_json::Value| bare_text(value).into();
        let form = match ty.kind {
            Kind::Formatted(format) => Some(Rule::Format(format)),
            Kind::I64 | Kind::U64 => Pattern::compile("^-?[0-9]+$").ok().map(|digits| Rule::Matches(digits.into())),
            _ => listed.map(Rule::OneOf),
        };
        let rules = ty.rules.into_iter().chain(form).map(|rule| match rule {
            Rule::OneOf(values) => Rule::OneOf(values.iter().map(as_text).collect_vec()),
            rule => rule,
        });
        rules.collect_vec()
    }
}
