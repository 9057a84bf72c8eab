//! Finding the Avro schemas that are payloads.

use std::rc::Rc;

use event_contracts_base::avro::{Kind, Parsed, Schema};

use super::{bundle, json_form};
use crate::diagnostic::Diagnostic;
use crate::input::entry::Entry;
use crate::input::guess::files::{SHARED_TYPE, UNREFERRED, Use, is_named_like_an_event, is_shared};
use crate::input::naming::Naming;
use crate::input::references::Resolver;
use crate::input::source::Node;
use crate::model::{Avro, Source};

/// Why an `.avsc` file is taken for an event, or else why it is not.
pub fn role(root: &Node, naming: &Naming, Use { is_named, is_stated, referred }: Use) -> Result<Source, &'static str> {
    let is_definition = root.is_array() || matches!(root.str_of("type"), Some("enum" | "fixed"));
    match () {
        () if is_named => Ok(Source::Stated("its file is given as a source")),
        () if root.has("x-event") => Ok(Source::Stated("it has `x-event`")),
        () if is_stated => Ok(Source::Stated("contracts.toml has a table for it")),
        () if is_named_like_an_event(naming) => Ok(Source::Guessed("its path has a domain and a version")),
        () if is_definition => Err("holds only definitions"),
        () if is_shared(naming, referred) => Err(SHARED_TYPE),
        () => Ok(UNREFERRED),
    }
}

/// The schema of a message's payload, if `format` says that it is Avro. One behind a URL that is not saved is left unread.
pub fn in_message(resolver: &mut Resolver, message: &Node, format: &str) -> Option<Result<Node, Vec<Diagnostic>>> {
    let mut node = message.get("payload").filter(|_| format.to_lowercase().contains("avro"))?.clone();
    for is_wrapper in [true, false] {
        let is_remote = node.str_of("$ref").is_some_and(|text| text.contains("://"));
        node = match resolver.apart(|resolver| resolver.dereference(&node)) {
            (Some(target), _) => {
                target.get("schema").filter(|_| is_wrapper && !target.has("type")).unwrap_or(&target).clone()
            }
            (None, errors) => return (!is_remote).then_some(Err(errors)),
        };
    }
    Some(payload(resolver, &node).map_err(|error| vec![error]))
}

/// The JSON Schema that stands for the Avro schema at `root`.
pub fn payload(resolver: &mut Resolver, root: &Node) -> Result<Node, Diagnostic> {
    if let Some((known, _)) = resolver.avro.json_forms.get(root) {
        return Ok(known.clone());
    }
    let parsed = resolver.parse_avro(root)?;
    check(&parsed)?;
    let bundle = bundle::of(&parsed);
    let text = bundle.to_json();
    // The runtime reads it from this text, which may be nested deeper than any one file.
    Schema::from_text(&text, &[]).map_err(|cause| {
        Diagnostic::error(format!("this schema cannot be written as one document: {cause}")).at(root.span)
    })?;
    let avro = Avro {
        schema: parsed.schema.clone(),
        sources: parsed.sources.iter().map(Node::copied).collect(),
        bundle,
        text,
        earlier: Vec::new(),
        is_own: !root.pointer().starts_with("/components/schemas/"),
    };
    let form = json_form::of(&avro, root);
    let holder = root.parent().map(|_| Node::object(root.span, [("schema", form.clone())]));
    resolver.avro.json_forms.insert(root.clone(), (form.clone(), holder));
    resolver.avro.payloads.insert(form.clone(), Rc::new(avro));
    Ok(form)
}

/// Lets the newest of a contract's versions, which is the last, read the data of the others.
pub fn note_earlier(versions: &mut [Entry]) {
    let Some((newest, others)) = versions.split_last_mut().filter(|(_, others)| !others.is_empty()) else { return };
    let minor = |entry: &Entry| entry.routing.version.value.minor.unwrap_or(0);
    let earlier = others.iter().rev().filter_map(|own| Some((minor(own), own.encoding.avro.as_ref()?.text.clone())));
    if let Some(avro) = &mut newest.encoding.avro {
        Rc::make_mut(avro).earlier = earlier.collect();
    }
}

/// What a writer's schema may have, and a contract may not.
fn check(Parsed { schema, sources }: &Parsed<Node>) -> Result<(), Diagnostic> {
    const ALIAS: &str = "to read data that was written under this name, list it in `aliases`";
    for (ty, source) in schema.types.iter().zip(sources) {
        // A namespace is not checked: schemas in use have hyphens there, and several libraries allow them.
        if let Some(name) = &ty.name {
            check_name(name.simple(), source.get("name").unwrap_or(source), ALIAS)?;
        }
        let fields = match &ty.kind {
            Kind::Record(fields) => &fields[..],
            Kind::Union { branches, .. } if branches.is_empty() => {
                return Err(Diagnostic::error("a union needs a branch").at(source.span));
            }
            Kind::Enum { symbols, .. } if symbols.is_empty() => {
                return Err(Diagnostic::error("an enum needs a symbol").at(source.span));
            }
            Kind::Enum { symbols, .. } => {
                for (symbol, written) in symbols.iter().zip(source.items_of("symbols")) {
                    check_name(symbol, written, "a symbol that only another writer has is read as `Other`")?;
                }
                continue;
            }
            _ => continue,
        };
        for (field, written) in fields.iter().zip(source.items_of("fields")) {
            check_name(&field.name, written.get("name").unwrap_or(written), ALIAS)?;
            if field.default.as_ref().is_some_and(|default| schema.encode_default(field.ty, default).is_none()) {
                let message = format!("the default of `{}` is not a value of its type", field.name);
                let error = Diagnostic::error(message).at(written.get("default").unwrap_or(written).span);
                return Err(error.label(written.get("type").unwrap_or(written).span, "this type"));
            }
        }
    }
    Ok(())
}

/// Other languages' libraries and registries refuse a name that the specification forbids.
fn check_name(name: &str, written: &Node, help: &str) -> Result<(), Diagnostic> {
    if name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        return Ok(());
    }
    let error = Diagnostic::error(format!("`{}` is not a valid Avro name", name.escape_debug())).at(written.span);
    Err(error.help("a name has only ASCII letters, digits and `_`, and does not start with a digit").help(help))
}
