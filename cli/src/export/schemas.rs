//! Where each schema stands in the document: a message keeps its own definitions, and shared ones appear once.

use std::collections::{BTreeMap, HashMap, HashSet};

use event_contracts_codegen::catalog::render::{self, Reading};
use event_contracts_codegen::catalog::{Library, Schema};
use event_contracts_codegen::model::{Body, Model, Variant};
use event_contracts_codegen::source::{FileId, Json, Member, Node, Span};

use super::dialect::Dialect;
use super::{Maker, fresh_key};

pub struct Schemas {
    roots: HashMap<String, Node>,
    /// `components.schemas`.
    pub shared: Option<Node>,
}

impl Schemas {
    /// `roots` are the payloads, headers and parameters, each with its pointer in the document.
    pub fn of(model: &Model, library: &mut Library, roots: Vec<(String, Schema)>, make: Maker) -> Self {
        let (pointers, sources): (Vec<_>, Vec<_>) =
            roots.into_iter().map(|(pointer, root)| (pointer, root.node)).unzip();
        // Headers that traits were merged into stand in no document, and so hold no definitions.
        let is_written = |root: &Node| root.ancestors().last() == Some(library.sources.root_of(root));
        let ends: Vec<_> = sources.iter().map(|root| if is_written(root) { end_of(root) } else { 0 }).collect();
        // Nothing refers to the heirs of a schema with a `discriminator`: they are known by standing beside it.
        let heirs: Vec<_> =
            variants(model).flat_map(|each| &each.branches).filter(|node| node.key().is_some()).collect();
        let everything = Node::new(make.0, Json::Array(sources.iter().chain(heirs.iter().copied()).cloned().collect()));
        let everything = Schema::new(Node::object(make.0, [("allOf", everything)]));
        let rendered = render::whole(library, &everything, Reading::Documented);
        let (roots, rendered_heirs) = rendered.items_of("allOf").split_at(sources.len());

        let mut places = Places::new(roots, &ends, &pointers);
        for (heir, schema) in heirs.iter().zip(rendered_heirs) {
            places.settle(&heir.key().unwrap_or_default(), schema);
        }
        let targets = rendered.members_of("$defs").iter().map(|Member { key, value, .. }| {
            let wanted = key.rsplit_once("--").filter(|(_, mark)| mark.parse::<usize>().is_ok());
            (format!("#/$defs/{key}"), places.settle(wanted.map_or(key, |(name, _)| name), value))
        });
        let tags = variants(model).filter_map(|each| Some((each.branches.last()?.span, &each.tags[..])));
        let dialect =
            Dialect { targets: targets.collect(), tags: tags.collect(), untyped_tuples: untyped_tuples(library), make };

        let mut held_by = |holder| {
            let held = places.held.remove(&holder).unwrap_or_default().1;
            make.object(held.into_iter().map(|(key, schema)| (key, Some(dialect.respell(&schema, None)))))
        };
        let shared = held_by(None);
        let own = roots.iter().enumerate().map(|(at, root)| dialect.respell_root(root, held_by(Some(at))));
        Self { roots: pointers.iter().cloned().zip(own).collect(), shared }
    }

    pub fn at(&self, pointer: &str) -> Option<Node> {
        self.roots.get(pointer).cloned()
    }
}

/// The span of a YAML mapping covers only its first key.
fn end_of(node: &Node) -> usize {
    node.children().map(end_of).fold(node.span.end, usize::max)
}

fn variants(model: &Model) -> impl Iterator<Item = &Variant> {
    model
        .definitions
        .iter()
        .flat_map(|each| if let Body::Union(union) = &each.body { &union.variants[..] } else { &[] })
}

/// The schemas that are written with `prefixItems` and nothing that implies a type.
fn untyped_tuples(library: &mut Library) -> HashSet<Span> {
    let paths: Vec<_> = library
        .sources
        .files()
        .iter()
        .filter(|file| file.text.contains("prefixItems"))
        .map(|file| file.path.clone())
        .collect();
    let (mut pending, mut found) = (Vec::from_iter(paths.iter().flat_map(|path| library.load(path))), HashSet::new());
    while let Some(node) = pending.pop() {
        let is_untyped = node.has("prefixItems") && !["type", "items", "properties"].iter().any(|key| node.has(key));
        found.extend(is_untyped.then_some(node.span));
        pending.extend(node.children().cloned());
    }
    found
}

/// The keys that are taken, and the definitions under them.
type Held = (HashSet<String>, Vec<(String, Node)>);

struct Places<'a> {
    pointers: &'a [String],
    /// The end and the number of each root, by its file and start.
    roots: BTreeMap<(FileId, usize), (usize, usize)>,
    /// With `$dynamicRef`, one place in a file can give several schemas.
    settled: HashMap<(Span, String), String>,
    /// By the number of the root that holds them.
    held: HashMap<Option<usize>, Held>,
}

impl<'a> Places<'a> {
    fn new(roots: &[Node], ends: &[usize], pointers: &'a [String]) -> Self {
        let numbered = roots.iter().enumerate().filter(|(_, root)| root.is_object());
        Self {
            pointers,
            roots: numbered.map(|(at, root)| ((root.span.file, root.span.start), (ends[at], at))).collect(),
            settled: roots.iter().map(|root| (root.span, root.to_json())).zip(pointers.iter().cloned()).collect(),
            held: HashMap::new(),
        }
    }

    /// The pointer to a definition, which is given a place if it has none.
    fn settle(&mut self, name: &str, schema: &Node) -> String {
        let Span { file, start, end } = schema.span;
        let place = || {
            let before = self.roots.range((file, 0)..=(file, start)).next_back();
            let holder = before.filter(|(_, (root_end, _))| end <= *root_end).map(|(_, (_, at))| *at);
            let (taken, definitions) = self.held.entry(holder).or_default();
            let key = fresh_key(name, taken);
            definitions.push((key.clone(), schema.clone()));
            match holder {
                Some(at) => format!("{}/definitions/{key}", self.pointers[at]),
                None => format!("#/components/schemas/{key}"),
            }
        };
        self.settled.entry((schema.span, schema.to_json())).or_insert_with(place).clone()
    }
}
