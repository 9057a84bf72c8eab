//! A registered schema, and the contract that it is of.

use std::any::Any;
use std::fmt;
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use crate::named::named_enum;
use crate::pointer::text_at;
use crate::wire::dispatch::{Contracts, Selection, Unknown};
use crate::{Codec, ContractInfo, Version};

named_enum! {
    /// The language of a schema, as the Confluent API names it.
    SchemaType {
        Json = "JSON",
        Avro = "AVRO",
        Protobuf = "PROTOBUF",
    }
}

impl SchemaType {
    pub(crate) fn of(codec: Codec) -> Self {
        match codec {
            Codec::Json => Self::Json,
            Codec::Avro => Self::Avro,
            Codec::Protobuf => Self::Protobuf,
        }
    }
}

/// A schema as a registry holds it.
pub struct Schema {
    schema_type: SchemaType,
    text: String,
    references: Vec<SchemaReference>,
    subjects: Vec<String>,
    /// The name and version that `x-event` states, or that the program does.
    contract: Option<(String, Option<Version>)>,
    record_name: Option<String>,
    labels: OnceLock<(String, String)>,
    compiled: RwLock<Vec<(&'static str, Arc<dyn Any + Send + Sync>)>>,
}

/// A schema that another refers to.
#[derive(Debug, Clone)]
pub struct SchemaReference {
    /// The `$ref`, the Avro name or the Protobuf import.
    pub name: String,
    /// What it leads to.
    pub schema: Arc<Schema>,
}

impl Schema {
    /// A schema that `contracts registry push` has registered names its contract itself.
    ///
    /// Any other is of the contract that its title or record name names, or else one of its subjects.
    #[inline]
    pub fn new(schema_type: SchemaType, text: impl Into<String>) -> Self {
        let text = text.into();
        let at = |pointer| text_at(text.as_bytes(), pointer);
        let contract = at("/x-event/name").map(|name| (name, at("/x-event/version").and_then(|own| own.parse().ok())));
        let record_name = match schema_type {
            SchemaType::Json => at("/title"),
            _ => at("/name").map(|name| match at("/namespace").filter(|own| !own.is_empty() && !name.contains('.')) {
                Some(namespace) => format!("{namespace}.{name}"),
                None => name,
            }),
        };
        #[cfg(feature = "protobuf")]
        let (contract, record_name) =
            if schema_type == SchemaType::Protobuf { main_message(&text) } else { (contract, record_name) };
        let (references, subjects, labels, compiled) = Default::default();
        Self { schema_type, text, references, subjects, contract, record_name, labels, compiled }
    }

    /// Adds the schemas that it refers to.
    #[must_use]
    #[inline]
    pub fn with_references(self, references: Vec<SchemaReference>) -> Self {
        Self { references, ..self }
    }

    /// States the subjects that it is registered under.
    #[must_use]
    #[inline]
    pub fn with_subjects(self, subjects: Vec<String>) -> Self {
        Self { subjects, ..self }
    }

    /// States which contract it is a version of, as in `with_contract(OrderPlacedV2::INFO)`.
    #[must_use]
    #[inline]
    pub fn with_contract(self, info: &ContractInfo) -> Self {
        let version = self.version().filter(|version| version.major == info.version.major);
        let name = if version.is_some() { info.name } else { info.id };
        Self { contract: Some((name.to_owned(), version)), labels: OnceLock::new(), ..self }
    }

    /// Its language.
    pub fn schema_type(&self) -> SchemaType {
        self.schema_type
    }

    /// Its text. It is empty where [`SchemaIds::set`](super::SchemaIds::set) stated only a contract, unless that is in Avro.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The schemas that it refers to.
    pub fn references(&self) -> &[SchemaReference] {
        &self.references
    }

    /// The version of its contract, where it states one.
    pub fn version(&self) -> Option<Version> {
        self.contract.as_ref()?.1
    }

    /// The name or the id of its contract, where that is stated.
    pub fn contract_name(&self) -> Option<&str> {
        self.contract.as_ref().map(|(name, _)| name.as_str())
    }

    /// The `title` of a JSON Schema, or the full name of an Avro record.
    pub fn record_name(&self) -> Option<&str> {
        self.record_name.as_deref()
    }

