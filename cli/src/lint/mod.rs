//! Checks contracts for style problems and common mistakes.

mod avro;
mod conventions;
mod schemas;
mod spelling;
mod summary;

use std::collections::{BTreeMap, HashMap, HashSet};

use event_contracts_codegen::files::Span;
use event_contracts_codegen::project::Project;

use serde::Deserialize;
pub use summary::folded;
use toml::Spanned;

use crate::findings::{Finding, Level, Location};
use crate::output::Failure;
use crate::rules::{self, LintRule, Severity};
use crate::{sources, waivers};

/// One violation of a rule, before it has a level.
#[derive(Clone)]
struct Violation {
    rule: LintRule,
    span: Span,
    /// A pointer into the payload, where it is about a field.
    path: String,
    message: String,
}

impl Violation {
    fn new(rule: LintRule, span: Span, message: String) -> Self {
        Self { rule, span, path: String::new(), message }
    }
}

#[derive(Default, Deserialize)]
struct File {
    #[serde(default)]
    lint: BTreeMap<Spanned<String>, Severity>,
}

/// The level of each rule under `[lint]` in `contracts.toml`, or else its default.
fn severities(project: &Project) -> Result<HashMap<LintRule, Severity>, Failure> {
    let mut severities: HashMap<_, _> = LintRule::ALL.iter().map(|&rule| (rule, rule.weight())).collect();
    for (id, severity) in sources::stored::<File>(project)?.lint {
        let rule = LintRule::named(id.get_ref()).ok_or_else(|| {
            let unknown = rules::unknown(id.get_ref(), LintRule::ALL.iter().map(|rule| rule.id()));
            project.located(project.settings_file.map(|file| unknown.at(file.span(id.span()))))
        })?;
        severities.insert(rule, severity);
    }
    Ok(severities)
}

/// The findings for the newest version of each contract.
pub fn lint(project: &Project, overrides: impl Iterator<Item = (LintRule, Severity)>) -> Result<Vec<Finding>, Failure> {
    let mut severities = severities(project)?;
    severities.extend(overrides);
    let is_on = |rule: LintRule| severities[&rule] != Severity::Allow;
    let (mut findings, mut checker) = (Vec::new(), schemas::Checker::new(&project.model.schemas, &is_on));
    let spelling = spelling::Spelling::prevailing(&project.model);
    for contract in &project.model.contracts {
        let mut violations = checker.violations(contract);
        violations.extend(conventions::violations(&project.model, contract, spelling));
        violations.extend(contract.encoding.avro.iter().flat_map(|own| avro::violations(own)));
        let mut seen = HashSet::new();
        violations.retain(|violation| {
            is_on(violation.rule) && seen.insert((violation.rule, violation.span, violation.message.clone()))
        });
        findings.extend(violations.into_iter().map(|Violation { rule, span, path, message }| {
            let level = if severities[&rule] == Severity::Deny { Level::Error } else { Level::Warning };
            let location = Location::of(project.files(), span);
            Finding {
                path,
                help: rule.advice(),
                ..Finding::new(rule.id(), level, &contract.routing.id, message, location)
            }
        }));
    }
    let unused = waivers::apply(project, &mut findings, |id| LintRule::named(id).is_some_and(is_on))?;
    findings.extend(unused);
    Ok(findings)
}
