//! The constraints that the model carries. Each has a twin in the runtime, which checks it.

use std::rc::Rc;

use serde_json::Value;

use super::Pattern;
use crate::source::{Node, Span};

/// As in JSON Schema, a rule says nothing about values of other types.
#[derive(Clone, PartialEq)]
pub enum Rule {
    MinLength(usize),
    MaxLength(usize),
    Matches(Rc<Pattern>),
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
    RequiredAny(Vec<Vec<String>>),
    /// With this key, those keys are present too.
    DependentRequired(String, Vec<String>),
    /// Rules for the keys of an object.
    Keys(Vec<Rule>),
    /// One of these values. Whether `null` is allowed is up to the type.
    OneOf(Vec<Value>),
    /// A version with this major.
    Major(u32),
    /// One of these JSON types. With none, nothing is allowed.
    Types(Vec<JsonType>),
    AnyOf(Vec<Vec<Rule>>),
    Satisfies(Rc<Residual>),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Number {
    Int(i128),
    Float(f64),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Uuid,
    DateTime,
    Date,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum JsonType {
    Null,
    Boolean,
    Number,
    String,
    Array,
    Object,
}

/// What types cannot say, as a schema for the jsonschema crate.
pub struct Residual {
    /// The keyword that calls for it, and its place.
    pub keyword: String,
    pub span: Span,
    /// Self-contained, in draft 2020-12, with the reader's tolerance written in.
    pub schema: Node,
    /// The same as compact text.
    pub json: String,
    /// Settled here and not at run time, where `null` is up to the type.
    pub accepts_null: bool,
}

impl PartialEq for Residual {
    fn eq(&self, other: &Self) -> bool {
        self.json == other.json
    }
}

impl Number {
    /// From its digits. A whole number is an `Int` however it is written.
    pub fn parse(text: &str) -> Option<Self> {
        text.parse().map(Self::Int).ok().or_else(|| match text.parse::<f64>().ok()? {
            whole if whole.fract() == 0.0 && whole.abs() < 1e20 => Some(Self::Int(whole as i128)),
            float => Some(Self::Float(float.clamp(f64::MIN, f64::MAX))),
        })
    }

    pub fn to_value(self) -> Value {
        match self {
            Self::Int(n) => serde_json::Number::from_i128(n).map_or_else(|| (n as f64).into(), Value::Number),
            Self::Float(n) => n.into(),
        }
    }

    pub fn as_f64(self) -> f64 {
        match self {
            Self::Int(n) => n as f64,
            Self::Float(n) => n,
        }
    }
}

impl Format {
    pub fn named(name: &str) -> Option<Self> {
        [Self::Uuid, Self::DateTime, Self::Date].into_iter().find(|format| format.name() == name)
    }

    /// As the `format` keyword spells it.
    pub fn name(self) -> &'static str {
        ["uuid", "date-time", "date"][self as usize]
    }
}

impl JsonType {
    pub const ALL: [Self; 6] = [Self::Null, Self::Boolean, Self::Number, Self::String, Self::Array, Self::Object];

    pub fn of(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(_) => Self::Boolean,
            Value::Number(_) => Self::Number,
            Value::String(_) => Self::String,
            Value::Array(_) => Self::Array,
            Value::Object(_) => Self::Object,
        }
    }

    /// As the `type` keyword spells it.
    pub fn name(self) -> &'static str {
        ["null", "boolean", "number", "string", "array", "object"][self as usize]
    }
}
