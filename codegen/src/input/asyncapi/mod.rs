//! The messages and channels of an AsyncAPI 2.x or 3.x document.

mod bindings;
mod copies;
mod message;
#[cfg(feature = "protobuf")]
mod protobuf;
mod topics;
mod traits;

use std::collections::{HashMap, HashSet};

use event_contracts_base::address::{fixed_parts, parameter_names};
use heck::ToKebabCase;
pub use topics::assign_topics;

use super::entry::{ChannelEntry, Entry};
use super::mistake::{Hides, Mistake, Words};
use super::naming::Naming;
use super::overrides::Overrides;
use super::references::{Resolver, Schema};
use super::source::Node;
use crate::collections::{Collect, List};
use crate::diagnostic::Diagnostic;
use crate::model::registry::RegistryServer;
use crate::model::{Binding, Channel, ChannelMessage, Parameter, Sourced, Unread};

/// What the documents hold.
#[derive(Default)]
pub struct Contents {
    /// Those of the schema files, then those of the messages.
    pub entries: Vec<Entry>,
    pub channels: Vec<ChannelEntry>,
    pub unread: Vec<Unread>,
    pub mistakes: Vec<Mistake>,
}

/// Reads each document, given with what its path says. `files` are the entries of the schema files.
pub fn read(
    resolver: &mut Resolver,
    overrides: &Overrides,
    files: Vec<Entry>,
    documents: &[(Node, Naming)],
) -> Contents {
    if documents.is_empty() {
        return Contents { entries: files, ..Contents::default() };
    }
    // The conflicts are known only at the end. Reading again keeps the order of the messages from settling them.
    let mut known = Conflicts::default();
    loop {
        let mut reader = Reader::new(resolver, overrides, &files, &known);
        let channels = documents.iter().flat_map(|(root, naming)| reader.read(root, naming)).collect_vec();
        let Reader { entries, unread, mistakes, found, .. } = reader;
        if found.names.len() + found.files.len() == known.names.len() + known.files.len() {
            return Contents { entries, channels, unread, mistakes };
        }
        known = found;
    }
}

#[derive(Clone, Default)]
struct Conflicts {
    /// The names that two documents give to different messages. Each gets its document's in front.
    names: HashSet<String>,
    /// The schema files that are kept for the message of their name, since another message has them as its payload too.
    files: HashSet<Node>,
}

struct Reader<'a> {
    resolver: &'a mut Resolver,
    overrides: &'a Overrides,
    entries: Vec<Entry>,
    unread: Vec<Unread>,
    mistakes: Vec<Mistake>,
    /// The entries of the schema files, before any message has added to them.
    files: &'a [Entry],
    /// Those of the earlier readings, and those with this one's.
    known: &'a Conflicts,
    found: Conflicts,
    /// The entry of each schema file, and the name of the message that has claimed it.
    by_payload: HashMap<Node, (usize, Option<String>)>,
    by_id: HashMap<String, Vec<usize>>,
    /// What has become of each message that was read.
    messages: HashMap<Node, Option<Read>>,
    /// The addresses of each entry, and the name of its document until a copy is met.
    addresses: HashMap<usize, HashSet<String>>,
    first_documents: HashMap<usize, String>,
    /// That of the channel whose message is being read.
    address: Option<String>,
    // Of the document that is being read.
    document: Naming,
    /// The mistakes outside its messages.
    errors: Vec<Mistake>,
    is_v2: bool,
    default_content_type: Option<Sourced<String>>,
    registries: Vec<RegistryServer>,
}

/// A position in one of the reader's lists.
#[derive(Clone, Copy)]
enum Read {
    Entry(usize),
    Unread(usize),
}

impl<'a> Reader<'a> {
    fn new(resolver: &'a mut Resolver, overrides: &'a Overrides, files: &'a [Entry], known: &'a Conflicts) -> Self {
        let entries = files.to_vec();
        let by_payload =
            entries.iter().enumerate().map(|(at, entry)| (entry.declaration.clone(), (at, None))).collect();
        let mut by_id: HashMap<_, Vec<_>> = HashMap::new();
        entries.iter().enumerate().for_each(|(at, entry)| by_id.entry(entry.routing.id.clone()).or_default().push(at));
        let (unread, mistakes, messages, document, default_content_type, errors) = Default::default();
        Self {
            resolver,
            overrides,
            entries,
            unread,
            mistakes,
            files,
            known,
            found: known.clone(),
            by_payload,
            by_id,
            messages,
            addresses: HashMap::new(),
            first_documents: HashMap::new(),
            address: None,
            document,
            is_v2: false,
            default_content_type,
            registries: Vec::new(),
            errors,
        }
    }

