//! One run from files to a model, as all three entrances make it.

mod partial;
mod selection;

use std::path::{Path, PathBuf};

use crate::collections::{Collect, List};
use crate::diagnostic::{Diagnostic, Error, Report};
use crate::files::{FileId, Files};
use crate::input::catalog::Catalog;
use crate::input::overrides::Overrides;
use crate::input::references::Resolver;
use crate::input::source::Sources;
use crate::input::{Entry, Selection, lower};
use crate::model::refine::{check, refine};
use crate::model::{Layout, Model, Options, Routing, Sourced};
use crate::rust::names::{Names, names_nothing};
use crate::settings::Settings;

/// The selected contracts of some sources, as a model without mistakes.
#[derive(Default)]
pub struct Project {
    pub settings: Settings,
    /// `contracts.toml`, if there is one.
    pub settings_file: Option<FileId>,
    pub resolver: Resolver,
    pub catalog: Catalog,
    pub model: Model,
    /// After [`Project::load_the_rest`], the mistakes that keep contracts out of the model.
    pub left_out: Option<Error>,
    overrides: Overrides,
    /// The folder of `contracts.toml`, or else the one that the run starts from.
    home: PathBuf,
    /// Whether the sources are those of `contracts.toml`, so that each of its tables must match a contract.
    reads_all: bool,
}

/// Why a project could not be loaded.
pub struct Failure {
    pub error: Error,
    /// The selection patterns that match nothing, each with its own part of `error`, if that is all that is wrong.
    pub unmatched: Vec<(String, String)>,
    /// The files that were read.
    pub paths: Vec<PathBuf>,
    /// Whether all that is wrong is that the sources hold no contract.
    pub is_empty: bool,
}

impl Project {
    /// Loads the sources of `settings`, completed by the `contracts.toml` at or above `folder`.
    pub fn load(settings: Settings, folder: &Path) -> Result<Self, Failure> {
        Self::load_in(Layout::Tree, settings, folder)
    }

    /// [`Layout::Single`] holds only where the selection is one exact id. A glob gives the tree even while it
    /// matches one contract, so that a second moves nothing.
    pub fn load_in(layout: Layout, settings: Settings, folder: &Path) -> Result<Self, Failure> {
        Self::configured(settings, folder, Settings::find_file(folder))?.read(layout)
    }

    /// Reads the sources of a project that has only its settings.
    pub fn read(self, layout: Layout) -> Result<Self, Failure> {
        let (mut project, mistakes) = self.selected(layout)?;
        let Self { resolver, settings, catalog, .. } = &mut project;
        resolver.report.extend(mistakes);
        let is_one_id = catalog.entries.iter().any(|entry| settings.select == [entry.routing.id.as_str()]);
        let layout = if is_one_id { layout } else { Layout::Tree };
        if layout == Layout::Single {
            catalog.unselected.clear();
            catalog.channels.clear();
            catalog.shared.clear();
        }
        project.model = project.build(None, layout)?;
        Ok(project)
    }

    /// A project that has the `given` settings over those of `file`, and has read nothing else.
    pub fn configured(given: Settings, folder: &Path, file: Option<PathBuf>) -> Result<Self, Failure> {
        let (mut project, mut sources) = (Self::default(), Sources::default());
        project.home = file.as_deref().and_then(Path::parent).unwrap_or(folder).to_owned();
        project.reads_all = given.sources.is_empty() && given.exclude.is_empty();
        let completed = file.map(|path| sources.read(path)).transpose().and_then(|file| {
            project.settings_file = file;
            given.complete(folder, &sources.files, file)
        });
        let mistakes = match completed {
            Ok(settings) => {
                project.settings = settings;
                project.settings.mistakes(&sources.files, project.settings_file)
            }
            Err(mistake) => vec![mistake],
        };
        project.resolver.sources = sources;
        let Resolver { sources, report, .. } = &mut project.resolver;
        project.overrides = Overrides::read(&sources.files, project.settings_file, report);
        report.extend(mistakes);
        if project.resolver.report.has_errors() { Err(project.failure()) } else { Ok(project) }
    }

    /// The model of `entries`, or else of the whole selection.
    fn build(&mut self, entries: Option<&[Entry]>, layout: Layout) -> Result<Model, Failure> {
        let (model, errors) = self.lowered(entries, layout);
        self.resolver.report.extend(errors);
        if self.resolver.report.has_errors() { Err(self.failure()) } else { Ok(model) }
    }

    fn lowered(&mut self, entries: Option<&[Entry]>, layout: Layout) -> (Model, Vec<Diagnostic>) {
        let Catalog { entries: selected, unselected, channels, shared, unread, bases, .. } = &self.catalog;
        let selection = match entries {
            Some(entries) => Selection { entries, others: &[], channels: &[], shared: &[], bases },
            None => Selection { entries: selected, others: unselected, channels, shared, bases },
        };
        let options = self.options(layout);
        self.resolver.apart(|resolver| {
            let mut model = Model { options, unread: unread.clone(), ..lower(resolver, &selection, &self.settings) };
            refine(&mut model);
            // Avro's types come last, since they must stay as their schema has them.
            #[cfg(feature = "avro")]
            crate::input::avro::lower(&mut model, selection.entries.iter().chain(selection.others), bases, resolver);
            check(&model, &mut resolver.report);
            model
        })
    }

