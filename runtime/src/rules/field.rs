//! A field of an object, or a position of a tuple, with its rules.

use super::{Rules, redact};
use crate::Error;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Field {
    pub(crate) name: &'static str,
    pub(crate) rules: Rules,
    pub(crate) required: bool,
    /// Declared in a branch, so a value of another shape is an unknown field and not an error.
    pub(crate) conditional: bool,
    pub(crate) default: Option<&'static str>,
    pub(crate) null_as_absent: bool,
    /// One part of an `allOf` declares it and another forbids it, so a strict read refuses it.
    pub(crate) forbidden: bool,
}

impl Field {
    pub const fn required(name: &'static str, rules: Rules) -> Self {
        Self { name, rules, required: true, conditional: false, default: None, null_as_absent: false, forbidden: false }
    }

    pub const fn optional(name: &'static str, rules: Rules) -> Self {
        Self { required: false, ..Self::required(name, rules) }
    }

    pub const fn conditional(name: &'static str, rules: Rules) -> Self {
        Self { conditional: true, ..Self::optional(name, rules) }
    }

    /// The JSON text to read in place of a missing required field.
    pub const fn default(self, json: &'static str) -> Self {
        Self { default: Some(json), ..self }
    }

    /// Whether its key may be there while it stays empty, or is refused.
    #[inline(always)]
    pub(crate) fn is_lenient(&self) -> bool {
        self.null_as_absent | self.conditional | self.forbidden
    }

    /// An error in this field's value, as its object reports it.
    #[cold]
    pub(crate) fn locate(&self, error: Error) -> Error {
        redact(self.rules, error).under_field(self.name)
    }

    pub const fn forbidden(self) -> Self {
        Self { forbidden: true, ..self }
    }

    pub const fn null_as_absent(self) -> Self {
        Self { null_as_absent: true, ..self }
    }
}
