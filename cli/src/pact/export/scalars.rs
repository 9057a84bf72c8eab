//! The matching rule for a string, a number, a boolean or `null`.

use event_contracts_codegen::model::pattern::strict;
use event_contracts_codegen::model::{Format, JsonType, Pattern, Rule, bare_text};
use regex_syntax::hir::Look;
use serde_json::{Value, json};

use crate::sample::text::UUID_PATTERN;
use crate::shape::Case;

const DATE: &str = "[0-9]{4}-[0-9]{2}-[0-9]{2}";

pub fn named(name: &str) -> Value {
    json!({"match": name})
}

pub fn regex(pattern: &str) -> Value {
    json!({"match": "regex", "regex": pattern})
}

pub fn all_of(matchers: impl IntoIterator<Item = Value>) -> Value {
    json!({"combine": "AND", "matchers": Vec::from_iter(matchers)})
}

fn any_of(mut matchers: Vec<Value>) -> Value {
    matchers.dedup();
    if matchers.len() == 1 { all_of(matchers) } else { json!({"combine": "OR", "matchers": matchers}) }
}

/// Any version of one major, as a string or as a number.
pub fn any_minor(major: u32) -> Value {
    all_of([named("type"), regex(&format!("^[vV]?{major}([._+-].*)?$"))])
}

/// For a value of any of `cases`, whose example is of the first. A tag takes only its listed values.
pub fn rule(cases: &[Case], is_tag: bool) -> Value {
    let by_type = |case: &Case| match case.json_type {
        JsonType::Null => named("null"),
        JsonType::Number => named(if case.is_integer() { "integer" } else { "number" }),
        // Pact's `boolean` also takes the strings, which is harmless only where the example is a string.
        JsonType::Boolean if cases[0].json_type == JsonType::String => named("boolean"),
        _ => named("type"),
    };
    let (case, is_nullable) = match cases {
        [only] => (only, false),
        [first, second] if second.json_type == JsonType::Null => (first, true),
        _ => return any_of(cases.iter().map(by_type).collect()),
    };
    // An open enum gains values in minor versions, and its readers take them.
    let listed = case.listed().filter(|listed| listed.closed || is_tag);
    let listed = listed.map(|listed| Vec::from_iter(listed.values.into_iter().map(|(value, _)| value)));
    let (narrowest, is_typed) = match (listed.as_deref(), case.major(), case.formats().next()) {
        (_, Some(major), _) if !is_nullable => return any_minor(major),
        (Some([only]), ..) if !only.is_f64() => (Some(named("equality")), true),
        (Some(values), ..) if values.iter().all(|value| value.is_string() || value.is_i64()) => {
            let texts: Vec<_> = values.iter().map(|value| regex_syntax::escape(&bare_text(value))).collect();
            let is_plain_text = |value: &Value| serde_json::from_str::<Value>(&bare_text(value)).is_err();
            (Some(regex(&format!("^({})$", texts.join("|")))), values.iter().all(is_plain_text))
        }
        (None, _, Some(format)) => (Some(regex(&format_pattern(format))), true),
        _ => {
            let pattern = |rule: &&Rule| if let Rule::Matches(pattern) = rule { whole_match(pattern) } else { None };
            (case.rules.iter().find_map(pattern).as_deref().map(regex), false)
        }
    };
    // `regex` also passes a number whose digits match, and Pact cannot combine `AND` with `OR`.
    match (narrowest, is_nullable) {
        (Some(narrowest), false) if is_typed => all_of([narrowest]),
        (Some(narrowest), false) => all_of([by_type(case), narrowest]),
        (Some(narrowest), true) if is_typed => any_of(vec![narrowest, named("null")]),
        _ => any_of(cases.iter().map(by_type).collect()),
    }
}

fn format_pattern(format: Format) -> String {
    match format {
        Format::Uuid => UUID_PATTERN.to_owned(),
        Format::Date => format!("^{DATE}$"),
        Format::DateTime => {
            format!(r"^{DATE}[Tt ][0-9]{{2}}(:[0-9]{{2}}){{2}}(\.[0-9]+)?([Zz]|[+-][0-9]{{2}}:[0-9]{{2}})$")
        }
    }
}

/// A pattern as Pact needs it, for the whole string. `None` unless each language's regex engine reads it alike.
fn whole_match(pattern: &Pattern) -> Option<String> {
    let source = &pattern.source;
    let mut escaped = source.split(r"\\").flat_map(|piece| piece.split('\\').skip(1));
    let has_plain_escapes =
        escaped.all(|rest| rest.starts_with(|c: char| c.is_ascii_punctuation() || "dwtnr".contains(c)));
    let has_plain_classes = source.matches('[').count() == source.matches(']').count()
        && !["[]", "[^]", "[[", "[:", "&&"].iter().any(|odd| source.contains(odd));
    let has_plain_groups = source.matches("(?").count() == source.matches("(?:").count();
    if !(source.is_ascii() && has_plain_escapes && has_plain_classes && has_plain_groups && strict(source) == *source) {
        return None;
    }
    let properties = pattern.syntax.properties();
    let is_anchored =
        properties.look_set_prefix().contains(Look::Start) && properties.look_set_suffix().contains(Look::End);
    Some(if is_anchored { source.clone() } else { format!(r"^[\s\S]*(?:{source})[\s\S]*$") })
}
