//! YAML 1.2 with the core schema, and the merge keys that people still write.

use std::collections::HashMap;

use granit_parser::{Event, Parser, ScalarStyle, StrInput};

use super::{FileId, Json, MAX_NESTING, Member, Node, Span, too_deep};
use crate::collections::{Collect, List};
use crate::diagnostic::Diagnostic;

/// How many values the aliases of one file may add. Long text counts as several.
const MAX_ALIASED_VALUES: usize = 100_000;

pub fn parse(file: FileId, text: &str) -> Result<Node, Diagnostic> {
    let mut loader = Loader { file, events: Parser::new_from_str(text), anchors: HashMap::new(), aliased: 0 };
    let mut root = None;
    loop {
        match loader.next()? {
            (Event::StreamEnd { .. }, span) => return Ok(root.unwrap_or_else(|| Node::new(span, Json::Null))),
            (Event::DocumentStart { .. }, _) => match loader.node(0)? {
                Some(document) if document.is_null() => {}
                Some(document) if root.is_some() => {
                    let error = Diagnostic::error("this file holds several YAML documents");
                    return Err(error.label(document.span, "the second starts here").help("give each its own file"));
                }
                document => root = document,
            },
            _ => {}
        }
    }
}

struct Loader<'a> {
    file: FileId,
    events: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Node>,
    aliased: usize,
}

impl<'a> Loader<'a> {
    fn next(&mut self) -> Result<(Event<'a>, Span), Diagnostic> {
        let invalid =
            |byte, cause| Diagnostic::error("this file is not valid YAML").label(self.file.span(byte..byte + 1), cause);
        match self.events.next() {
            Some(Ok((event, span))) => Ok((event, self.file.span(span.byte_range().unwrap_or_default()))),
            Some(Err(error)) => Err(invalid(error.marker().byte_offset().unwrap_or_default(), error.info())),
            None => Err(invalid(0, "it ends too early".to_owned())),
        }
    }

    /// The next value, or `None` at the end of a sequence or mapping.
    fn node(&mut self, depth: usize) -> Result<Option<Node>, Diagnostic> {
        let (event, span) = self.next()?;
        if depth > MAX_NESTING {
            return Err(too_deep(span));
        }
        let (node, anchor) = match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let is_text =
                    tag.map_or(!matches!(style, ScalarStyle::Plain { .. }), |tag| tag.is_yaml_core_schema_tag("str"));
                (
                    Node::new(span, if is_text { Json::String(value.into_owned()) } else { plain_scalar(&value) }),
                    anchor_id,
                )
            }
            Event::SequenceStart { anchor_id, .. } => {
                let items: Vec<_> =
                    std::iter::from_fn(|| self.node(depth + 1).transpose()).collect::<Result<_, _>>()?;
                let end = items.last().map_or(span.end, |last| last.span.end);
                (Node::new(Span { end, ..span }, Json::Array(items)), anchor_id)
            }
            Event::MappingStart { anchor_id, .. } => (self.mapping(span, depth)?, anchor_id),
            Event::Alias { anchor_id, .. } => return self.expand(anchor_id, span, depth).map(Some),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => return Ok(None),
            _ => return self.node(depth),
        };
        if anchor != 0 {
            self.anchors.insert(anchor, node.clone());
        }
        Ok(Some(node))
    }

    fn mapping(&mut self, span: Span, depth: usize) -> Result<Node, Diagnostic> {
        // Each member, and whether a merge key brought it.
        let mut members = Vec::new();
        while let Some(key) = self.node(depth + 1)? {
            let value = self.node(depth + 1)?.unwrap_or_else(|| Node::new(key.span, Json::Null));
            let text = match &key.json {
                Json::String(text) | Json::Number(text) => text.clone(),
                Json::Null | Json::Bool(_) => key.to_json(),
                _ => return Err(Diagnostic::error("a key must be text").at(key.span).help("put it in quotes")),
            };
            // Quotes make `<<` an ordinary key.
            if text != "<<" || key.span.range().len() != text.len() {
                members.push((Member { key: text, key_span: key.span, value }, false));
                continue;
            }
            for merged in value.one_or_many() {
                if !merged.is_object() {
                    return Err(Diagnostic::error("`<<` merges only mappings").at(key.span));
                }
                members
                    .push_all(merged.members().iter().map(|m| (Member { value: m.value.copied(), ..m.clone() }, true)));
            }
        }
        if members.iter().any(|(_, merged)| *merged) {
            let mut taken = members.iter().filter(|(_, merged)| !merged).map(|(m, _)| m.key.clone()).collect_set();
            members.retain(|(member, merged)| !merged || taken.insert(member.key.clone()));
        }
        let end = members.first().map_or(span.end, |(first, _)| first.key_span.end.max(span.end));
        Node::written_object(Span { end, ..span }, members.into_iter().map(|(member, _)| member).collect_vec())
    }

    /// A copy, so that the result is that of a file with the value written out.
    fn expand(&mut self, anchor: usize, span: Span, depth: usize) -> Result<Node, Diagnostic> {
        let circular =
            || Diagnostic::error("this alias is inside its own anchor").at(span).help("use `$ref` for recursion");
        let node = self.anchors.get(&anchor).ok_or_else(circular)?;
        let mut pending = vec![(node, depth)];
        while let Some((node, depth)) = pending.pop() {
            let text = node.as_text().map_or(0, str::len) + node.members().iter().map(|m| m.key.len()).sum::<usize>();
            self.aliased += 1 + text / 256;
            if depth > MAX_NESTING {
                return Err(too_deep(span));
            }
            if self.aliased > MAX_ALIASED_VALUES {
                let message = format!("YAML aliases expand to more than the limit of {MAX_ALIASED_VALUES} values");
                return Err(Diagnostic::error(message).at(span).help("use `$ref` for parts that repeat"));
            }
            pending.push_all(node.children().map(|child| (child, depth + 1)));
        }
        Ok(node.copied())
    }
}

fn plain_scalar(text: &str) -> Json {
    let in_base = |prefix, radix| u64::from_str_radix(text.strip_prefix(prefix)?, radix).ok();
    let is_decimal =
        || text.bytes().all(|b| b.is_ascii_digit() || b"+-.eE".contains(&b)) && text.parse::<f64>().is_ok();
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Json::Null,
        "true" | "True" | "TRUE" => Json::Bool(true),
        "false" | "False" | "FALSE" => Json::Bool(false),
        _ if is_decimal() => Json::Number(text.to_owned()),
        _ => match in_base("0x", 16).or_else(|| in_base("0o", 8)) {
            Some(number) => Json::Number(number.to_string()),
            None => Json::String(text.to_owned()),
        },
    }
}
