//! The entrance for `build.rs`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::collections::Collect;
use crate::diagnostic::{Diagnostic, Error};
use crate::project::Project;
use crate::rust::emit::{MODULE_FILE, emit};
use crate::settings::Settings;

/// Generates types from a build script.
///
/// Each method mirrors a key of `contracts.toml`, and overrides or adds to that file's value.
/// Relative paths start at the crate's folder.
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Builder {
    settings: Settings,
    output: Option<String>,
}

impl Builder {
    /// With no settings, every contract in the nearest `contracts/` folder is generated.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a folder, a schema file or an AsyncAPI document.
    pub fn source(mut self, path: impl Into<PathBuf>) -> Self {
        self.settings.sources.push(path.into());
        self
    }

    /// Generates only the contracts that match an id or a glob such as `orders.*`. May be repeated.
    pub fn select(mut self, pattern: impl Into<String>) -> Self {
        self.settings.select.push(pattern.into());
        self
    }

    /// Leaves out the files and folders that match a glob such as `**/drafts`. May be repeated.
    pub fn exclude(mut self, glob: impl Into<String>) -> Self {
        self.settings.exclude.push(glob.into());
        self
    }

    /// Adds a folder in which to look for the targets of `$ref`, by path and by `$id`.
    pub fn ref_root(mut self, folder: impl Into<PathBuf>) -> Self {
        self.settings.ref_roots.push(folder.into());
        self
    }

    /// Reads the references that start with `prefix` from `folder`.
    pub fn ref_url(mut self, prefix: impl Into<String>, folder: impl Into<PathBuf>) -> Self {
        self.settings.ref_urls.insert(prefix.into(), folder.into());
        self
    }

    /// Adds a derive, such as `Eq`, to every generated type that can have it.
    pub fn derive(mut self, path: impl Into<String>) -> Self {
        self.settings.derives.push(path.into());
        self
    }

    /// The same for the types of the contracts that match an id or a glob such as `orders.*`.
    pub fn derive_for(mut self, pattern: impl Into<String>, path: impl Into<String>) -> Self {
        self.settings.derives_for.entry(pattern.into()).or_default().push(path.into());
        self
    }

    /// Adds an attribute, such as `#[ts(export)]`, to every generated type.
    pub fn attribute(mut self, attribute: impl Into<String>) -> Self {
        self.settings.attributes.push(attribute.into());
        self
    }

    /// Uses your own type for values with this `format`.
    pub fn format_type(mut self, format: impl Into<String>, rust_type: impl Into<String>) -> Self {
        self.settings.formats.insert(format.into(), rust_type.into());
        self
    }

    /// Uses your own type for a definition, given by its name or as `file.json#/pointer`.
    pub fn definition_type(mut self, definition: impl Into<String>, rust_type: impl Into<String>) -> Self {
        self.settings.types.insert(definition.into(), rust_type.into());
        self
    }

    /// Carries undeclared fields from reading to writing, as a relay needs.
    pub fn keep_unknown_fields(mut self, keep: bool) -> Self {
        self.settings.keep_unknown_fields = Some(keep);
        self
    }

    /// Reads `null` in a field that is not nullable as a missing field, as .NET producers need.
    pub fn null_as_absent(mut self, lenient: bool) -> Self {
        self.settings.null_as_absent = Some(lenient);
        self
    }

    /// Implements `schemars::JsonSchema` for each contract. It needs the runtime's `schemars` feature.
    pub fn schemars(mut self, implement: bool) -> Self {
        self.settings.schemars = Some(implement);
        self
    }

    /// Names the output, for a crate that generates several: `include_contracts!("name")` includes it.
    pub fn output(mut self, name: impl Into<String>) -> Self {
        self.output = Some(name.into());
        self
    }

    /// Writes the code that `event_contracts::include_contracts!()` includes, and tells Cargo what to watch.
    pub fn generate(self) -> Result<(), Error> {
        let from_cargo = |name| {
            let missing =
                || Diagnostic::error(format!("`{name}` is not set")).help("call `generate` from a build script");
            std::env::var_os(name).map(PathBuf::from).ok_or_else(missing)
        };
        let out = from_cargo("OUT_DIR")?.join(self.output.as_deref().unwrap_or("event_contracts"));
        let project = Project::load(self.settings, &from_cargo("CARGO_MANIFEST_DIR")?)?;
        let files = emit(&project.model, &project.names()?).to_files();

        // Cargo looks through a folder for new files.
        let folders = project.settings.sources.iter().filter(|source| source.is_dir()).cloned();
        for path in folders.chain(project.paths()) {
            println!("cargo::rerun-if-changed={}", path.display().to_string().replace(['\n', '\r'], " "));
        }
        for line in
            project.warnings().iter().flat_map(|warnings| warnings.to_string().lines().map(str::to_owned).collect_vec())
        {
            println!("cargo::warning={line}");
        }
        files.iter().try_for_each(|(path, text)| write_if_changed(&out.join(path), text))?;
        let name = out.file_name().unwrap_or_default().to_string_lossy();
        write_if_changed(
            &out.with_file_name(format!("{name}.rs")),
            &format!("include!({:?});\n", format!("{name}/{MODULE_FILE}")),
        )
    }
}

/// Cargo compiles the crate again if a file that it includes has been written.
fn write_if_changed(path: &Path, text: &str) -> Result<(), Error> {
    if fs::read_to_string(path).is_ok_and(|old| old == text) {
        return Ok(());
    }
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, text));
    written.map_err(|cause| Diagnostic::error(format!("cannot write `{}`: {cause}", path.display())).into())
}
