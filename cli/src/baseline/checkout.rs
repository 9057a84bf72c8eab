//! A git revision's files in a temporary folder.

use std::collections::HashSet;
use std::fs;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Component, Path, PathBuf};
use std::process::Stdio;

use event_contracts_codegen::files::{extension, shown};
use event_contracts_codegen::input::source::{self, MAX_FILE_BYTES};
use event_contracts_codegen::project::Project;
use event_contracts_codegen::settings::Settings;
use tempfile::TempDir;

use super::git::{answer, git};
use crate::paths::step_into;

/// Every file of a revision that a contract could be or refer to.
pub struct Checkout {
    _folder: TempDir,
    /// The copy of the repository's root.
    pub root: PathBuf,
}

impl Checkout {
    /// `read` are the files that the contracts use today: they tell which submodules and other file types matter.
    /// So do the revision's own settings, which are sought from `here` in the repository.
    pub fn of(repository: &Path, commit: &str, here: &Path, read: &[PathBuf]) -> io::Result<Self> {
        let folder = tempfile::tempdir()?;
        // A folder's name can be part of an id, and `.git` ends the search for settings.
        let root = folder.path().canonicalize()?.join(repository.file_name().unwrap_or("root".as_ref()));
        fs::create_dir_all(root.join(".git"))?;
        let extensions = read.iter().map(|path| extension(path)).collect();
        let mut copier = Copier { repository, root: &root, extensions, links: Vec::new(), submodules: Vec::new() };
        copier.copy_tree(Path::new(""), commit)?;

        let named = named_paths(&root.join(here));
        while let Some((path, commit)) = copier.submodules.pop() {
            let (now, then) = (repository.join(&path), root.join(&path));
            let is_named = named.iter().any(|named| named.starts_with(&then) || then.starts_with(named));
            // Neither side reads a submodule that was never initialised.
            let is_empty = fs::read_dir(&now).is_ok_and(|mut entries| entries.next().is_none());
            if (is_named && !is_empty) || read.iter().any(|file| file.starts_with(&now)) {
                copier.copy_tree(&path, &commit).map_err(|cause| {
                    io::Error::other(format!("the submodule `{}` is not here as it was: {cause}", shown(&now)))
                })?;
            }
        }
        // Last, so that nothing is written through one.
        copier.links.iter().try_for_each(|(target, path)| link(&root, repository, target, path))?;
        Ok(Self { _folder: folder, root })
    }
}

/// The paths in the settings that apply in `folder`. Loading reports any mistake in them.
fn named_paths(folder: &Path) -> Vec<PathBuf> {
    let project = Project::configured(Settings::default(), folder, Settings::find_file(folder)).unwrap_or_default();
    { project.settings }.paths_mut().map(|path| path.components().fold(PathBuf::new(), step_into)).collect()
}

struct Copier<'a> {
    repository: &'a Path,
    root: &'a Path,
    extensions: HashSet<Option<String>>,
    /// The target and the path of each symbolic link.
    links: Vec<(PathBuf, PathBuf)>,
    /// The path and the commit of each that has been met and not copied.
    submodules: Vec<(PathBuf, String)>,
}

impl Copier<'_> {
    /// Copies a commit of the repository, or of its submodule at `inner`.
    fn copy_tree(&mut self, inner: &Path, commit: &str) -> io::Result<()> {
        let (repository, copy) = (self.repository.join(inner), self.root.join(inner));
        let listing =
            answer(git(&repository), &["ls-tree", "-r", "-z", "--full-tree", commit]).map_err(io::Error::other)?;
        let mut blobs = Vec::new();
        for (head, path) in listing.split('\0').filter_map(|entry| entry.split_once('\t')) {
            let (path, mut words) = (Path::new(path), head.split(' '));
            let (Some(mode), Some(object)) = (words.next(), words.nth(1)) else { continue };
            let is_wanted = source::is_candidate(path)
                || source::is_protobuf(path)
                || path.extension().is_some_and(|own| own == "toml")
                || self.extensions.contains(&extension(path));
            match mode {
                _ if !path.components().all(|part| matches!(part, Component::Normal(name) if name != ".git")) => {}
                "160000" => {
                    fs::create_dir_all(copy.join(path))?;
                    self.submodules.push((inner.join(path), object.to_owned()));
                }
                _ if mode == "120000" || is_wanted => blobs.push((object, copy.join(path), mode == "120000")),
                _ => {}
            }
        }
        let mut requests = tempfile::tempfile()?;
        requests.write_all(blobs.iter().flat_map(|(object, ..)| [object, "\n"]).collect::<String>().as_bytes())?;
        requests.rewind()?;
        let mut child =
            git(&repository).args(["cat-file", "--batch"]).stdin(requests).stdout(Stdio::piped()).spawn()?;
        let copied = child.stdout.take().map(BufReader::new).map_or(Ok(()), |mut output| {
            blobs.into_iter().try_for_each(|(_, path, is_link)| {
                let content = next_blob(&mut output)?;
                fs::create_dir_all(path.parent().unwrap_or(&copy))?;
                self.links
                    .extend(is_link.then(|| (String::from_utf8_lossy(&content).into_owned().into(), path.clone())));
                if is_link { Ok(()) } else { fs::write(path, content) }
            })
        });
        child.wait().and(copied)
    }
}

/// Cut just past the size that a contract may have, so that loading it fails as it would have.
fn next_blob(output: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let (mut head, mut content) = (String::new(), Vec::new());
    output.read_line(&mut head)?;
    let size = head.split_whitespace().nth(2).and_then(|size| size.parse::<u64>().ok());
    let size = size.ok_or_else(|| io::Error::other("this clone lacks some of its files; clone without `--filter`"))?;
    let kept = output.take(size.min(MAX_FILE_BYTES + 1)).read_to_end(&mut content)? as u64;
    io::copy(&mut output.take(size - kept + 1), &mut io::sink())?;
    Ok(content)
}

/// A link into the work tree must lead into the copy.
#[cfg(unix)]
fn link(copy: &Path, original: &Path, target: &Path, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target.strip_prefix(original).map_or(target.to_owned(), |inner| copy.join(inner)), path)
}

/// As git checks a link out where there are none.
#[cfg(not(unix))]
fn link(_copy: &Path, _original: &Path, target: &Path, path: &Path) -> io::Result<()> {
    fs::write(path, target.as_os_str().as_encoded_bytes())
}
