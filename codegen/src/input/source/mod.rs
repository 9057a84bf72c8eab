//! JSON and YAML files, as trees that know their positions.

pub mod json;
mod node;
#[cfg(feature = "protobuf")]
pub mod protobuf;
pub mod toml;
mod walk;
mod yaml;

use std::collections::HashMap;
use std::fs;
use std::io::Read;

use std::path::{Path, PathBuf};

pub use node::{Json, Member, Node, Step};
pub use walk::{EXTENSIONS, files_in, files_under, files_under_but, is_candidate, is_protobuf};

use crate::diagnostic::Diagnostic;
use crate::files::{File, FileId, Files, Span, shown};
pub use crate::json::MAX_NESTING;

pub const MAX_FILE_BYTES: u64 = 16 << 20;

/// Every file that a run has read, each once.
#[derive(Default)]
pub struct Sources {
    pub files: Files,
    documents: HashMap<PathBuf, Result<Node, Diagnostic>>,
    roots: HashMap<FileId, Node>,
    bytes: usize,
    #[cfg(feature = "protobuf")]
    pub protos: protobuf::Protos,
}

impl Sources {
    pub fn file(&self, id: FileId) -> &File {
        self.files.file(id)
    }

    /// The size of all the files.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// The root of the document that holds `node`.
    pub fn root_of(&self, node: &Node) -> Node {
        self.roots.get(&node.span.file).unwrap_or(node).clone()
    }

    /// The parsed document at `path`.
    pub fn load(&mut self, path: &Path) -> Result<Node, Diagnostic> {
        let canonical = fs::canonicalize(path).map_err(|cause| unreadable(path, cause))?;
        if let Some(known) = self.documents.get(&canonical) {
            return known.clone();
        }
        let document = self.read(canonical.clone()).and_then(|id| {
            let file = self.file(id);
            refuse_lfs_pointer(id, &file.text)?;
            let root = if file.is_yaml() { yaml::parse(id, &file.text) } else { json::parse(id, &file.text) }?;
            self.roots.insert(id, root.clone());
            Ok(root)
        });
        self.documents.insert(canonical, document.clone());
        document
    }

    /// Reads a file as text without parsing it.
    pub fn read(&mut self, path: PathBuf) -> Result<FileId, Diagnostic> {
        let mut text = String::new();
        if !path.is_file() {
            return Err(unreadable(&path, "it is not a file"));
        }
        let read = fs::File::open(&path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_string(&mut text));
        match read {
            Ok(length) if length as u64 > MAX_FILE_BYTES => {
                let limit = format!("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
                return Err(unreadable(&path, limit).help("split it, or move it out of the contracts folder"));
            }
            Err(cause) if cause.kind() == std::io::ErrorKind::InvalidData => {
                return Err(
                    unreadable(&path, "it is not UTF-8").help("save it as UTF-8, not UTF-16 or a legacy encoding")
                );
            }
            Err(cause) => return Err(unreadable(&path, cause)),
            Ok(length) => self.bytes += length,
        }
        let text = text.strip_prefix('\u{feff}').unwrap_or(&text).to_owned();
        Ok(self.files.add(path, text))
    }
}

pub(crate) fn unreadable(path: &Path, cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("cannot read `{}`: {cause}", shown(path)))
}

/// A pointer is valid YAML, so it would be passed over as a file that is not a schema.
fn refuse_lfs_pointer(file: FileId, text: &str) -> Result<(), Diagnostic> {
    const FIRST_LINE: &str = "version https://git-lfs.github.com/spec/v1";
    if !text.starts_with(FIRST_LINE) {
        return Ok(());
    }
    let error = Diagnostic::error("this is a Git LFS pointer, and not the file that it stands for");
    let error = error.at(file.span(0..FIRST_LINE.len())).help("in a work tree, run `git lfs pull`");
    Err(error.help("a revision has only pointers: give `--against` a checkout, or keep contracts out of LFS"))
}

fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(format!("nested deeper than the limit of {MAX_NESTING} levels"))
        .at(span)
        .help("move the inner part into a definition and refer to it with `$ref`")
}
