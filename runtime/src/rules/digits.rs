//! Numbers whose text may say more than their nearest `f64` does.

use std::cmp::Ordering;

use super::{Decimal, Inner, Number, Rule, Subject};
use crate::{BrokenRule, Error};

/// Below this an `f64` holds every integer.
pub(crate) const EXACT_FLOATS: f64 = (1_u64 << 53) as f64;

/// A JSON number as it was written.
#[derive(Clone, Copy)]
pub(crate) struct Digits<'a> {
    pub text: &'a [u8],
    /// Infinite past the range of `f64`.
    pub nearest: f64,
}

impl Digits<'_> {
    pub fn decimal(self) -> Decimal {
        Decimal::parse(self.text)
    }

    /// The nearest `f64`, or the integer where a whole number is too long for that.
    #[inline]
    pub fn to_number(self) -> Number {
        if self.nearest.abs() < EXACT_FLOATS { Number::Float(self.nearest) } else { self.to_large_number() }
    }

    #[cold]
    fn to_large_number(self) -> Number {
        let is_float = self.is_spelt_as_float() && self.survives();
        let integer = self.decimal().to_integer().filter(|_| !is_float);
        integer.map_or(Number::Float(self.nearest.clamp(f64::MIN, f64::MAX)), Number::Int)
    }

    pub fn is_spelt_as_float(self) -> bool {
        self.text.iter().any(|byte| matches!(byte, b'.' | b'e' | b'E'))
    }

    /// Whether the nearest `f64` is written back as the same number.
    pub fn survives(self) -> bool {
        self.nearest.is_finite() && Number::Float(self.nearest).decimal() == self.decimal()
    }

    /// Whether this is the nearest `f64` printed to a fixed number of digits, as C's `%.17g` does.
    pub fn is_printed_float(self) -> bool {
        /// No `f64` has more before its point.
        const MOST_DIGITS: usize = 309;
        let mut digits = 0;
        for byte in self.text {
            match byte {
                b'e' | b'E' => break,
                b'0' if digits == 0 => {}
                _ => digits += usize::from(byte.is_ascii_digit()),
            }
        }
        let places = digits.clamp(1, MOST_DIGITS) - 1;
        self.nearest.is_finite() && Decimal::parse(format!("{:.places$e}", self.nearest).as_bytes()) == self.decimal()
    }

    /// Checks one rule against every digit, and not against the nearest `f64`.
    #[inline]
    pub fn check_exactly(self, rule: &Rule) -> Result<(), Error> {
        let stand_in = match *rule {
            Rule::Minimum(bound)
            | Rule::Maximum(bound)
            | Rule::ExclusiveMinimum(bound)
            | Rule::ExclusiveMaximum(bound) => match self.decimal().compare(&bound.decimal()) {
                Ordering::Less => Number::Float(f64::MIN),
                Ordering::Equal => bound,
                Ordering::Greater => Number::Float(f64::MAX),
            },
            Rule::MultipleOf(step) if self.decimal().is_multiple_of(&step.decimal()) => step,
            Rule::MultipleOf(step) => {
                return Err(Error::new(BrokenRule::MultipleOf, format_args!("a multiple of {step}")));
            }
            _ => self.to_number(),
        };
        super::check(std::slice::from_ref(rule), Subject::Number(stand_in))
    }
}

/// Whether a number under these rules must not be rounded, even if it has a fraction.
pub(crate) fn ask_exactness(rules: &[Rule]) -> bool {
    rules.iter().any(|rule| match rule {
        Rule::MultipleOf(Number::Float(step)) => step.fract() != 0.0,
        Rule::Inner(Inner::Exact) => true,
        Rule::AnyOf(choices) => choices.iter().any(|rules| ask_exactness(rules)),
        _ => false,
    })
}
