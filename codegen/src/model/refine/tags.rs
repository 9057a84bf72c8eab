//! Finding the field that tells the object variants of a union apart.

use std::collections::{BTreeMap, HashSet};

use serde_json::Value;

use super::markers::{make_constant, stated_values};
use crate::model::{Body, DefId, JsonType, Model, Presence, Struct, Union};

pub fn find_tag(model: &mut Model, id: DefId) {
    let Body::Union(union) = &model[id].body else { return };
    let found = best_tag(model, union);
    let narrowed_by = if found.is_none() { narrowing_key(model, union) } else { None };
    let Body::Union(union) = &mut model[id].body else { return };
    union.narrowed_by = narrowed_by;
    union.tag = found.as_ref().map(|(key, _)| key.clone());
    let Some((key, tags)) = found else { return };
    let mut tagged = Vec::new();
    for (at, values) in tags {
        union.variants[at].tags = values;
        tagged.extend(union.variants[at].ty.named());
    }
    for variant in tagged {
        make_constant(model, variant, &key);
    }
}

/// A tag that some variants share or lack. Unless it narrows the choice, a bad body passes as a
/// sibling whose open enum takes the value for an unlisted one.
fn narrowing_key(model: &Model, union: &Union) -> Option<String> {
    let objects = union.variants.iter().filter_map(|variant| model.as_struct(&variant.ty));
    let mut by_key = BTreeMap::<_, HashSet<_>>::new();
    for field in objects.flat_map(|object| &object.fields).filter(|field| field.presence == Presence::Required) {
        if let [value @ (Value::String(_) | Value::Number(_))] = &stated_values(model, &field.ty)[..] {
            by_key.entry(&field.name).or_default().insert(value.to_string());
        }
    }
    let (key, values) = by_key.into_iter().max_by_key(|(_, values)| values.len())?;
    (values.len() > 1).then(|| key.clone())
}

/// The values that select each object variant, by its index.
type Tags = Vec<(usize, Vec<Value>)>;

/// The tag's key and values.
fn best_tag(model: &Model, union: &Union) -> Option<(String, Tags)> {
    let may_be_object = |at: &usize| model.json_type(&union.variants[*at].ty).is_none_or(|ty| ty == JsonType::Object);
    let objects =
        (0..union.variants.len()).filter(may_be_object).map(|at| Some((at, model.as_struct(&union.variants[at].ty)?)));
    let objects: Vec<(usize, &Struct)> = objects.collect::<Option<_>>()?;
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
            let values = stated_values(model, &field.ty);
            let is_scalar = |value: &Value| value.is_string() || value.is_number() || value.is_boolean();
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
