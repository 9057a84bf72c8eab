//! The calls of the Confluent API, as far as its servers agree on them.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};
use ureq::http::Method;

use super::config::Config;
use super::error::{Error, ErrorKind, found};
use super::http::Http;
use crate::Uuid;
use crate::wire::{Schema, SchemaId, SchemaReference, SchemaType};

const PAGE: usize = 1000;
const MOST_PAGES: usize = 1000;
const MOST_REFERENCES: usize = 1000;
const DEEPEST_REFERENCE: usize = 64;

pub struct Client(Http);

/// A schema as it is sent and received.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Submission {
    #[serde(default = "avro", deserialize_with = "schema_type")]
    pub schema_type: SchemaType,
    #[serde(rename = "schema")]
    pub text: String,
    #[serde(default, deserialize_with = "or_empty", skip_serializing_if = "Vec::is_empty")]
    pub references: Vec<Reference>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Reference {
    pub name: String,
    pub subject: String,
    pub version: u32,
}

/// One version of a subject.
#[derive(Clone, Deserialize)]
pub struct Registered {
    pub version: u32,
    pub id: u64,
    pub guid: Option<Uuid>,
    #[serde(flatten)]
    pub schema: Submission,
}

#[derive(Clone, Default, Deserialize)]
pub struct Compatibility {
    #[serde(default, rename = "compatibilityLevel")]
    pub level: Option<String>,
    #[serde(default, rename = "compatibilityPolicy")]
    pub policy: Option<String>,
}

/// The API had only Avro at first, and still leaves its name out.
fn avro() -> SchemaType {
    SchemaType::Avro
}

fn schema_type<'de, D: Deserializer<'de>>(deserializer: D) -> Result<SchemaType, D::Error> {
    let named = |name: String| SchemaType::named(&name).ok_or_else(|| serde::de::Error::custom("an unknown type"));
    Option::deserialize(deserializer)?.map_or(Ok(avro()), named)
}

fn or_empty<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Reference>, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

/// A subject as one step of a path, whatever it holds.
fn step(subject: &str) -> String {
    const UNSAFE: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    let is_dots = subject.bytes().all(|byte| byte == b'.');
    utf8_percent_encode(subject, if is_dots { NON_ALPHANUMERIC } else { UNSAFE }).to_string()
}

impl Client {
    pub fn new(config: &Config) -> Result<Self, Error> {
        Http::new(config).map(Self)
    }

    pub fn on_retry(&mut self, tell: impl Fn(&Error) + Send + Sync + 'static) {
        self.0.on_retry = Box::new(tell);
    }

    pub fn url(&self) -> &str {
        &self.0.url
    }

    /// A server's text, without credentials and control characters.
    pub fn quoted(&self, text: &str) -> String {
        self.0.quoted(text)
    }

    fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, Error> {
        self.0.call(&Method::GET, path, None)
    }

    fn post<T: DeserializeOwned>(&self, path: &str, schema: &Submission) -> Result<T, Error> {
        self.0.call(&Method::POST, path, Some(&json!(schema)))
    }

    /// Some servers ignore the limit or the offset, or have a lower limit. So this stops at a page that adds nothing.
    fn list<T: DeserializeOwned + Ord>(&self, path: &str) -> Result<Vec<T>, Error> {
        let mut all = BTreeSet::new();
        for _ in 0..MOST_PAGES {
            let offset = all.len();
            all.extend(self.get::<Vec<T>>(&format!("{path}?offset={offset}&limit={PAGE}"))?);
            if all.len() == offset {
                return Ok(Vec::from_iter(all));
            }
        }
        Err(Error::new(ErrorKind::Refused, format!("{}{path} has more than {MOST_PAGES} pages", self.url())))
    }

    pub fn subjects(&self) -> Result<Vec<String>, Error> {
        self.list("/subjects")
    }

    /// The oldest first. A subject that is not there has none.
    pub fn versions(&self, subject: &str) -> Result<Vec<u32>, Error> {
        found(self.list(&format!("/subjects/{}/versions", step(subject)))).map(Option::unwrap_or_default)
    }

    /// The latest for `None`.
    pub fn version(&self, subject: &str, version: Option<u32>) -> Result<Registered, Error> {
        let version = version.map_or_else(|| "latest".to_owned(), |version| version.to_string());
        self.get(&format!("/subjects/{}/versions/{version}", step(subject)))
    }

    /// The version of a subject that the registry takes for this schema.
    pub fn find(&self, subject: &str, schema: &Submission) -> Result<Option<Registered>, Error> {
        let registered: Option<Registered> = found(self.post(&format!("/subjects/{}", step(subject)), schema))?;
        // Some servers leave the type out of this answer.
        Ok(registered.map(|registered| Registered { schema: schema.clone(), ..registered }))
    }

