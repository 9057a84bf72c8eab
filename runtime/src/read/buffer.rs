//! Values held in memory, for rules and unions that must see a value whole, and their replay.
//!
//! Holding a value refuses nothing. What a `Value` cannot show is noted beside it, and the type that
//! the value is replayed into decides, just as if it were reading the text.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::Map;

use super::rewrite::address;
use super::survey::Surveyed;
use super::{Context, Decode, Entries, Input, Items, Members, Sink, Token, incomplete, sink};
use crate::rules::{self, Digits, Subject};
use crate::{Error, Value};

#[derive(Clone)]
enum Note {
    /// A number's text, and its nearest `f64`.
    Digits(Rc<[u8]>, f64),
    /// The member's key came again.
    Repeated,
}

impl Note {
    fn subject(&self) -> Result<Subject<'_>, Error> {
        match self {
            Self::Digits(text, nearest) => Ok(Subject::Digits(Digits { text, nearest: *nearest })),
            Self::Repeated => Err(Error::repeated_here()),
        }
    }
}

/// The notes on the values inside all live buffers, by address.
#[derive(Default)]
pub(super) struct Notes(RefCell<BTreeMap<usize, Note>>);

impl Notes {
    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    fn on(&self, value: &Value) -> Option<Note> {
        self.0.borrow().get(&address(value)).cloned()
    }
}

/// A value in memory. Its notes last as long as it does.
pub(super) struct Buffer<'a> {
    value: Value,
    /// The value itself moves with the buffer, so its note cannot go by address.
    note: Option<Note>,
    noted: Vec<usize>,
    notes: &'a Notes,
}

impl<'a> Buffer<'a> {
    fn new(input: Input<'_>, context: Context<'a>) -> Result<Self, Error> {
        let mut buffer = Self { value: Value::Null, note: None, noted: Vec::new(), notes: &context.state.notes };
        (buffer.value, buffer.note) = buffer.build(Input { token: input.token, context: input.context.with(&[]) })?;
        Ok(buffer)
    }

    /// Holds the value of the current member.
    pub fn of_member(members: &mut dyn Members<'_>, context: Context<'a>) -> Result<Self, Error> {
        let mut held = None;
        members
            .value(context.with(&[]), &mut sink(|input| Self::new(input, context).map(|buffer| held = Some(buffer))))?;
        held.ok_or_else(incomplete)
    }

    pub fn subject(&self) -> Subject<'_> {
        self.note.as_ref().and_then(|note| note.subject().ok()).unwrap_or_else(|| Subject::of(&self.value))
    }

    /// The values inside an array or object get their addresses once it is complete.
    fn build(&mut self, input: Input<'_>) -> Result<(Value, Option<Note>), Error> {
        match input.token {
            Token::Ready(subject @ Subject::Digits(Digits { text, nearest })) => {
                Ok((subject.to_value().into_owned(), Some(Note::Digits(text.into(), nearest))))
            }
            Token::Ready(Subject::Whole(Value::Array(_))) | Token::Array(_) => {
                let (mut items, mut notes) = (Vec::new(), Vec::new());
                input.items(&mut sink(|input| {
                    let (item, note) = self.build(input)?;
                    notes.extend(note.map(|note| (items.len(), note)));
                    items.push(item);
                    Ok(())
                }))?;
                notes.into_iter().for_each(|(at, note)| self.attach(&items[at], note));
                Ok((Value::Array(items), None))
            }
            Token::Ready(Subject::Whole(_)) | Token::Object(_) => {
                let mut object = ObjectBuilder { buffer: self, members: Map::new(), notes: Vec::new() };
                input.entries(&mut object)?;
                let ObjectBuilder { members, notes, .. } = object;
                notes.into_iter().for_each(|(key, note)| self.attach(&members[&key], note));
                Ok((Value::Object(members), None))
            }
            Token::Ready(scalar) => Ok((scalar.to_value().into_owned(), None)),
            #[cfg(feature = "binary")]
            Token::Bytes(_) => Err(input.wrong_type("JSON")),
        }
    }

    fn attach(&mut self, value: &Value, note: Note) {
        self.noted.push(address(value));
        self.notes.0.borrow_mut().insert(address(value), note);
    }
}

impl Drop for Buffer<'_> {
    fn drop(&mut self) {
        self.noted.iter().for_each(|address| drop(self.notes.0.borrow_mut().remove(address)));
    }
}

struct ObjectBuilder<'b, 'a> {
    buffer: &'b mut Buffer<'a>,
    members: Map<String, Value>,
    notes: Vec<(String, Note)>,
}

