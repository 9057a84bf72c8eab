//! Which events the sources hold, under which names and versions.

mod broken;
mod folder;
#[cfg(feature = "protobuf")]
mod protobuf;
mod related;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use self::folder::{Candidate, Listing};
use super::asyncapi;
use super::entry::{ChannelEntry, Entry};
use super::guess::tags;
use super::mistake::{Hides, Mistake};
use super::overrides::Overrides;
use super::references::{Resolver, referred_files};
use super::source::{Node, is_protobuf};
use crate::collections::{Collect, List, grouped};
use crate::diagnostic::{Diagnostic, nearest};
use crate::files::{is_avro, shown};
use crate::model::{Layout, Unread};
use crate::select;
use crate::settings::Settings;

#[derive(Default)]
pub struct Catalog {
    /// The newest version of each selected major, by id.
    pub entries: Vec<Entry>,
    /// The older minors and patches that stand beside them.
    pub superseded: Vec<Entry>,
    /// The newest version of each major that was read and is not selected.
    pub unselected: Vec<Entry>,
    /// Files that are not contracts, and why.
    pub passed_over: Vec<(PathBuf, &'static str)>,
    /// The roots of the files that are referred to and are not contracts, whatever is selected.
    pub(crate) shared: Vec<Node>,
    pub(crate) channels: Vec<ChannelEntry>,
    pub(crate) unread: Vec<Unread>,
    /// The folders that paths are named from.
    pub bases: Vec<PathBuf>,
    /// The files and folders that `exclude` matches.
    pub excluded: Vec<PathBuf>,
    pub(crate) mistakes: Vec<Mistake>,
}

impl Catalog {
    /// Reads the sources. A mistake that stops every contract goes to the resolver's report, and the others are kept.
    pub fn load(
        resolver: &mut Resolver,
        settings: &Settings,
        overrides: &Overrides,
        home: &Path,
        layout: Layout,
    ) -> Self {
        let listing = folder::list(resolver, settings, home);
        #[cfg(feature = "protobuf")]
        protobuf::configure(resolver, &listing, settings);
        let Listing { mut candidates, bases, mistakes } = listing;
        if resolver.reads_only_json {
            candidates.retain(|own| !is_protobuf(&own.path) && !is_avro(&own.path));
        }
        let (protos, candidates): (Vec<_>, Vec<_>) = candidates.into_iter().partition(|own| is_protobuf(&own.path));
        let has_all = |catalog: &Self| {
            let is_selected = |id: &str| {
                catalog.entries.iter().any(|own| settings.select.contains(&own.routing.id) && own.answers_to(id))
            };
            settings.select.iter().all(|id| catalog.entries.iter().any(|own| own.routing.id == *id))
                && catalog.misspelt(overrides).all(|(_, nearest)| !nearest.is_some_and(|id| is_selected(&id)))
        };
        let is_named_alone =
            |path: &Path| layout == Layout::Single || (bases.len() == 1 && related::has_own_module(&candidates, path));
        let related = related::to_ids(resolver, overrides, &candidates, &settings.select, &is_named_alone);
        let catalog = related.map(|related| Self::read(resolver, overrides, &related, &[])).filter(has_all);
        let mut catalog =
            catalog.unwrap_or_else(|| Self::read(resolver, overrides, &Vec::from_iter(&candidates), &protos));
        #[cfg(not(feature = "protobuf"))]
        if let Some(first) = protos.first().filter(|_| settings.select.is_empty() || !has_all(&catalog)) {
            let warning = Diagnostic::warning(format!("`{}` and any other Protobuf is not read", shown(&first.path)));
            resolver.report.push(warning.help(
                "turn on the feature `protobuf` of event-contracts, and of event-contracts-codegen for a build script",
            ));
        }
        catalog.mistakes.extend(mistakes);
        Self { bases, excluded: resolver.excluded.clone(), ..catalog }
    }

