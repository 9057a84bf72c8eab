//! A crate of the contracts' types, ready to publish. It is made in memory, and only then written.

mod changelog;
pub mod changes;
mod examples;
mod features;
pub mod files;
pub mod journal;
pub mod lock;
mod manifest;
pub mod metadata;
mod needed;
mod placement;
mod readme;
pub mod record;
mod release;
mod snapshot;
mod source;
mod version;

use std::path::Path;

use event_contracts_codegen::diagnostic::Diagnostic;
use event_contracts_codegen::files::shown;
use event_contracts_codegen::project::Project;
use event_contracts_codegen::rust::emit::emit;
use semver::Version;

use self::features::Features;
use self::files::{CARGO_MANIFEST, CHANGELOG, Files, RECORD, REFERENCES, SCHEMAS};
use self::manifest::Manifest;
use self::metadata::Metadata;
use self::needed::Needed;
use self::readme::Readme;
use self::record::{ChangelogEntry, Package, Record};
use self::release::Difference;
use self::snapshot::Snapshot;
use self::version::Step;
use crate::findings::Finding;
use crate::output::Failure;
use crate::paths::resolved;

const FIRST_VERSION: Version = Version::new(0, 1, 0);

pub struct Plan {
    pub version: Version,
    /// `None` for a first release, and where nothing changed.
    pub step: Option<Step>,
    pub files: Files,
    pub warnings: Vec<Diagnostic>,
    /// If there are any, the plan must not be carried out.
    pub refused: Vec<Finding>,
}

impl Plan {
    /// `current` is the package that would be replaced, and `previous` the one to work out the version against.
    pub fn make(
        project: &mut Project,
        metadata: &Metadata,
        Snapshot { mut files, links }: Snapshot,
        current: Option<&Package>,
        previous: Option<&Package>,
    ) -> Result<Self, Failure> {
        let mut names = project.names()?;
        let offered = previous.map(|previous| &previous.record.offers);
        let features = Features::of(&project.model, &names, metadata.may_go_to_crates_io(), offered);
        names.features = features.by_root.clone();
        let (sources, validating) = source::files(&emit(&project.model, &names), &features);
        let mut warnings = metadata.missing();
        warnings.extend(features.warning());
        let examples = examples::collect(project, &mut warnings);
        let model = &project.model;
        files.extend(sources);
        files.extend(examples::tests(model, &names, &metadata.identifier(), &examples));
        files.insert(
            "README.md".to_owned(),
            Readme { metadata, model, names: &names, features: &features }.to_markdown(&examples),
        );
        let manifest = Manifest::new(metadata, &project.settings, &features, &validating, model);
        manifest.check_dependencies(model, &names)?;
        let (offers, toml) = (manifest.offers(), manifest.to_toml());
        files.insert(CARGO_MANIFEST.to_owned(), toml.clone());

        let changed = previous.filter(|previous| previous.record.files != record::digests(&files));
        let difference = changed.map(|previous| Difference::between(previous, project, &offers)).transpose()?;
        let step = difference.as_ref().map(|difference| difference.step);
        let since = previous.map(|previous| previous.version.clone());
        let due = since.as_ref().map(|since| step.map_or_else(|| since.clone(), |step| step.after(since)));
        let version = due.max(metadata.min_version.clone()).unwrap_or(FIRST_VERSION);

        let headed = |notes: &str| ChangelogEntry { since: since.clone(), text: format!("## {version}\n\n{notes}") };
        let entry = match (previous, &difference) {
            (None, _) => headed(&release::first_notes(project)),
            (_, Some(difference)) => headed(&difference.notes),
            (Some(previous), None) if previous.version == version => previous.record.entry.clone(),
            (Some(_), None) => headed("Only the version changed.\n"),
        };
        let changelog = changelog::with_entry(current, previous, &entry)?;
        let added = current.map(Package::owners_tables).transpose()?.unwrap_or_default();
        files.insert(CARGO_MANIFEST.to_owned(), manifest::complete(&toml, &version, &added)?);
        let record = Record::new(&metadata.name, offers, entry, links, &files);
        files.extend([(CHANGELOG.to_owned(), changelog), (RECORD.to_owned(), record.to_json())]);
        let refused = difference.map(|difference| difference.refused).unwrap_or_default();
        Ok(Self { version, step, files, warnings, refused })
    }
}

/// The schemas of a crate in `out`.
pub fn schemas(project: &mut Project, out: &Path) -> Result<Snapshot, Failure> {
    let needed = Needed::by(project);
    check_place(project, &needed, out)?;
    Snapshot::take(project, &project.names()?, &needed)
}

/// A crate that held its own sources, or lay among them, would read its copies of the schemas as contracts.
fn check_place(project: &Project, needed: &Needed, out: &Path) -> Result<(), Failure> {
    let out = resolved(out)?;
    let holder =
        project.settings.sources.iter().flat_map(|source| source.canonicalize()).find(|source| out.starts_with(source));
    let copies = [SCHEMAS, REFERENCES].map(|folder| out.join(folder));
    let held = needed.files.keys().find(|file| copies.iter().any(|folder| file.starts_with(folder)));
    let problem = match (holder, held) {
        (Some(source), _) => format!("the crate would be inside `{}`, which contracts are read from", shown(&source)),
        (_, Some(file)) => format!("`{}` is where the crate keeps its copies of the schemas", shown(file)),
        (None, None) => return Ok(()),
    };
    Err(Diagnostic::error(problem).help("choose another `--out`").into())
}
