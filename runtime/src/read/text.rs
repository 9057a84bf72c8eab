//! [`Token`]s straight from JSON text, which spares `from_json` the detour through serde's visitors.

use std::borrow::Cow;

use jiter::{Jiter, JiterError, NumberAny, NumberInt, Peek};
use serde::de::IgnoredAny;

use super::loss::{Loss, keeps_its_digits};
use super::object::{Progress, is_same};
use super::{Context, Decode, Items, Members, Object, Sink, State, Token, incomplete};
use crate::pointer::{MemberIndex, after_value, decoded, next_key};
use crate::rules::{Digits, Number, Rules, Subject};
use crate::{Error, Value};

pub fn from_json<T: Decode>(json: &[u8]) -> Result<T, Error> {
    let mut value = None;
    read_json(json, &[], &mut value)?;
    value.ok_or_else(incomplete)
}

pub fn from_json_strict<T: Decode>(json: &[u8]) -> Result<T, Error> {
    let mut value = None;
    read_strictly(json, &mut value)?;
    value.ok_or_else(incomplete)
}

pub fn read_strictly(json: &[u8], sink: &mut dyn Sink) -> Result<(), Error> {
    read_document(json, Context { rules: &[], state: &State::strict() }, sink)
}

/// Reads one JSON document into `sink`.
pub(crate) fn read_json(json: &[u8], rules: Rules, sink: &mut dyn Sink) -> Result<(), Error> {
    read_document(json, Context { rules, state: &State::default() }, sink)
}

pub(crate) fn read_document(json: &[u8], context: Context<'_>, sink: &mut dyn Sink) -> Result<(), Error> {
    let mut parser = Parser::new(json);
    let read = parser.next_value(context, sink);
    parser.finish(json, read)
}

/// Reads the JSON of `index` into `sink`, and notes there where the members of its root are.
pub(crate) fn read_indexed(index: &mut MemberIndex<'_>, sink: &mut dyn Sink) -> Result<(), Error> {
    let (json, context) = (index.json, Context { rules: &[], state: &State::default() });
    let mut parser = Parser::new(trimmed(json));
    if !parser.rest.starts_with(b"{") {
        return read_document(json, context, sink);
    }
    let mut members = Inside { parser: &mut parser, separator: b'{', index: Some(index) };
    let read = Context::feed(context, Token::Object(&mut members), sink);
    index.is_complete = read.is_ok();
    parser.finish(json, read)
}

/// serde_json words the cause, with its line and column, as it does under plain serde.
#[cold]
fn explained(json: &[u8], error: Error) -> Error {
    // Skipping does not look inside strings, so a bad escape shows only in a full parse.
    match (serde_json::from_slice::<IgnoredAny>(json), str::from_utf8(json)) {
        (Err(cause), _) => Error::syntax(cause),
        (_, Err(cause)) => Error::syntax(cause),
        (_, Ok(text)) => text.parse::<Value>().map_or_else(Error::syntax, |_| error),
    }
}

#[cold]
fn unparsed() -> Error {
    Error::syntax("")
}

#[cold]
fn stop(_: JiterError) -> Error {
    unparsed()
}

/// The text from its first token on.
#[inline(always)]
fn trimmed(text: &[u8]) -> &[u8] {
    if text.first().is_some_and(|first| *first > b' ') { text } else { after_whitespace(text) }
}

fn after_whitespace(text: &[u8]) -> &[u8] {
    let mut jiter = Jiter::new(text);
    _ = jiter.peek();
    &text[jiter.current_index()..]
}

/// jiter keeps no state but its position and a buffer, so each token gets a `Jiter` of its own.
struct Parser<'j> {
    rest: &'j [u8],
    /// The buffer for strings with escapes.
    tape: Vec<u8>,
}

impl<'j> Parser<'j> {
    #[inline]
    fn new(json: &'j [u8]) -> Self {
        Self { rest: json, tape: Vec::new() }
    }

    #[inline]
    fn finish(self, json: &[u8], read: Result<(), Error>) -> Result<(), Error> {
        match read {
            Ok(()) if self.rest.is_empty() || trimmed(self.rest).is_empty() => Ok(()),
            Ok(()) => Err(explained(json, unparsed())),
            Err(error) => Err(if error.is_syntax() { explained(json, error) } else { error }),
        }
    }

