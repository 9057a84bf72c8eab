//! Registered schemas as files in one folder. No name from a registry can make a path that leaves the folder.

use std::collections::{BTreeMap, HashSet};

use event_contracts::registry::internal::{Reference, Submission};
use event_contracts_codegen::input::naming::Naming;

use super::formats;
use super::session::Session;
use crate::findings::code;
use crate::output::{Failure, failure};
use crate::output_folder::digest;

const MOST_REFERENCES: usize = 10_000;
const LONGEST_NAME: usize = 120;
const SHARED: &str = "shared";

/// A schema that becomes a contract.
pub struct Event<'a> {
    pub subject: &'a str,
    pub schema: &'a Submission,
    /// From [`plain_name`].
    pub name: String,
    pub major: Option<u32>,
    pub topic: Option<&'a str>,
}

/// The schemas that others refer to, by subject and version.
#[derive(Default)]
pub struct Referred(BTreeMap<(String, u32), Submission>);

/// The path and the schema of each subject and version.
type Paths<'a> = BTreeMap<(&'a str, u32), (String, &'a Submission)>;

/// Any text as a contract's name, which has only ASCII words and dots, and the major that the text states.
pub fn plain_name(text: &str) -> (String, Option<u32>) {
    let ascii = text.replace(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '.' | '_'), "-");
    let naming = Naming::of_name(&ascii);
    let mut name = naming.name();
    // On Windows, names such as `nul` and `com1` are devices, whatever their extension.
    let first = name.split('.').next().unwrap_or_default().trim_end_matches(|c: char| c.is_ascii_digit());
    if name.is_empty()
        || name.len() > LONGEST_NAME
        || ["con", "prn", "aux", "nul", "com", "lpt"].contains(&first) && !name.starts_with("com.")
    {
        name = distinct(format!("subject-{name:.LONGEST_NAME$}").trim_end_matches(['.', '-']), text);
    }
    (name, naming.versions.first().map(|version| version.major))
}

/// A name for one of several subjects that would have the same.
pub fn distinct(name: &str, subject: &str) -> String {
    format!("{name}-h{:.7}x", digest(subject))
}

/// An import's own path, if each of its steps is a plain name.
fn import_path(name: &str) -> Option<String> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.');
    let is_step = |step: &str| !step.is_empty() && !step.starts_with('.') && step.chars().all(is_plain);
    (name.ends_with(".proto") && name.split('/').all(is_step)).then(|| name.to_owned())
}

impl Referred {
    /// Fetches all that these schemas refer to, and all that those do.
    pub fn fetch<'a>(
        &mut self,
        session: &Session,
        schemas: impl Iterator<Item = &'a Submission>,
    ) -> Result<(), Failure> {
        let key = |own: &Reference| (own.subject.clone(), own.version);
        let mut wanted: Vec<_> = schemas.flat_map(|schema| &schema.references).map(key).collect();
        loop {
            let mut seen = HashSet::new();
            wanted.retain(|own| !self.0.contains_key(own) && seen.insert(own.clone()));
            if wanted.is_empty() {
                return Ok(());
            }
            if self.0.len() + wanted.len() > MOST_REFERENCES {
                return Err(failure(format!("the schemas have more than the limit of {MOST_REFERENCES} references")));
            }
            let found = session.read_each("references", &wanted, |client, (subject, version)| {
                client.version(subject, Some(*version))
            })?;
            let further = found.iter().flat_map(|own| &own.schema.references).map(key).collect();
            self.0.extend(
                std::mem::replace(&mut wanted, further).into_iter().zip(found.into_iter().map(|own| own.schema)),
            );
        }
    }

    pub fn has_subject(&self, subject: &str) -> bool {
        self.0.range((subject.to_owned(), 0)..).next().is_some_and(|((own, _), _)| own == subject)
    }

    /// The path of each schema that `events` lead to. Of a subject's versions, the latest has the plain name.
    fn paths<'a>(&'a self, events: &[Event<'a>]) -> Result<Paths<'a>, String> {
        let (mut reached, mut pending) = (BTreeMap::new(), Vec::from_iter(events.iter().map(|event| event.schema)));
        while let Some(schema) = pending.pop() {
            for Reference { name, subject, version } in &schema.references {
                let target = self.0.get(&(subject.clone(), *version)).ok_or("a reference was not fetched")?;
                pending
                    .extend(reached.insert((subject.as_str(), *version), (name, target)).is_none().then_some(target));
            }
        }
        let (mut paths, mut taken) = (BTreeMap::new(), HashSet::new());
        for ((subject, version), (name, schema)) in reached.into_iter().rev() {
            let extension = formats::extension(schema.schema_type);
            let path = if formats::imports_by_path(schema.schema_type) {
                import_path(name).ok_or_else(|| format!("the import {} is not a plain path", code(name)))?
            } else {
                let stem = subject.trim_end_matches(extension).trim_end_matches(".schema.").rsplit('/').next();
                let mut stem = plain_name(stem.unwrap_or_default()).0;
                if !taken.insert((stem.clone(), extension)) {
                    stem = distinct(&stem, &format!("{subject} {version}"));
                }
                format!("{SHARED}/{stem}.{extension}")
            };
            // If two versions are imported under one path, only the later is written.
            if !formats::imports_by_path(schema.schema_type) || taken.insert((path.clone(), extension)) {
                paths.insert((subject, version), (path, schema));
            }
        }
        Ok(paths)
    }

    /// The path and the text of each file: those of `events` in their order, then those that they refer to.
    pub fn files(&self, events: &[Event<'_>]) -> Result<Vec<(String, String)>, String> {
        let paths = self.paths(events)?;
        let text = |subject: &str, schema: &Submission, event: Option<&[(&str, &str)]>| {
            let references = schema.references.iter().filter_map(|own| {
                let (path, _) = paths.get(&(own.subject.as_str(), own.version))?;
                let beside =
                    path.strip_prefix(SHARED).filter(|_| event.is_none()).map(|rest| rest.trim_start_matches('/'));
                Some((own.name.as_str(), beside.unwrap_or(path).to_owned()))
            });
            formats::file(schema, &Vec::from_iter(references), event)
                .map_err(|cause| format!("in {}, {cause}", code(subject)))
        };
        let mut files = Vec::new();
        for Event { subject, schema, name, major, topic } in events {
            let major = major.map(|major| format!(".v{major}")).unwrap_or_default();
            let stated =
                Vec::from_iter([("name", name.as_str())].into_iter().chain(topic.map(|topic| ("topic", topic))));
            files.push((
                format!("{name}{major}.{}", formats::extension(schema.schema_type)),
                text(subject, schema, Some(&stated))?,
            ));
        }
        for ((subject, _), (path, schema)) in &paths {
            files.push((path.clone(), text(subject, schema, None)?));
        }
        Ok(files)
    }
}
