//! How a repository spells its field names.

use std::collections::HashSet;

use event_contracts_codegen::model::Model;
use heck::{ToKebabCase, ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};

/// Fewer names than this make no convention.
const FEWEST_NAMES: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    Camel,
    Snake,
    Kebab,
    Pascal,
    Upper,
}

impl Spelling {
    const ALL: [Self; 5] = [Self::Camel, Self::Snake, Self::Kebab, Self::Pascal, Self::Upper];

    /// The one that most of the distinct field names have, or else camelCase.
    pub fn prevailing(model: &Model) -> Self {
        let ids = model.reachable(model.contracts.iter().map(|contract| contract.payload.root));
        let fields = ids.iter().filter_map(|&id| model[id].body.as_struct()).flat_map(|object| &object.fields);
        let mut names: HashSet<_> = fields.map(|field| field.name.as_str()).collect();
        // A single word in lower case fits several spellings, so it is not counted.
        names.retain(|name| !Self::Camel.fits(name) || !Self::Snake.fits(name));
        let counts = Self::ALL.map(|spelling| (names.iter().filter(|name| spelling.fits(name)).count(), spelling));
        let most = counts.into_iter().rev().max_by_key(|(count, _)| *count);
        most.filter(|(count, _)| *count >= FEWEST_NAMES).map_or(Self::Camel, |(_, spelling)| spelling)
    }

    pub fn fits(self, name: &str) -> bool {
        let is_all = |letters: fn(&char) -> bool, separator: &str| {
            name.starts_with(|c: char| letters(&c))
                && name.chars().all(|c| letters(&c) || c.is_ascii_digit() || separator.contains(c))
        };
        match self {
            Self::Camel => is_all(char::is_ascii_alphabetic, "") && name.starts_with(char::is_lowercase),
            Self::Pascal => is_all(char::is_ascii_alphabetic, "") && name.starts_with(char::is_uppercase),
            Self::Snake => is_all(char::is_ascii_lowercase, "_"),
            Self::Kebab => is_all(char::is_ascii_lowercase, "-"),
            Self::Upper => is_all(char::is_ascii_uppercase, "_"),
        }
    }

    pub fn name(self) -> &'static str {
        ["camelCase", "snake_case", "kebab-case", "PascalCase", "UPPER_CASE"][self as usize]
    }

    pub fn of(self, name: &str) -> String {
        match self {
            Self::Camel => name.to_lower_camel_case(),
            Self::Snake => name.to_snake_case(),
            Self::Kebab => name.to_kebab_case(),
            Self::Pascal => name.to_upper_camel_case(),
            Self::Upper => name.to_shouty_snake_case(),
        }
    }
}
