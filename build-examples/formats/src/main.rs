//! Sends an Avro and a Protobuf event, and then relays each record on its standard input.
//!
//! Records come and go as lines of JSON, in place of a broker. `CONTRACTS_REGISTRY_URL` names the registry.

use std::error::Error;

use event_contracts::registry::Registry;
use event_contracts::serde_json::{self, json};
use event_contracts::wire::{Message, Received, Record, Wire};

event_contracts::contracts!();

use proto::shared_money::Money;
use shop::order_placed_v1::Line;
use shop::stock_counted_v1::State;
use shop::{OrderPlacedV1, StockCountedV1, StockCountedV1Init};

fn main() -> Result<(), Box<dyn Error>> {
    let registry = Registry::from_env()?;
    registry.load::<OrderPlacedV1>()?;
    registry.load::<StockCountedV1>()?;
    let wire = Wire::headers().with_schema_ids(registry.ids());

    let order = OrderPlacedV1 {
        order_id: "o-1".into(),
        total: Some(Money { amount_minor: 1250, currency: "EUR".into() }),
        lines: vec![Line { sku: "pen".into(), quantity: 2 }],
        note: "from Rust".into(),
        ..Default::default()
    };
    let at = "2030-01-01T00:00:00.123Z".parse()?;
    let count = StockCountedV1Init { sku: "pen".into(), count: -3, at, state: State::New }
        .build()
        .with_note(Some("from Rust".to_owned()));
    for event in [Event::from(order), Event::from(count)] {
        println!("{}", json!({"sent": wire.encode(&Message::new(event))?}));
    }

    for line in std::io::stdin().lines() {
        let record: Record = serde_json::from_str(&line?)?;
        registry.resolve::<Event>(&wire, &record)?;
        let Received::Known(message) = wire.decode::<Event>(&record)? else {
            return Err(format!("{record:?} is no known event").into());
        };
        println!("{}", json!({"read": summary(&message.payload), "sent": wire.encode(&message)?}));
    }
    Ok(())
}

fn summary(event: &Event) -> String {
    match event {
        Event::ShopOrderPlacedV1(OrderPlacedV1 { order_id, total: Some(total), lines, placed_at: Some(at), note }) => {
            format!("{order_id}: {} {} for {} at {at}, {note:?}", total.amount_minor, total.currency, lines[0].sku)
        }
        Event::ShopStockCountedV1(StockCountedV1 { sku, count, at, state, note, .. }) => {
            format!("{sku}: {count} {state} at {at}, {note:?}")
        }
        other => format!("{other:?}"),
    }
}

#[cfg(test)]
mod tests {
    use event_contracts::Protobuf;

    event_contracts::contracts!("shop.order-placed.v1");

    #[test]
    fn one_contract_has_its_imports_in_its_own_module() {
        let total = order_placed_v1::proto::shared_money::Money { amount_minor: 1, ..Default::default() };
        let order = OrderPlacedV1 { total: Some(total), ..Default::default() };
        assert_eq!(order.to_protobuf().unwrap(), b"\x12\x02\x08\x01");
    }
}
