//! The content type that a payload is sent with.

use super::cloudevents;
use super::convention::Convention;
use crate::ContractInfo;
use crate::wire::values::{Attribute, Metadata};

/// The one that the message came with or that its contract declares, if that is true of what is written.
pub fn content_type<'a>(convention: Convention, info: &ContractInfo, metadata: &'a Metadata) -> &'a str {
    let received = metadata.get(Attribute::ContentType).filter(|_| metadata.origin.is_of_contract(info));
    // On a CloudEvent's data, that type would have readers look for a second event inside.
    let misleads = |text: &str| matches!(convention, Convention::CloudEvents(_)) && cloudevents::is_event_format(text);
    let is_true = |text: &&str| is_json(text) != info.is_binary() && !misleads(text);
    received.filter(is_true).or_else(|| info.content_type.filter(is_true)).unwrap_or(info.codec.content_type())
}

pub(super) fn is_json(content_type: &str) -> bool {
    let essence = content_type.split(';').next().unwrap_or_default().trim();
    essence.rsplit_once(['/', '+']).is_some_and(|(_, syntax)| syntax.eq_ignore_ascii_case("json"))
}

/// Whether it names a format that a contract may have instead of JSON.
pub(super) fn is_binary(content_type: &str) -> bool {
    let text = content_type.to_ascii_lowercase();
    !is_json(&text) && (text.contains("avro") || text.contains("proto"))
}
