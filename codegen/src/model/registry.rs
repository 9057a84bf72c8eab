//! What AsyncAPI's Kafka bindings say of a schema registry.

use super::contract::{Binding, Contract};

#[derive(Clone, PartialEq)]
pub struct RegistryServer {
    pub url: Option<String>,
    pub vendor: Option<String>,
}

impl RegistryServer {
    /// From a server's bindings.
    pub fn of(bindings: &[Binding]) -> Option<Self> {
        let url = kafka(bindings, "schemaRegistryUrl").and_then(|url| url.as_str()).map(str::to_owned);
        let vendor = word(bindings, "schemaRegistryVendor");
        (url.is_some() || vendor.is_some()).then_some(Self { url, vendor })
    }
}

fn kafka<'a>(bindings: &'a [Binding], key: &str) -> Option<&'a serde_json::Value> {
    bindings.iter().find(|own| own.path.strip_prefix("bindings.kafka.") == Some(key)).map(|own| &own.value)
}

/// The values are free text, so only their letters and digits count.
fn word(bindings: &[Binding], key: &str) -> Option<String> {
    let text = kafka(bindings, key).filter(|value| !value.is_null())?.to_string().to_ascii_lowercase();
    Some(text.chars().filter(char::is_ascii_alphanumeric).collect())
}

/// A name that the runtime has no framing or strategy for, so that it asks for one instead of guessing.
const UNKNOWN: &str = "unknown";

/// The name of the runtime's `Framing`.
pub fn framing(Contract { bindings, encoding, .. }: &Contract) -> Option<&'static str> {
    let [location, width] = ["schemaIdLocation", "schemaIdPayloadEncoding"].map(|key| word(bindings, key));
    let by_width = width.as_ref().filter(|own| own.starts_with("apicurio") || *own == "confluent");
    let vendor = by_width.or(encoding.registries.iter().find_map(|own| own.vendor.as_ref())).map_or("", |own| own);
    let is_apicurio = vendor.starts_with("apicurio");
    Some(match (location.as_deref(), width.as_deref()) {
        (Some("header" | "headers"), _) if is_apicurio => "apicurio-header",
        (Some("header" | "headers"), _) if !vendor.starts_with("ibm") => "confluent-header",
        (Some(place), _) if place != "payload" => UNKNOWN,
        (_, Some("8" | "apicuriolegacy")) => "apicurio-legacy",
        (_, None | Some("4" | "apicurionew")) if is_apicurio => "apicurio",
        (_, None | Some("16")) if vendor.contains("glue") || vendor == "aws" => "glue",
        (None, None) => return None,
        (_, None | Some("4" | "confluent")) => "confluent",
        _ => UNKNOWN,
    })
}

/// The name of the runtime's `SubjectStrategy`, from a class such as `TopicRecordNameStrategy` or `TopicIdStrategy`.
pub fn subject_strategy(contract: &Contract) -> Option<&'static str> {
    let class = word(&contract.bindings, "schemaLookupStrategy")?;
    let kind = ["strategy", "subjectname", "name", "id"].iter().fold(&*class, |rest, end| rest.trim_end_matches(end));
    let known = [("topicrecord", "topic-record"), ("record", "record"), ("topic", "topic")];
    Some(known.into_iter().find(|(end, _)| kind.ends_with(end)).map_or(UNKNOWN, |(_, name)| name))
}
