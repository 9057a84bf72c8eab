//! The subjects of each contract, and the versions of it that the registry has.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use event_contracts::Version;
use event_contracts::registry::internal::{Client, Registered, Submission, content};
use event_contracts::registry::{Error, ErrorKind, SubjectStrategy};
use event_contracts::wire::{Schema, SchemaType};
use event_contracts_codegen::model::Contract;
use event_contracts_codegen::project::Project;
use serde_json::Value;

use super::formats::{self, Rendered};
use super::session::{Session, failed, strategies};
use super::{avro, json};
use crate::output::Failure;
use crate::reader;

/// One version of a subject, with what its schema says of itself.
#[derive(Clone)]
pub struct Held {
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
    pub history: Vec<Held>,
}

pub struct Plan<'p> {
    pub contracts: Vec<Planned<'p>>,
    /// The ids of all the contracts that each subject has or will have.
    pub tenants: BTreeMap<String, BTreeSet<String>>,
}

impl Held {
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
            let held = Self::new(subject, client.version(subject, Some(version))?);
            if held.is_avro() {
                let text = &held.schema().text;
                let stated = text.parse::<Value>().ok().and_then(|root| Some(root["x-event"].as_object()?.len()));
                let mut content = content(text).unwrap_or_default();
                content.sort_all_objects();
                let content = content.to_string();
                let says_more = |(contract, more): &(Option<_>, _)| {
                    held.contract.is_none() || (held.contract == *contract && stated < *more)
                };
                if named.get(&content).is_some_and(says_more) {
                    continue;
                }
                named.extend(held.contract.is_some().then(|| (content, (held.contract.clone(), stated))));
            }
            all.push(held);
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

    /// Whether it is this very schema. Only the registry can say so of one with references.
    pub fn is(&self, rendered: &Rendered) -> bool {
        let own = self.schema();
        own.schema_type == rendered.schema_type && own.references.is_empty() && json::is_same(&own.text, &rendered.text)
    }

    /// Whether it is this Avro schema as it is written.
    pub fn is_written(&self, rendered: &Rendered) -> bool {
        rendered.as_written.as_ref().is_some_and(|text| json::is_same(&self.schema().text, text))
    }
}

impl<'p> Plan<'p> {
    pub fn new(session: &Session, project: &'p Project) -> Result<Self, Failure> {
        let (mut contracts, mut by_subject) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for contract in &project.model.contracts {
            let avro = contract.encoding.avro.as_ref().map(|own| avro::render(project, contract, own));
            let Some(rendered) = avro.or_else(|| formats::render(&project.model, contract, session.is_enveloped))
            else {
                continue;
            };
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
        let versions = session.read_each("subjects", &names, |client, subject| Held::all(client, subject))?;
        let mut tenants = BTreeMap::new();
        for ((subject, locals), versions) in by_subject.iter().zip(versions) {
            let id = |at: usize| contracts[at].contract.routing.id.clone();
            let first_named = versions.iter().find_map(Held::contract_id);
            // A schema that names no contract is of the one that followed it, or else of the likeliest here.
            let owner = |held: &Held| {
                let rank = |at: &&usize| {
                    let own = &contracts[**at];
                    (
                        !held.is(&own.rendered) && !held.is_written(&own.rendered),
                        held.record_name.as_ref() != Some(&own.rendered.record_name),
                        own.contract.routing.major(),
                    )
                };
                // Another tool's Avro schema is of the nearest that has its record's name, even if that file is gone.
                let is_avro = |at: &&usize| {
                    [held.schema().schema_type, contracts[**at].rendered.schema_type] == [SchemaType::Avro; 2]
                };
                let in_avro = locals.iter().filter(is_avro).min_by_key(rank).copied().map(id);
                let nearest = || {
                    let (before, after) = versions
                        .split_at(versions.partition_point(|own| own.registered.version < held.registered.version));
                    let is_namesake =
                        |own: &&Held| held.is_avro() && own.is_avro() && own.record_name == held.record_name;
                    before.iter().rev().chain(after).filter(is_namesake).find_map(Held::contract_id)
                };
                let written = || locals.iter().copied().find(|at| held.is_written(&contracts[*at].rendered)).map(id);
                held.contract_id().or_else(written).or_else(nearest).or(in_avro).or(first_named.clone()).or(locals
                    .iter()
                    .min_by_key(rank)
                    .copied()
                    .map(id))
            };
            let owners: Vec<_> = versions.iter().filter_map(owner).collect();
            tenants.insert(subject.clone(), owners.iter().cloned().chain(locals.iter().copied().map(id)).collect());
            for &at in locals {
                // As in `avro::render`, for an earlier major that only the registry still has.
                let Planned { contract: Contract { routing, .. }, rendered, .. } = &mut contracts[at];
                let namesakes = versions.iter().filter(|held| held.record_name.as_ref() == Some(&rendered.record_name));
                let mut stated = namesakes.filter_map(|held| held.contract.as_ref());
                if stated.any(|(name, version)| *name == routing.name.value && version.major < routing.major()) {
                    rendered.as_written = None;
                }
            }
            for (held, owner) in versions.into_iter().zip(owners) {
                if let Some(&at) = locals.iter().find(|at| contracts[**at].contract.routing.id == owner) {
                    contracts[at].history.push(held);
                }
            }
        }
        let mut plan = Self { contracts, tenants };
        plan.find_moved(session)?;
        for own in &mut plan.contracts {
            own.history
                .sort_by_key(|held| (held.contract.as_ref().map(|(_, version)| *version), held.registered.version));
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
        // Another context is another registry.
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
            let is_wanted = |held: Held| {
                held.contract_id().is_some_and(|id| ids.contains(&id))
                    || (held.is_avro() && held.record_name.is_some_and(|name| records.contains(&name)))
            };
            let is_holder = likely.contains(subject) || readable(Held::latest(client, subject))?.is_some_and(is_wanted);
            if is_holder { readable(Held::all(client, subject)) } else { Ok(None) }
        })?;
        for held in found.into_iter().flatten().flatten() {
            if let Some(own) = held.contract_id().and_then(|id| missing.get_mut(&id)) {
                own.history.push(held);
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
