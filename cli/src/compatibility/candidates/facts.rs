//! What a type declares and what a value has, in one form that can be indexed.

use std::collections::{HashMap, VecDeque};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use event_contracts_codegen::model::{Body, JsonType, Model, Presence, Spelling, Type};
use serde_json::Value;

use crate::shape::{self, ANY, Case};

/// Past these limits, a type is taken to know everything.
const MAX_DEPTH: usize = 4;
const MAX_PLACES: usize = 500;
const MAX_VALUES: usize = 64;
const MAX_VARIANTS: usize = 16;

/// A place in a value, as the hash of the keys that lead to it. All the items of an array have one place.
pub type Place = u64;
pub const ROOT: Place = 0;

/// Something that is true of a place. The index keeps only its hash.
#[derive(Hash)]
pub enum Fact<'a> {
    IsPresent,
    Is(JsonType),
    /// Any value of this JSON type.
    Any(JsonType),
    Equals(&'a Value),
    AnythingInside,
    HasRule(Value),
    /// A tag or a type constant, which selects a type before the rest of the value is looked at.
    Selects(&'a str),
    HasSelector,
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

pub fn inside(place: Place, key: Option<&str>) -> Place {
    hash((place, key))
}

impl Fact<'_> {
    pub fn at(self, place: Place) -> u64 {
        hash((place, self))
    }
}

pub fn children(value: &Value, place: Place) -> impl Iterator<Item = (Place, &Value)> {
    let members = value.as_object().into_iter().flatten().map(move |(key, inner)| (inside(place, Some(key)), inner));
    members.chain(value.as_array().into_iter().flatten().map(move |item| (inside(place, None), item)))
}

/// A value and all that is inside it.
pub fn places(value: &Value, place: Place) -> Vec<(Place, &Value)> {
    children(value, place).flat_map(|(place, inner)| places(inner, place)).chain([(place, value)]).collect()
}

/// Each variant of such a union may hold the union again, so work for one variant must not look inside it.
pub fn is_large_union(model: &Model, ty: &Type) -> bool {
    ty.named().is_some_and(|id| matches!(&model[id].body, Body::Union(union) if union.variants.len() > MAX_VARIANTS))
}

/// At least as many as the keys and values in `value` that a type with these cases does not know.
pub fn unknowns(model: &Model, cases: &[Case], value: &Value) -> usize {
    let own = Vec::from_iter(cases.iter().filter(|case| case.json_type == JsonType::of(value)));
    let within = |ty: Option<&Type>, inner| match ty.filter(|ty| !is_large_union(model, ty)) {
        Some(ty) => unknowns(model, &shape::cases(model, ty), inner),
        None => places(inner, ROOT).len(),
    };
    let lists = |case: &&Case| case.listed().is_none_or(|listed| listed.values.iter().any(|(own, _)| own == value));
    match (value, &own[..]) {
        (Value::Object(members), [only]) if only.definition.is_some() => {
            let fields: HashMap<_, _> = only.fields().iter().map(|field| (&field.name, &field.ty)).collect();
            members.iter().map(|(key, inner)| within(fields.get(key).copied(), inner)).sum()
        }
        (Value::Array(items), [only]) => items.iter().zip(0..).map(|(item, at)| within(only.item(at), item)).sum(),
        (Value::Object(_) | Value::Array(_), _) => places(value, ROOT).len(),
        _ => usize::from(!own.iter().any(lists)),
    }
}

/// The facts that a type may know of a value, and those that it requires.
pub fn facts_of_type(model: &Model, cases: &[Case]) -> (Vec<u64>, Vec<u64>) {
    let (mut declared, mut required, mut count) = (Vec::new(), Vec::new(), 0);
    let mut pending = VecDeque::from([(cases.to_vec(), ROOT, 0, true)]);
    while let Some((mut cases, place, depth, is_required)) = pending.pop_front() {
        // The setting `accept` lets a reader take a scalar in another form.
        if !model.options.accept.is_empty() && !cases.iter().any(Case::is_container) {
            cases = shape::cases(model, ANY);
        }
        declared.push(Fact::IsPresent.at(place));
        required.extend(is_required.then(|| Fact::IsPresent.at(place)));
        for case in &cases {
            let is_needed = is_required && cases.len() == 1;
            declared.push(Fact::Is(case.json_type).at(place));
            declared.extend(case.rules.iter().map(|rule| Fact::HasRule(rule.schema()).at(place)));
            required.extend(is_needed.then(|| Fact::Is(case.json_type).at(place)));
            match case.listed().filter(|listed| listed.values.len() <= MAX_VALUES && !case.is_container()) {
                Some(listed) => {
                    let values = listed.values.iter().map(|(value, _)| Fact::Equals(value).at(place));
                    declared.extend(values.clone());
                    required.extend(values.filter(|_| is_needed && listed.closed && listed.values.len() == 1));
                }
                None => declared.push(Fact::Any(case.json_type).at(place)),
            }
        }
        let containers = Vec::from_iter(cases.iter().filter(|case| case.is_container()));
        match containers[..] {
            [] => {}
            [only] if depth < MAX_DEPTH && count < MAX_PLACES && only.positions() == 0 => {
                let is_list = only.json_type == JsonType::Array;
                declared.extend((!is_list && only.rest().is_some()).then(|| Fact::AnythingInside.at(place)));
                let item = only.item(0).filter(|_| is_list).map(|item| (item, None, false));
                let fields = only.fields().iter().map(|field| {
                    let is_needed = field.presence == Presence::Required && field.notes.default.is_none();
                    (&field.ty, Some(&*field.name), is_needed && is_required && cases.len() == 1)
                });
                for (ty, key, is_required) in fields.chain(item) {
                    count += 1;
                    let ty = if is_large_union(model, ty) { ANY } else { ty };
                    pending.push_back((shape::cases(model, ty), inside(place, key), depth + 1, is_required));
                }
            }
            _ => declared.push(Fact::AnythingInside.at(place)),
        }
    }
    (declared, required)
}
