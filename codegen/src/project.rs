//! One run of the pipeline, as all three entrances make it.

use std::path::{Path, PathBuf};

use crate::catalog::render::{self, Reading};
use crate::catalog::{Catalog, Library};
use crate::diagnostic::Error;
use crate::emit::{self, Module};
use crate::model::Model;
use crate::names::{Layout, Names};
use crate::settings::Settings;
use crate::source::{FileId, Sources};

/// The selected contracts of some sources, as a model without mistakes.
pub struct Project {
    pub settings: Settings,
    /// `contracts.toml`, if there is one.
    pub settings_file: Option<FileId>,
    pub library: Library,
    pub catalog: Catalog,
    pub model: Model,
}

/// Why a project could not be loaded.
pub struct Failure {
    pub error: Error,
    /// The selection patterns that match nothing, each with its own part of `error`, if that is all that is wrong.
    pub unmatched: Vec<(String, String)>,
    /// The files that were read.
    pub files: Vec<PathBuf>,
    /// Whether all that is wrong is that the sources hold no contract.
    pub is_empty: bool,
}

impl Project {
    /// Loads the sources of `settings`, completed by the `contracts.toml` at or above `folder`.
    pub fn load(settings: Settings, folder: &Path) -> Result<Self, Failure> {
        let mut sources = Sources::default();
        let (settings, settings_file) = match settings.complete(folder, &mut sources) {
            Ok(completed) => completed,
            Err(mistake) => {
                let mut library = Library::new(sources, &Settings::default());
                library.report.push(mistake);
                return Err(failure(&library, Vec::new()));
            }
        };
        let mut library = Library::new(sources, &settings);
        settings.mistakes(&library.sources, settings_file).into_iter().for_each(|mistake| library.report.push(mistake));
        let mut catalog = Catalog::load(&mut library, &settings);
        let mut unmatched = Vec::new();
        if !library.report.has_errors() && catalog.entries.is_empty() {
            library.report.push(catalog.nothing_found(&settings));
            return Err(Failure { is_empty: true, ..failure(&library, Vec::new()) });
        }
        // A broken file may be the reason that an id is missing.
        let is_complete = !library.report.has_errors();
        for (pattern, mistake) in catalog.select(&settings.select).into_iter().filter(|_| is_complete) {
            unmatched.push((
                pattern.to_owned(),
                [vec![mistake.message.clone()], mistake.help.clone()].concat().join("\nhelp: "),
            ));
            library.report.push(mistake);
        }
        let model = Model::build(&mut library, &catalog.entries, &catalog.channels, &settings);
        if library.report.has_errors() {
            return Err(failure(&library, unmatched));
        }
        Ok(Self { settings, settings_file, library, catalog, model })
    }

    pub fn names(&mut self, layout: Layout) -> Result<Names, Failure> {
        if layout == Layout::Single {
            self.model.channels.clear();
        }
        let names = Names::assign(&self.model, &self.catalog, &mut self.library, layout);
        self.unless_mistaken(names)
    }

    /// The Rust for the selected contracts.
    pub fn emit(&mut self, names: &Names) -> Result<Module, Failure> {
        let schemas = self.model.contracts.iter().map(|contract| {
            let document = |payload| render::whole(&mut self.library, payload, Reading::Documented).to_json();
            (contract.root, contract.entry.payload.as_ref().map_or("true".to_owned(), document))
        });
        let schemas = schemas.collect();
        self.unless_mistaken(schemas).map(|schemas| emit::emit(&self.model, names, &self.settings, &schemas))
    }

    fn unless_mistaken<T>(&self, value: T) -> Result<T, Failure> {
        if self.library.report.has_errors() { Err(failure(&self.library, Vec::new())) } else { Ok(value) }
    }

    /// The files that were read.
    pub fn files(&self) -> Vec<PathBuf> {
        files(&self.library)
    }

    /// What was skipped and why, if anything was.
    pub fn warnings(&self) -> Option<Error> {
        (!self.library.report.is_empty()).then(|| self.library.report.to_error(&self.library.sources))
    }
}

fn files(library: &Library) -> Vec<PathBuf> {
    library.sources.files().iter().map(|file| file.path.clone()).collect()
}

fn failure(library: &Library, unmatched: Vec<(String, String)>) -> Failure {
    Failure { error: library.report.to_error(&library.sources), unmatched, files: files(library), is_empty: false }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        failure.error
    }
}
