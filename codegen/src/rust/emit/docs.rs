//! A contract's prose as doc comments that stay text: no doctest, link or HTML comes of it.

use proc_macro2::TokenStream;
use quote::quote;

use crate::collections::Collect;
use crate::model::Notes;

/// Doc attributes for text that the generator wrote as Markdown.
pub fn markdown(text: &str) -> TokenStream {
    let lines = text.lines().map(|line| if line.is_empty() { String::new() } else { format!(" {line}") });
    quote!(#(#[doc = #lines])*)
}

/// The docs and the deprecation of an item. `facts` are paragraphs of Markdown to follow its description.
pub fn notes(notes: &Notes, facts: impl IntoIterator<Item = String>) -> TokenStream {
    let paragraphs = notes.description.as_deref().map(escaped).into_iter().chain(facts).collect_vec();
    let docs = markdown(&paragraphs.join("\n\n"));
    let deprecated = notes.deprecated.then(|| quote!(#[deprecated]));
    quote!(#docs #deprecated)
}

/// A contract's text as inline code.
pub fn code(text: &str) -> String {
    format!("`{}`", text.replace(|c: char| c == '`' || is_invisible(c), " "))
}

/// The same, cut short where it is long.
pub fn short_code(text: impl ToString) -> String {
    const LONGEST: usize = 100;
    let text = text.to_string();
    let cut = text.char_indices().nth(LONGEST).map(|(at, _)| format!("{}...", &text[..at]));
    code(if text.is_empty() { "\"\"" } else { cut.as_ref().unwrap_or(&text) })
}

/// Controls, and the direction marks that rustc refuses in comments.
pub fn is_invisible(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}')
}

/// Markdown that shows `text` as it is. Inline code and bullets keep their meaning.
pub fn escaped(text: &str) -> String {
    if text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" .,'".contains(&byte)) && !text.contains("  ") {
        return text.trim().to_owned();
    }
    let text = text.trim().replace("\r\n", "\n");
    text.split(['\n', '\r']).map(escaped_line).collect_vec().join("\n")
}

fn escaped_line(line: &str) -> String {
    // Four spaces would open a code block, which rustdoc runs.
    let line = line
        .split(|c: char| c.is_whitespace() || is_invisible(c))
        .filter(|word| !word.is_empty())
        .collect_vec()
        .join(" ");
    let has_plain_code = line.matches('`').count().is_multiple_of(2) && !line.contains("``");
    let pieces: Vec<_> = if has_plain_code { line.split('`').collect_vec() } else { vec![&line] };
    let piece = |(at, piece): (usize, &&str)| match at % 2 {
        0 => piece.split(' ').map(escaped_word).collect_vec().join(" "),
        _ => format!("`{piece}`"),
    };
    pieces.iter().enumerate().map(piece).collect()
}

fn escaped_word(word: &str) -> String {
    let url = word.find("https://").or(word.find("http://")).map(|start| {
        let rest = &word[start..];
        let end = rest.find(|c: char| !c.is_ascii_graphic() || "<>\"`\\[]()|".contains(c)).unwrap_or(rest.len());
        (start, start + rest[..end].trim_end_matches(['.', ',', ';', '!', '?', '\'']).len())
    });
    if let Some((start, end)) = url {
        return format!(
            "{}<{}>{}",
            escaped_word(&word[..start]),
            &word[start..end],
            escaped_symbols(&word[end..]).replace("://", "\\://")
        );
    }
    escaped_symbols(word)
}

fn escaped_symbols(word: &str) -> String {
    let mut escaped = String::new();
    for (at, c) in word.char_indices() {
        let is_emphasis = c == '_' && !word[..at].ends_with(char::is_alphanumeric);
        if is_emphasis || "\\`*[]<>#|~&".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

#[cfg(test)]
mod tests {
    #[test]
    fn prose_stays_text() {
        let text = "See [it] at https://a.example/b_c, as `Vec<u8>`.\r\n\r\n```\n    <b>\u{202e}\n- order_id";
        assert_eq!(
            super::escaped(text),
            "See \\[it\\] at <https://a.example/b_c>, as `Vec<u8>`.\n\n\\`\\`\\`\n\\<b\\>\n- order_id"
        );
    }
}
