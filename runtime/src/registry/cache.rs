//! Filling a table of ids from a registry.

use std::fmt;
use std::sync::{Arc, Mutex};

use super::api::{Client, Registered, Submission};
use super::config::Config;
use super::content::content;
use super::error::{Error, ErrorKind, Unavailable};
use super::lookups::{Lookup, Lookups, Outcome, locked};
use super::subjects::{SubjectStrategy, json_record_name};
use crate::pointer::text_at;
use crate::wire::{Payload, Record, Schema, SchemaId, SchemaIds, SchemaType, Wire};
use crate::{Contract, ContractInfo};

/// A registry, and the ids that have been read from it. Clones share both.
#[derive(Clone)]
pub struct Registry(Arc<Shared>);

struct Shared {
    client: Client,
    config: Config,
    ids: SchemaIds,
    lookups: Lookups,
    /// The subjects that hold one contract, in schemas that do not name it.
    subjects: Mutex<Vec<(String, &'static ContractInfo)>>,
}

impl Registry {
    /// Checks the settings. It sends nothing yet.
    pub fn new(config: Config) -> Result<Self, Error> {
        let (ids, lookups, subjects) = Default::default();
        Ok(Self(Arc::new(Shared { client: Client::new(&config)?, config, ids, lookups, subjects })))
    }

    /// The same with [`Config::from_env`].
    pub fn from_env() -> Result<Self, Error> {
        Self::new(Config::from_env()?)
    }

    /// The table that it fills, for [`Wire::with_schema_ids`].
    pub fn ids(&self) -> &SchemaIds {
        &self.0.ids
    }

    /// Finds the id that `C` is written with, under its subject. It blocks, so call it at start-up.
    ///
    /// It registers nothing: it fails with [`ErrorKind::NotFound`] until this version has been pushed.
    pub fn load<C: Contract>(&self) -> Result<SchemaId, Error> {
        let strategy = self.0.config.strategy.map_or_else(|| SubjectStrategy::of(C::INFO), Ok)?;
        self.load_from::<C>(&strategy.subjects(C::INFO, &Own::of::<C>().record_name)[0])
    }

    /// The same under a subject that follows no strategy.
    pub fn load_from<C: Contract>(&self, subject: &str) -> Result<SchemaId, Error> {
        self.0.load(C::INFO, Own::of::<C>(), subject)
    }

    /// Looks up a record's id if `wire` needs it to decode the record as `T`. It blocks only then.
    ///
    /// An id that the registry does not have is no error: the record then decodes to `Received::Other`.
    pub fn resolve<T: Payload>(&self, wire: &Wire, record: &Record) -> Result<(), Unavailable> {
        wire.missing_schema_id::<T>(record).map_or(Ok(()), |id| self.look_up(id).map(drop))
    }

    /// [`Self::resolve`] for any async runtime.
    pub async fn resolve_async<T: Payload>(&self, wire: &Wire, record: &Record) -> Result<(), Unavailable> {
        let Some(id) = wire.missing_schema_id::<T>(record) else { return Ok(()) };
        self.start(id).finished().await.map(drop).map_err(Unavailable)
    }

    /// The schema of an id, from the table or else from the registry. `None` if neither has it.
    pub fn look_up(&self, id: SchemaId) -> Result<Option<Arc<Schema>>, Unavailable> {
        if self.ids().get(id).is_none() {
            self.start(id).wait().map_err(Unavailable)?;
        }
        Ok(self.ids().get(id))
    }

    fn start(&self, id: SchemaId) -> Arc<Lookup> {
        let shared = self.0.clone();
        self.0.lookups.join(id, move || shared.fetch(id))
    }
}

/// What a contract says of its own schema.
struct Own {
    record_name: String,
    /// Its JSON or Avro schema. It is empty for Protobuf.
    text: &'static str,
    /// The schema to look up, for a format whose readers need the writer's exact schema.
    exact: Option<Submission>,
}

impl Own {
    fn of<C: Contract>() -> Self {
        if C::INFO.codec == crate::Codec::Protobuf {
            return Self { record_name: C::INFO.message.0.to_owned(), text: "", exact: None };
        }
        if let Some((name, text)) = C::INFO.avro {
            let exact = Submission { schema_type: SchemaType::Avro, text: text.to_owned(), references: Vec::new() };
            return Self {
                record_name: if name.is_empty() { C::ID } else { name }.to_owned(),
                text,
                exact: Some(exact),
            };
        }
        Self {
            record_name: json_record_name(C::INFO, text_at(C::SCHEMA.as_bytes(), "/title").as_deref()),
            text: C::SCHEMA,
            exact: None,
        }
    }
}

impl Shared {
    fn load(&self, info: &'static ContractInfo, own: Own, subject: &str) -> Result<SchemaId, Error> {
        let registered = match (self.stated_version(info, own.text, subject)?, &own.exact) {
            (Some((registered, true)), _) => Some(registered),
            (_, Some(schema)) => self.client.find(subject, schema)?,
            (nearest, None) => nearest.map(|(registered, _)| registered),
        };
        #[cfg(feature = "avro")]
        let registered = if registered.is_none() { self.avro_version(info, subject)? } else { registered };
        let registered = registered.ok_or_else(|| {
            let (contract, url) = (format!("{} {}", info.name, info.version), self.client.url());
            let advice = "run `contracts registry push`, with the same subject strategy";
            Error::new(ErrorKind::NotFound, format!("`{subject}` in {url} does not have {contract}: {advice}"))
        })?;
        let schema = self.client.whole(&registered.schema)?;
        if schema.contract_name().is_none() && own.exact.is_none() {
            locked(&self.subjects).push((subject.to_owned(), info));
        }
        let schema = Arc::new(schema.with_contract(info));
        let number = SchemaId::Number(registered.id);
        let global = self.config.has_global_ids.then_some(SchemaId::Global(registered.id));
        for id in [Some(number), registered.guid.map(SchemaId::Guid), global].into_iter().flatten() {
            self.ids.insert(id, schema.clone());
            self.ids.set_for(info, id);
        }
        Ok(number)
    }

