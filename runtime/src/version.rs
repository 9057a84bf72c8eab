//! The version of a contract or of a message.

use std::fmt;
use std::str::FromStr;

use crate::Error;

/// A contract's version. Readers of one major read all its minors.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    /// Changes when old readers would break.
    pub major: u32,
    /// Changes when something is added.
    pub minor: u32,
}

impl Version {
    /// `major.minor`.
    pub const fn new(major: u32, minor: u32) -> Self {
        Self { major, minor }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

/// Reads `2`, `v2`, `2.1`, `2.1.3`, `2-1-3`, `v2_1` and `2.1.3-draft`. What follows the minor is ignored.
impl FromStr for Version {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.strip_prefix(['v', 'V']).unwrap_or(text);
        // A hyphen starts a label, unless a number follows it and no dot has come.
        let is_label =
            |(head, tail): &(&str, &str)| head.contains('.') || !tail.starts_with(|c: char| c.is_ascii_digit());
        let release = text.split_once(['-', '+']).filter(is_label).map_or(text, |(release, _)| release);
        let mut parts = release.split(['.', '-', '_']).map(str::parse::<u32>);
        match (parts.next(), parts.next().unwrap_or(Ok(0)), parts.all(|part| part.is_ok())) {
            (Some(Ok(major)), Ok(minor), true) => Ok(Self { major, minor }),
            _ => Err(Error::new("version", "a version such as `1.0`")),
        }
    }
}
