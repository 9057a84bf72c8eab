//! `contracts registry push`, and `check --against` a registry.

use super::*;

fn noted() -> Value {
    order("1.1", json!({"note": {"type": "string"}}))
}

#[test]
fn a_push_is_idempotent_and_a_dry_run_changes_nothing() {
    for registry in SERVERS.map(TestRegistry::start) {
        let (folder, push) = (samples(), "registry push --strategy topic-record");
        run(&folder, &registry, &format!("{push} --dry-run"))
            .exits(0)
            .says("orders.order-placed 2.0 would be registered");
        assert_eq!(registry.writes(), [""; 0]);
        run(&folder, &registry, push).exits(0).says("registered, 0 unchanged");
        assert!(registry.writes().contains(&"POST /subjects/orders-orders.order-placed.v2/versions".to_owned()));
        run(&folder, &registry, push).exits(0).says("\n0 registered");
        run(&folder, &registry, "check --against registry").exits(0).says("nothing breaks");
        assert_eq!(registry.writes(), [""; 0]);
    }
}

#[test]
fn each_strategy_names_its_subject() {
    let mut titled = order("1.0", json!({}));
    titled["title"] = json!("Order / placed");
    for (settings, subject) in [
        ("", "orders-value"),
        ("strategy = 'record'", "Order / placed"),
        ("strategy = 'topic-record'", "orders-Order / placed"),
        ("subjects = { 'shop.order-placed.v1' = '..' }", ".."),
    ] {
        let (folder, registry) = (folder_with(&titled), TestRegistry::start(Server::Confluent));
        folder.write("contracts.toml", format!("[registry]\nurl = '{}/'\n{settings}", registry.url));
        folder.contracts("registry push").exits(0);
        assert_eq!(get(&registry, "/subjects"), json!([subject]));
    }
}

#[test]
fn the_schema_is_bundled_with_its_references_and_subtypes() {
    let pet = json!({"type": "object", "discriminator": "kind", "required": ["kind"], "properties": {"kind": {"type": "string"}}});
    let cat = json!({"allOf": [{"$ref": "#/$defs/Pet"}, {"properties": {"lives": {"type": "integer"}}}]});
    let folder = folder_with(&order("1.0", json!({"pet": {"$ref": "../shared/pets.json#/$defs/Pet"}})));
    folder.write("contracts/shared/pets.json", json!({"$defs": {"Pet": pet, "Cat": cat}}).to_string());
    let registry = TestRegistry::start(Server::Karapace);
    run(&folder, &registry, "registry push").exits(0);
    let pushed = latest(&registry, "orders-value");
    assert_eq!(pushed["properties"]["pet"]["$ref"], "#/$defs/Pet");
    assert_eq!(pushed["$defs"]["Cat"], cat);
    folder.write("contracts/shared/pets.json", folder.read("contracts/shared/pets.json").replace("integer", "string"));
    run(&folder, &registry, "registry push").exits(1).says("lives");
}

#[test]
fn a_break_in_one_contract_sends_nothing_of_any() {
    let (folder, registry) = (folder_with(&noted()), TestRegistry::start(Server::Karapace));
    check_nothing(&registry);
    run(&folder, &registry, "registry push").exits(0);
    registry.writes();
    folder.write("contracts/events/a.new.v1.json", json!({"type": "object", "properties": {}}).to_string());
    for (edited, rule) in [
        (order("1.2", json!({"note": {"type": "integer"}})), "type-changed"),
        (order("1.1", json!({"note": {"type": "string"}, "more": {}})), "version-not-raised"),
    ] {
        folder.write(FILE, edited.to_string());
        run(&folder, &registry, "registry push").exits(1).says(rule).says(FILE).says("nothing was sent");
        folder.contracts(&format!("check --against {}", registry.url)).exits(1).says(rule);
        // Under another strategy it is still the same contract.
        run(&folder, &registry, "check --against registry --strategy record").exits(1).says(rule);
    }
    folder.write(FILE, noted().to_string().replace("\"orders\"", "\"sales\""));
    run(&folder, &registry, "registry push").exits(1).says("topic-changed");
    assert_eq!(registry.writes(), [""; 0]);
}

#[test]
fn every_registered_version_counts_but_not_a_break_that_is_there_already() {
    let registry = TestRegistry::start(Server::Confluent);
    check_nothing(&registry);
    let foreign = |more| json!({"type": "object", "required": ["id"], "properties": order("1", more)["properties"]});
    register(&registry, "orders-value", &foreign(json!({"note": {"type": "integer"}})));
    register(&registry, "orders-value", &foreign(json!({})));
    let folder = folder_with(&order("1.0", json!({})));
    run(&folder, &registry, "registry push").exits(0).says("is there already, as version 2");
    folder.write(FILE, order("1.1", json!({"more": {"type": "string"}})).to_string());
    run(&folder, &registry, "registry push --dry-run").exits(0).says("would be registered");
    folder.write(FILE, noted().to_string());
    run(&folder, &registry, "registry push").exits(1).says("since version 1 of `orders-value`");
    let waiver = "[[waivers]]\nrule = 'type-changed'\ncontract = '*'\nreason = 'Those records have expired'";
    folder.write("contracts.toml", waiver);
    run(&folder, &registry, "registry push").exits(0).says("1 registered");
}

