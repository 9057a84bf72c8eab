//! The parts of an Avro contract's JSON form that no JSON contract has.

use serde::Serialize;

use crate::read::{Entries, Input, sink};
use crate::rules::Rules;
use crate::write::{Check, check_inner, inside, write_json};
use crate::{BrokenRule, Error};

type Constructor<T> = fn(Input<'_>) -> Result<T, Error>;

/// Reads an object whose one key names a branch of a union.
pub fn read_keyed<T>(
    input: Input<'_>,
    keys: &[&str],
    rules: &[Rules],
    constructors: &[Constructor<T>],
) -> Result<T, Error> {
    let mut keyed = Keyed { keys, rules, constructors, value: None };
    input.entries(&mut keyed)?;
    keyed.value.ok_or_else(one_key)
}

fn one_key() -> Error {
    Error::new(BrokenRule::AnyOf, "an object with one key, which names a branch of the union")
}

struct Keyed<'a, T> {
    keys: &'a [&'a str],
    rules: &'a [Rules],
    constructors: &'a [Constructor<T>],
    value: Option<T>,
}

impl<T> Entries for Keyed<'_, T> {
    fn insert(&mut self, key: &str, input: Input<'_>) -> Result<bool, Error> {
        // As in any object, a key that is not known is passed over.
        let Some(at) = self.keys.iter().position(|own| *own == key) else { return Ok(true) };
        if self.value.is_some() {
            return Err(one_key());
        }
        let read = |input: Input<'_>| self.constructors[at](input).map(|value| self.value = Some(value));
        input.under(self.rules[at], &mut sink(read)).map(|()| true)
    }
}

pub fn check_keyed(value: &dyn Check, key: &str, rules: Rules, depth: usize) -> Result<(), Error> {
    check_inner(value, rules, inside(depth)?).map_err(|error| error.under(key))
}

/// The value at a JSON Pointer, as a partition key.
pub fn key_in(value: &impl Serialize, pointer: &str) -> Option<String> {
    crate::pointer::text_at(&write_json(value).ok()?, pointer)
}