    #[cfg_attr(not(feature = "protobuf"), allow(unused_variables, reason = "only that feature reads `protos`"))]
    fn read(resolver: &mut Resolver, overrides: &Overrides, candidates: &[&Candidate], protos: &[Candidate]) -> Self {
        let (mut catalog, mut documents, mut broken, mut seen) =
            (Self::default(), Vec::new(), Vec::new(), HashSet::new());
        for &candidate in candidates {
            match resolver.load(&candidate.path) {
                Ok(root) if seen.insert(root.clone()) => documents.push((candidate, root)),
                Ok(_) => catalog.passed_over.push((candidate.path.clone(), "another path to a file that was read")),
                Err(error) => broken.push((candidate, error)),
            }
        }
        let mut referred = HashMap::new();
        for (_, root) in &documents {
            catalog.shared.extend(referred_files(resolver, root, &mut referred));
        }

        let mut entries = Vec::new();
        for (candidate, root) in documents.iter().filter(|(_, root)| !root.has("asyncapi")) {
            let naming = candidate.naming();
            match candidate.role(root, overrides, &referred) {
                Ok(reason) => {
                    #[cfg(feature = "avro")]
                    let root = &match resolver.is_avro_file(root).then(|| super::avro::payload(resolver, root)) {
                        Some(Err(error)) => {
                            broken.push((candidate, error));
                            continue;
                        }
                        form => form.and_then(Result::ok).unwrap_or_else(|| root.clone()),
                    };
                    let (entry, errors) = resolver.apart(|own| Entry::of_file(own, overrides, root, &naming, reason));
                    catalog.mistakes.extend(Mistake::of(errors, [entry.routing.id.clone()], Hides::Nothing));
                    entries.push(entry);
                }
                Err(reason) => catalog.passed_over.push((candidate.path.clone(), reason)),
            }
        }
        #[cfg(feature = "protobuf")]
        {
            let found = protobuf::read(resolver, overrides, protos, documents.iter().map(|(_, root)| root));
            entries.extend(found.entries);
            catalog.mistakes.extend(found.mistakes);
            catalog.passed_over.extend(found.passed_over);
        }
        documents.retain(|(_, root)| root.has("asyncapi"));
        let documents = documents.into_iter().map(|(candidate, root)| (root, candidate.naming())).collect_vec();
        let asyncapi::Contents { mut entries, channels, unread, mistakes } =
            asyncapi::read(resolver, overrides, entries, &documents);
        (catalog.channels, catalog.unread) = (channels, unread);
        catalog.mistakes.extend(mistakes);
        for entry in &mut entries {
            let ((), errors) = resolver.apart(|resolver| entry.settle(resolver, overrides));
            catalog.mistakes.extend(Mistake::of(errors, [entry.routing.id.clone()], Hides::Nothing));
        }
        catalog.mistakes.extend(broken::mistakes(broken, candidates, &entries, &resolver.sources.files, overrides));
        asyncapi::assign_topics(&mut entries, &catalog.channels);

        let events = entries.iter().map(|entry| (&entry.routing, entry.payload.as_ref())).collect_vec();
        let tags = tags::of_events(resolver, &events, catalog.channels.iter().map(|entry| &entry.channel));
        entries.iter_mut().zip(tags).for_each(|(entry, tags)| entry.routing.tag_fields = tags);
        let mut taken = entries.iter().map(|entry| entry.declaration.span.file).collect_set();
        let files = &resolver.sources.files;
        catalog.shared.retain(|root| taken.insert(root.span.file) && !is_avro(&files.file(root.span.file).path));
        catalog.settle_versions(entries);
        catalog
    }

