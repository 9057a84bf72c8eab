//! Making constants of the fields that say what a value is: a union's tag, and an event's type and version.
//!
//! The struct that has such a field may be shared with contracts in which the field is plain data. So a struct
//! outside the contract is copied, and only the union or the event that needs the constant uses the copy.

use std::collections::HashMap;

use event_contracts_base::pointer;
use serde_json::Value;

use super::owners;
use crate::collections::Collect;
use crate::model::{Body, DefId, Definition, Field, Home, Kind, Model, Presence, Rule, Type};

pub fn fix_tags_and_versions(model: &mut Model) {
    let fields = model.all_contracts().into_iter().flat_map(|contract| {
        let (root, routing) = (contract.payload.root, &contract.routing);
        let type_field = routing.type_field.iter().map(|field| (field.value.pointer.clone(), None));
        let version_field = routing.version_field.iter().map(|field| (field.value.clone(), Some(routing.major())));
        type_field.chain(version_field).map(move |(pointer, major)| (root, pointer, major))
    });
    let tags = model.ids().filter_map(|id| match &model[id].body {
        Body::Union(union) => Some((id, pointer::step(union.tag.as_ref()?), None)),
        _ => None,
    });
    let (tags, fields): (Vec<_>, Vec<_>) = (tags.collect_vec(), fields.collect_vec());
    let mut copies = HashMap::new();
    // Each step finds what the earlier ones have made, so that no copy is made where there is no need for one.
    let steps = [(true, Copies::None), (false, Copies::None)].into_iter();
    let later = [true, false].into_iter().flat_map(|is_tag| [(is_tag, Copies::OfItsOwn), (is_tag, Copies::OfAny)]);
    for (is_tag, allowed) in steps.chain(later) {
        for (user, pointer, major) in if is_tag { &tags } else { &fields } {
            let keys = pointer::keys(pointer).map(String::from).collect_vec();
            Fixer { model, copies: &mut copies, user: *user, major: *major, is_tag, allowed }.fixed(*user, &keys);
        }
    }
}

/// Which structs a step may copy.
#[derive(Clone, Copy, PartialEq)]
enum Copies {
    None,
    /// Those that have the user's owner.
    OfItsOwn,
    OfAny,
}

struct Fixer<'a> {
    model: &'a mut Model,
    /// Of each definition.
    copies: &'a mut HashMap<DefId, Vec<DefId>>,
    /// The union, or the root of the event.
    user: DefId,
    /// Set for a version, which then takes any minor of this major.
    major: Option<u32>,
    is_tag: bool,
    allowed: Copies,
}

impl Fixer<'_> {
    /// The definition that is `id` with a constant under `keys`.
    fn fixed(&mut self, id: DefId, keys: &[String]) -> DefId {
        let (mut body, mut is_visible) = (self.model[id].body.clone(), true);
        match (&mut body, keys) {
            (Body::Struct(object), [key, rest @ ..]) => {
                let is_money = self.model.money_fields(object).is_some();
                match object.fields.iter_mut().find(|field| field.name == *key) {
                    Some(field) if rest.is_empty() => is_visible = self.fix(field) || is_money,
                    Some(field) => self.fix_inside(&mut field.ty, rest),
                    None => {}
                }
            }
            (Body::Union(union), _) => {
                let has_common = union.is_open() && !self.is_tag;
                let variants = union.variants.iter_mut().map(|variant| &mut variant.ty);
                variants.chain(union.common.iter_mut().filter(|_| has_common)).for_each(|ty| self.fix_struct(ty, keys));
            }
            (Body::Newtype(inner), _) => self.fix_struct(inner, keys),
            _ => {}
        }
        if body == self.model[id].body { id } else { self.store(id, body, is_visible) }
    }

    fn fix_inside(&mut self, ty: &mut Type, keys: &[String]) {
        if let Kind::Named(id) = &mut ty.kind {
            *id = self.fixed(*id, keys);
        }
    }

    fn fix_struct(&mut self, ty: &mut Type, keys: &[String]) {
        if self.model.as_struct(ty).is_some() {
            self.fix_inside(ty, keys);
        }
    }

    /// Makes a field that states one value a constant. False if no reader or builder can tell the difference.
    fn fix(&self, field: &mut Field) -> bool {
        let mut values = self.model.stated_values(&field.ty);
        // Only a tag that is one word in two spellings stays a string with several values. The first is written.
        if self.is_tag && field.ty.kind == Kind::String {
            values.truncate(1);
        }
        let Ok([value]) = <[Value; 1]>::try_from(values) else { return false };
        let was_constant = field.ty.constant().is_some();
        let (is_enum, ty) = (field.ty.named().is_some(), &mut field.ty);
        if is_enum {
            ty.kind = if value.is_string() { Kind::String } else { Kind::I64 };
            ty.rules.push(Rule::OneOf(vec![value.clone()]));
        }
        if let Some(major) = self.major {
            ty.rules.retain(|rule| !matches!(rule, Rule::OneOf(_)));
            ty.rules.push(Rule::Major(major));
        }
        field.fixed_value = Some(value);
        let was_always_written = field.presence == Presence::Required && !ty.nullable && field.notes.default.is_none();
        !was_constant || self.major.is_some() || !was_always_written
    }

    fn store(&mut self, id: DefId, body: Body, is_visible: bool) -> DefId {
        let [own, user] = [id, self.user].map(|id| &self.model[id].origin);
        let (in_contract, is_own) = (matches!(own.home, Home::Contract(_)), own.owner == user.owner);
        if id == self.user || !is_visible || (is_own && in_contract && own.home == user.home) {
            self.model[id].body = body;
            return id;
        }
        let mut origin = owners::of_copy(self.model, id, self.user);
        let copies = self.copies.entry(id).or_default();
        let fits = |copy: &&DefId| {
            let Definition { body: known, origin: other, .. } = &self.model[**copy];
            (other.owner == own.owner || (other.owner, &other.home) == (origin.owner, &origin.home)) && *known == body
        };
        if let Some(&copy) = copies.iter().find(fits) {
            return copy;
        }
        if self.allowed != Copies::OfAny && (self.allowed == Copies::None || !is_own) {
            return id;
        }
        origin.is_specialized = true;
        // The other contract keeps its own name for its own type.
        if in_contract && origin.home == own.home {
            origin.role = "variant";
        }
        let copy = self.model.define(Definition { body, origin, notes: self.model[id].notes.clone() });
        copies.push(copy);
        copy
    }
}
