//! Which of many types may fit an object best, so that it need not be read as each of them.
//!
//! Readers choose the type that takes the value and knows most of it. So a type is a candidate only if the value has
//! the keys and constants that the type requires, and the type knows as much of it as the value's own type does.

mod facts;

use std::cell::Cell;
use std::collections::{HashMap, HashSet};

use event_contracts_base::pointer;
use event_contracts_codegen::model::{JsonType, Model, bare_text};
use serde_json::Value;

pub use self::facts::is_large_union;
use self::facts::{Fact, Place, ROOT, children, facts_of_type, inside, places, unknowns};
use crate::shape::Case;

/// With no more types than this, each is a candidate.
pub const FEW: usize = 16;

/// How many candidates one index may give in all, beyond [`FEW`] for each value.
const LIMIT: usize = 1_000_000;
/// How many types can be ruled out in the time that it takes to read a value as one.
const LOOKS_PER_READ: usize = 16;

/// One of the types of an index.
pub struct Choice<'m> {
    pub cases: Vec<Case<'m>>,
    /// The JSON Pointer and the text of each tag or type constant.
    pub selectors: Vec<(String, String)>,
}

/// The types are so many and so alike that the limit was reached.
pub struct TooAlike;

pub struct Index<'m> {
    model: &'m Model,
    choices: Vec<Choice<'m>>,
    /// The types that declare each fact, in order.
    declared_by: HashMap<u64, Vec<usize>>,
    /// What each type requires of a value.
    required: Vec<Vec<u64>>,
    /// Each type under the rarest fact that it requires.
    required_by: HashMap<u64, Vec<usize>>,
    work: Cell<usize>,
}

/// The types in any of some ordered lists.
#[derive(Clone, Default)]
struct Types<'i>(Vec<&'i [usize]>);

impl<'i> Types<'i> {
    fn len(&self) -> usize {
        self.0.iter().map(|list| list.len()).sum()
    }

    fn has(&self, at: usize) -> bool {
        self.0.iter().any(|list| list.binary_search(&at).is_ok())
    }

    fn or(&self, other: &Self) -> Self {
        Self([&self.0[..], &other.0].concat())
    }
}

impl<'m> Index<'m> {
    pub fn new(model: &'m Model, choices: Vec<Choice<'m>>) -> Self {
        let (declared_by, required, required_by, work) = Default::default();
        let mut index = Self { model, choices, declared_by, required, required_by, work };
        if index.choices.len() <= FEW {
            return index;
        }
        for (at, Choice { cases, selectors }) in index.choices.iter().enumerate() {
            let (mut declared, required) = facts_of_type(model, cases);
            for (pointer, text) in selectors {
                let place = pointer::keys(pointer).fold(ROOT, |place, key| inside(place, Some(&key)));
                declared.extend([Fact::Selects(text).at(place), Fact::HasSelector.at(place)]);
            }
            for fact in declared {
                let types = index.declared_by.entry(fact).or_default();
                types.extend((types.last() != Some(&at)).then_some(at));
            }
            index.required.push(required);
        }
        let mut counts = HashMap::<_, usize>::new();
        index.required.iter().flatten().for_each(|fact| *counts.entry(*fact).or_default() += 1);
        for (at, required) in index.required.iter().enumerate() {
            let rarest = required.iter().copied().min_by_key(|fact| counts[fact]);
            index.required_by.entry(rarest.unwrap_or(Fact::IsPresent.at(ROOT))).or_default().push(at);
        }
        index
    }

