//! Finding the document that a reference names.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{Resolver, uri};
use crate::collections::Collect;
use crate::diagnostic::Diagnostic;
use crate::files;
use crate::input::source::{self, EXTENSIONS, Node};

/// The files under the sources and the reference roots.
#[derive(Default)]
pub(super) struct Searched {
    by_name: HashMap<OsString, Vec<PathBuf>>,
    /// Why some did not parse.
    broken: Vec<Diagnostic>,
    /// Whether two schemas that have one id differ.
    differing: HashMap<[Node; 2], bool>,
}

impl Resolver {
    /// The root of the document or embedded schema that a reference names.
    pub fn document(&mut self, place: &Node, document: &str) -> Result<Node, Diagnostic> {
        let (base, resource) = self.resource_of(place);
        if document.is_empty() {
            return Ok(resource);
        }
        let target = uri::join(&base, document);
        let mut identified = self.ids.get(&target).into_iter().flatten();
        if let Some(embedded) = identified.find(|node| node.span.file == place.span.file) {
            return Ok(embedded.clone());
        }
        let here = self.sources.file(place.span.file).path.clone();
        let folder = here.parent().unwrap_or(&here);
        let is_relative = !uri::has_scheme(document) && !document.starts_with('/');
        let beside = is_relative.then(|| existing(folder, document)).flatten();
        let mapped =
            || self.ref_urls.iter().find_map(|(prefix, folder)| existing(folder, target.strip_prefix(prefix)?));
        if let Some(path) = beside.or_else(mapped) {
            return self.load(&path);
        }
        self.search();
        if let Some(found) = self.identified(place, &target) {
            return found;
        }
        let paths = [uri::split_origin(document).1, uri::split_origin(&target).1];
        let under_root = self.ref_roots.iter().find_map(|root| paths.iter().find_map(|path| existing(root, path)));
        if let Some(path) = under_root.or_else(|| existing(folder, document.strip_prefix("file:")?)) {
            return self.load(&path);
        }
        self.by_end_of_path(&target).unwrap_or_else(|| Err(self.not_found(place, folder, document, &target)))
    }

    /// The schema in another file that has `id`. Several are a mistake, unless they are copies or one is plainly meant.
    fn identified(&mut self, place: &Node, id: &str) -> Option<Result<Node, Diagnostic>> {
        let path = |node: &Node| &self.sources.file(node.span.file).path;
        let nearness = |node: &Node| files::shared_components(path(node), path(place));
        // Where a whole tree has been copied, each copy refers to itself.
        let (own_id, own) = self.resource_of(place);
        let is_in_a_copy =
            self.ids.get(&own_id).is_some_and(|all| all.iter().any(|other| other.parent().is_none() && *other != own));
        let (all, name) = (self.ids.get(id)?, id.rsplit('/').next().unwrap_or(id));
        let is_namesake = |node: &Node| spellings(name).any(|name| path(node).ends_with(name));
        let named_folders = all.iter().filter(|node| is_namesake(node)).map(|node| path(node).parent()).collect_vec();
        let rank = |node: &&Node| {
            let is_excluded = self.excluded.iter().any(|excluded| path(node).starts_with(excluded));
            // A working file such as `current.yaml` may have the id of the release beside it.
            let is_draft = !is_namesake(node) && named_folders.contains(&path(node).parent());
            (if is_in_a_copy { nearness(node) } else { 0 }, !is_excluded, node.parent().is_none(), !is_draft)
        };
        let best = all.iter().rev().max_by_key(|node| (rank(node), nearness(node)))?;
        let differing = &mut self.searched.as_mut()?.differing;
        let mut differs = |other: &&Node| {
            *differing.entry([best.clone(), (*other).clone()]).or_insert_with(|| best.to_value() != other.to_value())
        };
        let mut equals = all.iter().filter(|other| *other != best && rank(other) == rank(&best));
        let Some(other) = equals.find(&mut differs) else { return Some(Ok(best.clone())) };
        let error = Diagnostic::error(format!("two different schemas have the id `{id}`")).at(place.span);
        let error = error.label(best.span, "this one").label(other.span, "and this one").caused_by(id.to_owned());
        Some(Err(
            error.help("in contracts.toml, list one under `exclude`, or name the other's folder under `[ref-urls]`")
        ))
    }

