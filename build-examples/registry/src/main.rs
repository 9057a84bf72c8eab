//! The warehouse: it ships one order of `shop.py`, and ends.
//!
//! Set `KAFKA_URL` and `CONTRACTS_REGISTRY_URL`. With `--header`, the schema id goes in a header.

use std::time::Duration;

use event_contracts::registry::Registry;
use event_contracts::wire::{Framing, Received, Record, Wire, kafka_producer_config};
use rdkafka::ClientConfig;
use rdkafka::consumer::{CommitMode, Consumer, StreamConsumer};
use rdkafka::producer::FutureProducer;

event_contracts::include_contracts!();

use shop::{OrderPlacedV1, OrderShippedV1, OrderShippedV1Init};

fn ship(order: &OrderPlacedV1) -> OrderShippedV1 {
    let shipped =
        OrderShippedV1::from(OrderShippedV1Init { order_id: order.order_id.clone(), parcels: order.quantity });
    #[cfg(feature = "next")]
    let shipped = shipped.with_carrier("post");
    shipped
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let registry = Registry::from_env()?;
    registry.load::<OrderShippedV1>()?;
    let mut wire = Wire::headers().with_schema_ids(registry.ids());
    if std::env::args().any(|argument| argument == "--header") {
        wire = wire.with_framing(Framing::ConfluentHeader);
    }

    let servers = std::env::var("KAFKA_URL")?;
    let producer: FutureProducer = kafka_producer_config().set("bootstrap.servers", &servers).create()?;
    let consumer: StreamConsumer = ClientConfig::new()
        .set("bootstrap.servers", &servers)
        .set("group.id", "warehouse")
        .set("auto.offset.reset", "earliest")
        .set("enable.auto.commit", "false")
        .create()?;
    consumer.subscribe(&["orders"])?;

    let delivery = consumer.recv().await?;
    let record = Record::from_kafka(&delivery);
    // Python sends no `message-type` header, so only the schema id says what this is.
    while let Err(outage) = registry.resolve_async::<OrderPlacedV1>(&wire, &record).await {
        eprintln!("{outage}");
        tokio::time::sleep(Duration::from_secs(2)).await;
    }
    let answer = match wire.decode::<OrderPlacedV1>(&record) {
        Ok(Received::Known(order)) => {
            let version = order.metadata.version().map(|version| version.to_string()).unwrap_or_default();
            println!("shipping {}, of version {version}", order.payload.order_id);
            Some(wire.encode(&order.follow_up(ship(&order.payload)))?)
        }
        Ok(Received::Other(other)) => Some(other.park("orders.parked")),
        Ok(Received::Skipped | Received::Tombstone) => None,
        Err(error) => Some(record.dead_letter("orders.dead-letters", &error)),
    };
    if let Some(answer) = answer {
        producer.send(answer.to_kafka()?, Duration::from_secs(30)).await.map_err(|(error, _)| error)?;
    }
    Ok(consumer.commit_message(&delivery, CommitMode::Sync)?)
}
