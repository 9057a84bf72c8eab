//! The bindings and extensions of a message, a channel or an operation, as a flat list of values.

use std::collections::HashSet;

use crate::collections::{Collect, List};
use crate::input::references::Resolver;
use crate::input::source::Node;
use crate::json::{Member, Spanned};
use crate::model::Binding;
use crate::model::registry::RegistryServer;
use crate::model::schema::keywords::gives_meaning;
use crate::model::schema::nested;

/// Deeper parts are kept as one value.
const MAX_DEPTH: usize = 8;

pub fn of(resolver: &mut Resolver, object: &Node) -> Vec<Binding> {
    // These are read into the contract's routing.
    const READ: [&str; 3] = ["x-event", "x-version", "x-eventcatalog-message-version"];
    let is_wanted = |key: &str| key == "bindings" || (key.starts_with("x-") && !READ.contains(&key));
    let own = object.members().iter().rev().filter(|member| is_wanted(&member.key));
    let mut pending = own.map(|member| (member.key.clone(), member.value.clone(), 0)).collect_vec();
    let (mut found, mut followed) = (Vec::new(), HashSet::new());
    while let Some((path, node, depth)) = pending.pop() {
        // A reference that leads nowhere makes no code wrong, and is compared as it is written.
        match node.str_of("$ref").map(|text| resolver.locate(&node, text)) {
            Some(Ok(target)) if followed.insert(node.clone()) => pending.push((path, target, depth)),
            None if node.is_object() && depth < MAX_DEPTH => {
                let inner = node.members().iter().rev();
                pending.push_all(inner.map(|own| (format!("{path}.{}", own.key), own.value.clone(), depth + 1)));
            }
            _ => found.push(Binding { path, value: resolver.with_targets(&node), span: node.span }),
        }
    }
    found
}

/// The schema registries in the Kafka bindings of a document's servers. A server that leads nowhere has none.
pub fn registries(resolver: &mut Resolver, root: &Node) -> Vec<RegistryServer> {
    let (found, _) = resolver.apart(|resolver| {
        let mut found = Vec::new();
        for server in root.get("servers").and_then(|all| resolver.dereference(all)).iter().flat_map(Node::children) {
            let own = resolver.dereference(server).map(|server| of(resolver, &server)).unwrap_or_default();
            found.extend(RegistryServer::of(&own));
        }
        found
    });
    found
}

/// What a schema says that no reader checks, for a schema that makes no type: a copy, or a parameter.
pub fn of_meanings(prefix: &str, schema: &Spanned) -> Vec<Binding> {
    let (mut pending, mut found) = (vec![(prefix.to_owned(), schema, false)], Vec::new());
    while let Some((path, node, has_names)) = pending.pop() {
        pending.push_all(node.items().iter().enumerate().map(|(at, item)| (format!("{path}/{at}"), item, false)));
        for Member { key, value, .. } in node.members() {
            if !has_names && (gives_meaning(key) || matches!(&**key, "default" | "format" | "location")) {
                found.push(Binding {
                    path: format!("{}.{key}", path.replace('.', "_")),
                    value: value.to_value(),
                    span: value.span,
                });
            } else if has_names || key != "examples" {
                pending.push((format!("{path}/{key}"), value, !has_names && matches!(&**key, "properties" | "$defs")));
            }
        }
    }
    found
}

/// The same for a document's copy of a payload, with the fields and listed values that it has.
pub fn of_copy(document: &str, schema: &Spanned) -> Vec<Binding> {
    let prefix = format!("copy in {document}");
    let all = schema.members_of("$defs").iter().map(|definition| &definition.value).chain([schema]).flat_map(nested);
    let declared = all.flat_map(|own| {
        let keys = own.members_of("properties").iter().map(|field| (field.key.as_str().into(), field.key_span));
        keys.chain(own.items_of("enum").iter().map(|value| (value.to_value(), value.span)))
    });
    let path = format!("{}.declares", prefix.replace('.', "_"));
    declared
        .map(|(value, span)| Binding { path: path.clone(), value, span })
        .chain(of_meanings(&prefix, schema))
        .collect_vec()
}

/// Adds those of `more` that say something new.
pub fn merge(known: &mut Vec<Binding>, more: Vec<Binding>) {
    if known.is_empty() {
        return *known = more;
    }
    let said = known.iter().map(|binding| (binding.path.clone(), binding.value.clone())).collect_set();
    known.push_all(more.into_iter().filter(|binding| !said.contains(&(binding.path.clone(), binding.value.clone()))));
}
