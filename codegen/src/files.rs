//! The text of the files that a run has read, and places in them.

use std::cell::OnceCell;
use std::ops::Range;
use std::path::{Path, PathBuf};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(u32);

/// A range of bytes in a file. It is kept small, since every key and value of a schema has one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl FileId {
    pub fn span(self, range: Range<usize>) -> Span {
        let offset = |byte| u32::try_from(byte).unwrap_or(u32::MAX);
        Span { file: self, start: offset(range.start), end: offset(range.end) }
    }
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

pub struct File {
    /// The canonical path.
    pub path: PathBuf,
    /// The path for messages: relative to the working directory where it is under it.
    pub shown: String,
    pub text: String,
    line_starts: OnceCell<Vec<usize>>,
}

impl File {
    pub fn is_yaml(&self) -> bool {
        match extension(&self.path).as_deref() {
            Some("yaml" | "yml") => true,
            Some("json" | "jsonc" | "avsc") => false,
            _ => !self.text.trim_start().starts_with(['{', '/']),
        }
    }

    /// The line and column of a byte, both from 1.
    pub fn position(&self, byte: usize) -> (usize, usize) {
        let starts = self.line_starts.get_or_init(|| line_starts(&self.text).collect());
        let line = starts.partition_point(|&start| start <= byte);
        (line, self.text.get(starts[line - 1]..byte).map_or(0, |before| before.chars().count()) + 1)
    }

    /// As much of a span as a message underlines.
    pub(crate) fn first_line_of(&self, span: Span) -> Range<usize> {
        const WIDEST: usize = 80;
        let boundary =
            |byte: usize| (0..=byte.min(self.text.len())).rfind(|&at| self.text.is_char_boundary(at)).unwrap_or(0);
        let Range { start, end } = span.range();
        let (start, end) = (boundary(start), boundary(end.clamp(start, start + WIDEST)));
        start..self.text[start..end].find(['\r', '\n']).map_or(end, |length| start + length)
    }
}

#[derive(Default)]
pub struct Files(Vec<File>);

impl Files {
    pub fn add(&mut self, path: PathBuf, text: String) -> FileId {
        self.0.push(File { shown: shown(&path), path, text, line_starts: OnceCell::new() });
        FileId(self.0.len() as u32 - 1)
    }

    pub fn file(&self, id: FileId) -> &File {
        &self.0[id.0 as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &File> {
        self.0.iter()
    }
}

/// The offset at which each line starts.
pub fn line_starts(text: &str) -> impl Iterator<Item = usize> {
    std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1))
}

/// In lower case.
pub fn extension(path: &Path) -> Option<String> {
    Some(path.extension()?.to_string_lossy().to_ascii_lowercase())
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

/// Whether a file's name says that it holds an Avro schema.
pub fn is_avro(path: &Path) -> bool {
    extension(path).is_some_and(|extension| extension == "avsc")
}
