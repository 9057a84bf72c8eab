//! The other commands on contracts in Avro.

use event_contracts::{Avro, Contract};
use event_contracts_tests::avro::lab::{MeasuredV1, TreeV1};
use event_contracts_tests::avro::shop::{OrderChangedV1, OrderPlacedV2};
use event_contracts_tests::avro::stock::NamedV1;
use serde_json::json;

use super::order;
use crate::support::{Folder, repository};

fn cases() -> Folder {
    Folder::with([("contracts.toml", format!("sources = [{:?}]", repository().join("tests/cases/avro")))])
}

fn assert_example<T: Avro>(folder: &Folder) {
    let (id, json) = (T::ID, folder.contracts(&format!("example {} --seed 3", T::ID)).exits(0).stdout);
    let datum = folder.command().args(["example", id, "--seed", "3", "--binary"]).output().unwrap().stdout;
    assert_eq!(T::from_json(json.as_bytes()).unwrap().to_avro().unwrap(), datum);
    folder.write("one.json", json);
    folder.write("one.bin", datum);
    folder.contracts(&format!("validate --strict --as {id} one.json one.bin")).exits(0).says("2 known");
}

#[test]
fn an_example_is_what_the_type_writes_and_is_valid() {
    let folder = cases();
    let all = [
        assert_example::<MeasuredV1>,
        assert_example::<TreeV1>,
        assert_example::<OrderChangedV1>,
        assert_example::<NamedV1>,
    ];
    all.iter().for_each(|assert| assert(&folder));
    for wire in ["headers", "cloudevents"] {
        folder.write(
            "one.json",
            folder.contracts(&format!("example shop.order-placed.v2 --wire {wire}")).exits(0).stdout,
        );
        folder.contracts(&format!("validate --wire {wire} one.json")).exits(0).says("1 known");
    }
    folder.contracts("example shop.order-placed.v2 --wire envelope").exits(2).says("can carry Avro");
    folder.contracts("example shop.order-placed.v1 --binary").exits(2).says("is for Avro");
}

#[test]
fn validate_gives_the_generated_readers_verdict() {
    let (folder, mut datum) = (cases(), order().to_avro().unwrap());
    let validate = |bytes: &[u8]| {
        folder.write("one", bytes);
        folder.contracts("validate --as shop.order-placed.v2 one")
    };
    validate(&order().to_single_object().unwrap()).exits(0).says("1 known");
    validate(&[&[0, 0, 0, 0, 7], &datum[..]].concat()).exits(0).says("unknown schema id");
    validate(b"Obj\x01\x04").exits(2).says("container file");
    datum[9] = b'x';
    validate(&datum).exits(1).says(OrderPlacedV2::from_avro(&datum).unwrap_err().expected()).says("/orderId");
    // As kcat prints it.
    let record = json!({"headers": ["message-type", TreeV1::ID], "payload": "\0\0\0"});
    folder.write("records", format!("{record}\n{}\n", record.to_string().replacen(r"\u0000", "", 1)));
    folder.contracts("validate --wire headers records").exits(1).says("1 known").says("/labels");
}

#[test]
fn an_export_holds_the_same_schemas() {
    let folder = cases();
    folder.contracts("export asyncapi --out exported/asyncapi.yaml").exits(0);
    let document = folder.read("exported/asyncapi.yaml");
    assert!(document.contains("application/vnd.apache.avro;version=1.9.0") && !document.contains("x.Same"));
    let cases = repository().join("tests/cases/avro");
    let report = folder.contracts(&format!("diff {} exported --format json", cases.display())).stdout;
    assert_eq!(serde_json::from_str::<serde_json::Value>(&report).unwrap()["bump"], "none", "{report}");
}

#[test]
fn the_catalogue_and_the_lints_know_it_and_pact_leaves_it_out() {
    let folder = cases();
    folder.contracts("docs --out site").exits(0);
    let schema = folder.read("site/schemas/shop.order-placed.v2.avsc");
    assert_eq!(serde_json::from_str::<serde_json::Value>(&schema).unwrap(), super::schema_of::<OrderPlacedV2>());
    let page = folder.read("site/events/shop.order-changed.v1.html");
    assert!(page.contains("shop.Released") && page.contains("Avro schema") && !page.contains("from_json"));
    assert!(folder.read("site/events/stock.counted.v1.html").contains("2030-01-31"));
    assert!(!folder.contracts("lint").exits(0).says("id-not-uuid").stdout.contains("`/change/shop.Held`"));
    folder.contracts("pact export --consumer a --provider b --select lab.tree.v1").exits(2).says("does not apply");
}

#[test]
fn a_package_has_the_feature_the_shared_files_and_tests_of_the_bytes() {
    let folder = cases();
    let runtime = repository().join("runtime");
    let arguments =
        format!("package --name avro-contracts --out out --select shop.* --runtime-path {}", runtime.display());
    folder.contracts(&arguments).exits(0);
    assert!(folder.read("out/Cargo.toml").contains(r#"features = ["avro"]"#));
    assert!(folder.read("out/schemas/shared/address.avsc").contains("Country"));
    folder.contracts(&format!("{arguments} --check")).exits(0);
    folder.write("out/Cargo.lock", std::fs::read(repository().join("Cargo.lock")).unwrap());
    folder.cargo("test --manifest-path out/Cargo.toml --test wire").exits(0).says("3 passed");
}

#[test]
fn lint_finds_what_avro_ignores_and_an_empty_file_is_an_error() {
    let fields = json!([
        {"name": "a", "type": "long", "logicalType": "timestamp-millis"},
        {"name": "b", "type": {"type": "long", "logicalType": "timestamp-milis"}},
        {"name": "c", "type": {"type": "long", "logicalType": "date"}},
        {"name": "d", "type": {"type": "string", "logicalType": "postcode"}, "defualt": ""},
    ]);
    let folder = Folder::with([("contracts/shop.sold.v1.avsc", super::record("Sold", fields).to_string())]);
    let linted = folder.contracts("lint").exits(1).says("4 errors");
    ["on a field", "is misspelt", "does not fit", "did you mean `default`"]
        .into_iter()
        .fold(linted, |ran, text| ran.says(text));
    folder.write("contracts/shop.sold.v1.avsc", "");
    folder.contracts("list").exits(2).says("empty");
}
