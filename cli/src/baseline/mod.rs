//! The earlier side of a comparison: a git revision or a folder, read with its own settings.
//!
//! What cannot be read is a failure, and never a reason to call a contract new.

mod branch;
mod checkout;
mod earlier;
mod folder;
mod git;
mod moved;

use std::path::{Path, PathBuf};

use event_contracts_codegen::diagnostic::Diagnostic;
use event_contracts_codegen::files::shown;
use event_contracts_codegen::project::Project;
use event_contracts_codegen::settings::Settings;
pub use folder::pair;

use self::checkout::Checkout;
use self::earlier::Earlier;
pub use self::git::Repository;
use crate::compatibility;
use crate::findings::{Finding, code};
use crate::output::{self, Failure, failure};
use crate::sources::{canonical, working_folder};

pub struct Baseline {
    pub project: Project,
    /// For messages.
    pub name: String,
    /// The temporary folder that it is read from, and the folder that messages name in its place.
    stand_in: Option<(PathBuf, PathBuf)>,
    _checkout: Option<Checkout>,
}

impl Baseline {
    /// A folder or a revision, or else the merge base. `flags` is what the command line gave `new`.
    pub fn named(name: Option<&str>, flags: &Settings, new: &mut Project) -> Result<Self, Failure> {
        // Only older minors are lowered again, and a file is compared as a whole with the one that `new` was read from.
        if new.catalog.superseded.is_empty() && name.is_none_or(|name| !Path::new(name).is_file()) {
            new.drop_syntax();
        }
        let here = canonical(&working_folder()?)?;
        let repository = Repository::holding(&here);
        let Some(name) = name.filter(|name| Path::new(name).exists()) else {
            return Self::of_revision(&repository?, name, &here, flags, new);
        };
        if repository.is_ok_and(|repository| repository.commit(name).is_some()) {
            let error = Diagnostic::error(format!("{} is both a folder and a revision", code(name)));
            return Err(error.help(format!("write `./{name}` for the folder, or `{name}^0` for the revision")).into());
        }
        let project = folder::load(&canonical(Path::new(name))?, flags, new)?;
        Ok(Self { project, name: code(name), stand_in: None, _checkout: None })
    }

    /// The contracts that `load` reads from `copy`, a temporary copy of `original`.
    pub fn of_copy(
        name: String,
        [copy, original]: [&Path; 2],
        load: impl FnOnce() -> Result<Project, Failure>,
    ) -> Result<Self, Failure> {
        let stand_in = Some((copy.to_owned(), original.to_owned()));
        let baseline = Self { project: Project::default(), name, stand_in, _checkout: None };
        Ok(Self { project: load().map_err(|error| baseline.unreadable(error))?, ..baseline })
    }

    fn of_revision(
        repository: &Repository,
        name: Option<&str>,
        here: &Path,
        flags: &Settings,
        new: &Project,
    ) -> Result<Self, Failure> {
        require_tracked(repository, new)?;
        let revision = name.map_or_else(|| branch::merge_base(repository), |name| repository.revision(name))?;
        let (original, name) = (&repository.root, revision.name);
        let here = here.strip_prefix(original).unwrap_or(Path::new(""));
        let checkout = Checkout::of(original, &revision.commit, here, &new.paths())
            .map_err(|cause| failure(format!("cannot read {name}: {cause}")))?;
        let baseline = Self::of_copy(name.clone(), [&checkout.root, original], || {
            let old = Earlier { original, copy: &checkout.root, is_temporary: true, flags, new }.load()?;
            if old.is_none() {
                output::report(&Diagnostic::warning(format!("{name} has no contracts there, so all are new")).into());
            }
            Ok(old.unwrap_or_default())
        })?;
        Ok(Self { _checkout: Some(checkout), ..baseline })
    }

    /// Every change from here to `new`, with those that must not be merged as errors.
    pub fn check(&mut self, new: &mut Project) -> Result<Vec<Finding>, Failure> {
        if new.catalog.superseded.is_empty() {
            self.project.drop_syntax();
        }
        let mut findings = compatibility::check(&mut self.project, new)
            .map_err(|error| if self.project.resolver.report.has_errors() { self.unreadable(error) } else { error })?;
        if let Some((copy, original)) = &self.stand_in {
            let copy = shown(copy);
            for file in findings.iter_mut().map(|finding| &mut finding.location.file) {
                *file = Path::new(file).strip_prefix(&copy).map_or(file.clone(), |inner| shown(&original.join(inner)));
            }
        }
        Ok(findings)
    }

    /// Prints the mistakes without the temporary folder in their paths, and gives the error to end with.
    fn unreadable(&self, mistakes: Failure) -> Failure {
        let Some((copy, _)) = &self.stand_in else { return mistakes };
        anstream::eprintln!("{}\n", mistakes.styled().replace(&(shown(copy) + std::path::MAIN_SEPARATOR_STR), ""));
        failure(format!("the contracts in {} could not be read", self.name))
    }
}

/// Whether a name is that of a folder or of a revision.
pub fn exists(name: &str) -> bool {
    let repository = working_folder().and_then(|here| Repository::holding(&canonical(&here)?));
    Path::new(name).exists() || repository.is_ok_and(|repository| repository.commit(name).is_some())
}

/// A contract that git does not keep would be new in every run.
fn require_tracked(repository: &Repository, new: &Project) -> Result<(), Failure> {
    let sources = new.settings.sources.iter().map(|source| canonical(source)).collect::<Result<Vec<_>, _>>()?;
    if let Some(source) = sources.iter().find(|source| !source.starts_with(&repository.root)) {
        let error = Diagnostic::error(format!("`{}` is not in this git repository", shown(source)));
        return Err(error.help("run this in its own repository, or give `--against DIR`").into());
    }
    let ignored = std::collections::HashSet::<_>::from_iter(repository.ignored(&sources));
    let mut files = new.model.contracts.iter().map(|contract| new.files().file(contract.declaration.span.file));
    files.find(|file| ignored.contains(&file.path)).map_or(Ok(()), |file| {
        let error = Diagnostic::error(format!("git ignores `{}`, so no revision has it to compare with", file.shown));
        Err(error.help("commit it, leave it out with `--select`, or give `--against DIR`").into())
    })
}
