//! Finding the contracts that seem new, and only came from somewhere that no setting names.
//!
//! A contract can only have moved from a file that has since been deleted. Other files in the old copy are ignored.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use event_contracts_codegen::input::Entry;
use event_contracts_codegen::input::catalog::Catalog;
use event_contracts_codegen::input::naming::Naming;
use event_contracts_codegen::input::overrides::Overrides;
use event_contracts_codegen::input::references::Resolver;
use event_contracts_codegen::input::source::{files_under_but, is_protobuf};
use event_contracts_codegen::model::Layout;
use event_contracts_codegen::project::Project;
use event_contracts_codegen::settings::Settings;

use crate::output::Failure;
use crate::sources::working_folder;

/// Paths in the earlier copy.
#[derive(Default)]
pub struct Moved {
    pub files: BTreeSet<PathBuf>,
    /// The folders that they are named from, the deepest first.
    pub bases: Vec<PathBuf>,
    /// The folder of their `contracts.toml`, if that has gone too.
    pub project: Option<PathBuf>,
}

/// A contract in a file that has gone, as it is named from one folder above it.
struct Lost<'a> {
    name: String,
    file: &'a Path,
    base: &'a Path,
    /// The keys of its payload.
    keys: BTreeSet<String>,
}

/// `old` is what has been found in `copy` so far.
pub fn find(original: &Path, copy: &Path, old: Option<&Project>, new: &Project) -> Result<Moved, Failure> {
    let is_known = |id: &str| old.is_some_and(|old| old.model.contract(id).is_some());
    let added: Vec<_> = new.model.contracts.iter().filter(|contract| !is_known(&contract.routing.id)).collect();
    if added.is_empty() || !copy.is_dir() {
        return Ok(Moved::default());
    }
    // A link that was left in its place does not count as the file.
    let is_there = |path: PathBuf| path.canonicalize().is_ok_and(|target| target == path);
    let is_gone = |file: &Path| file.strip_prefix(copy).is_ok_and(|inner| !is_there(original.join(inner)));
    let is_read = |file: &Path| old.is_some_and(|old| old.settings.sources.iter().any(|own| file.starts_with(own)));
    let mut gone = files_under_but(copy, &|_| false).files;
    gone.retain(|file| is_gone(file) && is_there(file.clone()) && !is_read(file));
    let lost = lost(copy, &gone, is_known);

    let sources: Vec<_> = new.settings.sources.iter().flat_map(|source| source.canonicalize()).collect();
    let is_new_folder = |source: &PathBuf| {
        let files = |inner| files_under_but(&copy.join(inner), &|_| false).files;
        source.is_dir() && source.strip_prefix(original).is_ok_and(|inner| files(inner).is_empty())
    };
    let has_new_folder = sources.iter().any(is_new_folder);

    let names: HashSet<_> = added.iter().map(|contract| contract.routing.name.value.as_str()).collect();
    let mut matches = HashMap::<_, usize>::new();
    lost.iter().filter(|lost| names.contains(&*lost.name)).for_each(|lost| *matches.entry(lost.base).or_default() += 1);
    let mut by_last_word = HashMap::<_, Vec<_>>::new();
    lost.iter().for_each(|lost| by_last_word.entry(last_word(&lost.name)).or_default().push(lost));
    let mut found = Vec::new();
    for name in names {
        // Where a whole folder moved, its layout may have changed the ids, and the old ones were removed.
        let namesakes = by_last_word.get(last_word(name)).into_iter().flatten().copied();
        let namesakes = namesakes.filter(|lost| has_new_folder || lost.name == name);
        let mut nearest = BTreeMap::new();
        for lost in namesakes {
            let rank = |lost: &Lost| (lost.name == name, lost.base.iter().count());
            nearest
                .entry(lost.file)
                .and_modify(|best| *best = std::cmp::max_by_key(*best, lost, |own| rank(own)))
                .or_insert(lost);
        }
        let likeness = |lost: &Lost| sources.iter().map(|source| shared_ending(source, lost.base)).max();
        found.extend(
            nearest.into_values().max_by_key(|lost| (lost.name == name, matches.get(lost.base), likeness(lost))),
        );
    }
    // With every name changed too, only their fields show where they came from.
    if found.is_empty() && has_new_folder {
        // `new` may have dropped its syntax trees.
        let file = new.settings_file.map(|file| new.files().file(file).path.clone());
        let again = Project::configured(new.settings.clone(), &working_folder()?, file)?.read(Layout::Tree)?;
        let added: Vec<_> = again.catalog.entries.iter().filter(|own| !is_known(&own.routing.id)).map(keys).collect();
        let is_alike = |lost: &&Lost| {
            added.iter().any(|own| 2 * own.intersection(&lost.keys).count() > own.len().max(lost.keys.len()))
        };
        let alike: Vec<_> = lost.iter().filter(is_alike).collect();
        let files = BTreeSet::from_iter(alike.iter().map(|lost| lost.file));
        let holds_all = |lost: &&Lost| files.iter().all(|file| file.starts_with(lost.base));
        found.extend(alike.iter().copied().filter(holds_all).max_by_key(|lost| lost.base.iter().count()));
    }

    let mut bases = Vec::from_iter(BTreeSet::from_iter(found.iter().map(|lost| lost.base)));
    bases.reverse();
    // The other contracts of a folder that moved are loaded too, so that those it dropped count as removed.
    let left_behind = lost.iter().filter(|lost| has_new_folder && bases.contains(&lost.base));
    let files: BTreeSet<_> = found.iter().copied().chain(left_behind).map(|lost| lost.file.to_owned()).collect();
    let settings = bases.first().and_then(|base| Settings::find_file(base)).filter(|file| is_gone(file));
    let project = settings.and_then(|file| Some(file.parent()?.to_owned()));
    Ok(Moved { files, bases: bases.into_iter().map(Path::to_owned).collect(), project })
}

