//! The defaults that AsyncAPI's Kafka bindings set.

use event_contracts::generated::Written;
use event_contracts::wire::{Framing, Message, SchemaId, SchemaIds, Wire};
use event_contracts_cli::reader::info;
use event_contracts_codegen::settings::Settings;

use super::*;
use crate::support::project;

fn document(server: Value, message: Value) -> Folder {
    let message = json!({"bindings": {"kafka": message}, "payload": {"type": "object", "properties": {}}});
    let document = json!({
        "asyncapi": "3.0.0", "info": {"title": "Shop", "version": "1"},
        "servers": {"main": {"host": "kafka", "protocol": "kafka", "bindings": {"kafka": server}}},
        "channels": {"orders": {"address": "orders", "messages": {"placed": message}}},
    });
    Folder::with([("contracts/asyncapi.json", document.to_string())])
}

#[test]
fn a_binding_chooses_the_framing() {
    for (vendor, location, encoding, framing) in [
        (None, None, Value::Null, Some(Framing::Confluent)),
        (None, Some("header"), Value::Null, Some(Framing::ConfluentHeader)),
        (Some("apicurio"), Some("header"), Value::Null, Some(Framing::ApicurioHeader)),
        (None, Some("payload"), json!("confluent"), Some(Framing::Confluent)),
        (None, Some("payload"), json!("apicurio-new"), Some(Framing::Apicurio)),
        (None, Some("payload"), json!("apicurio-legacy"), Some(Framing::ApicurioLegacy)),
        (None, None, json!(8), Some(Framing::ApicurioLegacy)),
        (None, Some("payload"), json!("6"), None),
    ] {
        let binding = json!({"schemaIdLocation": location, "schemaIdPayloadEncoding": encoding});
        let folder = document(json!({"schemaRegistryVendor": vendor}), binding.clone());
        let project = project(&folder.path("contracts"), Settings::default()).unwrap();
        let (info, ids, message) = (info(&project.model.contracts[0]), SchemaIds::new(), Message::new(()));
        [SchemaId::Number(1), SchemaId::Global(2)].into_iter().for_each(|id| ids.set_for(info, id));
        let encode = |wire: Wire| wire.encode_erased(&message.metadata, &Written(info, b"{}".into())).ok();
        let wire = Wire::headers().with_schema_ids(&ids);
        assert_eq!(encode(wire.clone()), framing.and_then(|framing| encode(wire.with_framing(framing))), "{binding}");
        // A program that gives no ids writes what it always did.
        assert_eq!(encode(Wire::headers()).unwrap().body.unwrap(), b"{}");
    }
}

#[test]
fn a_binding_names_the_registry_and_the_strategy() {
    for (class, subject) in [
        ("TopicIdStrategy", "orders-value"),
        ("RecordNameStrategy", "placed.v1"),
        ("io.confluent.kafka.serializers.subject.TopicRecordNameStrategy", "orders-placed.v1"),
    ] {
        let registry = TestRegistry::start(Server::Confluent);
        let folder = document(json!({"schemaRegistryUrl": registry.url}), json!({"schemaLookupStrategy": class}));
        let with_token = Ran::of(folder.command().args(["registry", "push"]).env("CONTRACTS_REGISTRY_TOKEN", "t"));
        with_token.exits(2).says("only an AsyncAPI document names");
        assert_eq!(registry.state().requests, [""; 0]);
        folder.contracts("registry push").exits(0);
        assert_eq!(get(&registry, "/subjects"), json!([subject]));
    }
}
