//! The keywords that constrain a value without shaping its type.

use std::rc::Rc;

use super::Lowering;
use super::alternatives::{keys, required_sets};
use super::conjunction::{Conjunction, Part, UNIONS, UnionState};
use crate::collections::Collect;
use crate::diagnostic::Diagnostic;
use crate::files::Span;
use crate::input::references::{Schema, is_metaschema};
use crate::input::source::{Member, Node};
use crate::json::{self, Link, Tree};
use crate::model::pattern::Unfit;
use crate::model::schema::keywords;
use crate::model::{Format, JsonType, Kind, Number, Pattern, Rule, bare_text};

/// Whether a schema lets every value pass.
pub fn is_true(schema: &Node) -> bool {
    schema.as_bool() != Some(false) && !schema.members().iter().any(|member| keywords::constrains(&member.key))
}

/// The JSON type that a keyword is about. `None` for those that apply to all.
fn subject(keyword: &str) -> Option<JsonType> {
    Some(match keyword {
        "minLength" | "maxLength" | "pattern" | "format" => JsonType::String,
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf" => JsonType::Number,
        "minItems" | "maxItems" | "uniqueItems" | "contains" | "prefixItems" | "unevaluatedItems" => JsonType::Array,
        "minProperties"
        | "maxProperties"
        | "required"
        | "dependentRequired"
        | "dependencies"
        | "dependentSchemas"
        | "propertyNames"
        | "patternProperties"
        | "additionalProperties"
        | "unevaluatedProperties" => JsonType::Object,
        _ => return None,
    })
}

/// The value of a keyword such as `maxItems`.
pub(super) fn count<L: Link>(value: &Tree<L>) -> Option<usize> {
    // Beyond any real message, and small enough for a 32-bit target.
    Some(Number::parse(value.as_text()?)?.as_f64().min(f64::from(i32::MAX)) as usize)
}

/// The rule of a keyword that needs nothing but its value.
pub(super) fn plain_rule<L: Link>(schema: &Tree<L>, json::Member { key, value, .. }: &json::Member<L>) -> Option<Rule> {
    let number = || Number::parse(value.as_text()?);
    let count = || count(value);
    let at_least = || count().filter(|&count| count > 0);
    match key.as_str() {
        "minLength" => at_least().map(Rule::MinLength),
        "maxLength" => count().map(Rule::MaxLength),
        "minItems" => at_least().map(Rule::MinItems),
        "maxItems" => count().map(Rule::MaxItems),
        "minProperties" => at_least().map(Rule::MinProperties),
        "maxProperties" => count().map(Rule::MaxProperties),
        "minimum" if !schema.flag("exclusiveMinimum") => number().map(Rule::Minimum),
        "maximum" if !schema.flag("exclusiveMaximum") => number().map(Rule::Maximum),
        "minimum" | "exclusiveMinimum" => number().map(Rule::ExclusiveMinimum),
        "maximum" | "exclusiveMaximum" => number().map(Rule::ExclusiveMaximum),
        "multipleOf" => number().map(Rule::MultipleOf),
        "format" => Format::named(value.as_str()?).map(Rule::Format),
        "uniqueItems" => value.as_bool()?.then_some(Rule::UniqueItems),
        _ => None,
    }
}