    /// Each JSON type has its own function, so that the optimiser drops the checks for the other types.
    #[inline(always)]
    fn next_value(&mut self, Context { rules, state }: Context<'_>, sink: &mut dyn Sink) -> Result<(), Error> {
        self.rest = trimmed(self.rest);
        match self.rest {
            [b'"', ..] => self.string(rules, state, sink),
            [b'-' | b'0'..=b'9', ..] => self.number(rules, state, sink),
            [b'{' | b'[', ..] => self.container(rules, state, sink),
            _ => self.word(rules, state, sink),
        }
    }

    #[inline(never)]
    fn string(&mut self, rules: Rules, state: &State, sink: &mut dyn Sink) -> Result<(), Error> {
        let mut jiter = Jiter::with_tape(self.rest, std::mem::take(&mut self.tape));
        let text = jiter.known_str().map_err(stop)?;
        Context { rules, state }.feed_scalar(Subject::Str(text), sink)?;
        (self.rest, self.tape) = (&self.rest[jiter.current_index()..], jiter.into_tape());
        Ok(())
    }

    #[inline(never)]
    fn number(&mut self, rules: Rules, state: &State, sink: &mut dyn Sink) -> Result<(), Error> {
        let mut jiter = Jiter::new(self.rest);
        let number = jiter.peek().and_then(|peek| jiter.known_number(peek));
        let (text, rest) = self.rest.split_at(jiter.current_index());
        let digits = match number {
            Ok(NumberAny::Int(NumberInt::Int(number))) => {
                self.rest = rest;
                return Context { rules, state }.feed_scalar(Subject::Number(Number::Int(number.into())), sink);
            }
            Ok(NumberAny::Float(nearest)) if keeps_its_digits(text) => {
                self.rest = rest;
                return Context { rules, state }.feed_subject(Subject::Number(Number::Float(nearest)), sink);
            }
            Ok(NumberAny::Float(nearest)) => {
                self.rest = rest;
                Digits { text, nearest }
            }
            _ => self.long_integer()?,
        };
        let context = Context { rules, state };
        context.note_loss(Loss::Form);
        context.feed_subject(Subject::Digits(digits), sink)
    }

    #[inline(never)]
    fn word(&mut self, rules: Rules, state: &State, sink: &mut dyn Sink) -> Result<(), Error> {
        let mut jiter = Jiter::new(self.rest);
        let subject = match jiter.peek().map_err(stop)? {
            Peek::Null => jiter.known_null().map(|()| Subject::Null),
            peek => jiter.known_bool(peek).map(Subject::Bool),
        };
        self.rest = &self.rest[jiter.current_index()..];
        Context { rules, state }.feed_subject(subject.map_err(stop)?, sink)
    }

    #[inline(never)]
    fn container(&mut self, rules: Rules, state: &State, sink: &mut dyn Sink) -> Result<(), Error> {
        let separator = self.rest[0];
        let mut inside = Inside { parser: self, separator, index: None };
        let token = if separator == b'{' { Token::Object(&mut inside) } else { Token::Array(&mut inside) };
        Context::feed(Context { rules, state }, token, sink)
    }

    /// jiter does not decode an integer past `i64`.
    #[cold]
    fn long_integer(&mut self) -> Result<Digits<'j>, Error> {
        let len = Jiter::new(self.rest).next_number_bytes().map_err(stop)?.len();
        let text;
        (text, self.rest) = self.rest.split_at(len);
        let nearest = str::from_utf8(text).ok().and_then(|text| text.parse().ok()).ok_or_else(unparsed)?;
        Ok(Digits { text, nearest })
    }
}

/// An array or object that the parser is in the middle of.
struct Inside<'p, 'j> {
    parser: &'p mut Parser<'j>,
    /// What comes before the next item or member: the opening bracket, and from then on a comma.
    separator: u8,
    index: Option<&'p mut MemberIndex<'j>>,
}

impl Items for Inside<'_, '_> {
    fn next(&mut self, context: Context<'_>, sink: &mut dyn Sink) -> Result<bool, Error> {
        let mut jiter = Jiter::new(self.parser.rest);
        let is_first = std::mem::replace(&mut self.separator, b',') == b'[';
        let item = if is_first { jiter.known_array() } else { jiter.array_step() }.map_err(stop)?;
        self.parser.rest = &self.parser.rest[jiter.current_index()..];
        if item.is_some() { self.parser.next_value(context, sink).map(|()| true) } else { Ok(false) }
    }
}

