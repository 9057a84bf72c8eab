//! Reading JSON into generated types.
//!
//! Types build themselves from [`Input`]s, which come from any serde deserializer ([`stream`]) or
//! from JSON text ([`text`]). So each type has one reader, and it is not generic, which keeps builds short.

mod buffer;
#[cfg(feature = "binary")]
mod bytes;
mod declared;
mod exact;
mod lenient;
mod loss;
mod numbers;
mod object;
mod rewrite;
mod state;
mod stream;
mod survey;
mod text;
mod tuple;
mod union;
mod values;

use std::borrow::Cow;

pub use buffer::Rounded;
pub(crate) use declared::DeclaredKeys;
pub use exact::ExactValue;
pub use loss::Loss;
use object::Progress;
pub use object::{Entries, Extra, Object};
pub(crate) use state::{MAX_DEPTH, State, too_deep};
pub(crate) use stream::deserialize_strictly;
pub use stream::{deserialize, deserialize_integer};
pub(crate) use survey::Survey;
pub use text::{from_json, from_json_strict, read_strictly};
pub(crate) use text::{read_document, read_indexed, read_json};
pub use tuple::Tuple;
pub use union::{Union, Variant};
pub(crate) use values::{money_parts, unmet_currencies};

use crate::rules::{self, Inner, Kind, Number, Rule, Rules, Subject};
use crate::{BrokenRule, Error, Unlisted};

