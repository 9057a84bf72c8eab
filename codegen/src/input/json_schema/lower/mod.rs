//! From schemas to types.
//!
//! A value's schemas are gathered into a [`Conjunction`]; its unions split it into alternatives;
//! each alternative gives a type for each JSON type that it allows; several of those make a union.

mod alternatives;
mod array;
mod conditions;
mod conjunction;
mod contracts;
mod custom;
mod discriminator;
mod notes;
mod object;
mod offered;
mod origins;
mod residual;
mod rules;
mod scalar;
mod union;
mod values;

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::PathBuf;
use std::rc::Rc;

use self::conjunction::{Conjunction, Part};
use self::origins::{Anchor, Origins};
use self::union::or_null;
use super::normalize::Normalizer;
use crate::collections::Collect;
use crate::diagnostic::Diagnostic;
use crate::input::entry::{ChannelEntry, Entry};
use crate::input::references::{Resolver, Schema};
use crate::input::source::Node;
use crate::model::{Annotation, Body, DefId, Definition, Kind, Model, Notes, Pattern, Type};
use crate::settings::Settings;

/// The work that merging may take: this much, and one step more for each few bytes of the sources.
const FREE_STEPS: usize = 30_000;
const BYTES_PER_STEP: usize = 4;
/// How deep types may nest with no struct between them.
const MAX_DEPTH: usize = 48;
const SHORT_ENUM: usize = 32;

struct Lowering<'a> {
    resolver: &'a mut Resolver,
    settings: &'a Settings,
    model: Model,
    normalizer: Normalizer,
    origins: Origins<'a>,
    /// Of each definition.
    anchors: Vec<Anchor>,
    /// The schemas that another file refers to.
    borrowed: Vec<Schema>,
    /// The definitions that a payload or headers have taken as their own.
    roots: HashSet<DefId>,
    /// The types that other types may be inside of, by their schemas, whether they are closed, and the schema that names them.
    /// Without that last, a merger of two schemas would be named after whichever place was met first.
    composites: HashMap<(Vec<Part>, bool, Node), Progress>,
    structs: HashMap<(Vec<Part>, Node), DefId>,
    by_anchor: HashMap<Node, Vec<DefId>>,
    /// Structs get their fields later, which ends recursion and keeps the stack shallow.
    unfilled: VecDeque<(DefId, Conjunction)>,
    patterns: HashMap<String, Option<Rc<Pattern>>>,
    /// The schemas that give each discriminated variant its tag.
    tag_schemas: HashMap<(Node, String), Node>,
    /// The tags among those that are one class name, spelt without its package and with it.
    class_tags: HashSet<Node>,
    /// The branches that a `discriminator` implies.
    subtype_schemas: HashSet<Node>,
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

/// What to make a model of.
pub struct Selection<'a> {
    pub entries: &'a [Entry],
    /// These are lowered only if they share a file with a type that `entries` use.
    pub others: &'a [Entry],
    pub channels: &'a [ChannelEntry],
    /// The files whose definitions may want the same Rust names as those that `entries` use.
    pub shared: &'a [Node],
    /// The folders that shared files are named from.
    pub bases: &'a [PathBuf],
}

/// Mistakes go to the resolver's report.
pub fn lower(resolver: &mut Resolver, selection: &Selection, settings: &Settings) -> Model {
    let mut lowering = Lowering {
        resolver,
        settings,
        model: Model::default(),
        normalizer: Normalizer::default(),
        origins: Origins::new(selection.entries.iter().chain(selection.others), selection.bases),
        anchors: Vec::new(),
        borrowed: Vec::new(),
        roots: HashSet::new(),
        composites: HashMap::new(),
        structs: HashMap::new(),
        by_anchor: HashMap::new(),
        unfilled: VecDeque::new(),
        patterns: HashMap::new(),
        tag_schemas: HashMap::new(),
        class_tags: HashSet::new(),
        subtype_schemas: HashSet::new(),
        expanding: Vec::new(),
        depth: 0,
        steps: 0,
        is_exhausted: false,
    };
    let contracts = selection.entries.iter().map(|entry| lowering.contract(entry)).collect_vec();
    let channels = selection.channels.iter().map(|channel| lowering.channel(channel)).collect_vec();
    // What the selection uses of its files has been lowered. A mistake in the rest of them does not stop it.
    let report = std::mem::take(&mut lowering.resolver.report);
    let referenced = lowering.complete_files(selection);
    lowering.resolver.report = report;
    let parts = contracts.iter().flat_map(|contract| contract.headers.iter().chain([&contract.payload]));
    let schemas = lowering.normalizer.finish(parts.filter_map(|part| part.schema));
    Model { contracts, referenced, channels, schemas, ..lowering.model }
}

