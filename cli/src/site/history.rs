//! What changed from each version of an event to the next.

use std::cmp::Reverse;
use std::collections::HashMap;

use event_contracts_codegen::project::Project;
use serde::Serialize;

use crate::compatibility;
use crate::findings::{Bump, Finding};
use crate::output::Failure;

/// By the event's name, and the newest version first. An event with one version has none.
pub struct History(HashMap<String, Vec<Step>>);

#[derive(Serialize)]
pub struct Step {
    pub major: u32,
    from: String,
    to: String,
    changes: Vec<Change>,
}

#[derive(Serialize)]
struct Change {
    bump: Bump,
    /// Text and code in turn.
    pieces: Vec<String>,
}

impl History {
    pub fn of(project: &mut Project) -> Result<Self, Failure> {
        let mut counts = HashMap::<_, usize>::new();
        for entry in project.catalog.entries.iter().chain(&project.catalog.superseded) {
            *counts.entry(entry.routing.name.value.clone()).or_default() += 1;
        }
        let has_several =
            |id: &str| id.rsplit_once(".v").and_then(|(name, _)| counts.get(name)).is_some_and(|n| *n > 1);
        let model = project.history(has_several)?;
        let mut versions = Vec::from_iter(&model.contracts);
        versions.sort_by_key(|own| (&own.routing.name.value, Reverse(own.routing.version.value.order())));
        let pairs = versions.windows(2).map(|pair| [pair[1], pair[0]]);
        let pairs: Vec<_> = pairs.filter(|[old, new]| old.routing.name.value == new.routing.name.value).collect();

        let mut steps = HashMap::<_, Vec<_>>::new();
        for (pair, mut findings) in pairs.iter().zip(compatibility::changes_between(project, &model, &pairs)?) {
            findings.sort_by_key(|finding| Reverse(finding.bump));
            let change = |Finding { bump, message, .. }: Finding| Change {
                bump: bump.unwrap_or(Bump::None),
                pieces: message.split('`').map(str::to_owned).collect(),
            };
            let [from, to] = pair.map(|own| compatibility::in_full(own.routing.version.value));
            let step =
                Step { major: pair[1].routing.major(), from, to, changes: findings.into_iter().map(change).collect() };
            steps.entry(pair[1].routing.name.value.clone()).or_default().push(step);
        }
        Ok(Self(steps))
    }

    /// The step to a major, the steps within it, and the step to the next major.
    pub fn around(&self, name: &str, major: u32) -> &[Step] {
        let steps = self.0.get(name).map_or(&[][..], Vec::as_slice);
        let newer = steps.partition_point(|step| step.major > major);
        &steps[newer.saturating_sub(1)..steps.partition_point(|step| step.major >= major)]
    }
}
