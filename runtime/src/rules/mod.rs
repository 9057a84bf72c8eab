//! The constraints of a contract. Reading and writing both check them here.

mod condition;
mod digits;
mod equality;
mod field;
mod pattern;
mod schema;
mod sensitive;
mod subject;
mod tree;

use std::fmt::Display;

pub(crate) use digits::{Digits, EXACT_FLOATS, ask_exactness};
use event_contracts_base::rule::{Storage, Stored};
pub use event_contracts_base::{Decimal, Format, JsonType as Kind, Lenient, Number};
pub use field::Field;
pub use pattern::Pattern;
pub use schema::Schema;
pub(crate) use sensitive::{hold_sensitive, is_sensitive, redact, under_index, under_key};
pub use subject::Literal;
pub(crate) use subject::{Subject, kind_names};
pub(crate) use tree::{Children, Node, Tree};

use crate::{BrokenRule, Date, Error, Timestamp, Uuid, Version};

pub type Rule = event_contracts_base::Rule<Static>;
pub type Rules = &'static [Rule];
pub type Keyword = event_contracts_base::Keyword<Static>;
pub type Subschema = &'static [Keyword];

/// How generated code holds its rules.
#[derive(Debug, Clone, PartialEq)]
pub enum Static {}

impl Storage for Static {
    type List<T: Stored> = &'static [T];
    type Text = &'static str;
    type Value = Literal;
    type Pattern = &'static Pattern;
    type Schema = &'static Schema;
    type Inner = Inner;
}

/// What only a reader's tables say: the rules for the values inside a value, and how to treat it.
#[derive(Debug, Clone, PartialEq)]
pub enum Inner {
    /// For the items of a list or the values of a map.
    Each(Rules),
    /// How a contract spells and bounds the amount and the currency of a `Money`.
    Parts(&'static [Field; 2]),
    /// The currencies that a producer may use. Readers take any.
    Currencies(&'static [&'static str]),
    /// The contract forbids further keys in a `Money`.
    Sealed,
    /// The number must not be rounded.
    Exact,
    /// No error may point into the value.
    Sensitive,
    /// Something inside the value is sensitive. It is stated only where an error may come from outside the value's types.
    HoldsSensitive,
    /// The rules here are for the value that was meant, so they wait until the lenient settings have been applied inside it.
    AsMeant,
    /// It counts only as the first rule, so that a read need not search for it.
    Accepts(Lenient),
}

fn check_format(format: Format, text: &str) -> Result<(), Error> {
    match format {
        Format::Uuid => parse_uuid(text).map(drop),
        Format::DateTime => text.parse::<Timestamp>().map(drop),
        Format::Date => text.parse::<Date>().map(drop),
    }
}

/// Only the hyphenated form: the uuid crate also reads braces, URNs and bare digits.
pub(crate) fn parse_uuid(text: &str) -> Result<Uuid, Error> {
    let uuid = (text.len() == uuid::fmt::Hyphenated::LENGTH).then(|| Uuid::try_parse(text).ok());
    uuid.flatten().ok_or_else(|| Error::new(BrokenRule::Format, "a hyphenated UUID"))
}

#[inline(always)]
pub(crate) fn check(rules: &[Rule], subject: Subject<'_>) -> Result<(), Error> {
    for rule in rules {
        if !plainly_holds(rule, subject) {
            check_among(rules, rule, subject)?;
        }
    }
    Ok(())
}

/// Checks one of `rules`. The others say whether a number must be exact, and whether keys are sensitive.
#[inline(never)]
fn check_among(rules: &[Rule], rule: &Rule, subject: Subject<'_>) -> Result<(), Error> {
    match (rule, subject) {
        (_, Subject::Digits(digits)) if ask_exactness(rules) => digits.check_exactly(rule),
        (Rule::Satisfies(schema), Subject::Whole(_)) => schema.check(subject, hold_sensitive(rules)),
        (Rule::Keys(_), _) if hold_sensitive(rules) => check_rule(rule, subject).map_err(|error| error.cut_at(0)),
        _ => check_rule(rule, subject.rounded()),
    }
}

/// For a strict read: checks the conditions without tolerating unlisted values or forbidden fields.
pub(crate) fn check_as_written(rules: &[Rule], whole: Subject<'_>) -> Result<(), Error> {
    let mut schemas =
        rules.iter().filter_map(|rule| if let Rule::Satisfies(schema) = rule { schema.as_written } else { None });
    schemas.try_for_each(|schema| schema.check(whole, hold_sensitive(rules)))
}

