//! Keeping a folder of generated Rust up to date, and touching nothing else in it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use event_contracts_codegen::diagnostic::Diagnostic;
use event_contracts_codegen::rust::emit::{BANNER, MODULE_FILE};

use crate::output::{self, Failure, Verdict, read_as_written, replace_file};
use crate::output_folder::remove_file;

fn is_generated(path: &Path) -> bool {
    read_as_written(path).is_ok_and(|text| text.starts_with(BANNER))
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let inside = |entry: fs::DirEntry| match entry.path() {
        path if entry.file_type().is_ok_and(|kind| kind.is_dir()) => rust_files(&path),
        path => Vec::from_iter(path.extension().is_some_and(|extension| extension == "rs").then_some(path)),
    };
    fs::read_dir(folder).into_iter().flatten().flatten().flat_map(inside).collect()
}

pub fn deliver(folder: &Path, files: &BTreeMap<String, String>, only_checks: bool) -> Result<Verdict, Failure> {
    let files: BTreeMap<_, _> = files.iter().map(|(path, text)| (folder.join(path), text)).collect();
    let (present, top) = (rust_files(folder), folder.join(MODULE_FILE));
    // Without our top file, any Rust file here is the user's or comes from another `generate`.
    let is_ours = is_generated(&top);
    if let Some(path) = present.iter().find(|path| !is_ours || (files.contains_key(*path) && !is_generated(path))) {
        let error = Diagnostic::error(format!("`{}` is in the way, and this command did not write it", path.display()));
        return Err(error.help("give the generated code a folder of its own").into());
    }
    let mut changed: Vec<_> =
        files.iter().filter(|(path, text)| !read_as_written(path).is_ok_and(|old| old == ***text)).collect();
    let gone: Vec<_> = present.iter().filter(|path| !files.contains_key(*path) && is_generated(path)).collect();
    if only_checks {
        let first = changed.first().map(|(path, _)| *path).or(gone.first().copied());
        return Ok(first.map_or(Verdict::Fine, |path| output::stale(path)));
    }
    // The top file is written first, so that the next run recognizes the folder if this one is interrupted.
    changed.sort_by_key(|(path, _)| **path != top);
    changed.into_iter().try_for_each(|(path, text)| replace_file(path, text))?;
    gone.into_iter().try_for_each(|path| remove_file(path))?;
    Ok(Verdict::Fine)
}
