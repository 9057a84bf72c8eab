//! Which structs must carry fields that they do not declare, because the contract does elsewhere.
//!
//! A value that fits several variants is read as one and must keep the fields of the others. A rule
//! that looks at undeclared fields must find them again when the value is written.

use std::collections::{HashMap, HashSet};

use super::owners;
use crate::collections::{Collect, List, grouped};
use crate::json::{MAX_NESTING, Member, Spanned};
use crate::model::{Body, DefId, Definition, Home, JsonType, Kind, Model, Presence, Rule, Struct, Type};

impl Body {
    fn drops_unknown(&self) -> bool {
        let has_room = |object: &Struct| object.extra.as_ref().is_some_and(|extra| extra.patterns.is_empty());
        self.as_struct().is_some_and(|object| !object.keeps_unknown && !has_room(object))
    }

    pub(super) fn keep_unknown(&mut self) {
        if let (true, Self::Struct(object)) = (self.drops_unknown(), self) {
            object.keeps_unknown = true;
        }
    }
}

/// A struct is changed only for a user that has its owner. Any other user gets a copy.
pub fn keep_what_would_be_lost(model: &mut Model) {
    let mut groups =
        grouped(model.ids().map(|id| ((model[id].origin.home.clone(), model[id].origin.owner), id)).collect_vec());
    groups.retain(|(_, users)| !keep_own(model, users).is_empty());
    for (_, mut users) in groups {
        // A copy has the needs of its original.
        while let lacking = keep_own(model, &users)
            && !lacking.is_empty()
        {
            let copies = copy_for(model, &users, &lacking);
            users.extend(copies);
        }
    }
}

/// Changes the structs that `users` own and need more of, and gives the others that they need more of.
fn keep_own(model: &mut Model, users: &[DefId]) -> HashSet<DefId> {
    let mut needed = kept_for(model, users.iter().copied());
    needed.retain(|&id| {
        let Definition { body, origin, .. } = &model[id];
        // Shared money stays `Money` for the rest of its own file too.
        let is_shared_money = matches!(origin.home, Home::File(_)) && is_money(model, id) && body.rules().is_empty();
        if origin.owner == model[users[0]].origin.owner && !is_shared_money {
            model[id].body.keep_unknown();
        }
        model[id].body.drops_unknown()
    });
    needed
}

/// Gives `users` copies of `lacking`, and of the other owners' types on the way there.
fn copy_for(model: &mut Model, users: &[DefId], lacking: &HashSet<DefId>) -> Vec<DefId> {
    let is_in_need = |user: &DefId| !kept_for(model, [*user]).is_disjoint(lacking);
    let reached = model.reachable(users.iter().copied().filter(is_in_need));
    let (own, others): (Vec<_>, Vec<_>) =
        reached.into_iter().partition(|&id| model[id].origin.owner == model[users[0]].origin.owner);
    let mut holders = HashMap::<_, Vec<_>>::new();
    for holder in others {
        model[holder].body.held_mut().into_iter().for_each(|id| holders.entry(*id).or_default().push(holder));
    }
    let (mut pending, mut copies) = (lacking.iter().copied().collect_vec(), HashMap::new());
    pending.order_by(DefId::cmp);
    let first_copy = model.definitions.len();
    while let Some(id) = pending.pop() {
        copies.entry(id).or_insert_with(|| {
            pending.extend(holders.remove(&id).unwrap_or_default());
            model.define(Definition { origin: owners::of_copy(model, id, users[0]), ..model[id].clone() })
        });
    }
    lacking.iter().for_each(|id| model[copies[id]].body.keep_unknown());
    let made = model.ids().skip(first_copy).collect_vec();
    for &holder in own.iter().chain(&made) {
        model[holder].body.held_mut().into_iter().for_each(|id| *id = *copies.get(id).unwrap_or(id));
    }
    made
}

fn is_money(model: &Model, id: DefId) -> bool {
    model[id].body.as_struct().is_some_and(|object| object.fields.len() == 2 && model.money_fields(object).is_some())
}

