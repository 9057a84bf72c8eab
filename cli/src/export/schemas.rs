//! Where each schema stands in the document: a message keeps its own definitions, and shared ones appear once.

use std::collections::{HashMap, HashSet};

use event_contracts_codegen::json::Spanned;
use event_contracts_codegen::model::schema::SchemaId;
use event_contracts_codegen::model::{Body, Contract, DefId, Model, Variant};

use super::dialect::Dialect;
use super::maker::{Maker, fresh_key};

pub struct Schemas {
    roots: HashMap<String, Spanned>,
    /// `components.schemas`.
    pub shared: Option<Spanned>,
}

impl Schemas {
    /// `roots` are the payloads, headers and parameters, each with its pointer in the document.
    pub fn of(model: &Model, roots: &[(String, SchemaId)], make: Maker) -> Self {
        let mut targets: HashMap<_, _> = roots.iter().rev().map(|(pointer, id)| (*id, pointer.clone())).collect();
        // No `$ref` leads to the subtypes of a schema with a `discriminator`, so they are added here.
        let subtypes = variants(model).filter_map(|variant| variant.branch.as_ref()?.subtype);
        let (mut held, mut taken) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, HashSet<_>>::new());
        for id in model.schemas.reachable(subtypes.chain(roots.iter().map(|(_, id)| *id))) {
            let schema = &model.schemas[id];
            let holder = schema.holder.and_then(|holder| targets.get(&holder)).map(|own| format!("{own}/definitions"));
            targets.entry(id).or_insert_with(|| {
                let key = fresh_key(&schema.name, taken.entry(holder.clone()).or_default());
                let pointer = format!("{}/{key}", holder.as_deref().unwrap_or("#/components/schemas"));
                held.entry(holder).or_default().push((key, &schema.body));
                pointer
            });
        }
        let tags = variants(model).filter_map(|variant| Some((variant.branch.as_ref()?.span, &variant.tags[..])));
        let dialect = Dialect { schemas: &model.schemas, targets, tags: tags.collect(), make };
        let mut held_by = |holder| {
            let held = held.remove(&holder).unwrap_or_default();
            make.object(held.into_iter().map(|(key, schema)| (key, Some(dialect.convert(schema, None)))))
        };
        let shared = held_by(None);
        let root = |(pointer, id): &(String, SchemaId)| {
            let definitions = held_by(Some(format!("{pointer}/definitions")));
            (pointer.clone(), dialect.convert_root(&model.schemas[*id].body, definitions))
        };
        Self { roots: roots.iter().map(root).collect(), shared }
    }

    pub fn at(&self, pointer: &str) -> Option<Spanned> {
        self.roots.get(pointer).cloned()
    }
}

fn variants(model: &Model) -> impl Iterator<Item = &Variant> {
    let reached = |contracts: &[Contract], more: &[DefId]| {
        let parts = contracts.iter().flat_map(|own| own.headers.into_iter().chain([own.payload]));
        HashSet::<_>::from_iter(model.reachable(parts.map(|part| part.root).chain(more.iter().copied())))
    };
    // A definition that a user's own type replaces is in neither set, and must be kept.
    let (used, beside) = (reached(&model.contracts, &[]), reached(&model.referenced, &model.offered));
    let bodies = model.ids().filter(move |id| used.contains(id) || !beside.contains(id)).map(|id| &model[id].body);
    bodies.flat_map(|body| if let Body::Union(union) = body { &union.variants[..] } else { &[] })
}
