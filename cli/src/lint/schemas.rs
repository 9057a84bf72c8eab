//! The rules that read schemas as they are written: keywords, examples, defaults and contradictions.

use std::collections::{HashMap, HashSet};

use event_contracts_codegen::json::Spanned;
use event_contracts_codegen::model::Contract;
use event_contracts_codegen::model::schema::keywords::{self, KEYWORDS};
use event_contracts_codegen::model::schema::{SchemaId, Schemas, Strictness, subschemas};

use super::Violation;
use crate::findings::code;
use crate::rules::LintRule;
use crate::sample::validator;
use jsonschema::ValidationError;
use jsonschema::canonical::{self, UnsatisfiableReason};
use jsonschema::error::ValidationErrorKind;

/// The keywords that constrain nothing, but that change what is generated or checked.
const ANNOTATIONS: [&str; 12] = [
    "default",
    "deprecated",
    "description",
    "examples",
    "writeOnly",
    "discriminator",
    "x-event",
    "x-sensitive",
    "x-meaning",
    "x-unit",
    "x-rust-type",
    "x-rust-name",
];

pub(super) struct Checker<'a> {
    schemas: &'a Schemas,
    is_on: &'a dyn Fn(LintRule) -> bool,
    /// A shared schema is checked once, however many contracts use it.
    known: HashMap<&'a Spanned, Vec<Violation>>,
}

impl<'a> Checker<'a> {
    pub fn new(schemas: &'a Schemas, is_on: &'a dyn Fn(LintRule) -> bool) -> Self {
        Self { schemas, is_on, known: HashMap::new() }
    }

    pub fn violations(&mut self, contract: &Contract) -> Vec<Violation> {
        let (schemas, roots) = (self.schemas, [Some(contract.payload), contract.headers]);
        let roots = roots.into_iter().filter_map(|part| part?.schema);
        let mut pending = Vec::from_iter(roots.clone().map(|root| &schemas[root].body));
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        while let Some(schema) = pending.pop() {
            if seen.insert(schema) {
                found.extend_from_slice(self.known.entry(schema).or_insert_with(|| own_violations(schemas, schema)));
                pending.extend(schemas.target(schema));
                pending.extend(schema.members().iter().flat_map(subschemas).rev());
            }
        }
        // These include the examples of an AsyncAPI message.
        let examples = contract.examples.iter().map(|example| (LintRule::InvalidExample, example));
        if let Some(payload) = contract.payload.schema {
            found.extend(invalid(schemas, &schemas[payload].body, examples.collect()));
        }
        if (self.is_on)(LintRule::Unsatisfiable) {
            found.extend(roots.flat_map(|root| contradictions(schemas, root)));
        }
        found
    }
}

fn own_violations(schemas: &Schemas, node: &Spanned) -> Vec<Violation> {
    let misspelt = node.members().iter().filter_map(|member| {
        let meant = meant_keyword(&member.key).filter(|meant| !node.has(meant))?;
        let message = format!("{} is not a keyword, and is ignored: did you mean `{meant}`?", code(&member.key));
        Some(Violation::new(LintRule::MisspeltKeyword, member.key_span, message))
    });
    let examples = node.items_of("examples").iter().map(|example| (LintRule::InvalidExample, example));
    let default = node.get("default").map(|default| (LintRule::InvalidDefault, default));
    misspelt.chain(invalid(schemas, node, examples.chain(default).collect())).collect()
}

