//! The gate, against the registered versions of each contract.

use std::collections::HashSet;

use event_contracts::registry::internal::Submission;
use event_contracts_codegen::model::{Contract, Layout};
use event_contracts_codegen::project::Project;
use event_contracts_codegen::settings::Settings;

use super::files::{Event, Referred, plain_name};
use super::formats;
use super::plan::{Plan, Planned, SubjectVersion};
use super::session::Session;
use crate::compatibility::registered::{changes, version_finding};
use crate::findings::{Finding, Level, Location, code};
use crate::output::{Failure, failure, one_line, replace_file};
use crate::rules::ChangeRule;
use crate::waivers;

/// Every change from the registry to the project, with those that must not be merged as errors.
pub fn check(session: &Session, project: &Project) -> Result<Vec<Finding>, Failure> {
    let plan = Plan::new(session, project)?;
    let changed = plan.contracts.iter().filter(|own| own.history.last().is_none_or(|newest| !newest.is(&own.rendered)));
    Ok(findings(session, project, &Vec::from_iter(changed))?.into_iter().flatten().collect())
}

/// The findings of each contract.
pub fn findings(
    session: &Session,
    project: &Project,
    contracts: &[&Planned<'_>],
) -> Result<Vec<Vec<Finding>>, Failure> {
    let mut referred = Referred::default();
    referred.fetch(session, contracts.iter().flat_map(|own| &own.history).map(SubjectVersion::schema))?;
    let (gate, bar) = (Gate { project, referred }, session.bar("comparing", contracts.len()));
    let mut all = bar.wrap_iter(contracts.iter()).map(|own| gate.findings(own)).collect::<Result<Vec<_>, _>>()?;
    waivers::apply(project, all.iter_mut().flatten(), |_| false)?;
    Ok(all)
}

struct Gate<'p> {
    project: &'p Project,
    referred: Referred,
}

/// A registered schema, read as a project of its own.
struct Loaded {
    project: Project,
    contract: Contract,
    names_itself: bool,
}

impl Loaded {
    fn changes_to(&self, project: &Project, contract: &Contract) -> Result<Vec<Finding>, Failure> {
        changes([&self.project, project], [&self.contract, contract], self.names_itself)
    }
}

fn what(finding: &Finding) -> (&'static str, String) {
    (finding.rule, finding.path.clone())
}

