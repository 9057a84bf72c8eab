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

    #[inline]
    fn from_str(text: &str) -> Result<Self, Error> {
        let malformed = || Error::new("version", "a version such as `1.0`");
        let (mut rest, mut version, mut has_dot) =
            (text.strip_prefix(['v', 'V']).unwrap_or(text), Self::new(0, 0), false);
        for at in 0.. {
            let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
            let number = digits.parse().map_err(|_| malformed())?;
            match at {
                0 => version.major = number,
                1 => version.minor = number,
                _ => {}
            }
            match after.as_bytes() {
                [b'.', ..] => has_dot = true,
                [b'_', ..] => {}
                // A hyphen starts a label, unless a number follows it and no dot has come.
                [b'-', b'0'..=b'9', ..] if !has_dot => {}
                [] | [b'-' | b'+', ..] => break,
                _ => return Err(malformed()),
            }
            rest = &after[1..];
        }
        Ok(version)
    }
}
