//! The registry that a command speaks to, from its flags, the environment and `contracts.toml`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use event_contracts::registry::internal::{Client, URL_VARIABLE};
use event_contracts::registry::{Config, Error, SubjectStrategy};
use event_contracts_codegen::diagnostic::Diagnostic;
use event_contracts_codegen::project::Project;
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::output::{self, Failure, failure};
use crate::sources::{settings_folder, stored};
use crate::wire::Convention;

pub const LENIENT: &str = "lenient";
pub const COMPATIBILITIES: [&str; 8] =
    [LENIENT, "none", "backward", "backward_transitive", "forward", "forward_transitive", "full", "full_transitive"];
const REQUESTS_AT_ONCE: usize = 4;

pub fn strategies() -> [&'static str; 3] {
    [SubjectStrategy::Topic, SubjectStrategy::Record, SubjectStrategy::TopicRecord].map(SubjectStrategy::as_str)
}

#[derive(Default, Deserialize)]
struct File {
    #[serde(default)]
    registry: Table,
}

/// `[registry]` in `contracts.toml`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Table {
    url: Option<String>,
    ca_file: Option<PathBuf>,
    strategy: Option<String>,
    compatibility: Option<String>,
    envelope: Option<bool>,
    subjects: BTreeMap<String, String>,
}

pub struct Session {
    pub client: Client,
    pub strategy: Option<SubjectStrategy>,
    pub compatibility: Option<String>,
    /// Whether a record's body is an object with the payload as `data`.
    pub is_enveloped: bool,
    /// The subject of a contract that follows no strategy, by its id.
    pub subjects: BTreeMap<String, String>,
    progress: MultiProgress,
}

pub fn failed(error: Error) -> Failure {
    failure(error.to_string())
}

fn table(project: &Project) -> Result<Table, Failure> {
    #[derive(Default, Deserialize)]
    struct Keys {
        #[serde(default)]
        registry: BTreeMap<String, IgnoredAny>,
    }
    // Credentials are refused here, because the usual error for an unknown key would print the secret.
    let is_secret =
        |key: &String| ["user", "pass", "token", "secret", "auth", "key"].iter().any(|word| key.contains(word));
    if stored::<Keys>(project)?.registry.keys().any(is_secret) {
        let error = Diagnostic::error("`[registry]` in contracts.toml must hold no credentials");
        let help = "set CONTRACTS_REGISTRY_USER and CONTRACTS_REGISTRY_PASSWORD, or CONTRACTS_REGISTRY_TOKEN";
        return Err(error.help(help).into());
    }
    stored(project).map(|File { registry }| registry)
}

/// `url` is what a flag says.
pub fn config(project: &Project, url: Option<&str>) -> Result<Config, Failure> {
    let table = table(project)?;
    let in_environment = std::env::var(URL_VARIABLE).ok().filter(|url| !url.is_empty());
    let stated = url.map(str::to_owned).or(in_environment).or(table.url);
    let servers = project.model.contracts.iter().flat_map(|contract| &contract.encoding.registries);
    let mut bound: BTreeSet<_> = servers.filter_map(|server| server.url.clone()).collect();
    let unnamed = |cause: &str| {
        let help = format!("give `--url`, set {URL_VARIABLE}, or add `url` under `[registry]` in contracts.toml");
        Failure::from(Diagnostic::error(cause).help(help))
    };
    let mut config = Config::new(match &stated {
        Some(url) => url.clone(),
        None if bound.len() > 1 => return Err(unnamed("the AsyncAPI servers name several schema registries")),
        None => bound.pop_first().ok_or_else(|| unnamed("nothing names a schema registry"))?,
    });
    if let Some(path) = table.ca_file {
        config = config.ca_file(settings_folder(project).join(path));
    }
    let config = config.with_env().map_err(failed)?;
    // The AsyncAPI document may come from another company, whose server must not get our credentials.
    if stated.is_none() && config.has_credentials() {
        return Err(unnamed("credentials are not sent to a registry that only an AsyncAPI document names"));
    }
    Ok(config)
}

impl Session {
    /// `url` and `strategy` are what the flags say.
    pub fn open(project: &Project, url: Option<&str>, strategy: Option<&str>) -> Result<Self, Failure> {
        let Table { strategy: stored, compatibility, envelope, subjects, .. } = table(project)?;
        let strategy = strategy.or(stored.as_deref()).map(str::parse).transpose().map_err(failed)?;
        if compatibility.as_ref().is_some_and(|own| !COMPATIBILITIES.contains(&&*own.to_lowercase())) {
            return Err(failure(format!(
                "`compatibility` in contracts.toml must be one of {}",
                COMPATIBILITIES.join(", ")
            )));
        }
        let (mut client, progress) = (Client::new(&config(project, url)?).map_err(failed)?, MultiProgress::new());
        let bars = progress.clone();
        client.on_retry(move |error| {
            bars.suspend(|| output::report(&Diagnostic::warning(format!("{error}; trying again")).into()))
        });
        let is_enveloped = envelope.unwrap_or(Convention::of(project)? == Some(Convention::Envelope));
        Ok(Self { client, strategy, compatibility, is_enveloped, subjects, progress })
    }

    /// It draws only on a terminal.
    pub fn bar(&self, doing: &'static str, count: usize) -> ProgressBar {
        let bar = ProgressBar::new(count as u64).with_message(doing).with_finish(ProgressFinish::AndClear);
        let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left");
        self.progress.add(style.into_iter().fold(bar, ProgressBar::with_style))
    }

    /// Reads something for each item, a few at once, and stops at the first failure.
    pub fn read_each<I: Sync, T: Send>(
        &self,
        doing: &'static str,
        items: &[I],
        read: impl Fn(&Client, &I) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Failure> {
        let (bar, next, client) = (self.bar(doing, items.len()), AtomicUsize::new(0), &self.client);
        let (sender, receiver) = std::sync::mpsc::channel();
        std::thread::scope(|scope| {
            for sender in vec![sender; REQUESTS_AT_ONCE] {
                let (next, read, bar) = (&next, &read, &bar);
                scope.spawn(move || {
                    let claim = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|at| *at < items.len());
                    for at in std::iter::from_fn(claim) {
                        let result =
                            read(client, &items[at]).inspect_err(|_| next.store(items.len(), Ordering::Relaxed));
                        _ = sender.send((at, result));
                        bar.inc(1);
                    }
                });
            }
        });
        BTreeMap::from_iter(receiver).into_values().collect::<Result<_, _>>().map_err(failed)
    }
}