impl Gate<'_> {
    fn findings(&self, own: &Planned<'_>) -> Result<Vec<Finding>, Failure> {
        let (project, contract) = (self.project, own.contract);
        let Some((newest, older)) = own.history.split_last() else {
            let message = format!("the contract is not in the registry yet; its subject is {}", code(&own.subjects[0]));
            return Ok(vec![self.finding(ChangeRule::ContractAdded, Level::Note, contract, message)]);
        };
        let last = match self.load_version(own, newest)? {
            Ok(last) => last,
            Err(unread) => return Ok(vec![unread]),
        };
        // A push alters a schema, for example by adding a title. Such differences are not changes.
        let bundle = Submission {
            schema_type: own.rendered.schema_type,
            text: own.rendered.text.clone(),
            references: Vec::new(),
        };
        let bundle = self.load(contract, "", &bundle, true)?.ok();
        let noise = bundle.map(|bundle| bundle.changes_to(project, contract)).transpose()?.unwrap_or_default();
        let changes = |old: &Loaded| {
            let mut found = old.changes_to(project, contract)?;
            found.retain(|own| !noise.iter().any(|known| known.rule == own.rule && known.message == own.message));
            Ok::<_, Failure>(found)
        };
        let mut findings = changes(&last)?;
        if last.names_itself {
            findings.extend(version_finding([&last.contract, contract], &findings, project));
        }
        findings.iter_mut().for_each(|finding| say_since(finding, newest));
        let (mut said, mut texts) = (HashSet::<_>::from_iter(findings.iter().map(what)), HashSet::new());
        texts.insert(&newest.schema().text);
        for entry in older.iter().rev().filter(|entry| texts.insert(&entry.schema().text)) {
            // This edit is not to blame for an older version that is unreadable, or that the newest already breaks.
            let Ok(old) = self.load_version(own, entry)? else { continue };
            let mut breaks = changes(&old)?;
            breaks.retain(|own| own.level == Level::Error && !said.contains(&what(own)));
            let earlier_breaks =
                if breaks.is_empty() { Vec::new() } else { old.changes_to(&last.project, &last.contract)? };
            for mut finding in
                breaks.into_iter().filter(|own| earlier_breaks.iter().all(|known| what(known) != what(own)))
            {
                said.insert(what(&finding));
                say_since(&mut finding, entry);
                findings.push(finding);
            }
        }
        // The registry's copy was in a temporary folder, so a finding there points at the contract instead.
        let declared = Location::of(project.files(), contract.declaration.span);
        let files: HashSet<_> = project.files().iter().map(|file| &file.shown).collect();
        findings
            .iter_mut()
            .filter(|own| !files.contains(&own.location.file))
            .for_each(|own| own.location = declared.clone());
        Ok(findings)
    }

    fn finding(&self, rule: ChangeRule, level: Level, contract: &Contract, message: String) -> Finding {
        let location = Location::of(self.project.files(), contract.declaration.span);
        Finding { bump: Some(rule.weight()), ..Finding::new(rule.id(), level, &contract.routing.id, message, location) }
    }

    /// What cannot be read is a finding, and never a reason to call a contract new.
    fn load_version(&self, own: &Planned<'_>, entry: &SubjectVersion) -> Result<Result<Loaded, Finding>, Failure> {
        let loaded = match (entry.schema().schema_type, own.rendered.schema_type) {
            (old, new) if old != new => Err(format!("it is {old}, and the contract is {new}")),
            _ => self.load(own.contract, &entry.subject, entry.schema(), entry.contract.is_some())?,
        };
        Ok(loaded.map_err(|cause| {
            let (version, subject) = (entry.registered.version, code(&entry.subject));
            let message = format!("version {version} of {subject} cannot be compared: {cause}");
            Finding { unproved: true, ..self.finding(ChangeRule::NotCompared, Level::Error, own.contract, message) }
        }))
    }

    fn load(
        &self,
        contract: &Contract,
        subject: &str,
        schema: &Submission,
        names_itself: bool,
    ) -> Result<Result<Loaded, String>, Failure> {
        let event =
            Event { subject, schema, name: plain_name(&contract.routing.name.value).0, major: None, topic: None };
        let files = match self.referred.files(&[event]) {
            Ok(files) => files,
            Err(cause) => return Ok(Err(cause)),
        };
        let folder =
            tempfile::tempdir().map_err(|cause| failure(format!("cannot make a temporary folder: {cause}")))?;
        files.iter().try_for_each(|(path, text)| replace_file(&folder.path().join(path), text))?;
        // A registry holds no settings, so both sides are read with today's.
        let (mut settings, today) = (Settings::default(), &self.project.settings);
        (settings.sources, settings.ref_roots) =
            (vec![folder.path().join(&files[0].0)], vec![folder.path().to_owned()]);
        (settings.accept, settings.formats) = (today.accept.clone(), today.formats.clone());
        (settings.null_as_absent, settings.keep_unknown_fields) = (today.null_as_absent, today.keep_unknown_fields);
        let project = Project::configured(settings, folder.path(), None).and_then(|project| project.read(Layout::Tree));
        Ok(project.map_err(|failure| first_line(&failure.error)).and_then(|mut project| {
            project.model.options.wire.clone_from(&self.project.model.options.wire);
            let contract = formats::counterpart(&project.model, contract).ok_or("it does not hold the contract")?;
            Ok(Loaded { project, contract, names_itself })
        }))
    }
}

fn first_line(error: &Failure) -> String {
    one_line(error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: "))
}

fn say_since(finding: &mut Finding, entry: &SubjectVersion) {
    finding.message += &format!(" (since version {} of {})", entry.registered.version, code(&entry.subject));
}
