//! Bounds, patterns and conditions: whether an edit changed what they allow, and for whom.

use std::collections::{BTreeSet, HashSet};

use event_contracts_codegen::json::Spanned;
use event_contracts_codegen::model::{Format, JsonType, Rule, Spelling};
use fastrand::Rng;
use jsonschema::canonical::Containment;
use serde_json::Value;

use super::containment::{self, Context};
use super::walk::{Position, Target, Walk, replaced, retyped};
use crate::findings::Side::{self, New, Old};
use crate::findings::code;
use crate::rules::ChangeRule;
use crate::sample::text::{Found, Texts};
use crate::shape::Case;

/// Whether one side's readers take all that the other's producers write.
enum Reads {
    All,
    /// With a value that they refuse, if one is at hand.
    NotAll(Option<Value>),
    Unknown,
}

fn change_rule(rule: &Rule) -> ChangeRule {
    use event_contracts_base::Rule::*;
    match rule {
        OneOf(_) | Major(_) => ChangeRule::ConstantChanged,
        Rule::Format(_) => ChangeRule::FormatChanged,
        Inner(never) => match *never {},
        Matches(_) => ChangeRule::PatternChanged,
        Satisfies(residual) if residual.keyword == "pattern" => ChangeRule::PatternChanged,
        MinLength(_) | MaxLength(_) | Minimum(_) | ExclusiveMinimum(_) | Maximum(_) | ExclusiveMaximum(_)
        | MultipleOf(_) | MinItems(_) | MaxItems(_) | MinProperties(_) | MaxProperties(_) => ChangeRule::BoundChanged,
        UniqueItems | RequiredAny(_) | DependentRequired(..) | Keys(_) | Types(_) | AnyOf(_) | Satisfies(_) => {
            ChangeRule::ConditionChanged
        }
    }
}

/// The values under each of `keywords` in the rules that types cannot express.
fn mentioned_values(cases: &[Case], keywords: &[&str]) -> BTreeSet<String> {
    let residual =
        |rule: &&Rule| if let Rule::Satisfies(residual) = rule { Some(residual.schema.clone()) } else { None };
    let (mut pending, mut found) =
        (Vec::from_iter(cases.iter().flat_map(|case| &case.rules).filter_map(residual)), BTreeSet::new());
    while let Some(node) = pending.pop() {
        let stated = keywords.iter().filter_map(|keyword| node.get(keyword));
        found.extend(stated.flat_map(|list| list.one_or_many()).map(Spanned::to_json));
        pending.extend(node.children().cloned());
    }
    found
}

