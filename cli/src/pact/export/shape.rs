//! One shape of a message: an example with one variant of each union, and the rules that accept every message like it.
//!
//! Pact demands each key of an example, and has no matcher for "optional" or "one of". So a valid message is drawn,
//! changed to the shape that the plan asks for, and copied without what the consumer does not read.

use std::collections::HashMap;

use event_contracts_base::pointer;
use event_contracts_codegen::model::{Field, JsonType, Kind, Presence, Rule, Type, bare_text};
use serde_json::{Map, Value, json};

use super::scalars::{self, all_of, named, regex};
use crate::pact::expected::ANYTHING;
use crate::pact::path::{is_within, key_step};
use crate::sample::{Draw, Fill, Sampler, Wish};
use crate::shape::{self, Case, Identity};

/// Past this many values, an optional field is added only if the consumer names it.
const FULL_VALUES: usize = 2_000;
/// Past this many, an object or an array is expected to be there and no more.
const MAX_VALUES: usize = 20_000;

/// Which of a payload's places are part of a pact.
pub struct Scope {
    /// The pointers that the consumer reads.
    pub reads: Vec<String>,
    /// The pointers of the constants that say which event it is.
    pub tags: Vec<String>,
}

#[derive(Clone, Default)]
pub struct Plan {
    pub has_optional_fields: bool,
    /// The alternative to take at a pointer. Elsewhere it is the first.
    pub choices: HashMap<String, usize>,
}

/// A place where messages differ in shape, and what this one has there.
pub struct Choice {
    pub path: String,
    /// The address of its type, which is the same wherever a definition is used.
    pub id: usize,
    pub taken: usize,
    /// 1 for an optional field that is present.
    pub alternatives: usize,
    /// The choice in words, if the interaction's description must state it.
    pub condition: Option<String>,
}

/// An example, and the rule for each path from it.
#[derive(Default)]
pub struct Part {
    pub example: Value,
    pub rules: Vec<(String, Value)>,
}

impl Part {
    pub fn with_rule(example: Value, rule: Value) -> Self {
        Self { example, rules: vec![(String::new(), rule)] }
    }

    /// Takes over the rules of a value inside this one, and gives its example.
    pub fn adopt(&mut self, step: &str, inner: Self) -> Value {
        self.rules.extend(inner.rules.into_iter().map(|(path, rule)| (format!("{step}{path}"), rule)));
        inner.example
    }

    pub fn rules_by_path(rules: Vec<(String, Value)>) -> Map<String, Value> {
        rules.into_iter().map(|(path, rule)| (format!("${path}"), rule)).collect()
    }

    /// Any object, or any array.
    fn unchecked(json_type: JsonType) -> Self {
        Self::with_rule(if json_type == JsonType::Array { json!([]) } else { json!({}) }, all_of([named("type")]))
    }
}

pub struct Shaper<'s, 'm> {
    sampler: &'s Sampler<'m>,
    draw: Draw<'s, 'm>,
    scope: &'s Scope,
    plan: &'s Plan,
    /// The objects and arrays that are being shaped.
    open: Vec<Identity>,
    pub choices: Vec<Choice>,
    /// The pointer of each value that was met.
    pub places: Vec<String>,
}

impl<'s, 'm> Shaper<'s, 'm> {
    pub fn new(sampler: &'s Sampler<'m>, scope: &'s Scope, plan: &'s Plan, seed: u64) -> Self {
        let (open, choices, places) = Default::default();
        Self { sampler, draw: Draw::new(sampler, seed, Fill::Least), scope, plan, open, choices, places }
    }

    /// `None` unless the whole message, with what is not read, is valid.
    pub fn root(&mut self, ty: &'s Type) -> Option<Part> {
        let mut message = self.draw.value(ty, "")?;
        let part = self.value(ty, &mut message, "", false)?;
        self.sampler.reader.check_value(ty, &message).is_ok().then_some(part)
    }

    fn is_named(&self, path: &str) -> bool {
        self.scope.reads.iter().any(|read| is_within(read, path))
    }

    fn is_read(&self, path: &str) -> bool {
        self.is_named(path) || self.scope.reads.iter().any(|read| is_within(path, read))
    }

    fn is_valid(&self, case: &Case, value: &Value) -> bool {
        case.rules.is_empty() || self.sampler.reader.check_value(&case.outline(), value).is_ok()
    }

    fn is_open(&self, case: &Case) -> bool {
        case.ty.kind != Kind::Any && self.open.contains(&case.identity())
    }

