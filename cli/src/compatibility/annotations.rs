//! Meanings, units and encodings, which no reader checks, and the keywords that are not known here.

use std::collections::{BTreeMap, HashSet};

use event_contracts_codegen::json::{Member, Spanned};
use event_contracts_codegen::model::schema::keywords::{gives_meaning, is_annotation};
use event_contracts_codegen::model::schema::{SchemaId, Schemas, Strictness, nested, subschemas};
use event_contracts_codegen::model::{Annotation, Rule};

use super::walk::{Position, Walk, replaced};
use crate::findings::Side::{self, New, Old};
use crate::findings::{Bump, code};
use crate::rules::ChangeRule;
use crate::shape::Case;

/// The annotations inside conditions, by the keys that lead to the value and by the condition.
type Conditional = BTreeMap<Vec<String>, BTreeMap<String, Vec<Annotation>>>;

fn annotations_of(schema: &Spanned) -> Vec<Annotation> {
    let own = schema.members().iter().filter(|member| is_annotation(&member.key));
    own.map(|Member { key, value, .. }| Annotation::new(key, value.to_value())).collect()
}

/// A default is among the annotations only where no reader fills it in: under a condition, or in an item.
fn is_meaning(annotation: &Annotation) -> bool {
    gives_meaning(&annotation.keyword) || annotation.keyword == "default"
}

fn conditional(schemas: &Schemas, cases: &[Case]) -> Conditional {
    let residuals = cases.iter().flat_map(|case| &case.rules).filter_map(|rule| match rule {
        Rule::Satisfies(residual) => Some(&residual.written),
        _ => None,
    });
    let mut found = Conditional::new();
    for root in residuals {
        let (mut pending, mut seen) = (vec![(root, Vec::new(), String::new())], HashSet::new());
        while let Some((schema, path, condition)) = pending.pop() {
            let mut own = annotations_of(schema);
            own.extend(
                schema
                    .get("default")
                    .map(|value| Annotation { keyword: "default".to_owned(), value: value.to_value() }),
            );
            if !own.is_empty() {
                found.entry(path.clone()).or_default().entry(condition.clone()).or_default().extend(own);
            }
            let target = schemas.target(schema).filter(|target| seen.insert(*target));
            pending.extend(target.map(|target| (target, path.clone(), condition.clone())));
            for member in schema.members() {
                for (at, inner) in subschemas(member).into_iter().enumerate() {
                    let (mut path, mut condition) = (path.clone(), condition.clone());
                    let name = || member.value.members()[at].key.clone();
                    match member.key.as_str() {
                        "properties" => path.push(name()),
                        "dependentSchemas" => condition += &name(),
                        "prefixItems" => path.extend(["*".to_owned(), at.to_string()]),
                        branch @ ("then" | "else") => {
                            let test = schema.get("if").map(|test| schemas.bundle_part(test, Strictness::AsWritten));
                            condition += &format!("{branch} {}", test.map(|test| test.to_value()).unwrap_or_default());
                        }
                        "allOf" | "anyOf" | "oneOf" => {}
                        // These only test a value.
                        "if" | "not" => continue,
                        _ => path.push("*".to_owned()),
                    }
                    pending.push((inner, path, condition));
                }
            }
        }
    }
    found
}