/// A type that builds itself from one JSON value.
#[doc(hidden)]
pub trait Decode: Sized {
    fn decode(input: Input<'_>) -> Result<Self, Error>;
}

/// Somewhere for one JSON value to go.
pub trait Sink {
    fn fill(&mut self, input: Input<'_>) -> Result<(), Error>;
}

impl<T: Decode> Sink for Option<T> {
    #[inline]
    fn fill(&mut self, input: Input<'_>) -> Result<(), Error> {
        // Not `?`, which a debug build would compile as two more functions for each type.
        match T::decode(input) {
            Ok(value) => *self = Some(value),
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

/// A closure as a [`Sink`].
pub fn sink(fill: impl FnMut(Input<'_>) -> Result<(), Error>) -> impl Sink {
    struct Call<F>(F);
    impl<F: FnMut(Input<'_>) -> Result<(), Error>> Sink for Call<F> {
        fn fill(&mut self, input: Input<'_>) -> Result<(), Error> {
            self.0(input)
        }
    }
    Call(fill)
}

/// The error for a sink that is still empty after a successful read, which no reader here allows.
#[cold]
pub fn incomplete() -> Error {
    Error::new(BrokenRule::Required, "a complete value")
}

/// One JSON value. Its rules have been checked, except those that are checked as its items are read.
pub struct Input<'a> {
    pub(crate) token: Token<'a>,
    pub(crate) context: Context<'a>,
}

pub(crate) enum Token<'a> {
    /// A scalar, or an array or object that is already in memory.
    Ready(Subject<'a>),
    Array(&'a mut dyn Items),
    Object(&'a mut dyn Members<'a>),
    /// A whole payload that is not JSON.
    #[cfg(feature = "binary")]
    Bytes(&'a crate::binary::Body<'a>),
}

/// The rules for a value, and the state of the read that it is part of.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub rules: Rules,
    pub state: &'a State,
}

pub(crate) trait Items {
    /// Reads the next item into `sink`. False at the end.
    fn next(&mut self, context: Context<'_>, sink: &mut dyn Sink) -> Result<bool, Error>;
}

pub(crate) trait Members<'a> {
    fn key(&mut self) -> Result<Option<Cow<'a, str>>, Error>;
    fn value(&mut self, context: Context<'_>, sink: &mut dyn Sink) -> Result<(), Error>;
    fn skip(&mut self) -> Result<(), Error>;

    /// Takes the next key if it is written exactly as `name`, which must need no escapes. A source may always decline.
    fn take_key(&mut self, _name: &str) -> bool {
        false
    }

    /// Says whether the key that was just read is a field of its object.
    fn note_declared(&mut self, _is_declared: bool) {}

    /// Reads the value of a later key without moving on. False if there is none, or the source cannot go back.
    fn look_ahead(&mut self, _key: &str, _context: Context<'_>, _sink: &mut dyn Sink) -> Result<bool, Error> {
        Ok(false)
    }

    /// A source's fast path, which reads declared fields until it meets anything else. True if the object has ended.
    fn read_usual(
        &mut self,
        _object: &Object,
        _state: &State,
        _progress: &mut Progress<'_, '_>,
    ) -> Result<bool, Error> {
        Ok(false)
    }
}

impl<'a> Context<'a> {
    pub fn with(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    pub fn note_unknown(self) {
        self.state.unknowns.set(self.state.unknowns.get().wrapping_add(1));
    }

    /// Checks a value against the rules of this place and hands it to `sink`.
    #[inline(always)]
    pub fn feed(self, token: Token<'a>, sink: &mut dyn Sink) -> Result<(), Error> {
        match token {
            Token::Ready(subject) => self.feed_scalar(subject, sink),
            _ if rules::need_whole(self.rules) => self.feed_whole(token, sink),
            _ => sink.fill(Input { token, context: self }),
        }
    }

    #[inline(always)]
    fn feed_scalar(self, subject: Subject<'a>, sink: &mut dyn Sink) -> Result<(), Error> {
        if let [Rule::Inner(Inner::Accepts(lenient)), ..] = self.rules {
            return self.feed_leniently(*lenient, subject, sink);
        }
        rules::check(self.rules, subject)?;
        sink.fill(Input { token: Token::Ready(subject), context: self })
    }

    fn feed_whole(self, token: Token<'a>, sink: &mut dyn Sink) -> Result<(), Error> {
        Input { token, context: self }.with_subject(|subject| self.feed_subject(subject, sink))
    }
}

impl Input<'_> {
    pub fn kind(&self) -> Kind {
        match self.token {
            Token::Ready(subject) => subject.kind(),
            Token::Array(_) => Kind::Array,
            _ => Kind::Object,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.token, Token::Ready(Subject::Null))
    }

    #[cold]
    pub(crate) fn wrong_type(&self, expected: &str) -> Error {
        Error::wrong_type(expected, self.is_null())
    }

    #[inline]
    pub fn text(&self) -> Result<&str, Error> {
        self.text_or("a string")
    }

    /// The text, or else an error that says what is `expected`.
    #[inline]
    pub fn text_or(&self, expected: &str) -> Result<&str, Error> {
        match self.token {
            Token::Ready(Subject::Str(text)) => Ok(text),
            _ => Err(self.wrong_type(expected)),
        }
    }

    #[inline]
    pub(crate) fn number(&self, expected: &str) -> Result<Number, Error> {
        match self.token {
            Token::Ready(Subject::Number(number)) => Ok(number),
            Token::Ready(Subject::Digits(digits)) => Ok(digits.to_number()),
            _ => Err(self.not_a_number(expected)),
        }
    }

    pub fn integer(&self) -> Result<i64, Error> {
        numbers::integer(self, "i64")
    }

    /// False in a strict read, which refuses what only a later version of the contract could allow.
    pub fn is_tolerant(&self) -> bool {
        !self.context.state.is_strict
    }

    /// Wraps the value of an open enum that matched no variant.
    pub fn unlisted<T>(&self, value: T) -> Unlisted<T> {
        self.context.note_unknown();
        Unlisted(value)
    }

    /// Hands this value to `sink` under other rules.
    pub fn under(self, rules: Rules, sink: &mut dyn Sink) -> Result<(), Error> {
        let read = match self.token {
            Token::Ready(Subject::Whole(value)) => self.context.with(rules).feed_node(value, sink),
            token => self.context.with(rules).feed(token, sink),
        };
        read.map_err(|error| rules::redact(rules, error))
    }

    /// Reads each item of an array into `sink`.
    pub fn items(self, sink: &mut dyn Sink) -> Result<(), Error> {
        if self.is_null() {
            return Err(lenient::null_collection("an array"));
        }
        let own = self.context.rules;
        let context = self.context.with(rules::each(own));
        self.with_items(&mut |items| {
            let mut count = 0;
            context.descend(|| {
                while items.next(context, sink).map_err(|error| rules::under_index(context.rules, count, error))? {
                    count += 1;
                }
                Ok(())
            })?;
            rules::check(own, Subject::Count(count))
        })
    }

    /// Reads each member of an object into `entries`.
    pub fn entries(self, entries: &mut dyn Entries) -> Result<(), Error> {
        if self.is_null() {
            return Err(lenient::null_collection("an object"));
        }
        let context = self.context.with(rules::each(self.context.rules));
        self.with_members(&mut |members| {
            context.descend(|| {
                while let Some(key) = members.key()? {
                    object::read_entry(key, members, context, entries)?;
                }
                Ok(())
            })
        })
    }
}
