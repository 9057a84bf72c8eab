//! Folds repeated warnings into one with a count, so that the important findings fit on a screen.

use std::collections::{BTreeMap, HashSet};

use crate::findings::{Finding, Level, code, counted};
use crate::rules::LintRule;

/// A rule with no more findings than this shows them all.
const FEW: usize = 3;
const EXAMPLES: usize = 5;

/// Every error, then for each rule its few warnings, or else the first with a count of the others.
pub fn folded(findings: Vec<Finding>) -> Vec<Finding> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for finding in findings {
        let rank = LintRule::ALL.iter().position(|rule| rule.id() == finding.rule);
        let key = (std::cmp::Reverse(finding.level), rank, finding.waived.clone());
        groups.entry(key).or_default().push(finding);
    }
    let fold = |((_, rank, _), mut group): ((_, Option<usize>, _), Vec<Finding>)| {
        if group.len() > FEW && group[0].level != Level::Error && rank.is_some() {
            let others = others(&group);
            group.truncate(1);
            group[0].message += &others;
        }
        group
    };
    groups.into_iter().flat_map(fold).collect()
}

/// What the findings after the first are about, the most frequent first.
fn others(group: &[Finding]) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    for Finding { path, contract, .. } in &group[1..] {
        *counts.entry(path.rsplit_once('/').map_or(&**contract, |(_, key)| key)).or_default() += 1;
    }
    let mut subjects = Vec::from_iter(counts);
    subjects.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    let examples = Vec::from_iter(subjects.iter().take(EXAMPLES).map(|(subject, _)| code(subject))).join(", ");
    let contracts: HashSet<_> = group[1..].iter().map(|finding| &finding.contract).collect();
    format!("; and {} more in {}, such as {examples}", group.len() - 1, counted(contracts.len(), "contract"))
}
