//! A JSON contract as one registered schema, and back.

use event_contracts::registry::internal::{DATA, ENVELOPE, json_record_name};
use event_contracts::wire::SchemaType;
use event_contracts_codegen::files::Files;
use event_contracts_codegen::input::source;
use event_contracts_codegen::json::{Json, Member, Spanned};
use event_contracts_codegen::model::schema::Strictness;
use event_contracts_codegen::model::{Contract, Model};
use serde_json::Value;

use super::rendered::Rendered;
use crate::export::x_event;
use crate::reader;

/// What stays at the root of an envelope.
const OUTER: [&str; 5] = ["$schema", "$id", "title", "x-event", "$defs"];

/// `None` for a message without a payload.
pub fn render(model: &Model, contract: &Contract, is_enveloped: bool) -> Option<Rendered> {
    let bundle = model.schemas.bundle(contract.payload.schema?, Strictness::Documented);
    let (span, record_name) = (bundle.span, json_record_name(reader::info(contract), bundle.str_of("title")));
    let mut root = match bundle.as_bool() {
        Some(false) => Spanned::object(span, [("not", Spanned::object(span, []))]),
        _ => bundle,
    };
    root = with(&root, "title", Spanned::string(span, &record_name));
    root = with(&root, "x-event", x_event(contract));
    if let Some(description) = contract.description.as_ref().filter(|_| !root.has("description")) {
        root = with(&root, "description", Spanned::string(span, description));
    }
    if model[contract.payload.root].notes.deprecated {
        root = with(&root, "deprecated", Spanned::new(span, Json::Bool(true)));
    }
    let text = if is_enveloped { enveloped(&root) } else { root }.to_json();
    Some(Rendered { schema_type: SchemaType::Json, text, as_written: None, record_name, references: Vec::new() })
}

/// The schema of a whole envelope, since other languages' readers validate the whole body.
fn enveloped(root: &Spanned) -> Spanned {
    let (span, root) = (root.span, retargeted(root, &|target| (target == "#").then(|| DATA.to_owned())));
    let (mut outer, inner): (Vec<_>, _) = root.members().iter().cloned().partition(|own| OUTER.contains(&&*own.key));
    outer.extend([
        Member::new(ENVELOPE, Spanned::new(span, Json::Bool(true))),
        Member::new("type", Spanned::string(span, "object")),
        Member::new("properties", Spanned::object(span, [("data", object(&root, inner))])),
    ]);
    object(&root, outer)
}

fn without_envelope(root: Spanned) -> Spanned {
    let Some(data) = root.at(&DATA[1..]).filter(|_| root.flag(ENVELOPE)) else { return root };
    let outer = root.members().iter().filter(|own| OUTER.contains(&&*own.key));
    retargeted(&object(&root, outer.chain(data.members()).cloned()), &|target| (target == DATA).then(|| "#".to_owned()))
}

/// Whether two texts are one schema. Servers may reorder keys.
pub fn is_same(a: &str, b: &str) -> bool {
    a == b || parse(a).ok().zip(parse(b).ok()).is_some_and(|(a, b)| a.to_value() == b.to_value())
}

fn parse(text: &str) -> Result<Spanned, String> {
    // serde_json checks the syntax and limits the nesting. The second parse keeps the order of the keys.
    serde_json::from_str::<Value>(text).map_err(|cause| format!("it is not JSON: {cause}"))?;
    let file = Files::default().add("registered.json".into(), String::new());
    source::json::parse(file, text).map(|root| root.copied()).map_err(|_| "it has a key twice".to_owned())
}

/// A registered schema as a file. `references` has the name of each, and its path from this file.
///
/// `event` has the defaults for `x-event`. It is `None` for a shared type.
pub fn file(text: &str, references: &[(&str, String)], event: Option<&[(&str, &str)]>) -> Result<String, String> {
    let retarget = |target: &str| {
        let (document, fragment) = target.split_at(target.find('#').unwrap_or(target.len()));
        // Either may be relative to the schema's `$id`.
        let ends_in = |long: &str, short: &str| long.ends_with(&format!("/{}", short.trim_start_matches(['.', '/'])));
        let is_like = |name: &str| !document.is_empty() && (ends_in(name, document) || ends_in(document, name));
        let exact = references.iter().find(|(name, _)| !document.is_empty() && name.trim_end_matches('#') == document);
        exact.or_else(|| references.iter().find(|(name, _)| is_like(name))).map(|(_, path)| format!("{path}{fragment}"))
    };
    let root = retargeted(&without_envelope(parse(text)?), &retarget);
    let root = match event {
        None if root.is_object() => object(&root, root.members().iter().filter(|own| own.key != "x-event").cloned()),
        Some(defaults) if root.as_bool() != Some(false) => {
            let own = root.get("x-event").cloned().unwrap_or_else(|| object(&root, []));
            let lacking = defaults.iter().filter(|(key, _)| !own.has(key));
            let added = lacking.map(|(key, value)| Member::new(*key, Spanned::string(root.span, *value)));
            with(&root, "x-event", object(&root, own.members().iter().cloned().chain(added)))
        }
        _ => root,
    };
    serde_json::to_string_pretty(&root).map(|text| text + "\n").map_err(|cause| cause.to_string())
}

fn object(beside: &Spanned, members: impl IntoIterator<Item = Member>) -> Spanned {
    Spanned::new(beside.span, Json::Object(members.into_iter().collect()))
}

/// A new key goes to the front, after `$schema`.
pub fn with(root: &Spanned, key: &str, value: Spanned) -> Spanned {
    let mut members = root.members().to_vec();
    match members.iter_mut().find(|own| own.key == key) {
        Some(own) => own.value = value,
        None => members.insert(members.iter().take_while(|own| own.key == "$schema").count(), Member::new(key, value)),
    }
    object(root, members)
}

/// A copy in which `retarget` may replace each `$ref` and each target of a discriminator.
fn retargeted(node: &Spanned, retarget: &dyn Fn(&str) -> Option<String>) -> Spanned {
    let target = |Member { key, value, .. }: &Member| {
        Member::new(
            key,
            value.as_str().and_then(retarget).map_or(value.clone(), |own| Spanned::string(value.span, own)),
        )
    };
    let member = |own: &Member| match (&*own.key, own.value.get("mapping")) {
        ("$ref", _) if own.value.as_str().is_some() => target(own),
        ("discriminator", Some(mapping)) if own.value.has("propertyName") => {
            Member::new(&own.key, with(&own.value, "mapping", object(mapping, mapping.members().iter().map(target))))
        }
        _ => Member::new(&own.key, retargeted(&own.value, retarget)),
    };
    match &node.json {
        Json::Object(members) => object(node, members.iter().map(member)),
        Json::Array(items) => Spanned::list(node.span, items.iter().map(|item| retargeted(item, retarget))),
        _ => node.clone(),
    }
}
