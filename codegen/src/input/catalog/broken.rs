//! What may depend on a file that does not parse, going by its path and its raw text.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::folder::Candidate;
use crate::collections::Collect;
use crate::diagnostic::Diagnostic;
use crate::files::Files;
use crate::input::entry::Entry;
use crate::input::guess::files::UNREFERRED;
use crate::input::mistake::{Hides, Mistake, Words, rough_text};
use crate::input::overrides::Overrides;

/// A mistake for each of `broken`. `entries` are those of the files that did parse.
pub fn mistakes(
    broken: Vec<(&Candidate, Diagnostic)>,
    candidates: &[&Candidate],
    entries: &[Entry],
    files: &Files,
    overrides: &Overrides,
) -> Vec<Mistake> {
    // A reference may leave out the extension.
    let mut by_name = HashMap::<_, Vec<_>>::new();
    for Candidate { path, .. } in candidates.iter().filter(|_| !broken.is_empty()) {
        let names = [path.file_name(), path.file_stem()].into_iter().flatten();
        names.for_each(|name| by_name.entry(name.to_string_lossy().into_owned()).or_default().push(path.as_path()));
    }
    let mistake = |(candidate, error): (&Candidate, Diagnostic)| {
        let error = error.help("to leave the file out, list it under `exclude` in contracts.toml");
        let Some(mut text) = rough_text(&candidate.path) else {
            return Mistake { errors: vec![error], ids: Vec::new(), hides: Hides::Anything };
        };
        let is_asyncapi = text.contains("asyncapi") || candidate.path.to_string_lossy().contains("asyncapi");
        let declares_names = is_asyncapi || text.contains("x-event");
        let referred = take_in_referred(&mut text, &by_name, is_asyncapi);
        // A document gives a schema file its topic and headers, and any reference may make one a shared type.
        let is_affected = |entry: &&Entry| {
            (is_asyncapi || entry.reason == UNREFERRED)
                && referred.contains(&files.file(entry.declaration.span.file).path)
        };
        let affected = entries.iter().filter(is_affected).map(|entry| entry.routing.id.clone());
        let hides = match declares_names {
            false => Hides::Nothing,
            true if overrides.has_any(&["name"]) => Hides::Anything,
            true => Hides::Whole(Words::of(&(text + &candidate.naming().name()))),
        };
        Mistake { errors: vec![error], ids: affected.chain([id_by_path(candidate, overrides)]).collect_vec(), hides }
    };
    broken.into_iter().map(mistake).collect_vec()
}

/// The id that a file would have, or only its name if its path has no version.
fn id_by_path(candidate: &Candidate, overrides: &Overrides) -> String {
    let naming = candidate.naming();
    let (name, major) = (naming.name(), naming.versions.first().map(|version| version.major));
    let outer = overrides.of(&[&format!("{name}.v{}", major.unwrap_or(1))], &name, major.unwrap_or(1));
    let name = outer.name.map_or(name, |name| name.value);
    let major = outer.versions.first().map(|version| version.value.major).or(major);
    major.map_or(name.clone(), |major| format!("{name}.v{major}"))
}

/// The files whose names follow a `$ref` in `text`. With `is_deep`, their text is added and searched too.
fn take_in_referred(text: &mut String, by_name: &HashMap<String, Vec<&Path>>, is_deep: bool) -> HashSet<PathBuf> {
    let (mut found, mut next) = (HashSet::new(), 0);
    while let Some(at) = text[next..].find("$ref") {
        next += at + "$ref".len();
        let value = text[next..].trim_start_matches(|c: char| c.is_whitespace() || "\"':".contains(c));
        let document = value.split(['"', '\'', '#', '}', ',', '\r', '\n']).next().unwrap_or_default();
        for path in document.trim().rsplit('/').next().and_then(|name| by_name.get(name)).into_iter().flatten() {
            if found.insert(path.canonicalize().unwrap_or_default()) && is_deep {
                text.extend(rough_text(path));
            }
        }
    }
    found
}
