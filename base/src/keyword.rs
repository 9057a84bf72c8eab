//! Conditions such as `if`, `not` and `contains`, as tables. They look at a JSON value and know nothing of its Rust type.

use crate::json_type::JsonType;
use crate::rule::{Convert, List, Rule, Storage};

/// A value satisfies a subschema if it satisfies each of its keywords.
pub type Subschema<S> = List<S, Keyword<S>>;

/// As in JSON Schema, a keyword for objects, arrays or numbers says nothing about other values.
#[derive(Debug, Clone, PartialEq)]
pub enum Keyword<S: Storage> {
    /// A bound, a pattern or the like.
    Meets(Rule<S>),
    /// With none, nothing is allowed.
    Type(List<S, JsonType>),
    Integer,
    Enum(List<S, S::Value>),
    Required(S::Text),
    Property(S::Text, Subschema<S>),
    /// Where a key satisfies the first, its value satisfies the second.
    Members(Subschema<S>, Subschema<S>),
    PropertyNames(Subschema<S>),
    /// The keys that `additionalProperties: false` leaves.
    OnlyKeys(Subschema<S>),
    Item(usize, Subschema<S>),
    ItemsFrom(usize, Subschema<S>),
    /// The least and the most items that satisfy it.
    Contains(Subschema<S>, usize, Option<usize>),
    Not(Subschema<S>),
    /// `if`, `then` and `else`.
    If(Subschema<S>, Subschema<S>, Subschema<S>),
    AtLeastOne(List<S, Subschema<S>>),
    ExactlyOne(List<S, Subschema<S>>),
    /// The subschema at this position of the table. The first is the root.
    Ref(usize),
}

impl<S: Storage> Keyword<S> {
    /// The same subschemas in another storage.
    pub fn convert_all<To: Storage, C: Convert<S, To>>(all: &[Subschema<S>], parts: &mut C) -> List<To, Subschema<To>> {
        C::list(all.iter().map(|keywords| Self::convert_each(keywords, parts)).collect())
    }

    fn convert_each<To: Storage, C: Convert<S, To>>(keywords: &[Self], parts: &mut C) -> Subschema<To> {
        C::list(keywords.iter().map(|keyword| keyword.convert(parts)).collect())
    }

    fn convert<To: Storage, C: Convert<S, To>>(&self, parts: &mut C) -> Keyword<To> {
        let mut inner = |keywords: &Subschema<S>| Self::convert_each(keywords, parts);
        match self {
            Self::Meets(rule) => Keyword::Meets(rule.convert(parts)),
            Self::Type(types) => Keyword::Type(C::list(types.to_vec())),
            Self::Integer => Keyword::Integer,
            Self::Enum(values) => Keyword::Enum(C::list(values.iter().map(C::value).collect())),
            Self::Required(key) => Keyword::Required(C::text(key)),
            Self::Property(key, value) => Keyword::Property(C::text(key), inner(value)),
            Self::Members(keys, values) => Keyword::Members(inner(keys), inner(values)),
            Self::PropertyNames(keys) => Keyword::PropertyNames(inner(keys)),
            Self::OnlyKeys(keys) => Keyword::OnlyKeys(inner(keys)),
            Self::Item(at, item) => Keyword::Item(*at, inner(item)),
            Self::ItemsFrom(start, items) => Keyword::ItemsFrom(*start, inner(items)),
            Self::Contains(item, least, most) => Keyword::Contains(inner(item), *least, *most),
            Self::Not(own) => Keyword::Not(inner(own)),
            Self::If(test, then, otherwise) => Keyword::If(inner(test), inner(then), inner(otherwise)),
            Self::AtLeastOne(choices) => Keyword::AtLeastOne(Self::convert_all(choices, parts)),
            Self::ExactlyOne(choices) => Keyword::ExactlyOne(Self::convert_all(choices, parts)),
            Self::Ref(at) => Keyword::Ref(*at),
        }
    }
}
