//! Finding the field that tells the object variants of a union apart.

use std::collections::HashSet;

use serde_json::Value;

use crate::collections::{Collect, grouped};
use crate::model::{Body, DefId, Field, JsonType, Model, Presence, Struct, Union};

pub fn find_tag(model: &mut Model, id: DefId) {
    let Body::Union(union) = &model[id].body else { return };
    let found = best_tag(model, union);
    let untagged = found.is_none().then(|| (narrowing_key(model, union), joint_tags(model, union).unwrap_or_default()));
    let Body::Union(union) = &mut model[id].body else { return };
    (union.narrowed_by, union.joint_tags) = untagged.unwrap_or_default();
    let (key, tags) = found.unzip();
    union.tag = key;
    for (at, values) in tags.into_iter().flatten() {
        union.variants[at].tags = values;
    }
}

/// The keys that every variant requires with one value, if no two variants have the same values for all of them.
/// Two tagged unions side by side give such variants, and so does a `type` with an `action` under it.
fn joint_tags(model: &Model, union: &Union) -> Option<Vec<(String, Vec<Value>)>> {
    let objects = object_variants(model, union)?;
    let value = |object: &Struct, key: &str| {
        let field = object.field(key).filter(|field| field.presence == Presence::Required && !field.ty.nullable)?;
        model.only_value(&field.ty).filter(is_scalar)
    };
    let column = |field: &Field| {
        let values = objects.iter().map(|(_, object)| value(object, &field.name)).collect_all()?;
        values.iter().any(|other| *other != values[0]).then(|| (field.name.clone(), values))
    };
    let mut columns = objects.first()?.1.fields.iter().filter_map(column).collect_vec();
    let rows: HashSet<Vec<_>> =
        (0..objects.len()).map(|at| columns.iter().map(|(_, values)| &values[at]).collect_vec()).collect_set();
    (rows.len() == objects.len()).then_some(())?;
    for (_, values) in &mut columns {
        let mut seen = HashSet::new();
        values.retain(|value| seen.insert(value.clone()));
    }
    Some(columns)
}

fn is_scalar(value: &Value) -> bool {
    value.is_string() || value.is_number() || value.is_boolean()
}

/// The variants that can be objects, with their positions, if all of those are structs.
fn object_variants<'m>(model: &'m Model, union: &Union) -> Option<Vec<(usize, &'m Struct)>> {
    let may_be_object = |at: &usize| model.json_type(&union.variants[*at].ty).is_none_or(|ty| ty == JsonType::Object);
    (0..union.variants.len())
        .filter(may_be_object)
        .map(|at| Some((at, model.as_struct(&union.variants[at].ty)?)))
        .collect_all()
}

/// A tag that some variants share or lack. Unless it narrows the choice, a bad body passes as a
/// sibling whose open enum takes the value for an unlisted one.
fn narrowing_key(model: &Model, union: &Union) -> Option<String> {
    let objects = union.variants.iter().filter_map(|variant| model.as_struct(&variant.ty));
    let required = objects.flat_map(|object| &object.fields).filter(|field| field.presence == Presence::Required);
    let constants = required.filter_map(|field| {
        let value = model.only_value(&field.ty).filter(|value| value.is_string() || value.is_number())?;
        Some((&field.name, value.to_string()))
    });
    let counts =
        grouped(constants.collect_vec()).into_iter().map(|(key, values)| (HashSet::<_>::from_iter(values).len(), key));
    counts.max().filter(|(count, _)| *count > 1).map(|(_, key)| key.clone())
}

/// The values that select each object variant, by its index.
type Tags = Vec<(usize, Vec<Value>)>;

/// The tag's key and values.
fn best_tag(model: &Model, union: &Union) -> Option<(String, Tags)> {
    let objects = object_variants(model, union)?;
    // Beside a string or a list, one object needs no tag to be told apart.
    if objects.len() == 1 && union.variants.len() > 1 && union.tag.is_none() {
        return None;
    }
    let candidates = objects.first()?.1.fields.iter().filter_map(|first| {
        let (mut seen, mut tags, mut is_required, mut is_single) = (HashSet::new(), Vec::new(), true, true);
        for (at, object) in &objects {
            let field = object
                .field(&first.name)
                .filter(|field| !field.ty.nullable && field.presence != Presence::Conditional)?;
            let values = model.stated_values(&field.ty);

            if values.is_empty() || !values.iter().all(|value| is_scalar(value) && seen.insert(value.to_string())) {
                return None;
            }
            is_required &= field.presence == Presence::Required;
            is_single &= values.len() == 1;
            tags.push((*at, values));
        }
        // A version constant selects nothing while there is one variant, and must not become the tag.
        let is_version = objects.len() == 1 && first.name.to_lowercase().ends_with("version");
        let is_declared = union.tag.as_ref() == Some(&first.name);
        Some(((!is_declared, !is_required, is_version, !is_single), first.name.clone(), tags))
    });
    candidates.min_by_key(|(rank, ..)| *rank).map(|(_, key, tags)| (key, tags))
}
