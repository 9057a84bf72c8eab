//! The schemas in a package: the owner's files as they are, with the settings that read them.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use event_contracts_codegen::diagnostic::Diagnostic;
use event_contracts_codegen::model::Layout;
use event_contracts_codegen::project::Project;
use event_contracts_codegen::rust::emit::{Code, emit};
use event_contracts_codegen::rust::names::Names;
use event_contracts_codegen::settings::{self, Settings};
use tempfile::TempDir;

use super::files::{Files, REFERENCES, SCHEMAS, TOML_BANNER};
use super::needed::Needed;
use super::placement::Placement;
use super::record::Package;
use crate::output::{Failure, failure};

pub struct Snapshot {
    pub files: Files,
    pub links: BTreeMap<String, String>,
}

impl Snapshot {
    pub fn take(project: &Project, names: &Names, needed: &Needed) -> Result<Self, Failure> {
        let placement = Placement::of(project, needed)?;
        let mut settings = placement.settings();
        let is_copied = |file: &Path| needed.files.contains_key(file);
        settings.contracts.retain(|pattern, _| project.has_contract_in(pattern, is_copied));
        settings.exclude.clear();
        for path in &needed.excluded {
            settings.exclude_path(placement.place(path).strip_prefix(&format!("{SCHEMAS}/")).unwrap_or_default());
        }
        settings.names.retain(|path, _| names.unused.iter().all(|own| own.value != *path));
        let mut table =
            toml::Table::try_from(settings).map_err(|cause| failure(format!("cannot store the settings: {cause}")))?;
        table.retain(|_, value| {
            !value.as_array().is_some_and(Vec::is_empty) && !value.as_table().is_some_and(toml::Table::is_empty)
        });
        let copies = needed.links.iter().map(|(link, target)| (link, &needed.files[target]));
        let mut files: Files =
            needed.files.iter().chain(copies).map(|(path, text)| (placement.place(path), text.clone())).collect();
        files.insert(format!("{SCHEMAS}/{}", settings::FILE_NAME), format!("{TOML_BANNER}\n{table}"));
        let links = needed.links.iter().map(|(link, target)| (placement.place(link), placement.place(target)));
        let snapshot = Self { files, links: links.collect() };

        // The next release is compared with this copy, so it must be the same contracts.
        let is_same =
            |copy: Project| Ok(code_of(&emit(&copy.model, &copy.names()?)).eq(code_of(&emit(&project.model, names))));
        if load(&snapshot.unpack()?).and_then(is_same).unwrap_or(false) {
            return Ok(snapshot);
        }
        let error = Diagnostic::error("a copy of the schemas does not give the same types as the originals");
        Err(error.help("move the files that the contracts refer to into the contracts folder").into())
    }

    pub fn of(package: &Package) -> Result<Self, Failure> {
        let files = package.files(|path| [SCHEMAS, REFERENCES].iter().any(|top| Path::new(path).starts_with(top)))?;
        Ok(Self { files, links: package.record.links.clone() })
    }

    /// A copy that no stray file and no settings above it can affect.
    pub fn unpack(&self) -> Result<TempDir, Failure> {
        let unpack = || -> io::Result<_> {
            let folder = tempfile::tempdir()?;
            for (path, text) in &self.files {
                let copy = folder.path().join(path);
                copy.parent().map_or(Ok(()), fs::create_dir_all)?;
                match self.links.get(path).filter(|target| !self.links.contains_key(*target)) {
                    Some(target) => symlink(folder.path().join(target), copy)?,
                    None => fs::write(copy, text)?,
                }
            }
            Ok(folder)
        };
        unpack().map_err(|cause| failure(format!("cannot copy the schemas to a temporary folder: {cause}")))
    }
}

#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_file as symlink;

/// The contracts in a folder from [`Snapshot::unpack`].
pub fn load(folder: &TempDir) -> Result<Project, Failure> {
    Ok(Project::load(Settings::default(), &folder.path().join(SCHEMAS))?)
}

/// The same for a package of version 0.1, which may hold Avro or Protobuf with mistakes, since it read neither.
pub fn load_as_first_release(folder: &TempDir) -> Result<Project, Failure> {
    let folder = folder.path().join(SCHEMAS);
    let mut project = Project::configured(Settings::default(), &folder, Settings::find_file(&folder))?;
    project.resolver.reads_only_json = true;
    Ok(project.read(Layout::Tree)?)
}

fn code_of<'c>(code: &'c Code<'_>) -> impl Iterator<Item = (&'c [String], [String; 2])> {
    code.modules().map(|(path, items)| (path, items.map(|tokens| tokens.to_string())))
}
