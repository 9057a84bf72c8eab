//! Subjects as contract files.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use event_contracts::wire::SchemaType;
use event_contracts_codegen::diagnostic::Diagnostic;
use event_contracts_codegen::model::Layout;
use event_contracts_codegen::project::Project;
use event_contracts_codegen::select;
use event_contracts_codegen::settings::Settings;

use super::files::{Event, Referred, digest, distinct, plain_name};
use super::plan::Held;
use super::session::{Session, failed};
use crate::findings::{code, counted};
use crate::output::{self, Failure, Verdict, failure, read_as_written, replace_file};
use crate::sources::{canonical, working_folder};

/// The digest of each file that a pull has written, so that the next replaces nobody's work.
const RECORD: &str = ".pulled";
/// Where Apicurio ends a list, whatever is asked.
const CUT_LIST: usize = 1000;

pub fn pull(session: &Session, patterns: &[String], out: &Path, force: bool) -> Result<Verdict, Failure> {
    let subjects = subjects(session, patterns)?;
    let versions = session.read_each("subjects", &subjects, |client, subject| {
        let latest = Held::latest(client, subject)?;
        // Whoever registered the latest, the earlier versions may be of other contracts.
        if latest.registered.version == 1 { Ok(vec![latest]) } else { Held::all(client, subject) }
    })?;
    let mut newest = BTreeMap::new();
    for own in &versions {
        for held in candidates(own) {
            let order = |held: &Held| (held.contract.as_ref().map(|(_, version)| *version), held.registered.id);
            let known = newest.entry(held.contract_id().ok_or(&held.subject)).or_insert(held);
            *known = if order(held) > order(known) { held } else { known };
        }
    }
    let mut referred = Referred::default();
    referred.fetch(session, newest.values().map(|held| held.schema()))?;
    let is_event = |held: &&Held| {
        let subject = &held.subject;
        !referred.has_subject(subject)
            || held.contract.is_some()
            || subject.ends_with("-value")
            || patterns.contains(subject)
    };
    let events = events(newest.into_values().filter(is_event));
    let files = referred.files(&events).map_err(|cause| failure(format!("nothing was written: {cause}")))?;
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

/// The versions of a subject that name their contracts, and the latest of another tool's unless it is of one of those.
///
/// It warns of each record whose newest version is not among them. A JSON Schema's title says too little for that.
fn candidates(versions: &[Held]) -> Vec<&Held> {
    let (mut chosen, unnamed): (Vec<_>, Vec<_>) = versions.iter().partition(|held| held.contract.is_some());
    let named = HashSet::<_>::from_iter(chosen.iter().map(|held| &held.record_name));
    let is_latest = |held: &Held| versions.last().is_some_and(|last| std::ptr::eq(last, held));
    chosen.extend(unnamed.last().filter(|held| is_latest(held) && !named.contains(&held.record_name)));
    let mut seen = HashSet::new();
    let may_differ = |held: &&Held| is_latest(held) || held.schema().schema_type != SchemaType::Json;
    // Two Avro unions have no names to tell them apart.
    let record = |held: &Held| held.record_name.clone().ok_or(is_latest(held));
    for held in versions.iter().rev().filter(may_differ).filter(|held| seen.insert(record(held))) {
        if held.contract.is_none() && chosen.last().is_none_or(|last| !std::ptr::eq(*last, held)) {
            let (version, subject) = (held.registered.version, code(&held.subject));
            let record = held.record_name.as_ref().map(|name| format!(", the record {},", code(name)));
            let warning = format!(
                "version {version} of {subject}{} is not pulled: it names no contract",
                record.unwrap_or_default()
            );
            output::report(&Diagnostic::warning(warning).into());
        }
    }
    chosen
}

/// A plain name needs no list of all the subjects, which a user may not be allowed.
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
            return Err(failure(format!("no subject in {} matches {}", session.client.url(), code(glob))));
        }
        all.retain(|subject| globs.is_empty() || globs.iter().any(|glob| select::matches(glob, subject)));
        subjects.extend(all);
    }
    if subjects.is_empty() { Err(failure(format!("{} has no subjects", session.client.url()))) } else { Ok(subjects) }
}

fn events<'a>(chosen: impl Iterator<Item = &'a Held>) -> Vec<Event<'a>> {
    let event = |held: &'a Held| {
        let (subject, record) = (held.subject.as_str(), held.record_name.as_deref().unwrap_or_default());
        let by_topic = subject.strip_suffix("-value").map(|topic| (topic, topic));
        let by_both =
            || Some((subject.strip_suffix(record)?.strip_suffix('-')?, record)).filter(|_| !record.is_empty());
        let (topic, name) = by_topic.or_else(by_both).unzip();
        let ((name, major), topic) = match &held.contract {
            Some((name, version)) => ((plain_name(name).0, Some(version.major)), None),
            None => (plain_name(name.unwrap_or(subject)), topic),
        };
        Event { subject, schema: held.schema(), name, major, topic }
    };
    let (mut events, mut counts) = (Vec::from_iter(chosen.map(event)), HashMap::<_, usize>::new());
    let id = |event: &Event<'_>| (event.name.clone(), event.major.unwrap_or(1));
    events.iter().for_each(|event| *counts.entry(id(event)).or_default() += 1);
    for event in events.iter_mut().filter(|event| counts[&id(event)] > 1) {
        event.name = distinct(&event.name, event.subject);
    }
    events
}

/// Writes the files that differ, and counts them. It writes none if one may not be replaced.
fn write(out: &Path, files: &[(String, String)], force: bool) -> Result<usize, Failure> {
    let recorded = read_as_written(&out.join(RECORD)).unwrap_or_default();
    let lines = recorded.lines().filter_map(|line| line.split_once("  "));
    let mut digests: BTreeMap<_, _> = lines.map(|(digest, path)| (path, digest.to_owned())).collect();
    std::fs::create_dir_all(out).map_err(|cause| failure(format!("cannot make `{}`: {cause}", out.display())))?;
    let (root, mut changed) = (canonical(out)?, Vec::new());
    for (name, text) in files {
        let path = out.join(name);
        let nearest = path.ancestors().find(|own| own.symlink_metadata().is_ok()).unwrap_or(out);
        if !nearest.canonicalize().is_ok_and(|own| own.starts_with(&root)) {
            return Err(failure(format!(
                "`{}` is a link out of `{}`, so nothing was written",
                nearest.display(),
                out.display()
            )));
        }
        let old = path.exists().then(|| read_as_written(&path).unwrap_or_default());
        let pulled = digests.insert(name, digest(text));
        match old {
            Some(old) if old == *text => {}
            Some(old) if !force && pulled != Some(digest(&old)) => {
                let error =
                    Diagnostic::error(format!("`{}` is not as a pull left it, so nothing was written", path.display()));
                return Err(error.help("choose another folder with `--out`, or replace it with `--force`").into());
            }
            _ => changed.push((path, text)),
        }
    }
    for (path, text) in &changed {
        replace_file(path, text)?;
        output::print(&format!("wrote {}\n", path.display()))?;
    }
    let record: String = digests.iter().map(|(path, digest)| format!("{digest}  {path}\n")).collect();
    replace_file(&out.join(RECORD), &record).map(|()| changed.len())
}
