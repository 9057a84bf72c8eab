//! `contracts validate`.

use std::fs::File;

use event_contracts_tests::{samples, wire as cases};

use super::*;
use crate::support::{Folder, Ran, repository};

const SAMPLES: &str = "contracts";
const CASES: &str = "tests/cases/wire";

fn run(folder: &Folder, source: &str, arguments: &str) -> Ran {
    let mut command = folder.command();
    command.arg("validate").arg("--source").arg(repository().join(source)).args(arguments.split_whitespace());
    Ran::of(command.stdin(File::open(folder.path("m")).unwrap()))
}

fn validate(source: &str, input: impl AsRef<[u8]>, arguments: &str) -> Ran {
    run(&Folder::with([("m", input)]), source, arguments)
}

fn lines(messages: &[Value]) -> String {
    messages.iter().map(|message| format!("{message}\n")).collect()
}

fn mixed() -> [Value; 4] {
    [
        envelope_json(),
        edited(envelope_json(), "/version", json!("1.1")),
        edited(envelope_json(), "/type", json!("New\nType")),
        edited(envelope_json(), "/data/amount/currency", json!("s3cret")),
    ]
}

#[test]
fn it_reports_each_message_and_then_counts() {
    let expected = "\
m:1: known transfers.transfer.requested.v1 1.0
m:2: known transfers.transfer.requested.v1 1.1
m:3: unknown New\\nType 1.0: unknown type
m:4: invalid transfers.transfer.requested.v1: /data/amount/currency: expected text that matches ^[A-Z]{3}$ [pattern]

        1  known      transfers.transfer.requested.v1  1.0
        1  known      transfers.transfer.requested.v1  1.1
        1  unknown    New\\nType                        1.0
        1  invalid    transfers.transfer.requested.v1
2 known, 1 unknown, 1 invalid
";
    let ran = validate(SAMPLES, lines(&mixed()), "--wire envelope m").exits(1);
    assert_eq!((&*ran.stdout, &*ran.stderr), (expected, ""));
    let quiet = validate(SAMPLES, lines(&mixed()[..3]), "--wire envelope --quiet").exits(0);
    assert!(quiet.stdout.starts_with("stdin:3: unknown"), "{}", quiet.stdout);
}

