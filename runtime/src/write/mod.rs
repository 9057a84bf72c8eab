//! Checking a value against its contract before serde writes it.

mod json;
mod tables;
mod values;

use std::cell::Cell;
use std::collections::HashSet;

pub(crate) use json::{append_json, takes_raw_json};
use serde::Serialize;

use crate::read::{self, Context, ExactValue, Input, MAX_DEPTH, Sink, State, Token};
use crate::rules::{self, Rules, Subject, Tree};
use crate::{Error, Map, UnknownVariant};

/// A type that can be held to rules.
#[doc(hidden)]
pub trait Check {
    /// `depth` is how many arrays and objects the value stands inside.
    fn check(&self, rules: Rules, depth: usize) -> Result<(), Error>;
}

thread_local! {
    static INSIDE_CHECKED: Cell<bool> = const { Cell::new(false) };
}

/// While this lives, the values being written are parts of one that was checked as a whole.
///
/// Each generated `Serialize` impl opens one. Only the outermost checks, so every value is checked
/// once, and an error's pointer starts at the root.
pub struct Checked {
    was_inside: bool,
}

impl Checked {
    #[inline]
    pub fn open(value: &dyn Check) -> Result<Self, Error> {
        let scope = Self { was_inside: INSIDE_CHECKED.replace(true) };
        if !scope.was_inside {
            value.check(&[], 0)?;
        }
        Ok(scope)
    }

    /// Makes the generated types that `write` comes across check themselves.
    pub(crate) fn suspend<T>(write: impl FnOnce() -> T) -> T {
        let _scope = Self { was_inside: INSIDE_CHECKED.replace(false) };
        write()
    }
}

impl Drop for Checked {
    #[inline]
    fn drop(&mut self) {
        INSIDE_CHECKED.set(self.was_inside);
    }
}

/// The depth of the values inside an array or object. Nothing is written that would be too deep to read.
#[inline]
pub(crate) fn inside(depth: usize) -> Result<usize, Error> {
    if depth < MAX_DEPTH { Ok(depth + 1) } else { Err(read::too_deep()) }
}

/// Appends a value's JSON. It keeps the code that is compiled for each type down to one call.
type Append<'a> = &'a dyn Fn(&mut Vec<u8>) -> Result<(), Error>;

pub fn to_json<T: Check + Serialize>(value: &T) -> Result<Vec<u8>, Error> {
    checked_json(value, &|json| append_json(json, value))
}

fn checked_json(value: &dyn Check, append: Append<'_>) -> Result<Vec<u8>, Error> {
    let _checked = Checked::open(value)?;
    written(append)
}

pub(crate) fn write_json<T: Serialize>(value: &T) -> Result<Vec<u8>, Error> {
    written(&|json| append_json(json, value))
}

fn written(append: Append<'_>) -> Result<Vec<u8>, Error> {
    let mut json = Vec::with_capacity(1024);
    append(&mut json).map(|()| json)
}

/// Checks the rules that look at an array or object as a whole, on its wire form.
pub fn check_whole<T: Serialize>(value: &T, rules: Rules) -> Result<(), Error> {
    check_appended(&|json| append_json(json, value), rules)
}

fn check_appended(append: Append<'_>, rules: Rules) -> Result<(), Error> {
    if rules::need_whole(rules) {
        read::read_json(&written(append)?, rules, &mut read::sink(check_keys))
            .map_err(|error| rules::redact(rules, error))
    } else {
        Ok(())
    }
}

/// A conditional field may have been set while `unknown_fields` holds its key too.
fn check_keys(input: Input<'_>) -> Result<(), Error> {
    let Token::Ready(Subject::Whole(object)) = input.token else { return Ok(()) };
    let (mut members, mut seen) = (object.children(), HashSet::with_capacity(object.len()));
    while object.is_object()
        && let Some((key, _)) = members.next_member()
    {
        if !seen.insert(key.text().as_bytes()) {
            return Err(Error::repeated(key.text()));
        }
    }
    Ok(())
}

#[inline]
pub(crate) fn check_written(json: &[u8], rules: Rules, depth: usize) -> Result<(), Error> {
    read::read_document(json, Context { rules, state: &State::at_depth(depth) }, &mut None::<ExactValue>)
}

/// Checks a variant or the inside of a newtype, which has no key to be reported under.
pub fn check_inner(value: &dyn Check, rules: Rules, depth: usize) -> Result<(), Error> {
    value.check(rules, depth).map_err(|error| rules::redact(rules, error))
}

/// An unknown variant may have been moved here from another union, so `union` must read it.
pub fn check_unknown(variant: &UnknownVariant, union: &mut dyn Sink, depth: usize) -> Result<(), Error> {
    variant.object.check(&[], depth)?;
    Context { rules: &[], state: &State::at_depth(depth) }.feed_node(Tree::of(&variant.object).root(), union)
}

/// The members of a map, without their type.
pub trait CheckEntries {
    fn each(&self, check: &mut dyn FnMut(&str, &dyn Check) -> Result<(), Error>) -> Result<(), Error>;
}

impl<T: Check> CheckEntries for Map<T> {
    fn each(&self, check: &mut dyn FnMut(&str, &dyn Check) -> Result<(), Error>) -> Result<(), Error> {
        self.iter().try_for_each(|(key, value)| check(key, value))
    }
}
