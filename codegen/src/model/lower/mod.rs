//! From schemas to types.
//!
//! A value's schemas are gathered into a [`Conjunction`]; its unions split it into alternatives;
//! each alternative gives a type for each JSON type that it allows; several of those make a union.

mod alternatives;
mod array;
mod conjunction;
mod custom;
mod discriminator;
mod object;
mod residual;
mod rules;
mod scalar;
mod union;
mod values;

use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

use self::conjunction::{Conjunction, Part};
use super::{Body, Channel, Contract, DefId, Definition, Kind, Model, Notes, Origin, Pattern, Rule, Type, bare_text};
use crate::catalog::{self, Entry, Library, Schema};
use crate::diagnostic::Diagnostic;
use crate::settings::Settings;
use crate::source::Node;

/// The work that merging may take: this much, and one step more for each few bytes of the sources.
const FREE_STEPS: usize = 30_000;
const BYTES_PER_STEP: usize = 4;
/// How deep types may nest with no struct between them.
const MAX_DEPTH: usize = 48;

struct Lowering<'a> {
    library: &'a mut Library,
    settings: &'a Settings,
    model: Model,
    /// The types that other types may be inside of, by the schemas that made them.
    composites: HashMap<Vec<Part>, Progress>,
    structs: HashMap<Vec<Part>, DefId>,
    by_origin: HashMap<Node, Vec<DefId>>,
    /// Structs get their fields later, which ends recursion and keeps the stack shallow.
    unfilled: VecDeque<(DefId, Conjunction)>,
    patterns: HashMap<String, Option<Rc<Pattern>>>,
    /// The schemas that give each discriminated variant its tag.
    tag_schemas: HashMap<(Node, String), Node>,
    expanding: Vec<Node>,
    depth: usize,
    steps: usize,
    is_exhausted: bool,
}

enum Progress {
    /// With the definition that stands for it, once it has turned out to hold itself.
    Started(Option<DefId>),
    Done(Type),
}

pub fn lower(library: &mut Library, entries: &[Entry], channels: &[catalog::Channel], settings: &Settings) -> Model {
    let null_as_absent = settings.null_as_absent == Some(true);
    let mut lowering = Lowering {
        library,
        settings,
        model: Model { definitions: Vec::new(), contracts: Vec::new(), channels: Vec::new(), null_as_absent },
        composites: HashMap::new(),
        structs: HashMap::new(),
        by_origin: HashMap::new(),
        unfilled: VecDeque::new(),
        patterns: HashMap::new(),
        tag_schemas: HashMap::new(),
        expanding: Vec::new(),
        depth: 0,
        steps: 0,
        is_exhausted: false,
    };
    let mut claimed = std::collections::HashSet::new();
    for entry in entries {
        let root = lowering.root(entry.payload.as_ref(), &entry.declaration, &mut claimed);
        let headers = entry.headers.as_ref().map(|headers| lowering.root(Some(headers), &headers.node, &mut claimed));
        let notes = &mut lowering.model[root].notes;
        notes.description = entry.description.clone().or(notes.description.take());
        notes.deprecated |= entry.deprecated;
        lowering.model.contracts.push(Contract { entry: entry.clone(), root, headers });
    }
    let roots = lowering.model.contracts.iter().map(|contract| (contract.entry.id.clone(), contract.root)).collect();
    channels.iter().for_each(|channel| lowering.channel(channel, &roots));
    lowering.model
}

