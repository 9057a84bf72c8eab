//! `contracts-package.json`: what a package says about itself to the next run.
//!
//! Published crates are never rewritten, so every later release must open each format that was ever written,
//! with the settings in `schemas/contracts.toml`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use event_contracts_codegen::diagnostic::Diagnostic;
use event_contracts_codegen::files::shown;
use semver::Version;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::files::{CARGO_MANIFEST, Files, OWNERS_PART, RECORD, is_inside};
use crate::output::{Failure, failure, read_as_written};
use crate::output_folder;

const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct Record {
    format: u64,
    pub name: String,
    /// What a consumer can rely on beside the contracts' types, such as features.
    pub offers: BTreeSet<String>,
    pub entry: ChangelogEntry,
    /// The schemas that the owner reached by a symbolic link, and the file that each is a copy of.
    pub links: BTreeMap<String, String>,
    /// The SHA-256 of each file that was written, but for this one and the changelog.
    pub files: BTreeMap<String, String>,
}

/// The newest entry as it was written.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ChangelogEntry {
    /// The version that was compared against.
    pub since: Option<Version>,
    pub text: String,
}

impl Record {
    pub fn new(
        name: &str,
        offers: BTreeSet<String>,
        entry: ChangelogEntry,
        links: BTreeMap<String, String>,
        files: &Files,
    ) -> Self {
        Self { format: FORMAT, name: name.to_owned(), offers, entry, links, files: digests(files) }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }
}

pub fn digests(files: &Files) -> BTreeMap<String, String> {
    files.iter().map(|(path, text)| (path.clone(), digest(path, text))).collect()
}

/// In `Cargo.toml` it leaves out what the owner may edit: the version, and the tables at the end.
pub fn digest(path: &str, text: &str) -> String {
    let is_manifest = path == CARGO_MANIFEST;
    let text = text.split_once(OWNERS_PART).filter(|_| is_manifest).map_or(text, |(generated, _)| generated);
    let kept = text.lines().filter(|line| !is_manifest || !line.starts_with("version = "));
    output_folder::digest(&kept.flat_map(|line| [line, "\n"]).collect::<String>())
}

/// A package on the disk.
pub struct Package {
    pub folder: PathBuf,
    pub version: Version,
    pub record: Record,
}

impl Package {
    /// `None` if no package was written to `folder`.
    pub fn open(folder: &Path) -> Result<Option<Self>, Failure> {
        if !folder.join(RECORD).exists() {
            return Ok(None);
        }
        let format = parsed(&folder.join(RECORD), |text| Ok(serde_json::from_str::<Value>(text)?["format"].as_u64()))?;
        if let Some(format) = format.filter(|format| *format > FORMAT) {
            let holder = shown(folder);
            return Err(failure(format!(
                "the package in `{holder}` has the later format {format}: upgrade `contracts`"
            )));
        }
        let record = parsed(&folder.join(RECORD), parse_record)?;
        let version = parsed(&folder.join(CARGO_MANIFEST), parse_version)?;
        Ok(Some(Self { folder: folder.to_owned(), version, record }))
    }

    /// What the owner added at the end of `Cargo.toml`.
    pub fn owners_tables(&self) -> Result<String, Failure> {
        parsed(&self.folder.join(CARGO_MANIFEST), |text| {
            Ok(text.split_once(OWNERS_PART).unwrap_or_default().1.to_owned())
        })
    }

    /// The files whose paths are wanted, which must be as they were written.
    pub fn files(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Files, Failure> {
        let intact = |(path, hash): (&String, &String)| {
            let as_written =
                |text: &str| (digest(path, text) == *hash).then(|| text.to_owned()).ok_or("it was edited".into());
            Ok((path.clone(), parsed(&self.folder.join(path), as_written)?))
        };
        self.record.files.iter().filter(|(path, _)| is_wanted(path)).map(intact).collect()
    }
}

type Cause = Box<dyn std::error::Error>;

fn parsed<T>(path: &Path, parse: impl Fn(&str) -> Result<T, Cause>) -> Result<T, Failure> {
    let text = read_as_written(path).map_err(Cause::from);
    text.and_then(|text| parse(text.trim_start_matches('\u{feff}'))).map_err(|cause| {
        let error = Diagnostic::error(format!("cannot use `{}` of the previous package: {cause}", shown(path)));
        error.help("restore it from version control or from the published crate").into()
    })
}

fn parse_record(text: &str) -> Result<Record, Cause> {
    let record: Record = serde_json::from_str(text)?;
    match record.files.keys().chain(record.links.keys()).chain(record.links.values()).find(|path| !is_inside(path)) {
        Some(path) => Err(format!("`{path}` is outside the package").into()),
        None => Ok(record),
    }
}

fn parse_version(text: &str) -> Result<Version, Cause> {
    let manifest: toml::Table = text.parse().map_err(|error: toml::de::Error| error.message().to_owned())?;
    let version = manifest.get("package").and_then(|package| package.get("version")?.as_str());
    Ok(version.ok_or("it has no `package.version`")?.parse()?)
}
