//! The fields by which a payload states its own event, version and metadata.

use std::collections::{BTreeMap, HashSet};

use super::identity::{BY_PATH, Naming, Statement, Version};
use super::library::{Library, Schema, local_reference};
use crate::source::{Node, pointer_step};

const TYPE_KEYS: [&str; 7] = ["eventtype", "messagetype", "detailtype", "eventname", "type", "event", "kind"];
const VERSION_KEYS: [&str; 5] = ["eventversion", "schemaversion", "messageversion", "dataversion", "version"];
/// Objects that describe the message. A `type` in any other is the event's only if it spells its name.
const METADATA_KEYS: [&str; 8] =
    ["meta", "metadata", "context", "header", "headers", "envelope", "event", "attributes"];
/// The headers that an envelope's other fields stand for.
const BESIDE_THE_ID: [(&str, &[&str]); 4] = [
    ("occurred-at", &["occurredat", "time", "timestamp"]),
    ("aggregate-id", &["aggregateid", "partitionkey"]),
    (CORRELATION_ID, &["correlationid"]),
    ("causation-id", &["causationid"]),
];
pub const CORRELATION_ID: &str = "correlation-id";

#[derive(Clone)]
pub struct Marker {
    /// One key, or two.
    pub path: Vec<String>,
    /// The field's one value. A version field may have none, or only a default.
    pub value: Option<Node>,
}

impl Marker {
    /// Whether this is a bare `version` of something else, such as a cloud's envelope format, and no
    /// mistake. Only a `const` that contradicts the file's own name is taken for one.
    pub fn is_unrelated_to(&self, stated: &Statement) -> bool {
        let Some((value, own)) = self.value.as_ref().and_then(|value| Some((value, Version::parse(value.as_text()?)?)))
        else {
            return false;
        };
        let is_mistake = stated.by == BY_PATH && own.major != 0 && value.key().is_some_and(|key| key == "const");
        self.path.last().is_some_and(|key| plain(key) == "version") && own.major != stated.version.major && !is_mistake
    }

    pub fn pointer(&self) -> String {
        self.path.iter().map(|key| pointer_step(key)).collect()
    }
}

