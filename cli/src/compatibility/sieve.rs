//! Which of many object types a value may be, so that it need not be put to them all.

use std::collections::HashMap;

use event_contracts_codegen::model::{Field, Presence};
use serde_json::Value;

/// With no more types than this, each is simply tried.
pub const FEW: usize = 16;

/// A key, and the one text that it may hold, if it has one.
pub type Mark<'m> = (&'m str, Option<&'m str>);

/// What every object with these fields has.
pub fn marks(fields: &[Field]) -> Vec<Mark<'_>> {
    let needed = fields.iter().filter(|field| field.presence == Presence::Required && field.notes.default.is_none());
    needed
        .map(|Field { name, ty, .. }| (&**name, ty.constant().and_then(Value::as_str).filter(|_| !ty.nullable)))
        .collect()
}

/// Each type under the rarest of its marks.
pub struct Sieve<'m, T> {
    marked: HashMap<Mark<'m>, Vec<T>>,
    unmarked: Vec<T>,
}

impl<'m, T: Copy> Sieve<'m, T> {
    pub fn new(types: impl Iterator<Item = (T, &'m [Field])>) -> Self {
        let (types, mut counts) = (Vec::from_iter(types.map(|(own, fields)| (own, marks(fields)))), HashMap::new());
        types.iter().flat_map(|(_, marks)| marks).for_each(|mark| *counts.entry(*mark).or_insert(0_usize) += 1);
        let mut sieve = Self { marked: HashMap::new(), unmarked: Vec::new() };
        for (own, marks) in types {
            match marks.into_iter().min_by_key(|mark| counts[mark]) {
                Some(mark) => sieve.add(mark, own),
                None => sieve.unmarked.push(own),
            }
        }
        sieve
    }

    /// Makes a type a candidate for the objects that have `mark` too.
    pub fn add(&mut self, mark: Mark<'m>, own: T) {
        self.marked.entry(mark).or_default().push(own);
    }

    /// No other type reads `value`.
    pub fn candidates(&self, value: &Value) -> Vec<T> {
        let members = value.as_object().into_iter().flatten();
        let marks = members.flat_map(|(key, value)| {
            [None].into_iter().chain(value.as_str().map(Some)).map(|text| (key.as_str(), text))
        });
        let marked: &HashMap<Mark, _> = &self.marked;
        marks.filter_map(|mark| marked.get(&mark)).flatten().chain(&self.unmarked).copied().collect()
    }
}
