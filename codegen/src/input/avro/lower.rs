//! From an Avro schema to the model's types.
//!
//! A struct has its record's fields, an enum its symbols and a union its branches but `null`, each in the same order.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::rc::Rc;

use event_contracts_base::avro::{self, Kind as AvroKind, Logical, Schema, TypeId};

use super::defaults;
use super::scalars::scalar;
use crate::diagnostic::{Diagnostic, Report};
use crate::files::{FileId, Files, Span};
use crate::input::entry::Entry;
use crate::input::naming::Naming;
use crate::input::references::Resolver;
use crate::json::Spanned;
use crate::model::schema::keywords::is_annotation;
use crate::model::{
    Annotation, Avro, BRANCH, Body, Branch, BranchId, DefId, Definition, Enum, Field, Home, Kind, Model, Notes, Origin,
    Presence, Routing, Source, Struct, Type, Union, Variant, Word,
};

/// The contracts that have their types written inside them, by file.
struct Homes<'a>(HashMap<FileId, Vec<(Span, &'a Entry)>>);

impl<'a> Homes<'a> {
    /// A schema that several contracts have belongs to the first by id.
    fn new(entries: impl Iterator<Item = &'a Entry>) -> Self {
        let mut own = Vec::from_iter(entries.filter_map(|entry| Some((entry.encoding.avro.as_ref()?, entry))));
        own.sort_by_key(|(_, entry)| &entry.routing.id);
        let mut homes = HashMap::<_, Vec<_>>::new();
        for (avro, entry) in own.into_iter().filter(|(avro, _)| avro.is_own) {
            let span = avro.sources[Schema::ROOT].span;
            homes.entry(span.file).or_default().push((span, entry));
        }
        Self(homes)
    }

    fn of(&self, span: Span) -> Option<&'a Entry> {
        let holds = |(root, _): &&(Span, _)| root.start <= span.start && span.end <= root.end;
        Some(self.0.get(&span.file)?.iter().find(holds)?.1)
    }
}

/// The contracts that hold the types which `entries` use, by id.
pub fn owners<'a>(entries: &'a [Entry], others: &'a [Entry]) -> BTreeMap<&'a str, &'a Entry> {
    let (homes, mut found, mut pending) =
        (Homes::new(entries.iter().chain(others)), BTreeMap::new(), Vec::from_iter(entries));
    while let Some(entry) = pending.pop() {
        let sources = entry.encoding.avro.iter().flat_map(|avro| &avro.sources).filter(|source| source.has("name"));
        let owners = sources.filter_map(|source| homes.of(source.span));
        pending.extend(owners.filter(|owner| found.insert(owner.routing.id.as_str(), *owner).is_none()));
    }
    found
}

/// Fills in the roots of the Avro contracts, which are empty structs so far.
pub fn lower<'a>(
    model: &mut Model,
    entries: impl Iterator<Item = &'a Entry>,
    bases: &[PathBuf],
    Resolver { sources, report, .. }: &mut Resolver,
) {
    let (homes, mut roots, mut named) = (Homes::new(entries), Vec::new(), HashMap::new());
    for contract in model.contracts.iter_mut().chain(&mut model.referenced) {
        let Some(avro) = contract.encoding.avro.clone() else { continue };
        let (root, span) = (contract.payload.root, avro.sources[Schema::ROOT].span);
        if homes.of(span).is_some_and(|owner| owner.routing.id == contract.routing.id) {
            named.entry(span).or_insert(root);
        }
        forget_own_fields(&mut contract.routing, report);
        // An AsyncAPI example is usually written as a default is, with a number for a timestamp.
        for example in &mut contract.examples {
            let value = Some(example.to_value()).filter(|own| avro.schema.encode_default(Schema::ROOT, own).is_some());
            if let Some(form) = value.and_then(|own| defaults::json_form(&avro.schema, Schema::ROOT, &own)) {
                *example = Spanned::of_value(example.span, &form);
            }
        }
        roots.push((root, avro));
    }
    for (root, avro) in roots {
        Lowering { model, avro: &avro, homes: &homes, bases, files: &sources.files, named: &mut named }.root(root);
    }
}

