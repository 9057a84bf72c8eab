//! RFC 3339 timestamps, parsed strictly: date libraries accept more than the RFC does.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::time::{Duration, SystemTime};

use super::date::two_digits;
use crate::{BrokenRule, Date, Error};

/// Room for 21 fraction digits beside a numeric offset.
const CAPACITY: usize = 47;
const DAY: i64 = 86_400;
/// In nanoseconds.
pub(super) const SECOND: i128 = 1_000_000_000;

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

    /// The fraction has 0, 3, 6 or 9 digits. An offset that RFC 3339 cannot write gives way to UTC.
    #[inline]
    pub(crate) fn from_unix_nanos(nanos: i128, offset_seconds: i32) -> Result<Self, Error> {
        let offset = if offset_seconds % 60 == 0 && i64::from(offset_seconds).abs() < DAY { offset_seconds } else { 0 };
        let fraction = format!(".{:09}", nanos.rem_euclid(SECOND));
        let fraction = fraction.trim_end_matches("000").trim_end_matches('.');
        let local = (nanos.div_euclid(SECOND) + i128::from(offset)).try_into().ok();
        let clock = local.and_then(|seconds| Self::in_utc(seconds, format_args!("{fraction}")));
        let clock = clock.ok_or_else(|| Error::new(BrokenRule::Format, "a time in the years 0 to 9999"))?;
        if offset == 0 {
            return Ok(clock);
        }
        let (sign, minutes) = (if offset < 0 { '-' } else { '+' }, offset.abs() / 60);
        let clock = clock.as_str().trim_end_matches('Z');
        Ok(Self::from_literal(&format!("{clock}{sign}{:02}:{:02}", minutes / 60, minutes % 60)))
    }

    /// The same instant with the offset `Z`, unless that leaves the years 0 to 9999.
    pub fn to_utc(&self) -> Option<Self> {
        let parts = Parts::parse(self.bytes())?;
        let point = if parts.fraction.is_empty() { "" } else { "." };
        Self::in_utc(parts.unix_seconds(), format_args!("{point}{}", str::from_utf8(parts.fraction).ok()?))
    }

    pub(crate) fn in_utc(unix_seconds: i64, fraction: fmt::Arguments<'_>) -> Option<Self> {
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

    /// The same for the first `len` bytes of some ASCII.
    #[cfg(feature = "avro")]
    #[inline]
    pub(crate) fn from_ascii<const N: usize>(ascii: [u8; N], len: usize) -> Self {
        let mut timestamp = Self { text: [0; CAPACITY], len: len as u8 };
        timestamp.text[..N].copy_from_slice(&ascii);
        timestamp
    }

    /// Seconds since 1970 began in UTC, and nanoseconds. `None` if its fraction is finer than that.
    #[cfg(feature = "avro")]
    pub(crate) fn unix_parts(&self) -> Option<(i64, u32)> {
        const UNITS: [u32; 10] = [0, 100_000_000, 10_000_000, 1_000_000, 100_000, 10_000, 1000, 100, 10, 1];
        let parts = Parts::parse(self.bytes())?;
        let (digits, finer) = parts.fraction.split_at(parts.fraction.len().min(9));
        let nanos = digits.iter().fold(0, |sum, digit| sum * 10 + u32::from(digit - b'0')) * UNITS[digits.len()];
        finer.iter().all(|digit| *digit == b'0').then(|| (parts.unix_seconds(), nanos))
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
            Some(_) => Err(Error::unfit(BrokenRule::Format, "a timestamp with at most 21 fraction digits")),
            None => Err(Error::new(
                BrokenRule::Format,
                "an RFC 3339 timestamp with an offset, such as 2030-01-31T08:00:00Z",
            )),
        }
    }
}

/// The instant at which 1970 began in UTC.
impl Default for Timestamp {
    fn default() -> Self {
        Self::from_literal("1970-01-01T00:00:00Z")
    }
}

/// Fails outside the years 0 to 9999.
impl TryFrom<SystemTime> for Timestamp {
    type Error = Error;

    #[inline]
    fn try_from(time: SystemTime) -> Result<Self, Error> {
        let since = time.duration_since(SystemTime::UNIX_EPOCH);
        let nanos = since.map_or_else(|early| -(early.duration().as_nanos() as i128), |since| since.as_nanos() as i128);
        Self::from_unix_nanos(nanos, 0)
    }
}

/// Fails where the system's clock does not reach that far, as before 1601 on Windows.
impl TryFrom<Timestamp> for SystemTime {
    type Error = Error;

    #[inline]
    fn try_from(time: Timestamp) -> Result<Self, Error> {
        let nanos = time.unix_nanos();
        let span = Duration::new((nanos.abs() / SECOND) as u64, (nanos.abs() % SECOND) as u32);
        let time = if nanos < 0 { Self::UNIX_EPOCH.checked_sub(span) } else { Self::UNIX_EPOCH.checked_add(span) };
        time.ok_or_else(|| Error::new(BrokenRule::Format, "a time that this system's clock can hold"))
    }
}

impl AsRef<str> for Timestamp {
    fn as_ref(&self) -> &str {
        self.as_str()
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