    /// The newest schema that encodes data as an Avro contract does, even if its text differs, as it does with references.
    #[cfg(feature = "avro")]
    fn avro_version(&self, info: &ContractInfo, subject: &str) -> Result<Option<Registered>, Error> {
        let Some(Ok(own)) = info.avro.map(|(_, text)| crate::avro::internal::Own::new(text, &[])) else {
            return Ok(None);
        };
        for version in self.client.versions(subject)?.into_iter().rev() {
            let registered = self.client.version(subject, Some(version))?;
            let schema = self.client.whole(&registered.schema)?;
            let is_another = schema.contract_name().is_some_and(|name| {
                name != info.name || schema.version().is_some_and(|own| own.major != info.version.major)
            });
            if !is_another && schema.resolve_for(&own).is_ok_and(|resolution| resolution.is_own) {
                return Ok(Some(registered));
            }
        }
        Ok(None)
    }

    /// The version to write with, and whether it is the contract's own schema, `text`.
    ///
    /// Several schemas may state one version, so the contract's own comes first. Next is the newest of this version, and
    /// then that of the nearest later minor. Where none names a contract, as with other tools' schemas, it is the latest.
    fn stated_version(
        &self,
        info: &ContractInfo,
        text: &str,
        subject: &str,
    ) -> Result<Option<(Registered, bool)>, Error> {
        let (mut nearest, mut unnamed, mut unnamed_own, mut has_named) = (None, None, None, false);
        let own_content = content(text);
        for version in self.client.versions(subject)?.into_iter().rev() {
            let registered = self.client.version(subject, Some(version))?;
            let schema = Schema::new(registered.schema.schema_type, &registered.schema.text);
            let is_own = own_content.is_some() && content(schema.text()) == own_content;
            let Some(name) = schema.contract_name() else {
                unnamed_own = unnamed_own.or_else(|| {
                    (is_own && schema.schema_type() == SchemaType::of(info.codec)).then(|| registered.clone())
                });
                let may_be_own = schema.schema_type() == SchemaType::of(info.codec);
                #[cfg(feature = "protobuf")]
                let may_be_own = may_be_own && (info.codec != crate::Codec::Protobuf || schema.has_message_of(info));
                unnamed = unnamed.or(Some(registered).filter(|_| may_be_own));
                continue;
            };
            has_named = true;
            match schema.version().filter(|own| name == info.name && own.major == info.version.major) {
                Some(own) if own == info.version && (is_own || own_content.is_none()) => {
                    return Ok(Some((registered, is_own)));
                }
                Some(own) if own >= info.version && nearest.as_ref().is_none_or(|(known, _)| own < *known) => {
                    nearest = Some((own, registered));
                }
                _ => {}
            }
        }
        let other = nearest.map(|(_, registered)| registered).or(unnamed.filter(|_| !has_named));
        Ok(other.map(|other| unnamed_own.map_or((other, false), |own| (own, true))))
    }

    fn fetch(&self, id: SchemaId) -> Outcome {
        let is_served = match id {
            // Servers refuse a larger one as malformed, which would have its record retried for ever.
            SchemaId::Number(id) | SchemaId::Global(id) if i32::try_from(id).is_err() => false,
            SchemaId::Number(_) | SchemaId::Guid(_) => true,
            SchemaId::Global(_) => self.config.has_global_ids,
            SchemaId::Glue(_) => false,
        };
        let Some(found) = is_served.then(|| self.client.by_id(id)).transpose()?.flatten() else { return Ok(false) };
        let mut schema = self.client.whole(&found)?;
        if schema.contract_name().is_none() {
            let subjects = self.client.subjects_of(id)?;
            let loaded = locked(&self.subjects);
            let mut owners = loaded.iter().filter(|(subject, _)| subjects.contains(subject)).map(|(_, info)| *info);
            schema = match owners.next().filter(|first| owners.all(|other| other.id == first.id)) {
                Some(info) => schema.with_contract(info),
                None => schema.with_subjects(subjects),
            };
        }
        self.ids.insert(id, schema);
        Ok(true)
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Registry").field("url", &self.0.client.url()).finish_non_exhaustive()
    }
}