/// Whether an array or object must be at hand as a whole for these rules.
#[inline]
pub(crate) fn need_whole(rules: &[Rule]) -> bool {
    !rules.iter().all(|rule| matches!(rule, Rule::MinItems(_) | Rule::MaxItems(_) | Rule::Inner(_)))
}

pub(crate) fn are_as_meant(rules: &[Rule]) -> bool {
    rules.iter().any(|rule| matches!(rule, Rule::Inner(Inner::AsMeant)))
}

/// The rules for the items of a list or the values of a map.
pub(crate) fn each(rules: &[Rule]) -> Rules {
    rules
        .iter()
        .find_map(|rule| if let Rule::Inner(Inner::Each(inner)) = rule { Some(*inner) } else { None })
        .unwrap_or(&[])
}

/// The fast path for common rules. False means only that [`check_rule`] must decide.
#[inline(always)]
fn plainly_holds(rule: &Rule, subject: Subject<'_>) -> bool {
    match (rule, subject) {
        // A character takes one to four bytes, which settles most lengths without counting.
        (Rule::MinLength(n), Subject::Str(s)) => s.len().div_ceil(4) >= *n,
        (Rule::MaxLength(n), Subject::Str(s)) => s.len() <= *n,
        (Rule::Matches(pattern), Subject::Str(s)) => pattern.run_automaton(s) == Some(true),
        (Rule::OneOf([Literal::Str(value)]), Subject::Str(s)) => *value == s,
        (Rule::Minimum(Number::Int(bound)), Subject::Number(Number::Int(n))) => n >= *bound,
        (Rule::Maximum(Number::Int(bound)), Subject::Number(Number::Int(n))) => n <= *bound,
        (Rule::Major(major @ ..10), Subject::Str(s)) => {
            matches!(s.as_bytes(), [own, b'.', b'0'..=b'9'] if *own == b'0' + *major as u8)
        }
        (Rule::Inner(_), _) => true,
        _ => false,
    }
}

