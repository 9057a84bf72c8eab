//! A baseline that is a folder or a file.

use std::path::Path;

use event_contracts_codegen::files::shown;
use event_contracts_codegen::input::naming::Naming;
use event_contracts_codegen::model::Layout;
use event_contracts_codegen::project::Project;
use event_contracts_codegen::settings::{self, Settings};

use super::earlier::{Earlier, named_like};
use crate::output::{self, Failure, failure};
use crate::sources::{canonical, working_folder};

/// The contracts in `copy`, which may be a copy of the sources or of any folder above them.
pub fn load(copy: &Path, flags: &Settings, new: &Project) -> Result<Project, Failure> {
    let sources = new.settings.sources.iter().map(|source| canonical(source)).collect::<Result<Vec<_>, _>>()?;
    let holders = sources[0].ancestors().filter(|holder| sources.iter().all(|source| source.starts_with(holder)));
    let is_copied = |holder: &&Path| {
        let mut inner = sources.iter().filter_map(|source| source.strip_prefix(holder).ok());
        inner.any(|inner| inner.as_os_str().is_empty() || copy.join(inner).exists())
    };
    // A copy of the whole project says itself where its sources were.
    let project = new.settings_file.and_then(|file| new.files().file(file).path.parent()?.canonicalize().ok());
    let project =
        project.filter(|project| is_project(copy) && sources.iter().all(|source| source.starts_with(project)));
    let none = || failure(format!("there are no contracts to compare with in `{}`", shown(copy)));
    let original = project.as_deref().or(holders.filter(is_copied).last()).ok_or_else(none)?;
    let mut old = Earlier { original, copy, is_temporary: false, flags, new }.load()?.ok_or_else(none)?;
    if copy.is_file() {
        as_one_contract(&mut old, new)?;
    }
    Ok(old)
}

/// Two versions that are both named by their paths, each with the `contracts.toml` at or above it.
pub fn pair(old: &Path, new: &Path, mut flags: Settings) -> Result<[Project; 2], Failure> {
    let files = [canonical(old)?, canonical(new)?];
    let is_version = |folder: &&Path| {
        folder.file_name().is_some_and(|name| Naming::of_name(&name.to_string_lossy()).segments.is_empty())
    };
    let folders =
        Vec::from_iter(files.iter().filter(|file| file.is_file()).flat_map(|file| file.parent()).filter(is_version));
    match load_pair(old, new, flags.clone()) {
        // A folder such as `v2` may only hold a second draft, whose file states another version itself.
        Err(_) if !folders.is_empty() => {
            flags.ref_roots.splice(..0, folders.into_iter().map(Path::to_owned));
            load_pair(old, new, flags)
        }
        pair => pair,
    }
}

fn load_pair(old: &Path, new: &Path, mut flags: Settings) -> Result<[Project; 2], Failure> {
    let (copy, original, here) = (canonical(old)?, canonical(new)?, working_folder()?);
    let file = Settings::find_file(&original).or_else(|| Settings::find_file(&here));
    let own = is_project(&original).then(|| Project::configured(Settings::default(), &original, file.clone()).ok());
    let mut sources = own.flatten().map(|own| own.settings.sources).unwrap_or_default();
    sources.retain(|source| source.canonicalize().is_ok_and(|source| source.starts_with(&original)));
    // The selection in a contracts.toml further up is about that project's own sources.
    flags.select.extend((flags.select.is_empty() && !is_project(&original)).then(|| "*".to_owned()));

    let mut given = flags.clone();
    given.sources = if sources.is_empty() { named_like(new, old) } else { sources.clone() };
    let new = Project::configured(given, &here, file)?.read(Layout::Tree)?;
    new.warnings().iter().for_each(output::report);
    if !sources.is_empty() {
        return Ok([load(&copy, &flags, &new)?, new]);
    }
    let old = Earlier { original: &original, copy: &copy, is_temporary: false, flags: &flags, new: &new }.load()?;
    let mut old = old.ok_or_else(|| failure(format!("there are no contracts in `{}`", shown(&copy))))?;
    if copy.is_file() && original.is_file() {
        as_one_contract(&mut old, &new)?;
    }
    Ok([old, new])
}

fn is_project(folder: &Path) -> bool {
    folder.join(settings::FILE_NAME).is_file()
}

/// Makes two schema files versions of one contract, whatever they are called.
fn as_one_contract(old: &mut Project, new: &Project) -> Result<(), Failure> {
    match (&old.catalog.entries[..], &new.catalog.entries[..]) {
        ([before], [after]) if before.is_file() && after.is_file() && before.routing.id != after.routing.id => {
            Ok(old.identify_with(&after.routing)?)
        }
        _ => Ok(()),
    }
}