    /// Runs `read`, and gives the errors that it meets instead of reporting them.
    fn apart<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> (T, Vec<Diagnostic>) {
        let outer = std::mem::take(&mut self.resolver.report);
        (read(self), self.resolver.errors_since(outer))
    }

    fn read(&mut self, root: &Node, document: &Naming) -> Vec<ChannelEntry> {
        self.document = document.clone();
        let (channels, errors) = self.apart(|reader| reader.read_parts(root));
        self.errors.extend(Mistake::of(errors, [], Hides::Nothing));
        if !self.errors.is_empty() {
            let words = Words::of(&(document.name() + &self.resolver.with_targets(root).to_string()));
            let is_renamed = self.overrides.has_any(&["name"]);
            let hides = || if is_renamed { Hides::Anything } else { Hides::Part(words.clone()) };
            self.mistakes.push_all(self.errors.drain(..).map(|mistake| Mistake { hides: hides(), ..mistake }));
        }
        channels
    }

    /// Keeps errors that stop the messages of a channel, and may hide others.
    fn stop_channel(&mut self, errors: Vec<Diagnostic>, entry: Option<&ChannelEntry>) {
        let ids = entry.iter().flat_map(|entry| &entry.channel.messages).map(|message| message.id.clone());
        self.errors.extend(Mistake::of(errors, ids, Hides::Nothing));
    }

    fn read_parts(&mut self, root: &Node) -> Vec<ChannelEntry> {
        let version = root.get("asyncapi").unwrap_or(root);
        let major = version.as_text().and_then(|text| text.split('.').next());
        if !matches!(major, Some("2" | "3")) {
            let error = Diagnostic::error("only AsyncAPI 2.x and 3.x are read").at(version.span);
            let convert = "convert it with the AsyncAPI CLI: `asyncapi convert OLD.yaml --output NEW.yaml`";
            self.resolver.report.push(if major == Some("1") { error.help(convert) } else { error });
            return Vec::new();
        }
        self.is_v2 = major == Some("2");
        self.default_content_type = stated_text(root, "defaultContentType", "`defaultContentType`");
        self.registries = bindings::registries(self.resolver, root);
        let mut channels = Vec::new();
        for (key, declaration) in self.objects(root, "channels") {
            let (entry, errors) = self.apart(|reader| {
                let mut entry = reader.channel(key, &declaration);
                entry.channel.application = root.at("/info/title").and_then(Node::as_text).map(str::to_owned);
                if reader.is_v2 {
                    reader.add_v2_messages(&mut entry)
                } else {
                    reader.add_v3_messages(&mut entry)
                }
                entry
            });
            self.stop_channel(errors, Some(&entry));
            channels.push(entry);
        }
        for (_, operation) in self.objects(root, "operations") {
            let ((), errors) = self.apart(|reader| reader.operation(&mut channels, &operation));
            if !errors.is_empty() {
                let (own, _) = self.apart(|reader| reader.resolver.dereference(operation.get("channel")?));
                self.stop_channel(errors, channels.iter().find(|entry| Some(&entry.declaration) == own.as_ref()));
            }
        }
        let components = root.get("components").and_then(|components| self.resolver.dereference(components));
        for (key, message) in components.map(|components| self.objects(&components, "messages")).unwrap_or_default() {
            for message in self.alternatives(&message, 0) {
                self.message(&message, &key, &key);
            }
        }
        channels
    }

    fn operation(&mut self, channels: &mut [ChannelEntry], operation: &Node) {
        let is_sent = operation.str_of("action") == Some("send");
        if let Some(action) = operation.get("action").filter(|action| !is_sent && action.as_str() != Some("receive")) {
            self.resolver.report.push(Diagnostic::error("`action` must be `send` or `receive`").at(action.span));
        }
        let reply = operation.get("reply").and_then(|reply| self.resolver.dereference(reply));
        let applied = traits::applied(self.resolver, operation, false);
        let mut bindings = bindings::of(self.resolver, &applied);
        if let Some(reply) = reply {
            bindings.extend(self.reply_bindings(&reply));
            self.note_direction(channels, &reply, operation.get("channel"), !is_sent, &[]);
        }
        self.note_direction(channels, operation, None, is_sent, &bindings);
    }

