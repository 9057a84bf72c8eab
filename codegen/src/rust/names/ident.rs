//! Rust identifiers from any text.
//!
//! They are ASCII, since rustc's lints on confusable scripts cannot be allowed for one module.

use std::collections::HashSet;

use heck::{ToSnakeCase, ToUpperCamelCase};

use crate::collections::Collect;

/// It matches bytes, since that is quick even in a build script.
#[rustfmt::skip]
pub fn is_keyword(name: &str) -> bool {
    matches!(name.as_bytes(),
        b"abstract" | b"as" | b"async" | b"await" | b"become" | b"box" | b"break" | b"const"
        | b"continue" | b"do" | b"dyn" | b"else" | b"enum" | b"extern" | b"false" | b"final" | b"fn"
        | b"for" | b"gen" | b"if" | b"impl" | b"in" | b"let" | b"loop" | b"macro" | b"match" | b"mod"
        | b"move" | b"mut" | b"override" | b"priv" | b"pub" | b"ref" | b"return" | b"static" | b"struct"
        | b"trait" | b"true" | b"try" | b"type" | b"typeof" | b"unsafe" | b"unsized" | b"use"
        | b"virtual" | b"where" | b"while" | b"yield"
    )
}

/// Names that generated code uses unqualified, or that cannot be raw identifiers.
const TAKEN_TYPES: [&str; 15] = [
    "Self", "Option", "Some", "None", "Result", "Ok", "Err", "String", "Vec", "Box", "Default", "From", "TryFrom",
    "Debug", "Clone",
];
const TAKEN_LOWER: [&str; 3] = ["self", "super", "crate"];
const TAKEN_MODULES: [&str; 11] =
    ["event_contracts", "serde", "std", "core", "str", "bool", "i64", "u64", "f64", "u8", "usize"];

#[derive(Clone, Copy, PartialEq)]
pub enum Case {
    Field,
    Module,
    Type,
    Variant,
}

fn symbol(c: char) -> Option<&'static str> {
    const NAMES: [(char, &str); 33] = [
        ('<', "lt"),
        ('>', "gt"),
        ('=', "eq"),
        ('!', "not"),
        ('+', "plus"),
        ('-', "minus"),
        ('*', "star"),
        ('/', "slash"),
        ('\\', "backslash"),
        ('%', "percent"),
        ('&', "and"),
        ('|', "or"),
        ('^', "caret"),
        ('~', "tilde"),
        ('@', "at"),
        ('#', "hash"),
        ('$', "dollar"),
        ('?', "question"),
        ('.', "dot"),
        (',', "comma"),
        (':', "colon"),
        (';', "semicolon"),
        ('_', "underscore"),
        (' ', "space"),
        ('\'', "apostrophe"),
        ('"', "quote"),
        ('`', "backtick"),
        ('(', "lparen"),
        (')', "rparen"),
        ('[', "lbracket"),
        (']', "rbracket"),
        ('{', "lbrace"),
        ('}', "rbrace"),
    ];
    NAMES.iter().find(|(symbol, _)| *symbol == c).map(|(_, name)| *name)
}

/// The words of `text`. Symbols that carry meaning, as in `<=` or `A+`, are spelt; with `every`, all are.
fn words(text: &str, every: bool) -> String {
    if !every && text.bytes().all(|byte| byte.is_ascii_alphanumeric()) && !text.is_empty() {
        return text.to_owned();
    }
    let text = deunicode::deunicode(text);
    let every = every || !text.contains(|c: char| c.is_ascii_alphanumeric());
    let mut words = String::new();
    for (at, c) in text.char_indices() {
        let is_sign = c == '-' && (at == 0 || at + 1 == text.len());
        let between_digits = text[..at].ends_with(|c: char| c.is_ascii_digit())
            && text[at + 1..].starts_with(|c: char| c.is_ascii_digit());
        match symbol(c) {
            Some(name) if every || is_sign || "<>=!+*%".contains(c) => words += &format!(" {name} "),
            _ if c.is_ascii_alphanumeric() => words.push(c),
            // `1.10` and `11.0` must differ.
            _ if between_digits => words.push('\t'),
            _ => words.push(' '),
        }
    }
    if words.trim().is_empty() { "empty".to_owned() } else { words }
}

