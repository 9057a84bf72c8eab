//! Why a registry could not be used.

use std::fmt;

/// A failure of the registry or of its settings. It never says that a message is bad, and never holds a credential.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The kinds of [`Error`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The URL, the credentials, the certificates or a contract's subject cannot be used.
    Config,
    /// There was no answer, or only 429 or 5xx, after every retry.
    Unreachable,
    /// The credentials are missing, wrong or not enough.
    Denied,
    /// The registry does not have the subject, the version or the id.
    NotFound,
    /// The subject's compatibility level forbids the schema.
    Incompatible,
    /// The registry refused for another reason, or its answer makes no sense.
    Refused,
}

impl Error {
    pub(super) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// What kind of failure it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// The registry could not say what a record's id stands for. The record is not at fault: keep it, and retry.
///
/// It is a type of its own so that [`Record::dead_letter`](crate::wire::Record::dead_letter) does not take it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unavailable(pub(super) Error);

impl Unavailable {
    /// What went wrong. Unless its kind is [`ErrorKind::Unreachable`], someone may have to mend the settings.
    pub fn cause(&self) -> &Error {
        &self.0
    }
}

impl fmt::Display for Unavailable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the schema registry is unavailable, so retry the record later: {}", self.0)
    }
}

impl std::error::Error for Unavailable {}

/// `None` in place of [`ErrorKind::NotFound`].
pub(super) fn found<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(error) if error.kind == ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}
