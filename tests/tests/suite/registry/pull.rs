//! `contracts registry pull`.

use std::fs;

use super::*;

fn empty() -> Folder {
    Folder::with([("contracts.toml", "")])
}

fn plain() -> Value {
    json!({"type": "object", "properties": {"id": {"type": "string"}}})
}

#[test]
fn what_was_pushed_comes_back_as_the_same_contracts() {
    for registry in SERVERS.map(TestRegistry::start) {
        registry.page_at(2);
        run(&samples(), &registry, "registry push --compatibility none").exits(0);
        let folder = empty();
        run(&folder, &registry, "registry pull").exits(0);
        let ids = |folder: &Folder| {
            let listed: Value = serde_json::from_str(&folder.contracts("list --format json").stdout).unwrap();
            Vec::from_iter(listed.as_array().unwrap().iter().map(|row| format!("{} {}", row["id"], row["version"])))
        };
        assert_eq!(ids(&folder), ids(&samples()));
        folder.contracts("generate").exits(0).says("pub struct OrderPlacedV2");
        run(&folder, &registry, "check --against registry").exits(0);
        run(&folder, &registry, "registry pull").exits(0).says("0 files written");
    }
}

#[test]
fn another_tools_latest_schema_hides_no_contract() {
    let (folder, registry) = (empty(), TestRegistry::start(Server::Confluent));
    check_nothing(&registry);
    run(&folder_with(&order("1.0", json!({}))), &registry, "registry push").exits(0);
    register(&registry, "orders-value", &plain());
    for name in ["A", "B"] {
        let union = json!([{"type": "record", "name": name, "fields": []}]);
        registry.register("unions-value", "AVRO", &union.to_string(), json!([]));
    }
    let ran = run(&folder, &registry, "registry pull").exits(0).says("shop.order-placed.v1.json");
    ran.says("3 contracts").says("version 1 of `unions-value` is not pulled");
}

#[test]
fn references_are_pulled_too_each_in_its_version() {
    let registry = TestRegistry::start(Server::Confluent);
    check_nothing(&registry);
    let refer = |subject: &str, schema: Value, name: &str, target: &str, version: u32| {
        registry.register(
            subject,
            "JSON",
            &schema.to_string(),
            json!([{"name": name, "subject": target, "version": version}]),
        )
    };
    register(&registry, "code", &json!({"$defs": {"Code": {"type": "string", "maxLength": 3}}}));
    for amount in ["integer", "string"] {
        let money =
            json!({"type": "object", "properties": {"amount": {"type": amount}, "code": {"$ref": "c#/$defs/Code"}}});
        refer("common/price", money, "c", "code", 1);
    }
    let holder =
        |target: &str| json!({"$id": "https://example.com/s/event.json", "properties": {"total": {"$ref": target}}});
    refer("old-value", holder("price.json"), "https://example.com/s/price.json", "common/price", 1);
    refer("new-value", holder("../../price"), "../../price", "common/price", 2);
    register(&registry, "new-key", &json!({"type": "string"}));
    let folder = empty();
    run(&folder, &registry, "registry pull").exits(0).says("2 contracts").says("5 files written");
    folder.contracts("generate").exits(0);
    for (id, total, code) in
        [("old", json!({"amount": 1}), 0), ("new", json!({"amount": 1}), 1), ("old", json!({"code": "long"}), 1)]
    {
        folder.write("m.json", json!({"total": total}).to_string());
        folder.contracts(&format!("validate --as {id}.v1 m.json")).exits(code);
    }
    run(&folder, &registry, "registry push").exits(0).says("0 registered, 2 unchanged");
}

#[test]
fn a_subject_cannot_choose_a_path() {
    let (folder, registry) = (empty(), TestRegistry::start(Server::Karapace));
    let (absolute, long) = (folder.path("outside").display().to_string(), "x".repeat(400));
    let subjects =
        ["../../up", &absolute, "..", "..\\up", "a/b", "a-b", "A_B", ":.ctx:a", "日本", "nul", "a\nb", "9", &long];
    subjects.iter().for_each(|subject| _ = register(&registry, subject, &plain()));
    register(&registry, "named", &json!({"x-event": {"name": "../../named", "version": "1"}}));
    run(&folder, &registry, "registry pull --out in/here").exits(0).says("14 contracts");
    let names =
        |path: &str| Vec::from_iter(fs::read_dir(folder.path(path)).unwrap().map(|own| own.unwrap().file_name()));
    assert_eq!((names("").len(), names("in").len(), names("in/here").len()), (2, 1, 15));
    folder.contracts("generate in/here").exits(0);

    registry.register("money", "PROTOBUF", "message M {}", json!([]));
    registry.register(
        "p",
        "PROTOBUF",
        "message P {}",
        json!([{"name": "../m.proto", "subject": "money", "version": 1}]),
    );
    run(&folder, &registry, "registry pull p").exits(2).says("is not a plain path");
}

#[test]
fn a_pull_keeps_the_files_of_earlier_pulls_and_follows_no_link() {
    let (folder, registry) = (empty(), TestRegistry::start(Server::Confluent));
    check_nothing(&registry);
    for subject in ["orders-value", "sales-value"] {
        register(&registry, subject, &plain());
        run(&folder, &registry, &format!("registry pull {subject}")).exits(0).says("1 file written");
    }
    register(&registry, "orders-value", &json!({"properties": {"later": {}}}));
    run(&folder, &registry, "registry pull").exits(0).says("1 file written, 1 unchanged");
    #[cfg(unix)]
    {
        folder.write("mine.json", "my own");
        fs::remove_file(folder.path("contracts/sales.json")).unwrap();
        std::os::unix::fs::symlink(folder.path("mine.json"), folder.path("contracts/sales.json")).unwrap();
        run(&folder, &registry, "registry pull --force").exits(2).says("is a symbolic link");
        assert_eq!(folder.read("mine.json"), "my own");
    }
}

#[test]
fn a_pull_replaces_only_what_a_pull_wrote() {
    let (folder, registry) = (empty(), TestRegistry::start(Server::Confluent));
    check_nothing(&registry);
    register(&registry, "orders-value", &plain());
    run(&folder, &registry, "registry pull ord*").exits(0);
    register(&registry, "orders-value", &json!({"properties": {"later": {}}}));
    run(&folder, &registry, "registry pull orders-value").exits(0);
    assert!(folder.read("contracts/orders.json").contains("later"));
    folder.write("contracts/orders.json", "my own");
    run(&folder, &registry, "registry pull").exits(2).says("--force");
    assert_eq!(folder.read("contracts/orders.json"), "my own");
    run(&folder, &registry, "registry pull --force").exits(0).says("1 file written");
    run(&folder, &registry, "registry pull sales*").exits(2).says("no subject");
    run(&folder, &registry, "registry pull sales").exits(2).says("and not the ids of contracts");
}

#[test]
fn files_go_where_the_build_reads_them() {
    let registry = TestRegistry::start(Server::Confluent);
    register(&registry, "orders-value", &plain());
    let folder = Folder::with([("contracts.toml", "sources = ['schemas']")]);
    run(&folder, &registry, "registry pull").exits(0).says("wrote schemas/orders");
    folder.contracts("list").exits(0).says("orders.v1");
}
