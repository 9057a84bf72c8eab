//! One AsyncAPI message as a contract.

use std::cmp::Ordering;

use event_contracts_base::{Version, pointer};

use super::copies::{self, documented};
use super::{Read, Reader, bindings, stated_text, traits};
use crate::collections::{Collect, List};
use crate::diagnostic::Diagnostic;
use crate::input::entry::{Entry, is_stated_name};
use crate::input::mistake::{Hides, Mistake};
use crate::input::naming::Naming;
use crate::input::references::{Schema, is_json_schema_format};
use crate::input::source::Node;
use crate::input::x_event::{Stated, stated_version};
use crate::model::routing::CORRELATION_ID;
use crate::model::{Binding, Codec, Encoding, Sourced, Unread};

const BY_MESSAGE: &str = "the message's name";

/// A schema language that is not JSON Schema, and where it is named.
struct Foreign(Node);

type Payload = Result<Option<Schema>, Foreign>;

impl Foreign {
    fn name(&self) -> &str {
        self.0.as_str().unwrap_or_default()
    }

    /// What it would take to read a payload in this language.
    fn advice(&self) -> Option<String> {
        let features = [("avro", cfg!(feature = "avro")), ("protobuf", cfg!(feature = "protobuf"))];
        Some(match features.into_iter().find(|(feature, _)| self.name().contains(feature))? {
            (_, true) => "nothing is fetched: if the schema is behind a URL, save it and refer to that file".to_owned(),
            (feature, false) => format!("turn on the feature `{feature}`"),
        })
    }
}

