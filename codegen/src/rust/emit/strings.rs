//! String literals that stay readable, however long their text is.

use std::fmt::Write;

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::docs;

const LINE_WIDTH: usize = 100;

/// A string literal, raw where that spares escaping JSON's quotes.
pub fn text_literal(text: &str) -> Literal {
    let is_plain = text.contains('"')
        && !text.contains("\"##")
        && (text.is_ascii() && !text.contains('\r') || !text.contains(docs::is_invisible));
    is_plain.then(|| format!("r##\"{text}\"##").parse().ok()).flatten().unwrap_or_else(|| Literal::string(text))
}

/// Compact JSON, with a line of source for each member that is an object, so that an edit changes few lines.
pub fn json_literal(json: &str) -> TokenStream {
    let (mut lines, mut line_start, mut member_start) = (Vec::new(), 0, 0);
    let (mut in_string, mut is_escaped) = (false, false);
    for (at, &byte) in json.as_bytes().iter().enumerate() {
        let opens_object = byte == b'{' && matches!(json.as_bytes()[..at], [.., b':']);
        if !in_string && member_start > line_start && (opens_object || at - line_start > LINE_WIDTH) {
            lines.push(text_literal(&json[line_start..member_start]));
            line_start = member_start;
        }
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = true,
            b'"' => in_string = !in_string,
            b'{' | b'[' | b',' if !in_string => member_start = at + 1,
            _ => {}
        }
    }
    lines.push(text_literal(&json[line_start..]));
    quote!(concat!(#(#lines),*))
}

pub fn bytes_literal(bytes: &[u8]) -> Literal {
    let mut text = String::from("b\"");
    for line in bytes.chunks(LINE_WIDTH / 4) {
        text.push_str("\\\n    ");
        // Writing to a string cannot fail.
        line.iter().for_each(|byte| write!(text, "\\x{byte:02x}").unwrap_or_default());
    }
    (text + "\"").parse().unwrap_or_else(|_| Literal::byte_string(bytes))
}