    fn is_recursive(&self, ty: &Type) -> bool {
        let cases = shape::cases(self.sampler.model, ty);
        cases.iter().all(|case| self.is_open(case) || case.json_type == JsonType::Null)
            && cases.iter().any(Case::is_container)
    }

    fn value(&mut self, ty: &'s Type, value: &mut Value, path: &str, is_tag: bool) -> Option<Part> {
        self.places.push(path.to_owned());
        let cases = shape::cases(self.sampler.model, ty);
        let name = path.rsplit('/').find(|step| *step != "*").unwrap_or_default();
        let (containers, mut scalars): (Vec<_>, Vec<_>) = cases.into_iter().partition(Case::is_container);
        // Pact's `type` matcher goes by the example, so the example gets the type that no other matcher covers.
        let order = [JsonType::String, JsonType::Boolean, JsonType::Number, JsonType::Null];
        scalars.sort_by_key(|case| order.iter().position(|own| *own == case.json_type));
        if shape::is_any(ty) {
            *value = json!("any");
            return Some(Part::with_rule(value.clone(), all_of([regex(ANYTHING)])));
        }
        // One rule takes all the scalars, so they are one alternative. An optional field's `null` adds nothing.
        let is_only_null = scalars.iter().all(|case| case.json_type == JsonType::Null);
        let has_scalars =
            !is_only_null || containers.is_empty() || (!scalars.is_empty() && !self.plan.has_optional_fields);
        let alternatives = containers.len() + usize::from(has_scalars);
        let way_out = (0..alternatives).find(|&at| containers.get(at).is_none_or(|case| !self.is_open(case)));
        let taken = self.plan.choices.get(path).copied().filter(|at| *at < alternatives).or(way_out).unwrap_or(0);
        let case = containers.get(taken).or(scalars.first())?;
        if containers.len() + usize::from(!scalars.is_empty()) > 1 {
            let is_usual = containers.len() == 1 && is_only_null && taken == 0;
            let subject = if path.is_empty() { "the payload" } else { path };
            let condition = (!is_usual).then(|| format!("{subject} is {}", case.label(self.sampler.model)));
            let id = std::ptr::from_ref(ty).addr();
            self.choices.push(Choice { path: path.to_owned(), id, taken, alternatives, condition });
        }
        if containers.len() > 1 || JsonType::of(value) != case.json_type {
            *value = self.draw.case(case, name, &Wish::default())?;
        }
        if !case.is_container() {
            return Some(Part::with_rule(value.clone(), scalars::rule(&scalars, is_tag)));
        }
        match case.listed() {
            Some(listed) if listed.values.len() == 1 => {
                return Some(Part::with_rule(value.clone(), all_of([named("equality")])));
            }
            None if way_out.is_some() && self.places.len() < MAX_VALUES => {}
            _ => return Some(Part::unchecked(case.json_type)),
        }
        self.open.push(case.identity());
        let part = match case.rest().filter(|rest| rest.patterns.is_empty() && case.fields().is_empty()) {
            _ if case.json_type == JsonType::Array => self.array(case, value, path, name),
            Some(rest) => self.map(case, rest.ty, value, path),
            None => self.object(case, value, path),
        };
        self.open.pop();
        part
    }

    fn object(&mut self, case: &Case<'s>, object: &mut Value, path: &str) -> Option<Part> {
        let (mut part, mut example) = (Part::default(), Map::new());
        for field in case.fields() {
            let place = format!("{path}{}", pointer::step(&field.name));
            let is_tag = case.is_told_by(&field.name) || self.scope.tags.contains(&place);
            let is_needed = is_tag || self.scope.tags.iter().any(|tag| is_within(tag, &place));
            let Some(step) = key_step(&field.name).filter(|_| is_needed || self.is_read(&place)) else { continue };
            let is_fixed_tag = case.is_told_by(&field.name) && field.fixed_value.is_some();
            let is_optional = field.presence != Presence::Required && !is_fixed_tag;
            if is_optional && !self.set_presence(case, field, object, &place)? {
                continue;
            }
            let inner = self.value(&field.ty, object.get_mut(&field.name)?, &place, is_tag)?;
            example.insert(field.name.clone(), part.adopt(&step, inner));
        }
        Some(Part { example: example.into(), ..part })
    }

