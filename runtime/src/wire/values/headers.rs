//! A record's headers.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use crate::{BrokenRule, Error};

/// Headers in their order, with repeats. Names match in any letter case, and the last of a name counts.
///
/// A value is bytes. On Kafka it may also be null.
#[derive(Clone, Default)]
pub struct Headers {
    entries: Vec<(Cow<'static, str>, Option<Range<usize>>)>,
    /// All the values, so that a record allocates once for them.
    values: Vec<u8>,
}

impl Headers {
    /// No headers.
    pub fn new() -> Self {
        Self::default()
    }

    /// The value of a header.
    pub fn get(&self, name: &str) -> Option<&[u8]> {
        self.values.get(self.entries.iter().rfind(|(own, _)| is_same_name(own, name))?.1.clone()?)
    }

    /// The value of a header, if it is UTF-8.
    pub fn text(&self, name: &str) -> Option<&str> {
        str::from_utf8(self.get(name)?).ok()
    }

    /// Sets a header, in place of all of that name.
    pub fn insert(&mut self, name: impl Into<Cow<'static, str>>, value: impl AsRef<[u8]>) {
        let name = name.into();
        self.remove(&name);
        self.append(name, Some(value.as_ref()));
    }

    /// Adds a header after any of that name.
    pub fn append(&mut self, name: impl Into<Cow<'static, str>>, value: Option<&[u8]>) {
        let start = self.values.len();
        self.values.extend_from_slice(value.unwrap_or_default());
        self.entries.push((name.into(), value.map(|_| start..self.values.len())));
    }

    /// Removes all the headers of a name.
    pub fn remove(&mut self, name: &str) {
        self.entries.retain(|(own, _)| !own.eq_ignore_ascii_case(name));
    }

    /// Each name and value, as they came.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&str, Option<&[u8]>)> + ExactSizeIterator {
        self.entries.iter().map(|(name, value)| (&**name, value.clone().map(|range| &self.values[range])))
    }

    pub(crate) fn with_capacity(count: usize, bytes: usize) -> Self {
        Self { entries: Vec::with_capacity(count), values: Vec::with_capacity(bytes) }
    }

    /// Puts `prefix` before the names that `is_chosen`.
    pub(crate) fn rename(&mut self, prefix: &str, is_chosen: impl Fn(&str) -> bool) {
        for (name, _) in self.entries.iter_mut().filter(|(name, _)| is_chosen(name)) {
            *name = format!("{prefix}{name}").into();
        }
    }
}

#[inline]
pub fn is_same_name(a: &str, b: &str) -> bool {
    a.len() == b.len() && (a == b || a.eq_ignore_ascii_case(b))
}

#[cold]
pub fn bad_header(name: &str, expected: &str) -> Error {
    let name = name.escape_debug().to_string();
    Error::new(BrokenRule::Header, format_args!("the header `{name:.64}` to be {expected}"))
}

impl<N: Into<Cow<'static, str>>, V: AsRef<[u8]>> FromIterator<(N, V)> for Headers {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(pairs: I) -> Self {
        let mut headers = Self::new();
        for (name, value) in pairs {
            headers.append(name, Some(value.as_ref()));
        }
        headers
    }
}

impl PartialEq for Headers {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Eq for Headers {}

/// Shows only the names, since values may be credentials or personal data.
impl fmt::Debug for Headers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter().map(|(name, _)| name)).finish()
    }
}
