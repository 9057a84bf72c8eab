//! The name and the version that a path or a message's name spells.

use std::path::{Path, PathBuf};

use event_contracts_base::Version;
use heck::ToKebabCase;

use super::source;
use crate::collections::Collect;
use crate::files::{extension, is_avro, shared_components};

/// A version as a contract states it. A date is not one.
pub fn version(text: &str) -> Option<Version> {
    Version::parse(text).filter(|version| text.starts_with(['v', 'V']) || version.major < 1000)
}

/// The same within a name, where `v2-order` and `3-d` are words and only `2.1-draft` has a label.
fn version_in_name(text: &str) -> Option<Version> {
    let (_, label) = Version::with_label(text)?;
    let numbers = text.strip_suffix(label)?;
    version(text).filter(|_| numbers.split(['.', '-', '_']).count() <= 3 && (label.is_empty() || numbers.contains('.')))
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
        let mut parts = path.iter().map(|part| part.to_string_lossy()).collect_vec();
        let file = parts.pop().unwrap_or_default();
        let has_extension = source::is_protobuf(path)
            || extension(path).is_some_and(|extension| source::EXTENSIONS.contains(&&*extension));
        let stem = file.rsplit_once('.').filter(|_| has_extension).map_or(&*file, |(stem, _)| stem);
        let is_marker = |ending: &str| ending.eq_ignore_ascii_case("schema") || ending.eq_ignore_ascii_case("asyncapi");
        let stem = match stem.rsplit_once(['.', '-', '_']).unwrap_or(("", stem)) {
            (rest, ending) if is_marker(ending) => rest,
            _ => stem,
        };
        // Open edX writes `+` for the dots of an event's type.
        let dotted = is_avro(path).then(|| stem.replace('+', "."));
        let mut own = Self::of_name(dotted.as_deref().unwrap_or(stem));
        own.versions.extend(version_in_name(stem).filter(|_| own.versions.is_empty() && stem.len() < 4));
        if !own.versions.is_empty() && version_in_name(stem).is_some() {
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

    /// From a full path, whose first `base` components are not part of the name.
    pub fn below(base: usize, path: &Path) -> Self {
        Self::with_start(base, path).0
    }

    /// The same, with the first component that bears on the name.
    pub fn with_start(base: usize, path: &Path) -> (Self, usize) {
        let component = |at: Option<usize>| path.iter().nth(at?);
        let skips_events = component(base.checked_sub(1)).is_some_and(|name| name == "contracts")
            && component(Some(base)).is_some_and(|name| name == "events");
        let naming = Self::of_path(&path.iter().skip(base + usize::from(skips_events)).collect::<PathBuf>());
        // `1.0.0.yaml` and `schema.json` take their names from the folders above.
        let is_document = || path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("asyncapi"));
        if naming.segments.is_empty() && base > 1 && !skips_events && !is_document() {
            Self::with_start(base - 1, path)
        } else {
            (naming, base - usize::from(skips_events))
        }
    }

    /// For a file that was reached by a reference, from the nearest of `bases`.
    pub fn among(bases: &[PathBuf], path: &Path) -> Self {
        Self::below(Self::nearest_base(bases, path), path)
    }

    /// How many leading components of `path` are in the nearest of `bases`.
    pub fn nearest_base(bases: &[PathBuf], path: &Path) -> usize {
        bases.iter().map(|base| shared_components(base, path)).max().unwrap_or(0)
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
            let (word, version) = match version_in_name(&version).filter(|_| !is_number(&version.as_str())) {
                Some(version) => (word.to_kebab_case(), Some(version)),
                None => (format!("{word}{version}").to_kebab_case(), None),
            };
            self.segments.extend((!word.is_empty()).then_some(word));
            self.versions.extend(version);
        }
    }

    /// What a file's modules under `shared` are named from.
    pub fn shared_words(self) -> Vec<String> {
        let Self { mut segments, versions } = self;
        if segments.len() > 1 && segments[0] == "shared" {
            segments.remove(0);
        }
        if let Some((last, version)) = segments.last_mut().zip(versions.first()) {
            *last += &match version.order() {
                (major, 0, 0) => format!(" v{major}"),
                (major, minor, 0) => format!(" v{major}.{minor}"),
                (major, minor, patch) => format!(" v{major}.{minor}.{patch}"),
            };
        }
        segments
    }

    pub fn name(&self) -> String {
        self.segments.join(".")
    }
}

/// `order-v2` and `OrderV2` as the word and `v2`; `order-1` as the word and `1`.
fn split_version(piece: &str) -> (&str, &str) {
    if version_in_name(piece).is_some() {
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
