//! Loading an earlier copy of a project, so that it reads its own files with its own settings.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use event_contracts_codegen::model::Layout;
use event_contracts_codegen::project::Project;
use event_contracts_codegen::select;
use event_contracts_codegen::settings::{self, Settings};

use super::moved::{self, Moved};
use crate::output::Failure;
use crate::paths::{resolved, slashed};
use crate::sources::working_folder;

/// A copy of some files as they were.
pub struct Earlier<'a> {
    /// What `copy` is a copy of. Both are canonical.
    pub original: &'a Path,
    pub copy: &'a Path,
    /// Whether the copy is in a temporary folder. A path that leads out of it is then followed from the original.
    pub is_temporary: bool,
    /// What the command line says. Only this holds for both sides.
    pub flags: &'a Settings,
    pub new: &'a Project,
}

/// The sources for a folder. A copy of `contracts/` under another name must leave `events/` out of its ids too.
pub fn named_like(folder: &Path, counterpart: &Path) -> Vec<PathBuf> {
    let is_contracts = |folder: &Path| folder.canonicalize().is_ok_and(|folder| folder.ends_with("contracts"));
    let events = Some(folder.join("events"))
        .filter(|events| events.is_dir() && is_contracts(counterpart) && !is_contracts(folder));
    events.into_iter().chain([folder.to_owned()]).collect()
}

