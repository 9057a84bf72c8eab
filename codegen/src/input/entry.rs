//! One version of one event, and one channel, before their schemas are lowered.

use event_contracts_base::Version;

use super::guess::fields::{OwnFields, field_at};
use super::guess::files::payload_of;
use super::naming::Naming;
use super::overrides::Overrides;
use super::references::{Resolver, Schema};
use super::source::Node;
use super::x_event::{BY_NAME, BY_SETTINGS, Place, Stated, stated_version};
use crate::collections::Collect;
use crate::diagnostic::{Diagnostic, Report};
use crate::files::Span;
use crate::model::routing::{BY_PATH, Constant, MESSAGE_ID};
use crate::model::{Binding, Channel, Codec, Encoding, Routing, Source, Sourced};

const AS_MESSAGE: Source = Source::Stated("an AsyncAPI message");

/// One version of one event.
#[derive(Clone)]
pub struct Entry {
    pub routing: Routing,
    pub encoding: Encoding,
    /// The schema file's root, or the AsyncAPI message.
    pub declaration: Node,
    /// Why that is taken for an event.
    pub reason: Source,
    /// `None` for a message without one.
    pub payload: Option<Schema>,
    pub headers: Option<Schema>,
    pub bindings: Vec<Binding>,
    pub description: Option<String>,
    pub deprecated: bool,
    /// Sample payloads.
    pub examples: Vec<Node>,
    /// Its id before `contracts.toml` gave it another name or version.
    pub own_id: String,
    /// What `x-event` says. Once it is settled, what `contracts.toml` says too.
    pub(super) stated: Stated,
}

/// A channel whose parameters have no rules yet.
#[derive(Clone)]
pub struct ChannelEntry {
    pub channel: Channel,
    pub declaration: Node,
    /// The schema of each parameter.
    pub schemas: Vec<Option<Schema>>,
}

impl Entry {
    /// `name` and `versions` are what the path or the message says. `x-event`, the payload and the settings may say
    /// more. The rest of its routing waits for [`Entry::settle`].
    pub(super) fn new(
        resolver: &mut Resolver,
        overrides: &Overrides,
        declaration: &Node,
        payload: Option<Schema>,
        name: Sourced<String>,
        versions: Vec<Sourced<Version>>,
    ) -> Self {
        // An AsyncAPI message may leave `x-event` to its payload.
        let in_payload = payload
            .as_ref()
            .filter(|payload| !declaration.has("x-event") && payload.node != *declaration)
            .and_then(|payload| resolver.dereference(&payload.node));
        let holder = in_payload.filter(|payload| payload.has("x-event"));
        let stated = Stated::read(holder.as_ref().unwrap_or(declaration), &mut resolver.report);
        let name = stated.name.clone().unwrap_or(name);
        let mut versions = [stated.versions.clone(), versions].concat();

        let mut own = OwnFields::find(resolver, payload.as_ref(), &name.value, versions.first());
        let in_guessed = own.version_constant.as_ref().and_then(Node::as_text).and_then(super::naming::version);
        let major = versions.first().map(|first| first.value).or(in_guessed).unwrap_or(Version::FIRST).major;
        let own_id = format!("{}.v{major}", name.value);
        let outer = overrides.of(&[&own_id], &name.value, major);
        if let Some(first) = outer.versions.first() {
            versions.retain(|own| own.value.major == first.value.major);
            versions.splice(..0, outer.versions.iter().cloned());
        }
        if let Some(name) = &outer.name {
            own.look_again(resolver, payload.as_ref(), &name.value);
        }
        let name = outer.name.unwrap_or(name);

        let constant = match outer.version_field.as_ref().or(stated.version_field.as_ref()) {
            Some(place) => stated_field(resolver, payload.as_ref(), place).and_then(|(_, value)| value),
            None if !outer.versions.is_empty()
                && in_guessed.is_some_and(|own| own.major != versions[0].value.major) =>
            {
                own.version_field = None;
                None
            }
            None => own.version_constant.take(),
        };
        versions.extend(constant.and_then(|node| stated_version(&node, "the version constant", &mut resolver.report)));
        let version = agreed_version(&versions, &own_id, declaration.span, &mut resolver.report);
        Self {
            routing: Routing {
                id: format!("{}.v{}", name.value, version.value.major),
                name,
                version,
                wire_type: own.wire_type,
                other_types: Vec::new(),
                topic: None,
                other_topics: Vec::new(),
                partition_key: None,
                type_field: own.type_field,
                version_field: own.version_field,
                tag_fields: Vec::new(),
                metadata_fields: own.metadata_fields,
                absent_fields: Vec::new(),
                correlation_header: None,
            },
            encoding: encoding_of(resolver, payload.as_ref()),
            declaration: declaration.clone(),
            reason: AS_MESSAGE,
            headers: None,
            bindings: Vec::new(),
            description: ["description", "summary"].iter().find_map(|key| declaration.str_of(key)).map(str::to_owned),
            deprecated: declaration.flag("deprecated"),
            examples: payload.iter().flat_map(|payload| payload.node.items_of("examples")).cloned().collect_vec(),
            payload,
            own_id,
            stated,
        }
    }

