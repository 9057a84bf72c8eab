//! Both ways against the official SDK.

use std::collections::BTreeMap;

use cloudevents::event::{ExtensionValue, SpecVersion};
use cloudevents::message::{BinaryDeserializer, BinarySerializer, MessageAttributeValue};
use cloudevents::{AttributesReader, Data, EventBuilder, EventBuilderV10};

use super::*;

const TIME: &str = "2030-03-01T08:15:00.250Z";

/// The SDK's own bindings need other versions of the broker clients. This names headers as its Kafka one does.
struct KafkaRecord(Record);

impl BinarySerializer<Record> for KafkaRecord {
    fn set_spec_version(self, version: SpecVersion) -> cloudevents::message::Result<Self> {
        Ok(Self(self.0.with_header("ce_specversion", version.as_str())))
    }

    fn set_attribute(self, name: &str, value: MessageAttributeValue) -> cloudevents::message::Result<Self> {
        let name = if name == "datacontenttype" { "content-type".to_owned() } else { format!("ce_{name}") };
        Ok(Self(self.0.with_header(name, value.to_string())))
    }

    fn set_extension(self, name: &str, value: MessageAttributeValue) -> cloudevents::message::Result<Self> {
        self.set_attribute(name, value)
    }

    fn end_with_data(mut self, bytes: Vec<u8>) -> cloudevents::message::Result<Record> {
        self.0.body = Some(bytes);
        self.end()
    }

    fn end(self) -> cloudevents::message::Result<Record> {
        Ok(self.0)
    }
}

/// Through the SDK's HTTP binding, which differs from Kafka's only in its prefix.
fn read_by_sdk(record: &Record) -> cloudevents::Event {
    let header = |(name, value): (&str, Option<&[u8]>)| {
        (name.replace("ce_", "ce-").parse().unwrap(), http::HeaderValue::from_bytes(value.unwrap()).unwrap())
    };
    let headers: http::HeaderMap = record.headers.iter().map(header).collect();
    cloudevents::binding::http::to_event(&headers, record.body.clone().unwrap()).unwrap()
}

#[test]
fn the_sdk_reads_what_is_written() {
    let message = message().with_time(TIME.parse().unwrap()).with_tenant_id("acme").with_extension("subject", "p1");
    let id = message.metadata.id().unwrap();
    for wire in [Wire::cloudevents("/bank"), Wire::cloudevents_binary("/bank", Binding::Kafka)] {
        let event = read_by_sdk(&wire.encode(&message).unwrap());
        assert_eq!([event.id(), event.source(), event.ty()], [id, "/bank", "payments.payment-settled.v1"]);
        assert_eq!((event.specversion(), event.subject()), (SpecVersion::V10, Some("p1")));
        assert_eq!((event.time(), event.datacontenttype()), (Some(&TIME.parse().unwrap()), Some("application/json")));
        let extensions: BTreeMap<_, _> = event.iter_extensions().map(|(name, value)| (name, value.clone())).collect();
        let traceparent = message.metadata.traceparent().unwrap();
        let expected = [
            ("causationid", "cause"),
            ("correlationid", id),
            ("dataversion", "1.1"),
            ("partitionkey", PAYMENT),
            ("tenantid", "acme"),
            ("traceparent", &traceparent),
        ];
        assert_eq!(extensions, expected.map(|(name, text)| (name, ExtensionValue::from(text))).into());
        let data = serde_json::Value::try_from(event.data().unwrap().clone()).unwrap();
        assert_eq!(data, serde_json::to_value(&message.payload).unwrap());
    }
}

#[test]
fn what_the_sdk_writes_is_read() {
    let payload = message().payload;
    // The SDK writes binary data as `data_base64`.
    for data in [Data::Json(serde_json::to_value(&payload).unwrap()), Data::Binary(payload.to_json().unwrap())] {
        let builder = EventBuilderV10::new().id("17").source("https://example.com/bank").time(TIME).subject("p1");
        let builder = builder.ty("payments.payment-settled.v1").extension("tenantid", "acme").extension("hops", 2_i64);
        let event = builder.data("application/json", data).build().unwrap();
        let structured = Record::new(serde_json::to_vec(&event).unwrap());
        for record in [structured, event.deserialize_binary(KafkaRecord(Record::default())).unwrap()] {
            let wire = Wire::cloudevents("/reader");
            let message = wire.decode::<Event>(&record).unwrap().known().unwrap();
            let metadata = &message.metadata;
            assert_eq!(message.payload, Event::PaymentsPaymentSettledV1(payload.clone()));
            assert_eq!([metadata.id(), metadata.tenant_id()], ["17", "acme"].map(Some));
            assert_eq!((metadata.time(), metadata.source()), (TIME.parse().ok(), Some("https://example.com/bank")));
            let again = read_by_sdk(&wire.encode(&message).unwrap());
            assert_eq!((again.subject(), again.extension("hops").unwrap().to_string()), (Some("p1"), "2".to_owned()));
        }
    }
}
