//! A contract's name and version, from its path, its `x-event` and its constants.

use std::fmt;
use std::path::Path;

use heck::ToKebabCase;

use crate::diagnostic::{Diagnostic, Report};
use crate::source::{self, Node, Span};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    pub major: u32,
    /// `None` where the contract states only a major.
    pub minor: Option<u32>,
    /// Only orders the files of one minor.
    pub patch: u32,
}

impl Version {
    pub const FIRST: Self = Self { major: 1, minor: None, patch: 0 };

    /// `2`, `v2`, `2.1`, `2.1.3`, `2-1-3`, `v2_1` or `2.1.3-draft`.
    pub fn parse(text: &str) -> Option<Self> {
        let bare = text.strip_prefix(['v', 'V']);
        let (is_marked, text) = (bare.is_some(), bare.unwrap_or(text));
        let text = text
            .split_once(['-', '+'])
            .filter(|(release, _)| release.contains('.'))
            .map_or(text, |(release, _)| release);
        let numbers: Vec<u32> = text.split(['.', '-', '_']).map(|part| part.parse().ok()).collect::<Option<_>>()?;
        // A date is not a version.
        (numbers.len() <= 3 && (is_marked || numbers[0] < 1000)).then(|| Self {
            major: numbers[0],
            minor: numbers.get(1).copied(),
            patch: numbers.get(2).copied().unwrap_or(0),
        })
    }

    pub fn order(self) -> (u32, u32, u32) {
        (self.major, self.minor.unwrap_or(0), self.patch)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor.unwrap_or(0))
    }
}

/// What a path or a message's name says.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Naming {
    /// In kebab case. The first of several is the domain.
    pub segments: Vec<String>,
    pub versions: Vec<Version>,
}

impl Naming {
    /// From a path relative to its source.
    pub fn of_path(path: &Path) -> Self {
        let mut parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
        let file = parts.pop().unwrap_or_default();
        let has_extension = source::extension(path).is_some_and(|extension| source::EXTENSIONS.contains(&&*extension));
        let stem = file.rsplit_once('.').filter(|_| has_extension).map_or(&*file, |(stem, _)| stem);
        let is_marker = |ending: &str| ending.eq_ignore_ascii_case("schema") || ending.eq_ignore_ascii_case("asyncapi");
        let stem = match stem.rsplit_once(['.', '-', '_']).unwrap_or(("", stem)) {
            (rest, ending) if is_marker(ending) => rest,
            _ => stem,
        };
        let mut own = Self::of_name(stem);
        own.versions.extend(Version::parse(stem).filter(|_| own.versions.is_empty() && stem.len() < 4));
        if !own.versions.is_empty() && Version::parse(stem).is_some() {
            own.segments.clear();
            parts.pop_if(|folder| folder == "jsonschema");
        }
        let mut naming = Self::default();
        parts.iter().filter(|folder| *folder != "..").for_each(|folder| naming.push(folder));
        // `orders/orders.order-placed.json` has one domain, not two.
        if own.segments.len() > naming.segments.len() && own.segments.starts_with(&naming.segments) {
            naming.segments.clear();
        }
        naming.segments.extend(own.segments);
        naming.versions.extend(own.versions);
        naming
    }

    pub fn of_name(name: &str) -> Self {
        let mut naming = Self::default();
        naming.push(name);
        naming
    }

    fn push(&mut self, text: &str) {
        let is_number = |piece: &&str| !piece.is_empty() && piece.bytes().all(|byte| byte.is_ascii_digit());
        let mut pieces = text.split('.').peekable();
        while let Some(piece) = pieces.next() {
            let (word, version) = split_version(piece);
            let mut version = version.to_owned();
            while let Some(number) = pieces.next_if(|next| !version.is_empty() && is_number(next)) {
                version = format!("{version}.{number}");
            }
            // A bare number, as in `error-404` or `2031`, is part of the name.
            let (word, version) = match Version::parse(&version).filter(|_| !is_number(&version.as_str())) {
                Some(version) => (word.to_kebab_case(), Some(version)),
                None => (format!("{word}{version}").to_kebab_case(), None),
            };
            self.segments.extend((!word.is_empty()).then_some(word));
            self.versions.extend(version);
        }
    }

    pub fn name(&self) -> String {
        self.segments.join(".")
    }

    /// Whether the name alone marks an event, even one that other files refer to.
    pub fn is_event(&self) -> bool {
        const SHARED: [&str; 10] = [
            "shared",
            "common",
            "defs",
            "definitions",
            "fragment",
            "fragments",
            "types",
            "schemas",
            "components",
            "models",
        ];
        matches!(&self.segments[..], [domain, _, ..] if !SHARED.contains(&domain.as_str())) && !self.versions.is_empty()
    }
}

/// `order-v2` and `OrderV2` as the word and `v2`; `order-1` as the word and `1`.
fn split_version(piece: &str) -> (&str, &str) {
    if Version::parse(piece).is_some() {
        return ("", piece);
    }
    let word = piece.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
    let at = match word.as_bytes() {
        _ if word.len() == piece.len() => piece.len(),
        [.., b'-' | b'_' | b' ', b'v' | b'V'] | [.., b'a'..=b'z' | b'0'..=b'9', b'V'] => word.len() - 1,
        [.., b'-'] => word.len(),
        _ => piece.len(),
    };
    piece.split_at(at)
}

