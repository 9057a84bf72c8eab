//! The two ends of a pattern's translation that the libraries leave open.

use regex_syntax::hir::{Class, Hir, HirKind};

use crate::collections::Collect;

/// Escapes what JavaScript takes literally and a strict parser refuses (ECMA-262, Annex B):
/// the dash in `[\w-.]`, a brace that is no quantifier, and the backslash in `\<`.
pub fn strict(source: &str) -> String {
    let is_class_escape =
        |text: &str| text.strip_prefix('\\').is_some_and(|rest| rest.starts_with(['d', 'D', 's', 'S', 'w', 'W']));
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let (mut strict, mut in_class, mut previous) = (String::new(), false, "");
    let mut rest = source;
    while let Some(first) = rest.chars().next() {
        let escaped = rest[first.len_utf8()..].chars().next().filter(|_| first == '\\');
        let length = first.len_utf8() + escaped.map_or(0, char::len_utf8);
        let (token, after) = rest.split_at(length);
        let is_quantifier = || {
            let bounds = after.split_once('}').map_or("", |(bounds, _)| bounds);
            let (least, most) = bounds.split_once(',').unwrap_or((bounds, ""));
            is_number(least) && (most.is_empty() || is_number(most))
        };
        match (first, escaped) {
            ('\\', Some(c)) if c == '<' || c == '>' || !c.is_ascii() => strict.push(c),
            // Python's spelling of the end, which nobody writes to mean the letter.
            ('\\', Some('Z')) if !in_class => strict.push('$'),
            ('-', _) if in_class && (is_class_escape(previous) || is_class_escape(after)) => strict.push_str(r"\-"),
            ('{', _) if !in_class && !is_quantifier() && ![r"\p", r"\P", r"\u"].contains(&previous) => {
                strict.push_str(r"\{")
            }
            _ => strict.push_str(token),
        }
        in_class = (in_class || token == "[") && token != "]";
        (previous, rest) = (token, after);
    }
    strict
}

/// In regex-lite's syntax. `Hir`'s own `Display` turns `(?:a+)?` into the lazy `a+?`.
pub fn print(syntax: &Hir) -> String {
    let plain = |c: char| if c.is_ascii_alphanumeric() { c.to_string() } else { format!(r"\x{{{:X}}}", u32::from(c)) };
    match syntax.kind() {
        HirKind::Empty => String::new(),
        HirKind::Literal(text) => String::from_utf8_lossy(&text.0).chars().map(plain).collect(),
        HirKind::Class(Class::Unicode(class)) if !class.ranges().is_empty() => {
            format!(
                "[{}]",
                class
                    .iter()
                    .map(|range| format!("{}-{}", plain(range.start()), plain(range.end())))
                    .collect::<String>()
            )
        }
        // The empty class, which nothing matches.
        HirKind::Class(_) => r"\b\B".to_owned(),
        HirKind::Look(_) => syntax.to_string(),
        HirKind::Capture(group) => print(&group.sub),
        HirKind::Concat(parts) => parts.iter().map(print).collect(),
        HirKind::Alternation(choices) => format!("(?:{})", choices.iter().map(print).collect_vec().join("|")),
        HirKind::Repetition(repeat) => {
            format!(
                "(?:{}){{{},{}}}",
                print(&repeat.sub),
                repeat.min,
                repeat.max.map(|max| max.to_string()).unwrap_or_default()
            )
        }
    }
}
