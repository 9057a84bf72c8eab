//! The ways in which messages and destinations spell an event's name.

use crate::ContractInfo;

/// How well a message's type names a contract. The closest wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Closeness {
    /// The contract's `x-event.type`, to the letter.
    Stated,
    Name,
    /// Either, but for letter case, hyphens and underscores.
    Loose,
}

/// `base` is `text` without its major.
pub(super) fn closeness(info: &ContractInfo, text: &str, base: &str) -> Option<Closeness> {
    let is_like = |own: &str| folded(own).eq(folded(base));
    if info.wire_type == Some(text) {
        Some(Closeness::Stated)
    } else if info.name == base || info.envelope_type == base {
        Some(Closeness::Name)
    } else {
        (is_like(info.name) || info.wire_type.is_some_and(|own| is_like(split_major(own).0)))
            .then_some(Closeness::Loose)
    }
}

fn folded(text: &str) -> impl Iterator<Item = u8> {
    text.bytes().filter(|byte| !matches!(byte, b'-' | b'_')).map(|byte| byte.to_ascii_lowercase())
}

/// The same for all the spellings of one name.
pub(super) fn fingerprint(base: &str) -> u64 {
    folded(base).fold(0, |hash: u64, byte| hash.wrapping_mul(31).wrapping_add(byte.into()))
}

/// Splits a final `.v2` from a type.
pub(super) fn split_major(text: &str) -> (&str, Option<u32>) {
    let head = text.trim_end_matches(|c: char| c.is_ascii_digit());
    match head.as_bytes() {
        [.., b'.', b'v' | b'V'] => {
            text[head.len()..].parse().map_or((text, None), |major| (&head[..head.len() - 2], Some(major)))
        }
        _ => (text, None),
    }
}

pub(super) fn has_parameters(address: &str) -> bool {
    address.split_once('{').is_some_and(|(_, rest)| rest.contains('}'))
}

/// How a destination is one of a contract's topics. The first wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Route {
    Literal,
    /// With its parameters filled in.
    Filled,
    Elsewhere,
}

pub(super) fn route(info: &ContractInfo, destination: &str) -> Route {
    if info.topics().any(|topic| topic == destination) {
        Route::Literal
    } else if info.topics().any(|topic| fills(topic, destination)) {
        Route::Filled
    } else {
        Route::Elsewhere
    }
}

fn fills(topic: &str, destination: &str) -> bool {
    let (Some((first, _)), Some((head, last))) = (topic.split_once('{'), topic.rsplit_once('}')) else {
        return false;
    };
    let mut fixed = head.split(['{', '}']).step_by(2).skip(1);
    let middle = destination.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    middle.and_then(|middle| fixed.try_fold(middle, |rest, part| Some(rest.split_once(part)?.1))).is_some()
}