/// The structs that must keep their unknown fields for the sake of `users`.
fn kept_for(model: &Model, users: impl IntoIterator<Item = DefId>) -> HashSet<DefId> {
    let (keep, whole, compared, examined) = Default::default();
    let mut search = Search { model, keep, whole, compared, examined };
    for id in users {
        let body = &model[id].body;
        if let Body::Union(union) = body {
            // An optional tag leaves objects to the best fit as well.
            let has_tag = |ty: &&Type| {
                let tag = model.as_struct(ty).zip(union.tag.as_ref()).and_then(|(object, tag)| object.field(tag));
                tag.is_some_and(|tag| tag.presence == Presence::Required)
            };
            search.compare(union.variants.iter().map(|variant| &variant.ty).filter(|ty| !has_tag(ty)).collect_vec(), 0);
        }
        search.apply(body.rules(), &Type::of(Kind::Named(id)));
        for ty in body.types().into_iter().flat_map(Type::layers) {
            search.apply(&ty.rules, ty);
        }
    }
    search.keep
}

struct Search<'m> {
    model: &'m Model,
    keep: HashSet<DefId>,
    /// The definitions that keep everything at every depth.
    whole: HashSet<DefId>,
    compared: HashSet<Vec<DefId>>,
    examined: HashSet<(DefId, Spanned)>,
}

