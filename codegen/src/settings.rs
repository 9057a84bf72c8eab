//! `contracts.toml`, and finding it and the default source.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use crate::collections::Collect;
use crate::diagnostic::Diagnostic;
use crate::files::{FileId, Files, shown};
use crate::model::Leniency;

pub const FILE_NAME: &str = "contracts.toml";

/// The settings of all three entrances. Published crates store them, so every key must stay readable.
#[derive(Debug, Clone, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    pub sources: Vec<PathBuf>,
    /// Ids and globs. With none, every contract.
    pub select: Vec<String>,
    /// Globs of the paths under the sources that hold no contracts.
    pub exclude: Vec<String>,
    pub ref_roots: Vec<PathBuf>,
    /// The folder that stands for each URL prefix.
    pub ref_urls: BTreeMap<String, PathBuf>,
    pub derives: Vec<String>,
    /// Derives for the types of the contracts that match an id or a glob.
    pub derives_for: BTreeMap<String, Vec<String>>,
    pub attributes: Vec<String>,
    /// The user's type for each format.
    pub formats: BTreeMap<String, String>,
    /// The user's type for each definition.
    pub types: BTreeMap<String, String>,
    /// The name for a generated type, field or variant, by its Rust path.
    pub names: BTreeMap<String, String>,
    /// The vendors and packages that are left out of Rust names.
    pub strip_prefixes: Vec<String>,
    pub accept: Vec<Leniency>,
    pub keep_unknown_fields: Option<bool>,
    pub null_as_absent: Option<bool>,
    pub schemars: Option<bool>,
    /// The convention that the messages travel in. The command checks its spelling.
    pub wire: Option<String>,
    /// What is stated for each id or glob. Only a package reads this copy: loading reads the file, for the places.
    pub contracts: serde_json::Map<String, serde_json::Value>,

    // The command reads these. A user's build does not compile the code that would.
    #[serde(skip_serializing)]
    lint: IgnoredAny,
    #[serde(skip_serializing)]
    waivers: IgnoredAny,
    #[serde(skip_serializing)]
    package: IgnoredAny,
    #[serde(skip_serializing)]
    pacts: IgnoredAny,
    #[serde(skip_serializing)]
    registry: IgnoredAny,
}

impl Settings {
    /// The nearest `contracts.toml` at or above `start`.
    pub fn find_file(start: &Path) -> Option<PathBuf> {
        project_folders(start).map(|folder| folder.join(FILE_NAME)).find(|path| path.is_file())
    }

    /// These settings, whose paths begin at `start`, over those of a `contracts.toml`.
    pub fn complete(mut self, start: &Path, files: &Files, file: Option<FileId>) -> Result<Self, Diagnostic> {
        let found = file.and_then(|file| files.file(file).path.parent());

        let mut stored: Self = file.map(|file| parse(files, file)).transpose()?.unwrap_or_default();
        self.anchor_paths(start);
        stored.anchor_paths(found.unwrap_or(start));

        // A list of what to read replaces the file's; the others add to it.
        for (given, stored) in [(&mut self.derives, stored.derives), (&mut self.attributes, stored.attributes)] {
            given.splice(..0, stored);
        }
        for (pattern, derives) in stored.derives_for {
            self.derives_for.entry(pattern).or_default().splice(..0, derives);
        }
        self.ref_roots.extend(stored.ref_roots);
        self.exclude.extend(stored.exclude);
        self.strip_prefixes.extend(stored.strip_prefixes);
        self.accept.extend(stored.accept);
        add_missing(&mut self.ref_urls, stored.ref_urls);
        add_missing(&mut self.formats, stored.formats);
        add_missing(&mut self.types, stored.types);
        let mut settings = Self {
            sources: if self.sources.is_empty() { stored.sources } else { self.sources },
            select: if self.select.is_empty() { stored.select } else { self.select },

            keep_unknown_fields: self.keep_unknown_fields.or(stored.keep_unknown_fields),
            null_as_absent: self.null_as_absent.or(stored.null_as_absent),
            schemars: self.schemars.or(stored.schemars),
            wire: self.wire.or(stored.wire),
            contracts: stored.contracts,
            names: stored.names,
            ..self
        };
        if settings.sources.is_empty() {
            settings.sources.push(default_source(start)?);
        }
        settings.paths_mut().try_for_each(|path| require_inside(start, path))?;
        Ok(settings)
    }

    /// Excludes exactly one path, which starts at a source or at `contracts.toml`.
    pub fn exclude_path(&mut self, path: &str) {
        self.exclude.push(format!("/{}", glob::Pattern::escape(path)));
    }

