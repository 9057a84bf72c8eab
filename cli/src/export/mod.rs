//! The contracts as one AsyncAPI 3 document.

mod dialect;
mod schemas;

use std::collections::{BTreeMap, HashMap, HashSet};

use event_contracts_codegen::catalog::{CORRELATION_ID, ChannelMessage, Entry, Parameter, parameter_names};
use event_contracts_codegen::model::{Channel, Contract, Model, Rule};
use event_contracts_codegen::project::Project;
use event_contracts_codegen::source::{Json, Member, Node, Span, pointer_step};

use self::schemas::Schemas;

pub struct Info {
    pub title: String,
    pub version: String,
}

/// Makes nodes, which keep their keys in order as `serde_json::Value` does not.
#[derive(Clone, Copy)]
struct Maker(Span);

impl Maker {
    fn text(self, text: impl Into<String>) -> Option<Node> {
        Some(Node::string(self.0, text))
    }

    /// `None` if there are no items.
    fn list(self, items: impl IntoIterator<Item = Option<Node>>) -> Option<Node> {
        let items: Vec<_> = items.into_iter().flatten().collect();
        (!items.is_empty()).then(|| Node::new(self.0, Json::Array(items)))
    }

    /// `None` if no key has a value.
    fn object(self, members: impl IntoIterator<Item = (impl Into<String>, Option<Node>)>) -> Option<Node> {
        let members: Vec<_> = members.into_iter().filter_map(|(key, value)| Some(Member::new(key, value?))).collect();
        (!members.is_empty()).then(|| Node::new(self.0, Json::Object(members)))
    }

    fn reference(self, pointer: impl Into<String>) -> Option<Node> {
        self.object([("$ref", self.text(pointer))])
    }
}

/// A key that AsyncAPI allows and that is not yet taken.
fn fresh_key(wanted: &str, taken: &mut HashSet<String>) -> String {
    let plain = wanted.replace(|c: char| !c.is_ascii_alphanumeric() && !"_-.".contains(c), "_");
    let key = if plain.is_empty() || taken.contains(&plain) {
        (taken.len()..).map(|number| format!("{plain}-{number}")).find(|key| !taken.contains(key)).unwrap_or(plain)
    } else {
        plain
    };
    taken.insert(key.clone());
    key
}

