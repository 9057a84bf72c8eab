//! The files under the sources, and the part of each path that names it.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::{Library, Naming};
use crate::settings::{Settings, project_folders};
use crate::source::{self, unreadable};

pub struct Candidate {
    pub path: PathBuf,
    /// How many leading components of the path are not part of the name.
    base: usize,
    /// Whether the file itself was given as a source.
    pub is_named: bool,
}

impl Candidate {
    pub fn naming(&self) -> Naming {
        naming_from(self.base, &self.path)
    }

    /// A quick test that spares most paths of a large folder from being parsed.
    pub fn may_be(&self, id: &str) -> bool {
        let path = self.path.to_string_lossy().to_lowercase();
        id.rsplit(['.', '-']).skip(1).all(|word| path.contains(word))
    }

    /// Judged without parsing: by its name, or for a file that is not named as an event, by its start.
    pub fn may_be_asyncapi(&self) -> bool {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        let has_version = name.rsplit('.').skip(1).take(2).any(|part| super::Version::parse(part).is_some());
        let mut start = Vec::new();
        let mut read_start =
            || std::fs::File::open(&self.path).and_then(|file| file.take(4096).read_to_end(&mut start));
        name.contains("asyncapi")
            || (!(has_version && name.ends_with(".json"))
                && read_start().is_ok()
                && String::from_utf8_lossy(&start).contains("asyncapi"))
    }
}

fn naming_from(base: usize, path: &Path) -> Naming {
    let is_under_contracts =
        |at: usize| at.checked_sub(1).and_then(|at| path.iter().nth(at)).is_some_and(|name| name == "contracts");
    let skips_events = is_under_contracts(base) && path.iter().nth(base).is_some_and(|name| name == "events");
    let naming = Naming::of_path(&path.iter().skip(base + usize::from(skips_events)).collect::<PathBuf>());
    // `1.0.0.yaml` and `schema.json` take their names from the folders above.
    let is_document = || path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("asyncapi"));
    if naming.segments.is_empty() && base > 1 && !skips_events && !is_document() {
        naming_from(base - 1, path)
    } else {
        naming
    }
}

/// The naming of a file that was reached by a reference, from the nearest of `bases`.
pub fn naming_among(bases: &[PathBuf], path: &Path) -> Naming {
    naming_from(bases.iter().map(|base| source::shared_components(base, path)).max().unwrap_or(0), path)
}

pub fn candidates(library: &mut Library, settings: &Settings, bases: &mut Vec<PathBuf>) -> Vec<Candidate> {
    let mut canonical =
        |path: &PathBuf| path.canonicalize().map_err(|cause| library.report.push(unreadable(path, cause))).ok();
    let sources: Vec<_> = settings.sources.iter().filter_map(&mut canonical).collect();
    let roots: Vec<_> = settings.ref_roots.iter().chain(settings.ref_urls.values()).filter_map(canonical).collect();
    let mut candidates = Vec::new();
    for source in &sources {
        let (base, files) = if source.is_dir() {
            library.add_root(source);
            (source.as_path(), source::files_under(source, &mut library.report))
        } else {
            let folder = source.parent().unwrap_or(source);
            library.searchable.extend(source::files_in(folder));
            (base_of_file(folder, &roots), vec![source.clone()])
        };
        let depth = base.iter().count();
        candidates.extend(files.into_iter().map(|path| Candidate { is_named: path == *source, path, base: depth }));
        bases.push(base.to_owned());
    }
    // A reference root inside a source does not shorten the names there.
    let outside: Vec<_> = roots.into_iter().filter(|root| !bases.iter().any(|base| root.starts_with(base))).collect();
    bases.extend(outside);
    candidates
}

/// The folder that a file given by itself is named from, so that it has the id it has among the others.
fn base_of_file<'a>(folder: &'a Path, roots: &'a [PathBuf]) -> &'a Path {
    let contracts = project_folders(folder).take(5).find(|folder| folder.ends_with("contracts"));
    let root = roots.iter().map(PathBuf::as_path).find(|root| folder.starts_with(root));
    let is_version =
        folder.file_name().is_some_and(|name| Naming::of_name(&name.to_string_lossy()).segments.is_empty());
    root.or(contracts).or(folder.parent().filter(|_| is_version)).unwrap_or(folder)
}
