//! The files that start a project.

pub mod ci;
mod install;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use event_contracts_codegen::diagnostic::Diagnostic;
use event_contracts_codegen::files::shown;
use event_contracts_codegen::project::Project;
use event_contracts_codegen::settings::Settings;

use crate::output::{self, Failure, cannot};
use crate::paths::slashed;
use crate::wire::Convention;

pub const FIRST_CONTRACT_PATH: &str = "contracts/events/orders.order-placed.v1.json";
pub const FIRST_CONTRACT: &str = include_str!("first-contract.json");

/// Where teams keep their schemas, other than `contracts/`.
const USUAL_PLACES: [&str; 8] =
    ["asyncapi.yaml", "asyncapi.yml", "asyncapi.json", "events", "schemas", "schema", "spec", "avro"];

/// What a folder has already.
pub enum Start {
    /// A `contracts.toml` applies to it.
    Configured(PathBuf),
    /// Schemas, by their paths from the folder.
    Adopted(Vec<PathBuf>),
    Empty,
}

impl Start {
    pub fn find(folder: &Path, named: Vec<PathBuf>) -> Result<Self, Failure> {
        let load = |sources: &[PathBuf]| {
            let mut settings = Settings::default();
            settings.sources = sources.to_vec();
            Project::load_the_rest(settings, folder)
        };
        match Settings::find_file(folder) {
            Some(file) if named.is_empty() => return Ok(Self::Configured(file)),
            Some(file) if file.parent() == Some(folder) => {
                let error = Diagnostic::error(format!("`{}` exists, and this command changes no file", shown(&file)));
                return Err(error.help("add the path to `sources` in that file").into());
            }
            _ => {}
        }
        let relative = |path: PathBuf| pathdiff::diff_paths(folder.join(&path), folder).unwrap_or(path);
        if !named.is_empty() {
            load(&named)?;
            return Ok(Self::Adopted(named.into_iter().map(relative).collect()));
        }
        // A build uses the nearest `contracts/` above, so adopt that one instead of hiding it with a new one.
        let nearest = Project::configured(Settings::default(), folder, None).map(|project| project.settings.sources);
        let mut nearest = nearest.unwrap_or_default().into_iter();
        let nearest = nearest.find(|place| load(std::slice::from_ref(place)).err().is_none_or(|cause| !cause.is_empty));
        // A folder that is no crate may be a repository of schemas.
        let whole = (!folder.join("Cargo.toml").exists()).then(|| folder.to_owned());
        let mut others = USUAL_PLACES.map(|place| folder.join(place)).into_iter().chain(whole);
        let found =
            nearest.or_else(|| others.find(|place| place.exists() && load(std::slice::from_ref(place)).is_ok()));
        Ok(found.map_or(Self::Empty, |place| Self::Adopted(vec![relative(place)])))
    }
}

/// The text of `contracts.toml`.
pub fn settings(sources: &[PathBuf], wire: Option<Convention>) -> String {
    let listed: Vec<_> = sources.iter().map(|path| slashed(path)).collect();
    let wire = match wire.and_then(|wire| wire.to_possible_value()) {
        Some(wire) => format!("wire = \"{}\"", wire.get_name()),
        None => "# wire = \"headers\"".to_owned(),
    };
    format!(
        "# The settings of event-contracts. Paths start at this file's folder.
sources = {}

# How messages travel: headers, envelope, cloudevents, hybrid or inline.
{wire}

# To generate only the events that this service needs:
# select = [\"orders.*\"]
",
        toml::Value::from(listed)
    )
}

/// Writes a file unless something is at its path, and says which it did.
pub fn create(path: &Path, text: &str) -> Result<(), Failure> {
    if path.symlink_metadata().is_ok() {
        return keep(path);
    }
    let made = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::File::create_new(path));
    let written = made.and_then(|mut file| file.write_all(text.as_bytes()));
    written.map_err(|cause| cannot("write", path, cause))?;
    output::print(&format!("wrote {}\n", shown(path)))
}

pub fn keep(path: &Path) -> Result<(), Failure> {
    output::print(&format!("kept  {}\n", shown(path)))
}
