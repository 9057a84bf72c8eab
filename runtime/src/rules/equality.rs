//! Equality as JSON Schema has it: `1.0` is `1`, and the order of keys does not count.

use std::collections::{BinaryHeap, HashSet};

use super::{Node, Number, Subject, Tree};

/// Whether an array or an object is the value that `json` spells.
pub(super) fn is_json(value: Node<'_>, json: &str) -> bool {
    let Ok(stated) = serde_json::from_str(json) else { return false };
    let (mut own, mut other) = (Vec::new(), Vec::new());
    encode(value, &mut own);
    encode(Tree::of(&stated).root(), &mut other);
    own == other
}

/// The index of the first item that equals an earlier one.
pub(super) fn first_repeat(array: Node<'_>) -> Option<usize> {
    let (mut bytes, mut ends) = (Vec::with_capacity(256), Vec::with_capacity(array.len()));
    for item in array.children() {
        encode(item, &mut bytes);
        ends.push(bytes.len());
    }
    let (mut seen, mut start) = (HashSet::with_capacity(ends.len()), 0);
    for end in ends {
        if !seen.insert(&bytes[start..end]) {
            return Some(seen.len());
        }
        start = end;
    }
    None
}

/// Appends bytes that are the same just for equal values.
fn encode(value: Node<'_>, bytes: &mut Vec<u8>) {
    // UTF-8 has no such byte, and no value starts with it.
    const END: u8 = 0xff;
    let mut put = |kind, content: &[u8]| {
        bytes.push(kind);
        bytes.extend_from_slice(content);
    };
    match value.subject().rounded() {
        Subject::Bool(value) => put(b'b', &[value.into()]),
        Subject::Number(number) => match number.normalised() {
            Number::Int(whole) => put(b'i', &whole.to_le_bytes()),
            Number::Float(float) => put(b'f', &float.to_le_bytes()),
        },
        Subject::Str(text) => put(b's', text.as_bytes()),
        Subject::Whole(array) if array.is_array() => {
            bytes.push(b'[');
            for item in array.children() {
                encode(item, bytes);
            }
        }
        Subject::Whole(object) => {
            bytes.push(b'{');
            // A heap sorts with far less code to compile than a slice does.
            let (mut members, mut keys) = (object.children(), BinaryHeap::with_capacity(object.len()));
            while let Some((key, _)) = members.next_member() {
                keys.push((key.text(), key.position));
            }
            while let Some((_, key)) = keys.pop() {
                encode(object.at(key), bytes);
                encode(object.at(key + 1), bytes);
            }
        }
        _ => bytes.push(b'n'),
    }
    bytes.push(END);
}
