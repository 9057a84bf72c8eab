//! Getting every digit of a number into a user's own type.
//!
//! serde has no number wider than 128 bits, so decimal types read and write their digits as a string.
//! What a type writes shows which kind it is, and whether it kept the number.
//!
//! The functions are `#[inline]`, so only a crate that has such a type compiles them.

use crate::read::{self, ExactValue};
use crate::rules::{Decimal, Number};
use crate::write::write_json;
use crate::{BrokenRule, Error, Value};

/// A user's type, without the type.
pub(super) trait Target {
    /// False if the type refuses the JSON. It then keeps what it read before.
    fn read(&mut self, json: &[u8]) -> bool;
    fn write(&self) -> Result<Vec<u8>, Error>;
    fn type_name(&self) -> &'static str;
}

/// `is_exact` says that a fraction must not be rounded either.
#[inline]
pub(super) fn read(given: &ExactValue, is_exact: bool, target: &mut dyn Target) -> Result<(), Error> {
    let (name, json) = (target.type_name(), write_json(given)?);
    let is_read = target.read(&json)
        || [as_integer, as_text as Respell].into_iter().any(|respell| offer_respelt(given, None, respell, target));
    if !is_read {
        return Err(super::refused(name));
    }
    // Where the contract asks for exactness, it also does so of a number that is sent as a string.
    let given = if is_exact { &given.clone().unquoted() } else { given };
    // Every number type holds an integer of seven digits.
    if all_numbers(given, None, &|digits, _| digits.len() <= 7 && !digits.contains(['.', 'e', 'E'])) {
        return Ok(());
    }
    let written = target.write()?;
    if written == json {
        return Ok(());
    }
    let mut written: ExactValue = read::from_json(&written)?;
    let takes_text = !all_numbers(given, Some(&written), &|_, kept| number_in_text(kept).is_none());
    if takes_text && offer_respelt(given, Some(&written), as_text_if_written_so, target) {
        written = read::from_json(&target.write()?)?;
    }
    if all_numbers(given, Some(&written), &|digits, kept| is_kept(digits, kept, is_exact)) {
        return Ok(());
    }
    let remedy = "the setting `types` or `formats` gives a field a wider type";
    Err(Error::unfit(BrokenRule::Type, format_args!("a number that fits `{name}` exactly ({remedy})")))
}

#[inline]
fn is_kept(digits: &str, kept: Option<&ExactValue>, is_exact: bool) -> bool {
    let given = Decimal::parse(digits.as_bytes());
    match kept {
        Some(ExactValue::Number(kept)) => {
            Decimal::parse(kept.get().as_bytes()) == given || !(is_exact || given.is_whole())
        }
        _ => number_in_text(kept).is_none_or(|kept| kept == given),
    }
}

#[inline]
fn number_in_text(value: Option<&ExactValue>) -> Option<Decimal> {
    let Some(ExactValue::Other(Value::String(text))) = value else { return None };
    ExactValue::number(text.clone()).map(|_| Decimal::parse(text.as_bytes()))
}

/// Another spelling of a number, given what the type wrote in its place.
type Respell = fn(&str, Option<&ExactValue>) -> Option<ExactValue>;

#[inline]
fn as_integer(digits: &str, _: Option<&ExactValue>) -> Option<ExactValue> {
    ExactValue::number(Number::Int(Decimal::parse(digits.as_bytes()).to_integer()?).to_string())
}

#[inline]
fn as_text(digits: &str, _: Option<&ExactValue>) -> Option<ExactValue> {
    Some(ExactValue::Other(digits.into()))
}

#[inline]
fn as_text_if_written_so(digits: &str, written: Option<&ExactValue>) -> Option<ExactValue> {
    number_in_text(written).and_then(|_| as_text(digits, written))
}

#[inline]
fn offer_respelt(given: &ExactValue, written: Option<&ExactValue>, respell: Respell, target: &mut dyn Target) -> bool {
    write_json(&respelt(given, written, respell)).is_ok_and(|json| target.read(&json))
}

#[inline]
fn respelt(given: &ExactValue, written: Option<&ExactValue>, respell: Respell) -> ExactValue {
    match given {
        ExactValue::Number(digits) => respell(digits.get(), written).unwrap_or_else(|| given.clone()),
        ExactValue::Array(items) => ExactValue::Array(
            items.iter().enumerate().map(|(at, it)| respelt(it, item(written, at), respell)).collect(),
        ),
        ExactValue::Object(members) => ExactValue::Object(
            members.iter().map(|(key, it)| (key.clone(), respelt(it, member(written, key), respell))).collect(),
        ),
        ExactValue::Other(_) => given.clone(),
    }
}

/// Whether `holds` for each number, with what the type wrote in its place.
#[inline]
fn all_numbers(
    given: &ExactValue,
    written: Option<&ExactValue>,
    holds: &dyn Fn(&str, Option<&ExactValue>) -> bool,
) -> bool {
    match given {
        ExactValue::Number(digits) => holds(digits.get(), written),
        ExactValue::Array(items) => items.iter().enumerate().all(|(at, it)| all_numbers(it, item(written, at), holds)),
        ExactValue::Object(members) => members.iter().all(|(key, it)| all_numbers(it, member(written, key), holds)),
        ExactValue::Other(_) => true,
    }
}

#[inline]
fn item(array: Option<&ExactValue>, at: usize) -> Option<&ExactValue> {
    if let ExactValue::Array(items) = array? { items.get(at) } else { None }
}

#[inline]
fn member<'a>(object: Option<&'a ExactValue>, key: &str) -> Option<&'a ExactValue> {
    if let ExactValue::Object(members) = object? { members.get(key) } else { None }
}