impl<'j> Inside<'_, 'j> {
    /// The text after the opening quote of the next key, if there is one.
    #[inline(always)]
    fn at_key(&self) -> Option<&'j [u8]> {
        match trimmed(self.parser.rest) {
            [separator, rest @ ..] if *separator == self.separator => trimmed(rest).strip_prefix(b"\""),
            _ => None,
        }
    }

    #[inline(always)]
    fn next_key(&mut self) -> Result<Option<&'j [u8]>, Error> {
        let is_first = std::mem::replace(&mut self.separator, b',') == b'{';
        let key;
        (key, self.parser.rest) = next_key(self.parser.rest, is_first).ok_or_else(unparsed)?;
        Ok(key)
    }
}

impl<'a, 'j: 'a> Members<'a> for Inside<'_, 'j> {
    fn key(&mut self) -> Result<Option<Cow<'a, str>>, Error> {
        let Some(key) = self.next_key()? else { return Ok(None) };
        if let Some(index) = &mut self.index {
            index.note(key, self.parser.rest);
        }
        decoded(key).map(Some).ok_or_else(unparsed)
    }

    fn take_key(&mut self, name: &str) -> bool {
        let rest = self.at_key().and_then(|text| after_key(text, name)).filter(|_| self.index.is_none());
        rest.map(|rest| (self.parser.rest, self.separator) = (rest, b',')).is_some()
    }

    /// Compares the text with the names of the fields, so that a key needs no scan.
    fn read_usual(&mut self, object: &Object, state: &State, progress: &mut Progress<'_, '_>) -> Result<bool, Error> {
        if !object.has_plain_names {
            return Ok(false);
        }
        while let Some(text) = self.at_key() {
            let Some((at, field, rest)) = object.find(progress.likely, |name| after_key(text, name)) else {
                return Ok(false);
            };
            if field.is_lenient() && (field.conditional || field.forbidden || trimmed(rest).starts_with(b"n")) {
                return Ok(false);
            }
            let sink = progress.enter(at, field)?;
            (self.parser.rest, self.separator) = (rest, b',');
            if let Some(index) = &mut self.index {
                index.note_plain(field.name.as_bytes(), rest);
            }
            self.parser.next_value(Context { rules: field.rules, state }, sink).map_err(|error| field.locate(error))?;
        }
        let (b',', [b'}', rest @ ..]) = (self.separator, trimmed(self.parser.rest)) else { return Ok(false) };
        self.parser.rest = rest;
        Ok(true)
    }

    fn value(&mut self, context: Context<'_>, sink: &mut dyn Sink) -> Result<(), Error> {
        self.parser.next_value(context, sink)
    }

    fn skip(&mut self) -> Result<(), Error> {
        self.parser.rest = after_value(self.parser.rest).ok_or_else(unparsed)?;
        Ok(())
    }

    fn look_ahead(&mut self, wanted: &str, context: Context<'_>, sink: &mut dyn Sink) -> Result<bool, Error> {
        let mut ahead = Inside { parser: &mut Parser::new(self.parser.rest), separator: self.separator, index: None };
        if wanted.bytes().any(|byte| byte == b'\\') {
            return Ok(false);
        }
        loop {
            if let Some(value) = ahead.at_key().and_then(|text| after_key(text, wanted)) {
                ahead.parser.rest = value;
                return ahead.value(context, sink).map(|()| true);
            }
            if ahead.next_key()?.is_none() {
                return Ok(false);
            }
            ahead.skip()?;
        }
    }
}

/// What follows `name":`, if the text starts with that.
#[inline(always)]
fn after_key<'j>(text: &'j [u8], name: &str) -> Option<&'j [u8]> {
    let (key, rest) = text.split_at_checked(name.len())?;
    rest.strip_prefix(b"\":").filter(|_| is_same(name, key))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_malformed_string_is_reported_with_its_place() {
        let cause = |json| super::from_json::<Vec<String>>(json).unwrap_err().expected().to_owned();
        assert_eq!(cause(b"[\"a\xff\"]"), "well-formed JSON (invalid utf-8 sequence of 1 bytes from index 3)");
        assert!(cause(br#"["\ud800"]"#).ends_with("at line 1 column 9)"));
    }
}
