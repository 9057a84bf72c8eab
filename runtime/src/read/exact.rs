//! Any JSON value, with every digit of its numbers.
//!
//! Only users' own types and the command need it. Its functions are `#[inline]`, so other builds do not compile them.

use serde::Serialize;
use serde_json::value::RawValue;

use super::lenient::is_number;
use super::{Decode, Input, Token};
use crate::rules::{Kind, Subject};
use crate::{Error, Map, Value};

/// Only a JSON serializer can write it.
#[derive(Clone, Serialize)]
#[serde(untagged)]
pub enum ExactValue {
    Number(Box<RawValue>),
    Array(Vec<Self>),
    Object(Map<Self>),
    /// A string, a boolean or `null`.
    Other(Value),
}

impl ExactValue {
    /// `None` unless `text` is just one JSON number.
    #[inline]
    pub fn number(text: String) -> Option<Self> {
        is_number(&text).then(|| RawValue::from_string(text).ok().map(Self::Number))?
    }

    /// The same, with a number for each string that holds one.
    #[inline]
    pub fn unquoted(self) -> Self {
        match self {
            Self::Other(Value::String(ref text)) => Self::number(text.clone()).unwrap_or(self),
            Self::Array(items) => Self::Array(items.into_iter().map(Self::unquoted).collect()),
            Self::Object(members) => Self::Object(members.into_iter().map(|(key, it)| (key, it.unquoted())).collect()),
            _ => self,
        }
    }
}

impl Decode for ExactValue {
    #[inline]
    fn decode(input: Input<'_>) -> Result<Self, Error> {
        let text = match input.token {
            Token::Ready(Subject::Digits(digits)) => {
                input.context.rules.iter().try_for_each(|rule| digits.check_exactly(rule))?;
                String::from_utf8_lossy(digits.text).into_owned()
            }
            Token::Ready(Subject::Number(number)) => number.to_string(),
            _ if input.kind() == Kind::Array => return Decode::decode(input).map(Self::Array),
            _ if input.kind() == Kind::Object => return Decode::decode(input).map(Self::Object),
            _ => return Value::decode(input).map(Self::Other),
        };
        Self::number(text).ok_or_else(super::incomplete)
    }
}
