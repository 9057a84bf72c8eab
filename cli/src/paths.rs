//! Paths that may not exist yet, and paths that are written into files.

use std::path::{Component, Path, PathBuf};

use crate::output::{Failure, cannot};

/// The canonical form of a path whose end may not exist yet.
pub fn resolved(path: &Path) -> Result<PathBuf, Failure> {
    let absolute = std::path::absolute(path).map_err(|cause| cannot("find", path, cause))?;
    Ok(absolute.components().fold(PathBuf::new(), |so_far, part| {
        let next = step_into(so_far, part);
        next.canonicalize().unwrap_or(next)
    }))
}

/// Follows one part of a path without looking at the disk.
pub fn step_into(mut folder: PathBuf, part: Component) -> PathBuf {
    match part {
        Component::ParentDir => drop(folder.pop()),
        Component::CurDir => {}
        part => folder.push(part),
    }
    folder
}

/// A relative path as every platform reads it.
pub fn slashed(path: &Path) -> String {
    let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
    if parts.is_empty() { ".".to_owned() } else { parts.join("/") }
}