    fn search(&mut self) {
        if self.searched.is_some() {
            return;
        }
        let mut searched = Searched::default();
        // What cannot be read here is a mistake only of the contracts that refer to it.
        let under_roots = self.ref_roots.iter().flat_map(|root| source::files_under(root).files);
        let paths = std::mem::take(&mut self.searchable).into_iter().chain(under_roots).collect_vec();
        for path in paths {
            searched.broken.extend(self.load(&path).err());
            let path = path.canonicalize().unwrap_or(path);
            let namesakes = searched.by_name.entry(path.file_name().unwrap_or_default().to_owned()).or_default();
            namesakes.extend((!namesakes.contains(&path)).then_some(path));
        }
        self.searched = Some(searched);
    }

    /// Every file that a reference may lead to.
    #[cfg(feature = "avro")]
    pub(super) fn searched_files(&mut self) -> Vec<PathBuf> {
        self.search();
        self.searched.iter().flat_map(|searched| searched.by_name.values()).flatten().cloned().collect()
    }

    /// The files that have the name at the end of a URL.
    fn namesakes(&self, name: &str) -> impl Iterator<Item = &PathBuf> {
        spellings(name).filter_map(|name| self.searched.as_ref()?.by_name.get(&OsString::from(name))).flatten()
    }

    /// The one file whose path ends as a URL's does, in a folder and a name at least, or in the URL's whole path.
    fn by_end_of_path(&mut self, url: &str) -> Option<Result<Node, Diagnostic>> {
        let path = uri::decode(uri::path_of(url)?);
        let steps = path.rsplit('/').filter(|step| !step.is_empty()).collect_vec();
        let (name, folders) = steps.split_first()?;
        let shared =
            |file: &Path| file.iter().rev().skip(1).zip(folders).take_while(|(own, step)| own == *step).count();
        let most = self.namesakes(name).map(|file| shared(file)).max()?;
        let [file] = self.namesakes(name).filter(|file| shared(file) == most).cloned().collect_vec().try_into().ok()?;
        let is_whole = most == folders.len();
        let root = (is_whole || most > 0).then(|| self.load(&file))?;
        // A file that gives itself another URL may be another version of the one that is meant.
        let is_another = root.as_ref().is_ok_and(|root| self.id_of(root).is_some_and(uri::has_scheme));
        (is_whole || !is_another).then_some(root)
    }

    fn not_found(&self, place: &Node, folder: &Path, document: &str, target: &str) -> Diagnostic {
        let error = Diagnostic::error(format!("cannot find `{document}`")).at(place.span);
        if uri::has_scheme(document) {
            let declares_it = |error: &&Diagnostic| {
                let text = error.labels.first().map_or("", |(span, _)| &self.sources.file(span.file).text);
                text.lines().any(|line| line.contains(document) && line.contains("$id"))
            };
            if let Some(broken) = self.searched.iter().flat_map(|searched| &searched.broken).find(declares_it) {
                return broken.clone();
            }
            let saved = target.rsplit_once('/').and_then(|(prefix, name)| {
                let folder = files::shown(self.namesakes(name).next()?.parent()?);
                Some(format!("if it is the one in `{folder}`, add `\"{prefix}/\" = \"{folder}\"` under `[ref-urls]` in contracts.toml"))
            });
            let unsaved = "nothing is fetched: save the file, then name its folder under `ref-roots` or `ref-urls` in contracts.toml";
            return error.help(saved.as_deref().unwrap_or(unsaved)).caused_by(target.to_owned());
        }
        let wanted = folder.join(document);
        let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let neighbours =
            source::files_in(wanted.parent().unwrap_or(folder)).iter().map(|path| name(path)).collect_vec();
        error
            .suggest(&name(&wanted), neighbours.iter().map(String::as_str))
            .help("a path is relative to this file, or to a folder given by `--ref-root` or `ref-roots`")
            .caused_by(uri::join(&format!("{}/", folder.display()), document))
    }
}

/// A reference may leave out the file's extension.
fn spellings(path: &str) -> impl Iterator<Item = String> {
    std::iter::once(path.to_owned()).chain(EXTENSIONS.iter().map(move |extension| format!("{path}.{extension}")))
}

/// The file at a reference's path.
pub(super) fn existing(folder: &Path, reference: &str) -> Option<PathBuf> {
    let path = uri::decode(reference.trim_start_matches('/')).replace('\\', "/");
    spellings(&path).map(|path| folder.join(path)).find(|path| path.is_file())
}
