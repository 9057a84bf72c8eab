//! Which changes may be merged.

use std::collections::{HashMap, HashSet};

use event_contracts_codegen::files::Files;
use event_contracts_codegen::model::{Contract, Routing, Version};
use event_contracts_codegen::project::Project;

use super::comparer::Comparer;
use super::comparison::{Comparison, compare, goes_by_payload};
use super::likeness;
use crate::findings::Side::{New, Old};
use crate::findings::{Bump, Finding, Level, Location};
use crate::output::Failure;
use crate::pact;
use crate::rules::{ChangeRule, PactRule};
use crate::sample::Sampler;
use crate::waivers;

/// Every change from `old` to `new`, with those that must not be merged as errors, unless they are waived.
pub fn check(old: &mut Project, new: &mut Project) -> Result<Vec<Finding>, Failure> {
    let Comparison { contracts: compared, moved_names: mut findings } = compare(old, new)?;
    let edited = compared.iter().filter(|contract| contract.bump() == Bump::Minor).map(|contract| contract.id.clone());
    let edited = if goes_by_payload(new)? { edited.collect() } else { HashSet::new() };
    let confusions = likeness::confusions([old, new], &edited);
    for mut contract in compared {
        if let ([Some(before), _], Some(now)) = (contract.versions, new.model.contract(&contract.id)) {
            contract.changes.extend(unraised(before, &now.routing, &contract.changes, new.files()));
        }
        findings.extend(contract.changes);
    }
    for finding in findings.iter_mut().filter(|finding| finding.rule == ChangeRule::ContractRetired.id()) {
        finding.level = Level::Note;
    }
    findings.extend(confusions);
    findings.extend(likeness::shared_types([old, new]));
    if new.model.options.wire.is_some() && goes_by_payload(new)? {
        findings.extend(likeness::unversioned_majors([old, new]));
    }
    side_by_side(old, new, &mut findings)?;
    pact::name_consumers(old, new, &mut findings)?;
    let is_checked = |rule: &str| ChangeRule::named(rule).is_some() || rule == PactRule::StillRead.id();
    let unused = waivers::apply(new, &mut findings, is_checked)?;
    findings.extend(unused);
    Ok(findings)
}

pub(super) fn unraised(before: Version, now: &Routing, changes: &[Finding], files: &Files) -> Option<Finding> {
    let (after, rule) = (now.version.value, ChangeRule::VersionNotRaised);
    let is_minor = changes.iter().filter_map(|change| change.bump).max() == Some(Bump::Minor);
    let message = match after.minor.unwrap_or(0).cmp(&before.minor.unwrap_or(0)) {
        std::cmp::Ordering::Less => format!("the version went back from {before} to {after}"),
        std::cmp::Ordering::Equal if is_minor && before.minor.or(after.minor).is_some() => {
            format!("the contract has a minor change, and its version is still {after}")
        }
        _ => return None,
    };
    let location = Location::of(files, now.version.span);
    Some(Finding { help: rule.advice(), ..Finding::new(rule.id(), Level::Error, &now.id, message, location) })
}

/// Adds what is wrong among the minors that stand side by side: with each other, and with what they were.
fn side_by_side(old: &mut Project, new: &mut Project, findings: &mut Vec<Finding>) -> Result<(), Failure> {
    let ids: HashSet<_> = new.catalog.superseded.iter().map(|entry| entry.routing.id.clone()).collect();
    let models = [old.history(|id| ids.contains(id))?, new.history(|id| ids.contains(id))?];
    let (samplers, goes_by_payload) = (models.each_ref().map(Sampler::new), goes_by_payload(new)?);
    let edits = Comparer::new(samplers.each_ref(), [old.files(), new.files()], goes_by_payload);
    let steps = Comparer::new([&samplers[New]; 2], [new.files(); 2], goes_by_payload);
    let what = |finding: &Finding| (finding.contract.clone(), finding.rule, finding.path.clone());
    let mut said: HashSet<_> = findings.iter().map(|finding| (what(finding), finding.message.clone())).collect();
    let mut known: HashSet<_> = findings.iter().map(what).collect();
    let version = |contract: &Contract| (contract.routing.id.clone(), contract.routing.version.value.order());
    let before: HashMap<_, _> = models[Old].contracts.iter().map(|contract| (version(contract), contract)).collect();
    for versions in models[New].contracts.chunk_by(|a, b| a.routing.id == b.routing.id) {
        let edited = versions[..versions.len() - 1]
            .iter()
            .filter_map(|now| Some((&edits, [*before.get(&version(now))?, now], 0)));
        // Neighbours first, so that a break is laid at the step that made it. Then each is held to the newest, as
        // it was to every other in its turn.
        let (neighbours, last) = (versions.windows(2).map(|run| ([&run[0], &run[1]], 1)), versions.len() - 1);
        let gaps = neighbours.chain((2..=last).map(|gap| ([&versions[last - gap], &versions[last]], gap)));
        for (comparer, pair, gap) in edited.chain(gaps.map(|(pair, gap)| (&steps, pair, gap))) {
            let mut changes = comparer.payload_changes(pair);
            let now = &pair[New].routing;
            changes.extend((gap == 0).then(|| unraised(now.version.value, now, &changes, new.files())).flatten());
            for mut change in changes.into_iter().filter(|change| change.level == Level::Error) {
                let is_new_place = known.insert(what(&change));
                if said.insert((what(&change), change.message.clone())) && (gap < 2 || is_new_place) {
                    let [from, to] = pair.map(|contract| in_full(contract.routing.version.value));
                    change.message += &if gap == 0 { format!(" (in {to})") } else { format!(" (from {from} to {to})") };
                    findings.push(change);
                }
            }
        }
    }
    Ok(())
}

pub fn in_full(version: Version) -> String {
    if version.patch == 0 { version.to_string() } else { format!("{version}.{}", version.patch) }
}
