//! What `x-event`, or a table under `[contracts]` in `contracts.toml`, states about a contract.

use event_contracts_base::Version;

use super::naming::{self, Naming};
use super::source::{Member, Node};
use crate::collections::{Collect, List};
use crate::diagnostic::{Diagnostic, Report};
use crate::model::Sourced;

pub const BY_NAME: &str = "`x-event.name`";
pub const BY_SETTINGS: &str = "contracts.toml";

/// Each key as `contracts.toml` spells it, as `x-event` does, and as a message names the latter.
const KEYS: [[&str; 3]; 8] = [
    ["name", "name", BY_NAME],
    ["version", "version", "`x-event.version`"],
    ["type", "type", "`x-event.type`"],
    ["topic", "topic", "`x-event.topic`"],
    ["partition-key", "partitionKey", "`x-event.partitionKey`"],
    ["type-field", "typeField", "`x-event.typeField`"],
    ["version-field", "versionField", "`x-event.versionField`"],
    ["id-field", "idField", "`x-event.idField`"],
];

/// A JSON Pointer into the payload, or `None` where the payload is said to have no such field.
pub type Place = Sourced<Option<String>>;

#[derive(Clone, Default)]
pub struct Stated {
    pub name: Option<Sourced<String>>,
    pub versions: Vec<Sourced<Version>>,
    /// The first is the one that a producer sends unless it chooses.
    pub wire_types: Vec<Sourced<String>>,
    pub topic: Option<Sourced<String>>,
    pub partition_key: Option<Sourced<String>>,
    pub type_field: Option<Place>,
    pub version_field: Option<Place>,
    pub id_field: Option<Place>,
}

impl Stated {
    pub fn read(holder: &Node, report: &mut Report) -> Self {
        let Some(event) = holder.get("x-event") else { return Self::default() };
        if !event.is_object() {
            let error = Diagnostic::error("`x-event` must be an object").at(event.span);
            report.push(error.help(format!("its keys are {}", KEYS.map(|[_, key, _]| key).join(", "))));
        }
        Self::of_members(event.members(), false, report)
    }

    pub fn of_members(members: &[Member], in_settings: bool, report: &mut Report) -> Self {
        let (mut stated, spelt) = (Self::default(), KEYS.map(|row| row[usize::from(!in_settings)]));
        for Member { key, key_span, value } in members {
            let Some([known, _, by]) = spelt.iter().position(|known| known == key).map(|at| KEYS[at]) else {
                let holder = if in_settings { "[contracts]" } else { "x-event" };
                let error = Diagnostic::error(format!("unknown key `{key}` in `{holder}`")).at(*key_span);
                report.push(error.suggest(key, spelt));
                continue;
            };
            if let Err(expected) = stated.take_in(known, value, if in_settings { BY_SETTINGS } else { by }) {
                let named = if in_settings { format!("`{key}`") } else { by.to_owned() };
                report.push(Diagnostic::error(format!("{named} must be {expected}")).at(value.span));
            }
        }
        stated
    }

    /// Fails with what the key should hold.
    fn take_in(&mut self, key: &str, value: &Node, by: &'static str) -> Result<(), &'static str> {
        let text = |node: &Node| Some(Sourced::stated(node.as_str()?.to_owned(), node.span, by));
        let pointer = text(value).filter(|pointer| pointer.value.starts_with('/'));
        let place = || match &pointer {
            Some(pointer) => Ok(Some(pointer.with(Some(pointer.value.clone())))),
            None if value.as_bool() == Some(false) => Ok(Some(Sourced::stated(None, value.span, by))),
            None => Err("a JSON Pointer such as `/meta/id`, or `false` if the payload has no such field"),
        };
        match key {
            "name" => {
                let naming = value.as_str().map(Naming::of_name).filter(|naming| !naming.segments.is_empty());
                let naming = naming.ok_or("a name such as `orders.order-placed`")?;
                self.name = Some(Sourced::stated(naming.name(), value.span, by));
                self.versions.push_all(naming.versions.iter().map(|&own| Sourced::stated(own, value.span, by)));
            }
            "version" => {
                let version = value.as_text().and_then(naming::version).ok_or("a version such as \"2\" or \"2.1\"")?;
                self.versions.push(Sourced::stated(version, value.span, by));
            }
            "type" => {
                let types = value.one_or_many().iter().map(text).collect_all();
                self.wire_types = types.filter(|types| !types.is_empty()).ok_or("a string or a list of strings")?;
            }
            "topic" => self.topic = Some(text(value).ok_or("a string")?),
            "partition-key" => self.partition_key = Some(pointer.ok_or("a JSON Pointer such as `/orderId`")?),
            "type-field" => self.type_field = place()?,
            "version-field" => self.version_field = place()?,
            _ => self.id_field = place()?,
        }
        Ok(())
    }

    /// These statements, and those of `other` where these are silent.
    pub fn or(self, other: Self) -> Self {
        Self {
            name: self.name.or(other.name),
            versions: if self.versions.is_empty() { other.versions } else { self.versions },
            wire_types: if self.wire_types.is_empty() { other.wire_types } else { self.wire_types },
            topic: self.topic.or(other.topic),
            partition_key: self.partition_key.or(other.partition_key),
            type_field: self.type_field.or(other.type_field),
            version_field: self.version_field.or(other.version_field),
            id_field: self.id_field.or(other.id_field),
        }
    }
}

/// The version at `node`. Anything else there is reported.
pub fn stated_version(node: &Node, by: &'static str, report: &mut Report) -> Option<Sourced<Version>> {
    let version = node.as_text().and_then(naming::version);
    if version.is_none() {
        let error = Diagnostic::error(format!("{by} is not a version")).at(node.span);
        report.push(error.help("write it as \"2\" or \"2.1\""));
    }
    Some(Sourced::stated(version?, node.span, by))
}