impl Lowering<'_> {
    /// The rules for a value of `json_type`. With none, for a value that has no Rust type to do part of the work.
    pub(super) fn rules(&mut self, all: &Conjunction, json_type: Option<JsonType>) -> Vec<Rule> {
        let mut rules = Vec::new();
        for part in &all.parts {
            for member in part.schema.node.members() {
                if json_type.zip(subject(&member.key)).is_none_or(|(own, subject)| own == subject) {
                    for rule in self.keyword_rules(part, member, json_type.is_none()) {
                        rules.extend((!rules.contains(&rule)).then_some(rule));
                    }
                }
            }
        }
        rules.shrink_to_fit();
        rules
    }

    /// Whether `null` passes the conjunction's residual schemas.
    pub(super) fn spares_null(&mut self, all: &Conjunction) -> bool {
        let refuses = |rule: &Rule| matches!(rule, Rule::Satisfies(residual) if !residual.accepts_null);
        let mut keywords = all
            .parts
            .iter()
            .filter(|part| !part.admits_null)
            .flat_map(|part| part.schema.node.members().iter().map(move |member| (part, member)));
        !keywords.any(|(part, member)| {
            subject(&member.key).is_none() && self.keyword_rules(part, member, false).iter().any(refuses)
        })
    }

    fn keyword_rules(&mut self, part: &Part, member: &Member, is_untyped: bool) -> Vec<Rule> {
        let (schema, node, value) = (&part.schema, &part.schema.node, &member.value);
        if let Some(rule) = plain_rule(node, member) {
            return vec![rule];
        }
        let is_false = value.as_bool() == Some(false);
        let left: &[&str] = match member.key.as_str() {
            "required" if is_untyped && !value.items().is_empty() => return vec![Rule::RequiredAny(vec![keys(value)])],
            "dependentRequired" | "dependencies" if value.children().all(Node::is_array) => {
                return value
                    .members()
                    .iter()
                    .map(|entry| Rule::DependentRequired(entry.key.clone(), keys(&entry.value)))
                    .collect_vec();
            }
            "pattern" => match value.as_str().and_then(|source| self.pattern(source, value.span)) {
                Some(pattern) => return vec![Rule::Matches(pattern)],
                None => &["pattern"],
            },
            "propertyNames" => return self.key_rules(&schema.to(value)).into_iter().collect_vec(),

            "not" if !is_false => &["not"],
            "if" if node.has("then") || node.has("else") => &["if", "then", "else"],
            "contains" => &["contains", "minContains", "maxContains"],
            "dependencies" | "dependentSchemas"
                if !value.children().all(is_true) || value.children().any(Node::is_array) =>
            {
                &["dependencies", "dependentSchemas"]
            }
            "$ref" if value.as_str().is_some_and(is_metaschema) => &["$ref"],
            "prefixItems" if is_untyped => &["prefixItems"],
            "additionalProperties" if is_untyped && !is_false && !is_true(value) => {
                &["patternProperties", "additionalProperties"]
            }
            "patternProperties" if is_untyped => &["patternProperties", "additionalProperties"],
            "oneOf" | "anyOf"
                if UNIONS
                    .iter()
                    .zip(part.unions)
                    .any(|(keyword, state)| *keyword == member.key && state == UnionState::Checked) =>
            {
                match required_sets(value.items()) {
                    Some(sets) => return vec![Rule::RequiredAny(sets)],
                    None if member.key == "oneOf" => &["oneOf"],
                    None => &["anyOf"],
                }
            }
            // These depend on all that the schema's other keywords have evaluated.
            "unevaluatedProperties" if is_false => return Vec::new(),
            "unevaluatedItems" | "unevaluatedProperties" if !is_true(value) => {
                return vec![self.whole_residual(member, schema)];
            }
            _ => return Vec::new(),
        };
        let written = self.normalizer.only(self.resolver, schema, left);
        vec![self.residual(member, written)]
    }

    fn whole_residual(&mut self, cause: &Member, schema: &Schema) -> Rule {
        let id = self.normalizer.whole(self.resolver, schema);
        self.residual(cause, self.normalizer.schemas[id].body.clone())
    }

    fn key_rules(&mut self, schema: &Schema) -> Option<Rule> {
        let ty = self.lower(std::slice::from_ref(schema));
        let rules = match ty.kind {
            Kind::Any | Kind::String => ty.rules,
            Kind::Formatted(format) => [ty.rules, vec![Rule::Format(format)]].concat(),
            _ => match self.model.as_enum(&ty) {
                Some(listed) if listed.closed => {
                    // A key is text, also where pydantic says that it is an integer.
                    vec![Rule::OneOf(listed.values.iter().map(|(value, _)| bare_text(value).into()).collect_vec())]
                }
                Some(_) => ty.rules,
                None => vec![self.whole_residual(&Member::new("propertyNames", schema.node.clone()), schema)],
            },
        };
        (!rules.is_empty()).then_some(Rule::Keys(rules))
    }

    /// `None` for a pattern that needs the jsonschema crate, or is invalid and has been reported.
    pub(super) fn pattern(&mut self, source: &str, span: Span) -> Option<Rc<Pattern>> {
        if let Some(known) = self.patterns.get(source) {
            return known.clone();
        }
        let compiled = Pattern::compile(source);
        if let Err(Unfit::Invalid) = compiled {
            let error = Diagnostic::error("this pattern is not a valid regular expression").at(span);
            self.resolver
                .report
                .push(error.help("patterns are ECMA-262, as in JavaScript; in JSON, write `\\\\d` for `\\d`"));
            return None;
        }
        self.patterns.entry(source.to_owned()).or_insert(compiled.ok().map(Rc::new)).clone()
    }
}
