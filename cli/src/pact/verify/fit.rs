//! How well what a pact expects fits a type of a contract.

use std::collections::HashMap;
use std::rc::Rc;

use event_contracts_base::pointer;
use event_contracts_codegen::files::Span;
use event_contracts_codegen::model::{Field, JsonType, Kind, Model, Pattern, Presence, Type, bare_text};

use crate::findings::{Level, code};
use crate::pact::expected::{Expected, Matcher};
use crate::reader::Reader;
use crate::rules::PactRule::{self, *};
use crate::shape::{self, Case};

#[derive(Clone)]
pub struct Fault {
    pub rule: PactRule,
    pub path: String,
    pub span: Span,
    /// What is said of the value at `path`.
    pub predicate: String,
}

#[derive(Clone, Default)]
pub struct Fit {
    pub faults: Vec<Fault>,
    /// The declared places that the pact expects.
    pub reads: Vec<String>,
    /// How many of its examples are a value that the contract lists, such as a tag.
    listed: usize,
}

impl Fit {
    pub fn add(&mut self, rule: PactRule, path: &str, expected: &Expected, predicate: impl Into<String>) {
        self.faults.push(Fault { rule, path: path.to_owned(), span: expected.span, predicate: predicate.into() });
    }

    pub fn merge(&mut self, other: &Self) {
        self.faults.extend_from_slice(&other.faults);
        self.reads.extend_from_slice(&other.reads);
        self.listed += other.listed;
    }

    fn errors(&self) -> impl Iterator<Item = &Fault> {
        self.faults.iter().filter(|fault| fault.rule.weight() == Level::Error)
    }

    /// Higher for the variant or the contract that the pact is likelier to mean.
    pub fn score(&self) -> isize {
        (self.reads.len() + 2 * self.listed) as isize - self.errors().count() as isize
    }

    /// Whether at least half of the expected fields are declared.
    pub fn is_plausible(&self) -> bool {
        self.reads.len() >= self.errors().filter(|fault| fault.rule == FieldUndeclared).count().max(1)
    }
}

pub struct Fitter<'a, 'm> {
    model: &'m Model,
    reader: &'a Reader<'m>,
    /// By the addresses of the value and of the type. Without it, nested unions would take exponential time.
    known: HashMap<(usize, usize), Rc<Fit>>,
}

fn named(json_type: JsonType) -> &'static str {
    ["null", "a boolean", "a number", "a string", "an array", "an object"][json_type as usize]
}

fn types_of<'c>(cases: impl IntoIterator<Item = &'c Case<'c>>) -> String {
    let names = cases.into_iter().map(|case| if case.is_integer() { "an integer" } else { named(case.json_type) });
    let names = std::collections::BTreeSet::from_iter(names);
    if names.is_empty() { "never sent".to_owned() } else { Vec::from_iter(names).join(" or ") }
}

impl<'a, 'm> Fitter<'a, 'm> {
    pub fn new(model: &'m Model, reader: &'a Reader<'m>) -> Self {
        Self { model, reader, known: HashMap::new() }
    }

    pub fn value(&mut self, expected: &Expected, ty: &Type, path: &str) -> Rc<Fit> {
        let key = (std::ptr::from_ref(expected).addr(), std::ptr::from_ref(ty).addr());
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        let fit = Rc::new(self.best_case(expected, ty, path));
        self.known.insert(key, fit.clone());
        fit
    }

    fn best_case(&mut self, expected: &Expected, ty: &Type, path: &str) -> Fit {
        let mut fit = Fit::default();
        if expected.takes_anything() {
            return fit;
        }
        if shape::is_any(ty) {
            fit.add(NotAlwaysSent, path, expected, "may be any value");
            return fit;
        }
        let cases = shape::cases(self.model, ty);
        let (taken, others): (Vec<_>, Vec<_>) = cases.iter().partition(|case| expected.takes(case.json_type));
        let mut fits: Vec<_> = taken.iter().map(|case| self.case(expected, case, path)).collect();
        // Of equal fits, the first is taken.
        let Some(best) = (0..fits.len()).rev().max_by_key(|&at| (fits[at].errors().next().is_none(), fits[at].score()))
        else {
            let wanted = JsonType::ALL.into_iter().rfind(|&each| expected.takes(each)).unwrap_or(expected.json_type);
            fit.add(TypeMismatch, path, expected, format!("is {}, not {}", types_of(&cases), named(wanted)));
            return fit;
        };
        fit = fits.remove(best);
        if fit.errors().next().is_some() {
            return fit;
        }
        // A pact that states a tag is about that variant alone.
        let is_ruled_out = |other: &Fit| other.errors().any(|fault| fault.rule == ValueMismatch);
        if let Some(missed) = fits.iter().filter(|other| !is_ruled_out(other)).find_map(|other| other.errors().next()) {
            let predicate = format!("has variants in which {} {}", code(&missed.path), missed.predicate);
            fit.add(NotAlwaysSent, path, expected, predicate);
        }
        if !others.is_empty() {
            fit.add(NotAlwaysSent, path, expected, format!("may also be {}", types_of(others)));
        }
        fit
    }

    fn case(&mut self, expected: &Expected, case: &Case, path: &str) -> Fit {
        let mut fit = Fit::default();
        match case.json_type {
            JsonType::Object => self.members(expected, case, path, &mut fit),
            JsonType::Array => self.items(expected, case, path, &mut fit),
            _ => self.scalar(expected, case, path, &mut fit),
        }
        fit
    }

