//! The fields by which a payload states its own event, version and metadata.

use std::collections::HashSet;

use event_contracts_base::{Version, pointer};
use heck::ToSnakeCase;

use crate::collections::{Collect, List};
use crate::input::naming;
use crate::input::references::{Resolver, Schema, local_reference};
use crate::input::source::Node;
use crate::model::Sourced;
use crate::model::routing::{AGGREGATE_ID, CORRELATION_ID, Constant, MESSAGE_ID};

/// Each list has the likeliest key first.
const TYPE_KEYS: [&str; 7] = ["eventtype", "messagetype", "detailtype", "eventname", "type", "event", "kind"];
const VERSION_KEYS: [&str; 5] = ["eventversion", "schemaversion", "messageversion", "dataversion", "version"];

/// Objects that describe the message. A `type` in any other is the event's only if it spells its name.
const METADATA_KEYS: [&str; 8] =
    ["meta", "metadata", "header", "headers", "envelope", "context", "event", "attributes"];

/// The headers that an envelope's other fields stand for.
const BESIDE_THE_ID: [(&str, &[&str]); 4] = [
    ("occurred-at", &["occurredat", "time", "timestamp"]),
    (AGGREGATE_ID, &["aggregateid", "partitionkey"]),
    (CORRELATION_ID, &["correlationid"]),
    ("causation-id", &["causationid"]),
];