/// Reads each folder above the files as a source, since an id depends on which one was.
fn lost<'a>(copy: &Path, gone: &'a [PathBuf], is_known: impl Fn(&str) -> bool) -> Vec<Lost<'a>> {
    let mut below = BTreeMap::<_, BTreeSet<_>>::new();
    for file in gone {
        for base in file.ancestors().skip(1).take_while(|base| base.starts_with(copy)) {
            below.entry(base).or_default().insert(file.as_path());
        }
    }
    let (mut resolver, mut lost) = (Resolver::default(), Vec::new());
    for (base, files) in below {
        let mut settings = Settings::default();
        settings.sources.push(base.to_owned());
        let catalog = Catalog::load(&mut resolver, &settings, &Overrides::default(), base, Layout::Tree);
        for entry in catalog.entries.iter().chain(&catalog.superseded).filter(|entry| !is_known(&entry.routing.id)) {
            let file = files.get(resolver.sources.file(entry.declaration.span.file).path.as_path());
            lost.extend(file.map(|file| Lost {
                name: entry.routing.name.value.clone(),
                file,
                base,
                keys: keys(entry),
            }));
        }
        // A file that cannot be read goes by its path, so that loading it fails.
        let broken = files.into_iter().filter(|file| match is_protobuf(file) {
            true => resolver.sources.compile(file).is_err(),
            false => resolver.load(file).is_err(),
        });
        lost.extend(broken.map(|file| Lost {
            name: Naming::below(base.iter().count(), file).name(),
            file,
            base,
            keys: BTreeSet::new(),
        }));
    }
    lost
}

/// The keys under `properties` at any depth, and the whole text, so that one common key is not enough.
fn keys(entry: &Entry) -> BTreeSet<String> {
    let (mut pending, mut keys) = (Vec::from_iter(entry.payload.iter().map(|payload| &payload.node)), BTreeSet::new());
    keys.extend(pending.iter().map(|payload| payload.to_json()));
    while let Some(node) = pending.pop() {
        keys.extend(node.members_of("properties").iter().map(|field| field.key.clone()));
        keys.extend(node.str_of("$ref").map(str::to_owned));
        pending.extend(node.children());
    }
    keys
}

fn last_word(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

fn shared_ending(a: &Path, b: &Path) -> usize {
    a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).count()
}
