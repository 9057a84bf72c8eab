//! Edits after which the two sides take one value for different variants of a union.
//!
//! Where a required tag does not rule that out, values of each variant are put to both readers.

use std::collections::{HashMap, HashSet};

use event_contracts_base::pointer;
use event_contracts_codegen::model::{Body, DefId, Field, Model, Presence, Type, Variant, bare_text};
use serde_json::Value;

use super::candidates::{Choice, FEW, Index, TooAlike};
use super::objects::written_rest;
use super::unions::is_always_written;
use super::walk::Walk;
use crate::findings::Side::{self, New};
use crate::findings::code;
use crate::rules::ChangeRule;
use crate::sample::{Draw, Fill, Sampler, Wish};
use crate::shape::{self, Case, Step, Within};

/// How many random values of a variant are tried, beside those that have one optional field each. A union with more
/// than [`FEW`] variants gets fewer.
const RANDOM_VALUES: usize = 48;
const FEWEST_RANDOM_VALUES: usize = 4;

/// How far below a variant an edit is looked for. Samples have no optional fields further down.
const MAX_DISTANCE: usize = 4;

impl<'m> Walk<'_, 'm> {
    pub fn ambiguities(&mut self, samplers: [&'m Sampler<'_>; 2]) {
        if self.pairings.is_empty() {
            return;
        }
        let near_an_edit = self.near_an_edit();
        let may_differ = |[old, new]: &[Case; 2]| {
            let choice =
                |case: &Case| case.within.map(|own| (own.at, own.union.variants.len(), own.union.narrowed_by.clone()));
            choice(old) != choice(new)
                || old.rules != new.rules
                || new.ty.named().is_none_or(|id| near_an_edit.contains(&id))
        };
        let mut pairings = self.pairings.clone();
        pairings.retain(|(_, pairs)| pairs.iter().any(may_differ) && !are_told_by_keys(pairs));
        for (place, pairs) in pairings {
            let (predicate, reader) = match confusion(samplers, &pairs) {
                Ok(None) => continue,
                Ok(Some((writer, value))) => {
                    let (when, reader) = (if writer == New { "may now be" } else { "could be" }, writer.other());
                    (
                        format!("{when} {}, which {} readers take for another variant", code(value), reader.name()),
                        Some(reader),
                    )
                }
                Err(TooAlike) => ("has too many similar variants to try each against the others".to_owned(), None),
            };
            self.report(ChangeRule::VariantsAlike, place, predicate).breaks(reader).is_doubtful = reader.is_none();
        }
    }

    /// The new definitions that differ from their old selves, and those that hold one within [`MAX_DISTANCE`].
    fn near_an_edit(&self) -> HashSet<DefId> {
        let [old, new] = self.models.models;
        let pairs: HashSet<_> = self.counterparts.iter().collect();
        let edited = pairs.iter().filter(|pair| outline(&old[pair[0]].body) != outline(&new[pair[1]].body));
        let mut near: HashSet<_> = edited.map(|pair| pair[New]).collect();
        for _ in 0..MAX_DISTANCE {
            let holds_one = |id: &DefId| {
                new[*id].body.types().iter().filter_map(|ty| ty.innermost().named()).any(|inner| near.contains(&inner))
            };
            near.extend(Vec::from_iter(pairs.iter().map(|pair| pair[New]).filter(holds_one)));
        }
        near
    }
}

/// The first value that the two sides take for different variants, and the side that writes it.
fn confusion<'m>(samplers: [&'m Sampler<'_>; 2], pairs: &[[Case<'m>; 2]]) -> Result<Option<(Side, Value)>, TooAlike> {
    let is_paired: HashSet<_> =
        pairs.iter().map(|pair| pair.each_ref().map(|case| case.within.map(|own| own.at))).collect();
    let (mut indexes, mut tried) = ([HashMap::new(), HashMap::new()], HashSet::new());
    let random_values = (RANDOM_VALUES * FEW / pairs.len()).clamp(FEWEST_RANDOM_VALUES, RANDOM_VALUES);
    for writer in Side::BOTH {
        for pair in pairs.iter().filter(|pair| !pair.iter().all(is_told_by_tag)) {
            let unions = pair.each_ref().map(|case| case.within.map(|within| within.id));
            for value in values(samplers[writer], &pair[writer], random_values) {
                // Variants that are alike give the same values.
                if !tried.insert((unions, value.to_string())) {
                    continue;
                }
                let mut candidates = [None, None];
                for (side, within) in Side::BOTH.into_iter().filter_map(|side| Some((side, pair[side].within?))) {
                    let index =
                        indexes[side as usize].entry(within.id).or_insert_with(|| index(samplers[side].model, within));
                    candidates[side as usize] = Some((within.id, index.candidates(&value, Some(within.at), false)?));
                }
                if candidates.iter().flatten().all(|(_, own)| own.len() == 1) {
                    continue;
                }
                let read = Side::BOTH.map(|side| match &candidates[side] {
                    Some((union, candidates)) => {
                        samplers[side].reader.variant_among(*union, candidates, &value).map(Some)
                    }
                    None => Some(None),
                });
                // A refusal is reported by another finding.
                if matches!(read, [Some(old), Some(new)] if !is_paired.contains(&[old, new])) {
                    return Ok(Some((writer, value)));
                }
            }
        }
    }
    Ok(None)
}

