//! Pairing the object or array variants of two unions: by their tags, or else by likeness.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap, HashSet};

use event_contracts_codegen::model::{Field, JsonType, Notes, Presence, Union};
use serde_json::Value;

use super::candidates::{Choice, Index};
use super::walk::{Position, Target, Walk};
use crate::findings::Side::{self, New, Old};
use crate::findings::{Bump, code};
use crate::rules::ChangeRule;
use crate::shape::{self, Case, Step, Within};

/// The value of each of a union's tags.
type Tags = Vec<Value>;

/// The tagged union that all of `cases` are variants of, and the keys of its tags.
fn tagged_union<'m>(cases: &[Case<'m>]) -> Option<(&'m Union, Vec<&'m str>)> {
    let Within { id, union, .. } = cases.first()?.within?;
    let keys: Vec<_> =
        union.tag.iter().chain(union.joint_tags.iter().map(|(key, _)| key)).map(String::as_str).collect();
    let is_whole = cases.iter().all(|case| case.within.is_some_and(|within| within.id == id));
    (is_whole && !keys.is_empty() && cases[0].json_type == JsonType::Object).then_some((union, keys))
}

/// A producer that gives a tag a default fills it in, as pydantic does.
pub fn is_always_written(tag: &Field) -> bool {
    tag.presence == Presence::Required || tag.notes.default.is_some()
}

/// A union that old readers choose in by its tags, and what they know of each of those.
struct Known<'m> {
    union: &'m Union,
    tags: Vec<(HashSet<&'m Value>, BTreeSet<JsonType>)>,
}

impl<'m> Known<'m> {
    fn of(union: &'m Union, tags: usize) -> Self {
        let known = |at: usize| {
            let joint = union.joint_tags.get(at).into_iter().flat_map(|(_, values)| values);
            let values = joint.chain(union.variants.iter().flat_map(|variant| &variant.tags));
            (values.clone().collect(), values.map(JsonType::of).collect())
        };
        Self { union, tags: (0..tags).map(known).collect() }
    }
}

fn shown(tags: &Tags) -> String {
    Vec::from_iter(tags.iter().map(code)).join(" with ")
}

