//! What a pact expects of a message: its example, with the matching rule that applies at each place.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use event_contracts_codegen::diagnostic::Diagnostic;
use event_contracts_codegen::files::Span;
use event_contracts_codegen::input::source::Node;
use event_contracts_codegen::model::JsonType;
use serde_json::Value;

use super::path::{self, Token};
use crate::findings::code;

/// The regular expression that Pact passes every value for.
pub const ANYTHING: &str = r"^[\s\S]*$";

pub struct Expected {
    pub span: Span,
    pub json_type: JsonType,
    /// `null` for an object or an array.
    pub example: Value,
    /// Never empty.
    pub matchers: Rc<[Matcher]>,
    /// Whether the matchers are those of a value further out.
    pub is_inherited: bool,
    pub members: BTreeMap<String, Expected>,
    pub items: Vec<Expected>,
}

pub enum Matcher {
    Equality,
    /// Any value of the example's type. An unknown matcher is read as this one.
    Type {
        min: usize,
    },
    Regex(String),
    /// A date, a time or another kind of string.
    Text,
    Integer,
    Decimal,
    Number,
    Boolean,
    Null,
    /// An object's keys are only examples.
    Values,
    /// `arrayContains`: the index of each example item that must occur, with its own rules.
    Contains(Vec<(usize, Vec<Rule>)>),
}

pub struct Rule {
    path: Vec<Token>,
    matchers: Rc<[Matcher]>,
}

/// The rules of one category, such as `matchingRules.body`.
pub fn rules(category: Option<&Node>) -> Result<Vec<Rule>, Diagnostic> {
    let members = category.map_or(&[][..], |category| category.members());
    let rules = members.iter().map(|member| {
        let path = path::parse(&member.key).ok_or_else(|| {
            Diagnostic::error(format!("{} is not a path such as `$.lines[*].sku`", code(&member.key)))
                .at(member.key_span)
        })?;
        let listed = member.value.get("matchers").unwrap_or(&member.value).one_or_many();
        Ok(Rule { path, matchers: listed.iter().map(matcher).collect::<Result<_, _>>()? })
    });
    rules.filter(|rule| !matches!(rule, Ok(Rule { matchers, .. }) if matchers.is_empty())).collect()
}

fn matcher(node: &Node) -> Result<Matcher, Diagnostic> {
    let count = |node: &Node, key| node.get(key).and_then(|count| count.as_text()?.parse().ok()).unwrap_or(0);
    Ok(match (node.str_of("match"), node.str_of("regex")) {
        (Some("regex") | None, Some(pattern)) => Matcher::Regex(pattern.to_owned()),
        (Some("equality"), _) => Matcher::Equality,
        (Some("date" | "time" | "datetime" | "timestamp" | "include" | "semver"), _) => Matcher::Text,
        (Some("integer"), _) => Matcher::Integer,
        (Some("decimal" | "real"), _) => Matcher::Decimal,
        (Some("number"), _) => Matcher::Number,
        (Some("boolean"), _) => Matcher::Boolean,
        (Some("null"), _) => Matcher::Null,
        (Some("values" | "eachKey" | "eachValue" | "each-key" | "each-value"), _) => Matcher::Values,
        (Some("arrayContains" | "array-contains"), _) => {
            let variant = |variant: &Node| Ok((count(variant, "index"), rules(variant.get("rules"))?));
            Matcher::Contains(node.items_of("variants").iter().map(variant).collect::<Result<_, _>>()?)
        }
        _ => Matcher::Type { min: count(node, "min") },
    })
}

/// A rule on its way down to the values that it is for.
#[derive(Clone, Copy)]
struct Candidate<'r> {
    rest: &'r [Token],
    /// Of two rules that reach a value, the one with more exact steps applies.
    exact_steps: usize,
    matchers: &'r Rc<[Matcher]>,
}

/// Where a value is written. There is no node for one that was decoded from a string.
#[derive(Clone, Copy)]
pub struct Source<'n> {
    pub span: Span,
    pub node: Option<&'n Node>,
}

impl Expected {
    pub fn new(example: &Value, source: Source, rules: &[Rule]) -> Self {
        let candidates =
            rules.iter().map(|rule| Candidate { rest: &rule.path, exact_steps: 0, matchers: &rule.matchers });
        Self::under(example, source, candidates.collect(), None)
    }

