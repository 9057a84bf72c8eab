//! The bindings and extensions of AsyncAPI, and the payloads that are not read.

use std::collections::{BTreeMap, BTreeSet};

use event_contracts_codegen::model::schema::keywords::gives_meaning;
use event_contracts_codegen::model::{Binding, Contract, Unread, bare_text};
use serde_json::Value;

use super::comparer::Comparer;
use crate::findings::Side::{self, New, Old};
use crate::findings::{Finding, code};
use crate::rules::ChangeRule;

/// Keys that tune a broker or one client. No message is read or routed differently for them.
const OPERATIONAL: &str = "replicas topicConfiguration groupId clientId durable autoDelete exclusive expiration priority \
    deliveryMode mandatory ack timestamp userId qos retain messageExpiryInterval messageRetentionDuration labels tags policy \
    redrivePolicy deliveryPolicy visibilityTimeout deliveryDelay receiveMessageWaitTime messageRetentionPeriod ttl retention \
    compaction";
const DESCRIPTIVE: [&str; 5] = ["description", "title", "examples", "example", "bindingVersion"];

/// What a binding is where a document leaves it out.
const DEFAULTS: [(&str, &str); 7] = [
    ("bindings.amqp.is", "routingKey"),
    ("bindings.amqp.exchange.vhost", "/"),
    ("bindings.amqp.queue.vhost", "/"),
    ("bindings.anypointmq.destinationType", "queue"),
    ("bindings.ibmmq.destinationType", "topic"),
    ("bindings.ibmmq.type", "string"),
    ("bindings.jms.destinationType", "queue"),
];

fn is_operational(path: &str) -> bool {
    let keys: Vec<_> = path.split('.').collect();
    // The keys inside a schema, such as that of a Kafka key, may be the names of its owner's fields.
    let (outside, inside) = keys.split_at(keys.iter().position(|key| *key == "properties").unwrap_or(keys.len()));
    let is_tuning = |key: &&str| key.starts_with("x-") || OPERATIONAL.split(' ').any(|known| known == *key);
    let describes = inside.windows(2).any(|pair| pair[0] != "properties" && DESCRIPTIVE.contains(&pair[1]));
    let is_meaning = keys.last().is_some_and(|key| gives_meaning(key));
    !is_meaning && (describes || outside.iter().any(|key| is_tuning(key) || DESCRIPTIVE.contains(key)))
}

/// The order of a list of names means nothing.
fn text(value: &Value) -> String {
    let mut value = value.clone();
    if let Value::Array(items) = &mut value {
        items.sort_by_key(Value::to_string);
    }
    bare_text(&value)
}

/// The protocols that have bindings.
fn protocols(bindings: &[Binding]) -> BTreeSet<&str> {
    bindings.iter().filter_map(|binding| binding.path.strip_prefix("bindings.")?.split('.').next()).collect()
}

impl Comparer<'_, '_> {
    /// What only one side states is compared with its default. Without one it is listed and passes, since documents
    /// leave out bindings that are in use.
    pub fn binding_changes(&self, contract: &Contract, bindings: [&[Binding]; 2]) -> Vec<Finding> {
        let mut by_path = BTreeMap::<_, ([BTreeSet<_>; 2], _)>::new();
        for side in Side::BOTH {
            for Binding { path, value, span } in bindings[side] {
                // A constant is a list of one value, so that a change from one form to the other is compared.
                let (path, value) = match path.strip_suffix(".const") {
                    Some(schema) => (format!("{schema}.enum"), text(&Value::Array(vec![value.clone()]))),
                    None => (path.clone(), text(value)),
                };
                let (values, place) = by_path.entry(path).or_default();
                values[side as usize].insert(value);
                *place = (side == New).then_some(*span);
            }
        }
        for (path, default) in DEFAULTS {
            let unstated =
                by_path.get_mut(path).into_iter().flat_map(|(values, _)| values).filter(|own| own.is_empty());
            unstated.for_each(|own| _ = own.insert(default.to_owned()));
        }
        let changed = by_path.into_iter().filter(|(_, (values, _))| values[Old] != values[New]);
        let finding = |(path, (values, span)): (String, ([BTreeSet<String>; 2], _))| {
            // A schema that is still there has lost a field.
            let is_still_stated = |schema: &str| bindings[New].iter().any(|own| own.path.starts_with(schema));
            let is_dropped = path.split_once(".properties.").is_some_and(|(schema, _)| is_still_stated(schema));
            let is_replaced = (is_dropped || !values[New].is_empty()) && !values[Old].is_subset(&values[New]);
            let rule = if is_replaced && !is_operational(&path) {
                ChangeRule::BindingChanged
            } else {
                ChangeRule::AnnotationChanged
            };
            let texts = values.map(|own| Some(Vec::from_iter(own).join(", ")).filter(|text| !text.is_empty()));
            self.restated(rule, contract, &path, texts.each_ref().map(Option::as_deref), span)
        };
        let [old, new] = bindings.map(protocols);
        let moved = old.first().zip(new.first()).filter(|_| old.is_disjoint(&new));
        let moved = moved.map(|(old, new)| {
            self.restated(ChangeRule::BindingChanged, contract, "bindings", [Some(old), Some(new)], None)
        });
        moved.into_iter().chain(changed.map(finding)).collect()
    }

    pub fn unread_changes(&self, unread: [&[Unread]; 2]) -> Vec<Finding> {
        let mut by_id = BTreeMap::<_, Vec<_>>::new();
        unread[New].iter().for_each(|own| by_id.entry(&own.id).or_default().push(own));
        let finding = |Unread { id, part, format, schema, routes }: &Unread| {
            let namesakes = || by_id.get(id).into_iter().flatten().copied().filter(|new| new.part == *part);
            let is_same = |new: &Unread| {
                new.format.value == format.value
                    && new.schema == *schema
                    && routes.iter().all(|own| new.routes.contains(own))
            };
            let (what, side, span) = match namesakes().next() {
                _ if namesakes().any(is_same) => return None,
                Some(new) => ("has changed or moved", New, new.format.span),
                None => ("is gone", Old, format.span),
            };
            let message = format!("the {part} schema in {} {what}, and cannot be compared", code(&format.value));
            Some(Finding { unproved: true, ..self.finding(ChangeRule::NotCompared, id, message, side, span) })
        };
        unread[Old].iter().filter_map(finding).collect()
    }
}
