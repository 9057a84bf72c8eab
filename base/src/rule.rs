//! The constraints of a contract.
//!
//! The model owns its rules, generated code has them in statics, and the emitter holds them as source.
//! A [`Storage`] is all that differs between those.

use std::fmt::Debug;
use std::ops::Deref;

use crate::json_type::JsonType;
use crate::number::Number;

/// One constraint. As in JSON Schema, it says nothing about values of other types.
#[derive(Debug, Clone, PartialEq)]
pub enum Rule<S: Storage> {
    MinLength(usize),
    MaxLength(usize),
    Matches(S::Pattern),
    /// For a value that stays text although its format is checked.
    Format(Format),
    Minimum(Number),
    ExclusiveMinimum(Number),
    Maximum(Number),
    ExclusiveMaximum(Number),
    MultipleOf(Number),
    MinItems(usize),
    MaxItems(usize),
    UniqueItems,
    MinProperties(usize),
    MaxProperties(usize),
    /// All the keys of at least one of these sets are present.
    RequiredAny(List<S, List<S, S::Text>>),
    /// With this key, those keys are present too.
    DependentRequired(S::Text, List<S, S::Text>),
    /// Rules for the keys of an object.
    Keys(List<S, Self>),
    /// One of these values. Whether `null` is allowed is up to the type.
    OneOf(List<S, S::Value>),
    /// A version with this major.
    Major(u32),
    /// One of these JSON types. With none, nothing is allowed.
    Types(List<S, JsonType>),
    AnyOf(List<S, List<S, Self>>),
    /// A schema for what types cannot say. Whether `null` is allowed is up to the type.
    Satisfies(S::Schema),
    /// Rules for the values inside this one. The model says that with types, so only a reader's tables have any.
    Inner(S::Inner),
}

/// How rules hold what has no fixed size.
pub trait Storage: Stored {
    type List<T: Stored>: Stored + Deref<Target = [T]>;
    type Text: Stored;
    type Value: Stored;
    type Pattern: Stored;
    type Schema: Stored;
    type Inner: Stored;
}

pub trait Stored: Debug + Clone + PartialEq + 'static {}

impl<T: Debug + Clone + PartialEq + 'static> Stored for T {}

pub type List<S, T> = <S as Storage>::List<T>;

/// Moves the parts of rules from one storage to another.
pub trait Convert<From: Storage, To: Storage> {
    fn list<T: Stored>(items: Vec<T>) -> List<To, T>;
    fn text(text: &From::Text) -> To::Text;
    fn value(value: &From::Value) -> To::Value;
    fn pattern(&mut self, pattern: &From::Pattern) -> To::Pattern;
    fn schema(&mut self, schema: &From::Schema) -> To::Schema;
    fn inner(&mut self, inner: &From::Inner) -> To::Inner;
}

impl<S: Storage> Rule<S> {
    /// The same rule in another storage.
    pub fn convert<To: Storage, C: Convert<S, To>>(&self, parts: &mut C) -> Rule<To> {
        let texts = |texts: &List<S, S::Text>| C::list(texts.iter().map(C::text).collect());
        let mut rules = |rules: &List<S, Self>| C::list(rules.iter().map(|rule| rule.convert(parts)).collect());
        match self {
            Self::MinLength(n) => Rule::MinLength(*n),
            Self::MaxLength(n) => Rule::MaxLength(*n),
            Self::Matches(pattern) => Rule::Matches(parts.pattern(pattern)),
            Self::Format(format) => Rule::Format(*format),
            Self::Minimum(n) => Rule::Minimum(*n),
            Self::ExclusiveMinimum(n) => Rule::ExclusiveMinimum(*n),
            Self::Maximum(n) => Rule::Maximum(*n),
            Self::ExclusiveMaximum(n) => Rule::ExclusiveMaximum(*n),
            Self::MultipleOf(n) => Rule::MultipleOf(*n),
            Self::MinItems(n) => Rule::MinItems(*n),
            Self::MaxItems(n) => Rule::MaxItems(*n),
            Self::UniqueItems => Rule::UniqueItems,
            Self::MinProperties(n) => Rule::MinProperties(*n),
            Self::MaxProperties(n) => Rule::MaxProperties(*n),
            Self::RequiredAny(sets) => Rule::RequiredAny(C::list(sets.iter().map(texts).collect())),
            Self::DependentRequired(key, keys) => Rule::DependentRequired(C::text(key), texts(keys)),
            Self::Keys(own) => Rule::Keys(rules(own)),
            Self::OneOf(values) => Rule::OneOf(C::list(values.iter().map(C::value).collect())),
            Self::Major(major) => Rule::Major(*major),
            Self::Types(types) => Rule::Types(C::list(types.to_vec())),
            Self::AnyOf(choices) => Rule::AnyOf(C::list(choices.iter().map(rules).collect())),
            Self::Satisfies(schema) => Rule::Satisfies(parts.schema(schema)),
            Self::Inner(inner) => Rule::Inner(parts.inner(inner)),
        }
    }
}

/// A value that the schema forbids, and that the setting `accept` reads as the one that was meant.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Lenient {
    QuotedNumber,
    NullList,
    NullMap,
    NaiveTimestamp,
}

/// The formats that readers check.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Uuid,
    DateTime,
    Date,
}

impl Format {
    pub const ALL: [Self; 3] = [Self::Uuid, Self::DateTime, Self::Date];

    pub fn named(name: &str) -> Option<Self> {
        // pydantic adds a UUID's version, and .NET has its own word.
        let name =
            if matches!(name.as_bytes(), b"guid" | [b'u', b'u', b'i', b'd', b'1'..=b'8']) { "uuid" } else { name };
        Self::ALL.into_iter().find(|format| format.name() == name)
    }

    /// As the `format` keyword spells it.
    pub fn name(self) -> &'static str {
        ["uuid", "date-time", "date"][self as usize]
    }
}