    pub(super) fn of_file(
        resolver: &mut Resolver,
        overrides: &Overrides,
        root: &Node,
        naming: &Naming,
        reason: Source,
    ) -> Self {
        let start = Span { end: root.span.start + 1, ..root.span };
        let versions = naming.versions.iter().map(|&version| Sourced::stated(version, start, BY_PATH)).collect();
        let (name, payload) = (Sourced::stated(naming.name(), start, BY_PATH), payload_of(root));
        Self { reason, ..Self::new(resolver, overrides, payload, Some(Schema::new(payload.clone())), name, versions) }
    }

    /// Takes a Protobuf encoding, which no node of a payload can tell.
    pub(super) fn with(self, encoding: &Encoding) -> Self {
        if encoding.codec == Codec::Protobuf { Self { encoding: encoding.clone(), ..self } } else { self }
    }

    /// Puts what is stated over what was guessed, once every message that has this payload has been read.
    pub(super) fn settle(&mut self, resolver: &mut Resolver, overrides: &Overrides) {
        let Routing { id, name, .. } = &self.routing;
        let outer = overrides.of(&[&self.own_id, id], &name.value, self.routing.major());
        self.stated = outer.or(std::mem::take(&mut self.stated));
        self.apply_stated(resolver);
    }

    fn apply_stated(&mut self, resolver: &mut Resolver) {
        let Self { routing, stated, payload, .. } = self;
        let mut field = |place: &Place| stated_field(resolver, payload.as_ref(), place);
        if let Some(place) = &stated.version_field {
            routing.version_field = field(place).map(|(pointer, _)| pointer);
        }
        if let Some(place) = &stated.id_field {
            routing.metadata_fields.retain(|(header, _)| *header != MESSAGE_ID);
            routing.metadata_fields.splice(..0, field(place).map(|(pointer, _)| (MESSAGE_ID, pointer)));
        }
        if let Some(place) = &stated.type_field {
            let (pointer, value) = field(place).unzip();
            routing.wire_type = value.flatten().and_then(|value| Some(place.with(value.as_text()?.to_owned())));
            // A field that may hold any text holds the event's type.
            let value = routing.wire_type.as_ref().or(stated.wire_types.first()).unwrap_or(&routing.name).value.clone();
            routing.type_field = pointer.map(|pointer| place.with(Constant { pointer: pointer.value, value }));
        }
        if let Some((first, others)) = stated.wire_types.split_first() {
            (routing.wire_type, routing.other_types) = (Some(first.clone()), others.to_vec());
        }
        let places = [("type", &stated.type_field), ("version", &stated.version_field), ("id", &stated.id_field)];
        let absent =
            |(what, place): (_, &Option<Place>)| Some(place.as_ref().filter(|own| own.value.is_none())?.with(what));
        routing.absent_fields = places.into_iter().filter_map(absent).collect_vec();
        routing.topic = stated.topic.clone().or(routing.topic.take());
        routing.partition_key.clone_from(&stated.partition_key);
    }

