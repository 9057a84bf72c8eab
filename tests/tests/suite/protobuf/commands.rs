//! Each command on Protobuf.

use super::*;
use crate::support::{Ran, repository};

pub const CASES: &str = "tests/cases/protobuf/contracts";

#[test]
fn a_command_that_does_not_apply_says_so() {
    let folder = Folder::with([("contracts/shop.sold.v1.proto", proto("message Sold {}")), ("sold.json", "{}".into())]);
    let commands = [
        "validate --as shop.sold.v1 sold.json",
        "example shop.sold.v1",
        "validate --wire headers sold.json",
        "pact export --consumer a --provider b",
    ];
    for command in commands {
        folder.contracts(command).exits(2).says("does not apply to Protobuf").says("shop.sold.v1");
    }
    folder.contracts("lint").exits(0).says("does not apply to Protobuf, and leaves out `shop.sold.v1`");
    folder.write("contracts/shop.lost.v1.json", r#"{"type": "object", "properties": {"id": {"type": "string"}}}"#);
    folder.contracts(commands[0]).exits(2).says("does not apply to Protobuf");
    let pact = folder.contracts(commands[3]).exits(0).says("leaves out `shop.sold.v1`").stdout;
    assert!(pact.contains("shop.lost") && !pact.contains("shop.sold"), "{pact}");
    let error = event_contracts_fixtures::valid::<OrderPlacedV2>(0).unwrap_err();
    assert!(error.to_string().contains("do not apply to Protobuf"), "{error}");
}

#[test]
fn an_export_and_the_catalogue_hold_the_file() {
    let events = proto("message Sold { string id = 1; }\nmessage Lost { int32 count = 1; }");
    let folder = Folder::with([("contracts/events.proto", events)]);
    folder.contracts("export asyncapi --out exported/asyncapi.yaml").exits(0);
    folder.contracts("diff contracts exported").exits(0).says("bump: none");
    folder.contracts("show shop.lost.v1").exits(0).says("shop.Lost");
    folder.contracts("docs --out site").exits(0);
    assert!(folder.read("site/events/shop.lost.v1.html").contains("int32 count = 1;"));
    folder.write("contracts/all.proto", proto("import \"events.proto\"; message All { Sold sold = 1; }"));
    folder.contracts("export asyncapi").exits(2).says("Protobuf that imports other files");
}

#[test]
fn a_package_builds_and_knows_its_next_version() {
    let files = crate::package::tree(&repository().join(CASES));
    let folder = Folder::with(files.iter().map(|(path, text)| (std::path::Path::new("contracts").join(path), text)));
    let package = || {
        let arguments = ["package", "--name", "billed", "--out", "out", "--publish", "ours", "--runtime-path"];
        Ran::of(folder.command().args(arguments).arg(repository())).exits(0)
    };
    package();
    assert!(folder.read("out/Cargo.toml").contains(r#"features = ["protobuf"]"#));
    folder.make_crate(
        "bills",
        "2021",
        "[dependencies]\nbilled = { path = \"out\", default-features = false, features = [\"billing\"] }",
    );
    let main = "use billed::event_contracts::Protobuf;
        fn main() { print!(\"{:?}\", billed::billing::InvoicePaidV1::from_protobuf(b\"\\x0a\\x01i\").unwrap().invoice_id) }";
    folder.write("src/main.rs", main);
    assert_eq!(folder.cargo("run").exits(0).stdout, "\"i\"");

    // Code may list every field of prost's structs, so a new one needs a new major of the crate.
    crate::package::edit(
        &folder,
        "contracts/shared/money.proto",
        "string currency",
        "int32 scale = 3; string currency",
    );
    package();
    assert!(folder.read("out/Cargo.toml").contains("version = \"0.2.0\"\nedition"));
}