    /// The id and the version of its contract as headers would state them, or empty text.
    pub(crate) fn labels(&self) -> (&str, &str) {
        let (id, version) = self.labels.get_or_init(|| match &self.contract {
            Some((name, Some(version))) => (format!("{name}.v{}", version.major), version.to_string()),
            contract => (contract.as_ref().map(|(id, _)| id.clone()).unwrap_or_default(), String::new()),
        });
        (id, version)
    }

    /// What a codec makes of it for one reading contract, made once.
    #[doc(hidden)]
    pub fn compiled<T: Any + Send + Sync>(&self, reader: &ContractInfo, compile: impl FnOnce() -> T) -> Arc<T> {
        let known = self.compiled.read().unwrap_or_else(PoisonError::into_inner);
        let found = known.iter().filter(|(id, _)| *id == reader.id).find_map(|(_, own)| own.clone().downcast().ok());
        drop(known);
        found.unwrap_or_else(|| {
            let made = Arc::new(compile());
            self.compiled.write().unwrap_or_else(PoisonError::into_inner).push((reader.id, made.clone()));
            made
        })
    }

    /// The one Avro contract that has its record's name, or among several the one that has its text.
    #[cfg(feature = "avro")]
    fn avro_namesake(&self, contracts: Contracts<'_>) -> Option<usize> {
        let name = self.record_name.as_deref().filter(|_| self.schema_type == SchemaType::Avro)?;
        let avro = |at: &usize| contracts.infos[*at].avro.filter(|(own, _)| *own == name);
        let mut namesakes = (0..contracts.infos.len()).filter(|at| avro(at).is_some());
        let same = namesakes.clone().find(|at| avro(at).is_some_and(|(_, text)| text == self.text));
        same.or_else(|| namesakes.next().filter(|_| namesakes.next().is_none()))
    }

    /// Whether it is a `.proto` file with a contract's message.
    #[cfg(all(feature = "protobuf", feature = "registry"))]
    pub(crate) fn has_message_of(&self, info: &ContractInfo) -> bool {
        super::proto_file::ProtoFile::of(&self.text).0.iter().any(|message| message.full_name == info.message.0)
    }

    /// Which of a consumer's contracts it is.
    pub(crate) fn select(&self, contracts: Contracts<'_>, destination: Option<&str>) -> Selection {
        if let Some((name, version)) = &self.contract {
            return contracts.by_name(name, version.map(|version| version.major));
        }
        #[cfg(feature = "avro")]
        if let Some(at) = self.avro_namesake(contracts) {
            return Selection::Known(at);
        }
        // The record strategy's subject is the record name, and the topic-record strategy's ends in it.
        let by_name = |name: &str| match contracts.by_type(name, None, destination) {
            Ok(Selection::Unknown(Unknown::Type)) | Err(_) => None,
            Ok(selection) => Some(selection),
        };
        let by_subject = |subject: &String| {
            by_name(destination.and_then(|topic| subject.strip_prefix(topic)?.strip_prefix('-')).unwrap_or(subject))
        };
        let by_topic = |subject: &String| contracts.alone_on(subject.strip_suffix("-value")?).map(Selection::Known);
        self.record_name()
            .and_then(by_name)
            .or_else(|| self.subjects.iter().find_map(by_subject))
            .or_else(|| self.subjects.iter().find_map(by_topic))
            .unwrap_or(Selection::Unknown(Unknown::Type))
    }
}

/// The contract that a `.proto` file states, and the full name of its message.
#[cfg(feature = "protobuf")]
fn main_message(text: &str) -> (Option<(String, Option<Version>)>, Option<String>) {
    let file = super::proto_file::ProtoFile::of(text);
    let at = |pointer| text_at(file.main_message()?.x_event.as_ref()?.as_bytes(), pointer);
    let contract = at("/name").map(|name| (name, at("/version").and_then(|own| own.parse().ok())));
    (contract, file.main_message().map(|message| message.full_name.clone()))
}

impl fmt::Debug for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Schema")
            .field("type", &self.schema_type)
            .field("contract", &self.contract)
            .finish_non_exhaustive()
    }
}
