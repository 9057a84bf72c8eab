//! Where a registry is, and how to speak to it.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::error::{Error, ErrorKind};
use super::subjects::SubjectStrategy;

#[allow(missing_docs, reason = "public only for the command")]
pub const URL_VARIABLE: &str = "CONTRACTS_REGISTRY_URL";

/// The settings of a [`Registry`](super::Registry).
#[derive(Clone)]
#[must_use]
pub struct Config {
    pub(super) url: String,
    pub(super) headers: Vec<(String, String)>,
    /// What must not be repeated, even if the server sends it back.
    pub(super) secrets: Vec<String>,
    pub(super) ca_file: Option<PathBuf>,
    pub(super) timeout: Duration,
    pub(super) retries: u32,
    pub(super) strategy: Option<SubjectStrategy>,
    pub(super) has_global_ids: bool,
}

impl Config {
    /// A registry without credentials. The URL may have a path, such as Apicurio's `/apis/ccompat/v7`.
    pub fn new(url: impl Into<String>) -> Self {
        let (headers, secrets, ca_file, strategy) = Default::default();
        let timeout = Duration::from_secs(10);
        Self { url: url.into(), headers, secrets, ca_file, timeout, retries: 3, strategy, has_global_ids: false }
    }

    /// The registry at `CONTRACTS_REGISTRY_URL`, [with the rest of the environment](Self::with_env).
    pub fn from_env() -> Result<Self, Error> {
        let unset = || Error::new(ErrorKind::Config, format!("{URL_VARIABLE} is not set"));
        Self::new(variable("URL")?.ok_or_else(unset)?).with_env()
    }

    /// Takes `CONTRACTS_REGISTRY_USER` and `_PASSWORD`, or `_TOKEN`, and `_CA_FILE`, `_CLUSTER` and `_IDENTITY_POOL`.
    pub fn with_env(mut self) -> Result<Self, Error> {
        self = match (variable("USER")?, variable("PASSWORD")?, variable("TOKEN")?) {
            (None, None, None) => self,
            (Some(user), Some(password), None) => self.basic_auth(&user, &password),
            (None, None, Some(token)) => self.bearer_auth(token.trim()),
            _ => {
                let expected = "set either CONTRACTS_REGISTRY_USER and CONTRACTS_REGISTRY_PASSWORD, \
                    or CONTRACTS_REGISTRY_TOKEN alone";
                return Err(Error::new(ErrorKind::Config, expected));
            }
        };
        for (ending, header) in [("CLUSTER", "target-sr-cluster"), ("IDENTITY_POOL", "confluent-identity-pool-id")] {
            self.headers.extend(variable(ending)?.map(|value| (header.to_owned(), value)));
        }
        Ok(Self { ca_file: variable("CA_FILE")?.map(PathBuf::from).or(self.ca_file), ..self })
    }

    /// Sends a user and a password, or an API key and its secret.
    pub fn basic_auth(mut self, user: &str, password: &str) -> Self {
        // The encoded form first, since the password could be a part of it.
        self = self.authorized("Basic", &BASE64_STANDARD.encode(format!("{user}:{password}")));
        self.secrets.extend([password.to_owned(), user.to_owned()]);
        self
    }

    /// Sends a token.
    pub fn bearer_auth(self, token: &str) -> Self {
        self.authorized("Bearer", token)
    }

    fn authorized(mut self, scheme: &str, secret: &str) -> Self {
        self.headers.retain(|(name, _)| name != "authorization");
        self.headers.push(("authorization".to_owned(), format!("{scheme} {secret}")));
        self.secrets.push(secret.to_owned());
        self
    }

    /// Trusts the authorities in a PEM file, in place of the public ones.
    pub fn ca_file(self, path: impl Into<PathBuf>) -> Self {
        Self { ca_file: Some(path.into()), ..self }
    }

    /// The longest that one attempt at a request may take. The default is 10 seconds.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// How often a request is repeated after no answer, 429 or 5xx. The default is 3.
    pub fn retries(self, retries: u32) -> Self {
        Self { retries, ..self }
    }

    /// How subjects are named. The default is that of a contract's Kafka binding, or else by topic.
    pub fn strategy(self, strategy: SubjectStrategy) -> Self {
        Self { strategy: Some(strategy), ..self }
    }

    /// States that the API's ids are Apicurio's global ids, as they are in its legacy id mode.
    pub fn global_ids(self) -> Self {
        Self { has_global_ids: true, ..self }
    }

    #[doc(hidden)]
    pub fn has_credentials(&self) -> bool {
        !self.secrets.is_empty()
    }
}

/// CI systems give an unset secret as empty text, and a file often gives one a line end.
fn variable(ending: &str) -> Result<Option<String>, Error> {
    let name = format!("CONTRACTS_REGISTRY_{ending}");
    let value = std::env::var_os(&name).map(|value| value.into_string()).transpose();
    let value = value.map_err(|_| Error::new(ErrorKind::Config, format!("{name} is not UTF-8")))?;
    Ok(value.map(|value| value.trim_end_matches(['\r', '\n']).to_owned()).filter(|value| !value.is_empty()))
}

/// Leaves out the credentials, and the URL, which may hold some by mistake.
impl fmt::Debug for Config {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Config").field("timeout", &self.timeout).field("retries", &self.retries).finish_non_exhaustive()
    }
}
