//! Writing a user's own type as the contract has it.

use serde::ser::{Error as _, Serialize, Serializer};

use super::Custom;
use crate::read::{self, ExactValue};
use crate::rules::{Digits, Rules};
use crate::write::{self, Check, CheckEntries, Checked};
use crate::{Error, Map};

/// Like [`Custom`], where the contract has a number. A decimal type writes a string, which this turns into one.
pub struct CustomNumber<T>(pub T);

impl<T: Serialize> Serialize for Custom<&T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            return self.0.serialize(serializer);
        }
        // A type such as `IpAddr` has another form in binary formats, which a reader would not take.
        Portable(&parsed(write::write_json(self.0)).map_err(S::Error::custom)?).serialize(serializer)
    }
}

impl<T: Serialize> Serialize for CustomNumber<&T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let value = parsed(write::write_json(self.0)).map_err(S::Error::custom)?.unquoted();
        if write::takes_raw_json::<S>() { value.serialize(serializer) } else { Portable(&value).serialize(serializer) }
    }
}

#[inline]
fn parsed(json: Result<Vec<u8>, Error>) -> Result<ExactValue, Error> {
    read::from_json(&json?)
}

/// JSON for a format that has only serde's numbers. A number that none of those holds is refused.
struct Portable<'a>(&'a ExactValue);

impl Serialize for Portable<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let text = match self.0 {
            ExactValue::Number(digits) => digits.get(),
            ExactValue::Array(items) => return serializer.collect_seq(items.iter().map(Portable)),
            ExactValue::Object(members) => {
                return serializer.collect_map(members.iter().map(|(key, it)| (key, Portable(it))));
            }
            ExactValue::Other(value) => return value.serialize(serializer),
        };
        let digits = Digits { text: text.as_bytes(), nearest: text.parse().unwrap_or(f64::NAN) };
        match (text.parse(), text.parse(), text.parse()) {
            (Ok(number), ..) => serializer.serialize_i64(number),
            (_, Ok(number), _) => serializer.serialize_i128(number),
            (.., Ok(number)) => serializer.serialize_u128(number),
            _ if digits.survives() => serializer.serialize_f64(digits.nearest),
            _ => Err(S::Error::custom("a number has more digits than this format holds; JSON text holds any")),
        }
    }
}

#[inline]
fn check(write: &dyn Fn() -> Result<Vec<u8>, Error>, rules: Rules, depth: usize) -> Result<(), Error> {
    // The generated types inside it have not been checked.
    match Checked::suspend(write)?.as_slice() {
        // An absent field looks like this too.
        b"null" => Ok(()),
        json => write::check_written(json, rules, depth),
    }
}

macro_rules! checks {
    ($($adapter:ident),*) => {$(
        impl<T: Serialize> Check for $adapter<&T> {
            fn check(&self, rules: Rules, depth: usize) -> Result<(), Error> {
                check(&|| write::write_json(self), rules, depth)
            }
        }

        impl<T: Serialize> CheckEntries for $adapter<&Map<T>> {
            fn each(&self, check: &mut dyn FnMut(&str, &dyn Check) -> Result<(), Error>) -> Result<(), Error> {
                self.0.iter().try_for_each(|(key, value)| check(key, &$adapter(value)))
            }
        }
    )*};
}

checks!(Custom, CustomNumber);
