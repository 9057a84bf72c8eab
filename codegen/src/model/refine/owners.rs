//! Which file each type belongs to, so that no contract can change the types or the names of another.
//!
//! A file owns what its own schemas make. What another file makes of those schemas is a copy in that other's module.

use std::collections::HashMap;

use crate::model::{Body, DefId, Definition, Home, Model, Origin, Owner, Word};

pub fn assign(model: &mut Model) {
    let mut owned = Vec::new();
    for (ids, is_spare) in model.used_and_spare().into_iter().zip([false, true]) {
        for id in ids {
            model[id].origin.owner = Some(Owner { file: model[id].origin.span.file, is_spare });
            owned.push(id);
        }
    }
    let mut copies = HashMap::new();
    while let Some(user) = owned.pop() {
        let mut body = std::mem::replace(&mut model[user].body, Body::Tuple(Default::default()));
        let (is_tuple, owner) = (matches!(body, Body::Tuple(_)), model[user].origin.owner);
        for id in body.held_mut() {
            // In a tuple, this is a struct and not `Money`.
            let is_respelt =
                is_tuple && model[*id].body.as_struct().is_some_and(|own| own.field("amount_minor").is_some());
            if model[*id].origin.owner.is_none_or(|own| is_respelt && Some(own) != owner) {
                let origin = of_copy(model, *id, user);
                *id = *copies.entry((*id, owner, origin.home.clone())).or_insert_with(|| {
                    let copy = model.define(Definition { origin, ..model[*id].clone() });
                    owned.push(copy);
                    copy
                });
            }
        }
        if let Body::Union(union) = &body
            && let Some(common) = union.common.as_ref().and_then(|common| common.named())
            && model[common].origin.owner == owner
        {
            model[common].origin.role = "common";
        }
        model[user].body = body;
    }
}

/// The origin of a copy of `id` that is made for `user`.
pub fn of_copy(model: &Model, id: DefId, user: DefId) -> Origin {
    let (mut origin, user) = (model[id].origin.clone(), &model[user].origin);
    if origin.file() != user.file() {
        let lender = match &origin.home {
            Home::File(segments) => segments.last().map(String::as_str),
            Home::Contract(id) => {
                Some(id.split_once('.').filter(|(_, rest)| rest.contains('.')).map_or(&**id, |own| own.1))
            }
        };
        // A definition's key says enough, and a path of fields does not.
        let lender = lender.filter(|_| !origin.is_definition && origin.home != user.home);
        origin.words.splice(..0, lender.map(|name| Word::Text(name.to_owned())));
        origin.home = user.home.clone();
    }
    Origin { owner: user.owner, ..origin }
}
