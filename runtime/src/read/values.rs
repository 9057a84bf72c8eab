//! [`Decode`] for the types that generated fields are made of.

use super::numbers::number_value;
use super::{Decode, Entries, Input, Object, Sink, Token, incomplete};
use crate::rules::{self, Digits, Field, Inner, Kind, Number, Rule, Rules, Subject};
use crate::{Currency, Date, Error, Map, Money, Timestamp, Uuid, Value};

impl Decode for Value {
    fn decode(input: Input<'_>) -> Result<Self, Error> {
        let context = input.context;
        match input.token {
            Token::Ready(Subject::Digits(digits)) => number_value(digits, context),
            // Only a format such as CBOR has integers this long.
            Token::Ready(Subject::Number(Number::Int(n))) if serde_json::Number::from_i128(n).is_none() => {
                number_value(Digits { text: n.to_string().as_bytes(), nearest: n as f64 }, context)
            }
            Token::Ready(scalar) if scalar.kind() < Kind::Array => Ok(scalar.to_value()),
            _ if input.kind() == Kind::Array => Vec::decode(input).map(Self::Array),
            _ => {
                let mut members = serde_json::Map::new();
                input.entries(&mut members)?;
                Ok(Self::Object(members))
            }
        }
    }
}

impl Entries for serde_json::Map<String, Value> {
    fn insert(&mut self, key: &str, input: Input<'_>) -> Result<bool, Error> {
        Ok(self.insert(key.to_owned(), Value::decode(input)?).is_none())
    }
}

impl Decode for bool {
    #[inline]
    fn decode(input: Input<'_>) -> Result<Self, Error> {
        match input.token {
            Token::Ready(Subject::Bool(value)) => Ok(value),
            _ => Err(input.wrong_type("a boolean")),
        }
    }
}

impl Decode for () {
    fn decode(input: Input<'_>) -> Result<Self, Error> {
        if input.is_null() { Ok(()) } else { Err(input.wrong_type("null")) }
    }
}

macro_rules! from_text {
    ($($type:ty: |$text:ident| $value:expr;)*) => {$(
        impl Decode for $type {
            #[inline]
            fn decode(input: Input<'_>) -> Result<Self, Error> {
                let $text = input.text()?;
                $value
            }
        }
    )*};
}

from_text! {
    String: |text| Ok(text.to_owned());
    Timestamp: |text| text.parse().map_err(|error| super::lenient::with_naive_remedy(text, error));
    Date: |text| text.parse();
}

impl Decode for Currency {
    #[inline]
    fn decode(input: Input<'_>) -> Result<Self, Error> {
        let code = input.text()?;
        let Some(listed) = unmet_currencies(input.context.rules, code) else { return Ok(Self::new(code)) };
        if !input.is_tolerant() {
            return Err(rules::not_one_of(listed));
        }
        input.context.note_unknown();
        Ok(Self::unlisted(code))
    }
}

/// The currencies that the contract lists, if it lists some and `code` is not among them.
#[inline]
pub(crate) fn unmet_currencies(rules: Rules, code: &str) -> Option<&'static [&'static str]> {
    let listed = rules
        .iter()
        .find_map(|rule| if let Rule::Inner(Inner::Currencies(codes)) = rule { Some(*codes) } else { None });
    listed.filter(|codes| !codes.contains(&code))
}

impl Decode for Uuid {
    #[inline]
    fn decode(input: Input<'_>) -> Result<Self, Error> {
        let text = input.text()?;
        let id = rules::parse_uuid(text)?;
        // It is written in lower case. Among its characters, only upper-case letters lack the bit 0x20.
        if text.as_bytes().first_chunk::<36>().is_some_and(|text| text.iter().fold(0x20, |all, byte| all & byte) == 0) {
            input.context.respell(Subject::Str(id.hyphenated().encode_lower(&mut Self::encode_buffer())))?;
        }
        Ok(id)
    }
}

/// A nullable value. Whether a field is present is up to its object.
impl<T: Decode> Decode for Option<T> {
    fn decode(input: Input<'_>) -> Result<Self, Error> {
        if input.is_null() { Ok(None) } else { T::decode(input).map(Some) }
    }
}

impl<T: Decode> Decode for Box<T> {
    fn decode(input: Input<'_>) -> Result<Self, Error> {
        T::decode(input).map(Self::new)
    }
}

impl<T: Decode> Sink for Vec<T> {
    fn fill(&mut self, input: Input<'_>) -> Result<(), Error> {
        match T::decode(input) {
            Ok(item) => self.push(item),
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

impl<T: Decode> Decode for Vec<T> {
    fn decode(input: Input<'_>) -> Result<Self, Error> {
        let mut items = Self::new();
        input.items(&mut items)?;
        Ok(items)
    }
}

impl<T: Decode> Decode for Map<T> {
    fn decode(input: Input<'_>) -> Result<Self, Error> {
        let mut entries = Self::new();
        input.entries(&mut entries)?;
        Ok(entries)
    }
}

/// The amount and currency fields as the contract at this place has them.
pub(crate) fn money_parts(rules: Rules) -> &'static [Field; 2] {
    static PLAIN: [Field; 2] = [Field::required("amountMinor", &[]), Field::required("currency", &[])];
    rules
        .iter()
        .find_map(|rule| if let Rule::Inner(Inner::Parts(parts)) = rule { Some(*parts) } else { None })
        .unwrap_or(&PLAIN)
}

impl Decode for Money {
    fn decode(input: Input<'_>) -> Result<Self, Error> {
        let is_sealed = !input.is_tolerant() && input.context.rules.contains(&Rule::Inner(Inner::Sealed));
        let (mut amount_minor, mut currency) = (None, None);
        let object = Object::of_money(money_parts(input.context.rules), is_sealed);
        object.read(input, &mut [&mut amount_minor, &mut currency], None, None)?;
        amount_minor
            .zip(currency)
            .map(|(amount_minor, currency)| Self { amount_minor, currency })
            .ok_or_else(incomplete)
    }
}

macro_rules! deserialize {
    ($($type:ty),*) => {$(
        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                super::deserialize(deserializer)
            }
        }
    )*};
}

deserialize!(Currency, Date, Money, Timestamp);

impl<Of> Decode for crate::Constant<Of> {
    fn decode(input: Input<'_>) -> Result<Self, Error> {
        stated_text(&input).map(Self::of_contract)
    }
}

/// The constant in the rules. The input has passed those rules, so it is the same text.
fn stated_text(input: &Input<'_>) -> Result<&'static str, Error> {
    input.text()?;
    let stated = |rule: &Rule| if let Rule::OneOf([rules::Literal::Str(text)]) = rule { Some(*text) } else { None };
    input.context.rules.iter().find_map(stated).ok_or_else(incomplete)
}
