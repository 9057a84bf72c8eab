//! Which files are events, which are shared types, and which are not schemas at all.

use crate::input::naming::Naming;
use crate::input::references::Referral;
use crate::input::source::{Member, Node};
use crate::model::Source;
use crate::model::schema::keywords::{TYPES, constrains, holds, type_names};

/// How a file came to be read.
pub struct Use {
    /// Whether it was given as a source by itself.
    pub is_named: bool,
    /// Whether a table under `[contracts]` has its id.
    pub is_stated: bool,
    pub referred: Option<Referral>,
}

/// Why a file is taken for an event, or else why it is not.
pub fn role(root: &Node, naming: &Naming, Use { is_named, is_stated, referred }: Use) -> Result<Source, &'static str> {
    let is_schema = looks_like_schema(root);
    let has_only_keywords =
        || root.as_bool().is_some() || (root.is_object() && root.members().iter().all(|m| holds(&m.key).is_some()));
    match () {
        () if is_named && (is_schema || has_only_keywords()) => Ok(Source::Stated("its file is given as a source")),
        () if payload_of(root) != root => Ok(Source::Guessed("it is an EventBridge export")),
        () if !is_schema => Err(neighbouring_format(root).unwrap_or(if referred.is_some() {
            "a part of another document"
        } else {
            "not a schema"
        })),
        () if root.has("x-event") => Ok(Source::Stated("it has `x-event`")),
        () if is_stated => Ok(Source::Stated("contracts.toml has a table for it")),
        () if has_only_definitions(root) => Err("holds only definitions"),
        () if is_named_like_an_event(naming) => Ok(Source::Guessed("its path has a domain and a version")),
        () if is_shared(naming, referred) => {
            Err(if referred == Some(Referral::ToPart) { SHARED_PARTS } else { SHARED_TYPE })
        }
        () if tells_what_happened(naming) => Ok(Source::Guessed("its path has a version and a name in the past tense")),
        () => Ok(UNREFERRED),
    }
}

/// Whether references make a shared type of a file that has no domain.
pub fn is_shared(naming: &Naming, referred: Option<Referral>) -> bool {
    match referred {
        None => false,
        Some(Referral::ToPart) => naming.versions.is_empty(),
        Some(Referral::ToRoot) => !tells_what_happened(naming),
        Some(Referral::ByAsyncApi) => true,
    }
}

/// `order-placed.v1` and `sold.v1` do. `address.v1`, `feed.v1` and `shared/created.v1` do not.
fn tells_what_happened(naming: &Naming) -> bool {
    const IRREGULAR: [&str; 12] =
        ["sent", "paid", "sold", "bought", "made", "done", "taken", "built", "lost", "won", "held", "withdrawn"];
    let [name] = &naming.segments[..] else { return false };
    let is_past = |word: &str| {
        IRREGULAR.contains(&word)
            || (word.ends_with("ed") && !word.ends_with("eed") && !matches!(word, "shared" | "embed" | "red" | "bed"))
    };
    !naming.versions.is_empty() && name.rsplit('-').next().is_some_and(is_past)
}

/// The schema of a file's event: its root, but for an EventBridge export in OpenAPI.
pub fn payload_of(root: &Node) -> &Node {
    let schemas = root.at("/components/schemas").filter(|_| root.has("openapi"));
    let is_event = |schema: &&Node| schema.has("x-amazon-events-detail-type");
    schemas.and_then(|schemas| schemas.get("AWSEvent").or_else(|| schemas.children().find(is_event))).unwrap_or(root)
}

/// What to do with a file that describes messages, but not in a form that is read.
fn neighbouring_format(root: &Node) -> Option<&'static str> {
    let holds_json = |key| root.str_of(key).is_some_and(|text| text.trim_start().starts_with('{'));
    Some(match () {
        () if root.has("openapi") || root.has("swagger") => {
            "an OpenAPI document; for each event in it, add a file that holds only a `$ref` to its schema"
        }
        () if holds_json("schema") => "a schema registry's answer; save the schema itself, with `jq -r .schema`",
        () if holds_json("Content") => "an answer of `aws schemas`; save the schema itself, with `jq -r .Content`",
        () if root.has("fields") && root.str_of("type") == Some("record") => {
            "an Avro schema; give it the extension `.avsc`"
        }
        () if root.has("fields") && root.str_of("type") == Some("struct") => {
            "a Kafka Connect or Spark schema; export it as JSON Schema, as Connect's JsonSchemaConverter does"
        }
        () => return None,
    })
}

pub const SHARED_TYPE: &str = "a shared type";
/// No contract has the schema at the top of such a file, so it may well be an event.
pub const SHARED_PARTS: &str = "shared types, since other files refer to parts of it";

/// The one reason that depends on the other files.
pub const UNREFERRED: Source = Source::Guessed("no other file refers to it");

pub fn is_named_like_an_event(naming: &Naming) -> bool {
    const SHARED: [&str; 10] = [
        "shared",
        "common",
        "defs",
        "definitions",
        "fragment",
        "fragments",
        "types",
        "schemas",
        "components",
        "models",
    ];
    matches!(&naming.segments[..], [domain, _, ..] if !SHARED.contains(&domain.as_str())) && !naming.versions.is_empty()
}

fn has_only_definitions(root: &Node) -> bool {
    let says_more = |member: &Member| constrains(&member.key) && member.key != "type";
    (root.has("$defs") || root.has("definitions")) && !root.members().iter().any(says_more)
}

/// Whether a document is a schema and not, say, an example message. `$schema` is often missing.
pub fn looks_like_schema(root: &Node) -> bool {
    let all_schemas = |node: &Node| node.children().next().is_some() && node.children().all(Node::is_object);
    let is_keyword = |member: &Member| holds(&member.key).is_some() || member.key.starts_with("x-");
    let has_type = root.get("type").is_some_and(|value| type_names(value).all(|name| TYPES.contains(&name)));
    // A message may have a `type` and `properties` of its own.
    let is_message = root.str_of("type").is_some() && !has_type && !root.members().iter().all(is_keyword);
    root.str_of("$schema").is_some_and(|uri| uri.contains("json-schema.org") || uri.contains("self-desc"))
        || root.has("x-event")
        || (!is_message
            && ["properties", "allOf", "anyOf", "oneOf", "$defs", "definitions"]
                .iter()
                .any(|key| root.get(key).is_some_and(all_schemas)))
        || (has_type && ["properties", "required", "items"].iter().any(|key| root.has(key)))
        || ((has_type || root.has("$ref") || root.has("enum") || root.has("properties"))
            && root.members().iter().all(is_keyword))
}
