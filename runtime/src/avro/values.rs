//! The types that only Avro's fields hold. In JSON each is a string.

use std::cmp::Ordering;
use std::fmt::{self, Display};
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::str::FromStr;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use event_contracts_base::avro::decimal;

use crate::{BrokenRule, Date, Error, Timestamp};

pub(super) const DAY: i64 = 86_400;

/// A `bytes` or a `fixed`. As text it is base64.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bytes(pub Vec<u8>);

impl From<Vec<u8>> for Bytes {
    fn from(bytes: Vec<u8>) -> Self {
        Self(bytes)
    }
}

impl From<&[u8]> for Bytes {
    fn from(bytes: &[u8]) -> Self {
        Self(bytes.to_vec())
    }
}

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&STANDARD.encode(&self.0))
    }
}

impl FromStr for Bytes {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        STANDARD.decode(text).map(Self).map_err(|_| Error::new(BrokenRule::Format, "base64"))
    }
}

/// An exact decimal of up to 38 digits, written as `12.50`. Decimals compare by value, so that equals `12.5`.
///
/// ```
/// use event_contracts::avro::Decimal;
///
/// let price: Decimal = "12.50".parse()?;
/// assert_eq!((price.unscaled(), price.scale()), (1250, 2));
/// assert_eq!(price, Decimal::new(125, 1));
/// # Ok::<(), event_contracts::Error>(())
/// ```
#[derive(Clone, Copy, Default, Eq)]
pub struct Decimal {
    unscaled: i128,
    scale: u16,
}

impl Decimal {
    pub(super) const MAX_DIGITS: u16 = 38;

    /// `unscaled` with its last `scale` digits after the point.
    pub const fn new(unscaled: i128, scale: u16) -> Self {
        Self { unscaled, scale }
    }

    /// Its digits without the point.
    pub const fn unscaled(self) -> i128 {
        self.unscaled
    }

    /// How many digits stand after the point.
    pub const fn scale(self) -> u16 {
        self.scale
    }

    /// The same value with `scale` digits after the point. `None` if that would round or overflow.
    pub fn with_scale(self, scale: u16) -> Option<Self> {
        let factor = || 10_i128.checked_pow(scale.abs_diff(self.scale).into());
        let unscaled = match scale.cmp(&self.scale) {
            Ordering::Greater if self.unscaled != 0 => self.unscaled.checked_mul(factor()?)?,
            Ordering::Less if self.unscaled != 0 => self.unscaled / factor().filter(|by| self.unscaled % by == 0)?,
            _ => self.unscaled,
        };
        Some(Self { unscaled, scale })
    }
}

impl Ord for Decimal {
    fn cmp(&self, other: &Self) -> Ordering {
        let scale = self.scale.max(other.scale);
        // One that overflows is further from zero than the other.
        match (self.with_scale(scale), other.with_scale(scale)) {
            (Some(own), Some(other)) => own.unscaled.cmp(&other.unscaled),
            (None, _) => self.unscaled.cmp(&0),
            (_, None) => 0.cmp(&other.unscaled),
        }
    }
}

impl PartialOrd for Decimal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Decimal {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Hash for Decimal {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let shorter = |own: &Self| own.with_scale(own.scale.checked_sub(1)?);
        let shortest = std::iter::successors(Some(*self), shorter).last().unwrap_or(*self);
        (shortest.unscaled, shortest.scale).hash(state);
    }
}

impl Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&decimal::text(self.unscaled, self.scale))
    }
}

impl FromStr for Decimal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let is_plain = whole.ends_with(|c: char| c.is_ascii_digit()) && !text.ends_with('.');
        let parse = |fraction: &str| [whole, fraction].concat().parse().ok().zip(fraction.len().try_into().ok());
        let parts = parse(fraction).or_else(|| parse(fraction.trim_end_matches('0'))).filter(|_| is_plain);
        let expected = || Error::new(BrokenRule::Format, "a decimal of at most 38 digits, such as 12.50");
        parts.map(|(unscaled, scale)| Self { unscaled, scale }).ok_or_else(expected)
    }
}

/// A time of day in no time zone, written as `08:30:00.250`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time {
    second_of_day: u32,
    nanosecond: u32,
}