#[derive(Clone, Default)]
pub struct Markers {
    pub event_type: Option<Marker>,
    pub version: Option<Marker>,
    /// The keys whose one value tells it from another message of its topic, with that value as text.
    pub tags: BTreeMap<String, String>,
    /// What the payload's own envelope states: the name of each header, and a pointer. The id comes first.
    pub metadata: Vec<(&'static str, String)>,
}

/// Letters and digits only, in lower case.
fn plain(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

impl Markers {
    /// The pointer to the constant that names the event, and its value.
    pub fn type_constant(&self) -> Option<(String, &str)> {
        let marker = self.event_type.as_ref()?;
        Some((marker.pointer(), marker.value.as_ref()?.as_str()?))
    }

    /// The pointer to each tag, and its value.
    pub fn tag_fields(&self) -> impl Iterator<Item = (String, &str)> {
        self.tags.iter().map(|(key, value)| (pointer_step(key), value.as_str()))
    }

    pub fn find(library: &mut Library, root: &Schema, naming: &Naming) -> Self {
        let mut markers = Self::among_fields(library, root, naming);
        if markers.event_type.is_none() {
            markers.event_type = type_of_all_branches(library, root, naming);
        }
        markers
    }

    fn among_fields(library: &mut Library, root: &Schema, naming: &Naming) -> Self {
        let name = plain(naming.segments.last().map_or("", String::as_str));
        let (mut types, mut versions) = (Vec::new(), Vec::new());
        let mut consider = |library: &mut Library, path: &[&String], schema: &Schema| {
            let key = plain(path[path.len() - 1]);
            let (as_type, as_version) =
                (TYPE_KEYS.iter().position(|k| *k == key), VERSION_KEYS.iter().position(|k| *k == key));
            if as_type.or(as_version).is_none() {
                return;
            }
            let value = only_value(library, schema);
            let text = value.as_ref().and_then(Node::as_str).map(plain);
            let in_metadata = path.len() == 1 || METADATA_KEYS.contains(&&*plain(path[0]));
            let spells_name = text.as_ref().is_some_and(|text| !name.is_empty() && text.contains(&name));
            let is_version = value.as_ref().and_then(Node::as_text).and_then(Version::parse).is_some();
            let marker = Marker { path: path.iter().map(|&key| key.clone()).collect(), value };
            // A bare `event` or `kind` is often just data, and a free `version` counts an entity's edits.
            if let Some(rank) = as_type.filter(|&rank| text.is_some() && (spells_name || (in_metadata && rank < 5))) {
                types.push(((!spells_name, path.len(), rank), marker));
            } else if let Some(rank) = as_version.filter(|_| {
                in_metadata && (is_version || (marker.value.is_none() && key != "version" && key != "dataversion"))
            }) {
                versions.push(((!is_version, path.len(), rank), marker));
            }
        };
        let outer = properties(library, root);
        let mut metadata = own_envelope(None, &outer);
        for (key, schema) in outer {
            consider(library, &[&key], &schema);
            let fields = properties(library, &schema);
            metadata = metadata.or_else(|| own_envelope(Some(&key), &fields));
            for (inner_key, inner) in fields {
                consider(library, &[&key, &inner_key], &inner);
            }
        }
        let best = |found: Vec<((bool, usize, usize), Marker)>| {
            found.into_iter().min_by_key(|(rank, _)| *rank).map(|(_, marker)| marker)
        };
        Self {
            event_type: best(types),
            version: best(versions),
            tags: BTreeMap::new(),
            metadata: metadata.unwrap_or_default(),
        }
    }
}

/// The constant that names the event in every branch of a union.
fn type_of_all_branches(library: &mut Library, root: &Schema, naming: &Naming) -> Option<Marker> {
    let branches_of = |part: &Schema| {
        let branches = ["oneOf", "anyOf"].into_iter().flat_map(|keyword| part.node.items_of(keyword));
        Vec::from_iter(branches.map(|branch| part.to(branch)))
    };
    let branches = parts(library, root).iter().map(branches_of).find(|branches| !branches.is_empty())?;
    let mut found = branches.iter().map(|branch| Markers::among_fields(library, branch, naming));
    let first = found.next()?;
    found.all(|other| other.type_constant() == first.type_constant()).then_some(first.event_type)?
}

/// The metadata among `fields`, if one is plainly the message's id. Deduplicating by that of a concert or a chat
/// message would lose events.
fn own_envelope(holder: Option<&String>, fields: &[(String, Schema)]) -> Option<Vec<(&'static str, String)>> {
    let find = |names: &[&str]| {
        names.iter().find_map(|name| fields.iter().map(|(key, _)| key).find(|key| plain(key) == *name))
    };
    let id = match holder {
        Some(holder) if ["meta", "metadata", "header", "headers", "envelope"].contains(&&*plain(holder)) => {
            find(&["eventid", "messageid"]).or_else(|| find(&TYPE_KEYS[..5]).and(find(&["id"])))
        }
        Some(_) => None,
        None => find(&["eventid"])
            .filter(|_| find(&["eventtype", "eventversion"]).is_some())
            .or_else(|| find(&["specversion"]).and(find(&["id"]))),
    }?;
    let beside = BESIDE_THE_ID.into_iter().filter_map(|(header, keys)| Some((header, find(keys)?)));
    let pointer = |key: &String| holder.into_iter().chain([key]).map(|key| pointer_step(key)).collect();
    Some([("message-id", id)].into_iter().chain(beside).map(|(header, key)| (header, pointer(key))).collect())
}

fn only_value(library: &mut Library, schema: &Schema) -> Option<Node> {
    parts(library, schema).iter().find_map(|part| match (part.node.get("const"), part.node.items_of("enum")) {
        (Some(value), _) | (_, [value]) => Some(value.clone()),
        _ => None,
    })
}

/// The fields that allow one string or number, each with that value as text.
pub(super) fn single_values(library: &mut Library, root: &Schema) -> Vec<(String, String)> {
    let fields = properties(library, root).into_iter();
    let single = |(key, field)| Some((key, only_value(library, &field)?.as_text()?.to_owned()));
    fields.filter_map(single).collect()
}

/// The schema and all that it takes in through `$ref` and `allOf`. Mistakes are left for the model to report.
fn parts(library: &mut Library, schema: &Schema) -> Vec<Schema> {
    if !schema.node.has("$ref") && !schema.node.has("allOf") {
        return vec![schema.clone()];
    }
    let (mut found, mut pending, mut seen) = (Vec::new(), vec![schema.clone()], HashSet::new());
    while let Some(part) = pending.pop() {
        if seen.insert(part.node.clone()) {
            let reference = local_reference(&part.node, "$ref");
            pending.extend(reference.and_then(|text| library.locate(&part.node, text).ok()).map(|node| part.to(&node)));
            if !library.hides_siblings(&part.node) {
                pending.extend(part.node.items_of("allOf").iter().map(|node| part.to(node)));
                found.push(part);
            }
        }
    }
    found
}

fn properties(library: &mut Library, schema: &Schema) -> Vec<(String, Schema)> {
    let own = |part: &Schema| {
        part.node.members_of("properties").iter().map(|m| (m.key.clone(), part.to(&m.value))).collect::<Vec<_>>()
    };
    parts(library, schema).iter().flat_map(own).collect()
}
