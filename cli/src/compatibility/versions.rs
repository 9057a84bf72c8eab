//! Version numbers, and the minor versions of a contract that stand side by side.

use std::collections::{HashMap, HashSet};

use event_contracts_codegen::files::Files;
use event_contracts_codegen::input::Entry;
use event_contracts_codegen::model::{Contract, Model, Routing, Version};
use event_contracts_codegen::project::Project;

use super::comparer::Comparer;
use super::comparison::goes_by_payload;
use crate::findings::Side::{New, Old};
use crate::findings::{Bump, Finding, Level, Location};
use crate::output::Failure;
use crate::rules::ChangeRule;
use crate::sample::Sampler;

/// A long history is compared in batches of about this much source, so that it is never in memory whole.
const BATCH_BYTES: usize = 256 << 10;

/// The finding that a version has gone back, or has not been raised for a minor change.
pub fn unraised(before: Version, now: &Routing, changes: &[Finding], files: &Files) -> Option<Finding> {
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

/// What an older minor is compared with, in the order that the findings are given.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Against {
    /// The same version in the baseline.
    Itself,
    /// It goes before the newest, so that a break is reported at the step that made it.
    Next,
    /// The newest was compared with each earlier one in its turn, so every pair has been compared. The nearest go first.
    Newest(std::cmp::Reverse<usize>),
}

/// Adds what is wrong among the minors that stand side by side: with each other, and with what they were.
pub fn side_by_side(old: &mut Project, new: &mut Project, findings: &mut Vec<Finding>) -> Result<(), Failure> {
    let version = |routing: &Routing| (routing.id.clone(), routing.version.value.order());
    let mut minors = new.catalog.superseded.clone();
    minors.sort_by_cached_key(|entry| version(&entry.routing));
    let ids: HashSet<_> = minors.iter().map(|entry| &entry.routing.id).collect();
    let before = old.catalog.superseded.iter().chain(&old.catalog.entries).filter(|own| ids.contains(&own.routing.id));
    let before: HashMap<_, Entry> = before.map(|entry| (version(&entry.routing), entry.clone())).collect();

    let (mut errors, mut start, goes_by_payload) = (Vec::new(), 0, goes_by_payload(new)?);
    while start < minors.len() {
        let mut bytes = 0;
        let fits = |entry: &&Entry| {
            bytes += entry.declaration.span.range().len();
            bytes < BATCH_BYTES
        };
        let end = start + minors[start..].iter().take_while(fits).count().max(1);
        let earlier = minors[start..end].iter().filter_map(|entry| before.get(&version(&entry.routing)).cloned());
        // With one more, which the last of the batch is compared with.
        let models =
            [old.model_of(&Vec::from_iter(earlier))?, new.model_of(&minors[start..minors.len().min(end + 1)])?];
        let [was, is, newest] = [&models[Old], &models[New], &new.model].map(Sampler::new);
        let edits = Comparer::new([&was, &is], [old.files(), new.files()], goes_by_payload);
        let [steps, leaps] = [&is, &newest].map(|to| Comparer::new([&is, to], [new.files(); 2], goes_by_payload));

        let earlier: HashMap<_, _> = models[Old].contracts.iter().map(|own| (version(&own.routing), own)).collect();
        for (at, own) in models[New].contracts.iter().enumerate().take(end - start) {
            let next = models[New].contracts.get(at + 1).filter(|next| next.routing.id == own.routing.id);
            let to_newest = if next.is_some() { Against::Newest(std::cmp::Reverse(start + at)) } else { Against::Next };
            let pairs = [
                earlier.get(&version(&own.routing)).map(|was| (Against::Itself, &edits, [was, own])),
                next.map(|next| (Against::Next, &steps, [own, next])),
                new.model.contract(&own.routing.id).map(|newest| (to_newest, &leaps, [own, newest])),
            ];
            for (against, comparer, pair) in pairs.into_iter().flatten() {
                let (mut changes, versions) =
                    (comparer.payload_changes(pair), pair.map(|own| own.routing.version.value));
                if against == Against::Itself {
                    changes.extend(unraised(versions[New], &own.routing, &changes, new.files()));
                }
                errors.extend(
                    changes.into_iter().filter(|own| own.level == Level::Error).map(|own| (against, versions, own)),
                );
            }
        }
        start = end;
    }

    errors.sort_by(|a, b| (&a.2.contract, a.0).cmp(&(&b.2.contract, b.0)));
    let place = |finding: &Finding| (finding.contract.clone(), finding.rule, finding.path.clone());
    let mut said: HashSet<_> = findings.iter().map(|finding| (place(finding), finding.message.clone())).collect();
    let mut places: HashSet<_> = findings.iter().map(place).collect();
    for (against, versions, mut error) in errors {
        let is_new_place = places.insert(place(&error));
        if said.insert((place(&error), error.message.clone())) && (against <= Against::Next || is_new_place) {
            let [from, to] = versions.map(in_full);
            error.message +=
                &if against == Against::Itself { format!(" (in {to})") } else { format!(" (from {from} to {to})") };
            findings.push(error);
        }
    }
    Ok(())
}

/// The changes in each pair of an older and a newer contract of `model`, which is a history of `project`.
pub fn changes_between(
    project: &Project,
    model: &Model,
    pairs: &[[&Contract; 2]],
) -> Result<Vec<Vec<Finding>>, Failure> {
    let sampler = Sampler::new(model);
    let mut comparer = Comparer::new([&sampler; 2], [project.files(); 2], goes_by_payload(project)?);
    comparer.seeks_counterexamples = false;
    Ok(pairs.iter().map(|pair| comparer.payload_changes(*pair)).collect())
}

/// With its patch, if it has one.
pub fn in_full(version: Version) -> String {
    if version.patch == 0 { version.to_string() } else { format!("{version}.{}", version.patch) }
}
