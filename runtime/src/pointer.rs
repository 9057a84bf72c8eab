//! Finding values in JSON text without reading the rest.

use std::borrow::Cow;
use std::ops::Range;

use event_contracts_base::pointer::keys;
use jiter::Jiter;
use serde::de::IgnoredAny;
use smallvec::SmallVec;

/// The value at a JSON Pointer: a string's text, or any other value's JSON.
///
/// `None` if it is missing or null, or if the text before it is malformed.
pub(crate) fn text_at(json: &[u8], pointer: &str) -> Option<String> {
    match seek(json, pointer)? {
        [b'n', ..] => None,
        text @ [b'"', ..] => Jiter::new(text).known_str().ok().map(str::to_owned),
        other => str::from_utf8(split_value(other)?.0).ok().map(str::to_owned),
    }
}

/// Where the value at a JSON Pointer is written.
pub(crate) fn span_at(json: &[u8], pointer: &str) -> Option<Range<usize>> {
    let (value, rest) = split_value(seek(json, pointer)?)?;
    let end = json.len() - rest.len();
    Some(end - value.len()..end)
}

/// Each key of an object, with the JSON of its value. `None` if it is no object.
pub(crate) fn members(json: &[u8]) -> Option<Vec<(String, &[u8])>> {
    let (mut rest, mut members) = (json, Vec::new());
    while let (Some(key), text) = next_key(rest, members.is_empty())? {
        let value;
        (value, rest) = split_value(text.trim_ascii_start())?;
        members.push((decoded(key)?.into_owned(), value));
    }
    Some(members)
}

/// The text from the value at a JSON Pointer on.
fn seek<'j>(json: &'j [u8], pointer: &str) -> Option<&'j [u8]> {
    let mut text = json.trim_ascii_start();
    if pointer.is_empty() {
        return Some(text);
    }
    for key in keys(pointer) {
        let found = if text.starts_with(b"[") { item(text, key.parse().ok()?) } else { member(text, &key) };
        text = found?.trim_ascii_start();
    }
    Some(text)
}

fn member<'j>(object: &'j [u8], wanted: &str) -> Option<&'j [u8]> {
    let is_wanted = |key: &[u8]| {
        if key.contains(&b'\\') { decoded(key).is_some_and(|key| key == wanted) } else { key == wanted.as_bytes() }
    };
    let (mut key, mut value) = next_key(object, true)?;
    while !key.map(is_wanted)? {
        (key, value) = next_key(after_value(value)?, false)?;
    }
    Some(value)
}

fn item(array: &[u8], index: usize) -> Option<&[u8]> {
    (0..index).try_fold(&array[1..], |item, _| after_value(item)?.trim_ascii_start().strip_prefix(b","))
}

fn split_value(json: &[u8]) -> Option<(&[u8], &[u8])> {
    Some(json.split_at(json.len() - after_value(json)?.len()))
}

/// A key's text, from its bytes between the quotes. `None` if they are malformed.
#[inline]
pub(crate) fn decoded(key: &[u8]) -> Option<Cow<'_, str>> {
    if key.contains(&b'\\') {
        let quoted = [b"\"", key, b"\""].concat();
        return Jiter::new(&quoted).next_str().ok().map(|key| Cow::Owned(key.to_owned()));
    }
    str::from_utf8(key).ok().map(Cow::Borrowed)
}

/// What follows the first value. `None` if that is malformed.
pub(crate) fn after_value(json: &[u8]) -> Option<&[u8]> {
    let mut jiter = Jiter::new(json);
    if jiter.next_skip().is_ok() { Some(&json[jiter.current_index()..]) } else { after_rare_value(json) }
}

/// jiter does not skip all well-formed JSON: it stops at half a surrogate pair, and at deep nesting.
#[cold]
fn after_rare_value(json: &[u8]) -> Option<&[u8]> {
    let mut values = serde_json::Deserializer::from_slice(json).into_iter::<IgnoredAny>();
    values.next()?.ok().map(|_| &json[values.byte_offset()..])
}

/// The next key of an object as it stands in the text, unless the object ends, and what follows. `None` if it is malformed.
#[inline]
pub(crate) fn next_key(json: &[u8], is_first: bool) -> Option<(Option<&[u8]>, &[u8])> {
    let mut jiter = Jiter::new(json);
    let key = if is_first { jiter.next_object_bytes() } else { jiter.next_key_bytes() }.ok()?;
    // jiter lends it only until its next step.
    let key = key.map(|key| &json[key.as_ptr().addr() - json.as_ptr().addr()..][..key.len()]);
    Some((key, &json[jiter.current_index()..]))
}

/// Where the members of a document's root are, so that it is scanned at most once however many values are looked up.
pub(crate) struct MemberIndex<'j> {
    pub json: &'j [u8],
    /// The keys so far, each with the text from its value on.
    members: SmallVec<[(&'j [u8], &'j [u8]); 16]>,
    pub is_complete: bool,
    has_escapes: bool,
}

