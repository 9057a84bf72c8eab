//! Measuring how much of a value a type declares, whether or not the value is valid.

use std::borrow::Cow;
use std::cell::Cell;

use super::{Context, Members, Sink, State, incomplete};
use crate::rules::{Children, Node};
use crate::{BrokenRule, Error};

/// Whether the value at each position is a declared field. A union reads a value once for each variant.
pub(super) type Declared = Vec<Cell<bool>>;

pub(crate) struct Survey {
    /// False where the type is for another kind of value altogether, such as an array.
    pub is_its_kind: bool,
    /// At any depth. Fields that a later version adds cannot change it.
    pub declared_fields: usize,
    pub unknowns: usize,
}

impl Survey {
    /// What `sink` is left with is of no use.
    pub fn of(value: Node<'_>, sink: &mut dyn Sink) -> Self {
        let mut state = State::default();
        state.declared = Some(vec![Cell::new(false); value.end()]);
        let outcome = Context { rules: &[], state: &state }.feed_node(value, sink);
        Self {
            is_its_kind: !is_of_another_kind(&outcome),
            declared_fields: state
                .declared
                .map_or(0, |declared| declared.iter().fold(0, |sum, own| sum + usize::from(own.get()))),
            unknowns: state.unknowns.get(),
        }
    }
}

fn is_of_another_kind(outcome: &Result<(), Error>) -> bool {
    outcome.as_ref().is_err_and(|error| error.rule() == BrokenRule::Type && error.pointer().is_empty())
}

/// An object's members, read to the end even after a bad value, so that the order of the keys does not matter.
pub(super) struct Surveyed<'a> {
    rest: Children<'a>,
    value: Option<Node<'a>>,
    /// `None` in a map, which declares no key and expects any.
    is_declared: Option<bool>,
    declared: &'a Declared,
}

impl<'a> Surveyed<'a> {
    pub fn new(rest: Children<'a>, declared: &'a Declared) -> Self {
        Self { rest, value: None, is_declared: None, declared }
    }
}

impl<'a> Members<'a> for Surveyed<'a> {
    fn key(&mut self) -> Result<Option<Cow<'a, str>>, Error> {
        let (key, value) = self.rest.next_member().unzip();
        self.value = value;
        Ok(key.map(|key| key.text().into()))
    }

    fn note_declared(&mut self, is_declared: bool) {
        self.is_declared = Some(is_declared);
    }

    fn value(&mut self, context: Context<'_>, sink: &mut dyn Sink) -> Result<(), Error> {
        let value = self.value.ok_or_else(incomplete)?;
        let is_its_kind = !is_of_another_kind(&context.feed_node(value, sink));
        match self.is_declared {
            Some(true) if is_its_kind => self.declared[value.position].set(true),
            // `additionalProperties` takes it in, but does not expect it.
            Some(false) => context.note_unknown(),
            _ => {}
        }
        Ok(())
    }

    fn skip(&mut self) -> Result<(), Error> {
        Ok(())
    }
}
