//! One major version of one event, and the channels that it travels on.

use event_contracts_base::Codec;
use serde_json::Value;

use super::routing::{Routing, Sourced};
use super::rule::Rule;
use super::schema::SchemaId;
use super::types::DefId;
use crate::files::Span;
use crate::json::Spanned;

#[derive(Clone)]
pub struct Contract {
    pub routing: Routing,
    pub encoding: Encoding,
    /// No other contract has this root. For a message without a payload it is an empty struct.
    pub payload: Part,
    pub headers: Option<Part>,
    /// The rest of what its AsyncAPI messages say.
    pub bindings: Vec<Binding>,
    pub examples: Vec<Spanned>,
    /// As the message or the schema's root has it.
    pub description: Option<String>,
    /// Where it is declared, and why that is taken for an event.
    pub declaration: Sourced<()>,
}

/// The payload or the headers.
#[derive(Clone, Copy)]
pub struct Part {
    pub root: DefId,
    /// `None` for a message without a payload.
    pub schema: Option<SchemaId>,
}

/// How a payload becomes bytes.
#[derive(Clone, Default)]
pub struct Encoding {
    pub codec: Codec,
    #[cfg(feature = "avro")]
    pub avro: Option<std::rc::Rc<super::Avro>>,
    /// The contract's payload is then an empty struct without a schema.
    #[cfg(feature = "protobuf")]
    pub protobuf: Option<std::rc::Rc<super::protobuf::Protobuf>>,
    /// The message's own, or else its document's default.
    pub content_type: Option<Sourced<String>>,
    /// Those that the servers of its document name.
    pub registries: Vec<super::registry::RegistryServer>,
}

impl Encoding {
    /// Whether both have one format, and the same schema in it unless it is JSON.
    pub fn has_schema_of(&self, other: &Self) -> bool {
        #[cfg(feature = "avro")]
        if let Some((own, other)) = self.avro.as_ref().zip(other.avro.as_ref()) {
            return own.schema == other.schema;
        }
        #[cfg(feature = "protobuf")]
        if let Some((own, other)) = self.protobuf.as_ref().zip(other.protobuf.as_ref()) {
            return own.is_copy_of(other);
        }
        self.codec == other.codec
    }

    /// The content type in lower case, without parameters such as a charset.
    pub fn media_type(&self) -> String {
        let stated = self.content_type.as_ref().and_then(|text| text.value.split(';').next());
        stated.unwrap_or(self.codec.content_type()).trim().to_lowercase()
    }

    /// Whether the content type says JSON, whatever the codec is.
    pub fn is_json(&self) -> bool {
        self.media_type().rsplit(['/', '+']).next() == Some("json")
    }
}

/// One value of an AsyncAPI object that makes no code, such as a broker's binding or an extension.
#[derive(Clone)]
pub struct Binding {
    /// Its keys, as in `bindings.amqp.exchange.name`.
    pub path: String,
    pub value: Value,
    pub span: Span,
}

#[derive(Clone)]
pub struct Channel {
    /// What the path of its document says. Empty for `asyncapi.yaml`.
    pub document: Vec<String>,
    /// The title of its document, which names the application that sends and receives.
    pub application: Option<String>,
    pub name: String,
    pub span: Span,
    pub description: Option<String>,
    /// `None` where the document leaves it open.
    pub address: Option<String>,
    pub parameters: Vec<Parameter>,
    pub messages: Vec<ChannelMessage>,
    pub bindings: Vec<Binding>,
}

#[derive(Clone)]
pub struct Parameter {
    pub name: String,
    pub span: Span,
    /// What its text must satisfy.
    pub rules: Vec<Rule>,
    pub schema: Option<SchemaId>,
}

#[derive(Clone, Default)]
pub struct ChannelMessage {
    pub id: String,
    /// Whether the application that the document describes sends it.
    pub is_sent: bool,
    pub is_received: bool,
    /// What the operations that send or receive it here say, such as where replies go.
    pub bindings: Vec<Binding>,
}

/// A payload or headers in a schema language that is not read, such as RAML. It makes no code.
#[derive(Clone)]
pub struct Unread {
    /// The id that its message has, or would have.
    pub id: String,
    /// `payload` or `headers`.
    pub part: &'static str,
    pub format: Sourced<String>,
    /// The schema with all that it refers to, so that an edit can be noticed.
    pub schema: Value,
    /// Its addresses, and whether it is `sent` or `received`.
    pub routes: Vec<String>,
}
