//! The names of the messages at the top of a registered `.proto` file. That is all that a reader needs of it.

use base64::Engine;
use prost::Message as _;

use crate::ContractInfo;

/// `contracts registry push` puts this comment before the contract's message. Some registries drop comments.
const MARK: &str = "// x-event:";

pub struct ProtoFile(pub Vec<Message>);

pub struct Message {
    pub full_name: String,
    /// The JSON of its `x-event`.
    pub x_event: Option<String>,
}

impl ProtoFile {
    /// The key of `Schema::compiled`: a file is the same for every contract that reads it.
    pub const READER: &ContractInfo = &ContractInfo::new("", "", 0, 0);

    /// A registry gives a file as text, or else as its descriptor in base64.
    pub fn of(text: &str) -> Self {
        let bytes = base64::prelude::BASE64_STANDARD.decode(text).ok();
        let (package, messages) = match bytes.and_then(|bytes| prost_types::FileDescriptorProto::decode(&*bytes).ok()) {
            Some(file) => {
                (file.package().to_owned(), file.message_type.iter().map(|own| (own.name().to_owned(), None)).collect())
            }
            None => scan(text),
        };
        let dot = if package.is_empty() { "" } else { "." };
        let message = |(name, x_event): (String, _)| Message { full_name: [&package, dot, &name].concat(), x_event };
        Self(messages.into_iter().map(message).collect())
    }

    /// The message that the schema was registered for: the marked one, or else the first.
    pub fn main_message(&self) -> Option<&Message> {
        self.0.iter().find(|message| message.x_event.is_some()).or(self.0.first())
    }
}

/// The package, and each message's name and `x-event`.
fn scan(mut text: &str) -> (String, Vec<(String, Option<String>)>) {
    let (mut package, mut messages, mut statement) = (String::new(), Vec::new(), Vec::new());
    let (mut depth, mut x_event) = (0_usize, None);
    while let Some(token) = next_token(&mut text) {
        match (token, &statement[..]) {
            _ if token.starts_with('/') => {
                x_event = token.strip_prefix(MARK).map(|json| json.trim().to_owned()).or(x_event);
                continue;
            }
            (";", ["package", parts @ ..]) if depth == 0 => package = parts.concat(),
            ("{", &["message", name]) if depth == 0 => messages.push((name.to_owned(), x_event.take())),
            (";" | "{" | "}", _) => {}
            _ => {
                statement.push(token);
                continue;
            }
        }
        depth = (depth + usize::from(token == "{")).saturating_sub(usize::from(token == "}"));
        (statement, x_event) = (Vec::new(), None);
    }
    (package, messages)
}

/// A comment, a string, a word, or any other one character.
fn next_token<'t>(text: &mut &'t str) -> Option<&'t str> {
    let rest = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let length = match rest.chars().next()? {
        _ if rest.starts_with("//") => rest.find('\n'),
        _ if rest.starts_with("/*") => rest[2..].find("*/").map(|at| at + 4),
        quote @ ('"' | '\'') => {
            let mut is_escaped = true;
            let closes = |c| {
                let was_escaped = is_escaped;
                is_escaped = !was_escaped && c == '\\';
                !was_escaped && c == quote
            };
            rest.find(closes).map(|at| at + 1)
        }
        first if is_word(first) => rest.find(|c| !is_word(c)),
        first => Some(first.len_utf8()),
    };
    let token;
    (token, *text) = rest.split_at(length.unwrap_or(rest.len()));
    Some(token)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_strings_and_nested_messages_are_no_messages() {
        let text = r#"syntax = "proto3"; /* message A { */ package a. b; option x = "\" message B {";
            enum E { message = 0; } // message C {
            message First { message Inner { string s = 1 [default = '}']; } }
            // x-event: {}
            message
              Second{}"#;
        let found = Vec::from_iter(ProtoFile::of(text).0.into_iter().map(|own| (own.full_name, own.x_event)));
        assert_eq!(found, [("a.b.First".into(), None), ("a.b.Second".into(), Some("{}".into()))]);
    }
}