/// `None` only for a project without contracts.
pub fn asyncapi(project: &mut Project, info: Info) -> Option<Node> {
    let make = Maker(project.model.contracts.first()?.entry.declaration.span);
    let (model, mut taken) = (&project.model, HashSet::new());
    let key_of: HashMap<_, _> =
        model.contracts.iter().map(|each| (&each.entry.id, fresh_key(&each.entry.id, &mut taken))).collect();
    let routes = routes(model);

    let mut roots = Vec::new();
    for Contract { entry, .. } in &model.contracts {
        let parts = [("payload", &entry.payload), ("headers", &entry.headers)].into_iter();
        roots
            .extend(parts.filter_map(|(part, schema)| Some((message_part(&key_of[&entry.id], part), schema.clone()?))));
    }
    for route in &routes {
        let ruled = route.parameters().filter(|(_, rules)| rules.iter().any(|rule| !matches!(rule, Rule::OneOf(_))));
        roots.extend(ruled.filter_map(|(each, _)| Some((route.parameter_schema(&each.name), each.schema.clone()?))));
    }
    let schemas = Schemas::of(model, &mut project.library, roots, make);
    let messages = model.contracts.iter().map(|contract| {
        let key = &key_of[&contract.entry.id];
        (key, message(contract, model[contract.root].notes.deprecated, key, &schemas, make))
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

fn message(contract: &Contract, is_deprecated: bool, key: &str, schemas: &Schemas, make: Maker) -> Option<Node> {
    let Entry { id, naming, version, wire_type, topic, partition_key, description, examples, .. } = &contract.entry;
    let version = version.minor.map_or_else(|| version.major.to_string(), |_| version.to_string());
    let event = [
        ("name", make.text(naming.name())),
        ("version", make.text(version)),
        ("type", wire_type.as_ref().and_then(|text| make.text(text))),
        ("topic", topic.as_ref().and_then(|text| make.text(text))),
        ("partitionKey", partition_key.clone()),
    ];
    let examples = examples.iter().filter(|example| !dialect::holds_reference(example));
    make.object([
        ("name", make.text(id)),
        ("contentType", contract.entry.content_type.clone()),
        (
            "correlationId",
            make.object([("location", correlation_location(&contract.entry).and_then(|text| make.text(text)))]),
        ),
        ("description", description.as_ref().and_then(|text| make.text(text))),
        ("deprecated", is_deprecated.then(|| Node::new(make.0, Json::Bool(true)))),
        ("x-event", make.object(event)),
        ("headers", schemas.at(&message_part(key, "headers"))),
        ("payload", schemas.at(&message_part(key, "payload"))),
        ("examples", make.list(examples.map(|example| make.object([("payload", Some(example.clone()))])))),
    ])
}

fn correlation_location(entry: &Entry) -> Option<String> {
    let in_header = entry.correlation_header.as_ref().map(|name| format!("$message.header#{}", pointer_step(name)));
    let in_payload = entry.markers.metadata.iter().find(|(header, _)| *header == CORRELATION_ID);
    in_header.or(in_payload.map(|(_, pointer)| format!("$message.payload#{pointer}")))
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
    fn parameters(&self) -> impl Iterator<Item = (&Parameter, &Vec<Rule>)> {
        self.declared.iter().flat_map(|channel| channel.declared.parameters.iter().zip(&channel.parameters))
    }

    /// The pointer to the rules that AsyncAPI 3 has no place for.
    fn parameter_schema(&self, name: &str) -> String {
        format!("#/channels/{}/parameters/{name}/x-schema", self.name)
    }
}

fn routes(model: &Model) -> Vec<Route<'_>> {
    let declared = model.channels.iter().map(|channel| Route {
        name: [&channel.declared.document.segments[..], std::slice::from_ref(&channel.declared.name)]
            .concat()
            .join("-"),
        address: channel.declared.address.as_deref(),
        messages: channel.declared.messages.clone(),
        declared: Some(channel),
    });
    let mut routes: Vec<_> = declared.collect();
    let carried: HashSet<_> = routes.iter().flat_map(|route| &route.messages).map(|each| each.id.clone()).collect();
    let mut topics: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    for Contract { entry, .. } in model.contracts.iter().filter(|each| !carried.contains(&each.entry.id)) {
        if let Some(topic) = &entry.topic {
            let message = ChannelMessage { id: entry.id.clone(), is_sent: true, is_received: false };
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

fn channel(route: &Route, key_of: &HashMap<&String, String>, schemas: &Schemas, make: Maker) -> Option<Node> {
    // An address may have no query or fragment, but a binding's topic may.
    let (address, topic) = if route.address.is_some_and(|text| text.contains(['?', '#'])) {
        (None, route.address)
    } else {
        (route.address, None)
    };
    let parameters = parameter_names(address.unwrap_or_default()).map(|name| {
        let rules = route.parameters().filter(|(parameter, _)| parameter.name == name).flat_map(|(_, rules)| rules);
        let values = rules.flat_map(|rule| if let Rule::OneOf(values) = rule { &values[..] } else { &[] });
        let listed = make.list(values.map(|value| make.text(value.as_str()?)));
        let parameter = make.object([("enum", listed), ("x-schema", schemas.at(&route.parameter_schema(name)))]);
        (name, parameter.or_else(|| Some(Node::object(make.0, []))))
    });
    let messages = route.messages.iter().map(|message| &key_of[&message.id]);
    let description = route.declared.and_then(|channel| channel.declared.declaration.str_of("description"));
    make.object([
        ("address", Some(Node::new(make.0, address.map_or(Json::Null, |text| Json::String(text.to_owned()))))),
        ("description", description.and_then(|text| make.text(text))),
        ("parameters", make.object(parameters)),
        ("bindings", make.object([("kafka", make.object([("topic", topic.and_then(|text| make.text(text)))]))])),
        ("messages", make.object(messages.map(|key| (key, make.reference(format!("#/components/messages/{key}")))))),
    ])
}
