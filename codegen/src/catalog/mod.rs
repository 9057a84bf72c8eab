//! Stage 2: which events the sources hold, under which names and versions.

mod asyncapi;
mod entry;
mod folder;
pub mod identity;
pub mod keywords;
pub mod library;
mod markers;
pub mod render;
pub mod select;
mod tags;
mod uri;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

pub use asyncapi::{Channel, ChannelMessage, Parameter, fixed_parts, parameter_names};
pub use entry::Entry;
pub use identity::{Naming, Version};
pub use library::{Library, Schema};
pub use markers::{CORRELATION_ID, Marker, Markers};

use self::folder::Candidate;
use crate::diagnostic::Diagnostic;
use crate::settings::Settings;
use crate::source::{FileId, Node, shown};

#[derive(Default)]
pub struct Catalog {
    /// The newest version of each major, by id.
    pub entries: Vec<Entry>,
    /// The older minors and patches that stand beside them.
    pub superseded: Vec<Entry>,
    pub channels: Vec<Channel>,
    /// Files that are not contracts, and why.
    pub passed_over: Vec<(PathBuf, &'static str)>,
    /// The folders that paths are named from.
    bases: Vec<PathBuf>,
}

impl Catalog {
    /// Reads the sources. Mistakes go to the library's report.
    pub fn load(library: &mut Library, settings: &Settings) -> Self {
        let mut catalog = Self::default();
        let candidates = folder::candidates(library, settings, &mut catalog.bases);
        if !catalog.load_named(library, &candidates, &settings.select) {
            catalog.load_all(library, &candidates);
        }
        catalog
    }

    /// Reads only the files whose paths spell the selected ids. False if that does not find them all.
    fn load_named(&mut self, library: &mut Library, candidates: &[Candidate], ids: &[String]) -> bool {
        if ids.is_empty() {
            return false;
        }
        let mut entries = Vec::new();
        for id in ids {
            let named = candidates.iter().filter(|candidate| candidate.may_be(id));
            let mut found = false;
            for (candidate, naming) in named.map(|candidate| (candidate, candidate.naming())) {
                if !naming.is_event() || format!("{}.v{}", naming.name(), naming.versions[0].major) != *id {
                    continue;
                }
                match library.load(&candidate.path) {
                    Ok(root) if is_event_schema(&root) => entries.push(Entry::of_file(library, &root, &naming)),
                    _ => return false,
                }
                found |= entries.last().is_some_and(|entry| entry.id == *id);
            }
            if !found {
                return false;
            }
        }
        // An AsyncAPI message can give a schema file its topic and headers.
        if candidates.iter().any(Candidate::may_be_asyncapi) {
            return false;
        }
        self.settle_versions(library, entries);
        true
    }

    fn load_all(&mut self, library: &mut Library, candidates: &[Candidate]) {
        let (mut documents, mut seen) = (Vec::new(), HashSet::new());
        for candidate in candidates {
            match library.load(&candidate.path) {
                Ok(root) if seen.insert(root.clone()) => documents.push((candidate, root)),
                Ok(_) => self.passed_over.push((candidate.path.clone(), "another path to a file that was read")),
                Err(error) => library.report.push(error),
            }
        }
        let mut referred = HashMap::new();
        for (_, root) in &documents {
            referred_files(library, root, &mut referred);
        }
        let mut entries = Vec::new();
        for (candidate, root) in documents.iter().filter(|(_, root)| !root.has("asyncapi")) {
            let naming = candidate.naming();
            let is_schema = keywords::looks_like_schema(root);
            let has_keywords = || {
                root.as_bool().is_some()
                    || (root.is_object() && root.members().iter().all(|m| keywords::holds(&m.key).is_some()))
            };
            // Lending one definition leaves a versioned file an event.
            let is_used =
                referred.get(&root.span.file).is_some_and(|&as_a_whole| as_a_whole || naming.versions.is_empty());
            let reason = match () {
                () if candidate.is_named && (is_schema || has_keywords()) => None,
                () if !is_schema => Some("not a schema"),
                () if !is_event_schema(root) => Some("holds only definitions"),
                () if is_used && !root.has("x-event") && !naming.is_event() => Some("a shared type"),
                () => None,
            };
            match reason {
                Some(reason) => self.passed_over.push((candidate.path.clone(), reason)),
                None => entries.push(Entry::of_file(library, root, &naming)),
            }
        }
        let mut reader = asyncapi::Reader::new(library, entries);
        for (candidate, root) in documents.iter().filter(|(_, root)| root.has("asyncapi")) {
            self.channels.extend(reader.read(root, &candidate.naming()));
        }
        let mut entries = reader.entries;
        asyncapi::assign_topics(&mut entries, &self.channels);
        tags::assign_tags(library, &mut entries, &self.channels);
        self.settle_versions(library, entries);
    }

