//! Finding the files of a folder that may be contracts.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::unreadable;
use crate::collections::{Collect, List};
use crate::diagnostic::Diagnostic;
use crate::files::{extension, shown};

pub const EXTENSIONS: &[&str] = &[
    "json",
    "yaml",
    "yml",
    "jsonc",
    #[cfg(feature = "avro")]
    "avsc",
];

/// What is under a folder.
#[derive(Default)]
pub struct Found {
    /// In a fixed order, those behind symbolic links last.
    pub files: Vec<PathBuf>,
    /// An error for each folder that cannot be read, and for each link that makes a loop.
    pub unreadable: Vec<Diagnostic>,
    pub loops: Vec<Diagnostic>,
}

/// The JSON and YAML files under `folder`.
pub fn files_under(folder: &Path) -> Found {
    let mut found = files_under_but(folder, &|_| false);
    found.files.retain(|path| !is_protobuf(path));
    found
}

/// The same with the `.proto` files, and without the files and folders that are excluded.
pub fn files_under_but(folder: &Path, is_excluded: &dyn Fn(&Path) -> bool) -> Found {
    let mut walk = Walk { found: Found::default(), is_excluded, folders: HashSet::new(), links: Vec::new() };
    walk.enter(folder);
    let mut next = 0;
    while let Some(link) = walk.links.get(next).cloned() {
        walk.follow(link);
        next += 1;
    }
    walk.found
}

/// The JSON and YAML files directly in `folder`.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = entries(folder).unwrap_or_default().into_iter().map(|(name, _)| folder.join(name));
    entries.filter(|path| is_candidate(path) && path.is_file()).collect_vec()
}

fn entries(folder: &Path) -> std::io::Result<Vec<(std::ffi::OsString, fs::FileType)>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name();
        // Editors and build tools keep their own files under such names.
        if !name.as_encoded_bytes().starts_with(b".") && name != "node_modules" && name != "__MACOSX" {
            entries.push((name, entry.file_type()?));
        }
    }
    entries.order_by(|a, b| a.0.cmp(&b.0));
    Ok(entries)
}

/// Some registries name a schema by its version alone, as in `jsonschema/1-0-0`.
pub fn is_candidate(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    extension(path).is_some_and(|extension| EXTENSIONS.contains(&extension.as_str()))
        || (name.len() >= 5 && name.iter().all(|byte| byte.is_ascii_digit() || b".-".contains(byte)))
}

pub fn is_protobuf(path: &Path) -> bool {
    extension(path).is_some_and(|extension| extension == "proto")
}

struct Walk<'a> {
    found: Found,
    is_excluded: &'a dyn Fn(&Path) -> bool,
    folders: HashSet<PathBuf>,
    links: Vec<PathBuf>,
}

impl Walk<'_> {
    fn enter(&mut self, folder: &Path) {
        let is_build_output = folder.join("CACHEDIR.TAG").exists() && !self.folders.is_empty();
        if is_build_output || !self.folders.insert(fs::canonicalize(folder).unwrap_or_else(|_| folder.to_owned())) {
            return;
        }
        let entries = entries(folder).unwrap_or_else(|cause| {
            let error = unreadable(folder, cause).help("to leave it out, list it under `exclude` in contracts.toml");
            self.found.unreadable.push(error);
            Vec::new()
        });
        for (name, kind) in entries {
            let path = folder.join(name);
            if (self.is_excluded)(&path) {
                continue;
            }
            if kind.is_symlink() {
                self.links.push(path);
            } else if kind.is_dir() {
                self.enter(&path);
            } else if is_candidate(&path) || is_protobuf(&path) {
                self.found.files.push(path);
            }
        }
    }

    fn follow(&mut self, link: PathBuf) {
        if !link.is_dir() {
            self.found.files.extend((is_candidate(&link) || is_protobuf(&link)).then_some(link));
            return;
        }
        let holders = link.ancestors().skip(1).filter_map(|folder| fs::canonicalize(folder).ok());
        if fs::canonicalize(&link).is_ok_and(|target| { holders }.any(|holder| holder.starts_with(&target))) {
            let message =
                format!("the symbolic link `{}` makes a loop: it points at a folder that holds it", shown(&link));
            self.found
                .loops
                .push(Diagnostic::error(message).help("remove the link, or list it under `exclude` in contracts.toml"));
        } else {
            self.enter(&link);
        }
    }
}
