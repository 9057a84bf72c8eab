//! The messages and channels of an AsyncAPI 2.x or 3.x document.

mod copies;
mod message;
mod topics;
mod traits;

use std::collections::HashMap;

use heck::ToKebabCase;
pub use topics::{assign_topics, fixed_parts, parameter_names};

use super::{Entry, Library, Naming, Schema};
use crate::diagnostic::Diagnostic;
use crate::source::Node;

#[derive(Clone)]
pub struct Channel {
    /// What the document's path says. Empty for `asyncapi.yaml`.
    pub document: Naming,
    pub name: String,
    pub declaration: Node,
    /// `None` where the document leaves it open.
    pub address: Option<String>,
    pub parameters: Vec<Parameter>,
    pub messages: Vec<ChannelMessage>,
}

#[derive(Clone)]
pub struct Parameter {
    pub name: String,
    pub schema: Option<Schema>,
}

#[derive(Clone)]
pub struct ChannelMessage {
    pub id: String,
    /// Whether the application that the document describes sends it.
    pub is_sent: bool,
    pub is_received: bool,
}

pub struct Reader<'a> {
    library: &'a mut Library,
    /// Those of the schema files, then those of the messages.
    pub entries: Vec<Entry>,
    /// The entry of each schema file, and the name of the message that has claimed it.
    by_payload: HashMap<Node, (usize, Option<String>)>,
    by_id: HashMap<String, Vec<usize>>,
    /// The entry of each message that was read, unless it has none.
    messages: HashMap<Node, Option<usize>>,
    // Of the document that is being read.
    is_v2: bool,
    default_content_type: Option<Node>,
}

impl<'a> Reader<'a> {
    pub fn new(library: &'a mut Library, entries: Vec<Entry>) -> Self {
        let by_payload =
            entries.iter().enumerate().map(|(at, entry)| (entry.declaration.clone(), (at, None))).collect();
        let mut by_id: HashMap<_, Vec<_>> = HashMap::new();
        entries.iter().enumerate().for_each(|(at, entry)| by_id.entry(entry.id.clone()).or_default().push(at));
        Self { library, entries, by_payload, by_id, messages: HashMap::new(), is_v2: false, default_content_type: None }
    }

    pub fn read(&mut self, root: &Node, document: &Naming) -> Vec<Channel> {
        let version = root.get("asyncapi").unwrap_or(root);
        let major = version.as_text().and_then(|text| text.split('.').next());
        if !matches!(major, Some("2" | "3")) {
            let error = Diagnostic::error("only AsyncAPI 2.x and 3.x are read").at(version.span);
            let convert = "convert it with the AsyncAPI CLI: `asyncapi convert OLD.yaml --output NEW.yaml`";
            self.library.report.push(if major == Some("1") { error.help(convert) } else { error });
            return Vec::new();
        }
        self.is_v2 = major == Some("2");
        self.default_content_type = root.get("defaultContentType").cloned();
        let mut channels = Vec::new();
        for (key, declaration) in self.objects(root, "channels") {
            let channel = self.channel(key, &declaration, document);
            channels.push(if self.is_v2 { self.with_v2_messages(channel) } else { self.with_v3_messages(channel) });
        }
        for (_, operation) in self.objects(root, "operations") {
            let is_sent = operation.str_of("action") == Some("send");
            if let Some(action) =
                operation.get("action").filter(|action| !is_sent && action.as_str() != Some("receive"))
            {
                self.library.report.push(Diagnostic::error("`action` must be `send` or `receive`").at(action.span));
            }
            self.note_direction(&mut channels, &operation, None, is_sent);
            if let Some(reply) = operation.get("reply").and_then(|reply| self.library.dereference(reply)) {
                self.note_direction(&mut channels, &reply, operation.get("channel"), !is_sent);
            }
        }
        let components = root.get("components").and_then(|components| self.library.dereference(components));
        for (key, message) in components.map(|components| self.objects(&components, "messages")).unwrap_or_default() {
            for message in self.alternatives(&message, 0) {
                self.message(&message, &key, &key);
            }
        }
        channels
    }

    /// The objects under `key`, with references followed.
    fn objects(&mut self, holder: &Node, key: &str) -> Vec<(String, Node)> {
        let Some(map) = holder.get(key).and_then(|map| self.library.dereference(map)) else { return Vec::new() };
        if !map.is_object() && !map.is_null() {
            self.library.report.push(Diagnostic::error(format!("`{key}` must be a mapping from names")).at(map.span));
        }
        let own = map.members().iter().filter(|member| !member.key.starts_with("x-") || member.value.has("payload"));
        own.filter_map(|member| Some((member.key.clone(), self.library.dereference(&member.value)?))).collect()
    }