/// The wire finds these only in JSON.
fn forget_own_fields(routing: &mut Routing, report: &mut Report) {
    let places = routing.version_field.take().into_iter().chain(routing.metadata_fields.drain(..).map(|(_, own)| own));
    let places = places.map(|own| own.with(())).chain(routing.type_field.take().map(|own| own.with(())));
    for place in places.filter(|place| matches!(place.source, Source::Stated(_))) {
        let warning = Diagnostic::warning("a message's metadata is not read from a payload in Avro").at(place.span);
        report.push(warning.help("it travels in the headers"));
    }
    routing.tag_fields.clear();
}

struct Lowering<'a, 'e> {
    model: &'a mut Model,
    avro: &'a Avro,
    homes: &'a Homes<'e>,
    bases: &'a [PathBuf],
    files: &'a Files,
    /// The definition of each record and enum, by its place.
    named: &'a mut HashMap<Span, DefId>,
}

fn notes(source: &Spanned) -> Notes {
    let text = |key| source.str_of(key).map(str::to_owned);
    Notes {
        description: text("doc"),
        deprecated: source.flag("deprecated"),
        sensitive: source.get("x-sensitive").is_some_and(|marking| marking.as_bool() != Some(false)),
        rust_name: text("x-rust-name"),
        ..Notes::at(source.span)
    }
}

/// The attributes that decide nothing about the bytes or the types.
fn annotations(source: &Spanned) -> impl Iterator<Item = Annotation> {
    const READ: [&str; 10] =
        ["name", "namespace", "doc", "fields", "symbols", "values", "size", "logicalType", "precision", "scale"];
    let own = source.members().iter().filter(|own| is_annotation(&own.key) && !READ.contains(&&*own.key));
    own.map(|own| Annotation::new(&own.key, own.value.to_value()))
}

/// Adds what a field or a type says of its value.
fn described(mut ty: Type, source: &Spanned) -> Type {
    ty.sensitive |= notes(source).sensitive;
    ty.annotations.extend(annotations(source));
    ty
}

impl Lowering<'_, '_> {
    fn root(&mut self, root: DefId) {
        let body = match &self.avro.schema[Schema::ROOT].kind {
            AvroKind::Record(_) | AvroKind::Enum { .. } => self.body(Schema::ROOT, &[]),
            AvroKind::Union { branches, null: None } if branches.len() > 1 => self.union(Schema::ROOT, branches, &[]),
            _ => Body::Newtype(self.ty(Schema::ROOT, &[])),
        };
        self.model[root].body = body;
        self.model[root].notes.annotations = annotations(&self.avro.sources[Schema::ROOT]).collect();
    }

    /// `words` lead to this place, and name a union.
    fn ty(&mut self, id: TypeId, words: &[&str]) -> Type {
        let (ty, source) = (&self.avro.schema[id], &self.avro.sources[id]);
        let lowered = match &ty.kind {
            AvroKind::Array(item) => Type::of(Kind::List(self.ty(*item, &[words, &["item"]].concat()).into())),
            AvroKind::Map(value) => Type::of(Kind::Map(self.ty(*value, &[words, &["value"]].concat()).into())),
            AvroKind::Union { branches, null } => {
                let others =
                    Vec::from_iter(branches.iter().filter(|own| self.avro.schema[**own].kind != AvroKind::Null));
                let inner = match others[..] {
                    [] => return Type::of(Kind::Null),
                    [only] => self.ty(*only, words),
                    _ => {
                        let body = self.union(id, branches, words);
                        Type::of(Kind::Named(self.define(body, source, words)))
                    }
                };
                Type { nullable: null.is_some(), ..inner }
            }
            _ => scalar(ty).unwrap_or_else(|| Type::of(Kind::Named(self.definition(id)))),
        };
        described(lowered, source)
    }

    /// That of a record or an enum.
    fn definition(&mut self, id: TypeId) -> DefId {
        let (source, name) = (&self.avro.sources[id], self.avro.schema[id].name.as_ref());
        if let Some(&known) = self.named.get(&source.span) {
            return known;
        }
        let words = [name.map_or("", avro::Name::simple)];
        let defined = self.define(Body::Struct(Struct::default()), source, &words);
        self.named.insert(source.span, defined);
        self.model[defined].body = self.body(id, &words);
        defined
    }

