//! Names that a person would merge.

use crate::support::{Folder, Ran};

fn generate(settings: &str, schema: &str) -> Ran {
    Folder::with([("contracts.toml", settings), ("contracts/shop.sold.yaml", schema)]).contracts("generate")
}

/// The variants of the field `u`, without the catch-all.
fn variants(field: &str, definitions: &str) -> String {
    let source = generate("", &format!("{{properties: {{u: {field}}}, $defs: {{{definitions}}}}}")).exits(0).stdout;
    let body = source.split_once("pub enum U {").unwrap().1.split_once('}').unwrap().0;
    let names = body.lines().map(str::trim).filter(|line| line.starts_with(char::is_uppercase));
    Vec::from_iter(names.filter_map(|line| line.split(['(', ',']).next()).filter(|name| *name != "Other")).join(" ")
}

#[test]
fn a_variant_is_named_by_what_tells_it_apart() {
    let object = |fields: &str| {
        let keys = Vec::from_iter(fields.split("; ").filter_map(|field| field.split(':').next())).join(", ");
        format!("{{required: [{keys}], properties: {{{}}}}}", fields.replace("; ", ", "))
    };
    let any_of = |branches: &[&str]| {
        format!("{{anyOf: [{}]}}", Vec::from_iter(branches.iter().map(|own| object(own))).join(", "))
    };
    let side_by_side = format!(
        "{{allOf: [{}, {}]}}",
        any_of(&["pay: {const: card}", "pay: {const: cash}"]),
        any_of(&["ship: {const: post}", "ship: {const: drone}"])
    );
    for (field, expected) in [
        (&*any_of(&["min: {}", "$type: {const: dock}", "$type: {const: gate}"]), "Min Dock Gate"),
        (&any_of(&["a: {description: Sent.}", "a: {description: Lost.}", "b: {}"]), "A B"),
        (&any_of(&["a: {type: string}", "a: {type: string, maxLength: 3}"]), "A AMaxLength3"),
        (&any_of(&["a: {type: string, pattern: ^eu}", "a: {type: string, pattern: ^us}"]), "APatternEu APatternUs"),
        (&side_by_side, "CardPost CardDrone CashPost CashDrone"),
        ("{anyOf: [{$ref: '#/$defs/Os'}, {$ref: '#/$defs/Vm'}]}", "Os Vm"),
        (
            "{anyOf: [{title: Bank transfer, properties: {a: {}}}, {title: Card, properties: {a: {}}}]}",
            "BankTransfer Card",
        ),
        ("{anyOf: [{properties: {build: {}, kernel: {}}}, {properties: {build: {}, heap: {}}}]}", "Kernel Heap"),
        (&any_of(&["result: {type: string}", "result: {type: array}", "error: {}"]), "ResultString ResultList Error"),
        (
            "{anyOf: [{items: {type: string}}, {items: {type: integer}}, {type: string}]}",
            "StringList IntegerList String",
        ),
    ] {
        let definitions = "Os: {anyOf: [{properties: {build: {}}}]}, Vm: {anyOf: [{properties: {build: {}}}]}";
        assert_eq!(variants(field, definitions), expected);
    }
    generate("", &format!("properties: {{u: {side_by_side}}}")).says("CashDrone(UCashDrone)");
}

#[test]
fn no_type_is_named_by_a_hash() {
    let keys =
        |pattern| format!("{{properties: {{u: {{properties: {{key: {{type: string, pattern: {pattern}}}}}}}}}}}");
    let schema = format!(
        "{{properties: {{kind: {{}}}}, if: {{properties: {{kind: {{const: global}}}}}}, then: {}, else: {}}}",
        keys("a"),
        keys("b")
    );
    generate("", &schema).says("Global(UObject)").says("NotGlobal(UNotGlobal)");
    let triplets = "properties: {ship_to: {enum: [a]}, shipTo: {enum: [b]}, ShipTo: {enum: [c]}, ship: {properties: {to: {enum: [d]}}}}";
    generate("", triplets).says("enum ShipToEnum ").says("enum ShipToPascal ").says("enum ToOfShip ");
}