#[test]
fn a_version_that_cannot_be_read_is_not_taken_for_none() {
    let registry = TestRegistry::start(Server::Confluent);
    register(&registry, "orders-value", &json!({"properties": {"id": {"$ref": "nowhere.json"}}}));
    run(&folder_with(&noted()), &registry, "check --against registry")
        .exits(1)
        .says("not-compared")
        .says("nowhere.json");
}

#[test]
fn a_minor_edit_gets_through_once_asked_and_the_schema_stays_open() {
    for server in SERVERS {
        let (folder, registry) = (folder_with(&order("1.0", json!({}))), TestRegistry::start(server));
        run(&folder, &registry, "registry push").exits(0);
        registry.writes();
        folder.write(FILE, noted().to_string());
        for flag in ["", "--dry-run"] {
            let ran =
                run(&folder, &registry, &format!("registry push {flag}")).exits(1).says("whose level is BACKWARD");
            ran.says("OPEN_CONTENT_MODEL").says("--compatibility lenient").says("--compatibility none");
        }
        assert_eq!(registry.writes(), [""; 0]);
        let lenient = run(&folder, &registry, "registry push --compatibility lenient");
        let level = || get(&registry, "/config/orders-value")["compatibilityLevel"].clone();
        assert_eq!(level(), "BACKWARD");
        if server == Server::Confluent {
            lenient.exits(0);
        } else {
            assert!(!lenient.exits(2).says("did not keep").says("--compatibility none").stdout.contains("again"));
            run(&folder, &registry, "registry push --compatibility NONE").exits(0).says("now `none`, and was BACKWARD");
            assert_eq!(level(), "NONE");
        }
        let pushed = latest(&registry, "orders-value");
        assert_eq!((&pushed["x-event"]["version"], pushed.get("additionalProperties")), (&json!("1.1"), None));
        assert_eq!(get(&registry, "/config")["compatibilityLevel"], "BACKWARD");
    }
}

#[test]
fn a_level_that_refuses_one_contract_registers_none() {
    let (registry, other) = (TestRegistry::start(Server::Confluent), "contracts/events/shop.paid.v1.json");
    let paid = |values: Value| json!({"type": "object", "properties": {"by": {"enum": values}}}).to_string();
    let folder = Folder::with([(FILE, order("1.0", json!({})).to_string()), (other, paid(json!(["card", "cash"])))]);
    run(&folder, &registry, "registry push").exits(0);
    folder.write(FILE, noted().to_string());
    folder.write(other, paid(json!(["card", "cash", "gift"])));
    registry.writes();
    let push = |flag: &str| run(&folder, &registry, &format!("registry push --compatibility forward {flag}"));
    assert!(!push("--dry-run").exits(0).says("2 not checked").stdout.contains("would be registered"));
    let ran = push("").exits(1).says("ENUM_ARRAY_NARROWED").says("nothing was registered");
    assert!(!ran.stdout.contains("again") && !ran.stderr.contains("optional field"));
    assert_eq!(registry.writes(), ["PUT /config/orders-value", "PUT /config/shop.paid-value"]);
    push("--dry-run").exits(1).says("ENUM_ARRAY_NARROWED");
}

#[test]
fn contracts_share_a_subject_only_where_the_registry_compares_nothing() {
    let (folder, registry) = (samples(), TestRegistry::start(Server::Confluent));
    run(&folder, &registry, "registry push")
        .exits(1)
        .says("share the subject `orders-value`")
        .says("--strategy topic-record");
    assert_eq!(registry.writes(), [""; 0]);
    run(&folder, &registry, "registry push --compatibility none").exits(0);
    assert_eq!(latest(&registry, "orders-value")["x-event"]["version"], "2.0");
    run(&folder, &registry, "registry push").exits(0).says("\n0 registered");
}

#[test]
fn a_push_that_stops_half_way_says_so_and_can_be_run_again() {
    let (folder, registry) = (samples(), TestRegistry::start(Server::Confluent));
    let push = "registry push --strategy record --select orders.*";
    registry.fail("POST /subjects/orders.order-placed.v2/versions", 4, 503, Some("Retry-After: 0"));
    let ran = run(&folder, &registry, push).exits(2).says("503").says("1 of 2 registered; run the command again");
    ran.says("orders.order-placed 1.0 is registered, with id 1").says("orders.order-placed 2.0 is not registered");
    run(&folder, &registry, push).exits(0).says("1 registered, 1 unchanged");
}

#[test]
fn under_an_envelope_the_schema_is_that_of_the_whole_body() {
    let folder = folder_with(&order("1.0", json!({"parent": {"$ref": "#"}})));
    folder.write("contracts.toml", "wire = 'envelope'");
    let registry = TestRegistry::start(Server::Confluent);
    run(&folder, &registry, "registry push").exits(0);
    let validator = jsonschema::validator_for(&latest(&registry, "orders-value")).unwrap();
    assert!(validator.is_valid(&json!({"type": "T", "data": {"id": "a", "parent": {"id": "b"}}})));
    assert!(!validator.is_valid(&json!({"type": "T", "data": {"id": "a", "parent": {}}})));
    folder.write(FILE, order("1.1", json!({"parent": {"$ref": "#"}, "note": {}})).to_string());
    run(&folder, &registry, "check --against registry").exits(0).says("`/note`");
}
