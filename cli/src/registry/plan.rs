//! The subjects of each contract, and the versions of it that the registry has.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use event_contracts::Version;
use event_contracts::registry::internal::{Client, Registered, Submission, content};
use event_contracts::registry::{Error, ErrorKind, SubjectStrategy};
use event_contracts::wire::{Schema, SchemaType};
use event_contracts_codegen::model::Contract;
use event_contracts_codegen::project::Project;
use serde_json::Value;

use super::rendered::Rendered;
use super::session::{Session, failed, strategies};
use super::{formats, json};
use crate::output::Failure;
use crate::reader;

/// One version of a subject, with what its schema says of itself.
#[derive(Clone)]
pub struct SubjectVersion {
    pub subject: String,
    pub registered: Registered,
    /// The name and the version in its `x-event`.
    pub contract: Option<(String, Version)>,
    pub record_name: Option<String>,
}

pub struct Planned<'p> {
    pub contract: &'p Contract,
    pub rendered: Rendered,
    pub subjects: Vec<String>,
    /// Its registered versions, the newest last.
    pub history: Vec<SubjectVersion>,
}

pub struct Plan<'p> {
    pub contracts: Vec<Planned<'p>>,
    /// The ids of all the contracts that each subject has or will have.
    pub ids_by_subject: BTreeMap<String, BTreeSet<String>>,
}

impl SubjectVersion {
    fn new(subject: &str, registered: Registered) -> Self {
        let schema = Schema::new(registered.schema.schema_type, &registered.schema.text);
        let contract = schema.contract_name().map(str::to_owned).zip(schema.version());
        Self { subject: subject.to_owned(), contract, record_name: schema.record_name().map(str::to_owned), registered }
    }

    pub fn latest(client: &Client, subject: &str) -> Result<Self, Error> {
        client.version(subject, None).map(|registered| Self::new(subject, registered))
    }

    /// The oldest first, without the copies that a push registers of Avro schemas as they are written.
    pub fn all(client: &Client, subject: &str) -> Result<Vec<Self>, Error> {
        let (mut all, mut named) = (Vec::new(), HashMap::new());
        for version in client.versions(subject)? {
            let entry = Self::new(subject, client.version(subject, Some(version))?);
            if entry.is_avro() {
                let text = &entry.schema().text;
                let stated = text.parse::<Value>().ok().and_then(|root| Some(root["x-event"].as_object()?.len()));
                let mut content = content(text).unwrap_or_default();
                content.sort_all_objects();
                let content = content.to_string();
                let says_more = |(contract, more): &(Option<_>, _)| {
                    entry.contract.is_none() || (entry.contract == *contract && stated < *more)
                };
                if named.get(&content).is_some_and(says_more) {
                    continue;
                }
                named.extend(entry.contract.is_some().then(|| (content, (entry.contract.clone(), stated))));
            }
            all.push(entry);
        }
        Ok(all)
    }

    pub fn is_avro(&self) -> bool {
        self.schema().schema_type == SchemaType::Avro
    }

    pub fn contract_id(&self) -> Option<String> {
        self.contract.as_ref().map(|(name, version)| format!("{name}.v{}", version.major))
    }

    pub fn schema(&self) -> &Submission {
        &self.registered.schema
    }

    /// Whether it is the same schema. It is false for one with references, which only the registry can compare.
    pub fn is(&self, rendered: &Rendered) -> bool {
        let own = self.schema();
        own.schema_type == rendered.schema_type && own.references.is_empty() && json::is_same(&own.text, &rendered.text)
    }

    /// Whether it is this Avro schema as it is written.
    pub fn is_written(&self, rendered: &Rendered) -> bool {
        rendered.as_written.as_ref().is_some_and(|text| json::is_same(&self.schema().text, text))
    }
}

impl Planned<'_> {
    fn id(&self) -> String {
        self.contract.routing.id.clone()
    }
}

/// The id of the contract that one of a subject's `versions` belongs to. `locals` are the project's contracts there.
///
/// If the schema names no contract, the first of these applies:
/// 1. the local Avro contract that is written exactly so;
/// 2. for Avro, the contract of the nearest version with the same record name, even if its file is gone;
/// 3. for Avro, the most similar local Avro contract;
/// 4. the first contract that the subject names;
/// 5. the most similar local contract.
fn owner(entry: &SubjectVersion, versions: &[SubjectVersion], locals: &[&Planned<'_>]) -> Option<String> {
    let locals = || locals.iter().copied();
    let distance = |local: &&Planned<'_>| {
        let is_same_record = entry.record_name.as_ref() == Some(&local.rendered.record_name);
        (
            !entry.is(&local.rendered) && !entry.is_written(&local.rendered),
            !is_same_record,
            local.contract.routing.major(),
        )
    };
    let by_avro_record = || {
        let (before, after) =
            versions.split_at(versions.partition_point(|other| other.registered.version < entry.registered.version));
        let is_same_record = |other: &&SubjectVersion| other.is_avro() && other.record_name == entry.record_name;
        let in_avro = locals().filter(|local| local.rendered.schema_type == SchemaType::Avro);
        let nearest = before.iter().rev().chain(after).filter(is_same_record).find_map(SubjectVersion::contract_id);
        nearest.or_else(|| in_avro.min_by_key(distance).map(Planned::id))
    };
    entry
        .contract_id()
        .or_else(|| locals().find(|local| entry.is_written(&local.rendered)).map(Planned::id))
        .or_else(|| entry.is_avro().then(by_avro_record).flatten())
        .or_else(|| versions.iter().find_map(SubjectVersion::contract_id))
        .or_else(|| locals().min_by_key(distance).map(Planned::id))
}

