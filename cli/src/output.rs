//! How commands end, print and write files.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use event_contracts_codegen::diagnostic::Diagnostic;
use event_contracts_codegen::files::shown;
use event_contracts_codegen::project::Project;

/// Why a command could not run.
pub use event_contracts_codegen::Error as Failure;
use serde_json::Value;

pub enum Verdict {
    Fine,
    Findings,
}

/// The value of `--format`, for a command that reports no findings.
#[derive(Clone, PartialEq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

pub fn failure(message: impl Into<String>) -> Failure {
    Diagnostic::error(message).into()
}

/// As in "cannot read `a.json`: permission denied".
pub fn cannot(verb: &str, path: &Path, cause: impl Display) -> Failure {
    failure(format!("cannot {verb} `{}`: {cause}", shown(path)))
}

/// Foreign text without the control characters that could break a line or steer a terminal.
pub fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Prints to standard output, in colour only on a terminal. A closed pipe is not an error.
pub fn print(text: &str) -> Result<(), Failure> {
    printed(anstream::stdout().write_all(text.as_bytes()))
}

/// Prints binary data as it is. `print` would strip any bytes that look like colour codes.
pub fn print_bytes(bytes: &[u8]) -> Result<(), Failure> {
    printed(std::io::stdout().write_all(bytes).and_then(|()| std::io::stdout().flush()))
}

/// The outcome of writing to standard output.
pub fn printed(written: std::io::Result<()>) -> Result<(), Failure> {
    match written {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(failure(format!("cannot write the output: {cause}")))
        }
        _ => Ok(()),
    }
}

/// Prints diagnostics to standard error.
pub fn report(diagnostics: &Failure) {
    // There is nowhere left to report a failure to.
    let _ = writeln!(anstream::stderr(), "{}", diagnostics.styled());
}

/// Where a command puts the one file that it generates.
#[derive(clap::Args)]
pub struct Destination {
    /// Write to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Write nothing, and exit with 1 if the file is out of date
    #[arg(long, requires = "out")]
    pub check: bool,
}

impl Destination {
    /// `--out`, if it is a folder or ends in a slash.
    pub fn folder(&self) -> Option<&Path> {
        self.out.as_deref().filter(|out| out.is_dir() || out.to_string_lossy().ends_with(std::path::is_separator))
    }

    /// Refuses to replace a file that `project` was read from.
    pub fn deliver(&self, project: &Project, text: &str) -> Result<Verdict, Failure> {
        let Some(path) = &self.out else { return print(text).map(|()| Verdict::Fine) };
        if path.canonicalize().is_ok_and(|path| project.paths().contains(&path)) {
            return Err(failure(format!(
                "`{}` is among the contracts that were read: choose another file",
                shown(path)
            )));
        }
        if path.is_file() && read_as_written(path).is_ok_and(|old| old == text) {
            return Ok(Verdict::Fine);
        }
        if self.check {
            return Ok(stale(path));
        }
        replace_file(path, text).map(|()| Verdict::Fine)
    }
}

/// Reports what `--check` found.
pub fn stale(path: &Path) -> Verdict {
    let state = if path.exists() { "stale" } else { "missing" };
    let stale = Diagnostic::error(format!("`{}` is {state}", path.display()));
    report(&stale.help("run the same command without `--check`, and commit the file").into());
    Verdict::Findings
}

/// The text of a generated file, which Git may have checked out with CRLF.
pub fn read_as_written(path: &Path) -> std::io::Result<String> {
    std::fs::read_to_string(path).map(|text| text.replace("\r\n", "\n"))
}

/// Replaces a file in one step, so that a failed run leaves the old one whole.
pub fn replace_file(path: &Path, text: &str) -> Result<(), Failure> {
    let write = || {
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        // A device or a pipe, such as `/dev/stdout`, must not be replaced.
        if path.exists() && !path.is_file() {
            return std::fs::write(&path, text);
        }
        let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new().make_in(folder, |name| std::fs::File::create_new(name))?;
        file.write_all(text.as_bytes())?;
        file.persist(path).map(drop).map_err(std::io::Error::from)
    };
    write().map_err(|cause| cannot("write", path, cause))
}

/// Rows of JSON objects as aligned columns.
pub fn table(rows: &[Value], columns: &[&str]) -> String {
    let cell = |row: &Value, column: &str| one_line(row[column].as_str().unwrap_or_default());
    let widths: Vec<_> = columns
        .iter()
        .map(|column| rows.iter().map(|row| cell(row, column).chars().count()).max().unwrap_or(0))
        .collect();
    let line = |row: &Value| {
        columns.iter().zip(&widths).map(|(column, width)| format!("{:width$}  ", cell(row, column))).collect::<String>()
    };
    rows.iter().map(|row| line(row).trim_end().to_owned() + "\n").collect()
}
