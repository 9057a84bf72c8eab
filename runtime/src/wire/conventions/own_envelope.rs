//! Payloads that hold their own id, time and correlation.

use event_contracts_base::pointer;

use super::names;
use crate::ContractInfo;
use crate::pointer::{MemberIndex, span_at};
use crate::wire::values::{Attribute, Encode, Metadata, Written, read_time};
use crate::write::write_json;

/// The attributes that a contract has a field for, each with a JSON Pointer to it.
fn fields(info: &ContractInfo) -> impl Iterator<Item = (Attribute, &'static str)> {
    let field = |&(header, pointer): &(&str, &'static str)| {
        names::HEADERS.iter().find(|(name, _)| *name == header).map(|&(_, attribute)| (attribute, pointer))
    };
    info.metadata_fields.iter().filter_map(field)
}

pub fn pointer_to(info: &ContractInfo, wanted: Attribute) -> Option<&'static str> {
    fields(info).find(|(attribute, _)| *attribute == wanted).map(|(_, pointer)| pointer)
}

/// What a payload states for an attribute.
pub fn stated(info: &ContractInfo, json: &[u8], attribute: Attribute) -> Option<String> {
    usable_text(&mut MemberIndex::new(json), attribute, pointer_to(info, attribute)?)
}

fn usable_text(body: &mut MemberIndex<'_>, attribute: Attribute, pointer: &str) -> Option<String> {
    let is_usable =
        |text: &String| if attribute == Attribute::Time { read_time(text).is_some() } else { !text.is_empty() };
    body.text_at(pointer).filter(is_usable)
}

/// Fills in what the headers lack. The payload's id is the dedupe key, unless a header names one.
pub(super) fn read(info: &ContractInfo, body: &mut MemberIndex<'_>, metadata: &mut Metadata) {
    for (attribute, pointer) in fields(info) {
        let is_missing = metadata.get(attribute).is_none();
        if !is_missing && attribute != Attribute::Id {
            continue;
        }
        let Some(text) = usable_text(body, attribute, pointer) else { continue };
        if is_missing {
            metadata.set(attribute, &text);
        } else if metadata.id() != Some(&text) {
            metadata.set(Attribute::PayloadId, &text);
            if metadata.get(Attribute::DedupeKey).is_none() {
                metadata.set(Attribute::DedupeKey, &text);
            }
        }
    }
}

/// The metadata as a payload's own envelope has it.
pub fn as_stated(metadata: &Metadata, Written(info, json): &Written) -> Metadata {
    let (mut merged, body) = (metadata.clone(), &mut MemberIndex::new(json));
    let has_key = metadata.aggregate_id().is_some() || info.partition_key.is_some();
    for (attribute, pointer) in fields(info).filter(|(attribute, _)| !(*attribute == Attribute::AggregateId && has_key))
    {
        let Some(text) = usable_text(body, attribute, pointer) else { continue };
        let received_id = metadata.get(Attribute::PayloadId);
        if attribute != Attribute::Id {
            merged.set(attribute, &text);
        } else if received_id != Some(&text) {
            merged.set_id(&text);
            // The key that the payload's earlier id gave would make this message pass as a repeat.
            if received_id.is_some() && received_id == metadata.get(Attribute::DedupeKey) {
                merged.set(Attribute::DedupeKey, "");
            }
        }
    }
    merged
}

/// Puts `text` into the payload's field for an attribute, if that is empty and its schema allows the value.
pub fn fill_in(written: &mut Written, payload: &dyn Encode, attribute: Attribute, text: &str) {
    let Written(info, json) = written;
    if let Some(pointer) = pointer_to(info, attribute).filter(|_| stated(info, json, attribute).is_none())
        && let Some(filled) = with_string(json, pointer, text).and_then(|edited| payload.rewrite(&edited))
    {
        *json = filled;
    }
}

/// Compact JSON with the member at `pointer` set. `None` if its parent is missing.
fn with_string(json: &[u8], pointer: &str, text: &str) -> Option<Vec<u8>> {
    let value = write_json(&text).ok()?;
    if let Some(span) = span_at(json, pointer) {
        return Some([&json[..span.start], &value, &json[span.end..]].concat());
    }
    let (parent, step) = pointer.rsplit_once('/')?;
    let (before, after) = json.split_at(span_at(json, parent)?.start + 1);
    let separator: &[u8] = if after.starts_with(b"}") { b"" } else { b"," };
    Some([before, &write_json(&pointer::key(step)).ok()?, b":", &value, separator, after].concat())
}
