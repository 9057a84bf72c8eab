//! Strings, numbers, booleans, listed values, and values of any type.

use super::conjunction::{Conjunction, UNIONS, has_any};
use super::values::Listed;
use super::{Lowering, notes};
use crate::collections::Collect;
use crate::diagnostic::Diagnostic;
use crate::input::source::Node;
use crate::model::{Body, Enum, Format, JsonType, Kind, Rule, Type};

/// How far past 64 bits a bound may lie and still be a 64-bit limit that JavaScript rounded.
const ROUNDING: f64 = 4096.0;

impl Lowering<'_> {
    /// With no `json_type`, any value under the conjunction's rules.
    pub(super) fn scalar(&mut self, all: &Conjunction, json_type: Option<JsonType>, is_integer: bool) -> Type {
        let mut rules = self.rules(all, json_type);
        let format = all.nodes().find_map(|node| node.str_of("format"));
        let kind = match json_type {
            Some(JsonType::Boolean) => Kind::Boolean,
            Some(JsonType::Number) if is_integer => self.integer(all, format),
            Some(JsonType::Number) => Kind::F64,
            Some(JsonType::String) => match parsed_format(&rules) {
                Some(parsed) => {
                    rules.retain(|rule| *rule != Rule::Format(parsed));
                    Kind::Formatted(parsed)
                }
                None => Kind::String,
            },
            _ => {
                rules.extend((!self.spares_null(all)).then(|| Rule::Types(JsonType::ALL[1..].into())));
                Kind::Any
            }
        };
        // A `Value` cannot hide one part of itself.
        let sensitive =
            kind == Kind::Any && (all.nodes().any(notes::marks_something_sensitive) || self.has_sensitive_keys(all));
        Type { rules, sensitive, format: format.map(str::to_owned), ..Type::of(kind) }
    }

    fn integer(&mut self, all: &Conjunction, format: Option<&str>) -> Kind {
        // Tools write the largest float, with an exponent, to mean no bound at all.
        let bound = |keywords: [&str; 2], sign: f64| {
            let stated = all.nodes().flat_map(|node| keywords.map(|keyword| node.get(keyword))).flatten();
            let values = stated.filter_map(|node| Some((node.as_text()?.parse::<f64>().ok()?, node)));
            let real = values.filter(|(value, node)| {
                value.abs() < 1e38 || !node.as_text().is_some_and(|text| text.contains(['e', 'E']))
            });
            real.min_by(|a, b| (sign * a.0).total_cmp(&(sign * b.0)))
        };
        let (least, most) = (bound(["minimum", "exclusiveMinimum"], -1.0), bound(["maximum", "exclusiveMaximum"], 1.0));
        let range = i64::MIN as f64 - ROUNDING..=u64::MAX as f64 + ROUNDING;
        if let Some((_, node)) = least.into_iter().chain(most).find(|(value, _)| !range.contains(value)) {
            let error = Diagnostic::error("this bound allows integers that do not fit 64 bits").at(node.span);
            self.resolver
                .report
                .push(error.help("most JSON readers would round them: send the digits as a string with a `pattern`"));
        }
        let is_large = most.is_some_and(|(most, _)| most > i64::MAX as f64 + ROUNDING)
            && least.is_some_and(|(least, _)| least >= -1.0);
        if is_large || matches!(format, Some("uint64" | "uint" | "u64" | "fixed64")) { Kind::U64 } else { Kind::I64 }
    }

    /// The listed values of one JSON type. Only strings and integers make enums, and only those are open.
    pub(super) fn enumeration(&mut self, all: &Conjunction, json_type: JsonType, listed: &Listed) -> Type {
        let mut values =
            listed.values.iter().filter(|(value, _)| JsonType::of(value) == json_type).cloned().collect_vec();
        values.shrink_to_fit();
        let mut rules = self.rules(all, Some(json_type));
        let kind = match json_type {
            JsonType::String => Kind::String,
            JsonType::Boolean => Kind::Boolean,
            JsonType::Number if values.iter().all(|(value, _)| value.is_i64()) => Kind::I64,
            JsonType::Number if values.iter().all(|(value, _)| value.is_u64()) => Kind::U64,
            JsonType::Number => Kind::F64,
            _ => {
                rules.push(Rule::Types(vec![json_type]));
                Kind::Any
            }
        };
        let is_class_tag = all.nodes().any(|node| self.class_tags.contains(node));
        if !matches!(kind, Kind::String | Kind::I64) || (listed.closed && values.len() == 1) || is_class_tag {
            rules.push(Rule::OneOf(values.into_iter().map(|(value, _)| value).collect_vec()));
            return Type { rules, ..Type::of(kind) };
        }
        let lists = |node: &Node| {
            has_any(node, &["enum", "const"]) || (has_any(node, &UNIONS) && !all.has_any(&["enum", "const"]))
        };
        let anchor = all.anchor(|part| lists(&part.schema.node));
        Type { rules, ..self.intern(Body::Enum(Enum { values, closed: listed.closed }), anchor) }
    }
}

/// The format to parse a string as, unless what would be written back could break its other rules.
fn parsed_format(rules: &[Rule]) -> Option<Format> {
    // A `Uuid` is written in lower case.
    const WRITTEN: [&str; 2] = ["abcdef01-abcd-4def-abcd-abcdef012345", "abcdef01-abcd-7def-abcd-abcdef012345"];
    let format = rules.iter().find_map(|rule| if let Rule::Format(format) = rule { Some(*format) } else { None })?;
    let survives = |rule: &Rule| match rule {
        Rule::Matches(pattern) => WRITTEN.iter().any(|text| pattern.is_match(text)),
        Rule::Satisfies(_) => false,
        _ => true,
    };
    (format != Format::Uuid || rules.iter().all(survives)).then_some(format)
}