    fn options(&self, layout: Layout) -> Options {
        let Settings { wire, null_as_absent, keep_unknown_fields, derives, attributes, schemars, .. } = &self.settings;
        let wire = wire.clone().zip(self.settings_file).map(|(name, file)| {
            let text = &self.files().file(file).text;
            let start = format!("\n{text}").find("\nwire").unwrap_or(0);
            Sourced::stated(name, file.span(start..start + "wire".len()), "`wire` in contracts.toml")
        });
        let for_all = derives.iter().map(|path| ("*".to_owned(), path.clone()));
        let for_some =
            self.settings.derives_for.iter().flat_map(|(ids, own)| own.iter().map(|path| (ids.clone(), path.clone())));
        let stated_name = |(path, name): (&String, &String)| {
            let file = self.settings_file?;
            let start = self.files().file(file).text.find(path).unwrap_or(0);
            Some((Sourced::stated(path.clone(), file.span(start..start + path.len()), "contracts.toml"), name.clone()))
        };
        Options {
            wire,
            accept: self.settings.accept.clone(),
            names: self.settings.names.iter().filter_map(stated_name).collect_vec(),
            strip_prefixes: self.settings.strip_prefixes.clone(),
            null_as_absent: *null_as_absent == Some(true),
            keep_unknown_fields: *keep_unknown_fields == Some(true),
            layout,
            derives: for_all.chain(for_some).collect_vec(),
            attributes: attributes.clone(),
            schemars: *schemars == Some(true),
        }
    }

    /// A model of every version of the contracts whose ids are wanted, by id and oldest first.
    pub fn history(&mut self, is_wanted: impl Fn(&str) -> bool) -> Result<Model, Failure> {
        let all = self.catalog.superseded.iter().chain(&self.catalog.entries);
        let mut entries = all.filter(|entry| is_wanted(&entry.routing.id)).cloned().collect_vec();
        entries.order_by_key(|entry| (entry.routing.id.clone(), entry.routing.version.value.order()));
        self.model_of(&entries)
    }

    /// A model of some of the catalog's entries, in that order.
    pub fn model_of(&mut self, entries: &[Entry]) -> Result<Model, Failure> {
        self.build(Some(entries), Layout::Tree)
    }

    /// Frees the syntax trees. The model and the files stay, but no other model can be made.
    pub fn drop_syntax(&mut self) {
        let Resolver { sources, report, .. } = std::mem::take(&mut self.resolver);
        (self.resolver.sources.files, self.resolver.report) = (sources.files, report);
        (self.catalog.entries, self.catalog.superseded, self.catalog.channels) = Default::default();
    }

    /// Makes the one contract of this project a version of `other`, whatever its file is called.
    pub fn identify_with(&mut self, other: &Routing) -> Result<(), Failure> {
        self.catalog.entries.iter_mut().for_each(|entry| entry.identify_with(&mut self.resolver, other));
        self.model = self.build(None, Layout::Tree)?;
        // The readers keep their own major, and the Rust types take one name.
        self.model.contracts.iter_mut().for_each(|own| own.routing.version.value.major = other.major());
        Ok(())
    }

    /// Whether the key of a table under `[contracts]` matches a contract that one of some files declares.
    pub fn has_contract_in(&self, pattern: &str, is_wanted: impl Fn(&Path) -> bool) -> bool {
        let mut all = self.catalog.entries.iter().chain(&self.catalog.superseded).chain(&self.catalog.unselected);
        all.any(|entry| entry.answers_to(pattern) && is_wanted(&self.files().file(entry.declaration.span.file).path))
    }

    pub fn names(&self) -> Result<Names, Failure> {
        let failure = |mistakes| Failure { error: self.located(mistakes), ..self.failure() };
        let names = Names::assign(&self.model).map_err(failure)?;
        let has_every_type = self.reads_all && self.settings.select.is_empty() && self.left_out.is_none();
        if has_every_type && !names.unused.is_empty() {
            return Err(failure(names.unused.iter().map(names_nothing).collect_vec()));
        }
        Ok(names)
    }

    pub fn files(&self) -> &Files {
        &self.resolver.sources.files
    }

    /// Those of the files that were read.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.files().iter().map(|file| file.path.clone()).collect_vec()
    }

    /// Mistakes with their places in the project's files.
    pub fn located(&self, mistakes: impl IntoIterator<Item = Diagnostic>) -> Error {
        let mut report = Report::default();
        report.extend(mistakes);
        report.to_error(self.files())
    }

    /// What was skipped and why, if anything was.
    pub fn warnings(&self) -> Option<Error> {
        (!self.resolver.report.is_empty()).then(|| self.resolver.report.to_error(self.files()))
    }

    fn failure(&self) -> Failure {
        let error = self.resolver.report.to_error(self.files());
        Failure { error, unmatched: Vec::new(), paths: self.paths(), is_empty: false }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        failure.error
    }
}
