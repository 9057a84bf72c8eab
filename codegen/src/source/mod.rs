//! Stage 1: JSON and YAML files, as trees that know their positions.

mod json;
mod node;
mod walk;
mod yaml;

use std::collections::HashMap;
use std::fs;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

pub use node::{Json, Member, Node, Step, pointer_keys, pointer_step};
pub use walk::{EXTENSIONS, extension, files_in, files_under, is_candidate};

use crate::diagnostic::Diagnostic;

pub const MAX_FILE_BYTES: u64 = 16 << 20;
pub const MAX_NESTING: usize = 128;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(usize);

/// A range of bytes in a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: usize,
    pub end: usize,
}

impl FileId {
    pub fn span(self, range: Range<usize>) -> Span {
        Span { file: self, start: range.start, end: range.end }
    }
}

pub struct File {
    /// The canonical path.
    pub path: PathBuf,
    /// The path for messages: relative to the working directory where it is under it.
    pub shown: String,
    pub text: String,
}

impl File {
    pub fn is_yaml(&self) -> bool {
        match extension(&self.path).as_deref() {
            Some("yaml" | "yml") => true,
            Some("json" | "jsonc") => false,
            _ => !self.text.trim_start().starts_with(['{', '/']),
        }
    }

    /// The line and column of a byte, both from 1.
    pub fn position(&self, byte: usize) -> (usize, usize) {
        let before = self.text.get(..byte).unwrap_or(&self.text);
        let line = before.rsplit('\n').next().unwrap_or(before);
        (before.matches('\n').count() + 1, line.chars().count() + 1)
    }

    /// As much of a span as a message underlines.
    pub(crate) fn first_line_of(&self, span: Span) -> Range<usize> {
        const WIDEST: usize = 80;
        let boundary =
            |byte: usize| (0..=byte.min(self.text.len())).rfind(|&at| self.text.is_char_boundary(at)).unwrap_or(0);
        let (start, end) = (boundary(span.start), boundary(span.end.clamp(span.start, span.start + WIDEST)));
        start..self.text[start..end].find(['\r', '\n']).map_or(end, |length| start + length)
    }
}

/// Every file that a run has read, each once.
#[derive(Default)]
pub struct Sources {
    files: Vec<File>,
    documents: HashMap<PathBuf, Result<Node, Diagnostic>>,
    roots: HashMap<FileId, Node>,
    bytes: usize,
}

impl Sources {
    pub fn file(&self, id: FileId) -> &File {
        &self.files[id.0]
    }

    pub fn files(&self) -> &[File] {
        &self.files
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
            let root = if file.is_yaml() { yaml::parse(id, &file.text) } else { json::parse(id, &file.text) }?;
            self.roots.insert(id, root.clone());
            Ok(root)
        });
        self.documents.insert(canonical, document.clone());
        document
    }

    /// Reads a file as text without parsing it.
    pub fn read(&mut self, path: PathBuf) -> Result<FileId, Diagnostic> {
        let shown = shown(&path);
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
        self.files.push(File { path, shown, text });
        Ok(FileId(self.files.len() - 1))
    }
}

/// A path for messages: relative to the working directory where it is under it.
pub fn shown(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let relative = path.strip_prefix(here).ok().filter(|relative| *relative != Path::new(""));
    relative.unwrap_or(path).display().to_string()
}

/// How many leading components two paths have in common.
pub fn shared_components(a: &Path, b: &Path) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

pub(crate) fn unreadable(path: &Path, cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("cannot read `{}`: {cause}", shown(path)))
}

fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(format!("nested deeper than the limit of {MAX_NESTING} levels"))
        .at(span)
        .help("move the inner part into a definition and refer to it with `$ref`")
}
