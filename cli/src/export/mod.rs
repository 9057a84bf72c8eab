//! The contracts as one AsyncAPI 3 document.

mod avro;
mod dialect;
mod maker;
mod schemas;
mod x_event;

use std::collections::{BTreeMap, HashMap, HashSet};

use event_contracts_base::address::parameter_names;
use event_contracts_base::pointer;
use event_contracts_codegen::json::{Json, Spanned};
use event_contracts_codegen::model::protobuf::Protobuf;
use event_contracts_codegen::model::routing::{CORRELATION_ID, text_of};
use event_contracts_codegen::model::{Channel, ChannelMessage, Codec, Contract, Model, Parameter, Routing, Rule};

use self::maker::{Maker, fresh_key};
use self::schemas::Schemas;
pub use self::x_event::x_event;

pub struct Info {
    pub title: String,
    pub version: String,
}

/// `None` only for a project without contracts.
pub fn asyncapi(model: &Model, info: Info) -> Option<Spanned> {
    let make = Maker(model.contracts.first()?.declaration.span);
    let mut taken = HashSet::new();
    let key_of: HashMap<_, _> =
        model.contracts.iter().map(|each| (&each.routing.id, fresh_key(&each.routing.id, &mut taken))).collect();
    let routes = routes(model);

    let mut roots = Vec::new();
    for Contract { routing, encoding, payload, headers, .. } in &model.contracts {
        let parts =
            [("payload", Some(*payload).filter(|_| encoding.avro.is_none())), ("headers", *headers)].into_iter();
        roots.extend(parts.filter_map(|(name, part)| Some((message_part(&key_of[&routing.id], name), part?.schema?))));
    }
    for route in &routes {
        let ruled = route.parameters().filter(|each| each.rules.iter().any(|rule| !matches!(rule, Rule::OneOf(_))));
        roots.extend(ruled.filter_map(|each| Some((route.parameter_schema(&each.name), each.schema?))));
    }
    let schemas = Schemas::of(model, &roots, make);
    let messages = model.contracts.iter().map(|contract| {
        let key = &key_of[&contract.routing.id];
        (key, message(contract, model[contract.payload.root].notes.deprecated, key, &schemas, make))
    });

    let (mut channels, mut operations) = (Vec::new(), Vec::new());
    for route in &routes {
        let name = &route.name;
        for (action, is_sent) in [("send", true), ("receive", false)] {
            let carried = route.messages.iter().filter(|each| if is_sent { each.is_sent } else { each.is_received });
            let listed = carried.map(|each| make.reference(format!("#/channels/{name}/messages/{}", key_of[&each.id])));
            let operation = make.list(listed).and_then(|listed| {
                let channel = make.reference(format!("#/channels/{name}"));
                make.object([("action", make.text(action)), ("channel", channel), ("messages", Some(listed))])
            });
            operations.push((format!("{action}-{name}"), operation));
        }
        channels.push((name, channel(route, &key_of, &schemas, make)));
    }
    make.object([
        ("asyncapi", make.text("3.0.0")),
        ("info", make.object([("title", make.text(info.title)), ("version", make.text(info.version))])),
        ("defaultContentType", make.text("application/json")),
        ("channels", make.object(channels)),
        ("operations", make.object(operations)),
        ("components", make.object([("messages", make.object(messages)), ("schemas", schemas.shared.clone())])),
    ])
}

fn message_part(key: &str, part: &str) -> String {
    format!("#/components/messages/{key}/{part}")
}

fn message(contract: &Contract, is_deprecated: bool, key: &str, schemas: &Schemas, make: Maker) -> Option<Spanned> {
    let Contract { routing, encoding, description, examples, .. } = contract;

    let content_type =
        text_of(&encoding.content_type).or((encoding.codec != Codec::Json).then(|| encoding.codec.content_type()));
    // An Avro contract's examples are in its JSON form, which other tools do not know.
    let examples = examples.iter().filter(|example| encoding.avro.is_none() && !dialect::holds_reference(example));
    make.object([
        ("name", make.text(&routing.id)),
        ("contentType", content_type.and_then(|text| make.text(text))),
        ("correlationId", make.object([("location", correlation_location(routing).and_then(|text| make.text(text)))])),
        ("description", description.as_ref().and_then(|text| make.text(text))),
        ("deprecated", is_deprecated.then(|| Spanned::new(make.0, Json::Bool(true)))),
        ("x-event", Some(x_event(contract))),
        ("headers", schemas.at(&message_part(key, "headers"))),
        (
            "payload",
            schemas
                .at(&message_part(key, "payload"))
                .or_else(|| avro::payload(encoding.avro.as_ref()?, make))
                .or_else(|| protobuf_payload(encoding.protobuf.as_ref()?, make)),
        ),
        ("examples", make.list(examples.map(|example| make.object([("payload", Some(example.clone()))])))),
    ])
}

