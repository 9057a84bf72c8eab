//! The vendors and packages that the setting `strip-prefixes` keeps out of Rust names.

use heck::ToKebabCase;

use crate::collections::Collect;

pub struct Prefixes(Vec<Vec<String>>);

impl Prefixes {
    pub fn new(stated: &[String]) -> Self {
        let segments = |prefix: &String| prefix.split_terminator('.').map(str::to_kebab_case).collect_vec();
        Self(stated.iter().map(segments).collect_vec())
    }

    /// How many leading segments the longest prefix covers. The last segment always stays.
    pub fn covered(&self, segments: &[&str]) -> usize {
        let fits = |prefix: &&Vec<String>| {
            prefix.len() < segments.len()
                && prefix.iter().zip(segments).all(|(own, other)| *own == other.to_kebab_case())
        };
        self.0.iter().filter(fits).map(Vec::len).max().unwrap_or(0)
    }

    /// A dotted name without its prefix.
    pub fn strip<'t>(&self, text: &'t str) -> &'t str {
        if self.0.is_empty() {
            return text;
        }
        let covered = self.covered(&text.split('.').collect_vec());
        text.splitn(covered + 1, '.').last().unwrap_or(text)
    }
}
