//! Which changes may be merged.

use std::collections::{HashMap, HashSet};

use event_contracts_codegen::catalog::{Entry, Version};
use event_contracts_codegen::model::{Contract, Model};
use event_contracts_codegen::project::Project;
use event_contracts_codegen::source::Span;

use super::contract::Comparer;
use super::objects::no_headers;
use super::{ChangeRule, compare, likeness};
use crate::findings::Side::{New, Old};
use crate::findings::{Bump, Finding, Level, Location, waivers};
use crate::output::Failure;
use crate::sample::Sampler;

/// Every change from `old` to `new`, with those that must not be merged as errors, unless they are waived.
pub fn check(old: &mut Project, new: &mut Project) -> Result<Vec<Finding>, Failure> {
    let mut findings = Vec::new();
    let compared = compare(old, new).contracts;
    let edited = compared.iter().filter(|contract| contract.bump() == Bump::Minor).map(|contract| contract.id.clone());
    let confusions = likeness::confusions(old, new, &edited.collect())?;
    let entries: HashMap<_, _> = new.catalog.entries.iter().map(|entry| (&entry.id, entry)).collect();
    for mut contract in compared {
        if let ([Some(before), _], Some(entry)) = (contract.versions, entries.get(&contract.id)) {
            let location = || Location::of(&new.library.sources, version_span(entry));
            contract.changes.extend(unraised(before, entry, &contract.changes, location));
        }
        findings.extend(contract.changes);
    }
    for finding in findings.iter_mut().filter(|finding| finding.rule == ChangeRule::ContractRetired.id()) {
        finding.level = Level::Note;
    }
    findings.extend(confusions);
    side_by_side(old, new, &mut findings)?;
    let unused = waivers::apply(new, &mut findings, |rule| ChangeRule::named(rule).is_some())?;
    findings.extend(unused);
    Ok(findings)
}

fn version_span(entry: &Entry) -> Span {
    let constant = entry.markers.version.as_ref().and_then(|marker| marker.value.as_ref());
    let stated = entry.declaration.at("/x-event/version").or(entry.declaration.get("x-version"));
    stated.or(constant).unwrap_or(&entry.declaration).span
}

fn unraised(before: Version, entry: &Entry, changes: &[Finding], location: impl Fn() -> Location) -> Option<Finding> {
    let (after, rule) = (entry.version, ChangeRule::VersionNotRaised);
    let is_minor = changes.iter().filter_map(|change| change.bump).max() == Some(Bump::Minor);
    let message = match after.minor.unwrap_or(0).cmp(&before.minor.unwrap_or(0)) {
        std::cmp::Ordering::Less => format!("the version went back from {before} to {after}"),
        std::cmp::Ordering::Equal if is_minor && before.minor.or(after.minor).is_some() => {
            format!("the contract has a minor change, and its version is still {after}")
        }
        _ => return None,
    };
    Some(Finding { help: rule.advice(), ..Finding::new(rule.id(), Level::Error, &entry.id, message, location()) })
}

/// A model of every version of the contracts in `ids`, oldest first.
fn history(project: &mut Project, ids: &HashSet<String>) -> Result<Model, Failure> {
    let all = project.catalog.superseded.iter().chain(&project.catalog.entries);
    let mut entries: Vec<_> = all.filter(|entry| ids.contains(&entry.id)).cloned().collect();
    entries.sort_by(|a, b| (&a.id, a.version.order()).cmp(&(&b.id, b.version.order())));
    let model = Model::build(&mut project.library, &entries, &[], &project.settings);
    let report = &project.library.report;
    if report.has_errors() { Err(report.to_error(&project.library.sources)) } else { Ok(model) }
}

/// Adds what is wrong among the minors that stand side by side: with each other, and with what they were.
fn side_by_side(old: &mut Project, new: &mut Project, findings: &mut Vec<Finding>) -> Result<(), Failure> {
    let ids = new.catalog.superseded.iter().map(|entry| entry.id.clone()).collect();
    let models = [history(old, &ids)?, history(new, &ids)?];
    let samplers = [Sampler::new(&models[Old], &mut old.library), Sampler::new(&models[New], &mut new.library)];
    let no_headers = no_headers();
    let (edits, steps) =
        (Comparer::new(samplers.each_ref(), &no_headers), Comparer::new([&samplers[New]; 2], &no_headers));

    let what = |finding: &Finding| (finding.contract.clone(), finding.rule, finding.path.clone());
    let mut said: HashSet<_> = findings.iter().map(|finding| (what(finding), finding.message.clone())).collect();
    let mut known: HashSet<_> = findings.iter().map(what).collect();
    let version = |contract: &Contract| (contract.entry.id.clone(), contract.entry.version.order());
    let before: HashMap<_, _> = models[Old].contracts.iter().map(|contract| (version(contract), contract)).collect();
    for versions in models[New].contracts.chunk_by(|a, b| a.entry.id == b.entry.id) {
        let edited = versions[..versions.len() - 1]
            .iter()
            .filter_map(|now| Some((&edits, [*before.get(&version(now))?, now], 0)));
        // Neighbours first, so that a break is laid at the step that made it.
        let gaps =
            (1..versions.len()).flat_map(|gap| versions.windows(gap + 1).map(move |run| ([&run[0], &run[gap]], gap)));
        for (comparer, pair, gap) in edited.chain(gaps.map(|(pair, gap)| (&steps, pair, gap))) {
            let mut changes = comparer.payload_changes(pair);
            let (entry, sources) = (&pair[New].entry, &samplers[New].library.borrow().sources);
            let location = || Location::of(sources, version_span(entry));
            changes.extend((gap == 0).then(|| unraised(entry.version, entry, &changes, location)).flatten());
            for mut change in changes.into_iter().filter(|change| change.level == Level::Error) {
                let is_new_place = known.insert(what(&change));
                if said.insert((what(&change), change.message.clone())) && (gap < 2 || is_new_place) {
                    let [from, to] = pair.map(|contract| in_full(contract.entry.version));
                    change.message += &if gap == 0 { format!(" (in {to})") } else { format!(" (from {from} to {to})") };
                    findings.push(change);
                }
            }
        }
    }
    Ok(())
}

fn in_full(version: Version) -> String {
    if version.patch == 0 { version.to_string() } else { format!("{version}.{}", version.patch) }
}