#[test]
fn files_are_read_however_they_were_saved() {
    let pretty = mixed().map(|message| format!("{message:#}\n"));
    let height = pretty[0].lines().count();
    let crlf = lines(&mixed()).replace('\n', "\r\n\r\n");
    let utf16: Vec<_> = "\u{feff}".encode_utf16().chain(crlf.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let inputs: [(Vec<u8>, usize); 7] = [
        (format!("\u{feff}\n{crlf}").into(), 8),
        (utf16, 7),
        (lines(&mixed()).trim_end().into(), 4),
        (lines(&mixed()).replace('\n', "").into(), 1),
        (pretty.concat().into(), 3 * height + 1),
        (format!("{:#}", json!(mixed())).into(), 3 * height + 2),
        (json!(mixed()).to_string().into(), 1),
    ];
    for (input, line) in inputs {
        let ran = validate(SAMPLES, input, "--wire envelope m").exits(1);
        ran.says("2 known, 1 unknown, 1 invalid").says(&format!("m:{line}: invalid"));
    }
    validate(CASES, "[1, 2]\n[-1]", "--as shop.batch").exits(1).says("stdin:2: invalid shop.batch.v1: /0");
    validate(SAMPLES, "", "--wire envelope").exits(0).says("`stdin` has no messages");
}

#[test]
fn a_broken_line_does_not_hide_the_next() {
    for broken in [&b"{\"messageId\":"[..], b"% Reached end of topic", b"{\"type\": \"\xff\"}"] {
        let line = format!("\n{}\n", envelope_json());
        let ran = validate(SAMPLES, [broken, line.as_bytes(), broken, line.as_bytes()].concat(), "--wire envelope");
        ran.exits(1).says("stdin:3: invalid: expected well-formed JSON").says("2 known, 0 unknown, 2 invalid");
    }
    let document = format!("{:#}\n{{\n  \"a\" 1\n}}", envelope_json());
    let line = document.lines().count() - 1;
    validate(SAMPLES, document, "--wire envelope")
        .exits(1)
        .says(&format!("stdin:{line}: invalid"))
        .says("nothing after");
}

#[test]
fn whole_records_are_read_as_kcat_prints_them() {
    let records = [
        json!({"headers": ["Message-Type", TransferRequestedV1::ID, "n", null], "payload": transfer_json().to_string()}),
        json!({"headers": {"message-type": PaymentSettledV1::ID}, "body": payment_json()}),
        json!({"topic": "orders", "key": "1", "payload": null}),
        transfer_json(),
    ];
    let ran = validate(SAMPLES, lines(&records), "--wire headers").exits(1);
    ran.says("stdin:3: tombstone").says("stdin:4: invalid: expected a record").says("2 known");
    let on = |topic| json!({"topic": topic, "payload": payment_json()});
    validate(SAMPLES, lines(&[on("payments"), on("x")]), "--wire hybrid --records").exits(0).says("1 known, 1 unknown");
}

#[test]
fn a_binary_header_or_key_from_kcat_spoils_neither_the_record_nor_its_text() {
    let line = |name: &str| {
        let payload = json!({"eventId": "é", "eventType": name, "eventVersion": "1.0", "name": "Ada"}).to_string();
        let head = b"{\"topic\":\"users\",\"headers\":[\"id\",\"\xff\\u0000\xc3\",\"\xfe\",null],\"key\":\"\x80\",\"payload\":";
        [&head[..], format!("{}}}\n", json!(payload)).as_bytes()].concat()
    };
    let binary_body = b"{\"headers\":[],\"payload\":\"\\u0000\xff\"}".to_vec();
    let ran = validate(CASES, [line("UserCreated"), line("Gelöscht"), binary_body].concat(), "--wire inline --records");
    ran.exits(1)
        .says("stdin:1: known")
        .says("stdin:2: unknown Gelöscht")
        .says("stdin:3: invalid: expected a schema id of 4 bytes");
}

#[test]
fn strict_checks_the_headers_that_a_message_declares() {
    let parcel = |headers: &[&str]| {
        let headers = [&["message-type", "shipping.parcel-dispatched.v1"], headers].concat();
        json!({"headers": headers, "payload": {"parcelId": ID, "orderId": ID, "weightGrams": 1}})
    };
    let records =
        lines(&[parcel(&["Carrier", "007", "attempt", "2"]), parcel(&[]), parcel(&["carrier", "a", "attempt", "0"])]);
    validate(SAMPLES, &records, "--wire headers").exits(0);
    for arguments in ["--wire headers --strict", "--as shipping.parcel-dispatched.v1 --records --strict"] {
        let ran = validate(SAMPLES, &records, arguments).exits(1).says("1 known, 0 unknown, 2 invalid");
        ran.says("stdin:2: invalid shipping.parcel-dispatched.v1: /headers/carrier")
            .says("/headers/attempt: expected at least 1");
    }
}

#[test]
fn as_names_the_contract_or_the_event() {
    validate(SAMPLES, transfer_json().to_string(), "--as transfers.transfer.requested.v1").exits(0);
    validate(SAMPLES, transfer_json().to_string(), "--as transfers.transfer.requested.v2").exits(1).says("/source");
    validate(SAMPLES, "", "--as transfers.transfer.requested").exits(2).says("several majors");
    validate(SAMPLES, "", "--as orders.order-plcaed.v1").exits(2).says("orders.order-placed.v1");
    validate(SAMPLES, lines(&mixed()), "--wire envelope --as orders.order-placed.v1").exits(0).says("4 unknown");
    let invoices = lines(&[json!({"schemaVersion": 1, "total": 1}), json!({"schemaVersion": 2, "totalMinor": 1})]);
    validate(CASES, invoices, "--wire hybrid --as billing.invoice-issued.v1").exits(0).says("2 known");
}

#[test]
fn strict_applies_the_schema_as_written() {
    let carts = lines(&[json!({"size": "small"}), json!({"size": "s3cret"}), json!({"colour": 1})]);
    validate(CASES, &carts, "--as shop.cart.v1").exits(0);
    let ran = validate(CASES, &carts, "--as shop.cart.v1 --strict").exits(1).says("1 known").says("/size");
    assert!(!ran.says("[additionalProperties]").stdout.contains("s3cret"));
    let event = edited(edited(envelope_json(), "/type", json!("Payments.PaymentSettled")), "/data", payment_json());
    let events = lines(&[event.clone(), edited(event, "/data/eventType", json!("new"))]);
    validate(SAMPLES, events, "--wire envelope --strict").exits(1).says("1 known").says("/data/eventType");
}

#[test]
fn the_convention_may_come_from_the_settings() {
    let folder = Folder::with([("m", envelope_json().to_string())]);
    run(&folder, SAMPLES, "m").exits(2).says("--wire");
    folder.write("contracts.toml", "wire = \"envelope\"\n");
    run(&folder, SAMPLES, "m m").exits(0).says("2 known");
    assert_eq!(run(&folder, SAMPLES, "m missing").exits(2).says("cannot read `missing`").stdout, "");
    folder.write("contracts.toml", "wire = \"envelop\"\n");
    run(&folder, SAMPLES, "m").exits(2).says("contracts.toml:1").says("envelope");
}

#[test]
fn a_message_past_the_limit_is_refused() {
    validate(SAMPLES, vec![b'x'; (64 << 20) + 1], "--wire envelope").exits(2).says("limit of 64 MiB");
}

/// The record with one value of its body replaced or removed.
fn mutated(record: &Record, random: &mut fastrand::Rng) -> Record {
    let (mut whole, mut pointer) = (body(record), String::new());
    while let Some(members) = whole.pointer(&pointer).and_then(Value::as_object).filter(|members| !members.is_empty())
        && (pointer.is_empty() || random.u8(..4) > 0)
    {
        pointer = format!("{pointer}/{}", random.choice(members.keys()).unwrap());
    }
    let values =
        [json!(null), json!(-1), json!(2), json!(1.5), json!(""), json!("1.9"), json!("2.0"), json!([]), json!({})];
    whole = edited(whole, &pointer, values.get(random.usize(..=values.len())).cloned());
    let mut record = record.clone();
    record.body = Some(whole.to_string().into());
    record
}

fn assert_same_verdicts<T: Payload>(source: &str, name: &str, wire: &Wire, originals: &[Record]) {
    let mut random = fastrand::Rng::with_seed(9);
    let mutants: Vec<_> = originals.iter().cycle().take(300).map(|record| mutated(record, &mut random)).collect();
    let records = [originals, &mutants].concat();
    let printed = |record: &Record| {
        let headers: Vec<_> = headers(record).into_iter().flat_map(<[_; 2]>::from).collect();
        json!({"topic": record.destination(), "headers": headers, "payload": text(record)})
    };
    let input = lines(&records.iter().map(printed).collect::<Vec<_>>());
    let output = validate(source, input, &format!("--wire {name} --records --format json")).exits(1).stdout;
    assert_eq!(output.lines().count(), records.len() + 1);
    for (record, line) in records.iter().zip(output.lines()) {
        let expected = match wire.decode::<T>(record) {
            Ok(Received::Known(message)) => json!(["known", message.payload.contract().unwrap().id]),
            Ok(Received::Other(other)) => json!(["unknown", other.reason()]),
            Ok(_) => panic!("skipped"),
            Err(error) => json!(["invalid", error.contract(), error.pointer(), error.rule(), error.expected()]),
        };
        let row: Value = serde_json::from_str(line).unwrap();
        let keys: &[_] = match row["verdict"].as_str().unwrap() {
            "known" => &["verdict", "type"],
            "unknown" => &["verdict", "reason"],
            _ => &["verdict", "type", "pointer", "rule", "expected"],
        };
        assert_eq!(keys.iter().map(|key| row[key].clone()).collect::<Value>(), expected, "{}", text(record));
    }
}

#[test]
fn its_verdicts_are_the_generated_readers() {
    let schema: Value =
        serde_json::from_str(include_str!("../../../../contracts/events/orders.order-placed.v2.json")).unwrap();
    let order = samples::Event::OrdersOrderPlacedV2(read(&schema["examples"][0]));
    let events = [samples::Event::PaymentsPaymentSettledV1(payment()), order];
    for (name, wire) in
        [("headers", Wire::headers()), ("envelope", Wire::envelope("a")), ("cloudevents", Wire::cloudevents("a"))]
    {
        let records = events.clone().map(|event| wire.encode(&stamped(event)).unwrap());
        assert_same_verdicts::<samples::Event>(SAMPLES, name, &wire, &records);
    }
    let payloads = [
        json!({"name": "Ada", "eventId": "e1", "eventType": "UserCreated", "eventVersion": "1.0"}),
        json!({"meta": {"id": "m1", "type": "audit/login", "version": 1}}),
        json!({"schemaVersion": 2, "totalMinor": 1}),
    ];
    let records = payloads.map(|payload| record(&payload).with_destination("billing"));
    assert_same_verdicts::<cases::Event>(CASES, "hybrid", &Wire::hybrid(), &records);
    assert_same_verdicts::<cases::Event>(CASES, "inline", &Wire::inline(), &records);
}
