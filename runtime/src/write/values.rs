//! [`Check`] for the types that generated fields are made of.

use serde::Serialize;

use super::{Check, CheckEntries, check_whole, inside};
use crate::read::{money_parts, unmet_currencies};
use crate::rules::{self, Number, Rules, Subject, Tree};
use crate::{BrokenRule, Date, Error, Map, Money, Timestamp, Uuid, Value};

macro_rules! scalars {
    ($($type:ty: |$value:ident| $subject:expr;)*) => {$(
        impl Check for $type {
            fn check(&self, rules: Rules, _: usize) -> Result<(), Error> {
                // Apart, so that a value with no rules does not pay for this function's registers.
                #[inline(never)]
                fn check($value: &$type, rules: Rules) -> Result<(), Error> {
                    rules::check(rules, $subject)
                }
                if rules.is_empty() { Ok(()) } else { check(self, rules) }
            }
        }
    )*};
}

scalars! {
    (): |_null| Subject::Null;
    bool: |value| Subject::Bool(*value);
    i64: |value| Subject::Number(Number::Int((*value).into()));
    u64: |value| Subject::Number(Number::Int((*value).into()));
    str: |text| Subject::Str(text);
    Timestamp: |time| Subject::Str(time.as_str());
    Date: |date| Subject::Str(&date.to_string());
    Uuid: |id| Subject::Str(id.hyphenated().encode_lower(&mut Uuid::encode_buffer()));
}

impl Check for String {
    fn check(&self, rules: Rules, depth: usize) -> Result<(), Error> {
        self.as_str().check(rules, depth)
    }
}

impl<Of> Check for crate::Constant<Of> {
    fn check(&self, rules: Rules, depth: usize) -> Result<(), Error> {
        self.as_str().check(rules, depth)
    }
}

impl Check for f64 {
    fn check(&self, rules: Rules, _: usize) -> Result<(), Error> {
        if !self.is_finite() {
            return Err(Error::new(BrokenRule::Type, "a finite number"));
        }
        rules::check(rules, Subject::Number(Number::Float(*self)))
    }
}

impl Check for Value {
    fn check(&self, rules: Rules, depth: usize) -> Result<(), Error> {
        // The inside first, so that no rule recurses into a value that is too deep.
        match self {
            Self::Array(items) => check_items(items.len(), &|at| &items[at], rules, depth)?,
            Self::Object(members) => {
                let (each, depth) = (rules::each(rules), inside(depth)?);
                members.iter().try_for_each(|(key, value)| check_entry(key, value, each, depth))?;
            }
            _ => {}
        }
        match Subject::of_scalar(self) {
            Some(scalar) => rules::check(rules, scalar),
            None if rules::need_whole(rules) => rules::check(rules, Tree::of(self).root().subject()),
            None => Ok(()),
        }
    }
}

impl Check for Money {
    fn check(&self, rules: Rules, depth: usize) -> Result<(), Error> {
        let [amount, currency] = money_parts(rules);
        let code = self.currency.as_str();
        inside(depth)?;
        rules::check(amount.rules, Subject::Number(Number::Int(self.amount_minor.into())))
            .map_err(|error| error.under(amount.name))?;
        match unmet_currencies(currency.rules, code) {
            Some(listed) if !self.currency.is_unlisted() => Err(rules::not_one_of(listed).under(currency.name)),
            _ => rules::check(currency.rules, Subject::Str(code)).map_err(|error| error.under(currency.name)),
        }
    }
}

impl<T: Check> Check for Option<T> {
    #[inline]
    fn check(&self, rules: Rules, depth: usize) -> Result<(), Error> {
        match self {
            Some(value) => value.check(rules, depth),
            None => Ok(()),
        }
    }
}

impl<T: Check> Check for Box<T> {
    fn check(&self, rules: Rules, depth: usize) -> Result<(), Error> {
        T::check(self, rules, depth)
    }
}

impl<T: Check + Serialize> Check for Vec<T> {
    fn check(&self, rules: Rules, depth: usize) -> Result<(), Error> {
        check_items(self.len(), &|at| &self[at], rules, depth)?;
        check_whole(self, rules)
    }
}

impl<T: Check + Serialize> Check for Map<T> {
    fn check(&self, rules: Rules, depth: usize) -> Result<(), Error> {
        let (each, depth) = (rules::each(rules), inside(depth)?);
        self.each(&mut |key, value| check_entry(key, value, each, depth))?;
        check_whole(self, rules)
    }
}

fn check_items<'a>(
    count: usize,
    item: &dyn Fn(usize) -> &'a dyn Check,
    rules: Rules,
    depth: usize,
) -> Result<(), Error> {
    let (each, depth) = (rules::each(rules), inside(depth)?);
    (0..count).try_for_each(|at| item(at).check(each, depth).map_err(|error| rules::under_index(each, at, error)))?;
    rules::check(rules, Subject::Count(count))
}

fn check_entry(key: &str, value: &dyn Check, rules: Rules, depth: usize) -> Result<(), Error> {
    value.check(rules, depth).map_err(|error| rules::under_key(rules, key, error))
}
