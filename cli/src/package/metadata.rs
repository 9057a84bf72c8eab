//! What the owner says about the crate: the flags, over the `package` table of `contracts.toml`.

use std::path::{Path, PathBuf};

use event_contracts_codegen::diagnostic::Diagnostic;
use event_contracts_codegen::project::Project;
use event_contracts_codegen::rust::names;
use event_contracts_codegen::settings;
use semver::{Version, VersionReq};
use serde::Deserialize;

use crate::findings::code;
use crate::output::{Failure, failure};
use crate::paths::{resolved, slashed};
use crate::sources;

/// Each flag mirrors a key under `[package]`.
#[derive(Default, clap::Args, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Stated {
    /// The crate's name, such as orders-contracts
    #[arg(long)]
    name: Option<String>,
    /// The folder to write the crate to
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The crate's description, which crates.io requires
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,
    /// An SPDX licence expression, which crates.io requires
    #[arg(long, value_name = "SPDX", alias = "licence")]
    license: Option<String>,
    /// The URL of the contracts' repository
    #[arg(long, value_name = "URL")]
    repository: Option<String>,
    /// A registry that the crate may be published to (repeatable) [default: any]
    #[arg(long, value_name = "REGISTRY")]
    publish: Vec<String>,
    /// The lowest version to give the crate, such as 1.0.0 for the first stable release [default: 0.1.0]
    #[arg(long, value_name = "VERSION")]
    min_version: Option<Version>,
    /// Depend on the event-contracts runtime in this folder
    #[arg(long, value_name = "DIR", conflicts_with = "runtime_git")]
    runtime_path: Option<PathBuf>,
    /// Depend on the event-contracts runtime in this git repository
    #[arg(long, value_name = "URL")]
    runtime_git: Option<String>,
    #[arg(skip)]
    dependencies: toml::Table,
}

pub struct Metadata {
    pub name: String,
    pub out: PathBuf,
    pub description: Option<String>,
    pub license: Option<String>,
    pub repository: Option<String>,
    pub publish: Vec<String>,
    pub min_version: Option<Version>,
    /// The keys that tell Cargo where the runtime is.
    pub runtime: toml::Table,
    /// The crates of the owner's own types and derives.
    pub dependencies: toml::Table,
}

pub const RUNTIME: &str = "event-contracts";

impl Stated {
    fn stored(project: &Project) -> Result<Self, Failure> {
        #[derive(Default, Deserialize)]
        struct File {
            #[serde(default)]
            package: Stated,
        }
        let (Some(file), sources) = (project.settings_file, project.files()) else {
            return Ok(Self::default());
        };
        let mut stored = sources::stored::<File>(project)?.package;
        let beside_file = |path: PathBuf| sources.file(file).path.with_file_name("").join(path);
        if let Some(path) = stored.runtime_path.take() {
            let given = if path.is_absolute() { path } else { relative(&beside_file(path), Path::new("."))? };
            stored.runtime_path = Some(given);
        }
        Ok(Self { out: stored.out.take().map(beside_file), ..stored })
    }

    pub fn complete(self, project: &Project) -> Result<Metadata, Failure> {
        let mut stored = Self::stored(project)?;
        let missing = |key: &str| {
            Diagnostic::error(format!("the crate needs `--{key}`"))
                .help(format!("give the flag, or set `{key}` under `[package]` in {}", settings::FILE_NAME))
        };
        let name = checked_name(self.name.or(stored.name).ok_or_else(|| missing("name"))?)?;
        let out = self.out.or(stored.out).ok_or_else(|| missing("out"))?;

        stored.dependencies.iter().try_for_each(|(name, source)| check_dependency(name, source))?;
        let mut runtime = match stored.dependencies.remove(RUNTIME) {
            Some(toml::Value::Table(keys)) => keys,
            Some(_) => return Err(failure(format!("`package.dependencies.{RUNTIME}` must be a table"))),
            None => toml::Table::new(),
        };
        let given = Some((self.runtime_path, self.runtime_git)).filter(|given| *given != (None, None));
        match given.unwrap_or((stored.runtime_path, stored.runtime_git)) {
            (Some(_), Some(_)) => return Err(failure("set `runtime-path` or `runtime-git`, not both")),
            (Some(path), _) => drop(runtime.insert("path".into(), runtime_path(&path, &out)?.into())),
            (_, Some(url)) => drop(runtime.insert("git".into(), url.into())),
            (None, None) => {}
        }
        Ok(Metadata {
            name,
            out,
            description: self.description.or(stored.description),
            license: self.license.or(stored.license),
            repository: self.repository.or(stored.repository),
            publish: if self.publish.is_empty() { stored.publish } else { self.publish },
            min_version: self.min_version.or(stored.min_version),
            runtime,
            dependencies: stored.dependencies,
        })
    }
}

