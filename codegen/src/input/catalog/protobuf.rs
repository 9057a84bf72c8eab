//! The events in `.proto` files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::{Value, json};

use super::folder::{Candidate, Listing};
use crate::diagnostic::Diagnostic;
use crate::files::shown;
use crate::input::entry::Entry;
use crate::input::guess::files::is_named_like_an_event;
use crate::input::guess::messages;
use crate::input::mistake::{Hides, Mistake, Words, rough_text};
use crate::input::naming::Naming;
use crate::input::overrides::Overrides;
use crate::input::references::Resolver;
use crate::input::source::protobuf::Compiled;
use crate::input::source::{Node, is_protobuf};
use crate::model::protobuf::reflect::MessageDescriptor;
use crate::model::protobuf::{Declaration, Protobuf};
use crate::model::routing::BY_PATH;
use crate::model::{Codec, Source, Sourced};
use crate::settings::Settings;

/// Says where imports are sought, and what files are named from.
pub fn configure(resolver: &mut Resolver, Listing { bases, .. }: &Listing, settings: &Settings) {
    let (roots, bases) =
        (bases.iter().chain(&settings.ref_roots).flat_map(|root| root.canonicalize()).collect(), bases.clone());
    let namer = move |path: &Path| {
        let base = Naming::nearest_base(&bases, path).min(path.iter().count() - 1);
        let name = Vec::from_iter(path.iter().skip(base).map(|part| part.to_string_lossy())).join("/");
        let Naming { mut segments, versions } = Naming::among(&bases, path);
        segments.extend(versions.first().map(|version| format!("v{}", version.major)));
        (name, if segments.is_empty() { vec!["schema".to_owned()] } else { segments })
    };
    resolver.sources.protos.configure(roots, Box::new(namer));
}

#[derive(Default)]
pub struct Found {
    pub entries: Vec<Entry>,
    pub mistakes: Vec<Mistake>,
    pub passed_over: Vec<(PathBuf, &'static str)>,
}

/// `documents` are the JSON and YAML files, which may refer to `candidates`.
pub fn read<'d>(
    resolver: &mut Resolver,
    overrides: &Overrides,
    candidates: &[Candidate],
    documents: impl Iterator<Item = &'d Node>,
) -> Found {
    let (mut found, mut files, mut seen) = (Found::default(), Vec::new(), HashSet::new());
    for candidate in candidates.iter().filter(|own| seen.insert(own.path.canonicalize().unwrap_or(own.path.clone()))) {
        match resolver.sources.compile(&candidate.path) {
            Ok(compiled) => files.push((candidate, compiled)),
            Err(error) => {
                let help =
                    format!("to leave `{}` out, list it under `exclude` in contracts.toml", shown(&candidate.path));
                let is_own = error
                    .labels
                    .first()
                    .is_none_or(|(span, _)| resolver.sources.file(span.file).path == candidate.path);
                let words = Words::of(&(rough_text(&candidate.path).unwrap_or_default() + &candidate.naming().name()));
                let errors = vec![if is_own { error.help(help) } else { error }];
                found.mistakes.push(Mistake { errors, ids: Vec::new(), hides: Hides::Whole(words) });
            }
        }
    }
    let imported = files.iter().flat_map(|(_, compiled)| compiled.files.values()).flat_map(|file| &file.imports);
    let mut referred: Vec<_> = imported.cloned().collect::<HashSet<_>>().into_iter().collect();
    for root in documents.filter(|_| !files.is_empty()) {
        let references = resolver.references_in(root);
        referred.extend(references.iter().filter_map(|own| resolver.relative_path(own)).filter(|own| is_protobuf(own)));
    }
    let referred: HashSet<_> = referred.iter().flat_map(|path| path.canonicalize()).collect();
    for (candidate, compiled) in files {
        let is_shared = !candidate.is_named && referred.contains(&compiled.files[compiled.file.name()].path);
        let events = events(candidate, &compiled, is_shared, overrides);
        let reason = "it holds only shared types; a table under `[contracts]` makes a message an event";
        found.passed_over.extend(events.is_empty().then(|| (candidate.path.clone(), reason)));
        for event in events {
            let (entry, errors) = resolver.apart(|resolver| event.entry(resolver, overrides));
            found.mistakes.extend(Mistake::of(errors, [entry.routing.id.clone()], Hides::Nothing));
            found.entries.push(entry);
        }
    }
    found
}

struct Event {
    payload: Protobuf,
    naming: Naming,
    /// What its name comes from.
    by: &'static str,
    reason: Source,
}

fn events(candidate: &Candidate, compiled: &Compiled, is_shared: bool, overrides: &Overrides) -> Vec<Event> {
    let (file, path) = (&compiled.file, candidate.naming());
    let unused = messages::unused(file);
    let has_version =
        candidate.path.file_name().is_some_and(|name| !Naming::of_path(name.as_ref()).versions.is_empty());
    let by_path = messages::named_by_path(file, &path, &unused).filter(|_| has_version);
    let unused: HashSet<_> = unused.iter().map(|message| message.name()).collect();
    let is_vendored = file.package_name().starts_with("google.");
    let is_marked = |message: &MessageDescriptor| compiled.payload(message.clone()).root().x_event.is_some();
    let has_marks = file.messages().any(|message| is_marked(&message));
    let events = file.messages().filter_map(|message| {
        let is_by_path = by_path.as_ref() == Some(&message);
        let (naming, by) = if is_by_path {
            (path.clone(), BY_PATH)
        } else {
            (messages::naming(&message, &path), "the message's full name")
        };
        let reason = match () {
            () if is_marked(&message) => Source::Stated("its comment has `x-event`"),
            () if overrides.has_table_for(&naming) => Source::Stated("contracts.toml has a table for it"),
            () if has_marks => return None,
            () if is_by_path && (!is_shared || is_named_like_an_event(&path)) => {
                Source::Guessed("its file is named after it")
            }
            () if !is_shared && !is_vendored && unused.contains(message.name()) => {
                Source::Guessed("no other message uses it")
            }
            () => return None,
        };
        Some(Event { payload: compiled.payload(message), naming, by, reason })
    });
    events.collect()
}

impl Event {
    fn entry(self, resolver: &mut Resolver, overrides: &Overrides) -> Entry {
        let Declaration { span, x_event, .. } = self.payload.root();
        let stated = x_event.map(|text| serde_json::from_str(&text)).transpose().unwrap_or_else(|cause| {
            let error = Diagnostic::error(format!("the `x-event` above this message is not JSON: {cause}")).at(span);
            resolver.report.push(error.help(r#"write it on one line, as in `// x-event: {"topic": "orders"}`"#));
            None
        });
        let declaration = Node::of_value(span, &stated.map_or(json!({}), |stated: Value| json!({"x-event": stated})));
        // A package's version may not be the event's.
        let is_overruled = self.by != BY_PATH && declaration.at("/x-event/version").is_some();
        let versions = self.naming.versions.iter().filter(|_| !is_overruled);
        let versions = versions.map(|&version| Sourced::stated(version, span, self.by)).collect();
        let name = Sourced::stated(self.naming.name(), span, self.by);
        let mut entry = Entry::new(resolver, overrides, &declaration, None, name, versions);
        (entry.reason, entry.encoding.codec) = (self.reason, Codec::Protobuf);
        entry.encoding.protobuf = Some(Rc::new(self.payload));
        entry
    }
}