    fn members(&mut self, expected: &Expected, case: &Case, path: &str, fit: &mut Fit) {
        let has_free_keys = !expected.is_inherited && expected.has(|matcher| matches!(matcher, Matcher::Values));
        let fields: HashMap<_, _> = case.fields().iter().map(|field| (&field.name, field)).collect();
        for (key, inner) in &expected.members {
            let place = format!("{path}{}", pointer::step(key));
            match (fields.get(key).filter(|field| !field.ty.is_never()), case.rest_for(key)) {
                (Some(field), _) => {
                    field_faults(field, inner, &place, fit);
                    fit.merge(&self.value(inner, &field.ty, &place));
                    fit.reads.push(place);
                }
                (None, Some(ty)) if !ty.is_never() => {
                    if !has_free_keys {
                        fit.add(NotAlwaysSent, &place, inner, "is allowed, but is not a declared field");
                    }
                    if !shape::is_any(ty) {
                        fit.merge(&self.value(inner, ty, &format!("{path}/*")));
                        fit.reads.push(format!("{path}/*"));
                    }
                }
                _ if has_free_keys => {}
                _ => {
                    let names = case.fields().iter().map(|field| field.name.as_str());
                    let nearest = event_contracts_codegen::diagnostic::nearest(key, names);
                    let hint = nearest.map(|name| format!(" (the nearest is {})", code(name))).unwrap_or_default();
                    fit.add(FieldUndeclared, &place, inner, format!("is not declared{hint}"));
                }
            }
        }
    }

    fn items(&mut self, expected: &Expected, case: &Case, path: &str, fit: &mut Fit) {
        let wanted = expected.matchers.iter().map(|own| if let Matcher::Type { min } = own { *min } else { 0 }).max();
        let wanted = wanted.unwrap_or(0);
        if !expected.is_inherited && wanted > case.min_items() {
            let predicate =
                if wanted == 1 { "may be empty".to_owned() } else { format!("may have fewer than {wanted} items") };
            fit.add(NotAlwaysSent, path, expected, predicate);
        }
        for (at, item) in expected.items.iter().enumerate() {
            let place = if at < case.positions() { format!("{path}/{at}") } else { format!("{path}/*") };
            let Some(ty) = case.item(at) else {
                let predicate = format!("is not declared: there are at most {at} items");
                return fit.add(FieldUndeclared, &place, item, predicate);
            };
            fit.merge(&self.value(item, ty, &place));
            fit.reads.push(place);
        }
    }

    fn scalar(&self, expected: &Expected, case: &Case, path: &str, fit: &mut Fit) {
        let listed = case.listed().map(|listed| Vec::from_iter(listed.values.into_iter().map(|(value, _)| value)));
        let is_whole = case.is_integer() || listed.iter().flatten().any(|value| value.is_i64());
        let only = |is_one: fn(&Matcher) -> bool| {
            expected.has(is_one) && !expected.has(|matcher| matches!(matcher, Matcher::Number))
        };
        let [integers, decimals] =
            [only(|own| matches!(own, Matcher::Integer)), only(|own| matches!(own, Matcher::Decimal))];
        if case.json_type == JsonType::Number && integers && !decimals && case.ty.kind == Kind::F64 && !is_whole {
            return fit.add(TypeMismatch, path, expected, "is any number, not only an integer");
        }
        if case.json_type == JsonType::Number && decimals && !integers && case.is_integer() {
            return fit.add(TypeMismatch, path, expected, "is an integer, not a decimal");
        }
        if case.json_type != expected.json_type {
            return;
        }
        let refusal = match (self.reader.check_value(&case.outline(), &expected.example), &listed) {
            (_, Some(values)) if !values.contains(&expected.example) => {
                Some(format!("one of {}", code(Vec::from_iter(values.iter().map(bare_text)).join(", "))))
            }
            (verdict, _) => verdict.err().map(|error| error.expected().to_owned()),
        };
        let Some(refusal) = refusal else {
            return fit.listed += usize::from(listed.is_some() || case.major().is_some());
        };
        let patterns = expected.matchers.iter().filter_map(|matcher| match matcher {
            Matcher::Regex(source) => Pattern::compile(&format!("^(?:{source})$")).ok(),
            _ => None,
        });
        let matches_none = |pattern: Pattern| {
            listed.as_ref().is_some_and(|values| !values.iter().any(|value| pattern.is_match(&bare_text(value))))
        };
        let predicate = format!("is never {}: expected {refusal}", code(&expected.example));
        if expected.is_exact() || { patterns }.any(matches_none) {
            fit.add(ValueMismatch, path, expected, predicate);
        } else if expected.has(|matcher| matches!(matcher, Matcher::Regex(_) | Matcher::Text)) {
            fit.add(ExampleInvalid, path, expected, predicate);
        }
    }
}

pub fn field_faults(field: &Field, expected: &Expected, path: &str, fit: &mut Fit) {
    if field.presence != Presence::Required && field.fixed_value.is_none() {
        fit.add(NotAlwaysSent, path, expected, "is optional");
    }
    if field.notes.deprecated {
        fit.add(Deprecated, path, expected, "is deprecated");
    }
}