    /// Every setting that is a path, so that a copy of the project can have its own.
    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.sources.iter_mut().chain(&mut self.ref_roots).chain(self.ref_urls.values_mut())
    }

    /// Those for every contract and those for some.
    pub fn all_derives(&self) -> impl Iterator<Item = &String> {
        self.derives.iter().chain(self.derives_for.values().flatten())
    }

    fn anchor_paths(&mut self, folder: &Path) {
        for path in self.paths_mut() {
            *path = folder.join(&path);
        }
    }

    /// A diagnostic for each glob or piece of Rust in the settings that is not what its key calls for.
    pub(crate) fn mistakes(&self, files: &Files, file: Option<FileId>) -> Vec<Diagnostic> {
        use syn::parse::Parser;
        let derives = self.all_derives().filter(|text| syn::parse_str::<syn::Path>(text).is_err());
        let attributes = self.attributes.iter().filter(|text| syn::Attribute::parse_outer.parse_str(text).is_err());
        let types =
            self.formats.values().chain(self.types.values()).filter(|text| syn::parse_str::<syn::Type>(text).is_err());
        let globs = self.exclude.iter().filter(|text| glob::Pattern::new(text).is_err());
        let wrong = derives
            .map(|text| (text, "a derive, such as `Eq` or `utoipa::ToSchema`"))
            .chain(attributes.map(|text| (text, "an attribute, such as `#[ts(export)]`")))
            .chain(types.map(|text| (text, "a type, such as `rust_decimal::Decimal`")))
            .chain(globs.map(|text| (text, "a glob, such as `**/drafts` or `*.example.json`")));
        let report = |(text, expected): (&String, &str)| {
            let error = Diagnostic::error(format!("the setting `{text}` is not {expected}"));
            let span = file.and_then(|file| files.file(file).text.find(text).map(|at| file.span(at..at + text.len())));
            span.into_iter().fold(error, Diagnostic::at)
        };
        wrong.map(report).collect_vec()
    }
}

fn add_missing<T>(given: &mut BTreeMap<String, T>, stored: BTreeMap<String, T>) {
    for (key, value) in stored {
        given.entry(key).or_insert(value);
    }
}

/// Reads a settings file into `T`, pointing at the place of a mistake.
pub fn parse<T: DeserializeOwned>(files: &Files, file: FileId) -> Result<T, Diagnostic> {
    toml::from_str(&files.file(file).text).map_err(|error| {
        let span = file.span(error.span().unwrap_or_default());
        match error.message().strip_prefix("unknown field ").and_then(|rest| rest.split_once(", expected ")) {
            Some((key, known)) => Diagnostic::error(format!("unknown setting {key}"))
                .at(span)
                .suggest(key.trim_matches('`'), known.split('`').skip(1).step_by(2))
                .help(format!("expected {known}")),
            None => Diagnostic::error(format!("`{FILE_NAME}` is not valid")).label(span, error.message()),
        }
    })
}

fn default_source(start: &Path) -> Result<PathBuf, Diagnostic> {
    project_folders(start).map(|folder| folder.join("contracts")).find(|folder| folder.is_dir()).ok_or_else(|| {
        if manifest_in(start).starts_with(PACKAGED) {
            return Diagnostic::error("there is no `contracts` folder in this packaged crate").help(CONTAIN);
        }
        Diagnostic::error(format!("there is no `contracts` folder in `{}` or above it", shown(start)))
            .help(format!("create `contracts/events/`, or name the folder under `sources` in `{FILE_NAME}`"))
    })
}

/// `start` and the folders above it, up to the root of its workspace, repository or packaged crate.
pub(crate) fn project_folders(start: &Path) -> impl Iterator<Item = &Path> {
    let is_root = |folder: &Path| {
        let manifest = manifest_in(folder);
        folder.join(".git").exists()
            || manifest.starts_with(PACKAGED)
            || manifest.lines().any(|line| line.trim_start().starts_with("[workspace"))
    };
    std::iter::successors(Some(start), move |folder| folder.parent().filter(|_| !is_root(folder)))
}

/// How the manifest of a packaged crate begins. Cargo verifies one under `target/`, with the workspace above it.
const PACKAGED: &str = "# THIS FILE IS AUTOMATICALLY GENERATED BY CARGO";

const CONTAIN: &str =
    "a published crate must contain its contracts: move or link them into it, or use `contracts package`";

fn manifest_in(folder: &Path) -> String {
    std::fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default()
}

/// A packaged crate that reads past its own folder would build here, and for nobody who downloads it.
fn require_inside(folder: &Path, path: &Path) -> Result<(), Diagnostic> {
    let leaves = path.starts_with(folder)
        && path.canonicalize().ok().zip(folder.canonicalize().ok()).is_some_and(|(path, own)| !path.starts_with(own));
    let is_built = || std::env::var_os("CARGO_MANIFEST_DIR").is_some_and(|built| built == folder);
    if leaves && is_built() && manifest_in(folder).starts_with(PACKAGED) {
        return Err(Diagnostic::error(format!("`{}` is outside the packaged crate", shown(path))).help(CONTAIN));
    }
    Ok(())
}
