//! A JSON contract as one registered schema, and back.

use event_contracts::registry::internal::{DATA, ENVELOPE};
use event_contracts_codegen::files::Files;
use event_contracts_codegen::input::source;
use event_contracts_codegen::json::{Json, Member, Spanned};
use event_contracts_codegen::model::routing::{MESSAGE_ID, text_of};
use event_contracts_codegen::model::schema::{SchemaId, Strictness};
use event_contracts_codegen::model::{Contract, Model, Routing, Source, Sourced};
use serde_json::Value;

use crate::compatibility::in_full;

/// What stays at the root of an envelope.
const OUTER: [&str; 5] = ["$schema", "$id", "title", "x-event", "$defs"];

/// The schema, and its record name, which `name_record` makes from its title.
pub fn render(
    model: &Model,
    (contract, schema): (&Contract, SchemaId),
    is_enveloped: bool,
    name_record: impl FnOnce(Option<&str>) -> String,
) -> (String, String) {
    let bundle = model.schemas.bundle(schema, Strictness::Documented);
    let (span, record_name) = (bundle.span, name_record(bundle.str_of("title")));
    let mut root = match bundle.as_bool() {
        Some(false) => Spanned::object(span, [("not", Spanned::object(span, []))]),
        _ => bundle,
    };
    root = with(&root, "title", Spanned::string(span, &record_name));
    root = with(&root, "x-event", x_event(&contract.routing, &root));
    if let Some(description) = contract.description.as_ref().filter(|_| !root.has("description")) {
        root = with(&root, "description", Spanned::string(span, description));
    }
    if model[contract.payload.root].notes.deprecated {
        root = with(&root, "deprecated", Spanned::new(span, Json::Bool(true)));
    }
    (if is_enveloped { enveloped(&root) } else { root }.to_json(), record_name)
}

/// All that the file's path, its AsyncAPI message and `contracts.toml` said of it.
pub fn x_event(routing: &Routing, root: &Spanned) -> Spanned {
    let (span, version) = (root.span, routing.version.value);
    let text = |text: &str| Spanned::string(span, text);
    // A contract that states no minor need not raise one.
    let version = if version.minor.is_some() { in_full(version) } else { version.major.to_string() };
    let types = match &Vec::from_iter(routing.wire_types())[..] {
        [] => None,
        [only] => Some(text(only)),
        all => Some(Spanned::list(span, all.iter().map(|own| text(own)))),
    };
    let place = |what: &str, pointer: Option<Sourced<String>>| {
        let is_absent = routing.absent_fields.iter().any(|absent| absent.value == what);
        let stated = pointer.filter(|own| matches!(own.source, Source::Stated(_))).map(|own| text(&own.value));
        stated.or(is_absent.then(|| Spanned::new(span, Json::Bool(false))))
    };
    let members = [
        ("name", Some(text(&routing.name.value))),
        ("version", Some(text(&version))),
        ("type", types),
        ("topic", text_of(&routing.topic).map(text)),
        ("partitionKey", text_of(&routing.partition_key).map(text)),
        ("typeField", place("type", routing.type_field.as_ref().map(|own| own.with(own.value.pointer.clone())))),
        ("versionField", place("version", routing.version_field.clone())),
        ("idField", place("id", routing.metadata_field(MESSAGE_ID).cloned())),
    ];
    object(root, members.into_iter().filter_map(|(key, value)| Some(Member::new(key, value?))))
}

/// Other languages' readers hold the whole body to the schema of its id.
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
    // This one has a limit on nesting. The other keeps the order of keys.
    serde_json::from_str::<Value>(text).map_err(|cause| format!("it is not JSON: {cause}"))?;
    let file = Files::default().add("registered.json".into(), String::new());
    source::json::parse(file, text).map(|root| root.copied()).map_err(|_| "it has a key twice".to_owned())
}

/// A registered schema as a file. `references` has the name of each, and its path from this file.
///
/// `event` is what `x-event` should say where it is silent, or `None` for a shared type.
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

/// The same with each `$ref`, and each target of a discriminator, that `retarget` has another for.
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