    /// Whether an id or a glob matches it, before or after `contracts.toml` has renamed it.
    pub(crate) fn answers_to(&self, pattern: &str) -> bool {
        [&self.own_id, &self.routing.id].iter().any(|id| crate::select::matches(pattern, id))
    }

    /// Whether a schema file declares it, and not an AsyncAPI message.
    pub fn is_file(&self) -> bool {
        self.payload.as_ref().is_some_and(|payload| payload.node == self.declaration)
            || (self.encoding.codec == Codec::Protobuf && self.reason != AS_MESSAGE)
    }

    /// Takes the id of `other`, and its name unless each states its own.
    pub(crate) fn identify_with(&mut self, resolver: &mut Resolver, other: &Routing) {
        let routing = &mut self.routing;
        routing.id.clone_from(&other.id);
        if ![&routing.name, &other.name].into_iter().all(is_stated_name) {
            routing.name.value.clone_from(&other.name.value);
        }
        // Which constant names the event depends on the event's name.
        let own = OwnFields::find(resolver, self.payload.as_ref(), &routing.name.value, None);
        (routing.wire_type, routing.type_field) = (own.wire_type, own.type_field);
        self.apply_stated(resolver);
    }
}

#[cfg_attr(not(feature = "avro"), allow(unused_variables))]
fn encoding_of(resolver: &Resolver, payload: Option<&Schema>) -> Encoding {
    #[cfg(feature = "avro")]
    if let Some(avro) = payload.and_then(|payload| resolver.avro.payloads.get(&payload.node)) {
        return Encoding { codec: crate::model::Codec::Avro, avro: Some(avro.clone()), ..Encoding::default() };
    }
    Encoding::default()
}

/// Whether a name was chosen, and does not just follow from a path or a key.
pub(super) fn is_stated_name(name: &Sourced<String>) -> bool {
    [BY_NAME, BY_SETTINGS].map(Source::Stated).contains(&name.source)
}

/// The field at a stated place, and its one value if it has one. A place that holds no field is reported.
fn stated_field(
    resolver: &mut Resolver,
    payload: Option<&Schema>,
    place: &Place,
) -> Option<(Sourced<String>, Option<Node>)> {
    let pointer = place.value.as_ref()?;
    let found = payload.and_then(|payload| field_at(resolver, payload, pointer));
    if found.is_none() {
        let error = Diagnostic::error(format!("the payload has no field at `{pointer}`")).at(place.span);
        resolver.report.push(payload.iter().fold(error, |error, own| error.label(own.node.span, "this payload")));
    }
    Some((place.with(pointer.clone()), found?))
}

/// The fullest of the statements, the first among equals. They must agree on the major.
fn agreed_version(
    statements: &[Sourced<Version>],
    id: &str,
    declaration: Span,
    report: &mut Report,
) -> Sourced<Version> {
    let Some(first) = statements.first() else {
        return Sourced { value: Version::FIRST, span: declaration, source: Source::Default };
    };
    let agrees = |other: &Sourced<Version>| other.value.major == first.value.major;
    if let Some(other) = statements.iter().find(|other| !agrees(other)) {
        let says = |own: &Sourced<Version>| format!("{} says version {}", own.source.text(), own.value.major);
        let error = Diagnostic::error(match first.source == other.source {
            true => format!("{} in one part, but version {} in another", says(first), other.value.major),
            false => format!("{}, but {}", says(first), says(other)),
        });
        let error = error.label(other.span, says(other)).label(first.span, says(first));
        let error = error.help("make them agree; a new major version goes in a new file beside the old one");
        report.push(error.help(format!("or state `version` under `[contracts.\"{id}\"]` in contracts.toml")));
    }
    statements.iter().find(|other| other.value.minor.is_some() && agrees(other)).unwrap_or(first).clone()
}