impl<'m> Search<'m> {
    /// The types that `types` can be, with unions and newtypes opened.
    fn open<'t>(&self, mut types: Vec<&'t Type>) -> Vec<&'t Type>
    where
        'm: 't,
    {
        let (mut opened, mut seen) = (Vec::new(), HashSet::new());
        while let Some(ty) = types.pop() {
            match ty.named().map(|id| (seen.insert(id), &self.model[id].body)) {
                Some((false, _)) => {}
                Some((_, Body::Union(union))) => types.extend(union.variants.iter().map(|variant| &variant.ty)),
                Some((_, Body::Newtype(inner))) => types.push(inner),
                _ => opened.push(ty),
            }
        }
        opened
    }

    /// The item types of a list or a tuple.
    fn items<'t>(&self, ty: &'t Type) -> Vec<&'t Type>
    where
        'm: 't,
    {
        match (&ty.kind, ty.named().map(|id| &self.model[id].body)) {
            (Kind::List(item), _) => vec![item],
            (_, Some(tuple @ Body::Tuple(_))) => tuple.types(),
            _ => Vec::new(),
        }
    }

    fn keep_whole(&mut self, ty: &Type) {
        let Some(id) = ty.innermost().named().filter(|id| !self.whole.contains(id)) else { return };
        for id in self.model.reachable([id]) {
            self.whole.insert(id);
            // Money stays `Money`: it has no room for more, and no rule has a use for more in it.
            self.keep.extend((!is_money(self.model, id)).then_some(id));
        }
    }

    /// Types that may all read one value: each must keep what another declares.
    fn compare(&mut self, types: Vec<&'m Type>, depth: usize) {
        if types.len() < 2 || types.iter().all(|ty| ty.kind == types[0].kind) {
            return;
        }
        let types = self.open(types);
        let mut ids = types.iter().filter_map(|ty| ty.named()).collect_vec();
        ids.order_by(DefId::cmp);
        let is_free_form = |ty: &&Type| match &ty.kind {
            Kind::Any => self.model.json_type(ty).is_none_or(|own| own >= JsonType::Array),
            Kind::Map(_) => true,
            _ => self.model.as_struct(ty).is_some_and(|object| object.extra.is_some()),
        };
        let objects = types.iter().filter_map(|ty| Some((ty.named()?, self.model.as_struct(ty)?))).collect_vec();
        let may_be_object =
            types.iter().filter(|ty| self.model.json_type(ty).is_none_or(|own| own == JsonType::Object)).count();
        if depth > MAX_NESTING / 8 || (may_be_object > 1 && types.iter().any(is_free_form)) {
            return types.iter().for_each(|ty| self.keep_whole(ty));
        }
        if ids.len() == types.len() && !self.compared.insert(ids) {
            return;
        }
        let fields = objects.iter().flat_map(|(_, object)| &object.fields);
        let by_key = grouped(fields.map(|field| (&field.name, &field.ty)).collect_vec());
        self.keep.extend(objects.iter().filter(|(_, object)| object.fields.len() < by_key.len()).map(|(id, _)| *id));
        by_key.into_iter().for_each(|(_, types)| self.compare(types, depth + 1));
        self.compare(types.iter().flat_map(|ty| self.items(ty)).collect_vec(), depth + 1);
    }

    fn apply(&mut self, rules: &[Rule], ty: &Type) {
        for rule in rules {
            match rule {
                Rule::UniqueItems => self.items(ty).into_iter().for_each(|item| self.keep_whole(item)),
                Rule::MinProperties(_) => self.keep.extend(ty.named()),
                Rule::RequiredAny(sets) => self.keep_keys(ty, sets.iter().flatten().map(String::as_str)),
                Rule::DependentRequired(_, keys) => self.keep_keys(ty, keys.iter().map(String::as_str)),
                Rule::Satisfies(residual) => self.examine(&residual.schema, &residual.schema, ty, 0),
                _ => {}
            }
        }
    }

    fn keep_keys<'k>(&mut self, ty: &Type, mut keys: impl Iterator<Item = &'k str>) {
        let lacks_one = self.model.as_struct(ty).is_some_and(|object| keys.any(|key| object.field(key).is_none()));
        self.keep.extend(ty.named().filter(|_| lacks_one));
    }

    /// Keeps whatever `schema`, a part of `document`, may look at in a value of `ty`.
    fn examine(&mut self, document: &Spanned, schema: &Spanned, ty: &Type, depth: usize) {
        for ty in self.open(vec![ty]) {
            if depth > MAX_NESTING / 4 {
                self.keep_whole(ty);
            } else if ty.innermost().named().is_some()
                && ty.named().is_none_or(|id| self.examined.insert((id, schema.clone())))
            {
                schema.members().iter().for_each(|member| self.examine_keyword(document, member, ty, depth + 1));
            }
        }
    }

    fn examine_keyword(&mut self, document: &Spanned, Member { key, value, .. }: &Member, ty: &Type, depth: usize) {
        let keys = value.members().iter().map(|member| member.key.as_str());
        let subschemas = value.one_or_many();
        match key.as_str() {
            "allOf" | "anyOf" | "oneOf" | "not" | "if" | "then" | "else" => {
                subschemas.iter().for_each(|inner| self.examine(document, inner, ty, depth))
            }
            "$ref" => match value.as_str().and_then(|text| document.at(text.strip_prefix('#')?)) {
                Some(target) => self.examine(document, target, ty, depth),
                None => self.keep_whole(ty),
            },
            "required" => self.keep_keys(ty, value.items().iter().filter_map(Spanned::as_str)),
            "dependentRequired" => {
                self.keep_keys(ty, keys.chain(value.children().flat_map(Spanned::items).filter_map(Spanned::as_str)))
            }
            "dependentSchemas" => {
                self.keep_keys(ty, keys);
                value.children().for_each(|inner| self.examine(document, inner, ty, depth));
            }
            "properties" => {
                self.keep_keys(ty, keys);
                for member in value.members() {
                    let field = self.model.as_struct(ty).and_then(|object| {
                        object
                            .field(&member.key)
                            .map(|field| &field.ty)
                            .or(object.extra.as_ref().map(|extra| &extra.ty))
                    });
                    let inner = if let Kind::Map(values) = &ty.kind { Some(&**values) } else { field };
                    inner.into_iter().for_each(|inner| self.examine(document, &member.value, inner, depth));
                }
            }
            "items" | "prefixItems" | "contains" | "unevaluatedItems" => {
                self.items(ty)
                    .into_iter()
                    .for_each(|item| subschemas.iter().for_each(|inner| self.examine(document, inner, item, depth)));
            }
            "minProperties" | "maxProperties" | "propertyNames" => self.keep.extend(ty.named()),
            "const"
            | "enum"
            | "uniqueItems"
            | "patternProperties"
            | "additionalProperties"
            | "unevaluatedProperties" => self.keep_whole(ty),
            _ => {}
        }
    }
}
