//! The words that the macros' tables are written in.
//!
//! A rule that holds a list is a function here. Rust would not turn `&[..]` into a slice for the generic variant.
#![allow(non_snake_case, non_upper_case_globals, missing_docs)]

pub use event_contracts_base::Format::*;
pub use event_contracts_base::JsonType::*;
pub use event_contracts_base::Literal::*;
pub use event_contracts_base::Number::*;
pub use event_contracts_base::Rule::*;

pub use crate::rules::Field;
use crate::rules::{self, Kind, Lenient, Literal, Rule, Rules};

type Texts = &'static [&'static str];

pub const fn RequiredAny(sets: &'static [Texts]) -> Rule {
    Rule::RequiredAny(sets)
}

pub const fn DependentRequired(key: &'static str, keys: Texts) -> Rule {
    Rule::DependentRequired(key, keys)
}

pub const fn Keys(rules: Rules) -> Rule {
    Rule::Keys(rules)
}

pub const fn OneOf(values: &'static [Literal]) -> Rule {
    Rule::OneOf(values)
}

pub const fn Types(types: &'static [Kind]) -> Rule {
    Rule::Types(types)
}

pub const fn AnyOf(choices: &'static [Rules]) -> Rule {
    Rule::AnyOf(choices)
}

pub const fn Each(rules: Rules) -> Rule {
    Rule::Inner(rules::Inner::Each(rules))
}

pub const fn Parts(fields: &'static [Field; 2]) -> Rule {
    Rule::Inner(rules::Inner::Parts(fields))
}

pub const fn Currencies(codes: Texts) -> Rule {
    Rule::Inner(rules::Inner::Currencies(codes))
}

pub const Exact: Rule = Rule::Inner(rules::Inner::Exact);
pub const Sensitive: Rule = Rule::Inner(rules::Inner::Sensitive);
pub const HoldsSensitive: Rule = Rule::Inner(rules::Inner::HoldsSensitive);
pub const AsMeant: Rule = Rule::Inner(rules::Inner::AsMeant);
pub const Sealed: Rule = Rule::Inner(rules::Inner::Sealed);

pub const QuotedNumber: Rule = Rule::Inner(rules::Inner::Accepts(Lenient::QuotedNumber));
pub const NullList: Rule = Rule::Inner(rules::Inner::Accepts(Lenient::NullList));
pub const NullMap: Rule = Rule::Inner(rules::Inner::Accepts(Lenient::NullMap));
pub const NaiveTimestamp: Rule = Rule::Inner(rules::Inner::Accepts(Lenient::NaiveTimestamp));
