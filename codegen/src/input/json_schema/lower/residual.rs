//! The parts of a schema that types cannot express.

use std::collections::HashMap;
use std::rc::Rc;

use super::{Lowering, conditions};
use crate::collections::Collect;
use crate::input::references::circular;
use crate::input::source;
use crate::json::{MAX_NESTING, Member, Spanned};
use crate::model::schema::{Strictness, keywords, nested};
use crate::model::{Residual, Rule};

impl Lowering<'_> {
    /// Makes a rule of a normalised schema, because of `cause`.
    pub(super) fn residual(&mut self, cause: &source::Member, written: Spanned) -> Rule {
        let schema = self.normalizer.schemas.bundle_part(&written, Strictness::Tolerant);
        self.check_patterns(&schema);
        if let Some(cycle) = empty_cycle(&schema) {
            self.resolver.report.push(circular(&cycle));
            return Rule::Types(Vec::new());
        }
        let json = schema.to_json();
        self.spend(json.len() / 4096, &cause.value);
        let strict = self.normalizer.schemas.bundle_part(&written, Strictness::AsWritten);
        let is_stricter = |own: &Spanned| {
            own.has("enum") || own.get("additionalProperties").and_then(Spanned::as_bool) == Some(false)
        };
        let definitions = strict.members_of("$defs").iter().map(|definition| &definition.value);
        let strict_json = definitions.chain([&strict]).flat_map(nested).any(is_stricter).then(|| strict.to_json());
        let strict_json = strict_json.filter(|own| *own != json);
        let documents = [&schema].into_iter().chain(strict_json.as_ref().map(|_| &strict));
        let tables = documents.map(|document| conditions::table(document, &self.patterns)).collect_all();
        let accepts_null = accepts_null(&schema, &schema, &mut HashMap::new());
        Rule::Satisfies(Rc::new(Residual {
            accepts_null,
            tables: tables.unwrap_or_default(),
            keyword: cause.key.clone(),
            span: cause.key_span,
            json,
            strict_json,
            written,
            schema,
        }))
    }

    /// An invalid pattern would otherwise show only when the first message arrives.
    fn check_patterns(&mut self, schema: &Spanned) {
        if let Some(source) = schema.get("pattern").filter(|source| source.as_str().is_some()) {
            self.pattern(source.as_str().unwrap_or_default(), source.span);
        }
        for member in schema.members_of("patternProperties") {
            self.pattern(&member.key, member.value.span);
        }
        let holds_schemas = |member: &&Member| !matches!(member.key.as_str(), "const" | "enum");
        let inner = schema.members().iter().filter(holds_schemas).map(|member| &member.value).chain(schema.items());
        inner.for_each(|inner| self.check_patterns(inner));
    }
}

/// Whether `null` satisfies `schema`, which few keywords have a say in. `document` has no empty cycle.
fn accepts_null(document: &Spanned, schema: &Spanned, known: &mut HashMap<Spanned, bool>) -> bool {
    if let Some(accepts) = schema.as_bool().or(known.get(schema).copied()) {
        return accepts;
    }
    let mut accepts = |inner: &Spanned| accepts_null(document, inner, known);
    let all = schema.members().iter().all(|Member { key, value, .. }| match key.as_str() {
        "type" => keywords::type_names(value).any(|name| name == "null"),
        "const" => value.is_null(),
        "enum" => value.items().iter().any(Spanned::is_null),
        "not" => !accepts(value),
        "allOf" => value.items().iter().all(&mut accepts),
        "anyOf" => value.items().iter().any(&mut accepts),
        "oneOf" => value.items().iter().filter(|branch| accepts(branch)).count() == 1,
        "if" => schema.get(if accepts(value) { "then" } else { "else" }).is_none_or(&mut accepts),
        "$ref" => document.target_of(schema).is_some_and(&mut accepts),
        _ => true,
    });
    known.insert(schema.clone(), all);
    all
}

/// A schema of `document` that applies itself again to the very same value, if there is one.
fn empty_cycle(document: &Spanned) -> Option<Spanned> {
    fn visit(
        document: &Spanned,
        schema: &Spanned,
        is_open: &mut HashMap<Spanned, bool>,
        depth: usize,
    ) -> Option<Spanned> {
        match is_open.get(schema) {
            Some(false) => return None,
            None if depth < 4 * MAX_NESTING => is_open.insert(schema.clone(), true),
            _ => return Some(schema.clone()),
        };
        let single = ["not", "if", "then", "else"].into_iter().filter_map(|keyword| schema.get(keyword));
        let several =
            ["allOf", "anyOf", "oneOf", "dependentSchemas"].into_iter().filter_map(|keyword| schema.get(keyword));
        let cycle = single
            .chain(several.flat_map(Spanned::children))
            .chain(document.target_of(schema))
            .find_map(|inner| visit(document, inner, is_open, depth + 1));
        is_open.insert(schema.clone(), false);
        cycle
    }
    let mut is_open = HashMap::new();
    let definitions = document.members_of("$defs").iter().map(|definition| &definition.value);
    definitions.chain([document]).find_map(|schema| visit(document, schema, &mut is_open, 0))
}