    fn declaring(&self, fact: Fact, place: Place) -> Types<'_> {
        Types(self.declared_by.get(&fact.at(place)).map(Vec::as_slice).into_iter().collect())
    }

    /// The types that a reader may choose for a value of the type at `own`, in order. Without `own`, those that may
    /// take it. With `ranks_refusals`, a type may be chosen although it refuses the value.
    pub fn candidates(&self, value: &Value, own: Option<usize>, ranks_refusals: bool) -> Result<Vec<usize>, TooAlike> {
        let all = || Vec::from_iter(0..self.choices.len());
        if self.choices.len() <= FEW {
            return Ok(all());
        }
        let (mut facts, mut selected) = (HashSet::new(), Vec::new());
        for (place, inner) in places(value, ROOT) {
            facts.extend([Fact::IsPresent.at(place), Fact::Is(JsonType::of(inner)).at(place)]);
            if !inner.is_object() && !inner.is_array() {
                facts.insert(Fact::Equals(inner).at(place));
                let types = self.declaring(Fact::Selects(&bare_text(inner)), place);
                if own.is_some_and(|own| types.len() > 0 && !types.has(own)) {
                    return self.counted(all(), 0);
                }
                // Where every type has a selector, it rules out the others.
                let is_decisive = self.declaring(Fact::HasSelector, place).len() == self.choices.len();
                selected.extend((is_decisive && (types.len() > 0 || own.is_none())).then_some(types));
            }
        }
        let taking = Types(facts.iter().filter_map(|fact| Some(&self.required_by.get(fact)?[..])).collect());
        let unknowns = own.map_or(usize::MAX - 1, |own| unknowns(self.model, &self.choices[own].cases, value));
        let (knowing_values, knowing_keys) = (self.parts(value, true), self.parts(value, false));

        // Each of these holds all the candidates, so only the shortest is gone through.
        let fitting = [lacking_fewer(&knowing_values, unknowns + 1), Some(taking)].into_iter().flatten();
        let may_outrank = ranks_refusals && own.is_some();
        let outranking = lacking_fewer(&knowing_keys, if may_outrank { unknowns } else { 0 });
        let lists = fitting.filter_map(|types| Some(types.or(outranking.as_ref()?))).chain(selected);
        let mut found = lists.min_by_key(Types::len).map_or_else(all, |types| types.0.concat());
        let looks = found.len();
        let lacks = |parts: &[Types], at: usize| parts.iter().filter(|types| !types.has(at)).count();
        found.retain(|&at| {
            let may_take = self.required[at].iter().all(|fact| facts.contains(fact));
            (may_take && lacks(&knowing_values, at) <= unknowns) || (may_outrank && lacks(&knowing_keys, at) < unknowns)
        });
        found.extend(own);
        found.sort_unstable();
        found.dedup();
        self.counted(found, looks)
    }

    fn counted(&self, candidates: Vec<usize>, looks: usize) -> Result<Vec<usize>, TooAlike> {
        self.work.set(self.work.get() + (candidates.len() + looks / LOOKS_PER_READ).saturating_sub(FEW));
        if self.work.get() <= LIMIT { Ok(candidates) } else { Err(TooAlike) }
    }

    /// Cuts an object into parts, and gives the types that may know all of each, the fewest first. A reader counts at
    /// least one unknown for each part that it does not know.
    fn parts(&self, object: &Value, with_values: bool) -> Vec<Types<'_>> {
        let (mut parts, mut pending) = (Vec::new(), vec![(object, ROOT, Types::default())]);
        while let Some((object, place, open)) = pending.pop() {
            let open = open.or(&self.declaring(Fact::AnythingInside, place));
            for (place, member) in children(object, place).filter(|(_, member)| object.is_object() && !member.is_null())
            {
                // A type that lacks an object counts one unknown, whatever that holds.
                if member.is_object() && self.declaring(Fact::Is(JsonType::Object), place).len() == self.choices.len() {
                    pending.push((member, place, open.clone()));
                } else {
                    parts.push(self.knowing_rarest(member, place, &open, with_values));
                }
            }
        }
        parts.sort_by_key(Types::len);
        parts
    }

    /// The types that know the rarest thing in a value. The `open` ones know everything here.
    fn knowing_rarest<'i>(&'i self, value: &Value, place: Place, open: &Types<'i>, with_values: bool) -> Types<'i> {
        let json_type = JsonType::of(value);
        // A key whose value has the wrong type is not counted as unknown.
        let present = self.declaring(Fact::IsPresent, place);
        if !with_values && present.len() > self.declaring(Fact::Is(json_type), place).len() {
            return present.or(open);
        }
        let own = match with_values && !value.is_object() && !value.is_array() {
            true => self.declaring(Fact::Any(json_type), place).or(&self.declaring(Fact::Equals(value), place)),
            false => self.declaring(Fact::Is(json_type), place),
        };
        let below = open.or(&self.declaring(Fact::AnythingInside, place));
        let inner = children(value, place).filter(|(_, inner)| !inner.is_null());
        let inner = inner.map(|(place, inner)| self.knowing_rarest(inner, place, &below, with_values));
        inner.fold(own.or(open), |rarest, other| std::cmp::min_by_key(rarest, other, Types::len))
    }

    /// A few types that share most with a case of another `model`. Of many such, those that are `near` a position.
    pub fn most_like(&self, model: &Model, case: &Case, near: usize) -> Vec<usize> {
        if self.choices.len() <= FEW {
            return Vec::from_iter(0..self.choices.len());
        }
        let (facts, _) = facts_of_type(model, std::slice::from_ref(case));
        let mut lists = Vec::from_iter(facts.iter().filter_map(|fact| self.declared_by.get(fact)));
        lists.sort_by_key(|list| list.len());
        let rare = lists.iter().take_while(|list| list.len() <= FEW).flat_map(|list| list.iter().copied());
        let mut seen = HashSet::new();
        match (Vec::from_iter(rare.filter(|at| seen.insert(*at)).take(FEW)), lists.first()) {
            (rare, Some(list)) if rare.is_empty() => {
                let start = list.partition_point(|at| *at < near).saturating_sub(FEW / 2);
                list[start..].iter().copied().take(FEW).collect()
            }
            (rare, _) => rare,
        }
    }
}

/// A list that has every type which lacks fewer than `count` parts: it knows one of any `count`. `None` for all types.
fn lacking_fewer<'i>(parts: &[Types<'i>], count: usize) -> Option<Types<'i>> {
    Some(parts.get(..count)?.iter().fold(Types::default(), |all, part| all.or(part)))
}