#[inline(never)]
fn check_rule(rule: &Rule, subject: Subject<'_>) -> Result<(), Error> {
    use Subject::{Count, Str, Whole};
    macro_rules! demand {
            ($holds:expr, $rule:expr, $($expected:tt)*) => {
                if $holds { Ok(()) } else { Err(Error::new($rule, format_args!($($expected)*))) }
            };
        }
    match (rule, subject) {
        (&Rule::MinLength(n), Str(s)) => {
            demand!(s.chars().count() >= n, BrokenRule::MinLength, "a length of at least {n}")
        }
        (&Rule::MaxLength(n), Str(s)) => {
            demand!(s.chars().count() <= n, BrokenRule::MaxLength, "a length of at most {n}")
        }
        (&Rule::Matches(pattern), Str(s)) => {
            demand!(pattern.is_match(s), BrokenRule::Pattern, "text that matches {pattern}")
        }
        (&Rule::Format(format), Str(s)) => check_format(format, s),
        (&Rule::Minimum(bound), Subject::Number(n)) => demand!(n >= bound, BrokenRule::Minimum, "at least {bound}"),
        (&Rule::Maximum(bound), Subject::Number(n)) => demand!(n <= bound, BrokenRule::Maximum, "at most {bound}"),
        (&Rule::ExclusiveMinimum(bound), Subject::Number(n)) => {
            demand!(n > bound, BrokenRule::ExclusiveMinimum, "more than {bound}")
        }
        (&Rule::ExclusiveMaximum(bound), Subject::Number(n)) => {
            demand!(n < bound, BrokenRule::ExclusiveMaximum, "less than {bound}")
        }
        (&Rule::MultipleOf(step), Subject::Number(n)) => {
            demand!(n.is_multiple_of(step), BrokenRule::MultipleOf, "a multiple of {step}")
        }
        (&Rule::MinItems(n), Count(count)) => demand!(count >= n, BrokenRule::MinItems, "{n} or more items"),
        (&Rule::MaxItems(n), Count(count)) => demand!(count <= n, BrokenRule::MaxItems, "at most {n} items"),
        (&Rule::MinItems(_) | &Rule::MaxItems(_), Whole(array)) if array.is_array() => {
            check_rule(rule, Count(array.len()))
        }
        (&Rule::UniqueItems, Whole(array)) if array.is_array() => match equality::first_repeat(array) {
            Some(at) => Err(Error::new(BrokenRule::UniqueItems, "no item twice").under(at)),
            None => Ok(()),
        },
        (&Rule::MinProperties(n), Whole(o)) if o.is_object() => {
            demand!(o.len() >= n, BrokenRule::MinProperties, "{n} or more fields")
        }
        (&Rule::MaxProperties(n), Whole(o)) if o.is_object() => {
            demand!(o.len() <= n, BrokenRule::MaxProperties, "at most {n} fields")
        }
        (&Rule::RequiredAny([keys]), Whole(o)) if o.is_object() => {
            keys.iter().find(|key| o.get(key).is_none()).map_or(Ok(()), |key| Err(Error::missing(key)))
        }
        (&Rule::RequiredAny(sets), Whole(o)) if o.is_object() => {
            let holds = sets.iter().any(|keys| keys.iter().all(|key| o.get(key).is_some()));
            demand!(holds, BrokenRule::Required, "the fields {}", either_of(sets.len(), &|at| sets[at].join(" and ")))
        }
        (&Rule::DependentRequired(key, keys), Whole(o)) if o.get(key).is_some() => {
            let error = |lacking| {
                Error::new(BrokenRule::DependentRequired, format_args!("this field beside {key}")).under(lacking)
            };
            keys.iter().find(|key| o.get(key).is_none()).map_or(Ok(()), |lacking| Err(error(lacking)))
        }
        (&Rule::Keys(rules), Whole(o)) if o.is_object() => {
            let mut members = o.children();
            while let Some((key, _)) = members.next_member() {
                if let Err(error) = check(rules, Str(key.text())) {
                    let expected = format_args!("a key that is {}", error.expected());
                    return Err(Error::new(BrokenRule::PropertyNames, expected).under(key.text()));
                }
            }
            Ok(())
        }
        (&Rule::OneOf(_) | &Rule::Major(_) | &Rule::Satisfies(_), Subject::Null) | (_, Count(_)) => Ok(()),
        (&Rule::OneOf(values), _) if values.iter().any(|value| subject.is(value)) => Ok(()),
        (&Rule::OneOf(values), _) => {
            let error = not_one_of(values);
            let is_quoted =
                |value: &Literal| matches!((value, subject), (Literal::Num(own), Str(text)) if own.to_string() == text);
            Err(if values.iter().any(is_quoted) { in_quotes(error.rule(), error.expected()) } else { error })
        }
        (&Rule::Major(major), _) => {
            demand!(major_of(subject) == Some(major), BrokenRule::Const, "a version whose major is {major}")
        }
        (&Rule::Types([]), _) => Err(Error::new(BrokenRule::False, "no value here")),
        (&Rule::Types(kinds), _) if kinds.contains(&subject.kind()) => Ok(()),
        (&Rule::Types(kinds), _) => {
            Err(Error::wrong_type(kind_names(&|kind| kinds.contains(&kind)), subject.kind() == Kind::Null))
        }
        (&Rule::AnyOf(choices), _) if choices.iter().any(|rules| check(rules, subject).is_ok()) => Ok(()),
        (&Rule::AnyOf(choices), _) => {
            let expected =
                |at| check(choices[at], subject).err().map_or(String::new(), |error| error.expected().into());
            Err(Error::new(BrokenRule::AnyOf, either_of(choices.len(), &expected)))
        }
        (&Rule::Satisfies(schema), _) => schema.check(subject, false),
        _ => Ok(()),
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
    Error::new(if values.len() == 1 { BrokenRule::Const } else { BrokenRule::Enum }, either(values))
}

/// The error for a number in quotes, with the remedy.
#[cold]
pub(crate) fn in_quotes(rule: BrokenRule, expected: &str) -> Error {
    Error::new(rule, format_args!(r#"{expected}, not in quotes (`accept = ["quoted-numbers"]` reads those)"#))
}

/// `a or b or c`, cut short where a contract lists hundreds.
pub(crate) fn either(choices: &[impl Display]) -> String {
    either_of(choices.len(), &|at| choices[at].to_string())
}

fn either_of(count: usize, choice: &dyn Fn(usize) -> String) -> String {
    const SHOWN: usize = 12;
    let mut text = String::new();
    for at in 0..count.min(SHOWN) {
        text += if at == 0 { "" } else { " or " };
        text += &choice(at);
    }
    text + if count > SHOWN { " or another listed value" } else { "" }
}
