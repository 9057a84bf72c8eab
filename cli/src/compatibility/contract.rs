//! All the changes between two versions of one contract.

use std::collections::HashSet;

use event_contracts_codegen::model::schema::{SchemaId, Strictness};
use event_contracts_codegen::model::{Contract, Part};

use super::avro::DESCRIPTIVE;
use super::comparer::Comparer;
use super::objects::no_headers;
use super::walk::{Change, Position, Walk};
use super::witness::Parts;
use crate::findings::Side::{self, New, Old};
use crate::findings::{Counterexample, Finding};
use crate::rules::ChangeRule;

/// A rewritten contract has hundreds of breaks, and each counterexample is as large as the contract.
const MAX_COUNTEREXAMPLES: usize = 100;

impl<'a, 'p> Comparer<'a, 'p> {
    pub fn changes(&self, contracts: [&'a Contract; 2]) -> Vec<Finding> {
        let Contract {
            // `payload_changes` and `channel_changes` have these.
            payload: _,
            routing: _,
            // `encoding_changes` has it.
            encoding: _,
            headers,
            bindings,
            // The payload's notes have the description. The other two decide nothing.
            description: _,
            examples: _,
            declaration: _,
        } = contracts[New];
        let mut findings = self.payload_changes(contracts);
        if headers.is_some() || contracts[Old].headers.is_some() {
            findings.extend(self.part(contracts[New], "headers", contracts.map(|contract| contract.headers)));
        }
        findings.extend(self.channel_changes(contracts));
        findings.extend(self.encoding_changes(contracts));
        findings.extend(self.binding_changes(contracts[New], [&contracts[Old].bindings, bindings]));
        findings
    }

    /// Leaves out what an AsyncAPI document says, which applies only to the newest of several minors.
    pub fn payload_changes(&self, contracts: [&'a Contract; 2]) -> Vec<Finding> {
        let formats = contracts.map(|contract| Some(contract.encoding.codec.name()));
        if formats[Old] != formats[New] {
            return vec![self.restated(ChangeRule::BindingChanged, contracts[New], "format", formats, None)];
        }
        let mut findings = match contracts.map(|contract| contract.encoding.protobuf.as_deref()) {
            [Some(old), Some(new)] => self.protobuf_changes(contracts, [old, new]),
            _ => self.part(contracts[New], "payload", contracts.map(|contract| Some(contract.payload))),
        };
        if let [Some(old), Some(new)] = contracts.map(|contract| contract.encoding.avro.as_deref()) {
            findings.extend(self.avro_changes(contracts[New], [old, new]));
        }
        findings.extend(self.identity_changes(contracts));
        findings
    }

    fn part(&self, contract: &'a Contract, name: &'static str, parts: [Option<Part>; 2]) -> Vec<Finding> {
        let mut walk = Walk::new(&self.models, if name == "payload" { "" } else { name });
        walk.version_path = contract.routing.version_field.as_ref().map(|field| field.value.clone());
        let types = Side::BOTH.map(|side| parts[side].map_or(no_headers(), |part| self.samplers[side].root(part.root)));
        let roots = Side::BOTH.map(|side| Some(&self.models.models[side][parts[side]?.root]));
        let place = Position::root(types, roots[New].map_or(contract.declaration.span, |root| root.origin.span));
        if let [Some(old), Some(new)] = roots {
            walk.notes(place, "", [&old.notes, &new.notes]);
            walk.annotations(place, [&old.notes.annotations, &new.notes.annotations]);
        }
        walk.run(place);
        // The bytes of Avro are judged by its own rules, and not by those of its JSON form.
        let is_avro = name == "payload" && contract.encoding.avro.is_some();
        walk.changes.retain(|change| !is_avro || DESCRIPTIVE.contains(&change.rule));
        if let [Some(old), Some(new)] = parts.map(|part| part?.schema)
            && self.is_edited([old, new])
        {
            walk.lost_annotations(place, [old, new]);
            if !is_avro {
                walk.ambiguities(self.samplers);
            }
        }
        self.counterparts.borrow_mut().take_in(&contract.routing.id, &walk);
        let (parts, mut searches) = (Parts { name, samplers: self.samplers, parts }, 0);
        self.findings(contract, &walk, |change| {
            searches += usize::from(!change.probes.is_empty());
            (self.seeks_counterexamples && searches <= MAX_COUNTEREXAMPLES)
                .then(|| parts.counterexample(&walk, change))
                .flatten()
        })
    }

    fn is_edited(&self, schemas: [SchemaId; 2]) -> bool {
        let text =
            |side: Side| self.models.models[side].schemas.bundle(schemas[side], Strictness::Documented).to_json();
        text(Old) != text(New)
    }

    pub fn findings<'t>(
        &self,
        contract: &Contract,
        walk: &Walk<'_, 't>,
        mut counterexample: impl FnMut(&Change<'t>) -> Option<Counterexample>,
    ) -> Vec<Finding> {
        let mut seen = HashSet::new();
        let finding = |change: &Change<'t>| {
            let (path, span) = (walk.path(change.place, change.key.as_deref()), change.place.span);
            let finding = self.finding_at(change.rule, &contract.routing.id, &path, &change.predicate, span);
            // Variants repeat the fields that they share.
            seen.insert((span, finding.message.clone())).then_some(())?;
            let counterexample = counterexample(change);
            let shown = counterexample.as_ref().map(|found| found.written_by.other());
            let is_broken = |side: &Side| {
                shown == Some(*side) || (change.breaks.contains(side) && !(change.is_doubtful && shown.is_some()))
            };
            Some(Finding {
                breaks: Side::BOTH.into_iter().filter(is_broken).collect(),
                unproved: change.is_doubtful && shown.is_none(),
                counterexample,
                ..finding
            })
        };
        walk.changes.iter().filter_map(finding).collect()
    }
}
