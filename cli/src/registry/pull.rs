//! Subjects as contract files.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use event_contracts::wire::SchemaType;
use event_contracts_codegen::diagnostic::Diagnostic;
use event_contracts_codegen::model::Layout;
use event_contracts_codegen::project::Project;
use event_contracts_codegen::select;
use event_contracts_codegen::settings::Settings;

use super::files::{Event, Referred, distinct, plain_name};
use super::plan::SubjectVersion;
use super::session::{Session, failed};
use crate::findings::{code, counted};
use crate::output::{self, Failure, Verdict, failure};
use crate::output_folder::{Files, Update};
use crate::sources::working_folder;

const MANIFEST: &str = ".pulled";
/// Apicurio lists no more subjects than this, whatever limit is asked for.
const CUT_LIST: usize = 1000;

pub fn pull(session: &Session, patterns: &[String], out: &Path, force: bool) -> Result<Verdict, Failure> {
    let subjects = subjects(session, patterns)?;
    let versions = session.read_each("subjects", &subjects, |client, subject| {
        let latest = SubjectVersion::latest(client, subject)?;
        // The earlier versions of a subject may belong to other contracts.
        if latest.registered.version == 1 { Ok(vec![latest]) } else { SubjectVersion::all(client, subject) }
    });
    // Only now is the list needed, which a user may lack the permission for.
    let versions = versions.map_err(|cause| {
        let all = session.client.subjects().unwrap_or_default();
        let missing = subjects.iter().find(|subject| !all.is_empty() && !all.contains(subject));
        missing.map_or(cause, |subject| no_subject(session, subject, &all))
    })?;
    let mut newest = BTreeMap::new();
    for own in &versions {
        for entry in candidates(own) {
            let order =
                |entry: &SubjectVersion| (entry.contract.as_ref().map(|(_, version)| *version), entry.registered.id);
            let known = newest.entry(entry.contract_id().ok_or(&entry.subject)).or_insert(entry);
            *known = if order(entry) > order(known) { entry } else { known };
        }
    }
    let mut referred = Referred::default();
    referred.fetch(session, newest.values().map(|entry| entry.schema()))?;
    let is_event = |entry: &&SubjectVersion| {
        let subject = &entry.subject;
        !referred.has_subject(subject)
            || entry.contract.is_some()
            || subject.ends_with("-value")
            || patterns.contains(subject)
    };
    let events = events(newest.into_values().filter(is_event));
    let files = referred.files(&events).map_err(|cause| failure(format!("nothing was written: {cause}")))?;
    let files = Files::from_iter(files);
    let written = write(out, &files, force)?;
    let summary = format!("{} from {}", counted(events.len(), "contract"), session.client.url());
    output::print(&format!("{summary}: {} written, {} unchanged\n", counted(written, "file"), files.len() - written))?;

    let mut settings = Settings::default();
    settings.sources = vec![out.to_owned()];
    let read = Project::configured(settings, &working_folder()?, Settings::find_file(&working_folder()?));
    match read.and_then(|project| project.read(Layout::Tree)).and_then(|project| project.names()) {
        Err(mistakes) if mistakes.unmatched.is_empty() => {
            output::report(&mistakes.error);
            output::print("the files are written, but they do not generate yet\n").map(|()| Verdict::Findings)
        }
        _ => Ok(Verdict::Fine),
    }
}

/// The versions of a subject that may be pulled: each that names its contract, and the latest if it names none and no
/// named version has its record name.
///
/// It warns of the latest version, and of each Avro or Protobuf record, that it leaves out.
fn candidates(versions: &[SubjectVersion]) -> Vec<&SubjectVersion> {
    let (mut chosen, unnamed): (Vec<_>, Vec<_>) = versions.iter().partition(|entry| entry.contract.is_some());
    let named = HashSet::<_>::from_iter(chosen.iter().map(|entry| &entry.record_name));
    let is_latest = |entry: &SubjectVersion| versions.last().is_some_and(|last| std::ptr::eq(last, entry));
    chosen.extend(unnamed.last().filter(|entry| is_latest(entry) && !named.contains(&entry.record_name)));
    let mut seen = HashSet::new();
    let may_differ = |entry: &&SubjectVersion| is_latest(entry) || entry.schema().schema_type != SchemaType::Json;
    // Two Avro unions have no names to tell them apart.
    let record = |entry: &SubjectVersion| entry.record_name.clone().ok_or(is_latest(entry));
    for entry in versions.iter().rev().filter(may_differ).filter(|entry| seen.insert(record(entry))) {
        if entry.contract.is_none() && chosen.last().is_none_or(|last| !std::ptr::eq(*last, entry)) {
            let (version, subject) = (entry.registered.version, code(&entry.subject));
            let record = entry.record_name.as_ref().map(|name| format!(", the record {},", code(name)));
            let warning = format!(
                "version {version} of {subject}{} is not pulled: it names no contract",
                record.unwrap_or_default()
            );
            output::report(&Diagnostic::warning(warning).into());
        }
    }
    chosen
}