impl Case {
    pub fn of(self, text: &str) -> String {
        self.of_words(&words(text, false))
    }

    /// The same for a name made of several texts.
    pub fn of_all<'a>(self, texts: impl IntoIterator<Item = &'a str>) -> String {
        self.of_words(&texts.into_iter().map(|text| words(text, false)).collect_vec().join(" "))
    }

    fn of_words(self, words: &str) -> String {
        let is_lower = matches!(self, Self::Field | Self::Module);
        let name = if is_lower {
            words.to_snake_case()
        } else {
            words.split('\t').map(|part| part.to_upper_camel_case()).collect_vec().join("_")
        };
        let name = if name.starts_with(|c: char| c.is_ascii_digit()) {
            format!("{}{name}", if is_lower { "n" } else { "V" })
        } else {
            name
        };
        match self {
            Self::Type if TAKEN_TYPES.contains(&&*name) => name + "Type",
            Self::Variant if name == "Self" => name + "Value",
            Self::Module if TAKEN_MODULES.contains(&&*name) => name + "_",
            Self::Field | Self::Module if TAKEN_LOWER.contains(&&*name) => name + "_",
            _ => name,
        }
    }
}

/// As it is written in Rust source.
pub fn escaped(name: &str) -> String {
    if is_keyword(name) { format!("r#{name}") } else { name.to_owned() }
}

/// Endless words that depend on `text` alone, the same in every release.
pub fn fingerprints(text: &str) -> impl Iterator<Item = String> + use<> {
    std::iter::successors(Some(fingerprint(text)), |last| Some(fingerprint(last)))
}

fn fingerprint(text: &str) -> String {
    let hash = text.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    (0..5).map(|place| char::from(b'a' + (hash / 26_u32.pow(place) % 26) as u8)).collect()
}

/// A word for the case that `text` is written in.
pub fn style(text: &str) -> &'static str {
    match () {
        () if !text.contains(char::is_lowercase) => "upper",
        () if text.starts_with(char::is_uppercase) => "pascal",
        () if text.contains(char::is_uppercase) => "camel",
        () => "lower",
    }
}

/// A distinct name for each text. The first to ask keeps the plain name; a later one is named after
/// how its spelling differs, never by a counter.
pub fn distinct(case: Case, texts: &[&str], reserved: &[&str]) -> Vec<String> {
    let mut taken: HashSet<String> = reserved.iter().map(|name| (*name).to_owned()).collect_set();
    let plain = texts.iter().map(|text| Some(case.of(text)).filter(|name| taken.insert(name.clone()))).collect_vec();
    let mut another = |text: &str| {
        let is_reserved = reserved.contains(&&*case.of(text));
        let candidates = [
            is_reserved.then(|| case.of_all([text, "value"])),
            Some(case.of_words(&words(text, true))),
            text.contains(char::is_alphabetic).then(|| case.of_all([text, style(text)])),
        ];
        let by_fingerprint = fingerprints(text).map(|mark| case.of_all([text, &mark]));
        candidates
            .into_iter()
            .flatten()
            .chain(by_fingerprint)
            .find(|name| taken.insert(name.clone()))
            .unwrap_or_default()
    };
    plain.into_iter().zip(texts).map(|(name, text)| name.unwrap_or_else(|| another(text))).collect_vec()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn symbols_and_scripts_are_spelt() {
        let names = distinct(
            Case::Variant,
            &["<=", "A+", "A-", "A", "1.10", "-1", "", "größe", "other", "OTHER", "self"],
            &["Other"],
        );
        assert_eq!(
            names,
            [
                "LtEq",
                "APlus",
                "AMinus",
                "A",
                "V1_10",
                "Minus1",
                "Empty",
                "Grosse",
                "OtherValue",
                "OtherUpper",
                "SelfValue"
            ]
        );
    }

    #[test]
    fn later_twins_are_named_by_their_spelling() {
        let names = distinct(Case::Field, &["orderId", "order_id", "OrderId", "type", "@type", "self", "2fa"], &[]);
        assert_eq!(names, ["order_id", "order_underscore_id", "order_id_pascal", "type", "at_type", "self_", "n2fa"]);
    }
}
