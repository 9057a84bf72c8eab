//! Scratch folders in which to run the command and Cargo as a user would.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use event_contracts_codegen::project::Project;
use event_contracts_codegen::settings::Settings;

/// Where each CI names the branch that a pull request targets.
pub const TARGET_VARIABLES: [&str; 6] = [
    "GITHUB_BASE_REF",
    "CI_MERGE_REQUEST_TARGET_BRANCH_NAME",
    "CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME",
    "SYSTEM_PULLREQUEST_TARGETBRANCH",
    "BITBUCKET_PR_DESTINATION_BRANCH",
    "CHANGE_TARGET",
];

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().to_owned()
}

/// Compares with a committed file under `tests/snapshots`. `UPDATE_SNAPSHOTS=1` rewrites it.
#[track_caller]
pub fn assert_snapshot(name: &str, actual: &str) {
    let path = repository().join("tests/snapshots").join(name);
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, actual).unwrap();
    }
    let expected = fs::read_to_string(&path).unwrap_or_default();
    assert!(expected == actual, "{name} differs; run with UPDATE_SNAPSHOTS=1 and read the diff. It is now:\n{actual}");
}

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap_or(-1), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that either stream holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let (stdout, stderr) = (&self.stdout, &self.stderr);
        assert!(stdout.contains(text) || stderr.contains(text), "no `{text}` in\n{stdout}\n{stderr}");
        self
    }
}

/// A temporary folder outside the repository.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with<Text: AsRef<[u8]>>(files: impl IntoIterator<Item = (impl AsRef<Path>, Text)>) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.into_iter().for_each(|(path, text)| folder.write(path, text));
        folder
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn write(&self, relative: impl AsRef<Path>, text: impl AsRef<[u8]>) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    /// The `contracts` command, ready to run here.
    pub fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_contracts-under-test"));
        command.current_dir(self.path("")).env_remove("CLICOLOR_FORCE");
        // These tests may themselves run for a pull request.
        TARGET_VARIABLES.iter().for_each(|variable| _ = command.env_remove(variable));
        let is_of_a_registry = |name: &std::ffi::OsString| name.to_string_lossy().starts_with("CONTRACTS_REGISTRY_");
        std::env::vars_os()
            .map(|(name, _)| name)
            .filter(is_of_a_registry)
            .for_each(|name| _ = command.env_remove(name));
        command
    }

    /// Runs `contracts` with arguments that are separated by spaces.
    pub fn contracts(&self, arguments: &str) -> Ran {
        Ran::of(self.command().args(arguments.split_whitespace()))
    }

    /// Makes this folder a crate. In `dependencies`, `$RUNTIME` and `$CODEGEN` stand for `path = "..."`.
    ///
    /// All such crates share a target folder, so each needs a name of its own.
    pub fn make_crate(&self, name: &str, edition: &str, dependencies: &str) {
        let path = |folder| format!("path = {:?}", repository().join(folder));
        let dependencies = dependencies.replace("$RUNTIME", &path("runtime")).replace("$CODEGEN", &path("codegen"));
        self.write(
            "Cargo.toml",
            format!("[package]\nname = \"{name}\"\nedition = \"{edition}\"\n[workspace]\n{dependencies}\n"),
        );
        self.write("Cargo.lock", fs::read(repository().join("Cargo.lock")).unwrap());
    }

    /// Runs Cargo here, offline, with arguments that are separated by spaces.
    pub fn cargo(&self, arguments: &str) -> Ran {
        Ran::of(self.tool(env!("CARGO")).args(arguments.split_whitespace()))
    }

    /// A program to run here. Any Cargo that it starts is offline and uses the shared target folder.
    pub fn tool(&self, program: &str) -> Command {
        let mut tool = Command::new(program);
        tool.current_dir(self.path("")).env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("crates"));
        tool.envs([("CARGO_NET_OFFLINE", "true"), ("CARGO_PROFILE_DEV_DEBUG", "false"), ("CARGO_TERM_COLOR", "never")]);
        tool
    }
}

/// The contracts under `source`, as the generator sees them.
pub fn project(source: &Path, mut settings: Settings) -> Result<Project, event_contracts_codegen::Error> {
    settings.sources = vec![source.to_owned()];
    Ok(Project::load(settings, source.parent().unwrap())?)
}
