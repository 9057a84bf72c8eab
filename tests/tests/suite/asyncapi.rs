//! The documents under `cases/asyncapi`.

use event_contracts::{Contract, Version};
use event_contracts_tests::asyncapi::*;
use event_contracts_tests::probe;
use serde_json::{from_value, json};

use crate::support::Folder;

#[test]
fn versions_come_from_the_message_and_never_from_info() {
    let versions = [
        fleet::TruckParkedV1::VERSION,
        fleet::TruckLeftV3::VERSION,
        yard::GateOpenedV2::VERSION,
        yard::GateClosedV4::VERSION,
        yard::GateJammedV1::VERSION,
    ];
    assert_eq!(versions, [(1, 10), (3, 0), (2, 3), (4, 0), (1, 0)].map(|(major, minor)| Version::new(major, minor)));
}

#[test]
fn a_trait_wins_in_2_and_the_message_in_3() {
    type Parked = fleet::truck_parked_v1::Headers;
    assert!(from_value::<Parked>(json!({"driver": "d"})).is_ok_and(|headers| headers.bay.is_none()));
    assert!(from_value::<Parked>(json!({"bay": "b"})).is_err());
    type Opened = yard::gate_opened_v2::Headers;
    assert!(from_value::<Opened>(json!({"gate": "g"})).is_ok_and(|headers| headers.guard.is_none()));
    assert!(from_value::<Opened>(json!({"guard": "g"})).is_err());
}

#[test]
fn a_payload_file_and_its_message_are_one_contract() {
    assert_eq!(
        (fleet::TruckFuelledV2::ID, fleet::TruckFuelledV2::INFO.topic),
        ("fleet.truck-fuelled.v2", Some("fleet.fuel"))
    );
    assert_eq!(channels::fleet::fleet_fuel::SENDS, ["fleet.truck-fuelled.v2"]);
}