    /// Of several files for one major, the newest makes the type.
    fn settle_versions(&mut self, entries: Vec<Entry>) {
        let mut by_id = Vec::new();
        for entry in entries {
            if entry.routing.name.value.is_empty() {
                let error = Diagnostic::error("this contract has no name").at(entry.declaration.span);
                let error = error.help("name the file after the event, state `x-event.name`, or list the file under `exclude` in contracts.toml");
                self.mistakes.extend(Mistake::of(vec![error], [entry.routing.id], Hides::Nothing));
            } else {
                by_id.push((entry.routing.id.clone(), entry));
            }
        }
        let order = |entry: &Entry| entry.routing.version.value.order();
        for (id, mut versions) in grouped(by_id) {
            versions.order_by_key(order);
            versions.dedup_by(|a, b| a.declaration == b.declaration);
            for pair in versions.windows(2).filter(|pair| order(&pair[0]) == order(&pair[1])) {
                let version = pair[0].routing.version.value;
                let error = Diagnostic::error(format!("two contracts are both version {version} of `{id}`"));
                let error =
                    error.label(pair[1].declaration.span, "this one").label(pair[0].declaration.span, "and this one");
                let error =
                    error.help("give one another name or version, or list it under `exclude` in contracts.toml");
                self.mistakes.extend(Mistake::of(vec![error], [id.clone()], Hides::Nothing));
            }
            #[cfg(feature = "avro")]
            super::avro::note_earlier(&mut versions);
            self.entries.extend(versions.pop());
            self.superseded.extend(versions);
        }
    }

    /// Keeps the contracts that match a pattern, and gives the patterns that match none.
    pub fn select<'p>(&mut self, patterns: &'p [String]) -> Vec<(&'p str, Diagnostic)> {
        let ids = || self.entries.iter().map(|entry| entry.routing.id.as_str());
        let unmatched = patterns.iter().filter(|pattern| !ids().any(|id| select::matches(pattern, id)));
        let unmatched = unmatched.map(|pattern| (pattern.as_str(), select::no_match(pattern, ids()))).collect_vec();
        if !patterns.is_empty() {
            self.keep(|id| patterns.iter().any(|pattern| select::matches(pattern, id)));
        }
        unmatched
    }

    /// Takes the other contracts out of the selection.
    pub(crate) fn keep(&mut self, is_selected: impl Fn(&str) -> bool) {
        self.unselected.push_all(self.entries.extract_if(.., |entry| !is_selected(&entry.routing.id)));
        self.superseded.retain(|entry| is_selected(&entry.routing.id));
        self.unread.retain(|unread| is_selected(&unread.id));
        self.channels.retain_mut(|ChannelEntry { channel, .. }| {
            channel.messages.retain(|message| is_selected(&message.id));
            !channel.messages.is_empty()
        });
    }

    /// An error for each table under `[contracts]` that matches nothing, with the id that it may be meant for.
    pub(crate) fn misspelt(&self, overrides: &Overrides) -> impl Iterator<Item = (Diagnostic, Option<String>)> + use<> {
        let all = self.entries.iter().chain(&self.superseded).flat_map(|entry| [&entry.own_id, &entry.routing.id]);
        let ids = all.chain(self.mistakes.iter().flat_map(|own| &own.ids)).map(String::as_str).collect_vec();
        let errors = overrides.unused(&ids).map(|table| {
            let nearest = nearest(&table.key, ids.iter().copied()).map(str::to_owned);
            (select::no_match(&table.key, ids.iter().copied()).at(table.key_span), nearest)
        });
        errors.collect_vec().into_iter()
    }

    /// The error for sources that hold no contract.
    pub fn nothing_found(&self, settings: &Settings) -> Diagnostic {
        let sources = settings.sources.iter().map(|source| format!("`{}`", shown(source))).collect_vec();
        let error = Diagnostic::error(format!("there are no contracts in {}", sources.join(", ")));
        let reason = |(path, reason): &(PathBuf, &str)| format!("`{}` was passed over: {reason}", shown(path));
        let error = self.passed_over.iter().take(5).map(reason).fold(error, Diagnostic::help);
        let excluded = self.excluded.iter().take(5).map(|path| format!("`{}` matches `exclude`", shown(path)));
        excluded
            .fold(error, Diagnostic::help)
            .help("a contract is a JSON Schema file such as `orders.order-placed.v1.json`, or an AsyncAPI message")
            .help("with the feature `avro` or `protobuf`, an `.avsc` file or a message of a `.proto` file is one too")
    }
}