impl<'p> Plan<'p> {
    pub fn new(session: &Session, project: &'p Project) -> Result<Self, Failure> {
        let (mut contracts, mut by_subject) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for contract in &project.model.contracts {
            let Some(rendered) = formats::render(project, contract, session.is_enveloped) else { continue };
            let info = reader::info(contract);
            let subjects = match session.subjects.get(info.id) {
                Some(subject) => vec![subject.clone()],
                None => {
                    let strategy = session.strategy.map_or_else(|| SubjectStrategy::of(info), Ok).map_err(failed)?;
                    strategy.subjects(info, &rendered.record_name)
                }
            };
            subjects.iter().for_each(|subject| by_subject.entry(subject.clone()).or_default().push(contracts.len()));
            contracts.push(Planned { contract, rendered, subjects, history: Vec::new() });
        }
        let names = Vec::from_iter(by_subject.keys());
        let versions = session.read_each("subjects", &names, |client, subject| SubjectVersion::all(client, subject))?;
        let mut ids_by_subject = BTreeMap::new();
        for ((subject, locals), versions) in by_subject.iter().zip(versions) {
            let here = Vec::from_iter(locals.iter().map(|&at| &contracts[at]));
            let owners: Vec<_> = versions.iter().filter_map(|entry| owner(entry, &versions, &here)).collect();
            ids_by_subject
                .insert(subject.clone(), owners.iter().cloned().chain(here.into_iter().map(Planned::id)).collect());
            for &at in locals {
                // The rule of `avro::render` also holds for an earlier major that only the registry still has.
                let Planned { contract: Contract { routing, .. }, rendered, .. } = &mut contracts[at];
                let namesakes =
                    versions.iter().filter(|entry| entry.record_name.as_ref() == Some(&rendered.record_name));
                let mut stated = namesakes.filter_map(|entry| entry.contract.as_ref());
                if stated.any(|(name, version)| *name == routing.name.value && version.major < routing.major()) {
                    rendered.as_written = None;
                }
            }
            for (entry, owner) in versions.into_iter().zip(owners) {
                if let Some(&at) = locals.iter().find(|at| contracts[**at].contract.routing.id == owner) {
                    contracts[at].history.push(entry);
                }
            }
        }
        let mut plan = Self { contracts, ids_by_subject };
        plan.find_moved(session)?;
        for own in &mut plan.contracts {
            own.history
                .sort_by_key(|entry| (entry.contract.as_ref().map(|(_, version)| *version), entry.registered.version));
        }
        Ok(plan)
    }

    /// A contract whose topic, title or strategy has changed is not new, so the other subjects are searched for it.
    fn find_moved(&mut self, session: &Session) -> Result<(), Failure> {
        let is_missing =
            |own: &&mut Planned<'_>| own.history.is_empty() && own.rendered.schema_type != SchemaType::Protobuf;
        let missing = self.contracts.iter_mut().filter(is_missing);
        let mut missing: BTreeMap<_, _> = missing.map(|own| (own.contract.routing.id.clone(), own)).collect();
        if missing.is_empty() {
            return Ok(());
        }
        let mut others = readable(session.client.subjects()).map_err(failed)?.unwrap_or_default();
        // Subjects that start with `:.` are in another context, which counts as another registry.
        others.retain(|subject| !subject.starts_with(":.") && !subject.ends_with("-key"));
        let mut likely = BTreeSet::new();
        for own in missing.values() {
            let (info, all) =
                (reader::info(own.contract), strategies().into_iter().flat_map(str::parse::<SubjectStrategy>));
            likely.extend(all.flat_map(|strategy| strategy.subjects(info, &own.rendered.record_name)));
        }
        let ids = BTreeSet::from_iter(missing.keys().cloned());
        let records = BTreeSet::from_iter(missing.values().map(|own| own.rendered.record_name.clone()));
        let found = session.read_each("other subjects", &others, |client, subject| {
            let is_wanted = |entry: SubjectVersion| {
                entry.contract_id().is_some_and(|id| ids.contains(&id))
                    || (entry.is_avro() && entry.record_name.is_some_and(|name| records.contains(&name)))
            };
            let is_holder =
                likely.contains(subject) || readable(SubjectVersion::latest(client, subject))?.is_some_and(is_wanted);
            if is_holder { readable(SubjectVersion::all(client, subject)) } else { Ok(None) }
        })?;
        for entry in found.into_iter().flatten().flatten() {
            if let Some(own) = entry.contract_id().and_then(|id| missing.get_mut(&id)) {
                own.history.push(entry);
            }
        }
        Ok(())
    }
}

/// Other teams' subjects may be closed to this user, or of a type that is unknown here.
fn readable<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(error) if error.kind() != ErrorKind::Unreachable => Ok(None),
        result => result.map(Some),
    }
}