fn index<'m>(model: &'m Model, Within { union, .. }: Within<'m>) -> Index<'m> {
    let tag = union.tag.as_ref().or(union.narrowed_by.as_ref()).map(|key| pointer::step(key));
    let choice = |variant: &'m Variant| {
        let values = model.selecting_values(union, variant);
        let selectors = values.iter().filter_map(|value| Some((tag.clone()?, bare_text(value)))).collect();
        Choice { cases: shape::cases(model, &variant.ty), selectors }
    };
    Index::new(model, union.variants.iter().map(choice).collect())
}

/// What a reader goes by in one definition, apart from the definitions that it holds.
fn outline(body: &Body) -> String {
    let layers = body.types().into_iter().flat_map(Type::layers);
    let types = Vec::from_iter(layers.map(|ty| (std::mem::discriminant(&ty.kind), ty.nullable, &ty.rules)));
    let members = match body {
        Body::Struct(object) => {
            let fields =
                Vec::from_iter(object.fields.iter().map(|field| (&field.name, field.presence, field.filled_default())));
            format!("{fields:?} {:?}", object.extra.as_ref().map(|extra| &extra.patterns))
        }
        Body::Enum(listed) => {
            format!("{:?} {}", Vec::from_iter(listed.values.iter().map(|(value, _)| value)), listed.closed)
        }
        _ => String::new(),
    };
    format!("{members} {types:?} {:?}", body.rules())
}

fn is_told_by_tag(case: &Case) -> bool {
    case.within.and_then(|within| case.field(within.union.tag.as_ref()?)).is_some_and(is_always_written)
}

/// Whether each variant requires a key that no other writes, so that none can take another's values.
fn are_told_by_keys(pairs: &[[Case; 2]]) -> bool {
    let mut writers = HashMap::<_, usize>::new();
    for pair in pairs {
        let keys: HashSet<_> = pair.iter().flat_map(Case::fields).map(|field| &field.name).collect();
        keys.into_iter().for_each(|key| *writers.entry(key).or_default() += 1);
    }
    let is_own = |field: &Field| {
        field.presence == Presence::Required && field.notes.default.is_none() && writers[&field.name] == 1
    };
    // A rule or a rest may make a producer write keys that are not fields.
    pairs
        .iter()
        .flatten()
        .all(|case| case.rules.is_empty() && written_rest(case).is_none() && case.fields().iter().any(is_own))
}

/// The least value, the least with each value of each field, the fullest, and random ones.
fn values<'m>(sampler: &'m Sampler<'_>, case: &Case<'m>, random: usize) -> Vec<Value> {
    // A producer in another language may leave out a tag that is optional.
    let lacking = case.within.and_then(|within| within.union.tag.clone()).filter(|_| !is_told_by_tag(case));
    let wish = |holding| Wish { holding, lacking: lacking.clone(), ..Wish::default() };
    let (mut draw, mut found) = (Draw::new(sampler, 0, Fill::Least), Vec::new());
    found.extend(draw.case(case, "", &wish(None)));
    for field in case.fields().iter().filter(|field| Some(&field.name) != lacking.as_ref()) {
        for inner in shape::cases(sampler.model, &field.ty).into_iter().take(FEW) {
            draw.fill = Fill::All;
            let own = match inner.listed() {
                Some(listed) => listed.values.into_iter().map(|(value, _)| value).collect(),
                None if field.presence == Presence::Required && !inner.is_container() => continue,
                None => Vec::from_iter(draw.case(&inner, &field.name, &Wish::default())),
            };
            draw.fill = Fill::Least;
            let held = own.into_iter().map(|value| wish(Some((Step::Key(field.name.clone()), value))));
            found.extend(held.filter_map(|wish| draw.case(case, "", &wish)));
        }
    }
    for fill in [Fill::All].into_iter().chain(std::iter::repeat_n(Fill::Random, random)) {
        draw.fill = fill;
        found.extend(draw.case(case, "", &wish(None)));
    }
    found
}
