//! Edits after which the two sides take one value for different variants of a union.
//!
//! Where a required tag does not rule that out, values of each variant are put to both readers.

use std::collections::HashSet;

use event_contracts_codegen::model::{Body, DefId, JsonType, Model, Presence, Type};
use serde_json::Value;

use super::sieve::{FEW, Sieve};
use super::unions::is_always_written;
use super::walk::{Position, Walk};
use crate::findings::Side::{self, New};
use crate::findings::code;
use crate::rules::ChangeRule;
use crate::sample::{Draw, Fill, Sampler, Wish};
use crate::shape::{self, Case, Step};

/// How many random values of a variant are tried, beside those that have one optional field each.
const RANDOM_VALUES: usize = 48;

/// How far below a variant an edit is looked for. Samples have no optional fields further down.
const MAX_DISTANCE: usize = 4;

impl<'m> Walk<'_, 'm> {
    pub fn ambiguities(&mut self, samplers: [&'m Sampler<'_>; 2]) {
        let near_an_edit = self.near_an_edit();
        let may_differ = |[old, new]: &[Case; 2]| {
            let choice =
                |case: &Case| case.within.map(|own| (own.at, own.union.variants.len(), own.union.narrowed_by.clone()));
            choice(old) != choice(new)
                || old.rules != new.rules
                || new.ty.named().is_none_or(|id| near_an_edit.contains(&id))
        };
        let mut pairings = self.pairings.clone();
        pairings.retain(|(_, pairs)| pairs.iter().any(may_differ));
        for (place, pairs) in pairings {
            let is_paired: HashSet<_> =
                pairs.iter().map(|pair| pair.each_ref().map(|case| case.within.map(|own| own.at))).collect();
            let sieves = Side::BOTH.map(|side| {
                Some((pairs.first()?[side].within?.id, sieve(samplers[side].model, &pairs.first()?[side])?))
            });
            let confusion = Side::BOTH.into_iter().find_map(|writer| {
                let mut open = pairs.iter().filter(|pair| !pair.iter().all(is_told_by_tag));
                let value = open.find_map(|pair| {
                    let is_confused = |value: &Value| {
                        let is_plain = |side: Side| {
                            sieves[side].as_ref().zip(pair[side].within).is_some_and(|((id, sieve), own)| {
                                *id == own.id && sieve.candidates(value).iter().all(|at| *at == own.at)
                            })
                        };
                        if Side::BOTH.into_iter().all(is_plain) {
                            return false;
                        }
                        let read = Side::BOTH.map(|side| match pair[side].within {
                            Some(within) => samplers[side].reader.variant_of(within.id, value).map(Some),
                            None => Some(None),
                        });
                        // A refusal is another finding's business.
                        matches!(read, [Some(old), Some(new)] if !is_paired.contains(&[old, new]))
                    };
                    values(samplers[writer], &pair[writer]).into_iter().find(is_confused)
                })?;
                Some((writer, value))
            });
            if let Some((writer, value)) = confusion {
                self.confused(place, writer, &value);
            }
        }
    }

    /// The new definitions that differ from their old selves, and those that hold one within [`MAX_DISTANCE`].
    fn near_an_edit(&self) -> HashSet<DefId> {
        let [old, new] = self.models.models;
        let edited = self
            .counterparts
            .iter()
            .filter(|&&[before, after]| outline(&old[before].body) != outline(&new[after].body));
        let mut near: HashSet<_> = edited.map(|pair| pair[New]).collect();
        for _ in 0..MAX_DISTANCE {
            let holds_one = |id: &DefId| {
                new[*id].body.types().iter().filter_map(|ty| ty.innermost().named()).any(|inner| near.contains(&inner))
            };
            near.extend(Vec::from_iter(self.counterparts.iter().map(|pair| pair[New]).filter(holds_one)));
        }
        near
    }

    fn confused(&mut self, place: Position<'m>, writer: Side, value: &Value) {
        let (when, reader) = (if writer == New { "may now be" } else { "could be" }, writer.other());
        let predicate = format!("{when} {}, which {} readers take for another variant", code(value), reader.name());
        self.report(ChangeRule::VariantsAlike, place, predicate).breaks([reader]);
    }
}

/// For the union of an object variant, if that has many.
fn sieve<'m>(model: &'m Model, case: &Case<'m>) -> Option<Sieve<'m, usize>> {
    let variants = &case.within?.union.variants;
    let types = variants.iter().map(|variant| &variant.ty).enumerate();
    let objects = types.filter(|(_, ty)| model.json_type(ty).is_none_or(|own| own == JsonType::Object));
    let fields = objects.map(|(at, ty)| (at, model.as_struct(ty).map_or(&[][..], |object| &object.fields)));
    (case.json_type == JsonType::Object && variants.len() > FEW).then(|| Sieve::new(fields))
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

/// The least value, the least with each value of each field, the fullest, and random ones.
fn values<'m>(sampler: &'m Sampler<'_>, case: &Case<'m>) -> Vec<Value> {
    // A producer in another language may leave out a tag that is optional.
    let lacking = case.within.and_then(|within| within.union.tag.clone()).filter(|_| !is_told_by_tag(case));
    let wish = |holding| Wish { holding, lacking: lacking.clone(), ..Wish::default() };
    let (mut draw, mut found) = (Draw::new(sampler, 0, Fill::Least), Vec::new());
    found.extend(draw.case(case, "", &wish(None)));
    for field in case.fields().iter().filter(|field| Some(&field.name) != lacking.as_ref()) {
        for inner in shape::cases(sampler.model, &field.ty) {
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
    for fill in [Fill::All].into_iter().chain([Fill::Random; RANDOM_VALUES]) {
        draw.fill = fill;
        found.extend(draw.case(case, "", &wish(None)));
    }
    found
}