impl<'m> Walk<'_, 'm> {
    pub fn annotations(&mut self, place: Position<'m>, annotations: [&[Annotation]; 2]) {
        for rule in [ChangeRule::MeaningChanged, ChangeRule::AnnotationChanged] {
            let alone = Side::BOTH.map(|side| {
                let others: HashSet<_> = annotations[side.other()].iter().collect();
                let own = annotations[side].iter().filter(|own| !others.contains(own));
                let own = own.filter(|own| is_meaning(own) == (rule == ChangeRule::MeaningChanged));
                Vec::from_iter(own.map(|Annotation { keyword, value }| code(format!("{keyword}: {value}"))))
            });
            if alone.iter().any(|own| !own.is_empty()) {
                let change = self.report(rule, place, replaced(alone));
                change.breaks(Side::BOTH.into_iter().filter(|_| rule == ChangeRule::MeaningChanged));
            }
        }
    }

    /// Compares those of the types at `place`.
    pub fn own_annotations(&mut self, place: Position<'m>) {
        let [(old_default, old), (new_default, new)]: [(Vec<_>, Vec<_>); 2] =
            place.types.map(|ty| ty.annotations.iter().cloned().partition(|own| own.keyword == "default"));
        self.annotations(place, [&old, &new]);
        self.defaults(place, [&old_default, &new_default].map(|own| Some(&own.first()?.value)));
    }

    /// Compares the annotations that variants state for themselves.
    pub fn variant_annotations(&mut self, place: Position<'m>, cases: [&[Case<'m>]; 2]) {
        if cases.into_iter().flatten().any(|case| case.within.is_some()) {
            let is_reported = |own: &Annotation| {
                place.types[Old].annotations.contains(own) != place.types[New].annotations.contains(own)
            };
            let [old, new] = Side::BOTH.map(|side| {
                let own =
                    cases[side].iter().flat_map(|case| &case.ty.annotations).chain(&place.types[side].annotations);
                own.filter(|own| !is_reported(own)).cloned().collect::<Vec<_>>()
            });
            self.annotations(place, [&old, &new]);
        }
    }

    /// Compares what `then`, `else` and the like say of the values that both sides have.
    pub fn conditional_annotations(&mut self, place: Position<'m>, cases: [&[Case<'m>]; 2]) {
        if self.limit.is_some() {
            return;
        }
        let stated = Side::BOTH.map(|side| conditional(&self.models.models[side].schemas, cases[side]));
        let nothing = BTreeMap::new();
        for path in stated[Old].keys().chain(stated[New].keys().filter(|path| !stated[Old].contains_key(*path))) {
            let key = path.first().filter(|key| *key != "*");
            let has_it = |cases: &&[Case]| key.is_none_or(|key| cases.iter().any(|case| case.field(key).is_some()));
            let [old, new] = stated.each_ref().map(|own| own.get(path).unwrap_or(&nothing));
            // Deeper down, what only the new side says may be about a new field.
            if !cases.iter().all(has_it) || (old.is_empty() && path.len() > 1) {
                continue;
            }
            let by_condition =
                old.iter().map(|(condition, own)| [own.clone(), new.get(condition).cloned().unwrap_or_default()]);
            let altogether = [old, new].map(|own| own.values().flatten().cloned().collect::<Vec<_>>());
            let first = self.changes.len();
            for [old, new] in by_condition.chain([altogether]) {
                if self.changes.len() == first {
                    self.annotations(place, [&old, &new]);
                }
            }
            for change in &mut self.changes[first..] {
                change.key = key.cloned();
                change.predicate += " under a condition";
            }
        }
    }

    /// Reports an annotation that is nowhere in the new schemas, if no finding accounts for that. It stood where
    /// no type reaches, such as under `propertyNames`.
    pub fn lost_annotations(&mut self, place: Position<'m>, roots: [SchemaId; 2]) {
        if self.changes.iter().any(|change| change.rule.weight() == Bump::Major) {
            return;
        }
        let [old, new] = Side::BOTH.map(|side| {
            let schemas = &self.models.models[side].schemas;
            let all = schemas.reachable([roots[side]]).into_iter().flat_map(|id| nested(&schemas[id].body));
            Vec::from_iter(all.flat_map(annotations_of))
        });
        let is_listed = self.changes.iter().any(|change| change.rule == ChangeRule::AnnotationChanged);
        let kept: HashSet<_> = new.iter().collect();
        let lost = old.iter().find(|own| !kept.contains(own) && gives_meaning(&own.keyword));
        let lost = lost.or_else(|| old.iter().find(|own| !kept.contains(own)).filter(|_| !is_listed));
        self.annotations(place, [lost.cloned().as_slice(), &[]]);
    }
}