/// The keyword that `key` is probably a misspelling of.
fn meant_keyword(key: &str) -> Option<&'static str> {
    if keywords::holds(key).is_some() || ANNOTATIONS.contains(&key) {
        return None;
    }
    let plain = |text: &str| text.to_lowercase().replace(['_', '-', '$', ' '], "");
    let candidates = KEYWORDS.iter().copied().filter(|keyword| keywords::constrains(keyword)).chain(ANNOTATIONS);
    let candidates = candidates.filter(|keyword| {
        keyword.starts_with("x-") == key.starts_with("x-") || keyword.starts_with("x-") && key.starts_with(['x', 'X'])
    });
    let (distance, keyword) =
        candidates.map(|keyword| (strsim::osa_distance(&plain(key), &plain(keyword)), keyword)).min()?;
    // Another first letter makes another word, such as `tsAdditionalProperties`.
    let allowed = match keyword.len() {
        _ if key.len() < 4 || plain(key).chars().next() != plain(keyword).chars().next() => 0,
        0..4 => 0,
        4..9 => 1,
        _ => 2,
    };
    (distance <= allowed).then_some(keyword)
}

/// The examples and defaults that break `schema`.
fn invalid(schemas: &Schemas, schema: &Spanned, values: Vec<(LintRule, &Spanned)>) -> Vec<Violation> {
    let Some(validator) =
        (!values.is_empty()).then(|| validator(&schemas.bundle_part(schema, Strictness::AsWritten))).flatten()
    else {
        return Vec::new();
    };
    let violation = |(rule, node): (LintRule, &Spanned)| {
        let value = node.to_value();
        let error = validator.validate(&value).err()?;
        let error = cause(&error);
        let (pointer, what) =
            (error.instance_path().as_str(), if rule == LintRule::InvalidExample { "example" } else { "default" });
        let place = if pointer.is_empty() { String::new() } else { format!(" at {}", code(pointer)) };
        let message =
            format!("this {what} breaks {}{place}: {}", code(error.kind().keyword()), code(error.masked_with("it")));
        Some(Violation::new(rule, node.at(pointer).unwrap_or(node).span, message))
    };
    values.into_iter().filter_map(violation).collect()
}

/// For a union, the error of the branch that has fewest, since the union's own says only that none fits.
fn cause<'e>(error: &'e ValidationError<'e>) -> &'e ValidationError<'e> {
    match error.kind() {
        ValidationErrorKind::AnyOf { context } | ValidationErrorKind::OneOfNotValid { context } => {
            context.iter().min_by_key(|errors| errors.len()).and_then(|errors| errors.first()).map_or(error, cause)
        }
        _ => error,
    }
}

/// The innermost subschemas that no value passes, other than those written as `false`.
fn contradictions(schemas: &Schemas, root: SchemaId) -> Vec<Violation> {
    let rendered = schemas.bundle(root, Strictness::AsWritten);
    let document = rendered.to_value();
    let options = canonical::options().with_draft(jsonschema::Draft::Draft202012);
    let reasons = options.prepare(&document).and_then(|prepared| prepared.unsatisfiable()).unwrap_or_default();
    let violation = |(pointer, reason): (&String, &UnsatisfiableReason)| {
        let causes = match reason {
            UnsatisfiableReason::Literal => return None,
            UnsatisfiableReason::Empty(cause) => std::slice::from_ref(cause),
            UnsatisfiableReason::Conflict(causes) => causes,
        };
        let node = rendered.at(pointer)?;
        let is_inherited = |cause: &canonical::Cause| {
            let inner = reasons.get(&cause.pointer).filter(|_| cause.pointer != *pointer);
            inner.is_some_and(|inner| !matches!(inner, UnsatisfiableReason::Literal))
        };
        // `not: {}` is how draft 4 spells `false`.
        let is_deliberate = node.get("not").is_some_and(|inner| inner.members().is_empty());
        let named = causes.iter().flat_map(|cause| match &cause.keywords[..] {
            [] => vec![code(
                cause.pointer.strip_prefix(pointer.as_str()).unwrap_or(&cause.pointer).trim_start_matches('/'),
            )],
            keywords => keywords.iter().map(code).collect(),
        });
        let message =
            format!("no value can satisfy this schema, because of {}", named.collect::<Vec<_>>().join(" and "));
        (!is_deliberate && !causes.iter().any(is_inherited))
            .then(|| Violation::new(LintRule::Unsatisfiable, node.span, message))
    };
    reasons.iter().filter_map(violation).collect()
}
