//! Keeping the keys of sensitive values out of errors, which end up in logs and dead-letter headers.

use std::fmt::Display;

use super::{Inner, Rule};
use crate::Error;

pub(crate) fn is_sensitive(rules: &[Rule]) -> bool {
    rules.iter().any(|rule| matches!(rule, Rule::Inner(Inner::Sensitive)))
}

/// Whether the value is sensitive, or has something sensitive inside it.
pub(crate) fn hold_sensitive(rules: &[Rule]) -> bool {
    is_sensitive(rules) || rules.iter().any(|rule| matches!(rule, Rule::Inner(Inner::HoldsSensitive)))
}

/// An error from a value with these rules. It points no further than a sensitive value.
#[cold]
pub(crate) fn redact(rules: &[Rule], error: Error) -> Error {
    if is_sensitive(rules) { error.cut_at(0) } else { error }
}

/// An error from an item with these rules, as its array reports it.
#[cold]
pub(crate) fn under_index(rules: &[Rule], index: impl Display, error: Error) -> Error {
    redact(rules, error).under(index)
}

/// An error from an entry with these rules, as its map reports it. The key of a sensitive value is sensitive too.
#[cold]
pub(crate) fn under_key(rules: &[Rule], key: &str, error: Error) -> Error {
    redact(rules, error.under(key))
}