impl Reader<'_> {
    /// What becomes of a message. `fallback` names it if nothing in it does.
    pub(super) fn message(&mut self, written: &Node, fallback: &str, channel: &str) -> Option<Read> {
        if let Some(known) = self.messages.get(written) {
            return *known;
        }
        let (entry, errors) = self.apart(|reader| reader.read_message(written, fallback, channel));
        match entry {
            Some(Read::Entry(at)) => {
                self.mistakes.extend(Mistake::of(errors, [self.entries[at].routing.id.clone()], Hides::Nothing));
            }
            _ => self.resolver.report.extend(errors),
        }
        self.messages.insert(written.clone(), entry);
        entry
    }

    fn read_message(&mut self, written: &Node, fallback: &str, channel: &str) -> Option<Read> {
        if !written.is_object() && !written.is_null() {
            self.resolver.report.push(Diagnostic::error("expected a message object").at(written.span));
            return None;
        }
        let message = traits::applied(self.resolver, written, self.is_v2);
        let payload = self.schema_of(&message, "payload");
        #[cfg(feature = "avro")]
        let (payload, record) = self.with_avro(&message, payload)?;
        #[cfg(feature = "avro")]
        let fallback = record.as_deref().unwrap_or(fallback);
        let names = self.names(written, &message, payload.as_ref().ok().and_then(Option::as_ref), fallback, channel);
        #[cfg(feature = "protobuf")]
        let foreign = payload
            .as_ref()
            .err()
            .filter(|_| !self.resolver.reads_only_json)
            .and_then(|own| self.protobuf(&message, own.name(), &names[0]));
        #[cfg(not(feature = "protobuf"))]
        let foreign = None;
        let encoding: Encoding =
            foreign.transpose().map_err(|error| self.resolver.report.push(error)).ok()?.unwrap_or_default();
        let payload = match payload {
            Ok(payload) => payload,
            Err(_) if encoding.codec == Codec::Protobuf => None,
            Err(foreign) => {
                let naming = Naming::of_name(&names[0]);
                let major = self.versions(&message, None, &naming).first().map_or(1, |version| version.value.major);
                let text = format!(
                    "the payload of message `{}` is not generated: `{}` is not JSON Schema",
                    names[0],
                    foreign.name()
                );
                let warning = foreign.advice().into_iter().fold(Diagnostic::warning(text), Diagnostic::help);
                return Some(self.leave_unread(
                    format!("{}.v{major}", naming.name()),
                    &message,
                    "payload",
                    &foreign,
                    warning,
                ));
            }
        };
        let (headers, foreign_headers) =
            self.schema_of(&message, "headers").map_or_else(|own| (None, Some(own)), |own| (own, None));

        let file = payload.as_ref().and_then(|payload| self.schema_file(payload));
        let stated = Stated::read(&message, &mut self.resolver.report);
        let claimed = file.as_ref().and_then(|file| self.claim(file, &names[0]));
        #[cfg(feature = "protobuf")]
        let claimed = claimed.or_else(|| self.claim(&self.declaration_of(&encoding)?, &names[0]));
        let at = match (claimed, stated.name.clone()) {
            // The message may rename its file's contract, but does not make a second one.
            (Some(at), Some(name)) if name.value != self.entries[at].routing.name.value => {
                let versions = self.versions(&message, file.clone().map(Schema::new).as_ref(), &Naming::default());
                let entry = Entry::new(self.resolver, self.overrides, &message, file.map(Schema::new), name, versions);
                self.entries[at] = entry.with(&encoding);
                at
            }
            (Some(at), _) => at,
            (None, _) => self.add(&message, [file.map(Schema::new).or(payload), headers.clone()], &encoding, &names),
        };
        if let Some(foreign) = foreign_headers {
            let text = format!("the headers of message `{}` are not typed: they are not JSON Schema", names[0]);
            self.leave_unread(
                self.entries[at].routing.id.clone(),
                &message,
                "headers",
                &foreign,
                Diagnostic::warning(text),
            );
        }
        self.note_correlation(&message, at);
        // An example that leads nowhere makes no code wrong.
        let (examples, _) = self.resolver.apart(|resolver| {
            let listed = message.get("examples").and_then(|examples| resolver.dereference(examples));
            listed.iter().flat_map(Node::items).filter_map(|example| resolver.dereference(example)).collect_vec()
        });
        let entry = &mut self.entries[at];
        entry.headers = entry.headers.take().or(headers);
        entry.stated = stated.or(std::mem::take(&mut entry.stated));
        let content_type = stated_text(&message, "contentType", "`contentType`").or(self.default_content_type.clone());
        entry.encoding.content_type = content_type.or(entry.encoding.content_type.take());
        entry.encoding.registries.extend_from_slice(&self.registries);
        bindings::merge(&mut entry.bindings, bindings::of(self.resolver, &message));
        entry.deprecated |= message.flag("deprecated");
        entry.examples.push_all(examples.iter().filter_map(|example| example.get("payload")).cloned());
        Some(Read::Entry(at))
    }

    /// Reads a payload that is in Avro, and gives its record's name too. `None` if it has a mistake.
    #[cfg(feature = "avro")]
    fn with_avro(&mut self, message: &Node, payload: Payload) -> Option<(Payload, Option<String>)> {
        let foreign = payload.as_ref().err().filter(|_| !self.resolver.reads_only_json);
        let read = foreign.and_then(|own| crate::input::avro::in_message(self.resolver, message, own.name()));
        let Some(read) = read else { return Some((payload, None)) };
        let form = read.map_err(|errors| self.resolver.report.extend(errors)).ok()?;
        let name = self.resolver.avro.payloads[&form].schema.name().and_then(|full| full.rsplit('.').next());
        Some((Ok(Some(Schema::new(form))), name.map(str::to_owned)))
    }

    /// Keeps a schema that makes no code, so that an edit to it can still be noticed.
    fn leave_unread(
        &mut self,
        id: String,
        message: &Node,
        part: &'static str,
        foreign: &Foreign,
        warning: Diagnostic,
    ) -> Read {
        self.resolver.report.push(warning.at(foreign.0.span));
        // Without a payload there is no contract, so all else that the message says is kept here too.
        let keys = if part == "payload" {
            &["payload", "headers", "bindings", "contentType", "correlationId"][..]
        } else {
            &[part]
        };
        let schema = keys.iter().map(|key| message.get(key).map(|own| self.resolver.with_targets(own))).collect();
        let format = Sourced::stated(foreign.name().to_owned(), foreign.0.span, "`schemaFormat`");
        self.unread.push(Unread { id, part, format, schema, routes: Vec::new() });
        Read::Unread(self.unread.len() - 1)
    }

    /// Takes in `correlationId.location`. A header is text, so a place inside one cannot be read.
    fn note_correlation(&mut self, message: &Node, at: usize) {
        let declared = message.get("correlationId").and_then(|declared| self.resolver.dereference(declared));
        let Some(location) = declared.and_then(|own| stated_text(&own, "location", "`correlationId`")) else { return };
        let Entry { routing, bindings, .. } = &mut self.entries[at];
        match location.value.split_once('#') {
            Some(("$message.payload", pointer)) => {
                routing.metadata_fields.retain(|(header, _)| *header != CORRELATION_ID);
                routing.metadata_fields.push((CORRELATION_ID, location.with(pointer.to_owned())));
            }
            Some(("$message.header", pointer)) if pointer.matches('/').count() == 1 => {
                routing.correlation_header = pointer::keys(pointer).next().map(|name| location.with(name.into_owned()));
            }
            _ => {
                let (path, span) = ("correlationId.location".to_owned(), location.span);
                bindings::merge(bindings, vec![Binding { path, value: location.value.into(), span }]);
            }
        }
    }

    /// The entry of a schema file, for one message whose payload it is and for that message's copies. That is the
    /// message of the file's name, or else the first.
    fn claim(&mut self, file: &Node, name: &str) -> Option<usize> {
        let (at, claimant) = self.by_payload.get_mut(file)?;
        let is_namesake = |name: &str| {
            Naming::of_name(name).segments.pop().as_deref() == self.files[*at].routing.segments().next_back()
        };
        if self.known.files.contains(file) && !is_namesake(name) {
            return None;
        }
        let claimant = claimant.get_or_insert_with(|| name.to_owned());
        if is_namesake(name) && !is_namesake(claimant) {
            self.found.files.insert(file.clone());
        }
        (claimant == name).then_some(*at)
    }

    /// Adds an entry under the first of `names` that no other message of the document has.
    fn add(
        &mut self,
        message: &Node,
        [payload, headers]: [Option<Schema>; 2],
        encoding: &Encoding,
        names: &[String],
    ) -> usize {
        let mut candidates =
            names.iter().map(|name| Naming::of_name(name)).filter(|naming| !naming.segments.is_empty()).peekable();
        loop {
            let naming = candidates.next().unwrap_or_default();
            let mut versions = self.versions(message, payload.as_ref(), &naming);
            let mut name = Sourced::stated(naming.name(), message.get("name").unwrap_or(message).span, BY_MESSAGE);
            if self.known.names.contains(&name.value) {
                let segments = [&self.document.segments[..], &naming.segments].concat();
                name =
                    Sourced::guessed(segments.join("."), name.span, "another document has another message of its name");
                let of_document = self.document.versions.first().filter(|_| versions.is_empty());
                versions.extend(of_document.map(|&version| Sourced::stated(version, name.span, "the document's path")));
            }
            let entry =
                Entry::new(self.resolver, self.overrides, message, payload.clone(), name, versions).with(encoding);
            let order = |entry: &Entry| entry.routing.version.value.order();
            let mut same_version = self.by_id.get(&entry.routing.id).into_iter().flatten().copied();
            if let Some(at) = same_version.find(|&at| order(&self.entries[at]) == order(&entry)) {
                // Each service's document may have its own copy. Within one, only a stated name makes a copy.
                let known = &self.entries[at];
                let is_neighbour = known.declaration.span.file == message.span.file;
                let same_headers = known.headers.is_none()
                    || headers.is_none()
                    || copies::compare(self.resolver, known.headers.as_ref(), headers.as_ref())
                        == Some(Ordering::Equal);
                let is_copy = !is_neighbour || (same_headers && (message.has("name") || message.has("x-event")));
                let is_copy = is_copy && known.encoding.has_schema_of(&entry.encoding);
                if is_copy && self.take_as_copy(at, &entry) {
                    return at;
                }
                if is_neighbour && candidates.peek().is_some() {
                    continue;
                }
                self.found.names.extend((!is_stated_name(&entry.routing.name)).then(|| naming.name()));
            }
            self.by_id.entry(entry.routing.id.clone()).or_default().push(self.entries.len());
            self.first_documents.insert(self.entries.len(), self.document.name());
            self.entries.push(entry);
            return self.entries.len() - 1;
        }
    }

    /// Whether `entry` is a copy of the one at `at`. One document's copy may lag behind another's, and the fuller
    /// then makes the type.
    fn take_as_copy(&mut self, at: usize, entry: &Entry) -> bool {
        let known = &mut self.entries[at];
        let addresses = self.addresses.get(&at).zip(self.address.as_ref());
        let may_lag = known.declaration.span.file != entry.declaration.span.file
            && addresses.is_none_or(|(known, own)| known.contains(own));
        let is_fuller = match copies::compare(self.resolver, entry.payload.as_ref(), known.payload.as_ref()) {
            Some(Ordering::Equal) => false,
            Some(Ordering::Less) if may_lag => false,
            Some(Ordering::Greater) if may_lag && !known.is_file() => true,
            _ => return false,
        };
        // Only one copy makes a type, and yet an edit to any must be noticed.
        let first = self.first_documents.remove(&at).zip(known.payload.clone());
        for (document, payload) in first.into_iter().chain(entry.payload.clone().map(|own| (self.document.name(), own)))
        {
            bindings::merge(&mut known.bindings, bindings::of_copy(&document, &documented(self.resolver, &payload)));
        }
        if is_fuller {
            (known.payload, known.declaration) = (entry.payload.clone(), entry.declaration.clone());
        }
        true
    }

    /// What a message could be called, best first.
    fn names(
        &mut self,
        written: &Node,
        message: &Node,
        payload: Option<&Schema>,
        fallback: &str,
        channel: &str,
    ) -> Vec<String> {
        let file_name = |reader: &Self, node: &Node| {
            Naming::among(&[], &reader.resolver.sources.file(node.span.file).path).segments.pop()
        };
        let own_key =
            |reader: &Self, node: &Node| if node.parent().is_none() { file_name(reader, node) } else { node.key() };
        let is_inline = self.is_v2
            && written
                .parent()
                .and_then(|holder| holder.key())
                .is_some_and(|key| key == "publish" || key == "subscribe");
        let key = own_key(self, written).filter(|_| !is_inline);
        // Keys such as `message` and `publish.message` say nothing outside their channel.
        let is_component = written.pointer().starts_with("/components/messages/");
        let key = key.map(|key| match key.split_once(".message").map_or(key.as_str(), |(operation, _)| operation) {
            "message" | "publish" | "subscribe" if key.contains('.') || (key == "message" && !is_component) => {
                format!("{channel}-{}", key.replace('.', "-"))
            }
            _ => key.replace(".message", "-message"),
        });
        let definition = payload
            .filter(|payload| payload.node.has("$ref"))
            .and_then(|payload| self.resolver.dereference(&payload.node));
        let stated = ["name", "messageId"].into_iter().filter_map(|key| message.get(key)?.as_text().map(str::to_owned));
        let mut names = stated.chain(key).collect_vec();
        if names.is_empty() {
            names.extend(definition.and_then(|node| own_key(self, &node)));
            names.push(fallback.replace('.', "-"));
        }
        let fields = payload.map_or(&[][..], |payload| payload.node.members_of("properties"));
        let fields = fields.iter().take(3).map(|field| field.value.str_of("const").unwrap_or(&field.key)).collect_vec();
        names.extend(
            [format!("{channel}-{}", names[0]), format!("{}-{}", names[0], fields.join("-"))]
                .map(|name| name.replace('.', "-")),
        );
        names
    }

    /// Never `info.version`, which would rename every type at each release.
    fn versions(&mut self, message: &Node, payload: Option<&Schema>, naming: &Naming) -> Vec<Sourced<Version>> {
        let keys =
            [("x-version", "`x-version`"), ("x-eventcatalog-message-version", "`x-eventcatalog-message-version`")];
        let stated =
            keys.into_iter().filter_map(|(key, by)| stated_version(message.get(key)?, by, &mut self.resolver.report));
        let mut versions = stated.collect_vec();
        let span = message.get("name").unwrap_or(message).span;
        versions.extend(naming.versions.last().map(|&version| Sourced::stated(version, span, BY_MESSAGE)));
        if let Some(file) = payload.filter(|payload| {
            versions.is_empty() && payload.node.parent().is_none() && message.at("/x-event/version").is_none()
        }) {
            let name = self.resolver.sources.file(file.node.span.file).path.file_name().unwrap_or_default();
            let in_name = Naming::of_path(name.as_ref()).versions.into_iter();
            versions.push_all(in_name.map(|version| Sourced::stated(version, span, "the payload's file name")));
        }
        versions
    }

    /// The schema under `key`, out of its multi-format wrapper if it has one.
    fn schema_of(&mut self, message: &Node, key: &str) -> Payload {
        let Some(written) = message.get(key).filter(|written| !written.is_null()) else { return Ok(None) };
        is_json_schema(message.get("schemaFormat").filter(|_| key == "payload"))?;
        // The `$ref` of a payload in another language may lead to a file that is not JSON or YAML.
        is_json_schema(written.get("schemaFormat"))?;
        let wrapper = self
            .resolver
            .dereference(written)
            .filter(|target| target.has("schema") && !target.has("properties") && !target.has("type"));
        is_json_schema(wrapper.as_ref().and_then(|wrapper| wrapper.get("schemaFormat")))?;
        Ok(Some(Schema::new(wrapper.as_ref().and_then(|wrapper| wrapper.get("schema")).unwrap_or(written).clone())))
    }

    /// The root of the schema file that a payload refers to as a whole.
    fn schema_file(&mut self, payload: &Schema) -> Option<Node> {
        #[cfg(feature = "avro")]
        if self.resolver.is_avro_file(&payload.node) {
            return Some(payload.node.clone());
        }
        let target = self.resolver.resolve(payload.node.get("$ref")?)?;
        (target == self.resolver.sources.root_of(&target) && !target.has("asyncapi")).then_some(target)
    }
}

fn is_json_schema(format: Option<&Node>) -> Result<(), Foreign> {
    let is_foreign = |format: &&Node| format.as_str().is_some_and(|name| !is_json_schema_format(name));
    format.filter(is_foreign).map_or(Ok(()), |format| Err(Foreign(format.clone())))
}
