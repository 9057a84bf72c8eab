//! A V4 message pact for what a consumer reads.

mod scalars;
mod shape;

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use event_contracts_codegen::diagnostic::Diagnostic;
use event_contracts_codegen::model::{Contract, Field, Model, Presence, Type};
use event_contracts_codegen::select;
use serde_json::{Map, Value, json};

use self::scalars::{all_of, any_minor, named};
use self::shape::{Choice, Part, Plan, Scope, Shaper, header_text};
use super::file::{Comments, MESSAGE};
use super::path::is_within;
use crate::findings::code;
use crate::output::{Failure, failure};
use crate::sample::Sampler;
use crate::wire::Convention;

/// How many messages are drawn in search of a valid one of each shape.
const SEEDS: u64 = 16;

pub struct Parties {
    pub consumer: String,
    pub provider: String,
}

/// The value of `--field`.
#[derive(Clone)]
pub struct ReadField {
    /// An id or a glob.
    contracts: String,
    pointer: String,
}

impl std::str::FromStr for ReadField {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (contracts, pointer) = text.split_once('=').filter(|_| !text.starts_with('/')).unwrap_or(("*", text));
        let field = Self { contracts: contracts.to_owned(), pointer: pointer.to_owned() };
        pointer.starts_with('/').then_some(field).ok_or("expected a pointer such as /total/currency or /lines/*/sku")
    }
}

struct Shape {
    description: String,
    part: Part,
    varying: BTreeSet<String>,
}

/// The pact, and a warning for each shape that it lacks.
pub fn export(
    model: &Model,
    Parties { consumer, provider }: &Parties,
    fields: &[ReadField],
    convention: Option<Convention>,
) -> Result<(Value, Vec<Diagnostic>), Failure> {
    let sampler = Sampler::new(model);
    let (mut interactions, mut warnings, mut is_found) = (Vec::new(), Vec::new(), vec![false; fields.len()]);
    for contract in &model.contracts {
        let is_own = |field: &ReadField| select::matches(&field.contracts, &contract.routing.id);
        let mut reads: Vec<_> = fields.iter().filter(|own| is_own(own)).map(|field| field.pointer.clone()).collect();
        reads.extend(reads.is_empty().then(String::new));
        let routing = &contract.routing;
        let constants = routing.type_field.iter().chain(&routing.tag_fields).map(|field| field.value.pointer.clone());
        let tags = constants.chain(routing.version_field.iter().map(|field| field.value.clone())).collect();
        let (scope, mut places) = (Scope { reads, tags }, HashSet::new());
        for shape in shapes(&sampler, contract, &scope, &mut places, &mut warnings) {
            interactions.push(interaction(&sampler, contract, &scope, shape, convention)?);
        }
        for (field, is_found) in fields.iter().zip(&mut is_found) {
            *is_found |= is_own(field) && places.iter().any(|place| is_within(place, &field.pointer));
        }
    }
    if let Some((field, _)) = fields.iter().zip(is_found).find(|(_, is_found)| !is_found) {
        let among =
            if field.contracts == "*" { String::new() } else { format!(" that matches {}", code(&field.contracts)) };
        let error = Diagnostic::error(format!("no selected contract{among} has the field {}", code(&field.pointer)));
        return Err(error
            .help("write `*` for the items of an array and the keys of a map, as in `/lines/*/sku`")
            .into());
    }
    if interactions.is_empty() {
        return Err(failure("no valid message was found for any of the contracts"));
    }
    let pact = json!({
        "consumer": {"name": consumer},
        "provider": {"name": provider},
        "interactions": interactions,
        "metadata": {"pactSpecification": {"version": "4.0"}},
    });
    Ok((pact, warnings))
}

/// Enough shapes to cover each variant and each optional field once. Every combination would be too many.
fn shapes(
    sampler: &Sampler,
    contract: &Contract,
    scope: &Scope,
    places: &mut HashSet<String>,
    warnings: &mut Vec<Diagnostic>,
) -> Vec<Shape> {
    let (id, root) = (&contract.routing.id, sampler.root(contract.payload.root));
    let (mut found, mut covered, mut uses) = (Vec::<Shape>::new(), HashSet::new(), HashMap::new());
    for has_optional_fields in [false, true] {
        let (mut plans, mut planned) =
            (VecDeque::from([Plan { has_optional_fields, ..Plan::default() }]), HashSet::new());
        while let Some(plan) = plans.pop_front() {
            let Some((part, choices)) = shaped(sampler, root, scope, &plan, places) else {
                let unions = BTreeSet::from_iter(plan.choices.keys().map(code));
                let shape = match Vec::from_iter(unions).join(" and ") {
                    unions if !unions.is_empty() => format!("a variant of {unions} in "),
                    _ if has_optional_fields => "the optional fields of ".to_owned(),
                    _ => String::new(),
                };
                let message = format!("the pact leaves out {shape}{}, since no valid message was found", code(id));
                warnings.push(Diagnostic::warning(message));
                continue;
            };
            for choice in choices.iter().filter(|choice| choice.alternatives > 1 && planned.insert(choice.id)) {
                for other in (0..choice.alternatives).filter(|other| *other != choice.taken) {
                    let mut plan = plan.clone();
                    plan.choices.insert(choice.path.clone(), other);
                    plans.push_back(plan);
                }
            }
            let news = choices.iter().filter(|choice| covered.insert((choice.id, choice.taken))).count();
            if news > 0 || found.is_empty() {
                let mut description = described(id, has_optional_fields, &choices);
                let count = uses.entry(description.clone()).and_modify(|count| *count += 1).or_insert(1);
                description.extend((*count > 1).then(|| format!(" ({count})")));
                found.push(Shape { description, part, varying: choices.into_iter().map(|own| own.path).collect() });
            }
        }
    }
    found
}

