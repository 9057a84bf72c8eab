//! Checking a value against a table of conditions.
//!
//! The functions are `#[inline]`, so only a crate whose contracts have conditions compiles them.

use std::collections::BTreeMap;

use event_contracts_base::Keyword::*;

use super::{Keyword, Kind, Literal, Node, Number, Rule, Subject, Subschema, check_rule, not_one_of};
use crate::{BrokenRule, Error};

/// The error is `None` where only the verdict was asked for, as under `if`.
type Verdict = Result<(), Option<Error>>;

/// `hides_keys` keeps the keys that the table does not name out of the error.
#[inline]
pub(super) fn check(table: &'static [Subschema], root: Subject<'_>, hides_keys: bool) -> Result<(), Error> {
    let mut checker = Checker { table, hides_keys, explains: true, verdicts: BTreeMap::new() };
    let position = if let Subject::Whole(node) = root { node.position } else { 0 };
    checker
        .all(table[0], &Instance { subject: root, position })
        .map_err(|error| error.unwrap_or_else(|| unmet(BrokenRule::Schema)))
}

#[cold]
fn unmet(rule: BrokenRule) -> Error {
    Error::new(rule, format_args!("a value that satisfies the schema's `{rule}`"))
}

struct Instance<'a> {
    subject: Subject<'a>,
    position: usize,
}

impl<'a> Instance<'a> {
    #[inline]
    fn of(node: Node<'a>) -> Self {
        Self { subject: node.subject().rounded(), position: node.position }
    }
}

struct Checker {
    table: &'static [Subschema],
    hides_keys: bool,
    explains: bool,
    /// By the positions of a value and a subschema. Without them, choices that refer to each other take exponential time.
    verdicts: BTreeMap<(usize, usize), bool>,
}

impl Checker {
    #[inline]
    fn all(&mut self, keywords: Subschema, value: &Instance<'_>) -> Verdict {
        for keyword in keywords {
            match (keyword, value.subject) {
                (Not(_) | If(..) | AtLeastOne(_) | ExactlyOne(_) | Ref(_), _) => self.combination(keyword, value),
                (Meets(_) | Type(_) | Integer | Enum(_), subject) => self.assertion(keyword, subject),
                (_, Subject::Whole(array)) if array.is_array() => self.items(keyword, array),
                (_, Subject::Whole(object)) => self.members(keyword, object),
                _ => Ok(()),
            }?;
        }
        Ok(())
    }

    #[inline]
    fn holds(&mut self, keywords: Subschema, value: &Instance<'_>) -> bool {
        let explains = std::mem::replace(&mut self.explains, false);
        let verdict = self.all(keywords, value);
        self.explains = explains;
        verdict.is_ok()
    }

    #[inline]
    fn demand(&self, holds: bool, error: &dyn Fn() -> Error) -> Verdict {
        if holds { Ok(()) } else { Err(self.explains.then(error)) }
    }

    #[inline]
    fn combination(&mut self, keyword: &Keyword, value: &Instance<'_>) -> Verdict {
        let (holds, rule) = match *keyword {
            If(test, then, otherwise) => {
                let branch = if self.holds(test, value) { then } else { otherwise };
                return self.all(branch, value);
            }
            Ref(at) => return self.reference(at, value),
            Not(inner) => (!self.holds(inner, value), BrokenRule::Not),
            AtLeastOne(choices) => (self.count(choices, value, 1) == 1, BrokenRule::AnyOf),
            ExactlyOne(choices) => (self.count(choices, value, 2) == 1, BrokenRule::OneOf),
            _ => return Ok(()),
        };
        self.demand(holds, &|| unmet(rule))
    }

    /// How many of the choices hold, up to `enough`.
    #[inline]
    fn count(&mut self, choices: &[Subschema], value: &Instance<'_>, enough: usize) -> usize {
        let mut count = 0;
        for choice in choices {
            count += usize::from(count < enough && self.holds(choice, value));
        }
        count
    }

