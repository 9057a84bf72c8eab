//! The few files that bear on some ids, so that a macro call for one contract need not parse thousands.
//!
//! Reading just those must give the same contracts as reading all. In any doubt, all are read.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use heck::ToKebabCase;

use super::folder::Candidate;
use crate::collections::{Collect, List};
use crate::diagnostic::nearest;
use crate::input::entry::Entry;
use crate::input::guess::files::UNREFERRED;
use crate::input::mistake::{Words, rough_text};
use crate::input::overrides::Overrides;
use crate::input::references::{Resolver, referred_files};
use crate::select;

/// Past this share of the files, searching for more costs as much as parsing them all.
const MAX_SHARE: usize = 8;
const MAX_NAMES: usize = 32;
/// A file that names its draft within this many bytes is a schema.
const DRAFT_WITHIN: usize = 64;

/// A file that has not been parsed.
struct Unparsed {
    /// Its path, its text if that has `x-event`, and what `contracts.toml` may call it or its topic.
    words: Words,
    /// Whether anything but its path may give it a name or a topic.
    is_stated: bool,
}

impl Unparsed {
    /// `None` for an AsyncAPI document, whose messages can give any schema file its topic and headers.
    fn read(path: &Path, added_words: &[(&str, &str)]) -> Option<Self> {
        // A macro is compiled without optimisation, where only the search for one character is quick.
        let (text, path) = (rough_text(path)?, path.to_str()?);
        let names_a_draft = text.get(..DRAFT_WITHIN).is_some_and(|start| start.contains("json-schema.org/draft"));
        (names_a_draft || !text.contains("asyncapi")).then_some(())?;
        let is_stated = text.match_indices('x').any(|(at, _)| text[at..].starts_with("x-event"));
        let mut file = Self { words: Words::of(path), is_stated };
        if file.is_stated {
            file.words.add(&text);
        }
        for (pattern, words) in added_words {
            if file.words.may_spell(pattern) {
                file.words.add(words);
                file.is_stated = true;
            }
        }
        Some(file)
    }
}

/// The files with the name or the topic of one of `ids`, those that they refer to, and so on.
///
/// `is_named_alone` says of a file that they refer to whether no other can take its Rust names.
pub fn to_ids<'c>(
    resolver: &mut Resolver,
    overrides: &Overrides,
    candidates: &'c [Candidate],
    ids: &[String],
    is_named_alone: &dyn Fn(&Path) -> bool,
) -> Option<Vec<&'c Candidate>> {
    let names = ids.iter().map(|id| Some(id.rsplit_once(".v").filter(|_| !id.contains('*'))?.0.to_owned()));
    let mut wanted = names.collect_all().filter(|names| !names.is_empty())?;
    // A table for a similar id is taken for a slip of the pen, unless that id is there.
    let similar =
        overrides.keys().filter(|key| !key.contains('*') && nearest(key, ids.iter().map(|id| &**id)).is_some());
    wanted.push_all(similar.map(|key| select::without_version(key).to_owned()));
    let added_words = overrides.added_words()?;
    let files = candidates.iter().map(|own| Unparsed::read(&own.path, &added_words)).collect_all()?;

    let (mut found, mut referred, mut followed) = (vec![false; files.len()], HashMap::new(), HashSet::new());
    let mut searched = HashSet::new();
    while let Some(name) = wanted.pop() {
        if !searched.insert(name.clone()) {
            continue;
        }
        (searched.len() <= MAX_NAMES.max(files.len() / MAX_SHARE)).then_some(())?;
        // A placeholder may have changed the case of its words, or put a major among them.
        let words = name.to_kebab_case().replace(|c: char| c.is_ascii_digit(), "-");
        for at in (0..files.len()).filter(|&at| files[at].words.may_spell(&words)) {
            if !(files[at].is_stated || candidates[at].naming().name() == name)
                || std::mem::replace(&mut found[at], true)
            {
                continue;
            }
            let mut pending = vec![resolver.load(&candidates[at].path).ok()?];
            while let Some(root) = pending.pop() {
                if followed.insert(root.span.file) {
                    let path = resolver.sources.file(root.span.file).path.as_os_str();
                    let own = candidates.iter().find(|own| own.path.as_os_str() == path).unwrap_or(&candidates[at]);
                    // Its mistakes are met again when it is read.
                    let (entry, _) = resolver.apart(|resolver| {
                        let mut entry = Entry::of_file(resolver, overrides, &root, &own.naming(), UNREFERRED);
                        entry.settle(resolver, overrides);
                        entry
                    });
                    let stated = select::without_version(&entry.own_id).to_owned();
                    wanted.extend([own.naming().name(), stated, entry.routing.name.value]);
                    wanted.extend(entry.routing.topic.map(|topic| topic.value));
                    pending.extend(referred_files(resolver, &root, &mut referred));
                }
            }
        }
    }
    let related = (0..found.len()).filter(|&at| found[at]).map(|at| &candidates[at]).collect_vec();
    for candidate in &related {
        let root = resolver.load(&candidate.path).ok()?;
        (candidate.role(&root, overrides, &referred) != Ok(UNREFERRED)).then_some(())?;
    }
    referred.keys().all(|file| is_named_alone(&resolver.sources.file(*file).path)).then_some(related)
}

/// Whether the file is one of `candidates`, and no other of them is named into its module or its module's place.
pub fn has_own_module(candidates: &[Candidate], path: &Path) -> bool {
    let is_it = |other: &Candidate| other.path.as_os_str() == path.as_os_str();
    let Some(own) = candidates.iter().find(|own| is_it(own)).map(|own| own.naming().shared_words()) else {
        return false;
    };
    let first = own.first().and_then(|word| word.split(['-', ' ']).next()).unwrap_or_default();
    // Most are ruled out by their text, which is far quicker than naming them.
    let alike =
        candidates.iter().filter(|other| other.path.to_string_lossy().to_lowercase().contains(first) && !is_it(other));
    alike.map(|other| other.naming().shared_words()).all(|other| !own.starts_with(&other) && !other.starts_with(&own))
}