fn shaped(
    sampler: &Sampler,
    root: &Type,
    scope: &Scope,
    plan: &Plan,
    places: &mut HashSet<String>,
) -> Option<(Part, Vec<Choice>)> {
    (0..SEEDS).find_map(|seed| {
        let mut shaper = Shaper::new(sampler, scope, plan, seed);
        let part = shaper.root(root)?;
        places.extend(shaper.places);
        Some((part, shaper.choices))
    })
}

/// An interaction's description. A provider chooses its message by it, so it has the id and every condition.
fn described(id: &str, has_optional_fields: bool, choices: &[Choice]) -> String {
    let mut seen = HashSet::new();
    let conditions: Vec<_> =
        choices.iter().filter_map(|own| own.condition.as_deref()).filter(|own| seen.insert(*own)).collect();
    let optional = if has_optional_fields { " with optional fields" } else { "" };
    let conjunction = if conditions.is_empty() { "" } else { " where " };
    format!("{id}{optional}{conjunction}{}", conditions.join(" and "))
}

fn interaction(
    sampler: &Sampler,
    contract: &Contract,
    scope: &Scope,
    Shape { description, part, varying }: Shape,
    convention: Option<Convention>,
) -> Result<Value, Failure> {
    let (id, is_wrapped) =
        (&contract.routing.id, matches!(convention, Some(Convention::Envelope | Convention::Cloudevents)));
    // Pact compares the content type, so it must be the one that producers write.
    let record = convention.and_then(|convention| convention.record(contract, &part.example).ok());
    let content_type =
        record.as_ref().and_then(|record| record.headers.text("content-type")).unwrap_or("application/json");
    let body = match convention.filter(|_| is_wrapped) {
        Some(convention) => wrapped(convention, contract, part)?,
        None => part,
    };
    let (mut metadata, mut metadata_rules) = declared_headers(sampler, contract);
    metadata.insert("contentType".to_owned(), content_type.into());
    if convention == Some(Convention::Headers) {
        metadata.insert("message-type".to_owned(), id.as_str().into());
        metadata_rules.remove("message-type");
    }
    let comments =
        Comments { contract: Some(id.clone()), reads: scope.reads.clone(), varying: Vec::from_iter(varying) };
    let mut interaction = json!({
        "type": MESSAGE,
        "description": description,
        "pending": false,
        "comments": comments,
        "metadata": metadata,
        "matchingRules": {"metadata": metadata_rules},
    });
    if is_wrapped || contract.payload.schema.is_some() {
        interaction["contents"] = json!({"content": body.example, "contentType": content_type, "encoded": false});
        interaction["matchingRules"]["body"] = Part::rules_by_path(body.rules).into();
    }
    Ok(interaction)
}

/// The payload in its envelope or CloudEvent, with only the attributes that a reader needs.
fn wrapped(convention: Convention, contract: &Contract, payload: Part) -> Result<Part, Failure> {
    let written = convention
        .example(contract, &payload.example)
        .map_err(|cause| failure(format!("this convention cannot carry {}: {cause}", code(&contract.routing.id))))?;
    let major = contract.routing.major();
    let (text, exact) = (all_of([named("type")]), all_of([named("equality")]));
    let mut attributes = match convention {
        Convention::Envelope => vec![("messageId", text), ("type", exact), ("version", any_minor(major))],
        _ => vec![("specversion", exact.clone()), ("id", text.clone()), ("source", text), ("type", exact)],
    };
    // A CloudEvent that states no version is read as the earliest.
    let has_major = written["type"].as_str().is_some_and(|name| name.ends_with(&format!(".v{major}")));
    if convention == Convention::Cloudevents && major > 1 && !has_major {
        attributes.push(("dataversion", any_minor(major)));
    }
    let members = attributes.into_iter().map(|(key, rule)| (key, Part::with_rule(written[key].clone(), rule)));
    let mut part = Part::default();
    for (key, inner) in members.chain(contract.payload.schema.map(|_| ("data", payload))) {
        part.example[key] = part.adopt(&format!(".{key}"), inner);
    }
    Ok(part)
}

/// The examples and the rules of the headers that an AsyncAPI message requires.
fn declared_headers(sampler: &Sampler, contract: &Contract) -> (Map<String, Value>, Map<String, Value>) {
    let (scope, plan) = (Scope { reads: vec![String::new()], tags: Vec::new() }, Plan::default());
    let fields = contract.headers.iter().filter_map(|headers| sampler.model[headers.root].body.as_struct());
    let required = fields.flat_map(|headers| &headers.fields).filter(|field| field.presence == Presence::Required);
    let header = |field: &Field| {
        let (part, _) = shaped(sampler, &field.ty, &scope, &plan, &mut HashSet::new())?;
        let Part { example, mut rules } = header_text(part);
        Some(((field.name.clone(), example), (field.name.clone(), rules.pop()?.1)))
    };
    required.filter_map(header).unzip()
}
