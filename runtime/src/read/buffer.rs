//! Values held in memory, for rules and unions that must see a value whole, and their replay.

use std::borrow::Cow;

use serde_json::Map;

use super::survey::Surveyed;
use super::{Decode, Entries, Input, Items, Members, Place, Slot, Token, incomplete, slot};
use crate::rules::{Kind, Subject};
use crate::{Error, Value};

impl Decode for Value {
    fn decode(input: Input<'_>) -> Result<Self, Error> {
        match input.token {
            Token::Ready(subject) if input.place.rules.is_empty() || subject.kind() < Kind::Array => {
                Ok(subject.to_value().into_owned())
            }
            _ if input.kind() == Kind::Array => Vec::decode(input).map(Self::Array),
            _ => {
                let mut members = Map::new();
                input.entries(&mut members)?;
                Ok(Self::Object(members))
            }
        }
    }
}

impl Entries for Map<String, Value> {
    fn insert(&mut self, key: &str, input: Input<'_>) -> Result<bool, Error> {
        Ok(self.insert(key.to_owned(), Value::decode(input)?).is_none())
    }
}

type ReadMembers<'r> = &'r mut dyn for<'m> FnMut(&mut dyn Members<'m>) -> Result<(), Error>;

impl Input<'_> {
    pub(crate) fn with_items(self, read: &mut dyn FnMut(&mut dyn Items) -> Result<(), Error>) -> Result<(), Error> {
        match self.token {
            Token::Array(items) => read(items),
            Token::Ready(Subject::Whole(Value::Array(items))) => read(&mut items.iter()),
            _ => Err(self.wrong_type("an array")),
        }
    }

    pub(crate) fn with_members(self, read: ReadMembers<'_>) -> Result<(), Error> {
        match self.token {
            Token::Object(members) => read(members),
            Token::Ready(Subject::Whole(Value::Object(members))) => {
                if let Some(declared) = &self.place.reading.declared {
                    return read(&mut Surveyed::new(members.iter(), declared));
                }
                let held = members.iter().map(|(key, value)| (key.as_str(), value));
                read(&mut Replay { held, value: None, rest: None })
            }
            _ => Err(self.wrong_type("an object")),
        }
    }

    /// Lends the value from memory, reading it there first unless it already is.
    pub(crate) fn with_value(self, read: impl FnOnce(&Value) -> Result<(), Error>) -> Result<(), Error> {
        match self.token {
            Token::Ready(subject) => read(&subject.to_value()),
            token => read(&Value::decode(Input { token, place: self.place.with(&[]) })?),
        }
    }
}

impl Items for std::slice::Iter<'_, Value> {
    fn next(&mut self, place: Place<'_>, slot: &mut dyn Slot) -> Result<bool, Error> {
        Iterator::next(self).map_or(Ok(false), |item| place.feed_value(item, slot).map(|()| true))
    }
}

/// Members from memory, then the rest of a stream if they came from one.
pub(crate) struct Replay<'r, 'm, I> {
    pub held: I,
    pub value: Option<&'r Value>,
    pub rest: Option<&'r mut dyn Members<'m>>,
}

impl<'a, 'r: 'a, 'm: 'a, I: Iterator<Item = (&'r str, &'r Value)>> Members<'a> for Replay<'r, 'm, I> {
    fn key(&mut self) -> Result<Option<Cow<'a, str>>, Error> {
        let next = self.held.next();
        self.value = next.map(|(_, value)| value);
        match (next, &mut self.rest) {
            (Some((key, _)), _) => Ok(Some(Cow::Borrowed(key))),
            (None, Some(rest)) => rest.key(),
            (None, None) => Ok(None),
        }
    }

    fn value(&mut self, place: Place<'_>, slot: &mut dyn Slot) -> Result<(), Error> {
        match (self.value, &mut self.rest) {
            (Some(value), _) => place.feed_value(value, slot),
            (None, Some(rest)) => rest.value(place, slot),
            (None, None) => Err(incomplete()),
        }
    }

    fn skip(&mut self) -> Result<(), Error> {
        match (self.value, &mut self.rest) {
            (None, Some(rest)) => rest.skip(),
            _ => Ok(()),
        }
    }
}

/// Reads the value of the current member into memory.
pub(crate) fn hold(key: &str, members: &mut dyn Members<'_>, place: Place<'_>) -> Result<Value, Error> {
    let mut held = Value::Null;
    let mut keep = slot(|input| Value::decode(input).map(|value| held = value));
    members.value(place.with(&[]), &mut keep).map_err(|error| error.under(key))?;
    drop(keep);
    Ok(held)
}
