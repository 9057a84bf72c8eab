//! Against the mock cluster that is built into librdkafka, and against a real broker.

use event_contracts::wire::{Framing, Received, SchemaIds, kafka_producer_config};
use rdkafka::admin::{AdminClient, AdminOptions, NewTopic, TopicReplication};
use rdkafka::consumer::{Consumer, StreamConsumer};
use rdkafka::mocking::MockCluster;
use rdkafka::producer::{DefaultProducerContext, FutureProducer};
use rdkafka::{ClientConfig, Offset, TopicPartitionList};

use super::*;

fn producer(servers: &str) -> FutureProducer {
    kafka_producer_config().set("bootstrap.servers", servers).create().unwrap()
}

/// Both brokers, each with a new topic.
struct Brokers {
    mock: MockCluster<'static, DefaultProducerContext>,
}

impl Brokers {
    async fn with_topic(topic: &str, partitions: i32) -> Self {
        let mock = MockCluster::new(1).unwrap();
        mock.create_topic(topic, partitions, 1).unwrap();
        let admin: AdminClient<_> = ClientConfig::new().set("bootstrap.servers", server("KAFKA_URL")).create().unwrap();
        let topic = NewTopic::new(topic, partitions, TopicReplication::Fixed(1));
        admin.create_topics([&topic], &AdminOptions::new()).await.unwrap().remove(0).unwrap();
        Self { mock }
    }

    fn addresses(&self) -> [String; 2] {
        [self.mock.bootstrap_servers(), server("KAFKA_URL")]
    }
}

async fn through_kafka(servers: &str, records: &[Record]) -> Vec<Record> {
    let producer = producer(servers);
    let consumer: StreamConsumer = ClientConfig::new()
        .set("bootstrap.servers", servers)
        .set("group.id", "test")
        .set("enable.auto.commit", "false")
        .create()
        .unwrap();
    let mut partitions = TopicPartitionList::new();
    partitions.add_partition_offset(records[0].destination().unwrap(), 0, Offset::Beginning).unwrap();
    consumer.assign(&partitions).unwrap();
    let mut received = Vec::new();
    for record in records {
        producer.send(record.to_kafka().unwrap(), PATIENCE).await.unwrap();
        received.push(Record::from_kafka(&tokio::time::timeout(PATIENCE, consumer.recv()).await.unwrap().unwrap()));
    }
    received
}

#[tokio::test]
async fn every_convention_makes_the_round_trip() {
    let ids = SchemaIds::new();
    ids.set::<payments::PaymentSettledV1>(200);
    let framed = |framing| wires(Binding::Kafka).map(|wire| wire.with_schema_ids(&ids).with_framing(framing));
    let wires = [Framing::None, Framing::Confluent, Framing::ConfluentHeader].map(framed).concat();
    let sent = Vec::from_iter(wires.iter().map(|wire| wire.encode(&message()).unwrap()));
    let brokers = Brokers::with_topic("payments", 1).await;
    for servers in brokers.addresses() {
        for ((wire, sent), received) in wires.iter().zip(&sent).zip(through_kafka(&servers, &sent).await) {
            assert_eq!(received.headers, sent.headers);
            assert_arrived(wire, sent, &received);
            assert_eq!((received.key.as_deref(), received.destination()), (Some(PAYMENT.as_bytes()), Some("payments")));
        }
    }
}

#[tokio::test]
async fn odd_headers_tombstones_and_empty_bodies_arrive_as_they_are() {
    let mut odd = Record::new("").with_destination("odd").with_header("n".repeat(70_000), vec![0xff; 200_000]);
    for (name, value) in [("", Some(&b""[..])), ("ü: \r\n", None), ("twice", Some(b"1")), ("twice", Some(b"\0"))] {
        odd.headers.append(name, value);
    }
    let sent = [odd, Record::tombstone("gone").with_destination("odd")];
    let brokers = Brokers::with_topic("odd", 1).await;
    for servers in brokers.addresses() {
        let received = through_kafka(&servers, &sent).await;
        assert_eq!(received, sent);
        assert_eq!(Wire::headers().decode::<Event>(&received[1]), Ok(Received::Tombstone));
    }
}

#[tokio::test]
async fn a_key_goes_to_the_partition_that_java_sends_it_to() {
    const PARTITIONS: i32 = 61;
    let brokers = Brokers::with_topic("keyed", PARTITIONS).await;
    for producer in brokers.addresses().map(|servers| producer(&servers)) {
        // What Java's `Utils.murmur2` gives for these keys.
        for (key, hash) in [("21", -973_932_308), ("foobar", -790_332_482), ("abc", 479_470_107)] {
            let record = Wire::headers().encode(&message().with_aggregate_id(key)).unwrap().with_destination("keyed");
            let delivery = producer.send(record.to_kafka().unwrap(), PATIENCE).await.unwrap();
            assert_eq!(delivery.partition, (hash & i32::MAX) % PARTITIONS);
        }
    }
}

#[test]
fn what_kafka_cannot_carry_is_an_error() {
    let rule = |record: Record| record.to_kafka().unwrap_err().rule().to_string();
    assert_eq!(rule(Record::new("").with_destination("a").with_header("a\0b", "")), "header");
    assert_eq!(rule(Record::new("").with_destination("a\0")), "destination");
    assert_eq!(rule(parcel_without_an_address()), "destination");
    assert_eq!(rule(parcel_without_an_address().with_destination(channels::parcels::ADDRESS)), "destination");
}