impl Earlier<'_> {
    /// The project as it was, or `None` if the copy holds no contracts.
    pub fn load(&self) -> Result<Option<Project>, Failure> {
        let start = self.new_settings_file().and_then(|file| Some(file.parent()?.to_owned()));
        let here = resolved(&working_folder()?)?;
        let folder = [here].iter().chain(&start).find_map(|folder| self.counterpart(folder));
        let folder = folder.unwrap_or_else(|| self.copy.to_owned());
        let old = self.load_from(&folder, &Moved::default())?;
        let moved = moved::find(self.original, self.copy, old.as_ref(), self.new)?;
        if moved.files.is_empty() {
            return Ok(old);
        }
        self.load_from(moved.project.as_ref().filter(|_| old.is_none()).unwrap_or(&folder), &moved)
    }

    fn new_settings_file(&self) -> Option<PathBuf> {
        self.new.settings_file.and_then(|file| resolved(&self.new.files().file(file).path).ok())
    }

    fn counterpart(&self, path: &Path) -> Option<PathBuf> {
        Some(self.copy.iter().chain(path.strip_prefix(self.original).ok()?).collect())
    }

    /// With the settings at or above `folder`. A copy of only the schemas has none, and borrows today's.
    fn load_from(&self, folder: &Path, moved: &Moved) -> Result<Option<Project>, Failure> {
        let today = self.new_settings_file();
        let own = Settings::find_file(folder).filter(|file| self.copy == self.original || resolved(file).ok() != today);
        let sources = self.sources(folder, own.as_deref(), moved)?;
        let read = |file| self.read(sources.clone(), file, moved);
        match (own, today) {
            (None, Some(today)) if !today.starts_with(self.original) => read(Some(today)),
            // The change that adds contracts.toml may be the first to say where the references lead.
            (None, Some(today)) => read(None).or_else(|_| read(Some(today))),
            (own, _) => read(own),
        }
    }

    /// The copy's own sources, so that dropping one is seen, and what it has of today's.
    fn sources(&self, folder: &Path, file: Option<&Path>, moved: &Moved) -> Result<Vec<PathBuf>, Failure> {
        let today = self.new.settings.sources.iter().map(|source| resolved(source)).collect::<Result<Vec<_>, _>>()?;
        let is_project = self.copy.join(settings::FILE_NAME).is_file() || today.iter().all(|own| own != self.original);
        let mut sources = Vec::new();
        // This fails where the copy has no `contracts/`. A mistake in its settings is reported by `read`.
        if self.flags.sources.is_empty()
            && is_project
            && let Ok(own) = Project::configured(Settings::default(), folder, file.map(Path::to_owned))
        {
            let own = own.settings.sources.iter().map(|source| self.relocated(source));
            sources = own.collect::<Result<_, _>>()?;
            sources.retain(|source| source.starts_with(self.copy) && source.exists());
        }
        let own = sources.len();
        for source in &today {
            let earlier = self.counterpart(source).filter(|earlier| earlier.exists());
            let earlier = earlier.filter(|earlier| !sources[..own].iter().any(|own| own.starts_with(earlier)));
            sources.extend(earlier.iter().flat_map(|earlier| named_like(earlier, source)));
        }
        sources.extend(moved.files.iter().cloned());
        let mut seen = HashSet::new();
        sources.retain(|source| seen.insert(source.clone()));
        Ok(sources)
    }

    /// Where a path in the settings leads for the copy. It must never lead to today's version of a file.
    fn relocated(&self, path: &Path) -> Result<PathBuf, Failure> {
        let target = resolved(path)?;
        match path.strip_prefix(self.copy) {
            _ if target.starts_with(self.copy) => Ok(target),
            // It leads out of the copy, as to a sibling of the repository.
            Ok(outward) if self.is_temporary || !target.exists() => {
                resolved(&self.original.join(outward)).map(|target| self.counterpart(&target).unwrap_or(target))
            }
            _ => Ok(self.counterpart(&target).unwrap_or(target)),
        }
    }

    fn read(&self, sources: Vec<PathBuf>, file: Option<PathBuf>, moved: &Moved) -> Result<Option<Project>, Failure> {
        let (mut given, is_empty, here) = (self.flags.clone(), sources.is_empty(), working_folder()?);
        // With no sources, only the settings are read, so that a mistake in them is not taken for having no contracts.
        given.sources = if is_empty { vec![self.copy.to_owned()] } else { sources };
        given.ref_roots.splice(..0, moved.bases.iter().cloned());
        if file.is_some() && file == self.new_settings_file() {
            self.exclude_todays(&mut given);
        }
        let mut unmatched = HashSet::new();
        loop {
            let mut project = Project::configured(given.clone(), &here, file.clone())?;
            if is_empty {
                return Ok(None);
            }
            let settings = &mut project.settings;
            for path in settings.paths_mut() {
                *path = self.relocated(path)?;
            }
            // A reference that needed one of these is an error of its own.
            settings.ref_roots.retain(|folder| folder.exists());
            settings.ref_urls.retain(|_, folder| folder.exists());
            self.select_todays(&mut settings.select);
            settings.select.retain(|pattern| !unmatched.contains(pattern));
            if settings.select.is_empty() {
                return Ok(Some(Project::default()));
            }
            match project.read(Layout::Tree) {
                Ok(project) => return Ok(Some(project)),
                Err(failure) if failure.is_empty => return Ok(None),
                Err(failure) if failure.unmatched.is_empty() => return Err(failure.error),
                // What is selected may be new.
                Err(failure) => unmatched.extend(failure.unmatched.into_iter().map(|(pattern, _)| pattern)),
            }
        }
    }

    /// Borrowed globs may start at today's `contracts.toml`, which the copy is not under.
    fn exclude_todays(&self, settings: &mut Settings) {
        for source in self.new.settings.sources.iter().flat_map(|source| source.canonicalize()) {
            let excluded = self.new.catalog.excluded.iter().flat_map(|path| path.strip_prefix(&source));
            excluded.for_each(|inner| settings.exclude_path(&slashed(inner)));
        }
    }

    /// A contract that is selected for the first time is not new if the copy has it.
    fn select_todays(&self, patterns: &mut Vec<String>) {
        patterns.extend(patterns.is_empty().then(|| "*".to_owned()));
        let ids = self.new.model.contracts.iter().map(|contract| &contract.routing.id);
        let added = ids.filter(|id| !patterns.iter().any(|pattern| select::matches(pattern, id)));
        let added: Vec<_> = added.cloned().collect();
        patterns.extend(added);
    }
}
