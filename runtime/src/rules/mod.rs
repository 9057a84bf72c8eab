//! The constraints of a contract. Reading and writing both check them here.

mod number;
mod pattern;
mod schema;
mod subject;

use std::collections::HashSet;
use std::fmt::Display;

pub use number::Number;
pub use pattern::Pattern;
pub use schema::Schema;
pub use subject::{Kind, Literal};
pub(crate) use subject::{Subject, kind_names};

use crate::read::Field;
use crate::{Date, Error, Timestamp, Uuid, Value, Version};

pub type Rules = &'static [Rule];

/// One constraint. As in JSON Schema, it says nothing about values of other types.
#[derive(Clone, Copy)]
pub enum Rule {
    MinLength(usize),
    MaxLength(usize),
    Matches(&'static Pattern),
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
    RequiredAny(&'static [&'static [&'static str]]),
    /// With this key, those keys are present too.
    DependentRequired(&'static str, &'static [&'static str]),
    /// Rules for the keys of an object.
    Keys(Rules),
    /// Rules for the items of a list or the values of a map.
    Each(Rules),
    /// One of these values. Whether `null` is allowed is up to the type.
    OneOf(&'static [Literal]),
    /// A version with this major.
    Major(u32),
    /// One of these JSON types. With none, nothing is allowed.
    Types(&'static [Kind]),
    AnyOf(&'static [Rules]),
    /// What is left to the jsonschema crate, but for `null`.
    Satisfies(&'static Schema),
    /// How a contract spells and bounds the amount and the currency of a `Money`.
    Parts(&'static [Field; 2]),
    /// The currencies that a producer may use. Readers take any.
    Currencies(&'static [&'static str]),
}

#[derive(Clone, Copy)]
pub enum Format {
    Uuid,
    DateTime,
    Date,
}

impl Format {
    fn check(self, text: &str) -> Result<(), Error> {
        match self {
            Self::Uuid => parse_uuid(text).map(drop),
            Self::DateTime => text.parse::<Timestamp>().map(drop),
            Self::Date => text.parse::<Date>().map(drop),
        }
    }
}

/// Only the hyphenated form: the uuid crate also reads braces, URNs and bare digits.
pub(crate) fn parse_uuid(text: &str) -> Result<Uuid, Error> {
    let uuid = (text.len() == uuid::fmt::Hyphenated::LENGTH).then(|| Uuid::try_parse(text).ok());
    uuid.flatten().ok_or_else(|| Error::new("format", "a hyphenated UUID"))
}

#[inline(always)]
pub(crate) fn check(rules: &[Rule], subject: Subject<'_>) -> Result<(), Error> {
    for rule in rules {
        if !rule.plainly_holds(subject) {
            rule.check(subject)?;
        }
    }
    Ok(())
}

/// Whether an array or object must be at hand as a whole for these rules.
#[inline]
pub(crate) fn need_whole(rules: &[Rule]) -> bool {
    use Rule::{Each, MaxItems, MinItems, Parts};
    !rules.iter().all(|rule| matches!(rule, MinItems(_) | MaxItems(_) | Each(_) | Parts(_)))
}

/// The rules for the items of a list or the values of a map.
pub(crate) fn each(rules: &[Rule]) -> Rules {
    rules.iter().find_map(|rule| if let Rule::Each(inner) = rule { Some(*inner) } else { None }).unwrap_or(&[])
}

impl Rule {
    /// Spares most values the call to [`Self::check`], which has the last word on the others.
    #[inline(always)]
    fn plainly_holds(&self, subject: Subject<'_>) -> bool {
        match (self, subject) {
            // A character takes one to four bytes, which settles most lengths without counting.
            (Self::MinLength(n), Subject::Str(s)) => s.len().div_ceil(4) >= *n,
            (Self::MaxLength(n), Subject::Str(s)) => s.len() <= *n,
            (Self::Matches(pattern), Subject::Str(s)) => pattern.run_automaton(s) == Some(true),
            (Self::OneOf([Literal::Str(value)]), Subject::Str(s)) => *value == s,
            (Self::Minimum(Number::Int(bound)), Subject::Number(Number::Int(n))) => n >= *bound,
            (Self::Maximum(Number::Int(bound)), Subject::Number(Number::Int(n))) => n <= *bound,
            (Self::Each(_) | Self::Parts(_), _) => true,
            _ => false,
        }
    }

    #[inline(never)]
    fn check(&self, subject: Subject<'_>) -> Result<(), Error> {
        use Subject::{Count, Str, Whole};
        macro_rules! demand {
            ($holds:expr, $rule:literal, $($expected:tt)*) => {
                if $holds { Ok(()) } else { Err(Error::new($rule, format_args!($($expected)*))) }
            };
        }
        match (*self, subject) {
            (Self::MinLength(n), Str(s)) => {
                demand!(s.chars().count() >= n, "minLength", "a length of at least {n}")
            }
            (Self::MaxLength(n), Str(s)) => {
                demand!(s.chars().count() <= n, "maxLength", "a length of at most {n}")
            }
            (Self::Matches(pattern), Str(s)) => demand!(pattern.is_match(s), "pattern", "text that matches {pattern}"),
            (Self::Format(format), Str(s)) => format.check(s),
            (Self::Minimum(bound), Subject::Number(n)) => demand!(n >= bound, "minimum", "at least {bound}"),
            (Self::Maximum(bound), Subject::Number(n)) => demand!(n <= bound, "maximum", "at most {bound}"),
            (Self::ExclusiveMinimum(bound), Subject::Number(n)) => {
                demand!(n > bound, "exclusiveMinimum", "more than {bound}")
            }
            (Self::ExclusiveMaximum(bound), Subject::Number(n)) => {
                demand!(n < bound, "exclusiveMaximum", "less than {bound}")
            }
            (Self::MultipleOf(step), Subject::Number(n)) => {
                demand!(n.is_multiple_of(step), "multipleOf", "a multiple of {step}")
            }
            (Self::MinItems(n), Count(count)) => demand!(count >= n, "minItems", "{n} or more items"),
            (Self::MaxItems(n), Count(count)) => demand!(count <= n, "maxItems", "at most {n} items"),
            (Self::MinItems(_) | Self::MaxItems(_), Whole(Value::Array(items))) => self.check(Count(items.len())),
            (Self::UniqueItems, Whole(Value::Array(items))) => {
                let mut seen = HashSet::with_capacity(items.len());
                let repeat = items.iter().position(|item| !seen.insert(subject::canonical(item)));
                repeat.map_or(Ok(()), |at| Err(Error::new("uniqueItems", "no item twice").under(at)))
            }
            (Self::MinProperties(n), Whole(Value::Object(o))) => {
                demand!(o.len() >= n, "minProperties", "{n} or more fields")
            }
            (Self::MaxProperties(n), Whole(Value::Object(o))) => {
                demand!(o.len() <= n, "maxProperties", "at most {n} fields")
            }
            (Self::RequiredAny([keys]), Whole(Value::Object(o))) => {
                keys.iter().find(|key| !o.contains_key(**key)).map_or(Ok(()), |key| Err(Error::missing(key)))
            }
            (Self::RequiredAny(sets), Whole(Value::Object(o))) => {
                let holds = sets.iter().any(|keys| keys.iter().all(|key| o.contains_key(*key)));
                demand!(holds, "required", "the fields {}", either(sets.iter().map(|keys| keys.join(" and "))))
            }
            (Self::DependentRequired(key, keys), Whole(Value::Object(o))) if o.contains_key(key) => {
                let error =
                    |lacking| Error::new("dependentRequired", format_args!("this field beside {key}")).under(lacking);
                keys.iter().find(|key| !o.contains_key(**key)).map_or(Ok(()), |lacking| Err(error(lacking)))
            }
            (Self::Keys(rules), Whole(Value::Object(o))) => o.keys().try_for_each(|key| {
                check(rules, Str(key)).map_err(|error| {
                    Error::new("propertyNames", format_args!("a key that is {}", error.expected())).under(key)
                })
            }),
            (Self::OneOf(_) | Self::Major(_) | Self::Satisfies(_), Subject::Null) | (_, Count(_)) => Ok(()),
            (Self::OneOf(values), _) if values.iter().any(|value| value.matches(subject)) => Ok(()),
            (Self::OneOf(values), _) => Err(not_one_of(values)),
            (Self::Major(major), _) => {
                demand!(major_of(subject) == Some(major), "const", "a version whose major is {major}")
            }
            (Self::Types([]), _) => Err(Error::new("false", "no value here")),
            (Self::Types(kinds), _) if kinds.contains(&subject.kind()) => Ok(()),
            (Self::Types(kinds), _) => {
                Err(Error::wrong_type(kind_names(kinds.iter().copied()), subject.kind() == Kind::Null))
            }
            (Self::AnyOf(choices), _) if choices.iter().any(|rules| check(rules, subject).is_ok()) => Ok(()),
            (Self::AnyOf(choices), _) => {
                let errors = choices.iter().filter_map(|rules| check(rules, subject).err());
                Err(Error::new("anyOf", either(errors.map(|error| error.expected().to_owned()))))
            }
            (Self::Satisfies(schema), _) => schema.check(&subject.to_value()),
            _ => Ok(()),
        }
    }
}

fn major_of(subject: Subject<'_>) -> Option<u32> {
    match subject {
        Subject::Str(text) => Some(text.parse::<Version>().ok()?.major),
        Subject::Number(Number::Int(n)) => n.try_into().ok(),
        Subject::Number(Number::Float(n)) => (n >= 0.0).then_some(n as u32),
        _ => None,
    }
}

#[cold]
pub fn not_one_of(values: &[impl Display]) -> Error {
    Error::new(if values.len() == 1 { "const" } else { "enum" }, either(values))
}

/// `a or b or c`, cut short where a contract lists hundreds.
pub(crate) fn either(choices: impl IntoIterator<Item: Display>) -> String {
    const SHOWN: usize = 12;
    let mut choices: Vec<_> = choices.into_iter().take(SHOWN + 1).map(|choice| choice.to_string()).collect();
    if let Some(last) = choices.get_mut(SHOWN) {
        *last = "another listed value".to_owned();
    }
    choices.join(" or ")
}
