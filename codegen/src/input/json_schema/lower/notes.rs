//! What schemas say beside their constraints.

use crate::collections::Collect;
use crate::input::references::Resolver;
use crate::input::source::{Member, Node};
use crate::model::schema::keywords::is_annotation;
use crate::model::{Annotation, Notes};

pub fn of(schema: &Node) -> Notes {
    of_all(schema, std::slice::from_ref(schema))
}

/// The first of `schemas` to say something wins.
pub fn of_all(place: &Node, schemas: &[Node]) -> Notes {
    let (mut notes, mut title) = (Notes::at(place.span), None);
    for Member { key, value, .. } in schemas.iter().rev().flat_map(Node::members) {
        match key.as_str() {
            "description" => notes.description = value.as_str().map(str::to_owned),
            "title" => title = value.as_str(),
            "deprecated" => notes.deprecated |= value.as_bool() == Some(true),
            // Any marking counts, such as `"x-sensitive": "pii"`: a missed one would leak.
            "x-sensitive" | "writeOnly" => notes.sensitive |= value.as_bool() != Some(false),
            "format" => notes.sensitive |= value.as_str() == Some("password"),
            "default" => notes.default = Some(value.to_value()),
            _ => {}
        }
    }
    notes.description = notes.description.or(title.map(str::to_owned));
    notes.rust_name = place.str_of("x-rust-name").map(str::to_owned);
    notes
}

/// Those of all the schemas, since an outer meaning does not replace an inner one.
pub fn annotations(resolver: &mut Resolver, schemas: &[Node]) -> Vec<Annotation> {
    let own = schemas.iter().flat_map(Node::members).filter(|member| is_annotation(&member.key));
    let annotation = |Member { key, value, .. }: &Member| {
        let value = if key == "contentSchema" { resolver.with_targets(value) } else { value.to_value() };
        Annotation::new(key, value)
    };
    own.map(annotation).collect_vec()
}

pub fn add_annotations(known: &mut Vec<Annotation>, more: Vec<Annotation>) {
    for annotation in more {
        if !known.contains(&annotation) {
            known.push(annotation);
        }
    }
}

pub fn marks_something_sensitive(schema: &Node) -> bool {
    of(schema).sensitive || schema.children().any(marks_something_sensitive)
}
