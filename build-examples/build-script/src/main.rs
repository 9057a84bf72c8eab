//! Writes an order, reads one from a newer producer, and refuses an invalid one.

event_contracts::include_contracts!();

use event_contracts::{Contract, Money};
use orders::order_placed_v2::{Channel, LineInit, Payment, PaymentCardInit};
use orders::{OrderPlacedV2, OrderPlacedV2Init};

/// From a later minor version: a new channel, a new way to pay and a new field.
const NEWER: &str = r#"{
    "orderId": "0194f3a2-7c1e-7d52-9b3a-5e8f2c6d4a10",
    "placedAt": "2030-03-01T09:15:00.250+01:00",
    "channel": "voice",
    "lines": [{"sku": "KETTLE-1L", "quantity": 2, "unitPrice": {"amountMinor": 2249, "currency": "EUR"}}],
    "total": {"amountMinor": 4498, "currency": "EUR"},
    "payment": {"method": "wallet", "provider": "acme"},
    "customerEmail": "buyer@shop.example",
    "loyaltyPoints": 45
}"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let price = Money::new(2249, "EUR");
    let mut order = OrderPlacedV2Init {
        order_id: "0194f3a2-7c1e-7d52-9b3a-5e8f2c6d4a10".parse()?,
        placed_at: "2030-03-01T08:15:00Z".parse()?,
        channel: Channel::Web,
        total: price.checked_mul(2)?,
        lines: vec![LineInit { sku: "KETTLE-1L".into(), quantity: 2, unit_price: price }.build()],
        payment: Payment::Card(PaymentCardInit { last4: "4242".into() }.build()),
    }
    .build();
    println!("wrote {}:\n  {}", OrderPlacedV2::ID, String::from_utf8(order.to_json()?)?);

    let newer = OrderPlacedV2::from_json(NEWER.as_bytes())?;
    println!("read a newer order of {}:", newer.total);
    println!("  channel {:?}, payment {:?}", newer.channel, newer.payment);

    if let Err(error) = OrderPlacedV2::from_json(NEWER.replace(": 2,", ": 0,").as_bytes()) {
        println!("refused to read:\n  {error}");
    }
    order.total.currency = "euro".into();
    if let Err(error) = order.to_json() {
        println!("refused to write:\n  {error}");
    }
    Ok(())
}
