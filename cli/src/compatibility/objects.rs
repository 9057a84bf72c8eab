//! The fields of two objects, and the keys that they declare by pattern or as a rest.

use std::collections::HashMap;
use std::rc::Rc;

use event_contracts_codegen::model::{Extra, Field, JsonType, Kind, Pattern, Presence, Rule, Type};
use fastrand::Rng;

use super::walk::{Position, Target, Walk};
use crate::findings::Side::{self, New, Old};
use crate::findings::{Bump, code};
use crate::rules::ChangeRule;
use crate::sample::speaks_of;
use crate::sample::text::{Found, Texts};
use crate::shape::{self, Case, Rest, Step};

/// The headers of a message that declares none: an object that has no fields yet.
pub fn no_headers() -> &'static Type {
    thread_local! {
        static TYPE: &'static Type =
            Box::leak(Box::new(Type { rules: vec![Rule::Types(vec![JsonType::Object])], ..Type::of(Kind::Any) }));
    }
    TYPE.with(|ty| *ty)
}

/// The rest of an object, where producers are meant to write one.
///
/// Beside fields, `additionalProperties: true` says no more than its absence does.
pub fn written_rest<'m>(case: &Case<'m>) -> Option<Rest<'m>> {
    let has_fields = case.definition.is_some() || case.ty == no_headers();
    let says_nothing = |rest: &Rest| has_fields && rest.patterns.is_empty() && shape::is_any(rest.ty);
    case.rest().filter(|rest| !says_nothing(rest))
}

/// The two types of each old pattern, if the new object has all of those, and its others match none of their keys.
fn same_patterns<'m>(cases: [&Case<'m>; 2]) -> Option<Vec<[&'m Type; 2]>> {
    let new = cases[New].extra().filter(|extra| !extra.patterns.is_empty())?;
    let Some(old) = cases[Old].extra() else { return cases[Old].definition.map(|_| Vec::new()) };
    let overlap = |patterns: [&Rc<Pattern>; 2]| {
        let both = Texts::under(&patterns.map(|pattern| Rule::Matches(pattern.clone())));
        !matches!(both.outside(&[], &mut Rng::with_seed(0)), Found::Nothing)
    };
    let mut added = new.patterns.iter().filter(|pattern| !old.patterns.contains(pattern));
    // Where `allOf` gives a pattern twice, its types hold together.
    let is_repeated =
        |extra: &Extra| extra.patterns.iter().enumerate().any(|(at, own)| extra.patterns[..at].contains(own));
    if old.patterns.is_empty()
        || is_repeated(old)
        || is_repeated(new)
        || added.any(|own| old.patterns.iter().any(|other| overlap([own, other])))
    {
        return None;
    }
    let types = |(pattern, ty)| Some([ty, &new.pattern_types[new.patterns.iter().position(|own| own == pattern)?]]);
    old.patterns.iter().zip(&old.pattern_types).map(types).collect()
}

fn is_required(field: &Field) -> bool {
    field.presence == Presence::Required
}