    fn channel(&mut self, key: String, declaration: &Node, document: &Naming) -> Channel {
        let address = if self.is_v2 { Some(key.as_str()) } else { declaration.str_of("address") };
        let topic = declaration.at("/bindings/kafka/topic").and_then(Node::as_str);
        let address = topic.or(address).map(str::to_owned);
        let declared = self.objects(declaration, "parameters");
        let mut parameters: Vec<Parameter> = Vec::new();
        for name in parameter_names(address.as_deref().unwrap_or_default()) {
            let declaration = declared.iter().find(|(key, _)| key == name).map(|(_, parameter)| parameter);
            // A 3.x parameter can only list its values, so an exported one has its other rules in an extension.
            let own = declaration.and_then(|parameter| parameter.get(if self.is_v2 { "schema" } else { "x-schema" }));
            let schema = own.or(declaration.filter(|_| !self.is_v2));
            let schema = schema.filter(|node| node.is_object()).cloned().map(Schema::new);
            parameters.push(Parameter { name: name.to_owned(), schema });
        }
        let fixed_words: String = fixed_parts(&key).join(" ").to_kebab_case();
        let name =
            [fixed_words, key.to_kebab_case()].into_iter().find(|name| !name.is_empty()).unwrap_or("root".to_owned());
        Channel {
            document: document.clone(),
            name,
            declaration: declaration.clone(),
            address,
            parameters,
            messages: Vec::new(),
        }
    }

    /// In 2.x the application sends what others `subscribe` to.
    fn with_v2_messages(&mut self, mut channel: Channel) -> Channel {
        for (verb, is_sent) in [("subscribe", true), ("publish", false)] {
            let operation = channel.declaration.get(verb).and_then(|operation| self.library.dereference(operation));
            let Some(operation) = operation.map(|operation| traits::applied(self.library, &operation, true)) else {
                continue;
            };
            let fallback =
                operation.str_of("operationId").map_or_else(|| format!("{}-{verb}", channel.name), str::to_owned);
            for message in operation.get("message").map(|message| self.alternatives(message, 0)).unwrap_or_default() {
                if let Some(at) = self.message(&message, &fallback, &channel.name) {
                    *self.carry(&mut channel, at).direction(is_sent) = true;
                }
            }
        }
        channel
    }

    fn with_v3_messages(&mut self, mut channel: Channel) -> Channel {
        for (key, message) in self.objects(&channel.declaration, "messages") {
            if let Some(at) = self.message(&message, &key, &channel.name) {
                self.carry(&mut channel, at);
            }
        }
        channel
    }

    /// The messages that a 2.x `oneOf` lists, or the one message.
    fn alternatives(&mut self, message: &Node, depth: usize) -> Vec<Node> {
        match self.library.dereference(message) {
            Some(choice) if choice.has("oneOf") && depth < 2 => {
                choice.items_of("oneOf").iter().flat_map(|message| self.alternatives(message, depth + 1)).collect()
            }
            message => message.into_iter().collect(),
        }
    }

    /// Puts an entry on a channel.
    fn carry<'c>(&self, channel: &'c mut Channel, entry: usize) -> &'c mut ChannelMessage {
        let entry = &self.entries[entry];
        let at = channel.messages.iter().position(|known| known.id == entry.id).unwrap_or_else(|| {
            channel.messages.push(ChannelMessage { id: entry.id.clone(), is_sent: false, is_received: false });
            channel.messages.len() - 1
        });
        &mut channel.messages[at]
    }

    /// Marks the messages of a 3.x operation or reply. With none listed, it has all of its channel's.
    fn note_direction(
        &mut self,
        channels: &mut [Channel],
        operation: &Node,
        usual_channel: Option<&Node>,
        is_sent: bool,
    ) {
        let declaration =
            operation.get("channel").or(usual_channel).and_then(|channel| self.library.dereference(channel));
        let listed: Vec<_> =
            operation.items_of("messages").iter().filter_map(|message| self.library.dereference(message)).collect();
        let ids: Vec<_> =
            listed.iter().filter_map(|message| Some(&self.entries[(*self.messages.get(message)?)?].id)).collect();
        for channel in channels.iter_mut().filter(|channel| Some(&channel.declaration) == declaration.as_ref()) {
            for message in
                channel.messages.iter_mut().filter(|message| !operation.has("messages") || ids.contains(&&message.id))
            {
                *message.direction(is_sent) = true;
            }
        }
    }
}

impl ChannelMessage {
    fn direction(&mut self, is_sent: bool) -> &mut bool {
        if is_sent { &mut self.is_sent } else { &mut self.is_received }
    }
}