    fn under<'r>(example: &Value, source: Source, rules: Vec<Candidate<'r>>, outer: Option<Candidate<'r>>) -> Self {
        let own = rules.iter().copied().filter(|rule| rule.rest.is_empty()).max_by_key(|rule| rule.exact_steps);
        let own = own.filter(|own| outer.is_none_or(|outer| own.exact_steps >= outer.exact_steps));
        let applied = own.or(outer);
        let mut deeper: HashMap<_, Vec<_>> = HashMap::new();
        for (rule, (step, rest)) in rules.iter().filter_map(|rule| Some((rule, rule.rest.split_first()?))) {
            let exact_steps = rule.exact_steps + usize::from(*step != Token::Wildcard);
            deeper.entry(step).or_default().push(Candidate { rest, exact_steps, ..*rule });
        }
        let child = |step: &str, value: &Value, source: Source| {
            let reaching = [&Token::Wildcard, &Token::Exact(step.to_owned())].map(|step| deeper.get(step).cloned());
            Self::under(value, source, reaching.into_iter().flatten().flatten().collect(), applied)
        };
        let member = |(key, value): (&String, &Value)| {
            let written = source.node.and_then(|node| node.member(key));
            let source = written.map_or(source, |own| Source { span: own.key_span, node: Some(&own.value) });
            (key.clone(), child(key, value, source))
        };
        let item_source = |at: usize| {
            let written = source.node.and_then(|node| node.items().get(at));
            written.map_or(source, |own| Source { span: own.span, node: Some(own) })
        };
        let values = example.as_array().map_or(&[][..], Vec::as_slice);
        let variants = own.iter().flat_map(|own| own.matchers.iter()).find_map(|matcher| match matcher {
            Matcher::Contains(variants) => Some(variants),
            _ => None,
        });
        let items = match variants {
            Some(variants) => {
                // An item that is listed twice is read once, so that nested lists cannot multiply the work.
                let by_index: BTreeMap<_, _> = variants.iter().map(|(at, own)| (*at, own)).collect();
                let variant = |(at, rules): (usize, &Vec<_>)| Some(Self::new(values.get(at)?, item_source(at), rules));
                by_index.into_iter().filter_map(variant).collect()
            }
            None => values.iter().enumerate().map(|(at, item)| child(&at.to_string(), item, item_source(at))).collect(),
        };
        Self {
            span: source.span,
            json_type: JsonType::of(example),
            example: if example.is_object() || example.is_array() { Value::Null } else { example.clone() },
            matchers: applied.map_or_else(|| Rc::from([Matcher::Equality]), |rule| rule.matchers.clone()),
            is_inherited: own.is_none(),
            members: example.as_object().into_iter().flatten().map(member).collect(),
            items,
        }
    }

    pub fn member(&self, key: &str) -> Option<&Self> {
        self.members.get(key)
    }

    /// The value at a JSON Pointer.
    pub fn at(&self, pointer: &str) -> Option<&Self> {
        event_contracts_base::pointer::keys(pointer).try_fold(self, |holder, key| holder.member(&key))
    }

    pub fn has(&self, is_wanted: impl Fn(&Matcher) -> bool) -> bool {
        self.matchers.iter().any(is_wanted)
    }

    /// Whether only the example itself will do.
    pub fn is_exact(&self) -> bool {
        self.has(|matcher| matches!(matcher, Matcher::Equality))
    }

    pub fn takes_anything(&self) -> bool {
        matches!(&*self.matchers, [Matcher::Regex(pattern)] if pattern == ANYTHING)
    }

    /// Whether the consumer is ready for a value of this type.
    pub fn takes(&self, json_type: JsonType) -> bool {
        let is_container = matches!(self.json_type, JsonType::Array | JsonType::Object);
        let stated = |matcher: &Matcher| match matcher {
            _ if is_container => self.json_type,
            Matcher::Integer | Matcher::Decimal | Matcher::Number => JsonType::Number,
            Matcher::Boolean => JsonType::Boolean,
            Matcher::Null => JsonType::Null,
            // pact-python writes `null` where a generator is to make the example.
            Matcher::Regex(_) | Matcher::Text if self.json_type == JsonType::Null => JsonType::String,
            _ => self.json_type,
        };
        self.has(|matcher| stated(matcher) == json_type)
    }
}