impl<'m> Walk<'_, 'm> {
    pub fn objects(&mut self, place: Position<'m>, cases: [&Case<'m>; 2], tag: Option<&str>) {
        let by_pattern = same_patterns(cases);
        let mut own = cases.map(|case| [case.clone()]);
        // The types of the patterns say all that this rule does.
        let is_for_patterns =
            |rule: &Rule| matches!(rule, Rule::Satisfies(residual) if residual.keyword == "patternProperties");
        own.iter_mut()
            .flatten()
            .for_each(|case| case.rules.retain(|rule| by_pattern.is_none() || !is_for_patterns(rule)));
        self.rules(place, [&own[Old], &own[New]]);

        let by_name =
            cases.map(|case| case.fields().iter().map(|field| (&*field.name, field)).collect::<HashMap<_, _>>());
        let alone = Side::BOTH.map(|side| {
            let is_alone = |field: &&Field| !by_name[side.other()].contains_key(&*field.name);
            cases[side].fields().iter().filter(is_alone).collect::<Vec<_>>()
        });
        match (&alone[Old][..], &alone[New][..]) {
            (&[old], &[new]) if self.is_renamed(place, [old, new]) => self.renamed(place, cases, [old, new]),
            (removed, added) => {
                removed.iter().for_each(|field| self.removed(place, cases, field));
                added.iter().for_each(|field| self.added(place, cases, field));
            }
        }
        for new in cases[New].fields() {
            if let Some(old) = by_name[Old].get(&*new.name) {
                self.fields(place.at(new.notes.span), cases, [old, new], tag == Some(&new.name));
            }
        }
        self.rests(place, cases, by_pattern);
    }

    fn fields(&mut self, place: Position<'m>, cases: [&Case<'m>; 2], [old, new]: [&'m Field; 2], is_tag: bool) {
        if is_required(old) != is_required(new) {
            let (rule, predicate, writer) = match is_required(new) {
                true => (ChangeRule::MadeRequired, "is now required", Old),
                false => (ChangeRule::MadeOptional, "is now optional", New),
            };
            let lacking = Target::Lacking(cases[writer].clone(), new.name.clone());
            self.report(rule, place, predicate).field(&new.name).breaks([writer.other()]).probe(writer, lacking);
        }
        // An enum of one value becomes a constant when it comes to be a tag.
        let spells = |side: Side, listing: &Field, constant: &Field| {
            let listed = self.models.models[side].as_enum(&listing.ty).map(|listed| &listed.values[..]);
            matches!((listed, &constant.fixed_value), (Some([(value, _)]), Some(marker)) if value == marker)
        };
        let types =
            if is_tag || spells(Old, old, new) || spells(New, new, old) { [shape::ANY; 2] } else { [&old.ty, &new.ty] };
        let inner = self.enter(place, cases, Some(Step::Key(new.name.clone())), types);
        self.notes(inner, "", [&old.notes, &new.notes]);
        self.defaults(inner, [old.notes.default.as_ref(), new.notes.default.as_ref()]);
    }

    fn is_renamed(&self, place: Position<'m>, [old, new]: [&'m Field; 2]) -> bool {
        let is_same_type = || {
            let changes = self.trial(place, |trial, _| trial.run(Position::root([&old.ty, &new.ty], place.span)));
            changes.iter().all(|change| change.rule.weight() < Bump::Major)
        };
        let is_alike = old.presence == new.presence && old.notes.description == new.notes.description;
        self.limit.is_none() && is_alike && !old.ty.is_never() && is_same_type()
    }

    fn renamed(&mut self, place: Position<'m>, cases: [&Case<'m>; 2], fields: [&'m Field; 2]) {
        let predicate = format!("is gone, and {} is new", code(&fields[New].name));
        let change = self.report(ChangeRule::FieldRenamed, place.at(fields[New].notes.span), predicate);
        change.field(&fields[Old].name).breaks(Side::BOTH);
        for reader in Side::BOTH.into_iter().filter(|&side| is_required(fields[side])) {
            change.probe(reader.other(), Target::Lacking(cases[reader.other()].clone(), fields[reader].name.clone()));
        }
    }

    fn removed(&mut self, place: Position<'m>, cases: [&Case<'m>; 2], field: &'m Field) {
        if field.ty.is_never() {
            return self.shadowed(place, cases, field, New);
        }
        let change = self.report(ChangeRule::FieldRemoved, place, "was removed").field(&field.name).breaks([Old]);
        if is_required(field) {
            change.probe(New, Target::Lacking(cases[New].clone(), field.name.clone()));
        }
    }

    fn added(&mut self, place: Position<'m>, cases: [&Case<'m>; 2], field: &'m Field) {
        let place = place.at(field.notes.span);
        let is_filled = |default| self.models.readers[New].check_value(&field.ty, default).is_ok();
        if is_required(field) && !field.filled_default().is_some_and(is_filled) {
            let predicate = match field.notes.default {
                None => "is new and required, and has no default",
                Some(_) => "is new and required, and readers cannot fill in its default",
            };
            let lacking = Target::Lacking(cases[Old].clone(), field.name.clone());
            self.report(ChangeRule::RequiredFieldAdded, place, predicate)
                .field(&field.name)
                .breaks([New])
                .probe(Old, lacking);
        } else if !field.ty.is_never() {
            let predicate = if is_required(field) { "was added, with a default" } else { "was added, as optional" };
            self.report(ChangeRule::FieldAdded, place, predicate).field(&field.name);
        }
        self.shadowed(place, cases, field, Old);
    }

    /// Compares a field that only one side has with what the `other` side allows under that key, if it allows anything.
    fn shadowed(&mut self, place: Position<'m>, cases: [&Case<'m>; 2], field: &'m Field, other: Side) {
        let in_rest = written_rest(cases[other]).and(cases[other].rest_for(&field.name));
        if let Some(ty) =
            in_rest.or_else(|| self.is_mentioned(place, other, cases[other], &field.name).then_some(shape::ANY))
        {
            let types = Side::BOTH.map(|side| if side == other { ty } else { &field.ty });
            self.enter(place, cases, Some(Step::Key(field.name.clone())), types);
        }
    }

    /// Whether a rule of this object, or of one around it, speaks of a key that it has no field for.
    fn is_mentioned(&self, place: Position<'m>, side: Side, case: &Case<'m>, key: &str) -> bool {
        let mut path = Vec::new();
        speaks_of(&case.rules, &path, key)
            || self.route(place).any(|hop| {
                path.push(hop.step.as_ref());
                speaks_of(&hop.holders[side].rules, &path, key)
            })
    }

    fn rests(&mut self, place: Position<'m>, cases: [&Case<'m>; 2], by_pattern: Option<Vec<[&'m Type; 2]>>) {
        let is_typed = |rest: &Rest| !shape::is_any(rest.ty) || !rest.patterns.is_empty();
        let typed = cases.map(|case| written_rest(case).filter(is_typed));
        // If one side gives its rest a type, it matters that the other side may write anything there.
        let rests = cases.map(Case::rest);
        let keys = |rest: Option<Rest>| match rest.map(|rest| rest.patterns) {
            None => Vec::new(),
            Some([]) => vec![Texts::under([])],
            Some(patterns) => patterns.iter().map(Texts::matching).collect(),
        };
        let has_more_keys = |side: Side| {
            let others = keys(rests[side.other()]);
            typed[side].map(|rest| rest.patterns) != typed[side.other()].map(|rest| rest.patterns)
                && keys(rests[side])
                    .iter()
                    .any(|own| !matches!(own.outside(&others, &mut Rng::with_seed(0)), Found::Nothing))
        };
        if typed[Old].is_some() && has_more_keys(Old) {
            self.report(ChangeRule::FieldRemoved, place, "is no longer declared for some keys")
                .field("*")
                .breaks([Old]);
        }
        if typed[New].is_some() && has_more_keys(New) {
            self.report(ChangeRule::FieldAdded, place, "is declared for more keys").field("*");
        }
        let whole = rests[Old].zip(rests[New]).map(|(old, new)| [old.ty, new.ty]);
        for types in by_pattern.unwrap_or(Vec::from_iter(whole)) {
            self.enter(place, cases, None, types);
        }
    }
}
