//! Crates from `contracts package`, compiled and used.

use std::path::Path;

use crate::package::{edit, tree};
use crate::support::{Folder, Ran, repository};

fn package(folder: &Folder, arguments: &str) -> Ran {
    let mut command = folder.command();
    command.args(["package", "--publish", "ours", "--runtime-path"]).arg(repository());
    Ran::of(command.args(arguments.split_whitespace())).exits(0)
}

const PLACED: &str = "contracts/orders.placed.v1.json";
const FIRST: &str = r##"{
  "type": "object",
  "required": ["id", "status", "payment", "total", "size"],
  "properties": {
    "id": {"type": "string"},
    "status": {"enum": ["new", "paid"]},
    "size": {"enum": ["small", "large"], "x-closed": true},
    "payment": {"oneOf": [
      {"type": "object", "required": ["by", "last4"], "properties": {"by": {"const": "card"}, "last4": {"type": "string"}}},
      {"type": "object", "required": ["by"], "properties": {"by": {"const": "cash"}}}
    ]},
    "total": {"type": "object", "required": ["amountMinor", "currency"],
      "properties": {"amountMinor": {"type": "integer"}, "currency": {"type": "string"}}},
    "gift": {"$ref": "#/$defs/Gift"},
    "count": {"type": "integer"}
  },
  "$defs": {"Gift": {"type": "object", "properties": {"note": {"type": "string"}}}}
}"##;

/// Builds and takes apart all that the first release has.
const CONSUMER: &str = r#"
use release::orders::placed_v1::{Gift, Payment, PaymentCard, PaymentCardInit, Size, Status};
use release::orders::{PlacedV1, PlacedV1Init};
use release::{Event, Money};

pub fn build() -> Event {
    let (payment, total) = (Payment::Card(PaymentCardInit { last4: "4242".into() }.build()), Money::new(1, "EUR"));
    let mut order = PlacedV1Init { id: "1".into(), status: Status::New, size: Size::Small, payment, total }.build();
    (order.gift, order.count) = (Some(Gift::default()), Some(2));
    Event::OrdersPlacedV1(order)
}

pub fn read(event: Event) -> Option<(String, Money, u8)> {
    let Event::OrdersPlacedV1(PlacedV1 { id, status, size, payment, total, .. }) = event else { return None };
    let text = match (status, payment) {
        (Status::New | Status::Paid, Payment::Card(PaymentCard { last4, .. })) => last4,
        (Status::Other(status), Payment::Cash(_) | Payment::Other(_)) => status.to_string(),
        _ => id,
    };
    Some((text, total, match size { Size::Small => 1, Size::Large => 2 }))
}
"#;

