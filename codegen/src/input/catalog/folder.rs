//! The files under the sources, and the part of each path that names it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};

use crate::collections::{Collect, List};
use crate::files::FileId;
use crate::input::guess::files::{Use, role};
use crate::input::mistake::{Hides, Mistake};
use crate::input::naming::Naming;
use crate::input::overrides::Overrides;
use crate::input::references::{Referral, Resolver};
use crate::input::source::{self, Node, unreadable};
use crate::model::Source;
use crate::settings::{Settings, project_folders};

pub struct Candidate {
    pub path: PathBuf,
    /// How many leading components of the path are not part of the name.
    base: usize,
    /// Whether the file itself was given as a source.
    pub is_named: bool,
}

impl Candidate {
    pub fn naming(&self) -> Naming {
        Naming::below(self.base, &self.path)
    }

    /// Why it is taken for an event, or else why it is not. `referred` has the files that others refer to.
    pub fn role(
        &self,
        root: &Node,
        overrides: &Overrides,
        referred: &HashMap<FileId, Referral>,
    ) -> Result<Source, &'static str> {
        let (naming, referred) = (self.naming(), referred.get(&root.span.file).copied());
        #[cfg(feature = "avro")]
        let role = if crate::files::is_avro(&self.path) { crate::input::avro::role } else { role };
        role(root, &naming, Use { is_named: self.is_named, is_stated: overrides.has_table_for(&naming), referred })
    }
}

/// What is under the sources.
#[derive(Default)]
pub struct Listing {
    pub candidates: Vec<Candidate>,
    /// The folders that paths are named from.
    pub bases: Vec<PathBuf>,
    pub mistakes: Vec<Mistake>,
}

/// `home` is the folder of `contracts.toml`.
pub fn list(resolver: &mut Resolver, settings: &Settings, home: &Path) -> Listing {
    let (mut bases, excluded) = (Vec::new(), RefCell::new(Vec::new()));
    let (globs, home) = (globs(&settings.exclude), home.canonicalize().unwrap_or_default());
    let mut canonical =
        |path: &PathBuf| path.canonicalize().map_err(|cause| resolver.report.push(unreadable(path, cause))).ok();
    let sources = settings.sources.iter().filter_map(&mut canonical).collect_vec();
    let roots = settings.ref_roots.iter().chain(settings.ref_urls.values()).filter_map(canonical).collect_vec();
    let (mut candidates, mut mistakes) = (Vec::new(), Vec::new());
    for source in &sources {
        let (base, files) = if source.is_dir() {
            resolver.add_root(source);
            let is_excluded = |path: &Path| {
                let mut inner = [source, &home].into_iter().filter_map(|start| path.strip_prefix(start).ok());
                let is_match =
                    inner.any(|inner| globs.iter().any(|glob| glob.matches_path_with(inner, WITHIN_A_FOLDER)));
                excluded.borrow_mut().extend(is_match.then(|| path.to_owned()));
                is_match
            };
            let found = source::files_under_but(source, &is_excluded);
            mistakes.extend(Mistake::of(found.unreadable, [], Hides::Anything));
            mistakes.extend(Mistake::of(found.loops, [], Hides::Nothing));
            (source.as_path(), found.files)
        } else {
            let folder = source.parent().unwrap_or(source);
            resolver.searchable.extend(source::files_in(folder));
            (base_of_file(folder, &roots), vec![source.clone()])
        };
        let depth = base.iter().count();
        candidates.push_all(files.into_iter().map(|path| Candidate { is_named: path == *source, path, base: depth }));
        bases.push(base.to_owned());
    }
    // A reference root inside a source does not shorten the names there.
    let outside = roots.into_iter().filter(|root| !bases.iter().any(|base| root.starts_with(base))).collect_vec();
    bases.extend(outside);
    resolver.excluded = excluded.into_inner();
    Listing { candidates, bases, mistakes }
}

/// Only `**` crosses a slash.
const WITHIN_A_FOLDER: MatchOptions =
    MatchOptions { case_sensitive: true, require_literal_separator: true, require_literal_leading_dot: false };

/// As in `.gitignore`, a glob without a slash matches at any depth.
fn globs(texts: &[String]) -> Vec<Pattern> {
    let glob = |text: &String| match text.trim_end_matches('/') {
        text if text.contains('/') => Pattern::new(text.trim_start_matches("./").trim_start_matches('/')),
        text => Pattern::new(&format!("**/{text}")),
    };
    texts.iter().flat_map(glob).collect_vec()
}

/// The folder that a file given by itself is named from, so that it has the id it has among the others.
fn base_of_file<'a>(folder: &'a Path, roots: &'a [PathBuf]) -> &'a Path {
    let contracts = project_folders(folder).take(5).find(|folder| folder.ends_with("contracts"));
    let root = roots.iter().map(PathBuf::as_path).find(|root| folder.starts_with(root));
    let is_version =
        folder.file_name().is_some_and(|name| Naming::of_name(&name.to_string_lossy()).segments.is_empty());
    root.or(contracts).or(folder.parent().filter(|_| is_version)).unwrap_or(folder)
}