impl Lowering<'_> {
    fn lower(&mut self, declared: &[Schema]) -> Type {
        if declared.is_empty() { Type::of(Kind::Any) } else { self.lower_with_notes(declared, None).0 }
    }

    /// The type of an array's item or a map's value. With no field to hold its default, that is an annotation.
    fn lower_item(&mut self, declared: &[Schema], holder: Option<&Node>) -> Type {
        let (mut ty, notes) = self.lower_with_notes(declared, holder);
        ty.annotations.extend(notes.default.map(|value| Annotation::new("default", value)));
        ty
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
        ty = self.customised(ty, &all.met);
        ty.sensitive |= notes.sensitive;
        let annotations = notes::annotations(self.resolver, &all.met);
        notes::add_annotations(&mut ty.annotations, annotations);
        (ty, notes)
    }

    /// Remembers the types that can hold others, and gives a name to one that holds itself.
    fn lower_conjunction(&mut self, all: &Conjunction) -> Type {
        const HOLDERS: [&str; 7] =
            ["oneOf", "anyOf", "items", "prefixItems", "additionalProperties", "propertyNames", "discriminator"];
        // A long enum is remembered too, since many fields may refer to it.
        if !all.has_any(&HOLDERS) && all.nodes().all(|node| node.items_of("enum").len() <= SHORT_ENUM) {
            return self.unite(all);
        }
        if let Some(union) = all.referred_union_or_null() {
            let mut alone = Conjunction::at(union.node.clone());
            self.take_in(&mut alone, &union, false);
            if alone.is_closed() == all.is_closed() {
                return or_null(self.lower_conjunction(&alone));
            }
        }
        let key = (all.parts.clone(), all.is_closed(), all.anchor(|_| true).node);
        match self.composites.get(&key) {
            Some(Progress::Done(ty)) => return ty.clone(),
            Some(Progress::Started(Some(id))) => return Type::of(Kind::Named(*id)),
            Some(Progress::Started(None)) => {
                let id = self.define(Body::Newtype(Type::never()), all.anchor(|_| true));
                self.composites.insert(key, Progress::Started(Some(id)));
                return Type::of(Kind::Named(id));
            }
            None => {}
        }
        self.composites.insert(key.clone(), Progress::Started(None));
        // Every user of these parts gets this type, so it must not take in what one user says around them.
        let mut all = all.clone();
        let parts = all.nodes().cloned().collect_set();
        all.met.retain(|node| parts.contains(node) || node.flag("x-closed"));
        let first_new = DefId(self.model.definitions.len());
        let mut ty = self.nested(&all.place, |lowering| lowering.unite(&all)).unwrap_or_else(Type::never);
        if let Some(&Progress::Started(Some(id))) = self.composites.get(&key) {
            let own_union = ty.named().filter(|&inner| {
                inner >= first_new && !ty.nullable && matches!(self.model[inner].body, Body::Union(_))
            });
            self.model[id].body = own_union.map_or(Body::Newtype(ty), |inner| self.model[inner].body.clone());
            ty = Type::of(Kind::Named(id));
        }
        self.composites.insert(key, Progress::Done(ty.clone()));
        ty
    }

    /// Runs `lower` one level deeper, unless that is too deep.
    fn nested<T>(&mut self, place: &Node, lower: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= MAX_DEPTH {
            let error = Diagnostic::error(format!("lists, maps and unions nest deeper than the limit of {MAX_DEPTH}"));
            self.resolver.report.push(error.at(place.span));
            return None;
        }
        self.depth += 1;
        let lowered = lower(self);
        self.depth -= 1;
        Some(lowered)
    }

    fn define(&mut self, body: Body, anchor: Anchor) -> DefId {
        let Anchor { node, parts } = &anchor;
        let mut notes = notes::of_all(node, &[std::slice::from_ref(node), parts].concat());
        // A deprecated field does not make its type so, nor does a deprecated part.
        notes.deprecated = node.flag("deprecated")
            && node.parent().and_then(|parent| parent.key()).is_none_or(|key| key != "properties");
        let origin = self.origins.of(&anchor, &self.resolver.sources.files);
        self.anchors.push(anchor);
        self.model.define(Definition { body, origin, notes })
    }

    /// The definition with this body at this place, made only if there is none yet.
    fn intern(&mut self, body: Body, anchor: Anchor) -> Type {
        let mut known = self.by_anchor.get(&anchor.node).into_iter().flatten().copied();
        let id = known.find(|&id| self.model[id].body == body).unwrap_or_else(|| {
            let node = anchor.node.clone();
            let id = self.define(body, anchor);
            self.by_anchor.entry(node).or_default().push(id);
            id
        });
        Type::of(Kind::Named(id))
    }

    /// Counts work, and is false once there has been too much of it.
    fn spend(&mut self, steps: usize, at: &Node) -> bool {
        self.steps += steps;
        if !self.is_exhausted && self.steps > FREE_STEPS + self.resolver.sources.bytes() / BYTES_PER_STEP {
            self.is_exhausted = true;
            let error =
                Diagnostic::error("unions and `allOf` multiply into more types than the limit allows").at(at.span);
            self.resolver
                .report
                .push(error.help("give the variants a tag, and keep the parts that they share in separate fields"));
        }
        !self.is_exhausted
    }
}