    /// Adds or removes an optional field as the plan says, where the object's rules allow. Says if it is present.
    fn set_presence(&mut self, case: &Case<'s>, field: &'s Field, object: &mut Value, path: &str) -> Option<bool> {
        let is_usual = !field.notes.deprecated && self.places.len() < FULL_VALUES && !self.is_recursive(&field.ty);
        let is_wanted = self.plan.has_optional_fields && (is_usual || self.is_named(path));
        let had = object.get(&field.name).cloned();
        let wanted = if is_wanted { had.clone().or_else(|| self.draw.field(field)) } else { None };
        for value in [wanted, had] {
            let members = object.as_object_mut()?;
            members.remove(&field.name);
            members.extend(value.map(|value| (field.name.clone(), value)));
            if self.is_valid(case, object) {
                break;
            }
        }
        let is_present = object.get(&field.name).is_some();
        if is_present {
            let (id, condition) =
                (std::ptr::from_ref(field).addr(), (!is_wanted).then(|| format!("{path} is present")));
            self.choices.push(Choice { path: path.to_owned(), id, taken: usize::MAX, alternatives: 1, condition });
        }
        Some(is_present)
    }

    fn map(&mut self, case: &Case<'s>, ty: &'s Type, map: &mut Value, path: &str) -> Option<Part> {
        let (entries, place) = (map.as_object_mut()?, format!("{path}/*"));
        if !self.is_read(&place) || self.is_recursive(ty) || ty.is_never() || (shape::is_any(ty) && entries.is_empty())
        {
            return Some(Part::unchecked(JsonType::Object));
        }
        if entries.is_empty() && !case.rules.contains(&&Rule::MaxProperties(0)) {
            entries.extend(self.draw.key(case).zip(self.draw.value(ty, "")));
        }
        let (mut part, mut example) = (Part::with_rule(Value::Null, all_of([named("values")])), Map::new());
        for (key, value) in entries {
            let inner = self.value(ty, value, &place, false)?;
            example.insert(key.clone(), part.adopt(".*", inner));
        }
        Some(Part { example: example.into(), ..part })
    }

    fn array(&mut self, case: &Case<'s>, array: &mut Value, path: &str, name: &str) -> Option<Part> {
        let place = |at: usize| if at < case.positions() { format!("{path}/{at}") } else { format!("{path}/*") };
        // Pact compares each item with the example's item, so the example must have one.
        let is_wanted = |at| case.item(at).is_some_and(|ty| !self.is_recursive(ty) && !shape::is_any(ty));
        let size = (0..=case.positions()).take_while(|&at| at < case.positions() || is_wanted(at)).count();
        if array.as_array()?.len() < size {
            let longer = self.draw.case(case, name, &Wish { size: Some(size), ..Wish::default() });
            longer.into_iter().for_each(|longer| *array = longer);
        }
        let (mut part, mut example, choices) = (Part::default(), Vec::new(), self.choices.len());
        for (at, item) in array.as_array_mut()?.iter_mut().enumerate() {
            let step = if at < case.positions() { format!("[{at}]") } else { "[*]".to_owned() };
            let inner = self.value(case.item(at)?, item, &place(at), false)?;
            example.push(part.adopt(&step, inner));
        }
        if case.positions() == 0 && self.choices[choices..].iter().any(|choice| choice.alternatives > 1) {
            // The other items may be of other variants.
            let rules = part.rules.into_iter().map(|(path, rule)| (path["[*]".len()..].to_owned(), rule)).collect();
            let variant = json!({"index": 0, "rules": Part::rules_by_path(rules), "generators": {}});
            return Some(Part::with_rule(
                example.into(),
                all_of([json!({"match": "arrayContains", "variants": [variant]})]),
            ));
        }
        let mut matcher = named("type");

        let most =
            case.rules.iter().filter_map(|rule| if let Rule::MaxItems(most) = rule { Some(*most) } else { None });
        let least = Some(case.min_items()).filter(|least| *least > 0);
        for (key, bound) in [("min", least), ("max", most.chain(case.end()).min())] {
            matcher.as_object_mut()?.extend(bound.map(|bound| (key.to_owned(), bound.into())));
        }
        part.rules.push((String::new(), all_of([matcher])));
        Some(Part { example: example.into(), ..part })
    }
}

/// As a header carries it.
pub fn header_text(part: Part) -> Part {
    match &part.example {
        Value::String(_) => part,
        other => Part::with_rule(bare_text(other).into(), all_of([regex(ANYTHING)])),
    }
}