    fn body(&mut self, id: TypeId, words: &[&str]) -> Body {
        let (schema, source) = (&self.avro.schema, &self.avro.sources[id]);
        let AvroKind::Record(fields) = &schema[id].kind else {
            let symbols = source.items_of("symbols").iter().map(|symbol| (symbol.to_value(), Notes::at(symbol.span)));
            return Body::Enum(Enum { values: symbols.collect(), closed: false });
        };
        let fields = fields.iter().zip(source.items_of("fields")).map(|(field, written)| {
            let default = field.default.as_ref().and_then(|default| defaults::json_form(schema, field.ty, default));
            Field {
                name: field.name.clone(),
                ty: described(self.ty(field.ty, &[words, &[&field.name]].concat()), written),
                presence: Presence::Required,
                fixed_value: None,
                examples: Vec::new(),
                notes: Notes { default, ..notes(written) },
            }
        });
        Body::Struct(Struct { fields: fields.collect(), ..Struct::default() })
    }

    fn union(&mut self, id: TypeId, branches: &[TypeId], words: &[&str]) -> Body {
        let (schema, source) = (&self.avro.schema, &self.avro.sources[id]);
        let others = || branches.iter().filter(|own| schema[**own].kind != AvroKind::Null);
        let variants: Vec<_> = others().map(|&own| self.variant(own, words)).collect();
        // No Rust type is made of these, since nothing that has one holds them.
        let json_form = schema.is_keyed(branches).then(|| {
            let wrappers = variants.iter().zip(others()).map(|(variant, &own)| {
                let (name, ty, notes) = (schema[own].label().to_owned(), variant.ty.clone(), variant.notes.clone());
                let field =
                    Field { name, ty, presence: Presence::Required, fixed_value: None, examples: Vec::new(), notes };
                let wrapper = Body::Struct(Struct { fields: vec![field], ..Struct::default() });
                let wrapper = self.define(wrapper, source, words);
                self.model[wrapper].origin.role = BRANCH;
                Variant { ty: Type::of(Kind::Named(wrapper)), ..variant.clone() }
            });
            let body = union(wrappers.collect(), None);
            Type::of(Kind::Named(self.define(body, source, words)))
        });
        union(variants, json_form)
    }

    fn variant(&mut self, id: TypeId, words: &[&str]) -> Variant {
        let (ty, source) = (&self.avro.schema[id], &self.avro.sources[id]);
        let logical = ty.logical_name.as_deref().filter(|_| ty.logical != Some(Logical::Unknown));
        let label = ty.name.as_ref().map(avro::Name::simple).or(logical).unwrap_or(ty.kind.keyword());
        let branch = Branch {
            // No name is made from it.
            id: BranchId(usize::MAX),
            span: source.span,
            is_sole: true,
            referred: Some(label.to_owned()),
            definition: Some(ty.label().to_owned()),
            title: None,
            condition: None,
            subtype: None,
        };
        let notes = Notes { deprecated: false, ..notes(source) };
        Variant { ty: self.ty(id, &[words, &[label]].concat()), tags: Vec::new(), branch: Some(branch), notes }
    }

    fn define(&mut self, body: Body, source: &Spanned, words: &[&str]) -> DefId {
        let home = match self.homes.of(source.span) {
            Some(entry) => Home::Contract(entry.routing.id.as_str().into()),
            // A type has a name of its own, so its file's is left out.
            None => {
                let Naming { segments, .. } = Naming::among(self.bases, &self.files.file(source.span.file).path);
                let folders = segments.split_last().map_or(&[][..], |(_, folders)| folders);
                Home::File(Rc::from(folders.strip_prefix(&["shared".to_owned()]).unwrap_or(folders)))
            }
        };
        let (notes, words) = (notes(source), if words.is_empty() { &["value"] } else { words });
        let origin = Origin {
            span: source.span,
            home,
            words: words.iter().map(|word| Word::Text((*word).to_owned())).collect(),
            is_definition: source.has("name"),
            role: "",
            rust_name: notes.rust_name.clone(),
            address: [
                &[source.str_of("namespace").unwrap_or_default(), source.str_of("name").unwrap_or_default()],
                words,
            ]
            .concat()
            .join("."),
            is_specialized: false,
            owner: None,
        };
        self.model.define(Definition { body, origin, notes })
    }
}

/// A reader refuses a branch that it does not know, so the union is closed.
fn union(variants: Vec<Variant>, json_form: Option<Type>) -> Body {
    let (tag, narrowed_by, joint_tags, common) = Default::default();
    Body::Union(Union { variants, tag, narrowed_by, joint_tags, closed: true, common, json_form })
}