    /// The objects under `key`, with references followed.
    fn objects(&mut self, holder: &Node, key: &str) -> Vec<(String, Node)> {
        let Some(map) = holder.get(key).and_then(|map| self.resolver.dereference(map)) else { return Vec::new() };
        if !map.is_object() && !map.is_null() {
            self.resolver.report.push(Diagnostic::error(format!("`{key}` must be a mapping from names")).at(map.span));
        }
        let own = map.members().iter().filter(|member| !member.key.starts_with("x-") || member.value.has("payload"));
        own.filter_map(|member| Some((member.key.clone(), self.resolver.dereference(&member.value)?))).collect_vec()
    }

    fn channel(&mut self, key: String, declaration: &Node) -> ChannelEntry {
        let mut bindings = bindings::of(self.resolver, declaration);
        let topic = bindings.extract_if(.., |own| own.path == "bindings.kafka.topic" && own.value.is_string()).next();
        let address = if self.is_v2 { Some(key.as_str()) } else { declaration.str_of("address") };
        let address = topic.as_ref().and_then(|topic| topic.value.as_str()).or(address).map(str::to_owned);
        for server in declaration.items_of("servers") {
            // 2.x lists their names, and 3.x refers to them.
            let name = server.as_str().or_else(|| server.str_of("$ref")?.rsplit('/').next());
            bindings.push(Binding { path: "servers".to_owned(), value: name.into(), span: server.span });
        }
        let declared = self.objects(declaration, "parameters");
        let (mut parameters, mut schemas) = (Vec::new(), Vec::new());
        for name in parameter_names(address.as_deref().unwrap_or_default()) {
            let parameter = declared.iter().find(|(key, _)| key == name).map(|(_, parameter)| parameter);
            // A 3.x parameter can only list its values, so an exported one has its other rules in an extension.
            let own = parameter.and_then(|parameter| parameter.get(if self.is_v2 { "schema" } else { "x-schema" }));
            let schema = own.or(parameter.filter(|_| !self.is_v2)).filter(|node| node.is_object());
            let span = schema.unwrap_or(declaration).span;
            parameters.push(Parameter { name: name.to_owned(), span, rules: Vec::new(), schema: None });
            let meanings = parameter.map(|own| bindings::of_meanings(&format!("parameters/{name}"), &own.copied()));
            bindings.extend(meanings.unwrap_or_default());
            schemas.push(schema.cloned().map(Schema::new));
        }
        let fixed_words = fixed_parts(&key).collect_vec().join(" ").to_kebab_case();
        let name = [fixed_words, key.to_kebab_case()].into_iter().find(|name| !name.is_empty());
        let channel = Channel {
            document: self.document.segments.clone(),
            application: None,
            name: name.unwrap_or("root".to_owned()),
            span: declaration.span,
            description: declaration.str_of("description").map(str::to_owned),
            address,
            parameters,
            messages: Vec::new(),
            bindings,
        };
        ChannelEntry { channel, declaration: declaration.clone(), schemas }
    }

    /// In 2.x the application sends what others `subscribe` to.
    fn add_v2_messages(&mut self, ChannelEntry { channel, declaration, .. }: &mut ChannelEntry) {
        for (verb, is_sent) in [("subscribe", true), ("publish", false)] {
            let operation = declaration.get(verb).and_then(|operation| self.resolver.dereference(operation));
            let Some(operation) = operation.map(|operation| traits::applied(self.resolver, &operation, true)) else {
                continue;
            };
            let bindings = bindings::of(self.resolver, &operation);
            let fallback =
                operation.str_of("operationId").map_or_else(|| format!("{}-{verb}", channel.name), str::to_owned);
            for message in operation.get("message").map(|message| self.alternatives(message, 0)).unwrap_or_default() {
                if let Some(carried) = self.carry(channel, &message, &fallback) {
                    note_operation(carried, is_sent, &bindings);
                }
                self.note_unread(&message, is_sent);
            }
        }
    }

    fn add_v3_messages(&mut self, ChannelEntry { channel, declaration, .. }: &mut ChannelEntry) {
        for (key, message) in self.objects(declaration, "messages") {
            for message in self.alternatives(&message, 0) {
                self.carry(channel, &message, &key);
            }
        }
    }