impl Time {
    /// `None` if there is no such time.
    pub fn new(hour: u8, minute: u8, second: u8, nanosecond: u32) -> Option<Self> {
        let seconds = (i64::from(hour) * 60 + i64::from(minute)) * 60 + i64::from(second);
        Self::of_day(seconds, nanosecond).filter(|_| minute < 60 && second < 60)
    }

    #[inline]
    pub(super) fn of_day(seconds: i64, nanosecond: u32) -> Option<Self> {
        ((0..DAY).contains(&seconds) && nanosecond < 1_000_000_000)
            .then_some(Self { second_of_day: seconds as u32, nanosecond })
    }

    pub(super) fn second_of_day(self) -> i64 {
        self.second_of_day.into()
    }

    /// The hour, from 0.
    pub fn hour(self) -> u8 {
        (self.second_of_day / 3600) as u8
    }

    /// The minute of the hour.
    pub fn minute(self) -> u8 {
        (self.second_of_day / 60 % 60) as u8
    }

    /// The second of the minute.
    pub fn second(self) -> u8 {
        (self.second_of_day % 60) as u8
    }

    /// The fraction of the second, in nanoseconds.
    pub fn nanosecond(self) -> u32 {
        self.nanosecond
    }
}

impl Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let local = LocalTimestamp { date: Date::default(), time: *self }.to_string();
        f.pad(local.split_once('T').unwrap_or_default().1)
    }
}

impl FromStr for Time {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let local = format!("{}T{text}", Date::default()).parse::<LocalTimestamp>();
        local.map(|local| local.time).map_err(|_| Error::new(BrokenRule::Format, "a time such as 08:30:00"))
    }
}

/// A date and a time in no time zone, written as `2030-01-31T08:30:00`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LocalTimestamp {
    /// The day.
    pub date: Date,
    /// The time of that day.
    pub time: Time,
}

impl LocalTimestamp {
    /// The instant at which clocks in UTC show this. Its fraction has 0, 3, 6 or 9 digits.
    pub fn in_utc(self) -> Timestamp {
        let Self { date, time } = self;
        let mut text = *b"0000-00-00T00:00:00.000000000Z";
        let mut put = |at: usize, digits: usize, number: u32| {
            text[at..at + digits].iter_mut().rfold(number, |rest, digit| {
                *digit = b'0' + (rest % 10) as u8;
                rest / 10
            });
        };
        put(0, 4, date.year() as u32);
        put(5, 2, date.month() as u32);
        put(8, 2, date.day() as u32);
        put(11, 2, time.hour().into());
        put(14, 2, time.minute().into());
        put(17, 2, time.second().into());
        put(20, 3, time.nanosecond / 1_000_000);
        let end = match time.nanosecond % 1_000_000 {
            0 if time.nanosecond == 0 => 19,
            0 => 23,
            rest => {
                put(23, 6, rest);
                if rest % 1000 == 0 { 26 } else { 29 }
            }
        };
        text[end] = b'Z';
        Timestamp::from_ascii(text, end + 1)
    }
}

impl Display for LocalTimestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.in_utc().as_str().trim_end_matches('Z'))
    }
}

impl FromStr for LocalTimestamp {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parts = format!("{text}Z").parse::<Timestamp>().ok().and_then(|time| time.unix_parts());
        let local = parts.and_then(|(seconds, nanos)| {
            let time = Time::of_day(seconds.rem_euclid(DAY), nanos)?;
            Some(Self { date: Date::from_epoch_day(seconds.div_euclid(DAY))?, time })
        });
        local.ok_or_else(|| Error::new(BrokenRule::Format, "a date and a time such as 2030-01-31T08:30:00"))
    }
}

macro_rules! as_text {
    ($($type:ty),*) => {$(
        impl $type {
            /// For text that is already known to be one.
            #[doc(hidden)]
            pub fn from_literal(text: &str) -> Self {
                text.parse().unwrap_or_default()
            }
        }

        impl fmt::Debug for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                Display::fmt(self, f)
            }
        }

        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    )*};
}

as_text!(Bytes, Decimal, Time, LocalTimestamp);
