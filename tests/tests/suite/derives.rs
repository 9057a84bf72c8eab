//! What other derives make of the generated types.

use event_contracts_tests::described::shop::SoldV1;
use event_contracts_tests::described::shop::sold_v1::State;
use serde_json::json;
use ts_rs::TS;
use utoipa::PartialSchema;

#[test]
fn utoipa_describes_the_wire_form() {
    let (sold, state) = (json!(SoldV1::schema()), json!(State::schema()));
    assert_eq!(sold["required"], json!(["soldAt", "total", "state", "unit_count"]));
    assert_eq!([&state["oneOf"][0]["enum"][0], &state["oneOf"][1]["enum"][0]], ["new", "on-hold"]);
    assert_eq!(json!(event_contracts::Money::schema())["required"], json!(["amountMinor", "currency"]));
    assert_eq!(json!(event_contracts::Timestamp::schema()), json!({"type": "string", "format": "date-time"}));
}

#[test]
fn ts_rs_describes_the_wire_form() {
    let config = ts_rs::Config::default();
    let sold = SoldV1::inline(&config);
    for field in
        ["soldAt: string", "total: { amountMinor: bigint, currency: string }", "unit_count: bigint", "labels?:"]
    {
        assert!(sold.contains(field), "no `{field}` in {sold}");
    }
    assert_eq!(State::inline(&config), r#""new" | "on-hold""#);
}
