//! What another team's producers really send.

use event_contracts::wire::{Message, Record, Wire};
use event_contracts::{Contract, Spelling};
use event_contracts_codegen::project::Project;
use event_contracts_codegen::settings::Settings;
use event_contracts_tests::adopted::Event;
use event_contracts_tests::adopted::storage::Blob;
use event_contracts_tests::adopted::storage::object_v1::State;
use event_contracts_tests::probe;
use event_contracts_tests::types::emitted_v1;

use crate::cases::play_project;
use crate::support::{Folder, repository};

#[test]
fn what_is_accepted_is_written_as_the_schema_says() {
    let project = Project::load(Settings::default(), &repository().join("tests/cases/adopted"));
    play_project(project.map_err(|failure| failure.error).unwrap(), &[(Blob::ID, probe::<Blob>)]);
}

#[test]
fn each_refusal_names_its_setting() {
    let schema = "properties: {n: {type: integer, minimum: 0}, l: {type: array}, t: {type: string, format: date-time},
        e: {enum: [1, 2]}, c: {const: 1}, u: {oneOf: [{required: [k], properties: {k: {const: 1}}}]}}";
    for (message, setting) in [
        (r#"{"n": "7"}"#, r#"accept = ["quoted-numbers"]"#),
        (r#"{"e": "1"}"#, r#"accept = ["quoted-numbers"]"#),
        (r#"{"c": "1"}"#, r#"accept = ["quoted-numbers"]"#),
        (r#"{"u": {"k": "1"}}"#, r#"accept = ["quoted-numbers"]"#),
        (r#"{"l": null}"#, r#"accept = ["null-collections"]"#),
        (r#"{"t": "2030-01-01T08:00:00"}"#, r#"accept = ["naive-timestamps-as-utc"]"#),
    ] {
        let folder = Folder::with([("contracts/a.yaml", schema), ("m.json", message)]);
        folder.contracts("validate --as a m.json").exits(1).says(setting);
        folder.write("contracts.toml", setting);
        folder.contracts("validate --as a m.json").exits(0);
        folder.write("old/contracts/a.yaml", schema);
        folder.write("old/contracts.toml", setting);
        folder.write("contracts.toml", "");
        folder.contracts("check --against old").exits(1).says("setting-changed");
    }
    let folder = Folder::with([("contracts/a.yaml", schema), ("m.json", r#"{"n": 18446744073709551615}"#)]);
    folder.contracts("validate --as a m.json").exits(1).says("`types`").says("u64");
}

#[test]
fn a_protobuf_enum_is_one_value_by_name_and_by_number() {
    let state = |json: &str| Blob::from_json(json.as_bytes()).unwrap().state_or_default();
    for json in [r#"{"state": "DONE"}"#, r#"{"state": 1}"#, "{}"] {
        assert_eq!(state(json), State::Finished(Spelling::NAME));
    }
    assert_eq!(Blob::from_json_strict(br#"{"state": 2}"#).unwrap_err().rule(), "enum");
    assert!(matches!(state(r#"{"state": 0}"#), State::Queued(spelling) if spelling.is_number()));
}

#[test]
fn a_subtype_is_written_under_its_simple_name() {
    let unit = emitted_v1::ComExampleUnit::Van(Default::default());
    assert_eq!(serde_json::to_string(&unit).unwrap(), r#"{"kind":"Van"}"#);
}

#[test]
fn a_producer_chooses_among_the_types_and_a_consumer_sees_which() {
    let [finalized, deleted] = ["com.example.object.v1.finalized", "com.example.object.v1.deleted"];
    let mut blob = Blob::default();
    blob.bytes = Some(1);
    for wire in [Wire::cloudevents("/storage"), Wire::envelope("storage"), Wire::headers()] {
        let read = |record: &Record| wire.decode::<Event>(record).unwrap().known().unwrap();
        let plain = read(&wire.encode(&Message::new(blob.clone())).unwrap());
        assert_eq!(plain.metadata.message_type(), Some(finalized));

        let chosen = read(&wire.encode(&Message::new(blob.clone()).with_type(deleted)).unwrap());
        assert_eq!(
            (chosen.metadata.message_type(), &chosen.payload),
            (Some(deleted), &Event::StorageBlob(blob.clone()))
        );
        assert_eq!(read(&wire.encode(&chosen).unwrap()).metadata.message_type(), Some(deleted));

        let error = wire.encode(&Message::new(blob.clone()).with_type("com.example.other")).unwrap_err();
        assert!(error.to_string().contains(deleted), "{error}");
    }
}
