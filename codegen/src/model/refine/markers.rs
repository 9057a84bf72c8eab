//! The fields that say what a payload is: its type, its version and its partition key.

use serde_json::Value;

use crate::diagnostic::{Diagnostic, Report};
use crate::model::{Body, DefId, Field, Kind, Model, Rule, Type};
use crate::source::pointer_keys;

/// The values that a constant or an enum states. Empty for any other type.
pub fn stated_values(model: &Model, ty: &Type) -> Vec<Value> {
    let listed = model.as_enum(ty).map(|listed| listed.values.iter().map(|(value, _)| value.clone()).collect());
    let closed =
        || ty.rules.iter().find_map(|rule| if let Rule::OneOf(values) = rule { Some(values.clone()) } else { None });
    listed.or_else(closed).unwrap_or_default()
}

/// Makes a field that states one value a constant that producers always write.
pub fn make_constant<'m>(model: &'m mut Model, holder: DefId, key: &str) -> Option<&'m mut Field> {
    let Body::Struct(object) = &model[holder].body else { return None };
    let at = object.fields.iter().position(|field| field.name == key)?;
    let [value] = <[Value; 1]>::try_from(stated_values(model, &object.fields[at].ty)).ok()?;
    let Body::Struct(object) = &mut model[holder].body else { return None };
    let field = &mut object.fields[at];
    if field.ty.named().is_some() {
        field.ty.kind = if value.is_string() { Kind::String } else { Kind::I64 };
        field.ty.rules.push(Rule::OneOf(vec![value.clone()]));
    }
    field.marker = Some(value);
    Some(field)
}

/// The structs that a value of `id` can be.
fn structs(model: &Model, id: DefId) -> Vec<DefId> {
    match &model[id].body {
        Body::Struct(_) => vec![id],
        body @ (Body::Union(_) | Body::Newtype(_)) => {
            body.types().into_iter().filter(|ty| model.as_struct(ty).is_some()).filter_map(Type::named).collect()
        }
        _ => Vec::new(),
    }
}

/// The structs that hold the last key of `path`.
fn holders(model: &Model, root: DefId, path: &[String]) -> Vec<DefId> {
    path.iter().rev().skip(1).rev().fold(structs(model, root), |holders, key| {
        let inner = |id: DefId| model[id].body.as_struct()?.field(key)?.ty.named();
        holders.into_iter().filter_map(inner).flat_map(|id| structs(model, id)).collect()
    })
}

/// Makes the event's type, version and tags constants. A version constant then takes any minor of its major.
pub fn pin(model: &mut Model, contract: usize) {
    let (root, entry) = (model.contracts[contract].root, &model.contracts[contract].entry);
    let (markers, major) = (entry.markers.clone(), entry.version.major);
    for holder in structs(model, root) {
        for key in markers.tags.keys() {
            make_constant(model, holder, key);
        }
    }
    for (marker, is_version) in [(markers.event_type, false), (markers.version, true)] {
        let Some((path, key)) = marker.as_ref().and_then(|marker| Some((&marker.path, marker.path.last()?))) else {
            continue;
        };
        for holder in holders(model, root, path) {
            if let Some(field) = make_constant(model, holder, key).filter(|_| is_version) {
                field.ty.rules.retain(|rule| !matches!(rule, Rule::OneOf(_)));
                field.ty.rules.push(Rule::Major(major));
            }
        }
    }
}

pub fn check_partition_key(model: &Model, contract: usize, report: &mut Report) {
    let contract = &model.contracts[contract];
    let Some((node, pointer)) = contract.entry.partition_key.as_ref().and_then(|node| Some((node, node.as_str()?)))
    else {
        return;
    };
    let path: Vec<_> = pointer_keys(pointer).collect();
    for length in 1..=path.len() {
        let holders = holders(model, contract.root, &path[..length]);
        let objects: Vec<_> = holders.iter().filter_map(|&id| model[id].body.as_struct()).collect();
        let key = &path[length - 1];
        if !objects.is_empty() && objects.iter().all(|object| object.field(key).is_none() && object.extra.is_none()) {
            let error =
                Diagnostic::error(format!("the partition key names `{key}`, which is not a field")).at(node.span);
            return report.push(
                error.suggest(key, objects.iter().flat_map(|object| &object.fields).map(|field| field.name.as_str())),
            );
        }
    }
}
