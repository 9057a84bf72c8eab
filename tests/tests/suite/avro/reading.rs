//! Generated types, and reading them with a writer's schema.

use event_contracts::avro::{Bytes, Decimal, LocalTimestamp, Time};
use event_contracts::{Avro, Contract, Money};
use event_contracts_base::avro::Schema;
use event_contracts_tests::avro::lab::MeasuredV1;
use event_contracts_tests::avro::lab::measured_v1::Reading;
use event_contracts_tests::avro::shared::{AddressInit, Country};
use event_contracts_tests::avro::shop::order_changed_v1::{Change, OrderInit, ReleasedInit};
use event_contracts_tests::avro::shop::order_placed_v2::Status;
use event_contracts_tests::avro::shop::{OrderChangedV1, OrderChangedV1Init, OrderPlacedV2, OrderPlacedV2Init};
use event_contracts_tests::avro::stock::NamedV1;
use serde_json::{Value, json};

use super::{ID, fault, order, order_value, read, record, schema_of};

/// Reads one field of `MeasuredV1`, whose others all have defaults.
fn measured(name: &str, ty: Value, value: Value) -> Result<MeasuredV1, event_contracts::Error> {
    read(&record("Measured", json!([{"name": name, "type": ty}])), &json!({name: value}))
}

#[test]
fn a_record_is_built_and_written_as_the_specification_has_it() {
    let (order_id, placed_at) = (ID.parse().unwrap(), "1970-01-01T01:00:00.001+01:00".parse().unwrap());
    let address = AddressInit { street: "Hof 1".into(), country: Country::Fr }.build();
    let init = OrderPlacedV2Init { order_id, placed_at, total: Money::new(-65, "EUR"), status: Status::Paid };
    let placed = init.build().with_ship_to(Some(address));
    let bytes = [b"\x48", ID.as_bytes(), b"\x02\x06EUR\x81\x01\x02\x02\x0aHof 1\x02\x00"].concat();
    assert_eq!(placed.to_avro().unwrap(), bytes);
    assert_eq!(OrderPlacedV2::from_avro(&bytes).unwrap(), placed);
    assert_eq!(placed.partition_key().as_deref(), Some(ID));
    assert!(format!("{placed:?}").contains("street: <redacted>"));
    assert_eq!(NamedV1(None).to_avro().unwrap(), [0]);
}

