//! Mistakes that are met while the sources are read, and which contracts each of them stops.

use std::fs::{File, Metadata};
use std::io::Read;
use std::path::Path;

use super::source::MAX_FILE_BYTES;
use crate::collections::Collect;
use crate::diagnostic::Diagnostic;
use crate::select;

pub struct Mistake {
    pub errors: Vec<Diagnostic>,
    /// The contracts that it stops: ids, or names that stand for every version.
    pub ids: Vec<String>,
    pub hides: Hides,
}

/// The contracts of unknown id that would have been read but for a mistake.
pub enum Hides {
    Nothing,
    /// Part of a document, which may declare a contract whose name is made of words in this text.
    Part(Words),
    /// A whole document, which may also say more of a contract that is declared elsewhere.
    Whole(Words),
    Anything,
}

/// Text in lower case.
#[derive(Clone)]
pub struct Words(String);

impl Words {
    pub fn of(text: &str) -> Self {
        Self(text.to_lowercase())
    }

    pub fn add(&mut self, text: &str) {
        self.0 += &text.to_lowercase();
    }

    /// Whether every word of a name, an id or a glob is there, apart from its version.
    pub fn may_spell(&self, pattern: &str) -> bool {
        let pattern = select::without_version(pattern).to_lowercase();
        pattern.split(|c: char| !c.is_ascii_alphanumeric()).all(|word| self.0.contains(word))
    }
}

impl Mistake {
    pub fn of(errors: Vec<Diagnostic>, ids: impl IntoIterator<Item = String>, hides: Hides) -> Option<Self> {
        (!errors.is_empty()).then(|| Self { errors, ids: ids.into_iter().collect_vec(), hides })
    }

    pub fn stops(&self, id: &str) -> bool {
        self.ids.iter().any(|own| select::matches(own, id))
    }

    /// Whether a selection may depend on it. In any doubt it does.
    pub fn bears_on(&self, patterns: &[String]) -> bool {
        let bears = |pattern: &String| {
            let name = select::without_version(pattern);
            let is_stopped = |id: &String| match select::without_version(id) == id {
                true => select::matches(name, id) || select::matches(pattern, &format!("{id}.v1")),
                false => select::matches(pattern, id),
            };
            self.ids.iter().any(is_stopped)
                || match &self.hides {
                    Hides::Nothing => false,
                    Hides::Part(words) => (name == pattern || pattern.contains('*')) && words.may_spell(pattern),
                    Hides::Whole(words) => words.may_spell(pattern),
                    Hides::Anything => true,
                }
        };
        patterns.is_empty() || patterns.iter().any(bears)
    }
}

/// What can be made out of a file that has not been parsed, in UTF-8 or UTF-16.
pub fn rough_text(path: &Path) -> Option<String> {
    let size = path.metadata().ok().filter(Metadata::is_file)?.len().min(MAX_FILE_BYTES);
    let mut bytes = vec![0; size.try_into().ok()?];
    File::open(path).ok()?.read_exact(&mut bytes).ok()?;
    let text = String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
    Some(if text.contains('\0') { text.replace('\0', "") } else { text })
}
