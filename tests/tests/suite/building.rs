//! Building values, deriving traits, and making fixtures.

use std::collections::BTreeSet;

use event_contracts::{Contract, Money};
use event_contracts_fixtures::{strategy, tomorrow, tomorrow_json, tomorrow_strategy, valid};
use event_contracts_tests::built::channels::zoo::pens;
use event_contracts_tests::built::shared::zoo::Pet;
use event_contracts_tests::built::shop::sold_v1::{Pay, PayCardInit, PayCash, State};
use event_contracts_tests::built::shop::{SoldV1, SoldV1Init, WeighedV1, weighed_v1};
use event_contracts_tests::built::zoo::{FedV1, HungryV1Init};
use event_contracts_tests::samples::orders::OrderPlacedV2;
use proptest::test_runner::{TestError, TestRunner};
use serde_json::{Value, json};

use crate::support::Folder;

#[test]
fn a_value_is_built_in_one_expression() {
    let init = SoldV1Init {
        state: State::Paid,
        pay: PayCardInit { last4: "4242".into() }.into(),
        total: Money::new(5, "EUR"),
    };
    assert!(format!("{init:?}").contains("last4: <redacted>"));
    let sold = init.clone().build().with_note("gift").with_refund(PayCash::default()).with_origin();
    let expected = json!({
        "state": "paid", "pay": {"by": "card", "last4": "4242"}, "total": {"amountMinor": 5, "currency": "EUR"},
        "refund": {"by": "cash"}, "note": "gift", "origin": "till",
    });
    assert_eq!(json!(sold), expected);
    assert_eq!(SoldV1::from_json(&sold.to_json().unwrap()).unwrap(), sold);
    assert_eq!(SoldV1::from(init).note, None);

    let Pay::Card(card) = sold.pay else { panic!("{:?}", sold.pay) };
    assert!(card.by == "card" && card.by.starts_with('c'));
    assert_eq!(format!("{} {:?}", card.by, card.by), r#"card "card""#);
}

#[test]
fn enums_list_and_order_their_values_and_a_derive_skips_what_cannot_have_it() {
    assert_eq!(Vec::from_iter(State::LISTED.iter().map(State::as_str)), ["open", "paid", "archived"]);
    let unlisted: State = serde_json::from_value(json!("abandoned")).unwrap();
    assert!(State::Paid < State::Archived && State::Archived < unlisted);

    // `WeighedV1` holds a float, so it has only `PartialOrd`. Its `Scale` has `Ord`.
    assert_eq!(BTreeSet::from([weighed_v1::Scale::default(), WeighedV1::default().scale]).len(), 1);
    assert!(WeighedV1::default() <= WeighedV1::default());
    assert!(BTreeSet::from_iter((0..9).map(|seed| valid::<OrderPlacedV2>(seed).unwrap())).len() > 1);

    let folder = Folder::with([
        ("contracts/a.yaml", "properties: {x: {type: string}}"),
        ("contracts/b.yaml", "properties: {}\nrequired: [y]"),
    ]);
    let generated = folder.contracts("generate --derive-for a.v1=Hash").exits(0).stdout;
    assert_eq!(generated.matches("Hash").count(), 1);
}

#[test]
fn a_channel_splits_its_messages_and_parses_its_address() {
    let hungry = event_contracts_tests::built::Event::from(HungryV1Init { since: 1 }.build());
    assert!(pens::Sent::try_from(hungry.clone()).is_err() && pens::Received::try_from(hungry).is_ok());
    assert!(matches!(pens::Sent::from(valid::<FedV1>(0).unwrap()), pens::Sent::ZooFedV1(_)));

    let parsed = pens::parse_address("zoo.le-mans-north-1.events").unwrap();
    assert_eq!((parsed.site, parsed.pen), ("le-mans", "north-1"));
    for wrong in ["zoo.a-east.events", "zoo.a.b-south.events", "zoo.-south.events", "zoo.a-south.events.x", ""] {
        assert_eq!(pens::parse_address(wrong).unwrap_err().rule(), "address", "{wrong}");
    }
}

#[test]
fn fixtures_are_valid_varied_and_repeatable() {
    let values: Vec<_> = (0..30).map(|seed| valid::<SoldV1>(seed).unwrap()).collect();
    assert!(values.iter().all(|sold| SoldV1::from_json_strict(&sold.to_json().unwrap()).is_ok()));
    assert!(values[0].note.is_some() && values.iter().any(|sold| sold.note.is_none()));
    assert_eq!(values[7], valid(7).unwrap());

    // The schema that a type carries has its subtypes, and their mapping.
    let pets = (0..20).map(|seed| valid::<FedV1>(seed).unwrap().pet);
    let kinds = pets.inspect(|pet| assert!(!matches!(pet, Pet::Other(_)))).map(|pet| json!(pet)["kind"].to_string());
    assert_eq!(Vec::from_iter(BTreeSet::from_iter(kinds)), [r#""Dog""#, r#""feline""#]);
}

#[test]
fn tomorrows_message_has_unknown_fields_values_and_variants() {
    let values: Vec<_> = (0..30).map(|seed| tomorrow::<SoldV1>(seed).unwrap()).collect();
    assert!(values.iter().any(|sold| matches!(sold.state, State::Other(_))));
    assert!(values.iter().any(|sold| matches!(sold.pay, Pay::Other(_))));
    assert!(values.iter().any(|sold| matches!(sold.pay, Pay::Card(_))));
    for seed in 0..5 {
        let json = tomorrow_json::<SoldV1>(seed).unwrap();
        assert!(serde_json::from_slice::<Value>(&json).unwrap().get("addedLater").is_some());
        assert!(SoldV1::from_json_strict(&json).is_err());
    }
}

#[test]
fn a_strategy_finds_an_intolerant_handler_and_shrinks() {
    let mut runner = TestRunner::deterministic();
    runner
        .run(&strategy::<SoldV1>(), |sold| {
            proptest::prop_assert!(State::LISTED.contains(&sold.state));
            Ok(())
        })
        .unwrap();
    let intolerant = |sold: SoldV1| match sold.state {
        State::Other(_) => Err(proptest::test_runner::TestCaseError::fail("unknown state")),
        _ => Ok(()),
    };
    let failure = TestRunner::deterministic().run(&tomorrow_strategy::<SoldV1>(), intolerant);
    assert!(matches!(failure, Err(TestError::Fail(_, SoldV1 { state: State::Other(_), .. }))), "{failure:?}");
}

#[test]
fn every_command_takes_a_source_by_flag() {
    let folder = Folder::with([("schemas/a.yaml", "properties: {x: {const: 1}}\nrequired: [x]")]);
    for command in ["list", "generate", "lint", "show a.v1", "example a.v1", "export asyncapi"] {
        let by_flag = folder.contracts(&format!("{command} --source schemas")).exits(0).stdout;
        assert_eq!(by_flag, folder.contracts(&format!("{command} schemas")).exits(0).stdout);
    }
}

#[test]
fn a_folder_gets_a_file_for_each_contract_and_keeps_what_is_not_generated() {
    let folder = Folder::with(
        ["shop.sold.v1", "shop.paid.v1", "aux.mod.v1"]
            .map(|id| (format!("contracts/{id}.yaml"), "properties: {a: {}}")),
    );
    folder.contracts("generate --out out/ --check").exits(1).says("is missing");
    folder.contracts("generate --out out/").exits(0);
    assert!(folder.read("out/mod.rs").contains(r#"#[path = "aux-module/mod.rs"]"#));
    let written = |path| folder.path(path).metadata().unwrap().modified().unwrap();
    let before = written("out/shop/sold_v1.rs");

    folder.write("out/shop/mine.rs", "");
    folder.write("contracts/shop.paid.v1.yaml", "properties: {b: {}}");
    std::fs::remove_file(folder.path("contracts/aux.mod.v1.yaml")).unwrap();
    folder.contracts("generate --out out --check").exits(1).says("is stale");
    folder.contracts("generate --out out").exits(0);
    folder.contracts("generate --out out --check").exits(0);
    assert!(folder.read("out/shop/paid_v1.rs").contains("pub b:"));
    assert_eq!(written("out/shop/sold_v1.rs"), before);
    assert_eq!(["out/shop/mine.rs", "out/aux-module"].map(|path| folder.path(path).exists()), [true, false]);

    folder.write("src/main.rs", "");
    folder.contracts("generate --out src").exits(2).says("in the way");
}

#[test]
fn generated_files_have_short_lines_and_keep_automata_apart() {
    let fields: String =
        (0..60).map(|at| format!("  field{at}: {{type: string, pattern: '^[a-z]{{2,9}}$'}}\n")).collect();
    let folder = Folder::with([("contracts/shop.sold.v1.yaml", format!("properties:\n{fields}"))]);
    folder.contracts("generate --out out/").exits(0);
    let [types, patterns] = ["out/shop/sold_v1.rs", "out/shop/sold_v1.patterns.rs"].map(|path| folder.read(path));
    assert!(patterns.contains("with_automaton") && !types.contains("with_automaton"));
    assert_eq!(types.lines().chain(patterns.lines()).find(|line| line.len() > 130), None);
}
