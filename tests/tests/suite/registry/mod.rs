//! The command and the runtime against a schema registry on loopback.

mod avro;
mod bindings;
mod connection;
mod pull;
mod push;
mod runtime;

use serde_json::{Value, json};
use test_registry::{Server, TestRegistry};

use crate::support::{Folder, Ran, repository};

const SERVERS: [Server; 3] = [Server::Confluent, Server::Karapace, Server::Apicurio];
const FILE: &str = "contracts/events/shop.order-placed.v1.json";

/// An order of some version, with further optional fields.
fn order(version: &str, more: Value) -> Value {
    let mut properties = json!({"id": {"type": "string"}});
    properties.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    json!({"x-event": {"version": version, "topic": "orders"}, "type": "object", "required": ["id"], "properties": properties})
}

fn folder_with(schema: &Value) -> Folder {
    Folder::with([(FILE, schema.to_string())])
}

fn samples() -> Folder {
    Folder::with([("contracts.toml", format!("sources = [{:?}]", repository().join("contracts")))])
}

fn run(folder: &Folder, registry: &TestRegistry, arguments: &str) -> Ran {
    Ran::of(folder.command().env("CONTRACTS_REGISTRY_URL", &registry.url).args(arguments.split_whitespace()))
}

fn get(registry: &TestRegistry, path: &str) -> Value {
    registry.call("GET", path, Value::Null)
}

fn latest(registry: &TestRegistry, subject: &str) -> Value {
    let answer = get(registry, &format!("/subjects/{subject}/versions/latest"));
    serde_json::from_str(answer["schema"].as_str().unwrap()).unwrap()
}

fn register(registry: &TestRegistry, subject: &str, schema: &Value) -> u32 {
    registry.register(subject, "JSON", &schema.to_string(), json!([]))
}

fn check_nothing(registry: &TestRegistry) {
    registry.call("PUT", "/config", json!({"compatibility": "NONE"}));
}