    /// Gives the id.
    pub fn register(&self, subject: &str, schema: &Submission) -> Result<u64, Error> {
        #[derive(Deserialize)]
        struct Answer {
            id: u64,
        }
        self.post(&format!("/subjects/{}/versions", step(subject)), schema).map(|Answer { id }| id)
    }

    /// Why the registry would refuse a schema after a subject's latest, if it would.
    pub fn objections(&self, subject: &str, schema: &Submission) -> Result<Option<String>, Error> {
        #[derive(Deserialize)]
        struct Answer {
            is_compatible: bool,
            messages: Option<Vec<String>>,
        }
        let path = format!("/compatibility/subjects/{}/versions/latest?verbose=true", step(subject));
        let refusal = found(self.post::<Answer>(&path, schema))?.filter(|answer| !answer.is_compatible);
        Ok(refusal.map(|answer| self.quoted(&answer.messages.unwrap_or_default().join("; "))))
    }

    /// That of a subject, or else the registry's.
    pub fn compatibility(&self, subject: &str) -> Result<Compatibility, Error> {
        let own = found(self.get::<Compatibility>(&format!("/config/{}?defaultToGlobal=true", step(subject))))?;
        own.filter(|own| own.level.is_some()).map_or_else(|| self.get("/config"), Ok)
    }

    pub fn set_compatibility(
        &self,
        subject: &str,
        Compatibility { level, policy }: &Compatibility,
    ) -> Result<(), Error> {
        let stated = [("compatibility", level), ("compatibilityPolicy", policy)];
        let body: Value = stated.into_iter().filter_map(|(key, value)| Some((key, value.clone()?))).collect();
        self.0.call(&Method::PUT, &format!("/config/{}", step(subject)), Some(&body)).map(|IgnoredAny| ())
    }

    pub(super) fn by_id(&self, id: SchemaId) -> Result<Option<Submission>, Error> {
        let SchemaId::Guid(guid) = id else { return found(self.get(&format!("/schemas/ids/{id}"))) };
        match found(self.get(&format!("/schemas/guids/{guid}"))) {
            // Only Confluent has this call. If the registry answers `/config`, it works but has no GUIDs.
            Err(error) if error.kind() == ErrorKind::Refused => self.get("/config").map(|IgnoredAny| None),
            answer => answer,
        }
    }

    /// The subjects only help to name a contract. So the list is empty if the server lacks the call or forbids it.
    pub(super) fn subjects_of(&self, id: SchemaId) -> Result<Vec<String>, Error> {
        #[derive(Deserialize)]
        struct Use {
            subject: String,
        }
        #[derive(Deserialize)]
        struct Number {
            id: u64,
        }
        let uses = || {
            let numbers: Vec<Number> = match id {
                SchemaId::Number(id) | SchemaId::Global(id) => vec![Number { id }],
                _ => self.get(&format!("/schemas/guids/{id}/ids"))?,
            };
            numbers
                .first()
                .map_or(Ok(Vec::new()), |Number { id }| self.get::<Vec<Use>>(&format!("/schemas/ids/{id}/versions")))
        };
        match uses() {
            Err(error) if error.kind() == ErrorKind::Unreachable => Err(error),
            uses => Ok(uses.into_iter().flatten().map(|own| own.subject).collect()),
        }
    }

    /// A schema with all that it refers to.
    pub(super) fn whole(&self, schema: &Submission) -> Result<Schema, Error> {
        self.with_references(schema, &mut HashMap::new(), 0)
    }

    fn with_references(
        &self,
        schema: &Submission,
        known: &mut HashMap<(String, u32), Arc<Schema>>,
        depth: usize,
    ) -> Result<Schema, Error> {
        if depth > DEEPEST_REFERENCE || known.len() > MOST_REFERENCES {
            let limits = format!("{MOST_REFERENCES} references, or {DEEPEST_REFERENCE} in a chain");
            return Err(Error::new(ErrorKind::Refused, format!("a schema in {} has more than {limits}", self.url())));
        }
        let mut references = Vec::new();
        for Reference { name, subject, version } in &schema.references {
            let key = (subject.clone(), *version);
            if !known.contains_key(&key) {
                let target = self.with_references(&self.version(subject, Some(*version))?.schema, known, depth + 1)?;
                known.insert(key.clone(), Arc::new(target));
            }
            references.push(SchemaReference { name: name.clone(), schema: known[&key].clone() });
        }
        Ok(Schema::new(schema.schema_type, &schema.text).with_references(references))
    }
}