impl<'j> MemberIndex<'j> {
    pub fn new(json: &'j [u8]) -> Self {
        Self { json, members: SmallVec::new(), is_complete: false, has_escapes: false }
    }

    pub fn note(&mut self, key: &'j [u8], value: &'j [u8]) {
        self.has_escapes |= key.contains(&b'\\');
        self.note_plain(key, value);
    }

    #[inline(never)]
    pub fn note_plain(&mut self, key: &'j [u8], value: &'j [u8]) {
        self.members.push((key, value));
    }

    /// As [`text_at`].
    pub fn text_at(&mut self, pointer: &str) -> Option<String> {
        let end =
            pointer.bytes().skip(1).position(|byte| matches!(byte, b'/' | b'~')).map_or(pointer.len(), |at| at + 1);
        let (first, inside) = pointer.split_at(end);
        let Some(key) = first.strip_prefix('/').filter(|_| !inside.starts_with('~')) else {
            return text_at(self.json, pointer);
        };
        let value = self.value_of(key.as_bytes());
        if self.has_escapes || self.members.is_empty() { text_at(self.json, pointer) } else { text_at(value?, inside) }
    }

    fn value_of(&mut self, wanted: &[u8]) -> Option<&'j [u8]> {
        if let Some((_, value)) = self.members.iter().find(|(key, _)| *key == wanted) {
            return Some(value);
        }
        let mut has_tried_the_end = false;
        while !self.is_complete {
            if let Some((_, [b'{' | b'[', ..])) = self.members.last()
                && !std::mem::replace(&mut has_tried_the_end, true)
                && let Some(value) = among_last_members(self.json, wanted)
            {
                return Some(value);
            }
            let next = match self.members.last() {
                Some((_, value)) => after_value(value).and_then(|rest| next_key(rest, false)),
                None => next_key(self.json, true),
            };
            let Some((Some(key), value)) = next else { break };
            self.note(key, value);
            if key == wanted {
                return Some(value);
            }
        }
        self.is_complete = true;
        None
    }
}

/// Looks for a key after the root's last array or object, without skipping those. Gives the text from its value on.
///
/// The last bracket may be inside a string. What follows it then has an odd number of quotes, and does not parse.
fn among_last_members<'j>(json: &'j [u8], wanted: &[u8]) -> Option<&'j [u8]> {
    let json = json.trim_ascii_end();
    let bracket = json.strip_suffix(b"}")?.iter().rposition(|byte| matches!(byte, b'}' | b']'))?;
    let (mut rest, mut found) = (&json[bracket + 1..], None);
    loop {
        match next_key(rest, false)? {
            (Some(key), _) if key.contains(&b'\\') => return None,
            (Some(key), value) => (found, rest) = (found.or((key == wanted).then_some(value)), after_value(value)?),
            (None, after) => return found.filter(|_| after.is_empty()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{MemberIndex, span_at, text_at};

    #[test]
    fn a_pointer_finds_what_serde_json_does() {
        let json = r#" {"a": [ 1 , {"b/c": "x\n"}, [ ] ], "\u0064": 1.5, "e": null, "f": { }, "7": true} "#;
        let value: serde_json::Value = serde_json::from_str(json).unwrap();
        for pointer in
            ["", "/a", "/a/0", "/a/1/b~1c", "/a/2", "/a/2/0", "/a/3", "/a/x", "/d", "/d/0", "/e", "/f/g", "/7"]
        {
            let found = span_at(json.as_bytes(), pointer).map(|span| json[span].parse::<serde_json::Value>().unwrap());
            assert_eq!(found.as_ref(), value.pointer(pointer), "{pointer}");
        }
        let texts = ["/a/1/b~1c", "/d", "/e", "/a/2/0"].map(|pointer| text_at(json.as_bytes(), pointer));
        assert_eq!(texts, [Some("x\n".into()), Some("1.5".into()), None, None]);
    }

    #[test]
    fn an_index_finds_what_a_scan_from_the_start_does() {
        let pointers = ["/v", "/a", "/a/v", "/a/0", "/0", "/a~1b", "/none", "/v", ""];
        for json in [
            r#"{"v":1,"a":{"v":2}}"#,
            r#" { "a" : {"v": 2}, "a/b": true, "v": "x" } "#,
            r#"{"a":[{"v":2}],"b":{"v":3}}"#,
            r#"{"a":[1],"v":"x","b":"],",":0,":"v",":":2}"#,
            r#"{"a":[1],"v":"x","b":"},\"v\":2"}"#,
            r#"{"a":[1],"\u0076":"x"}"#,
            r#"{"a":["\ud800"],"v":null,"b":[]}"#,
            r#"[{"v":1}]"#,
            "{}",
            "",
        ] {
            for first in 0..pointers.len() {
                let mut index = MemberIndex::new(json.as_bytes());
                for pointer in pointers.iter().cycle().skip(first).take(pointers.len()) {
                    assert_eq!(index.text_at(pointer), text_at(json.as_bytes(), pointer), "{pointer} in {json}");
                }
            }
        }
    }
}