/// It lists the registry's subjects only for a glob, since a user may lack the permission for that.
fn subjects(session: &Session, patterns: &[String]) -> Result<Vec<String>, Failure> {
    let (globs, mut subjects): (Vec<_>, Vec<_>) = patterns.iter().cloned().partition(|own| own.contains('*'));
    if patterns.is_empty() || !globs.is_empty() {
        let mut all = session.client.subjects().map_err(failed)?;
        if all.len() == CUT_LIST {
            let warning = format!("the registry lists exactly {CUT_LIST} subjects, which is where Apicurio stops");
            output::report(&Diagnostic::warning(warning).help("name any others one by one").into());
        }
        all.retain(|subject| !subject.ends_with("-key"));
        if let Some(glob) = globs.iter().find(|glob| !all.iter().any(|subject| select::matches(glob, subject))) {
            return Err(no_subject(session, glob, &all));
        }
        all.retain(|subject| globs.is_empty() || globs.iter().any(|glob| select::matches(glob, subject)));
        subjects.extend(all);
    }
    if subjects.is_empty() { Err(failure(format!("{} has no subjects", session.client.url()))) } else { Ok(subjects) }
}

fn no_subject(session: &Session, pattern: &str, all: &[String]) -> Failure {
    let error = Diagnostic::error(format!("no subject in {} matches {}", session.client.url(), code(pattern)));
    let domain = pattern.split(['.', '-', '*']).next().unwrap_or_default();
    let example = all.iter().find(|subject| subject.starts_with(domain)).or(all.first());
    let help = example.map(|subject| format!("name subjects such as {}, and not the ids of contracts", code(subject)));
    help.into_iter().fold(error, Diagnostic::help).into()
}

fn events<'a>(chosen: impl Iterator<Item = &'a SubjectVersion>) -> Vec<Event<'a>> {
    let event = |entry: &'a SubjectVersion| {
        let (subject, record) = (entry.subject.as_str(), entry.record_name.as_deref().unwrap_or_default());
        let by_topic = subject.strip_suffix("-value").map(|topic| (topic, topic));
        let by_both =
            || Some((subject.strip_suffix(record)?.strip_suffix('-')?, record)).filter(|_| !record.is_empty());
        let (topic, name) = by_topic.or_else(by_both).unzip();
        let ((name, major), topic) = match &entry.contract {
            Some((name, version)) => ((plain_name(name).0, Some(version.major)), None),
            None => (plain_name(name.unwrap_or(subject)), topic),
        };
        Event { subject, schema: entry.schema(), name, major, topic }
    };
    let (mut events, mut counts) = (Vec::from_iter(chosen.map(event)), HashMap::<_, usize>::new());
    let id = |event: &Event<'_>| (event.name.clone(), event.major.unwrap_or(1));
    events.iter().for_each(|event| *counts.entry(id(event)).or_default() += 1);
    for event in events.iter_mut().filter(|event| counts[&id(event)] > 1) {
        event.name = distinct(&event.name, event.subject);
    }
    events
}

/// Writes the files that differ, and counts them. Without `force`, it writes none if one is the user's.
fn write(out: &Path, files: &Files, force: bool) -> Result<usize, Failure> {
    let update = Update::adding(out, MANIFEST, files)?;
    if let Some(path) = update.users_file().filter(|_| !force) {
        let error = Diagnostic::error(format!("`{}` is not as a pull left it, so nothing was written", path.display()));
        return Err(error.help("choose another folder with `--out`, or replace it with `--force`").into());
    }
    update.write()?;
    for name in update.changes.keys() {
        output::print(&format!("wrote {}\n", out.join(name).display()))?;
    }
    Ok(update.changes.len())
}
