//! Converting between generated types that have one wire form.

use serde::Serialize;

use crate::read::{self, Decode};
use crate::write::{self, Check};
use crate::{BrokenRule, Error, Value};

/// The same value as another generated type, such as its twin in the next major version.
///
/// It goes through JSON. It fails if the value breaks the other type's rules, or has a field that the other lacks.
pub fn convert<From: Check + Serialize, To: Decode + Check + Serialize>(value: &From) -> Result<To, Error> {
    let json = write::to_json(value)?;
    let converted = read::from_json(&json)?;
    check_kept(&read::from_json(&json)?, &read::from_json(&write::to_json(&converted)?)?).map(|()| converted)
}

#[inline]
fn check_kept(given: &Value, kept: &Value) -> Result<(), Error> {
    match given {
        Value::Object(members) => members.iter().try_for_each(|(key, given)| {
            let lost = || Error::new(BrokenRule::Conversion, "a field that the other type has too");
            kept.get(key).ok_or_else(lost).and_then(|kept| check_kept(given, kept)).map_err(|error| error.under(key))
        }),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .try_for_each(|(at, item)| check_kept(item, &kept[at]).map_err(|error| error.under(at))),
        _ => Ok(()),
    }
}
