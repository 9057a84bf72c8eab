//! Attributes to and from a record's headers.

use std::borrow::Cow;

use crate::wire::values::{Attribute, Attributes, Headers, Metadata, Names, is_same_name};

impl Headers {
    pub(super) fn from_attributes(names: Names, attributes: &Attributes<'_>) -> Self {
        let size = names.iter().fold(0, |size, (_, attribute)| size + attributes.get(*attribute).len());
        let mut headers = Self::with_capacity(names.len(), size);
        for (name, text) in attributes.named(names) {
            headers.append(name, Some(text.as_bytes()));
        }
        headers
    }
}

/// Fills in the attributes of two tables that the body has not stated, and keeps the other headers for a relay.
///
/// An attribute that is not text counts as another header. The transport's trace context wins over the body's.
#[inline]
pub(super) fn read_headers<'h>(
    headers: impl Iterator<Item = (&'h str, Option<&'h [u8]>)>,
    [names, more_names]: [Names; 2],
    metadata: &mut Metadata,
) {
    let (mut seen, mut traceparent, mut tracestate, mut baggage) = (0, "", Cow::from(""), Cow::from(""));
    let mut likely = 0;
    for (name, value) in headers {
        // First, since searching both tables for it in vain would double what framing costs.
        if metadata.origin.takes_id_header(name, value) {
            continue;
        }
        let named = find_attribute(names, name, &mut likely).or_else(|| find_attribute(more_names, name, &mut 0));
        // Most of the headers beside an envelope repeat what its body states.
        if named.is_some_and(|attribute| {
            seen & attribute.bit() == 0 && !is_trace(attribute) && metadata.get(attribute).is_some()
        }) {
            continue;
        }
        let Some((attribute, Ok(text))) = named.map(|named| (named, str::from_utf8(value.unwrap_or_default()))) else {
            metadata.origin.keep_header(name, value);
            continue;
        };
        match attribute {
            Attribute::Traceparent => traceparent = text,
            Attribute::Tracestate => extend_list(&mut tracestate, text),
            Attribute::Baggage => extend_list(&mut baggage, text),
            _ => {
                seen |= attribute.bit();
                metadata.set(attribute, text);
            }
        }
    }
    // W3C discards a `tracestate` that has no valid `traceparent`.
    if metadata.set_traceparent(traceparent) && !tracestate.is_empty() {
        metadata.set(Attribute::Tracestate, &tracestate);
    }
    if !baggage.is_empty() {
        metadata.set(Attribute::Baggage, &baggage);
    }
}

fn is_trace(attribute: Attribute) -> bool {
    matches!(attribute, Attribute::Traceparent | Attribute::Tracestate | Attribute::Baggage)
}

/// Headers mostly come in the order of their table, so the search starts after the one that was found last.
#[inline]
pub(super) fn find_attribute(names: Names, name: &str, likely: &mut usize) -> Option<Attribute> {
    let at = (*likely..names.len()).chain(0..*likely).find(|&at| is_same_name(names[at].0, name))?;
    *likely = at + 1;
    Some(names[at].1)
}

/// W3C lets a list be split over several headers of one name.
fn extend_list<'t>(list: &mut Cow<'t, str>, more: &'t str) {
    if list.is_empty() {
        *list = more.into();
    } else if !more.is_empty() {
        list.to_mut().extend([",", more]);
    }
}
