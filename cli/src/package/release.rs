//! What has changed since the previous package, and whether that may be released.

use std::collections::BTreeSet;

use event_contracts_codegen::files::shown;
use event_contracts_codegen::project::Project;

use super::record::Package;
use super::snapshot::{self, Snapshot};
use super::version::Step;
use crate::baseline::Baseline;
use crate::compatibility::{Api, ApiChange};
use crate::findings::{self, Bump, Finding, Level};
use crate::output::Failure;
use crate::paths::resolved;

/// What the record of a package of version 0.1 offers.
const FIRST_RUNTIME: &str = "the types of `event-contracts 0.1`";

pub struct Difference {
    pub step: Step,
    /// Markdown.
    pub notes: String,
    /// What `check` would fail on.
    pub refused: Vec<Finding>,
}

impl Difference {
    pub fn between(previous: &Package, project: &mut Project, offers: &BTreeSet<String>) -> Result<Self, Failure> {
        let copy = Snapshot::of(previous)?.unpack()?;
        let name = format!("the package in `{}`", shown(&previous.folder));
        let load = || match snapshot::load(&copy) {
            Err(_) if previous.record.offers.contains(FIRST_RUNTIME) => snapshot::load_as_first_release(&copy),
            loaded => loaded,
        };
        let mut released = Baseline::of_copy(name, [&resolved(copy.path())?, &previous.folder], load)?;
        let mut found = released.check(project)?;
        let changes: Vec<_> = found.iter().filter(|finding| finding.bump.is_some()).collect();

        // Both sides are named by today's rules. If those have changed, so has the runtime, which is a major step.
        let api = Api::compare(&Api::of(&released.project)?, &Api::of(project)?);
        let withdrawn = previous.record.offers.difference(offers).map(|offer| format!("no longer has {offer}"));
        let breaks: Vec<_> =
            api.breaks.into_iter().chain(withdrawn).map(|what| format!("- **Breaking:** {what}\n")).collect();
        let added: Vec<_> =
            offers.difference(&previous.record.offers).map(|offer| format!("- adds {offer}\n")).collect();

        let step = match changes.iter().filter_map(|change| change.bump).max().unwrap_or(Bump::None) {
            bump if bump == Bump::Major || !breaks.is_empty() => Step::Major,
            bump if bump == Bump::Minor || api.change == ApiChange::Grew || !added.is_empty() => Step::Minor,
            _ => Step::Patch,
        };
        let of_crate = Some([breaks, added].concat().concat()).filter(|bullets| !bullets.is_empty());
        let sections =
            [Some(findings::markdown(&changes)), of_crate.map(|bullets| format!("### Rust API\n\n{bullets}"))];
        let mut notes = Vec::from_iter(sections.into_iter().flatten().filter(|text| !text.is_empty())).join("\n");
        if notes.is_empty() {
            let unchanged = if step == Step::Patch {
                "The contracts and the Rust API are"
            } else {
                "The Rust API grew. The contracts are"
            };
            notes = format!("{unchanged} the same. Documentation, examples or metadata changed.\n");
        }

        found.retain(|finding| finding.level == Level::Error);
        Ok(Self { step, notes, refused: found })
    }
}

pub fn first_notes(project: &Project) -> String {
    let bullets =
        project.model.contracts.iter().map(|contract| format!("- {}\n", findings::code(&contract.routing.id)));
    format!("The first release, with:\n\n{}", bullets.collect::<String>())
}