type Metadata = Vec<(&'static str, Sourced<String>)>;

/// The guessed parts of a contract's routing.
#[derive(Default)]
pub struct OwnFields {
    pub type_field: Option<Sourced<Constant>>,
    pub wire_type: Option<Sourced<String>>,
    pub version_field: Option<Sourced<String>>,
    /// The one value of the version field, if it has one.
    pub version_constant: Option<Node>,
    pub metadata_fields: Metadata,
}

/// A field at the top of a payload, or one level down.
struct Field {
    holder: Option<String>,
    key: String,
    /// The key as [`plain`] gives it.
    word: String,
    schema: Schema,
}

/// Letters and digits only, in lower case.
fn plain(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

impl Field {
    fn new(holder: Option<&String>, (key, schema): (String, Schema)) -> Self {
        Self { holder: holder.cloned(), word: plain(&key), key, schema }
    }

    fn place(&self, why: &'static str) -> Sourced<String> {
        let pointer = self.holder.iter().chain([&self.key]).map(|key| pointer::step(key)).collect();
        Sourced::guessed(pointer, self.schema.node.span, why)
    }

    fn describes_the_message(&self) -> bool {
        self.holder.as_ref().is_none_or(|holder| METADATA_KEYS.contains(&&*plain(holder)))
    }
}

impl OwnFields {
    /// `stated` is the version that the path, the message or `x-event` gives.
    pub fn find(
        resolver: &mut Resolver,
        payload: Option<&Schema>,
        name: &str,
        stated: Option<&Sourced<Version>>,
    ) -> Self {
        let Some(payload) = payload else { return Self::default() };
        let (fields, name) = (fields(resolver, payload), plain(name.rsplit('.').next().unwrap_or_default()));
        let envelope = own_envelope(&fields);
        let event_type =
            event_type(resolver, &fields, &name).or_else(|| type_of_all_branches(resolver, payload, &name));
        let version = version(resolver, &fields).filter(|(field, value)| !is_another_version(field, value, stated));
        let (type_field, names_it) = event_type.unzip();
        let wire_type = type_field.as_ref().filter(|_| names_it == Some(true));
        Self {
            wire_type: wire_type.map(|field| field.with(field.value.value.clone())),
            type_field,
            version_field: version.as_ref().map(|(field, _)| field.place("the field is named like an event's version")),
            version_constant: version.and_then(|(_, value)| value),
            metadata_fields: envelope.unwrap_or_else(|| event_id(&fields)),
        }
    }

    /// Looks for a constant that spells a new name. One that was found under the old name stays.
    pub fn look_again(&mut self, resolver: &mut Resolver, payload: Option<&Schema>, name: &str) {
        if self.wire_type.is_none() {
            Self { type_field: self.type_field, wire_type: self.wire_type, .. } =
                Self::find(resolver, payload, name, None);
        }
    }
}

/// `Some` if a payload or one of its branches declares a field at `pointer`, with its one value if it has one.
pub fn field_at(resolver: &mut Resolver, payload: &Schema, pointer: &str) -> Option<Option<Node>> {
    let mut holders = vec![payload.clone()];
    for key in pointer::keys(pointer) {
        let whole = holders.iter().flat_map(|holder| parts(resolver, holder)).collect_vec();
        holders.push_all(whole.iter().flat_map(branches_of));
        let fields = holders.iter().flat_map(|holder| properties(resolver, holder));
        let mut seen = HashSet::new();
        holders = fields
            .filter(|(own, field)| *own == key && seen.insert(field.clone()))
            .map(|(_, field)| field)
            .collect_vec();
    }
    let values = holders.iter().filter_map(|field| only_value(resolver, field)).collect_vec();
    let only = values.first().filter(|first| values.iter().all(|other| other.to_value() == first.to_value()));
    (!holders.is_empty()).then(|| only.cloned())
}

fn branches_of(part: &Schema) -> Vec<Schema> {
    ["oneOf", "anyOf"].into_iter().flat_map(|keyword| part.node.items_of(keyword)).map(|own| part.to(own)).collect_vec()
}

fn fields(resolver: &mut Resolver, payload: &Schema) -> Vec<Field> {
    let mut found = Vec::new();
    for (key, schema) in properties(resolver, payload) {
        let inner = properties(resolver, &schema);
        found.push(Field::new(None, (key.clone(), schema)));
        found.push_all(inner.into_iter().map(|inner| Field::new(Some(&key), inner)));
    }
    found
}

/// The constant that tells the event from others, and whether its value is the event's type on the wire too.
fn event_type(resolver: &mut Resolver, fields: &[Field], name: &str) -> Option<(Sourced<Constant>, bool)> {
    let candidates = fields.iter().filter_map(|field| {
        let rank = TYPE_KEYS.iter().position(|key| *key == field.word)?;
        let node = only_value(resolver, &field.schema)?;
        let value = node.as_str()?;
        let spells_name = !name.is_empty() && plain(value).contains(name);
        let (why, names_it) = match field.word.as_str() {
            _ if spells_name => ("its one value spells the event's name", true),
            // A bare `event` or `kind` is often just data.
            "event" | "kind" => return None,
            _ if !field.describes_the_message() => return None,
            "type" if field.holder.is_some() || own_envelope(fields).is_some() => ("it is an envelope's `type`", true),
            "type" if reads_as_an_event(value) => ("its one value reads as an event's type", true),
            // `type: {enum: [card]}` says how something was paid, and will gain values.
            "type" if node.key().is_none() => return None,
            "type" => ("it is a constant called `type`", false),
            _ => ("the field is named like an event's type", true),
        };
        let place = field.place(why);
        let constant = place.with(Constant { pointer: place.value.clone(), value: value.to_owned() });
        Some(((!spells_name, field.holder.is_some(), rank), (constant, names_it)))
    });
    candidates.min_by_key(|(rank, _)| *rank).map(|(_, found)| found)
}

/// `com.example.sold`, `OrderPlaced` and `STOCK_EVENT` do. `card` and `prepaid` do not.
fn reads_as_an_event(text: &str) -> bool {
    const ENDINGS: [&str; 9] = ["ed", "event", "sent", "paid", "sold", "ought", "made", "done", "taken"];
    let ends_so = |word: &str| ENDINGS.iter().any(|ending| word.ends_with(ending));
    text.contains(['.', ':', '/']) || text.to_snake_case().split('_').skip(1).any(ends_so)
}

/// The constant that names the event in every branch of a union.
fn type_of_all_branches(resolver: &mut Resolver, payload: &Schema, name: &str) -> Option<(Sourced<Constant>, bool)> {
    let branches = parts(resolver, payload).iter().map(branches_of).find(|branches| !branches.is_empty())?;
    let mut found = branches.iter().map(|branch| {
        let fields = fields(resolver, branch);
        event_type(resolver, &fields, name)
    });
    let first = found.next()??;
    found.all(|other| other.is_some_and(|other| other.0.value == first.0.value)).then_some(first)
}

/// The field that holds the event's version, and its one value if it has one.
fn version<'f>(resolver: &mut Resolver, fields: &'f [Field]) -> Option<(&'f Field, Option<Node>)> {
    let candidates = fields.iter().filter_map(|field| {
        let rank = VERSION_KEYS.iter().position(|key| *key == field.word).filter(|_| field.describes_the_message())?;
        let value = only_value(resolver, &field.schema);
        let is_version = value.as_ref().and_then(Node::as_text).and_then(naming::version).is_some();
        // A free `version` counts an entity's edits.
        let is_free = value.is_none() && !matches!(&*field.word, "version" | "dataversion");
        (is_version || is_free).then_some(((!is_version, field.holder.is_some(), rank), (field, value)))
    });
    candidates.min_by_key(|(rank, _)| *rank).map(|(_, found)| found)
}

/// Whether a bare `version` is that of something else, such as a cloud's envelope format.
fn is_another_version(field: &Field, value: &Option<Node>, stated: Option<&Sourced<Version>>) -> bool {
    let own = value.as_ref().and_then(Node::as_text).and_then(naming::version);
    field.word == "version" && own.zip(stated).is_some_and(|(own, stated)| own.major != stated.value.major)
}

fn named<'f>(fields: &'f [Field], holder: Option<&String>, words: &[&str]) -> Option<&'f Field> {
    words.iter().find_map(|word| fields.iter().find(|field| field.word == *word && field.holder.as_ref() == holder))
}

