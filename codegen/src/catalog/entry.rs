//! One version of one event, with all that its sources say about it.

use super::identity::{self, Stated, Statement};
use super::{Library, Markers, Naming, Schema, Version};
use crate::source::Node;

/// One version of one event.
#[derive(Clone)]
pub struct Entry {
    /// `<name>.v<major>`.
    pub id: String,
    pub naming: Naming,
    pub version: Version,
    /// The schema file's root, or the AsyncAPI message.
    pub declaration: Node,
    /// The AsyncAPI message with its traits applied, also where a schema file is the declaration.
    pub message: Option<Node>,
    /// `None` for a message without one.
    pub payload: Option<Schema>,
    pub headers: Option<Schema>,
    /// The message's own, or else its document's default.
    pub content_type: Option<Node>,
    pub wire_type: Option<String>,
    /// Where a producer sends it, unless it must choose among `other_topics`.
    pub topic: Option<String>,
    /// The further addresses that it travels on.
    pub other_topics: Vec<String>,
    /// A JSON Pointer.
    pub partition_key: Option<Node>,
    pub markers: Markers,
    /// The header that an AsyncAPI message names for its correlation id.
    pub correlation_header: Option<String>,
    pub description: Option<String>,
    pub deprecated: bool,
    /// Sample payloads.
    pub examples: Vec<Node>,
}

impl Entry {
    /// `versions` are those that the path or the message state, beside `x-event` and the payload's own.
    pub(super) fn new(
        library: &mut Library,
        declaration: &Node,
        payload: Option<Schema>,
        naming: Naming,
        versions: Vec<Statement>,
    ) -> Self {
        // An AsyncAPI message may leave `x-event` to its payload.
        let in_payload = payload
            .as_ref()
            .filter(|payload| !declaration.has("x-event") && payload.node != *declaration)
            .and_then(|payload| library.dereference(&payload.node));
        let holder = in_payload.filter(|payload| payload.has("x-event"));
        let mut stated = Stated::read(holder.as_ref().unwrap_or(declaration), &mut library.report);
        let naming = stated.naming.unwrap_or(naming);
        let mut markers = payload.as_ref().map(|payload| Markers::find(library, payload, &naming)).unwrap_or_default();
        stated.versions.extend(versions);
        markers.version.take_if(|marker| stated.versions.first().is_some_and(|first| marker.is_unrelated_to(first)));
        let constant = markers.version.as_ref().and_then(|marker| marker.value.as_ref());
        stated
            .versions
            .extend(constant.and_then(|node| Statement::read(node, "the version constant", &mut library.report)));
        let version = identity::agreed_version(&stated.versions, &mut library.report);
        Self {
            id: format!("{}.v{}", naming.name(), version.major),
            naming,
            version,
            declaration: declaration.clone(),
            headers: None,
            wire_type: stated.wire_type.or(markers.type_constant().map(|(_, value)| value.to_owned())),
            topic: stated.topic,
            other_topics: Vec::new(),
            message: None,
            content_type: None,
            correlation_header: None,
            partition_key: stated.partition_key,
            description: ["description", "summary"].iter().find_map(|key| declaration.str_of(key)).map(str::to_owned),
            deprecated: declaration.flag("deprecated"),
            examples: payload.iter().flat_map(|payload| payload.node.items_of("examples")).cloned().collect(),
            payload,
            markers,
        }
    }

    pub fn partition_pointer(&self) -> Option<&str> {
        self.partition_key.as_ref()?.as_str()
    }

    /// The stated type, or else the name as in `Orders.OrderPlaced`.
    pub fn envelope_type(&self) -> String {
        let segments = self.naming.segments.iter().map(|segment| heck::AsUpperCamelCase(segment).to_string());
        self.wire_type.clone().unwrap_or_else(|| segments.collect::<Vec<_>>().join("."))
    }

    pub(super) fn of_file(library: &mut Library, root: &Node, naming: &Naming) -> Self {
        let start = root.span.file.span(root.span.start..root.span.start + 1);
        let versions = naming.versions.iter().map(|&version| Statement { version, span: start, by: identity::BY_PATH });
        Self::new(library, root, Some(Schema::new(root.clone())), naming.clone(), versions.collect())
    }
}