#[test]
fn a_union_that_may_be_null_is_the_same_union() {
    let schema = "{properties: {step: {$ref: '#/$defs/Step'}, next: {anyOf: [{$ref: '#/$defs/Step'}, {type: 'null'}]}},
        $defs: {Step: {oneOf: [{enum: [Idle]}, {const: Held}, {required: [Failed], properties: {Failed: {}}}]}}}";
    let source = generate("", schema).says("pub next: Option<Option<Step>>").stdout;
    assert_eq!(source.matches("pub enum Step").count() + 1, source.matches("pub enum ").count());
}

#[test]
fn values_take_their_stated_names_and_a_name_cannot_move() {
    assert_eq!(variants("{enum: [0, null, 1], x-enumNames: [Draft, Booked]}", ""), "Draft Booked");
    assert_eq!(variants("{enum: [a, b], x-enum-varnames: [FIRST_ONE, second]}", ""), "FirstOne Second");
    let schema = |names| format!("properties: {{u: {{enum: [0, 1], x-enumNames: [{names}]}}}}");
    let folder = Folder::with([("old.yaml", schema("Draft, Booked")), ("new.yaml", schema("Booked, Draft"))]);
    folder.contracts("diff old.yaml new.yaml").says("major[meaning-changed]").says("moved the name `Booked`");
}

#[test]
fn anything_can_be_named_from_the_schema_or_the_settings() {
    let schema = "{x-rust-name: Sale, required: [a], properties: {a: {enum: [x, y]}, b: {properties: {c: {}}}}}";
    generate("", schema).exits(0).says("pub struct Sale ").says("pub struct SaleInit").says("ShopSale(shop::Sale)");
    let named = |row: &str| generate(&format!("[names]\n{row}"), schema);
    named("'shop::sold_v1::B' = 'Basket'").exits(0).says("pub b: Option<Basket>");
    named("'shop::Sale::a' = 'type'").exits(0).says("pub r#type: A");
    named("'A::X' = 'Cross'").exits(0).says("Cross,");
    named("'A::X' = 'Y'").exits(2).says("the name `Y` is taken").says("contracts.toml:2:2");
    named("B = 'SaleInit'").exits(2).says("is taken");
    named("'other::B' = 'Basket'").exits(2).says("no generated type, field or variant has the path `other::B`");
}

#[test]
fn a_prefix_stays_out_of_rust_names_but_not_out_of_ids() {
    let schema =
        "{properties: {bay: {$ref: '#/$defs/com.example.fleet.Bay'}}, $defs: {com.example.fleet.Bay: {enum: [a]}}}";
    let folder = Folder::with([
        ("contracts.toml", "strip-prefixes = ['com', 'com.example', 'com.example.fleet']"),
        ("contracts/com.example.shop/sold/jsonschema/1-0-0.yaml", schema),
        ("contracts/com.other/sold/jsonschema/1-0-0.yaml", schema),
    ]);
    folder.contracts("list").exits(0).says("com.example.shop.sold.v1").says(" shop::SoldV1").says(" other::SoldV1");
    folder.contracts("generate").says("pub enum Bay ").says("ShopSoldV1(shop::SoldV1)");
}

#[test]
fn an_event_has_its_own_docs_and_not_its_envelopes() {
    let envelope = "$defs: {Envelope: {description: Wraps all., properties: {id: {}}}}";
    for own in [
        "title: A sale., allOf: [{$ref: '#/$defs/Envelope'}, {properties: {a: {}}}]",
        "allOf: [{$ref: '#/$defs/Envelope'}, {description: A sale., properties: {a: {}}}]",
    ] {
        let source = generate("", &format!("{{{own}, {envelope}}}")).exits(0).stdout;
        assert!(source.contains("/// A sale.") && !source.contains("/// Wraps all."), "{source}");
    }
}