impl<'m> Walk<'_, 'm> {
    pub fn variants(&mut self, place: Position<'m>, cases: [&[Case<'m>]; 2]) {
        let unions = cases.map(tagged_union);
        if let [Some((old, _)), Some((new, _))] = unions
            && old.closed != new.closed
        {
            self.openness(place, new.closed);
        }
        for (side, (union, keys)) in Side::BOTH.into_iter().filter_map(|side| Some((side, unions[side].as_ref()?))) {
            if let [Some(old), Some(new)] = Side::BOTH.map(|side| self.by_tags(side, cases[side], keys)) {
                return self.tagged(place, keys, [old, new], (side == Old).then_some(*union));
            }
        }
        match unions.map(|union| union.and_then(|(union, _)| union.tag.as_deref())) {
            [Some(old), Some(new)] if cases[New].iter().all(|case| case.field(old).is_none()) => {
                let predicate = format!("was tagged by {}, and is now tagged by {}", code(old), code(new));
                let change = self.report(ChangeRule::TagChanged, place, predicate).breaks(Side::BOTH);
                change.probe(Old, Target::Outside(cases[Old].to_vec(), Vec::new()));
                change.probe(New, Target::Outside(cases[New].to_vec(), Vec::new()));
            }
            _ => self.untagged(place, cases),
        }
    }

    pub fn openness(&mut self, place: Position<'m>, is_closed: bool) {
        let predicate = if is_closed { "is now closed to unknown values" } else { "is now open to unknown values" };
        self.report(ChangeRule::OpennessChanged, place, predicate).breaks([if is_closed { New } else { Old }]);
    }

    /// Each case under its values for `keys`, if every case lists those.
    fn by_tags<'c>(&self, side: Side, cases: &'c [Case<'m>], keys: &[&str]) -> Option<Vec<(Tags, &'c Case<'m>)>> {
        let mut tagged = Vec::new();
        for case in cases {
            let values = keys.iter().map(|key| {
                let field = case.field(key).filter(|field| field.presence != Presence::Conditional)?;
                let [tag] = &shape::cases(self.models.models[side], &field.ty)[..] else { return None };
                Some(Vec::from_iter(tag.listed()?.values.into_iter().map(|(value, _)| value)))
            });
            match &values.collect::<Option<Vec<_>>>()?[..] {
                [values] => tagged.extend(values.iter().map(|value| (vec![value.clone()], case))),
                several if several.iter().all(|values| values.len() == 1) => tagged.push((several.concat(), case)),
                _ => return None,
            }
        }
        // Variants that share a value are told apart by something else.
        let distinct: HashSet<_> = tagged.iter().map(|(tags, _)| tags).collect();
        (distinct.len() == tagged.len()).then_some(tagged)
    }

    /// `read_by` is the old union, if its readers choose by these keys.
    fn tagged(
        &mut self,
        place: Position<'m>,
        keys: &[&str],
        tagged: [Vec<(Tags, &Case<'m>)>; 2],
        read_by: Option<&'m Union>,
    ) {
        let by_tags =
            tagged.each_ref().map(|own| own.iter().map(|(tags, case)| (tags, *case)).collect::<HashMap<_, _>>());
        let holding = |case: &Case<'m>, tags: &Tags| Target::Holding(case.clone(), keys[0].to_owned(), tags[0].clone());
        for (tags, old) in tagged[Old].iter().filter(|(tags, _)| !by_tags[New].contains_key(tags)) {
            let predicate = format!("lost the variant {}", shown(tags));
            self.report(ChangeRule::VariantRemoved, place, predicate).breaks([New]).probe(Old, holding(old, tags));
        }
        let (sole_key, mut pairs) = (Some(keys[0]).filter(|_| keys.len() == 1), Vec::new());
        let known = read_by.filter(|union| union.is_open()).map(|union| Known::of(union, keys.len()));
        for (tags, new) in &tagged[New] {
            if let Some(old) = by_tags[Old].get(tags) {
                self.variant(place, [old, new], sole_key, &format!("has the variant {}, which ", shown(tags)));
                pairs.push([(*old).clone(), (*new).clone()]);
                continue;
            }
            let place = place.at(new.within.map_or(place.span, |within| within.variant().notes.span));
            let gained = format!("gained the variant {}", shown(tags));
            match self.obstacle(place, known.as_ref(), new, keys, tags) {
                None => drop(self.report(ChangeRule::VariantAdded, place, gained)),
                Some(obstacle) => {
                    let change =
                        self.report(ChangeRule::UnreadableVariantAdded, place, format!("{gained}, but {obstacle}"));
                    change.breaks([Old]).probe(New, holding(new, tags)).is_doubtful = true;
                }
            }
        }
        self.pairings.push((place, pairs));
    }

    /// What keeps old readers from reading a new variant as `Other`.
    fn obstacle(
        &self,
        place: Position<'m>,
        old: Option<&Known<'m>>,
        new: &Case<'m>,
        keys: &[&str],
        tags: &Tags,
    ) -> Option<&'static str> {
        let Some(Known { union: old, tags: known }) = old else { return Some("old readers take no unknown tag") };
        if known.iter().zip(tags).any(|((_, types), tag)| !types.contains(&JsonType::of(tag))) {
            return Some("its tag is of another type");
        }
        if known.iter().zip(tags).all(|((values, _), tag)| values.contains(tag)) {
            return Some("old readers know each of its tags, and refuse them together");
        }
        if !keys.iter().all(|key| new.field(key).is_some_and(is_always_written)) {
            return Some("its tag is neither required nor has a default");
        }
        let common = old.common.as_ref()?;
        let [shared] = &shape::cases(self.models.models[Old], common)[..] else { return None };
        let takes = |(key, value): (&&str, _)| {
            shared.field(key).is_none_or(|tag| self.models.readers[Old].check_value(&tag.ty, value).is_ok())
        };

        // A new variant has all of the new shared part, so it is enough that old readers take that.
        let own = new.within.and_then(|within| within.union.common.as_ref());
        let own = own.and_then(|own| shape::cases(self.models.models[New], own).pop());
        let is_taken = |new: &Case<'m>| {
            let changes = self.in_full(place, [shared, new], keys[0]);
            changes.iter().all(|change| change.rule.weight() < Bump::Major || !change.breaks.contains(&Old))
        };
        let is_read = keys.iter().zip(tags).all(takes) && own.iter().chain([new]).any(is_taken);
        (!is_read).then_some("it breaks what all the old variants share")
    }

    fn variant(&mut self, place: Position<'m>, cases: [&Case<'m>; 2], tag: Option<&str>, subject: &str) {
        // A field's notes take in those of its definition; a variant's or an item's do not.
        let is_item = self.route(place).next().is_some_and(|hop| !matches!(hop.step, Some(Step::Key(_))));
        let notes = cases.map(|case| {
            let own = case.within.map(|within| &within.variant().notes);
            let defined = case.definition.map(|definition| &definition.notes).filter(|_| is_item || own.is_some());
            Some(Notes {
                deprecated: own.iter().chain(&defined).any(|notes| notes.deprecated),
                ..own.or(defined)?.clone()
            })
        });
        if let [Some(old), Some(new)] = &notes {
            self.notes(place.at(new.span), if cases[New].within.is_some() { subject } else { "" }, [old, new]);
        }
        self.variant_annotations(place, cases.map(std::slice::from_ref));
        self.containers(place, cases, tag);
    }

    fn untagged(&mut self, place: Position<'m>, cases: [&[Case<'m>]; 2]) {
        let distance = |walk: &Self, [old, new]: [usize; 2]| walk.distance(place, [&cases[Old][old], &cases[New][new]]);
        let count = cases.map(<[_]>::len);
        let in_order = (0..count[Old].min(count[New])).map(|at| [at, at]);
        let mut pairs: Vec<_> = in_order.filter(|&pair| count == [1, 1] || distance(self, pair) == (0, 0)).collect();
        let unpaired = |pairs: &[[usize; 2]], side: Side| {
            let paired: HashSet<_> = pairs.iter().map(|pair| pair[side]).collect();
            Vec::from_iter((0..count[side]).filter(|at| !paired.contains(at)))
        };
        // Each variant is tried only with the few on the other side that are most like it.
        let (models, indexes) = (self.models.models, [OnceCell::new(), OnceCell::new()]);
        let likely_pairs = |side: Side, at: usize| {
            let (other, choice) =
                (side.other(), |case: &Case<'m>| Choice { cases: vec![case.clone()], selectors: Vec::new() });
            let index =
                indexes[other].get_or_init(|| Index::new(models[other], cases[other].iter().map(choice).collect()));
            let alike = index.most_like(models[side], &cases[side][at], at).into_iter();
            alike.map(move |other| if side == Old { [at, other] } else { [other, at] })
        };
        let mut is_free = Side::BOTH.map(|side| HashSet::<_>::from_iter(unpaired(&pairs, side)));
        let likely = unpaired(&pairs, New).into_iter().flat_map(|new| likely_pairs(New, new));
        let mut likely: Vec<_> = likely.filter(|pair| is_free[Old].contains(&pair[Old])).collect();
        likely.sort_by_cached_key(|&pair| (distance(self, pair), pair[Old].abs_diff(pair[New]), pair));
        for pair @ [old, new] in likely {
            if is_free[Old].contains(&old) && is_free[1].remove(&new) {
                is_free[0].remove(&old);
                pairs.push(pair);
            }
        }
        pairs.extend(unpaired(&pairs, Old).into_iter().zip(unpaired(&pairs, New)).map(<[_; 2]>::from));
        for side in Side::BOTH {
            for at in unpaired(&pairs, side) {
                // Two variants may be one on the other side.
                let twin = likely_pairs(side, at).min_by_key(|&pair| distance(self, pair));
                match twin.filter(|&pair| distance(self, pair).0 == 0) {
                    Some(pair) => pairs.push(pair),
                    None => self.lone_variant(place, side, &cases[side][at]),
                }
            }
        }
        let pairs: Vec<_> =
            pairs.iter().map(|&[old, new]| [cases[Old][old].clone(), cases[New][new].clone()]).collect();
        pairs.iter().for_each(|pair| self.variant(place, pair.each_ref(), None, "has a variant that "));
        self.pairings.extend((count != [1, 1]).then_some((place, pairs)));
    }

    fn lone_variant(&mut self, place: Position<'m>, side: Side, case: &Case<'m>) {
        let names: Vec<_> = case.fields().iter().take(4).map(|field| code(&field.name)).collect();
        let with = if names.is_empty() { String::new() } else { format!(" with {}", names.join(", ")) };
        let what = format!("an untagged {} variant{with}", case.json_type.name());
        let change = match (side, case.within) {
            (Old, _) => self.report(ChangeRule::VariantRemoved, place, format!("lost {what}")),
            (New, within) => {
                let place = place.at(within.map_or(place.span, |within| within.variant().notes.span));
                self.report(ChangeRule::UnreadableVariantAdded, place, format!("gained {what}"))
            }
        };
        change.breaks([side.other()]).probe(side, Target::Outside(vec![case.clone()], Vec::new())).is_doubtful =
            side == New;
    }
}