    /// Of several files for one major, the newest makes the type.
    fn settle_versions(&mut self, library: &mut Library, entries: Vec<Entry>) {
        let mut by_id: BTreeMap<String, Vec<Entry>> = BTreeMap::new();
        for entry in entries {
            if entry.naming.segments.is_empty() {
                let error = Diagnostic::error("this contract has no name").at(entry.declaration.span);
                library.report.push(error.help("name the file after the event, or state `x-event.name`"));
            } else {
                by_id.entry(entry.id.clone()).or_default().push(entry);
            }
        }
        for (id, mut versions) in by_id {
            versions.sort_by_key(|entry| entry.version.order());
            versions.dedup_by(|a, b| a.declaration == b.declaration);
            for pair in versions.windows(2).filter(|pair| pair[0].version.order() == pair[1].version.order()) {
                let error = Diagnostic::error(format!("two contracts are both version {} of `{id}`", pair[0].version));
                let error =
                    error.label(pair[1].declaration.span, "this one").label(pair[0].declaration.span, "and this one");
                library.report.push(error.help("remove one, or give it another name or version"));
            }
            self.entries.extend(versions.pop());
            self.superseded.extend(versions);
        }
    }

    /// Keeps the contracts that match a pattern, and gives the patterns that match none.
    pub fn select<'p>(&mut self, patterns: &'p [String]) -> Vec<(&'p str, Diagnostic)> {
        let ids = || self.entries.iter().map(|entry| entry.id.as_str());
        let unmatched = patterns.iter().filter(|pattern| !ids().any(|id| select::matches(pattern, id)));
        let unmatched = unmatched.map(|pattern| (pattern.as_str(), select::no_match(pattern, ids()))).collect();
        if !patterns.is_empty() {
            let is_selected = |id: &str| patterns.iter().any(|pattern| select::matches(pattern, id));
            self.entries.retain(|entry| is_selected(&entry.id));
            self.superseded.retain(|entry| is_selected(&entry.id));
            self.channels.retain_mut(|channel| {
                channel.messages.retain(|message| is_selected(&message.id));
                !channel.messages.is_empty()
            });
        }
        unmatched
    }

    /// What each file's path says, for naming the shared types in it.
    pub fn file_namings(&self, library: &Library, files: impl Iterator<Item = FileId>) -> HashMap<FileId, Naming> {
        let files: HashSet<_> = files.collect();
        files
            .into_iter()
            .map(|file| (file, folder::naming_among(&self.bases, &library.sources.file(file).path)))
            .collect()
    }

    /// The error for sources that hold no contract.
    pub fn nothing_found(&self, settings: &Settings) -> Diagnostic {
        let sources: Vec<_> = settings.sources.iter().map(|source| format!("`{}`", shown(source))).collect();
        let error = Diagnostic::error(format!("there are no contracts in {}", sources.join(", ")));
        let reasons = self
            .passed_over
            .iter()
            .take(5)
            .map(|(path, reason)| format!("`{}` was passed over: {reason}", shown(path)));
        reasons
            .fold(error, Diagnostic::help)
            .help("a contract is a JSON Schema file such as `orders.order-placed.v1.json`, or an AsyncAPI message")
    }
}

fn is_event_schema(root: &Node) -> bool {
    let says_more = |key: &str| keywords::constrains(key) && key != "type";
    let only_defines =
        (root.has("$defs") || root.has("definitions")) && !root.members().iter().any(|member| says_more(&member.key));
    keywords::looks_like_schema(root) && !root.has("asyncapi") && (!only_defines || root.has("x-event"))
}

/// Adds the other files that `node` refers to, and whether to their roots.
fn referred_files(library: &mut Library, node: &Node, referred: &mut HashMap<FileId, bool>) {
    if let Some((document, fragment)) = node.str_of("$ref").map(uri::split_fragment)
        && !document.is_empty()
        && !library::is_metaschema(document)
        && let Ok(target) = library.document(node, document)
        && target.span.file != node.span.file
    {
        *referred.entry(target.span.file).or_default() |= fragment.is_empty();
    }
    for child in node.children().filter(|child| child.is_object() || child.is_array()) {
        referred_files(library, child, referred);
    }
}