pub const BY_PATH: &str = "the file's path";

/// A version, and where it is stated.
pub struct Statement {
    pub version: Version,
    pub span: Span,
    pub by: &'static str,
}

impl Statement {
    pub fn read(node: &Node, by: &'static str, report: &mut Report) -> Option<Self> {
        let version = node.as_text().and_then(Version::parse);
        if version.is_none() {
            report.push(
                Diagnostic::error(format!("{by} is not a version")).at(node.span).help("write it as \"2\" or \"2.1\""),
            );
        }
        Some(Self { version: version?, span: node.span, by })
    }
}

/// The fullest of the statements, the first among equals. They must agree on the major.
pub fn agreed_version(statements: &[Statement], report: &mut Report) -> Version {
    let Some(first) = statements.first() else { return Version::FIRST };
    if let Some(other) = statements.iter().find(|other| other.version.major != first.version.major) {
        let says = |statement: &Statement| format!("{} says version {}", statement.by, statement.version.major);
        let error = Diagnostic::error(format!("{}, but {}", says(first), says(other)));
        let error = error.label(other.span, says(other)).label(first.span, says(first));
        report.push(error.help("make them agree; a new major version goes in a new file beside the old one"));
    }
    let with_minor =
        statements.iter().find(|other| other.version.minor.is_some() && other.version.major == first.version.major);
    with_minor.unwrap_or(first).version
}

/// What an `x-event` object states.
#[derive(Default)]
pub struct Stated {
    pub naming: Option<Naming>,
    pub versions: Vec<Statement>,
    pub wire_type: Option<String>,
    pub topic: Option<String>,
    pub partition_key: Option<Node>,
}

impl Stated {
    pub fn read(holder: &Node, report: &mut Report) -> Self {
        const KEYS: [&str; 5] = ["name", "version", "type", "topic", "partitionKey"];
        let mut stated = Self::default();
        let Some(event) = holder.get("x-event") else { return stated };
        if !event.is_object() {
            report.push(
                Diagnostic::error("`x-event` must be an object")
                    .at(event.span)
                    .help(format!("its keys are {}", KEYS.join(", "))),
            );
        }
        for source::Member { key, key_span, value } in event.members() {
            let wrong = |expected| Diagnostic::error(format!("`x-event.{key}` must be {expected}")).at(value.span);
            match (key.as_str(), value.as_str()) {
                ("version", _) => stated.versions.extend(Statement::read(value, "`x-event.version`", report)),
                ("name", Some(name)) if !Naming::of_name(name).segments.is_empty() => {
                    let naming = stated.naming.insert(Naming::of_name(name));
                    let statement = |&version| Statement { version, span: value.span, by: "`x-event.name`" };
                    stated.versions.extend(naming.versions.iter().map(statement));
                }
                ("name", _) => report.push(wrong("a name such as `orders.order-placed`")),
                ("type", Some(text)) => stated.wire_type = Some(text.to_owned()),
                ("topic", Some(text)) => stated.topic = Some(text.to_owned()),
                ("type" | "topic", None) => report.push(wrong("a string")),
                ("partitionKey", Some(pointer)) if pointer.starts_with('/') => {
                    stated.partition_key = Some(value.clone())
                }
                ("partitionKey", _) => report.push(wrong("a JSON Pointer such as `/orderId`")),
                _ => report.push(
                    Diagnostic::error(format!("unknown key `{key}` in `x-event`")).at(*key_span).suggest(key, KEYS),
                ),
            }
        }
        stated
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_give_names_and_versions() {
        for (path, name, version) in [
            ("orders.order-placed.v2.json", "orders.order-placed", "2.0"),
            ("orders/order-placed.v2.schema.json", "orders.order-placed", "2.0"),
            ("orders/orders.order-placed.v2.1.JSON", "orders.order-placed", "2.1"),
            ("OrderPlaced.v1.schema.json", "order-placed", "1.0"),
            ("OrderPlacedV3.json", "order-placed", "3.0"),
            ("order-placed-v1.yaml", "order-placed", "1.0"),
            ("order_placed_v1_2.yaml", "order-placed", "1.2"),
            ("order-placed-1.2.0.yaml", "order-placed", "1.2"),
            ("v1/order-placed.schema.json", "order-placed", "1.0"),
            ("order-placed/v2/schema.json", "order-placed", "2.0"),
            ("order-placed/2.json", "order-placed", "2.0"),
            ("Transfers.Transfer.Requested.json", "transfers.transfer.requested", ""),
            ("revision/create/1.1.0.yaml", "revision.create", "1.1"),
            ("revision/create/jsonschema/1-1-0", "revision.create", "1.1"),
            ("errors/error-404.json", "errors.error-404", ""),
            ("orders/2031-01-15/placed.json", "orders.2031-01-15.placed", ""),
            ("net/ipv6.json", "net.ipv6", ""),
        ] {
            let naming = Naming::of_path(Path::new(path));
            let found = naming.versions.first().map(ToString::to_string).unwrap_or_default();
            assert_eq!((&*naming.name(), &*found), (name, version), "{path}");
        }
    }
}