/// The metadata of a payload that is plainly an envelope, or that holds one.
fn own_envelope(fields: &[Field]) -> Option<Metadata> {
    let holders = fields.iter().filter(|field| field.holder.is_none() && METADATA_KEYS[..5].contains(&&*field.word));
    [None].into_iter().chain(holders.map(|holder| Some(&holder.key))).find_map(|holder| {
        let find = |words: &[&str]| named(fields, holder, words);
        let id = match holder {
            Some(_) => find(&["eventid", "messageid"]).or_else(|| find(&TYPE_KEYS[..5]).and(find(&["id"]))),
            None => find(&["eventtype", "eventversion"])
                .and(find(&["eventid"]))
                .or_else(|| find(&["specversion"]).and(find(&["id"]))),
        }?;
        let beside = BESIDE_THE_ID.into_iter().filter_map(|(header, words)| Some((header, find(words)?)));
        let all = [(MESSAGE_ID, id)].into_iter().chain(beside);
        Some(all.map(|(header, field)| (header, field.place("the fields around it make an envelope"))).collect_vec())
    })
}

/// Outside an envelope, only `eventId` is taken. A `time` or an `aggregateId` there may be plain data.
fn event_id(fields: &[Field]) -> Metadata {
    let id = named(fields, None, &["eventid"]);
    Vec::from_iter(id.map(|field| (MESSAGE_ID, field.place("the field is named like an event's id"))))
}

fn only_value(resolver: &mut Resolver, schema: &Schema) -> Option<Node> {
    parts(resolver, schema).iter().find_map(|part| match (part.node.get("const"), part.node.items_of("enum")) {
        (Some(value), _) | (_, [value]) => Some(value.clone()),
        _ => None,
    })
}

/// The fields that allow one string or number.
pub(super) fn single_values(resolver: &mut Resolver, payload: &Schema) -> Vec<Sourced<Constant>> {
    let fields = properties(resolver, payload);
    let single = |(key, field): (String, Schema)| {
        let constant =
            Constant { pointer: pointer::step(&key), value: only_value(resolver, &field)?.as_text()?.to_owned() };
        Some(Sourced::guessed(constant, field.node.span, "another event of its topic has another value there"))
    };
    fields.into_iter().filter_map(single).collect_vec()
}

/// The schema and all that it takes in through `$ref` and `allOf`. Mistakes are left for the model to report.
fn parts(resolver: &mut Resolver, schema: &Schema) -> Vec<Schema> {
    if !schema.node.has("$ref") && !schema.node.has("allOf") {
        return vec![schema.clone()];
    }
    let (mut found, mut pending, mut seen) = (Vec::new(), vec![schema.clone()], HashSet::new());
    while let Some(part) = pending.pop() {
        if seen.insert(part.node.clone()) {
            let reference = local_reference(&part.node, "$ref");
            pending
                .extend(reference.and_then(|text| resolver.locate(&part.node, text).ok()).map(|node| part.to(&node)));
            if !resolver.hides_siblings(&part.node) {
                pending.push_all(part.node.items_of("allOf").iter().map(|node| part.to(node)));
                found.push(part);
            }
        }
    }
    found
}

fn properties(resolver: &mut Resolver, schema: &Schema) -> Vec<(String, Schema)> {
    let own = |part: &Schema| {
        part.node.members_of("properties").iter().map(|m| (m.key.clone(), part.to(&m.value))).collect_vec()
    };
    parts(resolver, schema).iter().flat_map(own).collect_vec()
}
