//! A folder of generated files. A manifest has the digest of each, so that a later run can tell them from a user's.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use event_contracts_codegen::diagnostic::Diagnostic;
use event_contracts_codegen::files::shown;
use sha2::{Digest, Sha256};

use crate::output::{Failure, cannot, read_as_written, replace_file};

/// The text of each file, by its path in the folder.
pub type Files = BTreeMap<String, String>;

/// Paths with their digests. After an interrupted run, a path may have two.
type Manifest = BTreeSet<(String, String)>;

/// The changes that bring a folder up to date.
pub struct Update<'a> {
    folder: &'a Path,
    manifest_name: &'static str,
    /// The new text of each file that differs, or `None` to delete it.
    pub changes: BTreeMap<String, Option<&'a str>>,
    old: Manifest,
    new: Manifest,
}

/// SHA-256, in hex.
pub fn digest(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn read_manifest(path: &Path) -> Result<Manifest, Failure> {
    if !path.exists() {
        return Ok(Manifest::new());
    }
    let entry = |line: &str| {
        let (digest, path) = line.split_once(' ').filter(|(digest, _)| digest.len() == 64)?;
        let is_inside = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
        is_inside.then(|| (path.to_owned(), digest.to_owned()))
    };
    let text = read_as_written(path).ok().filter(|_| !path.is_symlink());
    text.and_then(|text| text.lines().map(entry).collect()).ok_or_else(|| {
        let error = Diagnostic::error(format!("`{}` is not the list of files that this command writes", shown(path)));
        error.help("restore it, or choose another `--out`").into()
    })
}

impl<'a> Update<'a> {
    /// Writes `files`, and keeps the other files of earlier runs.
    pub fn adding(folder: &'a Path, manifest_name: &'static str, files: &'a Files) -> Result<Self, Failure> {
        let old = read_manifest(&folder.join(manifest_name))?;
        let differs =
            |(path, text): &(&String, &String)| !read_as_written(&folder.join(path)).is_ok_and(|now| now == **text);
        let changes = files.iter().filter(differs).map(|(path, text)| (path.clone(), Some(text.as_str()))).collect();
        let kept = old.iter().filter(|(path, _)| !files.contains_key(path)).cloned();
        let new = files.iter().map(|(path, text)| (path.clone(), digest(text))).chain(kept).collect();
        Ok(Self { folder, manifest_name, changes, old, new })
    }

    /// Writes `files`, and deletes the other files of earlier runs.
    pub fn replacing(folder: &'a Path, manifest_name: &'static str, files: &'a Files) -> Result<Self, Failure> {
        let mut update = Self::adding(folder, manifest_name, files)?;
        let gone = update.old.iter().filter(|(path, _)| !files.contains_key(path) && folder.join(path).exists());
        update.changes.extend(gone.map(|(path, _)| (path.clone(), None)));
        update.new.retain(|(path, _)| files.contains_key(path));
        Ok(update)
    }

    /// The files that are out of date.
    pub fn stale(&self) -> Vec<&str> {
        let manifest = (self.changes.is_empty() && self.old != self.new).then_some(self.manifest_name);
        self.changes.keys().map(String::as_str).chain(manifest).collect()
    }

    /// The first file that would be replaced or deleted, although a user wrote or edited it.
    pub fn users_file(&self) -> Option<PathBuf> {
        let is_users = |name: &&String| {
            let path = self.folder.join(name);
            let is_listed = |text: String| self.old.contains(&(name.to_string(), digest(&text)));
            path.exists() && !read_as_written(&path).is_ok_and(is_listed)
        };
        self.changes.keys().find(is_users).map(|name| self.folder.join(name))
    }

    /// Ask [`Self::users_file`] first, since this replaces any file. It follows no symbolic link.
    pub fn write(&self) -> Result<(), Failure> {
        if self.stale().is_empty() {
            return Ok(());
        }
        let touched = self.changes.keys().flat_map(|path| Path::new(path).ancestors());
        let touched = BTreeSet::from_iter(touched.filter(|path| *path != Path::new("")));
        let mut paths = touched.into_iter().chain([Path::new(self.manifest_name)]).map(|path| self.folder.join(path));
        if let Some(link) = paths.find(|path| path.is_symlink()) {
            let error = Diagnostic::error(format!("`{}` is a symbolic link, so nothing was written", shown(&link)));
            return Err(error.help("remove it, or choose another `--out`").into());
        }
        // If this run is interrupted, the next must recognize both the old files and the new.
        self.write_manifest(&(&self.old | &self.new))?;
        for (name, text) in &self.changes {
            let path = self.folder.join(name);
            match text {
                Some(text) => replace_file(&path, text)?,
                None => remove_file(&path)?,
            }
        }
        self.write_manifest(&self.new)
    }

    fn write_manifest(&self, manifest: &Manifest) -> Result<(), Failure> {
        let text: String = manifest.iter().map(|(path, digest)| format!("{digest} {path}\n")).collect();
        replace_file(&self.folder.join(self.manifest_name), &text)
    }
}

/// Also removes the folders that this leaves empty.
pub fn remove_file(path: &Path) -> Result<(), Failure> {
    fs::remove_file(path).map_err(|cause| cannot("remove", path, cause))?;
    let _ = path.ancestors().skip(1).try_for_each(fs::remove_dir);
    Ok(())
}
