//! Which changes may be merged.

use std::collections::HashSet;

use event_contracts_codegen::project::Project;

use super::comparison::{Comparison, compare, goes_by_payload};
use super::likeness;
use super::versions::{side_by_side, unraised};
use crate::findings::{Bump, Finding, Level};
use crate::output::Failure;
use crate::rules::{ChangeRule, PactRule};
use crate::{pact, waivers};

/// Every change from `old` to `new`, with those that must not be merged as errors, unless they are waived.
pub fn check(old: &mut Project, new: &mut Project) -> Result<Vec<Finding>, Failure> {
    let Comparison { contracts: compared, moved_names: mut findings } = compare(old, new)?;
    let edited = compared.iter().filter(|contract| contract.bump() == Bump::Minor).map(|contract| contract.id.clone());
    let edited = if goes_by_payload(new)? { edited.collect() } else { HashSet::new() };
    for mut contract in compared {
        if let ([Some(before), _], Some(now)) = (contract.versions, new.model.contract(&contract.id)) {
            contract.changes.extend(unraised(before, &now.routing, &contract.changes, new.files()));
        }
        findings.extend(contract.changes);
    }
    for finding in findings.iter_mut().filter(|finding| finding.rule == ChangeRule::ContractRetired.id()) {
        finding.level = Level::Note;
    }
    findings.extend(likeness::confusions([old, new], &edited));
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
