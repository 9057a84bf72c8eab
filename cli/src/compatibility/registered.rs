//! The changes since a version that a schema registry holds, which has a payload's schema and nothing else.

use event_contracts_codegen::model::Contract;
use event_contracts_codegen::model::routing::text_of;
use event_contracts_codegen::project::Project;

use super::comparer::Comparer;
use super::comparison::goes_by_payload;
use super::versions::unraised;
use crate::findings::Finding;
use crate::output::Failure;
use crate::rules::ChangeRule;
use crate::sample::Sampler;

/// Unless the old schema `names_itself`, it says nothing of its version, its type, its key or its topic.
pub fn changes(
    projects: [&Project; 2],
    [old, new]: [&Contract; 2],
    names_itself: bool,
) -> Result<Vec<Finding>, Failure> {
    let mut old = old.clone();
    if !names_itself {
        old.routing.clone_from(&new.routing);
    }
    let samplers = projects.map(|project| Sampler::new(&project.model));
    let comparer = Comparer::new(samplers.each_ref(), projects.map(Project::files), goes_by_payload(projects[1])?);
    let mut findings = comparer.payload_changes([&old, new]);
    if let Some(topic) = text_of(&old.routing.topic).filter(|topic| new.routing.topics().all(|own| own != *topic)) {
        let topics = [Some(topic), new.routing.topics().next()];
        findings.push(comparer.restated(ChangeRule::TopicChanged, new, "topic", topics, None));
    }
    Ok(findings)
}

/// The finding that `new` has gone back from the version of `old`, or has `changes` that call for a higher one.
pub fn version_finding([old, new]: [&Contract; 2], changes: &[Finding], project: &Project) -> Option<Finding> {
    unraised(old.routing.version.value, &new.routing, changes, project.files())
}