impl Lowering<'_> {
    /// A definition that belongs to this payload alone, even where it only refers to a shared type.
    fn root(
        &mut self,
        schema: Option<&Schema>,
        declaration: &Node,
        claimed: &mut std::collections::HashSet<DefId>,
    ) -> DefId {
        let node = schema.map_or(declaration, |schema| &schema.node);
        let origin = Origin { node: node.clone(), role: "", parts: Vec::new() };
        let Some(schema) = schema else {
            return self.define(Body::Struct(Default::default()), origin);
        };
        let (ty, notes) = self.lower_with_notes(std::slice::from_ref(schema), None);
        while let Some((id, all)) = self.unfilled.pop_front() {
            self.model[id].body = Body::Struct(self.fields_of(&all));
        }
        let body = match ty.named().filter(|_| !ty.nullable && ty.rules.is_empty()) {
            Some(id) if self.model[id].origin.node == *node && claimed.insert(id) => {
                self.model[id].notes = notes;
                return id;
            }
            Some(id) => self.model[id].body.clone(),
            None => Body::Newtype(ty),
        };
        self.model.define(Definition { body, origin, notes })
    }

    fn channel(&mut self, declared: &catalog::Channel, roots: &HashMap<String, DefId>) {
        let roots = declared.messages.iter().filter_map(|message| roots.get(&message.id)).copied().collect();
        let parameters = declared
            .parameters
            .iter()
            .map(|parameter| parameter.schema.as_ref().map(|schema| self.parameter(schema)).unwrap_or_default())
            .collect();
        self.model.channels.push(Channel { declared: declared.clone(), parameters, roots });
    }

    /// The rules for the text of an address parameter. The sender chooses it, so a list of values is closed.
    fn parameter(&mut self, schema: &Schema) -> Vec<Rule> {
        let ty = self.lower(std::slice::from_ref(schema));
        let listed =
            self.model.as_enum(&ty).map(|listed| listed.values.iter().map(|(value, _)| value.clone()).collect());
        let as_text = |value: &serde_json::Value| bare_text(value).into();
        let form = match ty.kind {
            Kind::Formatted(format) => Some(Rule::Format(format)),
            Kind::I64 | Kind::U64 => Pattern::compile("^-?[0-9]+$").ok().map(|digits| Rule::Matches(digits.into())),
            _ => listed.map(Rule::OneOf),
        };
        let rules = ty.rules.into_iter().chain(form).map(|rule| match rule {
            Rule::OneOf(values) => Rule::OneOf(values.iter().map(as_text).collect()),
            rule => rule,
        });
        rules.collect()
    }

    fn lower(&mut self, declared: &[Schema]) -> Type {
        if declared.is_empty() { Type::of(Kind::Any) } else { self.lower_with_notes(declared, None).0 }
    }

    /// The type of a value that satisfies all of `declared`, which is not empty.
    ///
    /// Of several declarations, the one in the file of `holder` names it: an event narrows its envelope.
    fn lower_with_notes(&mut self, declared: &[Schema], holder: Option<&Node>) -> (Type, Notes) {
        let is_near = |schema: &&Schema| holder.is_some_and(|holder| holder.span.file == schema.node.span.file);
        let place = declared.iter().rfind(is_near).unwrap_or(&declared[declared.len() - 1]);
        let mut all = Conjunction::at(place.node.clone());
        declared.iter().for_each(|schema| self.take_in(&mut all, schema, false));
        if let Some(at) = all.met.iter().position(|node| *node == all.place) {
            all.met[..=at].rotate_right(1);
        }
        let notes = all.notes();
        let mut ty = self.lower_conjunction(&all);
        ty = self.customised(ty, &all);
        ty.sensitive |= notes.sensitive;
        if !notes.meaning.is_empty() {
            ty.meaning.clone_from(&notes.meaning);
        }
        (ty, notes)
    }

    /// Remembers the types that can hold others, and gives a name to one that holds itself.
    fn lower_conjunction(&mut self, all: &Conjunction) -> Type {
        const HOLDERS: [&str; 7] =
            ["oneOf", "anyOf", "items", "prefixItems", "additionalProperties", "propertyNames", "discriminator"];
        if !all.has_any(&HOLDERS) {
            return self.unite(all);
        }
        match self.composites.get(&all.parts) {
            Some(Progress::Done(ty)) => return ty.clone(),
            Some(Progress::Started(Some(id))) => return Type::of(Kind::Named(*id)),
            Some(Progress::Started(None)) => {
                let id = self.define(Body::Newtype(Type::never()), all.origin(|_| true));
                self.composites.insert(all.parts.clone(), Progress::Started(Some(id)));
                return Type::of(Kind::Named(id));
            }
            None => {}
        }
        self.composites.insert(all.parts.clone(), Progress::Started(None));
        let first_new = DefId(self.model.definitions.len());
        let mut ty = self.nested(&all.place, |lowering| lowering.unite(all)).unwrap_or_else(Type::never);
        if let Some(&Progress::Started(Some(id))) = self.composites.get(&all.parts) {
            let own_union = ty.named().filter(|&inner| {
                inner >= first_new && !ty.nullable && matches!(self.model[inner].body, Body::Union(_))
            });
            self.model[id].body = own_union.map_or(Body::Newtype(ty), |inner| self.model[inner].body.clone());
            ty = Type::of(Kind::Named(id));
        }
        self.composites.insert(all.parts.clone(), Progress::Done(ty.clone()));
        ty
    }

    /// Runs `lower` one level deeper, unless that is too deep.
    fn nested<T>(&mut self, place: &Node, lower: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= MAX_DEPTH {
            let error = Diagnostic::error(format!("lists, maps and unions nest deeper than the limit of {MAX_DEPTH}"));
            self.library.report.push(error.at(place.span));
            return None;
        }
        self.depth += 1;
        let lowered = lower(self);
        self.depth -= 1;
        Some(lowered)
    }

    fn define(&mut self, body: Body, origin: Origin) -> DefId {
        let mut notes = conjunction::notes(&origin.node, &[std::slice::from_ref(&origin.node), &origin.parts].concat());
        // A deprecated field does not make its type so, nor does a deprecated part.
        notes.deprecated = origin.node.flag("deprecated")
            && origin.node.parent().and_then(|parent| parent.key()).is_none_or(|key| key != "properties");
        self.model.define(Definition { body, origin, notes })
    }

    /// The definition with this body at this place, made only if there is none yet.
    fn intern(&mut self, body: Body, origin: Origin) -> Type {
        let mut known = self.by_origin.get(&origin.node).into_iter().flatten().copied();
        let id = known.find(|&id| self.model[id].body == body).unwrap_or_else(|| {
            let node = origin.node.clone();
            let id = self.define(body, origin);
            self.by_origin.entry(node).or_default().push(id);
            id
        });
        Type::of(Kind::Named(id))
    }

    /// Counts work, and is false once there has been too much of it.
    fn spend(&mut self, steps: usize, at: &Node) -> bool {
        self.steps += steps;
        if !self.is_exhausted && self.steps > FREE_STEPS + self.library.sources.bytes() / BYTES_PER_STEP {
            self.is_exhausted = true;
            let error =
                Diagnostic::error("unions and `allOf` multiply into more types than the limit allows").at(at.span);
            self.library
                .report
                .push(error.help("give the variants a tag, and keep the parts that they share in separate fields"));
        }
        !self.is_exhausted
    }
}