    #[inline]
    fn reference(&mut self, at: usize, value: &Instance<'_>) -> Verdict {
        match self.verdicts.get(&(value.position, at)) {
            Some(true) => return Ok(()),
            Some(false) if !self.explains => return Err(None),
            _ => {}
        }
        let verdict = self.all(self.table[at], value);
        self.verdicts.insert((value.position, at), verdict.is_ok());
        verdict
    }

    #[inline]
    fn assertion(&self, keyword: &Keyword, subject: Subject<'_>) -> Verdict {
        match (keyword, subject) {
            (Meets(rule), _) => check_rule(rule, subject).map_err(|error| self.explains.then_some(error)),
            (&Type(kinds), _) if kinds.contains(&subject.kind()) => Ok(()),
            (&Type(kinds), _) => Err(self.explains.then(|| check_rule(&Rule::Types(kinds), subject).err()).flatten()),
            (Integer, Subject::Number(Number::Float(number))) => {
                self.demand(number.fract() == 0.0, &|| Error::new(BrokenRule::Type, "an integer"))
            }
            (&Enum(values), _) => {
                let is_null = subject.kind() == Kind::Null;
                let is_it = |value: &Literal| if is_null { *value == Literal::Json("null") } else { subject.is(value) };
                self.demand(values.iter().any(is_it), &|| not_one_of(values))
            }
            _ => Ok(()),
        }
    }

    #[inline]
    fn items(&mut self, keyword: &Keyword, array: Node<'_>) -> Verdict {
        let (start, count, inner) = match *keyword {
            Item(at, inner) => (at, 1, inner),
            ItemsFrom(start, inner) => (start, usize::MAX, inner),
            Contains(inner, least, most) => return self.contains(inner, least, most, array),
            _ => return Ok(()),
        };
        for (at, item) in array.children().enumerate().skip(start).take(count) {
            self.all(inner, &Instance::of(item)).map_err(|error| error.map(|error| error.under(at)))?;
        }
        Ok(())
    }

    #[inline]
    fn contains(&mut self, inner: Subschema, least: usize, most: Option<usize>, array: Node<'_>) -> Verdict {
        let mut count = 0;
        for item in array.children() {
            if most.is_none() && count >= least {
                break;
            }
            count += usize::from(self.holds(inner, &Instance::of(item)));
        }
        self.demand(count >= least, &|| {
            unmet(if least == 1 { BrokenRule::Contains } else { BrokenRule::MinContains })
        })?;
        self.demand(most.is_none_or(|most| count <= most), &|| unmet(BrokenRule::MaxContains))
    }

    #[inline]
    fn members(&mut self, keyword: &Keyword, object: Node<'_>) -> Verdict {
        let (keys, values, rule) = match *keyword {
            Required(key) => return self.demand(object.get(key).is_some(), &|| Error::missing(key)),
            Property(key, inner) => {
                let Some(value) = object.get(key) else { return Ok(()) };
                return self.all(inner, &Instance::of(value)).map_err(|error| error.map(|error| error.under(key)));
            }
            Members(keys, values) => (keys, values, None),
            PropertyNames(keys) => (keys, &[][..], Some(BrokenRule::PropertyNames)),
            OnlyKeys(keys) => (keys, &[][..], Some(BrokenRule::AdditionalProperties)),
            _ => return Ok(()),
        };
        let mut members = object.children();
        while let Some((key, value)) = members.next_member() {
            let verdict = match (self.holds(keys, &Instance::of(key)), rule) {
                (true, _) => self.all(values, &Instance::of(value)),
                (false, Some(rule)) => self.demand(false, &|| unmet(rule)),
                (false, None) => Ok(()),
            };
            if let Err(error) = verdict {
                let error = error.map(|error| error.under(key.text()));
                return Err(error.map(|error| if self.hides_keys { error.cut_at(0) } else { error }));
            }
        }
        Ok(())
    }
}
