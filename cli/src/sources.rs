//! The arguments that say which contracts to read.

use std::path::{Path, PathBuf};

use event_contracts_codegen::files::shown;
use event_contracts_codegen::input::guess::files::SHARED_PARTS;
use event_contracts_codegen::input::naming::Naming;
use event_contracts_codegen::project::Project;
use event_contracts_codegen::settings::{self, Settings};
use serde::de::DeserializeOwned;

use crate::output::{self, Failure, cannot, failure};

#[derive(clap::Args)]
pub struct SourceArguments {
    /// Folders, schema files or AsyncAPI documents [default: the nearest contracts/ folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    options: SourceOptions,
}

impl SourceArguments {
    pub fn settings(&self) -> Settings {
        self.options.flags.settings(&[&self.paths[..], &self.options.source].concat())
    }
}

/// The same for a command whose positional arguments are not sources.
#[derive(clap::Args)]
pub struct SourceOptions {
    /// A folder, schema file or AsyncAPI document (repeatable) [default: the nearest contracts/ folder]
    #[arg(long, value_name = "PATH")]
    source: Vec<PathBuf>,
    #[command(flatten)]
    flags: SourceFlags,
}

impl SourceOptions {
    pub fn settings(&self) -> Settings {
        self.flags.settings(&self.source)
    }
}

/// Each mirrors a key of `contracts.toml`.
#[derive(Clone, clap::Args)]
pub struct SourceFlags {
    /// Use only the contracts that match an id or a glob such as 'orders.*' (repeatable)
    #[arg(long, value_name = "ID")]
    select: Vec<String>,
    /// Leave out the files and folders that match a glob such as '**/drafts' (repeatable)
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// A folder to search for $ref targets (repeatable)
    #[arg(long, value_name = "DIR")]
    ref_root: Vec<PathBuf>,
    /// Read $ref URLs that start with PREFIX from the folder DIR (repeatable)
    #[arg(long, value_name = "PREFIX=DIR", value_parser = pair)]
    ref_url: Vec<(String, String)>,
    /// Keep undeclared fields when reading, and write them back
    #[arg(long)]
    keep_unknown_fields: bool,
    /// If a field is not nullable, treat null as a missing field
    #[arg(long)]
    null_as_absent: bool,
}

pub fn pair(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(key, value)| (key.to_owned(), value.to_owned())).ok_or("expected KEY=VALUE")
}

impl SourceFlags {
    /// With no `paths`, those of `contracts.toml` or the nearest `contracts/` folder are read.
    pub fn settings(&self, paths: &[PathBuf]) -> Settings {
        let mut settings = Settings::default();
        settings.sources = paths.to_vec();
        settings.select.clone_from(&self.select);
        settings.exclude.clone_from(&self.exclude);
        settings.ref_roots.clone_from(&self.ref_root);
        settings.ref_urls = self.ref_url.iter().map(|(prefix, folder)| (prefix.clone(), folder.into())).collect();
        settings.keep_unknown_fields = self.keep_unknown_fields.then_some(true);
        settings.null_as_absent = self.null_as_absent.then_some(true);
        settings
    }
}

pub fn canonical(path: &Path) -> Result<PathBuf, Failure> {
    path.canonicalize().map_err(|cause| cannot("read", path, cause))
}

pub fn working_folder() -> Result<PathBuf, Failure> {
    std::env::current_dir().map_err(|cause| failure(format!("cannot find the working folder: {cause}")))
}

/// Loads a project from the working folder, and prints its warnings.
pub fn load(settings: Settings) -> Result<Project, Failure> {
    let project = Project::load(settings, &working_folder()?)?;
    project.warnings().iter().for_each(output::report);
    Ok(project)
}

/// The same, but it skips the contracts that have mistakes. `Project::left_out` has those mistakes.
pub fn load_the_rest(settings: Settings) -> Result<Project, Failure> {
    let project = Project::load_the_rest(settings, &working_folder()?)?;
    project.left_out.iter().chain(&project.warnings()).for_each(output::report);
    Ok(project)
}

/// The folder that the paths in `contracts.toml` start at. It is empty if there is no such file.
pub fn settings_folder(project: &Project) -> &Path {
    project.settings_file.and_then(|file| project.files().file(file).path.parent()).unwrap_or(Path::new(""))
}

/// Reads the keys that `T` declares from `contracts.toml`.
pub fn stored<T: DeserializeOwned + Default>(project: &Project) -> Result<T, Failure> {
    let parsed = project.settings_file.map(|file| settings::parse(project.files(), file)).transpose();
    parsed.map(Option::unwrap_or_default).map_err(|mistake| project.located([mistake]))
}

/// The header of the table in `contracts.toml` that makes an event of a file.
pub fn table_for(project: &Project, path: &Path) -> String {
    format!("`[contracts.{:?}]`", Naming::among(&project.catalog.bases, path).name())
}

/// A sentence for each file that is taken for shared types although no contract has the schema at its top.
pub fn possible_events(project: &Project) -> impl Iterator<Item = String> {
    project.catalog.passed_over.iter().filter(|(_, reason)| *reason == SHARED_PARTS).map(|(path, _)| {
        let (file, table) = (shown(path), table_for(project, path));
        format!("`{file}` is taken for shared types, so its own schema is not checked. If it is an event, add {table} to contracts.toml.")
    })
}
