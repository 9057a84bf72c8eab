//! How commands end, print and write files.

use std::io::{ErrorKind, Write};
use std::path::Path;

use event_contracts_codegen::diagnostic::Diagnostic;

/// Why a command could not run.
pub use event_contracts_codegen::Error as Failure;

pub enum Verdict {
    Fine,
    Findings,
}

pub fn failure(message: impl Into<String>) -> Failure {
    Diagnostic::error(message).into()
}

/// Prints to standard output, in colour only on a terminal. A closed pipe is not an error.
pub fn print(text: &str) -> Result<(), Failure> {
    match anstream::stdout().write_all(text.as_bytes()) {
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

/// Brings a generated file up to date, or with `only_check` says whether it is.
pub fn refresh_file(path: &Path, text: &str, only_check: bool) -> Result<Verdict, Failure> {
    // Git may have checked the file out with CRLF.
    if path.is_file() && std::fs::read_to_string(path).is_ok_and(|old| old.replace("\r\n", "\n") == text) {
        return Ok(Verdict::Fine);
    }
    if only_check {
        let stale =
            Diagnostic::error(format!("`{}` is {}", path.display(), if path.exists() { "stale" } else { "missing" }));
        report(&stale.help("run the same command without `--check`, and commit the file").into());
        return Ok(Verdict::Findings);
    }
    replace_file(path, text).map(|()| Verdict::Fine)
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
    write().map_err(|cause| failure(format!("cannot write `{}`: {cause}", path.display())))
}