#[test]
fn an_unnamed_message_is_named_by_its_place_and_yaml_is_1_2() {
    use fleet_trucks_publish_v1::StopAt;
    let read = FleetTrucksPublishV1::from_json(br#"{"stop":{"at":"16:30"}}"#).unwrap();
    assert_eq!(read.stop.unwrap().at, Some(StopAt::V16_30));
    assert_eq!(StopAt::V2030_01_01.as_str(), "2030-01-01");
}

#[test]
fn wrappers_are_opened_and_a_payload_may_be_missing() {
    assert_eq!(yard::GateOpenedV2::from_json(br#"{"schema":"s"}"#).unwrap().schema, "s");
    assert_eq!(fleet::HeartbeatV1::from_json(b""), Ok(fleet::HeartbeatV1::default()));
}

#[test]
fn a_discriminator_selects_among_the_subtypes() {
    use shared::fleet::Vehicle;
    let trailer = |json| {
        fleet::TruckParkedV1::from_json(json!({"bay": 1, "trailer": json}).to_string().as_bytes())
            .map(|it| it.trailer.unwrap())
    };
    assert!(
        matches!(trailer(json!({"kind": "Van", "plate": "p", "seats": 3})), Ok(Some(Vehicle::Van(van))) if van.seats == 3)
    );
    assert!(matches!(trailer(json!({"kind": "tank", "plate": "p"})), Ok(Some(Vehicle::Tank(_)))));
    assert!(matches!(trailer(json!({"kind": "Bus", "plate": "p"})), Ok(Some(Vehicle::Other(_)))));
    assert_eq!(trailer(json!(null)), Ok(None));
    assert_eq!(trailer(json!({"kind": "Van", "plate": "p"})).unwrap_err().pointer(), "/trailer/seats");
    assert_eq!(trailer(json!({"kind": "Bus"})).unwrap_err().pointer(), "/trailer/plate");
    let van = r#"{"kind":"Van","plate":"p","seats":3}"#;
    assert_eq!(probe::<fleet::TruckLeftV3>(van).unwrap(), van);
}

#[test]
fn an_address_keeps_its_structure() {
    use channels::fleet::fleet_trucks;
    use channels::yard::gate;
    assert_eq!(fleet_trucks::address("NO", "12").unwrap(), "fleet/NO/trucks/12");
    assert_eq!(fleet_trucks::address("SE", "12").unwrap_err().pointer(), "/depot");
    assert_eq!(fleet_trucks::address("on", "x").unwrap_err().pointer(), "/truck-id");
    assert_eq!(gate::address("north-1").unwrap(), "yard.north-1.events");
    let reply = |queue| event_contracts::generated::fill_address("{queue}", &[("queue", queue)], &[&[]]);
    assert!(reply("amq.gen-7").is_ok() && reply("amq.#").is_err());
    for value in ["", "a.b", "a/b", "*", "#", ">", "+", "a b", "{gate}", "a\n"] {
        assert!(gate::address(value).is_err(), "{value:?}");
    }
}

#[test]
fn a_channel_knows_its_messages_and_their_directions() {
    use channels::fleet::fleet_trucks;
    use channels::yard::gate;
    assert_eq!(fleet_trucks::SENDS, ["fleet.truck-parked.v1", "fleet.truck-left.v3"]);
    assert_eq!(fleet_trucks::RECEIVES, ["fleet-trucks-publish.v1"]);
    assert_eq!((gate::RECEIVES, gate::SENDS), (&["yard.gate-opened.v2"][..], &["yard.gate-closed.v4"][..]));
    assert!(matches!(gate::Message::from_json(br#"{"schema":"s"}"#), Ok(gate::Message::YardGateOpenedV2(_))));
    // Closed and jammed look alike, so the payload alone must not pass as either.
    assert_eq!(gate::Message::from_json(br#"{"detail":{}}"#).unwrap_err().rule(), "dispatch");
}

#[test]
fn other_schema_languages_are_reported_and_the_rest_generated() {
    let document = "\
asyncapi: 3.0.0
channels:
  all:
    messages:
      Binary:
        payload:
          schemaFormat: application/vnd.google.protobuf;version=3
          schema: {$ref: 'https://example.com/a.proto'}
      Plain: {payload: {type: string}}
";
    let ran = Folder::with([("a.yaml", document)]).contracts("list a.yaml").exits(0);
    assert_eq!(
        ran.says("message `Binary` is not generated").says("a.yaml:7:25").stdout.split_whitespace().next(),
        Some("plain.v1")
    );
    Folder::with([("a.yaml", format!("{document}operations: {{o: {{action: Send}}}}"))])
        .contracts("generate a.yaml")
        .exits(2)
        .says("`send` or `receive`");
    Folder::with([("a.yaml", "asyncapi: 1.2.0\ntopics: {}")]).contracts("list a.yaml").exits(2).says("convert");
}

#[test]
fn a_key_that_names_nothing_outside_its_channel_takes_the_channels_name() {
    let document = "{asyncapi: 3.0.0, channels: {bell: {messages: {message: {}, subscribe: {}, publish.message: {}}}},
        components: {messages: {message: {}}}}";
    let listed = Folder::with([("a.yaml", document)]).contracts("list a.yaml").exits(0).stdout;
    let ids: Vec<_> = listed.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(ids, ["bell-message.v1", "bell-publish-message.v1", "message.v1", "subscribe.v1"]);
}

#[test]
fn a_tag_on_a_channel_is_known_whatever_is_selected_and_changes_no_type() {
    let document = "{asyncapi: 3.0.0, channels: {door: {messages: {
        opened: {payload: {properties: {how: {enum: [wide]}}}}, shut: {payload: {properties: {how: {enum: [tight]}}}}}}}}";
    let folder = Folder::with([("a.yaml", document)]);
    for selection in ["*", "shut.v1"] {
        let generated = folder.contracts(&format!("generate a.yaml --select {selection}")).exits(0);
        generated.says(r#"TagFields(&[("/how", "tight")])"#).says("pub how: Option<How>");
    }
}

#[test]
fn copies_of_a_message_are_one_contract_and_look_alikes_are_not() {
    let document = |channels: &str| {
        format!(
            "asyncapi: 3.0.0\nchannels: {{{channels}}}\ncomponents: {{schemas: {{P: {{required: [b, a], properties: {{}}}}}}}}"
        )
    };
    let channel =
        |name: &str, payload: &str| format!("{name}: {{address: {name}, messages: {{event: {{payload: {payload}}}}}}}");
    let (inline, shared) =
        ("{required: [a, b], properties: {}, description: Own words.}", "{$ref: '#/components/schemas/P'}");
    let ids = |folder: Folder| {
        folder
            .contracts("list")
            .exits(0)
            .stdout
            .lines()
            .map(|line| line.split(' ').next().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        ids(Folder::with([
            ("contracts/a.yaml", document(&channel("made", inline))),
            ("contracts/b.yaml", document(&channel("made", shared)))
        ])),
        ["event.v1"]
    );
    let two = [channel("made", shared), channel("lost", shared)].join(", ");
    assert_eq!(ids(Folder::with([("contracts/a.yaml", document(&two))])), ["event.v1", "lost-event.v1"]);
    let two = "c: {messages: {Made: {payload: {$ref: shop.item.v1.json}}, Lost: {payload: {$ref: shop.item.v1.json}}}}";
    assert_eq!(
        ids(Folder::with([
            ("contracts/a.yaml", document(two)),
            ("contracts/shop.item.v1.json", r#"{"type": "object"}"#.into())
        ])),
        ["lost.v1", "shop.item.v1"]
    );
}

#[test]
fn messages_with_one_payload_file_each_have_its_types_in_their_module() {
    let pallet: depot::loaded_v1::Pallet = depot::unloaded_v1::PalletInit { kilos: 40 }.build();
    let unloaded = depot::UnloadedV1::default().with_pallet(pallet);
    assert_eq!(unloaded.to_json().unwrap(), br#"{"pallet":{"kilos":40}}"#);
}
