//! RFC 3339 timestamps, parsed strictly: date libraries accept more than the RFC does.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::time::SystemTime;

use crate::date::two_digits;
use crate::{Date, Error};

/// Room for 21 fraction digits beside a numeric offset.
const CAPACITY: usize = 47;
const DAY: i64 = 86_400;

/// An RFC 3339 timestamp that keeps its offset and fraction exactly as they were written.
///
/// Timestamps compare as instants, to the nanosecond.
#[derive(Clone, Copy)]
pub struct Timestamp {
    text: [u8; CAPACITY],
    len: u8,
}

impl Timestamp {
    /// The current time in UTC, to the millisecond, which every language's parser reads.
    pub fn now() -> Self {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let utc = Self::in_utc(now.as_secs() as i64, format_args!(".{:03}", now.subsec_millis()));
        utc.unwrap_or_else(|| Self::from_literal("9999-12-31T23:59:59Z"))
    }

    /// The timestamp as it is written on the wire.
    pub fn as_str(&self) -> &str {
        str::from_utf8(self.bytes()).unwrap_or_default()
    }

    /// Nanoseconds since 1970 began in UTC.
    pub fn unix_nanos(&self) -> i128 {
        Parts::parse(self.bytes()).map_or(0, |parts| {
            let digits = parts.fraction.iter().chain(std::iter::repeat(&b'0')).take(9);
            digits.fold(parts.unix_seconds().into(), |sum, digit| sum * 10 + i128::from(digit - b'0'))
        })
    }

    /// The instant. It fails only in the last 26 hours of the year 9999, which jiff cannot hold.
    #[cfg(feature = "jiff")]
    pub fn to_jiff(&self) -> Result<jiff::Timestamp, jiff::Error> {
        jiff::Timestamp::from_nanosecond(self.unix_nanos())
    }

    /// The same instant with the offset `Z`, unless that leaves the years 0 to 9999.
    pub fn to_utc(&self) -> Option<Self> {
        let parts = Parts::parse(self.bytes())?;
        let point = if parts.fraction.is_empty() { "" } else { "." };
        Self::in_utc(parts.unix_seconds(), format_args!("{point}{}", str::from_utf8(parts.fraction).ok()?))
    }

    fn in_utc(unix_seconds: i64, fraction: fmt::Arguments<'_>) -> Option<Self> {
        let (date, time) = (Date::from_epoch_day(unix_seconds.div_euclid(DAY))?, unix_seconds.rem_euclid(DAY));
        Some(Self::from_literal(&format!(
            "{date}T{:02}:{:02}:{:02}{fraction}Z",
            time / 3600,
            time / 60 % 60,
            time % 60
        )))
    }

    /// Seconds east of UTC.
    pub fn offset_seconds(&self) -> i32 {
        Parts::parse(self.bytes()).map_or(0, |parts| parts.offset_minutes * 60)
    }

    /// For text that is already known to be a timestamp.
    #[doc(hidden)]
    pub fn from_literal(text: &str) -> Self {
        let len = text.len().min(CAPACITY);
        let mut timestamp = Self { text: [0; CAPACITY], len: len as u8 };
        timestamp.text[..len].copy_from_slice(&text.as_bytes()[..len]);
        timestamp
    }

    fn bytes(&self) -> &[u8] {
        &self.text[..usize::from(self.len)]
    }
}

struct Parts<'a> {
    date: Date,
    second_of_day: i32,
    fraction: &'a [u8],
    offset_minutes: i32,
}

impl<'a> Parts<'a> {
    fn parse(text: &'a [u8]) -> Option<Self> {
        let (date, rest) = text.split_first_chunk::<10>()?;
        let [b'T' | b't', h1, h2, b':', m1, m2, b':', s1, s2, rest @ ..] = rest else {
            return None;
        };
        let (fraction, offset_minutes) = match rest {
            [fraction @ .., b'Z' | b'z'] => (fraction, 0),
            [fraction @ .., sign @ (b'+' | b'-'), h1, h2, b':', m1, m2] => {
                let minutes = two_digits(*h1, *h2, 23)? * 60 + two_digits(*m1, *m2, 59)?;
                (fraction, if *sign == b'-' { -minutes } else { minutes })
            }
            _ => return None,
        };
        let fraction = match fraction {
            [] => fraction,
            [b'.', digits @ ..] if !digits.is_empty() && digits.iter().all(u8::is_ascii_digit) => digits,
            _ => return None,
        };
        let minute_of_day = two_digits(*h1, *h2, 23)? * 60 + two_digits(*m1, *m2, 59)?;
        let second = two_digits(*s1, *s2, 60)?;
        // A leap second ends a UTC day.
        if second == 60 && (minute_of_day - offset_minutes).rem_euclid(1440) != 1439 {
            return None;
        }
        let second_of_day = minute_of_day * 60 + second.min(59);
        Some(Self { date: Date::parse(date)?, second_of_day, fraction, offset_minutes })
    }

    fn unix_seconds(&self) -> i64 {
        self.date.epoch_day() * DAY + i64::from(self.second_of_day - self.offset_minutes * 60)
    }
}

impl FromStr for Timestamp {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match Parts::parse(text.as_bytes()) {
            Some(_) if text.len() <= CAPACITY => Ok(Self::from_literal(text)),
            Some(_) => Err(Error::new("format", "a timestamp with at most 21 fraction digits")),
            None => Err(Error::new("format", "an RFC 3339 timestamp with an offset, such as 2030-01-31T08:00:00Z")),
        }
    }
}

/// Fails for an instant before the year 0, which RFC 3339 cannot write.
#[cfg(feature = "jiff")]
impl TryFrom<jiff::Timestamp> for Timestamp {
    type Error = Error;

    fn try_from(instant: jiff::Timestamp) -> Result<Self, Error> {
        instant.to_string().parse()
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl PartialEq for Timestamp {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Timestamp {}

impl PartialOrd for Timestamp {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Timestamp {
    fn cmp(&self, other: &Self) -> Ordering {
        self.unix_nanos().cmp(&other.unix_nanos())
    }
}

impl Hash for Timestamp {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.unix_nanos().hash(state);
    }
}

impl serde::Serialize for Timestamp {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

crate::__deserialize!(Timestamp);
