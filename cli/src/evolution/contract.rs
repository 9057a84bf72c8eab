//! All the changes between two versions of one contract.

use std::collections::{HashMap, HashSet};

use event_contracts_codegen::catalog::{Entry, Naming};
use event_contracts_codegen::model::{Channel, Contract, Type};
use event_contracts_codegen::source::Span;

use super::ChangeRule;
use super::channels::channels_by_contract;
use super::walk::{Change, Models, Place, Walk, replaced};
use super::witness::Part;
use crate::findings::Side::{self, New, Old};
use crate::findings::{Bump, Counterexample, Finding, Level, Location, code};
use crate::sample::Sampler;

/// A rewritten contract has hundreds of breaks, and each counterexample is as large as the contract.
const MAX_COUNTEREXAMPLES: usize = 100;

/// Compares contracts of two models.
pub struct Comparer<'a, 'p> {
    pub samplers: [&'a Sampler<'p>; 2],
    pub models: Models<'a>,
    /// The channels that carry each contract.
    pub channels: [HashMap<&'a str, Vec<&'a Channel>>; 2],
    no_headers: &'a Type,
}

fn stated_span(entry: &Entry, key: &str) -> Span {
    entry.declaration.get("x-event").and_then(|event| event.get(key)).unwrap_or(&entry.declaration).span
}

impl<'a, 'p> Comparer<'a, 'p> {
    pub fn new(samplers: [&'a Sampler<'p>; 2], no_headers: &'a Type) -> Self {
        let models = samplers.map(|sampler| sampler.model);
        let readers = samplers.map(|sampler| &sampler.reader);
        Self { samplers, models: Models::new(models, readers), channels: models.map(channels_by_contract), no_headers }
    }

    /// A finding at a place in one side's files.
    pub fn finding(&self, rule: ChangeRule, contract: &Contract, message: String, side: Side, span: Span) -> Finding {
        let level = if rule.weight() == Bump::Major { Level::Error } else { Level::Note };
        let location = Location::of(&self.samplers[side].library.borrow().sources, span);
        let finding = Finding::new(rule.id(), level, &contract.entry.id, message, location);
        Finding { bump: Some(rule.weight()), help: rule.advice(), ..finding }
    }

    pub fn changes(&self, contracts: [&'a Contract; 2]) -> Vec<Finding> {
        let mut findings = self.payload_changes(contracts);
        let roots = contracts.map(|contract| contract.headers);
        if roots != [None, None] {
            let schemas = contracts.map(|contract| contract.entry.headers.as_ref());
            findings
                .extend(self.part(contracts[New], &Part { name: "headers", samplers: self.samplers, roots, schemas }));
        }
        findings.extend(self.channel_changes(contracts));
        findings
    }

    /// Leaves out what an AsyncAPI document says, since it speaks only of the newest of several minors.
    pub fn payload_changes(&self, contracts: [&'a Contract; 2]) -> Vec<Finding> {
        let (roots, schemas) = (contracts.map(|own| Some(own.root)), contracts.map(|own| own.entry.payload.as_ref()));
        let mut findings =
            self.part(contracts[New], &Part { name: "payload", samplers: self.samplers, roots, schemas });
        let entries = contracts.map(|contract| &contract.entry);
        let name = |entry: &Entry| Some(Naming::of_name(entry.declaration.at("/x-event/name")?.as_str()?).name());
        let names = entries.map(name);
        let keys = entries.map(Entry::partition_pointer);
        for (rule, key, stated) in [
            (ChangeRule::PartitionKeyChanged, "partitionKey", keys),
            (ChangeRule::WireTypeChanged, "type", entries.map(|entry| entry.wire_type.as_deref())),
            (
                ChangeRule::WireTypeChanged,
                "name",
                names.each_ref().map(|name| names[Old].as_ref().and(names[New].as_ref()).and(name.as_deref())),
            ),
        ] {
            findings.extend((stated[Old] != stated[New]).then(|| self.restated(rule, contracts[New], key, stated)));
        }
        findings
    }

    pub fn restated(&self, rule: ChangeRule, contract: &Contract, key: &str, stated: [Option<&str>; 2]) -> Finding {
        self.restated_at(rule, contract, key, stated, stated_span(&contract.entry, key))
    }

    pub fn restated_at(
        &self,
        rule: ChangeRule,
        contract: &Contract,
        key: &str,
        stated: [Option<&str>; 2],
        span: Span,
    ) -> Finding {
        let stated = stated.map(|text| text.iter().map(|text| code(format!("{key}: {text}"))).collect());
        let message = format!("the event {}", replaced(stated));
        Finding { breaks: Side::BOTH.to_vec(), ..self.finding(rule, contract, message, New, span) }
    }

    fn part(&self, contract: &'a Contract, part: &Part<'a, 'p>) -> Vec<Finding> {
        let is_payload = part.name == "payload";
        let mut walk = Walk::new(&self.models, if is_payload { "" } else { part.name });
        walk.version_path = contract.entry.markers.version.as_ref().map(|marker| marker.pointer());
        let types =
            Side::BOTH.map(|side| part.roots[side].map_or(self.no_headers, |root| self.samplers[side].root(root)));
        let place =
            Place::root(types, part.schemas[New].map_or(&contract.entry.declaration, |schema| &schema.node).span);
        if let [Some(old), Some(new)] = Side::BOTH.map(|side| Some(&self.models.models[side][part.roots[side]?].notes))
        {
            walk.notes(place, "", [old, new]);
            walk.meaning(place, [&old.meaning, &new.meaning]);
        }
        walk.run(place);
        let mut searches = 0;
        self.findings(contract, &walk, |change| {
            searches += usize::from(!change.probes.is_empty());
            (searches <= MAX_COUNTEREXAMPLES).then(|| part.counterexample(&walk, change)).flatten()
        })
    }

    pub fn findings<'t>(
        &self,
        contract: &Contract,
        walk: &Walk<'_, 't>,
        mut counterexample: impl FnMut(&Change<'t>) -> Option<Counterexample>,
    ) -> Vec<Finding> {
        let mut seen = HashSet::new();
        let finding = |change: &Change<'t>| {
            let path = walk.path(change.place, change.key.as_deref());
            let subject = if path.is_empty() { "the event".to_owned() } else { code(&path) };
            let message = format!("{subject} {}", change.predicate);
            // Variants repeat the fields that they share.
            seen.insert((change.place.span, message.clone())).then_some(())?;
            let counterexample = counterexample(change);
            let shown = counterexample.as_ref().map(|found| found.written_by.other());
            let is_broken = |side: &Side| {
                shown == Some(*side) || (change.breaks.contains(side) && !(change.is_doubtful && shown.is_some()))
            };
            Some(Finding {
                path,
                breaks: Side::BOTH.into_iter().filter(is_broken).collect(),
                unproved: change.is_doubtful && shown.is_none(),
                counterexample,
                ..self.finding(change.rule, contract, message, New, change.place.span)
            })
        };
        walk.changes.iter().filter_map(finding).collect()
    }
}