/// The whole file, with a mark on the message if there are others.
fn protobuf_payload(payload: &Protobuf, make: Maker) -> Option<Spanned> {
    let (file, mut text) = (payload.message.parent_file(), payload.file().text.clone());
    if file.messages().len() > 1 {
        let (before, after) = text.split_at_checked(payload.root().offset)?;
        let mark = if before.ends_with('\n') { "// @RootNode\n" } else { "\n// @RootNode\n" };
        text = [before, after].map(|part| part.replace("@RootNode", "")).join(mark);
    }
    let version = if file.file_descriptor_proto().syntax() == "proto3" { 3 } else { 2 };
    let format = format!("application/vnd.google.protobuf;version={version}");
    make.object([("schemaFormat", make.text(format)), ("schema", make.text(text.replace("\r\n", "\n")))])
}

fn correlation_location(routing: &Routing) -> Option<String> {
    let in_header = text_of(&routing.correlation_header).map(|name| format!("$message.header#{}", pointer::step(name)));
    in_header.or(routing.metadata_field(CORRELATION_ID).map(|place| format!("$message.payload#{}", place.value)))
}

/// A channel of the document.
struct Route<'a> {
    name: String,
    address: Option<&'a str>,
    messages: Vec<ChannelMessage>,
    /// `None` for a topic that only `x-event` states.
    declared: Option<&'a Channel>,
}

impl Route<'_> {
    fn parameters(&self) -> impl Iterator<Item = &Parameter> {
        self.declared.iter().flat_map(|channel| &channel.parameters)
    }

    /// The pointer to a parameter's schema. It is an extension, since AsyncAPI 3 has no schemas for parameters.
    fn parameter_schema(&self, name: &str) -> String {
        format!("#/channels/{}/parameters/{name}/x-schema", self.name)
    }
}

fn routes(model: &Model) -> Vec<Route<'_>> {
    let declared = model.channels.iter().map(|channel| Route {
        name: [&channel.document[..], std::slice::from_ref(&channel.name)].concat().join("-"),
        address: channel.address.as_deref(),
        messages: channel.messages.clone(),
        declared: Some(channel),
    });
    let mut routes: Vec<_> = declared.collect();
    let carried: HashSet<_> = routes.iter().flat_map(|route| &route.messages).map(|each| each.id.clone()).collect();
    let mut topics: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    for Contract { routing, .. } in model.contracts.iter().filter(|each| !carried.contains(&each.routing.id)) {
        if let Some(topic) = text_of(&routing.topic) {
            let message = ChannelMessage { id: routing.id.clone(), is_sent: true, ..ChannelMessage::default() };
            topics.entry(topic).or_default().push(message);
        }
    }
    let route = |(topic, messages)| Route { name: String::from(topic), address: Some(topic), messages, declared: None };
    routes.extend(topics.into_iter().map(route));
    let mut taken = HashSet::new();
    // A key that starts with `x-` would be read as an extension.
    routes.iter_mut().for_each(|route| route.name = fresh_key(route.name.trim_start_matches("x-"), &mut taken));
    routes
}

fn channel(route: &Route, key_of: &HashMap<&String, String>, schemas: &Schemas, make: Maker) -> Option<Spanned> {
    // An address may have no query or fragment, but a binding's topic may.
    let (address, topic) = if route.address.is_some_and(|text| text.contains(['?', '#'])) {
        (None, route.address)
    } else {
        (route.address, None)
    };
    let parameters = parameter_names(address.unwrap_or_default()).map(|name| {
        let rules = route.parameters().filter(|each| each.name == name).flat_map(|each| &each.rules);
        let values = rules.flat_map(|rule| if let Rule::OneOf(values) = rule { &values[..] } else { &[] });
        let listed = make.list(values.map(|value| make.text(value.as_str()?)));
        let parameter =
            make.object_or_empty([("enum", listed), ("x-schema", schemas.at(&route.parameter_schema(name)))]);
        (name, Some(parameter))
    });
    let messages = route.messages.iter().map(|message| &key_of[&message.id]);
    let description = route.declared.and_then(|channel| channel.description.as_ref());
    make.object([
        ("address", Some(Spanned::new(make.0, address.map_or(Json::Null, |text| Json::String(text.to_owned()))))),
        ("description", description.and_then(|text| make.text(text))),
        ("parameters", make.object(parameters)),
        ("bindings", make.object([("kafka", make.object([("topic", topic.and_then(|text| make.text(text)))]))])),
        ("messages", make.object(messages.map(|key| (key, make.reference(format!("#/components/messages/{key}")))))),
    ])
}
