//! Who reads which contract, as the pacts of `contracts.toml` say, and whom a change breaks.

use std::collections::{BTreeMap, BTreeSet};

use event_contracts_codegen::project::Project;

use super::file::{Pacts, configured_paths};
use super::path::is_within;
use super::verify::Verifier;
use crate::findings::{Bump, Finding, Level, Location, Side, code};
use crate::output::Failure;
use crate::rules::{ChangeRule, PactRule};
use crate::wire::Convention;

/// By the id of their contract.
pub type Usages = BTreeMap<String, Vec<Usage>>;

/// What one consumer expects of one contract.
pub struct Usage {
    pub consumer: String,
    pub providers: BTreeSet<String>,
    /// Its first interaction.
    location: Location,
    /// The places in its examples.
    places: BTreeSet<String>,
    /// The places that it reads whole, with all that is inside them.
    wholes: BTreeSet<String>,
}

impl Usage {
    pub fn reads_everything(&self) -> bool {
        self.wholes.contains("")
    }

    /// Whether it depends on the value at a pointer.
    pub fn reads(&self, path: &str) -> bool {
        path.is_empty()
            || self.wholes.iter().any(|whole| is_within(path, whole))
            || self.places.iter().any(|place| is_within(place, path))
    }
}

/// Each interaction that is about no contract gives a finding.
pub fn usages(project: &Project, pacts: &Pacts) -> Result<(Usages, Vec<Finding>), Failure> {
    let (mut by_id, mut unknown) = (BTreeMap::<_, Vec<Usage>>::new(), Vec::new());
    if pacts.interactions.is_empty() {
        return Ok((by_id, unknown));
    }
    let verifier = Verifier::new(&project.model, Convention::of(project)?);
    for interaction in &pacts.interactions {
        let verified = verifier.verify(interaction, None, &pacts.files);
        // With a selection, the pacts for the other contracts are no mistake.
        if verified.contracts.is_empty() && project.catalog.unselected.is_empty() {
            unknown.extend(verified.findings.into_iter().map(|finding| Finding { level: Level::Warning, ..finding }));
        }
        for (contract, places) in verified.contracts {
            let known = by_id.entry(contract.routing.id.clone()).or_default();
            let at = known.binary_search_by_key(&&interaction.consumer, |own| &own.consumer).unwrap_or_else(|at| {
                let (consumer, location) = (interaction.consumer.clone(), Location::of(&pacts.files, interaction.span));
                let [providers, places, wholes] = Default::default();
                known.insert(at, Usage { consumer, providers, location, places, wholes });
                at
            });
            known[at].providers.insert(interaction.provider.clone());
            known[at].places.extend(places);
            known[at].wholes.extend(interaction.comments.reads.iter().cloned());
        }
    }
    Ok((by_id, unknown))
}

/// Names the consumers that each major change breaks, and adds an error for each that reads a deleted contract.
pub fn name_consumers(old: &Project, new: &Project, findings: &mut Vec<Finding>) -> Result<(), Failure> {
    let pacts = Pacts::load(&configured_paths(new)?)?;
    // The changes are from the old contracts, so that is what the pacts are read against.
    let (by_id, mut unknown) = usages(old, &pacts)?;
    let hurts_old_readers = |finding: &&mut Finding| {
        let is_on_the_wire = finding.rule != ChangeRule::RustNameMoved.id();
        finding.bump == Some(Bump::Major)
            && is_on_the_wire
            && (finding.breaks.is_empty() || finding.breaks.contains(&Side::Old))
    };
    let mut refusals = Vec::new();
    for finding in findings.iter_mut().filter(hurts_old_readers) {
        // A change of the settings is about every contract.
        let is_about = |id: &String| finding.rule == ChangeRule::SettingChanged.id() || *id == finding.contract;
        let usages = by_id.iter().filter(|(id, _)| is_about(id)).flat_map(|(_, usages)| usages);
        let broken: Vec<_> = usages.filter(|usage| usage.reads(&finding.path)).collect();
        finding.consumers = BTreeSet::from_iter(broken.iter().map(|own| own.consumer.clone())).into_iter().collect();
        if [ChangeRule::ContractRetired, ChangeRule::ContractRemoved].iter().any(|rule| rule.id() == finding.rule) {
            refusals.extend(broken.into_iter().map(|usage| still_read(&finding.contract, usage)));
        }
    }
    findings.extend(refusals);
    if !unknown.is_empty() {
        // A pact for a contract that this change adds is not unknown.
        let (_, still_unknown) = usages(new, &pacts)?;
        unknown.retain(|finding| still_unknown.iter().any(|other| other.location == finding.location));
    }
    findings.extend(unknown);
    Ok(())
}

fn still_read(id: &str, Usage { consumer, location, .. }: &Usage) -> Finding {
    let (rule, message) =
        (PactRule::StillRead, format!("the contract was deleted, and {} still reads it", code(consumer)));
    let finding = Finding::new(rule.id(), rule.weight(), id, message, location.clone());
    Finding { help: rule.advice(), consumers: vec![consumer.clone()], ..finding }
}
