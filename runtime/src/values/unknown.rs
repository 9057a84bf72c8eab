//! What a later version of a contract sent that this one does not declare.
//!
//! These values come only from reading a message, so a typo cannot be published. A later version
//! may have marked them sensitive, so `Debug` shows the names of unknown fields and not their values.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Deref;

use serde::Serialize;

use crate::{Map, Value};

/// An enum value that this version of the contract does not list.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(transparent)]
pub struct Unlisted<T = String>(pub(crate) T);

impl<T> Unlisted<T> {
    /// For a value that another generated enum holds.
    #[doc(hidden)]
    pub fn of_contract(value: T) -> Self {
        Self(value)
    }
}

impl<T> Deref for Unlisted<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: fmt::Display> fmt::Display for Unlisted<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// An object whose tag this version of the contract does not list, kept whole.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
#[serde(transparent)]
pub struct UnknownVariant {
    #[serde(skip)]
    pub(crate) tag_key: &'static str,
    pub(crate) object: Value,
}

impl UnknownVariant {
    /// The value of the tag.
    pub fn tag(&self) -> &Value {
        &self.object[self.tag_key]
    }

    /// The whole object, tag included.
    pub fn as_value(&self) -> &Value {
        &self.object
    }
}

impl fmt::Debug for UnknownVariant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{{ {}: {}, .. }}", self.tag_key, self.tag())
    }
}

/// The fields of an object that its contract does not declare. They are written back as they came.
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(transparent)]
pub struct UnknownFields(pub(crate) Map<Value>);

impl Deref for UnknownFields {
    type Target = Map<Value>;

    fn deref(&self) -> &Map<Value> {
        &self.0
    }
}

impl fmt::Debug for UnknownFields {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}

impl Ord for UnknownVariant {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.tag_key.cmp(other.tag_key).then_with(|| Sortable::of(&self.object).cmp(&Sortable::of(&other.object)))
    }
}

impl PartialOrd for UnknownVariant {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for UnknownFields {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        Sortable::object(&self.0).cmp(&Sortable::object(&other.0))
    }
}

impl PartialOrd for UnknownFields {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A `Value` with an arbitrary order that agrees with `==`. It is `#[inline]` because few crates derive `Ord`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Sortable<'a> {
    Scalar(String),
    Array(Vec<Self>),
    Object(std::collections::BTreeMap<&'a String, Self>),
}

impl<'a> Sortable<'a> {
    #[inline]
    fn of(value: &'a Value) -> Self {
        match value {
            Value::Array(items) => Self::Array(items.iter().map(Self::of).collect()),
            Value::Object(members) => Self::object(members),
            // `-0.0` is equal to it, but is written otherwise.
            Value::Number(number) if Some(number) == serde_json::Number::from_f64(0.0).as_ref() => {
                Self::Scalar("0.0".to_owned())
            }
            scalar => Self::Scalar(scalar.to_string()),
        }
    }

    fn object(members: impl IntoIterator<Item = (&'a String, &'a Value)>) -> Self {
        Self::Object(members.into_iter().map(|(key, value)| (key, Self::of(value))).collect())
    }
}