impl Entries for ObjectBuilder<'_, '_> {
    fn insert(&mut self, key: &str, input: Input<'_>) -> Result<bool, Error> {
        let note = match self.members.entry(key) {
            serde_json::map::Entry::Vacant(entry) => {
                let (value, note) = self.buffer.build(input)?;
                entry.insert(value);
                note
            }
            serde_json::map::Entry::Occupied(_) => input.with_subject(|_| Ok(())).map(|()| Some(Note::Repeated))?,
        };
        self.notes.extend(note.map(|note| (key.to_owned(), note)));
        Ok(true)
    }
}

/// Any well-formed JSON, with each number as near as a `Value` comes. It is for looking at, not for keeping.
pub struct Rounded(pub Value);

impl Decode for Rounded {
    fn decode(input: Input<'_>) -> Result<Self, Error> {
        let context = input.context;
        Buffer::new(input, context).map(|mut buffer| Self(buffer.value.take()))
    }
}

impl Context<'_> {
    /// Checks a value in memory against the rules of this place and hands it to `sink`.
    pub fn feed_value(self, value: &Value, sink: &mut dyn Sink) -> Result<(), Error> {
        let note = self.state.notes.on(value);
        let subject = note.as_ref().map_or_else(|| Ok(Subject::of(value)), Note::subject)?;
        let is_whole = matches!(subject, Subject::Whole(_));
        // A survey counts the fields of a value that breaks a rule too.
        let context = if is_whole && self.state.declared.is_some() { self.with(&[]) } else { self };
        if self.state.rewrites.is_recording() || (is_whole && rules::need_whole(context.rules)) {
            return context.recording(value, &mut || Context::feed_scalar(context, subject, sink));
        }
        Context::feed_scalar(context, subject, sink)
    }

    pub(super) fn feed_subject(self, subject: Subject<'_>, sink: &mut dyn Sink) -> Result<(), Error> {
        match subject {
            Subject::Whole(value) => self.feed_value(value, sink),
            scalar => Context::feed_scalar(self, scalar, sink),
        }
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
            Token::Ready(Subject::Whole(Value::Object(members))) => match &self.context.state.declared {
                Some(declared) => read(&mut Surveyed::new(members.iter(), declared)),
                None => read(&mut HeldMembers { rest: members.iter(), value: None }),
            },
            _ => Err(self.wrong_type("an object")),
        }
    }

    /// Lends the value from memory, reading it there first unless it already is.
    pub(crate) fn with_subject(self, read: impl FnOnce(Subject<'_>) -> Result<(), Error>) -> Result<(), Error> {
        let context = self.context;
        match self.token {
            Token::Ready(subject) => read(subject),
            _ => read(Buffer::new(self, context)?.subject()),
        }
    }
}

impl Items for std::slice::Iter<'_, Value> {
    fn next(&mut self, context: Context<'_>, sink: &mut dyn Sink) -> Result<bool, Error> {
        Iterator::next(self).map_or(Ok(false), |item| context.feed_value(item, sink).map(|()| true))
    }
}

/// The members of an object in memory.
struct HeldMembers<'a> {
    rest: serde_json::map::Iter<'a>,
    value: Option<&'a Value>,
}

impl<'a> Members<'a> for HeldMembers<'a> {
    fn key(&mut self) -> Result<Option<Cow<'a, str>>, Error> {
        let (key, value) = self.rest.next().unzip();
        self.value = value;
        Ok(key.map(Cow::from))
    }

    fn value(&mut self, context: Context<'_>, sink: &mut dyn Sink) -> Result<(), Error> {
        context.feed_value(self.value.ok_or_else(incomplete)?, sink)
    }

    fn skip(&mut self) -> Result<(), Error> {
        Ok(())
    }
}

/// Members that were held from a stream, then the rest of that stream.
pub(super) struct Replay<'r, 'm> {
    pub held: std::slice::Iter<'r, (Cow<'r, str>, Buffer<'r>)>,
    pub value: Option<&'r Buffer<'r>>,
    pub rest: Option<&'r mut dyn Members<'m>>,
}

impl<'a, 'r: 'a, 'm: 'a> Members<'a> for Replay<'r, 'm> {
    fn key(&mut self) -> Result<Option<Cow<'a, str>>, Error> {
        let next = self.held.next();
        self.value = next.map(|(_, value)| value);
        match (next, &mut self.rest) {
            (Some((key, _)), _) => Ok(Some(Cow::Borrowed(key))),
            (None, Some(rest)) => rest.key(),
            (None, None) => Ok(None),
        }
    }

    fn value(&mut self, context: Context<'_>, sink: &mut dyn Sink) -> Result<(), Error> {
        match (self.value, &mut self.rest) {
            (Some(value), _) => context.feed_subject(value.subject(), sink),
            (None, Some(rest)) => rest.value(context, sink),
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