impl Metadata {
    /// The crate's name in Rust.
    pub fn identifier(&self) -> String {
        self.name.replace('-', "_")
    }

    pub fn may_go_to_crates_io(&self) -> bool {
        self.publish.is_empty() || self.publish.iter().any(|registry| registry == "crates-io")
    }

    /// What crates.io would refuse the crate for. These are warnings, since it may be shared by git or by path.
    pub fn missing(&self) -> Vec<Diagnostic> {
        let required = [("description", &self.description), ("license", &self.license)].into_iter();
        let missing = required.filter(|(_, text)| text.as_ref().is_none_or(|text| text.trim().is_empty()));
        let missing = missing.map(|(key, _)| {
            Diagnostic::warning(format!("crates.io requires a `{key}`, and the crate has none"))
                .help(format!("give `--{key}`, or set it under `[package]` in {}", settings::FILE_NAME))
        });
        let is_open = |source: &toml::Value| requirement(source) == "*" && source.get("workspace").is_none();
        let open = self.dependencies.iter().filter(|(_, source)| is_open(source)).map(|(name, _)| {
            Diagnostic::warning(format!("crates.io requires a version of `{name}`, and `*` is not one"))
                .help("state it under `[package.dependencies]`")
        });
        missing.chain(open).filter(|_| self.may_go_to_crates_io()).collect()
    }
}

/// The versions that a dependency allows.
pub fn requirement(source: &toml::Value) -> &str {
    source.get("version").unwrap_or(source).as_str().unwrap_or("*")
}

fn check_dependency(name: &str, source: &toml::Value) -> Result<(), Failure> {
    let has_source =
        source.is_str() || ["version", "path", "git", "workspace"].iter().any(|key| source.get(key).is_some());
    let problem = match VersionReq::parse(requirement(source)) {
        _ if !is_crate_name(name) => "its name may have only letters, digits, `-` and `_`".to_owned(),
        // The runtime gets its version here.
        _ if !has_source && name != RUNTIME => "it needs a `version`, a `path` or `git`".to_owned(),
        Err(cause) => format!("its version is not valid: {cause}"),
        Ok(_) => return Ok(()),
    };
    Err(failure(format!("Cargo would refuse {} under `[package.dependencies]`: {problem}", code(name))))
}

fn is_crate_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.len() <= 64
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
}

fn checked_name(name: String) -> Result<String, Failure> {
    let is_reserved = [RUNTIME, "std", "core", "self", "super", "crate"].contains(&&*name.replace('_', "-"));
    if is_crate_name(&name) && !is_reserved && names::escaped(&name) == name {
        return Ok(name);
    }
    let error = Diagnostic::error(format!("`{name}` cannot be the crate's name"));
    Err(error.help("use up to 64 letters, digits, `-` and `_`, as in `orders-contracts`").into())
}

/// The runtime's folder as the crate's manifest gives it. `given` may also be the checkout that holds it.
fn runtime_path(given: &Path, out: &Path) -> Result<String, Failure> {
    let is_runtime = |folder: &PathBuf| {
        let manifest = std::fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default().parse::<toml::Table>();
        manifest
            .is_ok_and(|manifest| manifest.get("package").and_then(|own| own.get("name")?.as_str()) == Some(RUNTIME))
    };
    let folder = [given.to_owned(), given.join("runtime")].into_iter().find(is_runtime);
    let folder = folder.ok_or_else(|| failure(format!("`{}` does not hold the crate `{RUNTIME}`", given.display())))?;
    if folder.is_absolute() { Ok(folder.display().to_string()) } else { Ok(slashed(&relative(&folder, out)?)) }
}

fn relative(path: &Path, from: &Path) -> Result<PathBuf, Failure> {
    let path = resolved(path)?;
    Ok(pathdiff::diff_paths(&path, resolved(from)?).unwrap_or(path))
}