#[test]
fn single_objects_have_the_specifications_fingerprint() {
    assert_eq!(Schema::from_text(r#"{"type": "int"}"#, &[]).unwrap().fingerprint(), 8_247_732_601_305_521_295);
    let mut object = order().to_single_object().unwrap();
    assert_eq!((&object[..2], &object[10..]), (&[0xc3, 1][..], &order().to_avro().unwrap()[..]));
    assert_eq!(OrderPlacedV2::from_single_object(&object).unwrap(), order());
    object[2] ^= 1;
    assert_eq!(fault(OrderPlacedV2::from_single_object(&object)), " writerSchema");
}

#[test]
fn a_default_is_the_same_in_a_builder_in_json_and_in_avro() {
    let built = MeasuredV1::default();
    assert_eq!(read::<MeasuredV1>(&record("Measured", json!([])), &json!({})).unwrap(), built);
    assert_eq!(MeasuredV1::from_json(b"{}").unwrap(), built);
    assert_eq!((built.at.as_str(), built.price), ("1969-12-31T23:59:59.999Z", Decimal::new(-1, 2)));
    assert_eq!((built.clock, &built.hash), (Time::new(1, 0, 0, 1000).unwrap(), &Bytes(b"ab".into())));
}

#[test]
fn fields_are_found_by_name_or_alias_in_any_order() {
    let (mut writer, mut value) = (schema_of::<OrderPlacedV2>(), order_value());
    writer["namespace"] = "elsewhere".into();
    let fields = writer["fields"].as_array_mut().unwrap();
    fields[5]["name"] = "comment".into();
    fields.remove(4);
    fields.reverse();
    let dropped = json!({"type": "map", "values": ["null", {"type": "array", "items": "double"}]});
    fields.insert(2, json!({"name": "dropped", "type": dropped}));
    (value["comment"], value["dropped"]) = ("ring".into(), json!({"a": [1.5], "b": null}));
    assert_eq!(read::<OrderPlacedV2>(&writer, &value).unwrap(), order().with_note("ring"));

    writer["fields"].as_array_mut().unwrap().pop();
    assert_eq!(fault(OrderPlacedV2::reader_for(&writer.to_string())), "/orderId required");
    assert_eq!(fault(OrderPlacedV2::reader_for(&record("Another", json!([])).to_string())), " type");
}

#[test]
fn values_are_promoted_and_never_narrowed() {
    assert_eq!(measured("share", json!("long"), json!(3)).unwrap().share, 3.0);
    assert_eq!(fault(measured("count", json!("long"), json!(3))), "/count type");
    assert_eq!(fault(measured("share", json!("double"), json!(3))), "/share type");
    // The same type goes before an earlier branch that it promotes to.
    assert_eq!(measured("reading", json!("long"), json!(3)).unwrap().reading, Some(Reading::Long(3)));
    assert_eq!(measured("reading", json!("int"), json!(3)).unwrap().reading, Some(Reading::Double(3.0)));
    assert_eq!(measured("reading", json!("bytes"), json!("a")).unwrap().reading, Some(Reading::String("a".into())));
    assert_eq!(fault(measured("reading", json!("bytes"), json!("ÿ"))), "/reading syntax");
    // Of a writer's union, only the branch that is written must fit.
    assert_eq!(measured("count", json!(["null", "int"]), json!(3)).unwrap().count, 3);
    assert_eq!(fault(measured("count", json!(["null", "int"]), json!(null))), "/count type");
}

#[test]
fn records_of_one_shape_keep_their_branches_in_avro_and_in_json() {
    let change = Change::from(ReleasedInit { by: "ada".into() });
    let changed = OrderChangedV1Init { order: OrderInit { id: 7 }.build(), change }.build();
    assert_eq!(OrderChangedV1::from_avro(&changed.to_avro().unwrap()).unwrap(), changed);
    let json = changed.to_json().unwrap();
    assert_eq!(json, br#"{"order":{"id":7},"change":{"shop.Released":{"by":"ada"}}}"#);
    assert_eq!(OrderChangedV1::from_json(&json).unwrap(), changed);
    assert_eq!(changed.partition_key().as_deref(), Some("7"));
    assert_eq!(fault(OrderChangedV1::from_json(br#"{"order":{"id":7},"change":{"by":"ada"}}"#)), "/change anyOf");
    // An event inside another is the same Rust type.
    assert!(matches!(Change::from(order()), Change::OrderPlaced(_)));
}

#[test]
fn an_unknown_symbol_is_kept_and_cannot_be_written() {
    let (mut writer, mut value) = (schema_of::<OrderPlacedV2>(), order_value());
    (writer["fields"][3]["type"]["symbols"], value["status"]) = (json!(["LOST", "PAID", "OPEN"]), "LOST".into());
    let placed: OrderPlacedV2 = read(&writer, &value).unwrap();
    assert!(matches!(&placed.status, Status::Other(symbol) if **symbol == "LOST"));
    assert_eq!(fault(placed.to_avro()), "/status enum");
    assert_eq!(read::<OrderPlacedV2>(&writer, &order_value()).unwrap(), order());
}

#[test]
fn another_unit_or_scale_is_converted_exactly_or_refused() {
    let long = |logical: &str| json!({"type": "long", "logicalType": logical});
    let at = |ty, value: i64| measured("at", ty, value.into()).map(|read| read.at.to_string());
    assert_eq!(at(long("timestamp-micros"), -1000).unwrap(), "1969-12-31T23:59:59.999Z");
    assert_eq!(at(json!("long"), 1500).unwrap(), "1970-01-01T00:00:01.500Z");
    assert_eq!(fault(at(long("timestamp-micros"), 1001)), "/at format");
    assert_eq!(fault(at(long("timestamp-millis"), i64::MAX)), "/at format");
    for other in
        [long("local-timestamp-millis"), long("timestamp-seconds"), json!({"type": "int", "logicalType": "date"})]
    {
        assert_eq!(fault(at(other, 1)), "/at type");
    }
    let clock = measured("clock", json!({"type": "int", "logicalType": "time-millis"}), json!(1500)).unwrap().clock;
    assert_eq!(clock.to_string(), "00:00:01.500");
    assert_eq!(fault(measured("clock", long("time-micros"), json!(86_400_000_000_i64))), "/clock format");

    let decimal = |scale: u8| json!({"type": "bytes", "logicalType": "decimal", "precision": 20, "scale": scale});
    let price = |ty, bytes: &str| measured("price", ty, bytes.into()).map(|read| read.price.to_string());
    assert_eq!(price(decimal(0), "\u{fb}").unwrap(), "-5.00");
    assert_eq!(price(decimal(3), "\u{14}").unwrap(), "0.02");
    assert_eq!(fault(price(decimal(3), "\u{15}")), "/price format");
    assert_eq!(fault(price(decimal(2), "\u{7f}\0\0")), "/price format");
    assert_eq!(fault(price(json!("string"), "1")), "/price type");
}

#[test]
fn what_the_schema_cannot_hold_is_not_written() {
    let (base, local) = (MeasuredV1::default, "2300-01-01T00:00:00".parse::<LocalTimestamp>().unwrap());
    assert_eq!(fault(base().with_at("2030-01-01T00:00:00.0001Z".parse().unwrap()).to_avro()), "/at format");
    assert_eq!(fault(base().with_local(local).to_avro()), "/local format");
    assert_eq!(fault(base().with_price("0.001".parse().unwrap()).to_avro()), "/price format");
    assert_eq!(fault(base().with_price("10000".parse().unwrap()).to_avro()), "/price format");
    assert_eq!(fault(base().with_hash(vec![1].into()).to_avro()), "/hash type");
    let wide =
        base().with_price("-9999.9".parse().unwrap()).with_rate("-0.0128".parse().unwrap()).with_share(f32::INFINITY);
    // At its scale of 38 this needs more than 128 bits.
    let wide = wide.with_wide("-123456789.25".parse().unwrap());
    assert_eq!(MeasuredV1::from_avro(&wide.to_avro().unwrap()).unwrap(), wide);
}

#[test]
fn decimals_are_ordered_by_value_and_parsed_strictly() {
    let rising =
        [Decimal::new(i128::MIN, 0), Decimal::new(-1, 60), Decimal::new(0, 90), Decimal::new(5, 1), Decimal::new(1, 0)];
    assert!(rising.is_sorted_by(|a, b| a < b) && rising.iter().rev().is_sorted_by(|a, b| a > b));
    assert_eq!(std::collections::HashSet::from([Decimal::new(50, 2), Decimal::new(5, 1)]).len(), 1);
    for text in ["", "-", ".5", "1.", "1.-5", "1e3", "1.2.3", "- 1", &"9".repeat(40)] {
        assert!(text.parse::<Decimal>().is_err(), "{text}");
    }
}