impl<'m> Walk<'_, 'm> {
    /// Compares what the cases say of a value itself. A value must pass one case of a side.
    pub fn rules(&mut self, place: Position<'m>, cases: [&[Case<'m>]; 2]) {
        // Most objects have no rules.
        if cases.into_iter().flatten().all(|case| case.rules.is_empty() && case.json_type == JsonType::Object) {
            return;
        }
        self.conditional_annotations(place, cases);
        if containment::without_twins(cases).iter().all(Vec::is_empty) {
            return;
        }
        let reads = Side::BOTH.map(|reader| self.reads(reader, cases, Context::Types));
        if reads.iter().all(|reads| matches!(reads, Reads::All)) {
            return self.conditional_values(place, cases);
        }
        let reads = match cases[Old][0].is_container() {
            true => Side::BOTH.map(|reader| self.reads(reader, cases, Context::DeclaredKeys)),
            false => reads,
        };
        let (rule, place, predicate) = describe(place, cases);
        if reads.iter().all(|reads| matches!(reads, Reads::All)) {
            self.report(ChangeRule::ConditionExtended, place, predicate);
            return self.conditional_values(place, cases);
        }
        let change = self.report(rule, place, predicate);
        change.is_doubtful = !reads.iter().any(|reads| matches!(reads, Reads::NotAll(_)));
        for (reader, reads) in Side::BOTH.into_iter().zip(reads).filter(|(_, reads)| !matches!(reads, Reads::All)) {
            if let Reads::NotAll(Some(value)) = &reads {
                change.probe(reader.other(), Target::Value(value.clone()));
            }
            if change.is_doubtful || !matches!(reads, Reads::Unknown) {
                change.breaks([reader]);
            }
            change.probe(reader.other(), Target::Outside(cases[reader.other()].to_vec(), cases[reader].to_vec()));
        }
    }

    pub fn are_equivalent(&self, cases: [&[Case<'m>]; 2]) -> bool {
        Side::BOTH.into_iter().all(|reader| matches!(self.reads(reader, cases, Context::Types), Reads::All))
    }

    fn reads(&self, reader: Side, cases: [&[Case<'m>]; 2], context: Context) -> Reads {
        let writer = reader.other();
        if self.limit.is_some() {
            return Reads::Unknown;
        }
        match containment::covers(cases[reader], cases[writer], self.models.models[writer], context) {
            Some(Containment::Yes) => Reads::All,
            verdict => match by_automata(cases[reader], cases[writer]) {
                Reads::Unknown if verdict == Some(Containment::No) => Reads::NotAll(None),
                reads => reads,
            },
        }
    }

    /// Readers take any value of an enum under `then`, but an edit to its list counts as it does elsewhere.
    fn conditional_values(&mut self, place: Position<'m>, cases: [&[Case<'m>]; 2]) {
        for (side, rule, verb) in [(Old, ChangeRule::ValueRemoved, "lost"), (New, ChangeRule::ValueAdded, "gained")] {
            let (own, others) =
                (mentioned_values(cases[side], &["enum"]), mentioned_values(cases[side.other()], &["enum", "const"]));
            if let Some(value) = own.difference(&others).next() {
                let change = self.report(rule, place, format!("{verb} the value {} under a condition", code(value)));
                change.breaks((side == Old).then_some(New));
            }
        }
    }
}

/// The jsonschema crate compares patterns by their text. Their automata tell more.
fn by_automata<'m>(readers: &[Case<'m>], writers: &[Case<'m>]) -> Reads {
    let is_regular = |case: &Case| {
        let is_regular =
            |rule: &&Rule| matches!(rule, Rule::MinLength(_) | Rule::MaxLength(_) | Rule::Matches(_) | Rule::Format(_));
        case.json_type == JsonType::String && case.listed().is_none() && case.rules.iter().all(is_regular)
    };
    // No automaton checks a date, so a reader may ask for one only where every writer writes one.
    let is_met = |format| writers.iter().all(|writer| writer.formats().any(|own| own == format));
    if !readers.iter().chain(writers).all(is_regular) || !readers.iter().flat_map(Case::formats).all(is_met) {
        return Reads::Unknown;
    }
    let (taken, mut reads) = (readers.iter().map(Texts::of).collect::<Vec<_>>(), Reads::All);
    for writer in &containment::without_twins([writers, readers])[0] {
        match Texts::of(writer).outside(&taken, &mut Rng::with_seed(0)) {
            Found::Text(text) if writer.formats().all(|format| format == Format::Uuid) => {
                return Reads::NotAll(Some(text.into()));
            }
            Found::Nothing => {}
            _ => reads = Reads::Unknown,
        }
    }
    reads
}

/// The rule, the place and the words for what differs.
fn describe<'m>(place: Position<'m>, cases: [&[Case<'m>]; 2]) -> (ChangeRule, Position<'m>, String) {
    let are_integers = cases.map(|cases| cases.iter().all(Case::is_integer));
    if are_integers[Old] != are_integers[New] {
        return (ChangeRule::TypeChanged, place, retyped(cases));
    }
    let rules = cases.map(|cases| cases.iter().flat_map(|case| case.outline().rules).collect::<Vec<_>>());
    let alone = Side::BOTH.map(|side| {
        let others: HashSet<_> = rules[side.other()].iter().map(Rule::schema).collect();
        let mut alone: Vec<_> = rules[side].iter().filter(|rule| !others.contains(&rule.schema())).collect();
        alone.dedup();
        alone
    });
    let rule = alone.iter().flatten().map(|rule| change_rule(rule)).min_by_key(|rule| *rule as usize);
    let span = alone[New]
        .iter()
        .find_map(|rule| if let Rule::Satisfies(residual) = rule { Some(residual.span) } else { None });
    let predicate = match rule {
        Some(_) => replaced(alone.map(|rules| rules.into_iter().map(|rule| code(rule.summary())).collect())),
        None => "allows other values".to_owned(),
    };
    (rule.unwrap_or(ChangeRule::BoundChanged), place.at(span.unwrap_or(place.span)), predicate)
}