#[test]
fn a_consumer_compiles_unchanged_after_every_minor_change() {
    const EVENT: &str = r#"{"type": "object", "properties": {"at": {"type": "string"}}}"#;
    const CHANNEL: &str =
        "asyncapi: 3.0.0\nchannels: {all: {messages: {sent: {name: mail.Sent, payload: {type: string}}}}}";
    const CHEQUE: &str =
        r#""oneOf": [{"type": "object", "required": ["by"], "properties": {"by": {"const": "cheque"}}},"#;
    let changes: &[fn(&Folder)] = &[
        |folder| edit(folder, PLACED, r#""id": {"#, r#""coupon": {"type": "string"}, "id": {"#),
        |folder| edit(folder, PLACED, r#""note": {"#, r#""wrap": {"enum": ["red"]}, "note": {"#),
        |folder| {
            edit(folder, PLACED, r#""id": {"#, r#""speed": {"type": "integer", "default": 1}, "id": {"#);
            edit(folder, PLACED, r#"["id", "#, r#"["id", "speed", "#);
        },
        |folder| edit(folder, PLACED, r#"["new", "#, r#"["other", "new", "#),
        |folder| edit(folder, PLACED, r#""oneOf": ["#, CHEQUE),
        |folder| edit(folder, PLACED, r#""count": {"#, r#""count": {"default": 1, "#),
        |folder| edit(folder, PLACED, r#""gift": {"#, r#""gift": {"deprecated": true, "#),
        |folder| edit(folder, PLACED, "{", r#"{"deprecated": true,"#),
        |folder| folder.write("contracts/orders.placed.v2.json", EVENT),
        |folder| folder.write("contracts/orders.shipped.v1.json", EVENT),
        |folder| folder.write("contracts/stock.counted.v1.json", EVENT),
        |folder| folder.write("contracts/started.v1.json", EVENT),
        |folder| folder.write("contracts/asyncapi.yaml", CHANNEL),
        // Safe on the wire, but not for a consumer's code.
        |folder| edit(folder, PLACED, r#""id": {"#, r#""id": {"default": "0", "#),
    ];
    let folder = Folder::with([(PLACED, FIRST)]);
    let (mut dependencies, mut source) = ("[dependencies]\n".to_owned(), "#![allow(deprecated)]\n".to_owned());
    for at in 0..=changes.len() {
        changes[..at].last().inspect(|change| change(&folder));
        let ran = package(&folder, "--name promise --out out --min-version 1.0.0");
        let is_major = at == changes.len();
        ran.says(&if is_major { "promise 2.0.0".to_owned() } else { format!("promise 1.{at}.0") });
        let copy = Path::new("releases").join(at.to_string());
        tree(&folder.path("out")).into_iter().for_each(|(path, text)| folder.write(copy.join(path), text));
        let keys = format!("package = 'promise', path = {copy:?}, default-features = false, features = ['orders']");
        dependencies += &format!("release{at} = {{ {keys}, optional = {is_major} }}\n");
        source += &if is_major { format!("#[cfg(feature = \"release{at}\")]") } else { String::new() };
        source += &format!("pub mod against{at} {{ use release{at} as release; {CONSUMER} }}\n");
    }
    folder.make_crate("promise-consumer", "2021", &format!("exclude = ['releases']\n{dependencies}"));
    folder.write("src/lib.rs", source);
    folder.cargo("check").exits(0);
    folder.cargo(&format!("check --features release{}", changes.len())).exits(101).says("has no field named `id`");
}

const SERVICE: &str = r#"
use sample_contracts::event_contracts::wire::{Message, Wire};

fn main() {
    let order = sample_contracts::orders::OrderPlacedV1Init {
        order_id: odd_contracts::Uuid::nil(),
        placed_at: odd_contracts::Timestamp::now(),
        amount_minor: 250,
        currency: "EUR".into(),
    };
    let placed = Message::new(order.build());
    let paid = placed.follow_up(odd_contracts::main::PaidV1Init { total: placed.payload.money() }.build());
    let record = Wire::headers().encode(&paid).unwrap();
    let read = odd_contracts::event_contracts::wire::Wire::headers().decode::<odd_contracts::main::PaidV1>(&record);
    println!("{}", read.unwrap().known().unwrap().payload.total);
}
"#;

#[test]
fn crates_pass_their_own_tests_compile_by_feature_and_share_types() {
    let money = r#"{"type": "object", "required": ["amountMinor", "currency"],
        "properties": {"amountMinor": {"type": "integer"}, "currency": {"type": "string"}}}"#;
    let folder = Folder::with([
        ("odd/main.paid.v1.json", &*format!(r#"{{"required": ["total"], "properties": {{"total": {money}}}}}"#)),
        ("odd/default.set.v1.json", r##"{"properties": {"to": {"$ref": "type.kept.v1.json#/$defs/Place"}}}"##),
        (
            "odd/type.kept.v1.json",
            r#"{"description": "```\npanic!()\n```\n[link] <b>\u202e", "required": ["n"], "$defs": {"Place": {"enum": ["a"]}},
                "properties": {"n": {"type": "number", "default": 2}, "id": {"type": "string", "format": "uuid"}},
                "examples": [{"id": "0194F3A2-7C1E-7D52-9B3A-5E8F2C6D4A10", "unknown": "\u202e```"}, {"n": "wrong"}]}"#,
        ),
        ("contracts.toml", "[package.dependencies]\nheavy = {path = '../heavy', optional = true}"),
        ("heavy/Cargo.toml", "[package]\nname = 'heavy'\nedition = '2024'"),
        ("heavy/src/lib.rs", ""),
        ("odd/heavy.checked.v1.json", r#"{"properties": {"a": {"type": "string", "pattern": "^(?!x)"}}}"#),
    ]);
    tree(&repository().join("contracts"))
        .iter()
        .for_each(|(path, text)| folder.write(Path::new("contracts").join(path), text));
    package(&folder, "--name sample-contracts --out samples");
    package(&folder, "odd --name odd-contracts --out odd-crate").says("an example of `type.kept.v1` is left out");
    let manifest = folder.read("odd-crate/Cargo.toml");
    assert!(
        manifest.contains(
            "default_ = [\"type\"]\nheavy = [\"event-contracts/full-validation\", \"dep:heavy\"]\nmain = []\n"
        ),
        "{manifest}"
    );

    let dependencies = "[dependencies]
        sample-contracts = { path = 'samples', default-features = false, features = ['orders'] }
        odd-contracts = { path = 'odd-crate', default-features = false, features = ['main'] }";
    folder.make_crate("two-contracts-service", "2024", dependencies);
    folder.write("src/main.rs", SERVICE);
    folder.write(".cargo/config.toml", "build.rustdocflags = ['-Dwarnings']");
    folder.cargo("run").exits(0).says("2.50 EUR");
    assert!(!folder.cargo("tree").exits(0).stdout.contains("jsonschema"));
    for features in ["", "--features channels", "--features transfers"] {
        let ran = folder.cargo(&format!("check -p sample-contracts --tests --no-default-features {features}")).exits(0);
        assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
    }
    let odd = "-p odd-contracts --no-default-features --features default_,main";
    folder.cargo(&format!("test {odd}")).exits(0).says("3 passed");
    folder.cargo(&format!("doc --no-deps {odd}")).exits(0);
    folder.cargo("test -p sample-contracts").exits(0).says("10 passed");
    folder.cargo("test -p sample-contracts --doc").exits(0).says("1 passed");

    // An optional field under the wrong key is dropped, and what is written still reads back equal.
    edit(&folder, "samples/src/shipping/parcel_delivered_v1.rs", r#"optional("signedBy""#, r#"optional("signer""#);
    folder.cargo("test -p sample-contracts").exits(101).says("parcel_delivered_v1 ... FAILED").says("and writes");
}

#[test]
fn cargo_verifies_a_crate_only_against_the_contracts_that_it_contains() {
    // Cargo unpacks a crate here to verify it, with a manifest that it has rewritten.
    let inner = Path::new("target/package/shop-0.1.0");
    let folder = Folder::with([(PLACED, FIRST), ("Cargo.toml", "[workspace]"), ("contracts.toml", "")]);
    let plain = Folder::with([("Cargo.toml", "[package]\nname = 'shop'\nversion = '0.1.0'"), ("src/lib.rs", "")]);
    Ran::of(plain.tool(env!("CARGO")).arg("package").env("CARGO_TARGET_DIR", folder.path("target"))).exits(0);
    let generate = || {
        let mut command = folder.command();
        Ran::of(
            command
                .arg("generate")
                .current_dir(folder.path(inner))
                .env("CARGO_MANIFEST_DIR", folder.path(inner).canonicalize().unwrap()),
        )
    };
    generate().exits(2).says("no `contracts` folder in this packaged crate");
    folder.write(inner.join("contracts.toml"), "sources = ['../../../contracts']");
    generate().exits(2).says("is outside the packaged crate");
    folder.write(inner.join("contracts.toml"), "");
    folder.write(inner.join(PLACED), FIRST);
    generate().exits(0).says("PlacedV1");
}
