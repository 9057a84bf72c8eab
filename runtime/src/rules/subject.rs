//! The values that rules look at and compare with.

use std::borrow::Cow;
use std::fmt;

use super::{Number, either};
use crate::Value;

/// A JSON type.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Null,
    Boolean,
    Number,
    String,
    Array,
    Object,
}

pub(crate) fn kind_names(kinds: impl Iterator<Item = Kind>) -> String {
    either(std::collections::BTreeSet::from_iter(kinds).into_iter().map(|kind| match kind {
        Kind::Null => "null",
        Kind::Boolean => "a boolean",
        Kind::Number => "a number",
        Kind::String => "a string",
        Kind::Array => "an array",
        Kind::Object => "an object",
    }))
}

#[derive(Clone, Copy)]
pub(crate) enum Subject<'a> {
    Null,
    Bool(bool),
    Number(Number),
    Str(&'a str),
    /// The length of an array whose items were streamed.
    Count(usize),
    /// An array or an object.
    Whole(&'a Value),
}

impl<'a> Subject<'a> {
    pub fn of(value: &'a Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(value) => Self::Bool(*value),
            Value::Number(number) => Self::Number(Number::of(number)),
            Value::String(text) => Self::Str(text),
            Value::Array(_) | Value::Object(_) => Self::Whole(value),
        }
    }

    pub fn kind(self) -> Kind {
        match self {
            Self::Null => Kind::Null,
            Self::Bool(_) => Kind::Boolean,
            Self::Number(_) => Kind::Number,
            Self::Str(_) => Kind::String,
            Self::Count(_) | Self::Whole(Value::Array(_)) => Kind::Array,
            Self::Whole(_) => Kind::Object,
        }
    }

    pub fn to_value(self) -> Cow<'a, Value> {
        Cow::Owned(match self {
            Self::Null | Self::Count(_) => Value::Null,
            Self::Bool(value) => value.into(),
            Self::Number(number) => number.to_value(),
            Self::Str(text) => text.into(),
            Self::Whole(value) => return Cow::Borrowed(value),
        })
    }
}

/// A value that a contract states.
#[derive(Clone, Copy)]
pub enum Literal {
    Bool(bool),
    Num(Number),
    Str(&'static str),
    /// An array or an object, as JSON text.
    Json(&'static str),
}

impl Literal {
    pub(crate) fn matches(&self, subject: Subject<'_>) -> bool {
        match (*self, subject) {
            (Self::Bool(a), Subject::Bool(b)) => a == b,
            (Self::Num(a), Subject::Number(b)) => a == b,
            (Self::Str(a), Subject::Str(b)) => a == b,
            (Self::Json(a), Subject::Whole(b)) => serde_json::from_str(a).is_ok_and(|a| canonical(&a) == canonical(b)),
            _ => false,
        }
    }

    pub(crate) fn kind(&self) -> Kind {
        match self {
            Self::Bool(_) => Kind::Boolean,
            Self::Num(_) => Kind::Number,
            Self::Str(_) => Kind::String,
            Self::Json(text) if text.starts_with('[') => Kind::Array,
            Self::Json(_) => Kind::Object,
        }
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Num(number) => number.fmt(f),
            Self::Str(text) => write!(f, "{text:?}"),
            Self::Json(text) => text.fmt(f),
        }
    }
}

/// The form in which equal JSON values are equal Rust values: JSON Schema holds `1.0` to be `1`.
pub(super) fn canonical(value: &Value) -> Cow<'_, Value> {
    let owned = |value| canonical(value).into_owned();
    Cow::Owned(match value {
        Value::Number(number) => Number::of(number).normalised().to_value(),
        Value::Array(items) => items.iter().map(owned).collect(),
        Value::Object(members) => members.iter().map(|(key, value)| (key.clone(), owned(value))).collect(),
        _ => return Cow::Borrowed(value),
    })
}
