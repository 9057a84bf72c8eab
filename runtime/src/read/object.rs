//! Objects with declared fields.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::{Decode, Input, Members, Place, Slot, read_json, slot};
use crate::rules::{Pattern, Rules};
use crate::{Error, Map, UnknownFields};

/// The wire form of a struct.
pub struct Object {
    pub fields: &'static [Field],
    pub extra: Option<Extra>,
    /// Rules for the object as a whole.
    pub rules: Rules,
}

#[derive(Clone, Copy)]
pub struct Field {
    pub(crate) name: &'static str,
    pub(crate) rules: Rules,
    pub(crate) required: bool,
    /// Declared in a branch, so a value of another shape is an unknown field and not an error.
    pub(crate) conditional: bool,
    default: Option<&'static str>,
    null_as_absent: bool,
}

impl Field {
    pub const fn required(name: &'static str, rules: Rules) -> Self {
        Self { name, rules, required: true, conditional: false, default: None, null_as_absent: false }
    }

    pub const fn optional(name: &'static str, rules: Rules) -> Self {
        Self { required: false, ..Self::required(name, rules) }
    }

    pub const fn conditional(name: &'static str, rules: Rules) -> Self {
        Self { conditional: true, ..Self::optional(name, rules) }
    }

    /// The JSON text to read in place of a missing required field.
    pub const fn default(self, json: &'static str) -> Self {
        Self { default: Some(json), ..self }
    }

    pub const fn null_as_absent(self) -> Self {
        Self { null_as_absent: true, ..self }
    }
}

/// The keys that `patternProperties` or `additionalProperties` declare.
pub struct Extra {
    /// With no patterns, every key.
    pub patterns: &'static [&'static Pattern],
    pub rules: Rules,
}

impl Extra {
    pub(crate) fn declares(&self, key: &str) -> bool {
        self.patterns.is_empty() || self.patterns.iter().any(|pattern| pattern.is_match(key))
    }
}

/// Somewhere for the members of a map to go.
pub trait Entries {
    /// False if the key was there already.
    fn insert(&mut self, key: &str, input: Input<'_>) -> Result<bool, Error>;
}

impl<T: Decode> Entries for Map<T> {
    fn insert(&mut self, key: &str, input: Input<'_>) -> Result<bool, Error> {
        Ok(self.insert(key.to_owned(), T::decode(input)?).is_none())
    }
}

pub(super) fn read_entry(
    key: Cow<'_, str>,
    members: &mut dyn Members<'_>,
    place: Place<'_>,
    entries: &mut dyn Entries,
) -> Result<(), Error> {
    let mut is_new = true;
    let read = members.value(place, &mut slot(|input| entries.insert(&key, input).map(|new| is_new = new)));
    read.map_err(|error| error.under(&key))?;
    if is_new { Ok(()) } else { Err(Error::repeated(&key)) }
}

impl Object {
    /// Fills a slot for each field. Unless it fails, those of the required fields are all full.
    pub fn read(
        &self,
        input: Input<'_>,
        slots: &mut [&mut dyn Slot],
        mut extra: Option<&mut dyn Entries>,
        mut unknown: Option<&mut UnknownFields>,
    ) -> Result<(), Error> {
        let mut read = |input: Input<'_>| {
            let place = input.place;
            input.with_members(&mut |members| {
                self.read_members(members, place, slots, extra.as_deref_mut(), unknown.as_deref_mut())
            })
        };
        if self.rules.is_empty() { read(input) } else { input.under(self.rules, &mut slot(read)) }
    }

    pub(crate) fn position(&self, key: &str, likely: usize) -> Option<usize> {
        // Producers mostly write fields in the contract's order, leaving some out.
        (likely..self.fields.len())
            .chain(0..likely)
            .find(|&at| self.fields.get(at).is_some_and(|field| field.name == key))
    }

    fn read_members(
        &self,
        members: &mut dyn Members<'_>,
        place: Place<'_>,
        slots: &mut [&mut dyn Slot],
        mut extra: Option<&mut (dyn Entries + '_)>,
        mut unknown: Option<&mut UnknownFields>,
    ) -> Result<(), Error> {
        let mut seen = SmallVec::<[Seen; 64]>::from_elem(Seen::No, self.fields.len());
        let mut likely = 0;
        while let Some(key) = members.key()? {
            if let Some(at) = self.position(&key, likely) {
                let field = &self.fields[at];
                if seen[at] != Seen::No {
                    return Err(Error::repeated(field.name));
                }
                let read = read_field(field, members, place.with(field.rules), slots[at], unknown.as_deref_mut());
                seen[at] = read.map_err(|error| error.under_field(field.name))?;
                likely = at + 1;
            } else if let (Some(declared), Some(entries)) = (&self.extra, extra.as_deref_mut())
                && declared.declares(&key)
            {
                read_entry(key, members, place.with(declared.rules), entries)?;
            } else {
                place.note_surprise();
                match unknown.as_deref_mut() {
                    Some(unknown) => read_entry(key, members, place.with(&[]), &mut unknown.0)?,
                    None => members.skip()?,
                }
            }
        }
        for ((field, seen), slot) in self.fields.iter().zip(&seen).zip(slots) {
            if field.required && *seen != Seen::Yes {
                let filled = field.default.is_some_and(|json| read_json(json.as_bytes(), field.rules, *slot).is_ok());
                if !filled {
                    return Err(Error::missing(field.name));
                }
            }
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Seen {
    No,
    Yes,
    /// The key was there, but the field stays empty.
    KeyOnly,
}

#[inline]
fn read_field(
    field: &Field,
    members: &mut dyn Members<'_>,
    place: Place<'_>,
    target: &mut dyn Slot,
    mut unknown: Option<&mut UnknownFields>,
) -> Result<Seen, Error> {
    if !field.null_as_absent && !field.conditional {
        return members.value(place, target).map(|()| Seen::Yes);
    }
    let mut seen = Seen::KeyOnly;
    let lenient = |input: Input<'_>| match unknown.as_deref_mut() {
        _ if field.null_as_absent && input.is_null() => Ok(()),
        Some(unknown) if field.conditional => input.with_value(|value| {
            if place.feed_value(value, target).is_err() {
                unknown.0.insert(field.name.to_owned(), value.clone());
            }
            Ok(())
        }),
        _ => input.under(field.rules, target).map(|()| seen = Seen::Yes),
    };
    members.value(place.with(&[]), &mut slot(lenient))?;
    Ok(seen)
}
