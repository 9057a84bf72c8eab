//! A consumer has no schemas, no build script and no macro: only a dependency.

use orders_contracts::event_contracts::Error;
use orders_contracts::event_contracts::wire::{Message, Received, Wire};
use orders_contracts::orders::OrderPlacedV1Init;
use orders_contracts::{Event, Timestamp, Uuid};

fn describe(event: &Event) -> String {
    match event {
        Event::OrdersOrderPlacedV1(order) => format!("an order of {}", order.money()),
        Event::OrdersOrderPlacedV2(order) => format!("an order of {} in {} lines", order.total, order.lines.len()),
        // The next minor release may add events.
        _ => "something else".to_owned(),
    }
}

fn main() -> Result<(), Error> {
    let wire = Wire::headers();
    let order = OrderPlacedV1Init {
        order_id: Uuid::from_u128(1),
        placed_at: Timestamp::now(),
        amount_minor: 4498,
        currency: "EUR".into(),
    };
    let record = wire.encode(&Message::new(order.build()))?;

    if let Received::Known(message) = wire.decode::<Event>(&record)? {
        println!("received {}", describe(&message.payload));
    }
    Ok(())
}