    /// The messages that a 2.x `oneOf` lists, or the one message.
    fn alternatives(&mut self, message: &Node, depth: usize) -> Vec<Node> {
        match self.resolver.dereference(message) {
            Some(choice) if choice.has("oneOf") && depth < 2 => {
                choice.items_of("oneOf").iter().flat_map(|message| self.alternatives(message, depth + 1)).collect_vec()
            }
            message => message.into_iter().collect_vec(),
        }
    }

    /// Reads a message and puts it on a channel.
    fn carry<'c>(
        &mut self,
        channel: &'c mut Channel,
        message: &Node,
        fallback: &str,
    ) -> Option<&'c mut ChannelMessage> {
        self.address.clone_from(&channel.address);
        let (read, address) = (self.message(message, fallback, &channel.name), self.address.take());
        let id = match read? {
            Read::Entry(at) => {
                address.into_iter().for_each(|address| _ = self.addresses.entry(at).or_default().insert(address));
                &self.entries[at].routing.id
            }
            Read::Unread(at) => {
                self.unread[at].routes.extend(channel.address.clone());
                return None;
            }
        };
        let at = channel.messages.iter().position(|known| known.id == *id).unwrap_or_else(|| {
            channel.messages.push(ChannelMessage { id: id.clone(), ..ChannelMessage::default() });
            channel.messages.len() - 1
        });
        channel.messages.get_mut(at)
    }

    /// An unread message must go on being sent or received, as it must stay on its channels.
    fn note_unread(&mut self, message: &Node, is_sent: bool) {
        if let Some(&Some(Read::Unread(at))) = self.messages.get(message) {
            self.unread[at].routes.push(if is_sent { "sent" } else { "received" }.to_owned());
        }
    }

    /// Where replies go.
    fn reply_bindings(&mut self, reply: &Node) -> Vec<Binding> {
        let binding = |(key, inner)| {
            let holder = self.resolver.dereference(reply.get(key)?)?;
            let value = holder.get(inner)?;
            Some(Binding { path: format!("reply.{key}.{inner}"), value: value.to_value(), span: value.span })
        };
        [("address", "location"), ("channel", "address")].into_iter().filter_map(binding).collect_vec()
    }

    /// Marks the messages of a 3.x operation or reply. With none listed, it has all of its channel's.
    fn note_direction(
        &mut self,
        channels: &mut [ChannelEntry],
        operation: &Node,
        usual_channel: Option<&Node>,
        is_sent: bool,
        bindings: &[Binding],
    ) {
        let declaration =
            operation.get("channel").or(usual_channel).and_then(|channel| self.resolver.dereference(channel));
        let holder = Some(operation).filter(|own| own.has("messages")).or(declaration.as_ref());
        for message in holder.and_then(|holder| holder.get("messages")).into_iter().flat_map(Node::children) {
            self.resolver.dereference(message).into_iter().for_each(|message| self.note_unread(&message, is_sent));
        }
        let listed = operation.items_of("messages").iter().filter_map(|message| {
            match (*self.messages.get(&self.resolver.dereference(message)?)?)? {
                Read::Entry(at) => Some(&self.entries[at].routing.id),
                Read::Unread(_) => None,
            }
        });
        let ids = listed.collect_vec();
        let own = channels.iter_mut().filter(|entry| Some(&entry.declaration) == declaration.as_ref());
        for message in own.flat_map(|entry| &mut entry.channel.messages) {
            if !operation.has("messages") || ids.contains(&&message.id) {
                note_operation(message, is_sent, bindings);
            }
        }
    }
}

fn note_operation(message: &mut ChannelMessage, is_sent: bool, bindings: &[Binding]) {
    *(if is_sent { &mut message.is_sent } else { &mut message.is_received }) = true;
    let action = if is_sent { "send" } else { "receive" };
    let own = bindings.iter().map(|binding| Binding { path: format!("{action}.{}", binding.path), ..binding.clone() });
    bindings::merge(&mut message.bindings, own.collect_vec());
}

fn stated_text(holder: &Node, key: &str, by: &'static str) -> Option<Sourced<String>> {
    let node = holder.get(key)?;
    Some(Sourced::stated(node.as_str()?.to_owned(), node.span, by))
}
