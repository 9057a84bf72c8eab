//! The generated code under test. It must be clean under rustc, clippy and rustdoc.
#![deny(warnings)]

/// The contracts of the manual and the examples.
pub mod samples {
    event_contracts::include_contracts!("samples");
}

/// The messages of `cases/asyncapi`.
pub mod asyncapi {
    event_contracts::include_contracts!("asyncapi");
}

/// The contracts of `cases/avro`.
pub mod avro {
    event_contracts::include_contracts!("avro");
}

/// The schemas of `cases/types`.
pub mod types {
    event_contracts::include_contracts!("types");
    event_contracts::include_contracts!("types-probes");
}

/// The schemas of `cases/settings`, under every setting.
pub mod settings {
    event_contracts::include_contracts!("settings");
    event_contracts::include_contracts!("settings-probes");
}

/// The schema of `cases/adopted`, under its own `contracts.toml`.
pub mod adopted {
    event_contracts::include_contracts!("adopted");
}

/// The schema of `cases/described`, with the derives of utoipa and ts-rs.
pub mod described {
    event_contracts::include_contracts!("described");
}

/// The contracts of `cases/wire`, most of which name their own event and version.
pub mod wire {
    event_contracts::include_contracts!("wire");
}

/// The contracts of `cases/protobuf`.
pub mod protobuf {
    event_contracts::include_contracts!("protobuf");
}

/// The contracts of `cases/built`, with derives for some.
pub mod built {
    event_contracts::include_contracts!("built");
}

/// Seeded random schemas.
pub mod random {
    event_contracts::include_contracts!("random");
    event_contracts::include_contracts!("random-probes");
}

/// The schemas of `cases/evolution` before each edit.
pub mod before {
    event_contracts::include_contracts!("before");
    event_contracts::include_contracts!("before-probes");
}

/// The same after it.
#[allow(deprecated, reason = "one edit deprecates its event")]
pub mod after {
    event_contracts::include_contracts!("after");
    event_contracts::include_contracts!("after-probes");
}

/// A user's own type, with a decimal and a generated type inside it.
#[derive(Debug, Clone, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Parcel {
    pub worth: rust_decimal::Decimal,
    pub count: u8,
    pub marks: settings::RelayedV1,
}

/// Reads a payload as one contract and writes it again.
pub type Probe = fn(&str) -> Result<String, event_contracts::Error>;

/// Also holds plain serde to the same verdict and the same output, and reads that output again, also as CBOR.
pub fn probe<T: event_contracts::Contract>(json: &str) -> Result<String, event_contracts::Error> {
    use event_contracts::serde_json;
    let (own, plain) = (T::from_json(json.as_bytes()), serde_json::from_str::<T>(json));
    assert_eq!(own.is_ok(), plain.is_ok(), "{}: from_json and serde disagree on {json}", T::ID);
    let own = own?;
    let written = own.to_json().unwrap_or_else(|error| panic!("read {json} but cannot write it: {error}"));
    assert_eq!(serde_json::to_vec(&plain.unwrap()).unwrap(), written);
    let again = T::from_json(&written).unwrap_or_else(|error| panic!("cannot read what {json} became: {error}"));
    let value = |it: &T| serde_json::to_value(it).unwrap();
    assert_eq!(value(&again), value(&own), "{json}");
    assert_eq!(value(&through_cbor(&own)), value(&own), "{json}");
    assert_relayed::<T>(json);
    Ok(String::from_utf8(written).unwrap())
}

/// Whatever a type drops, fills in or respells, a message that is encoded again unchanged has the JSON it came with.
fn assert_relayed<T: event_contracts::Contract>(json: &str) {
    use event_contracts::wire::{Record, Wire};
    let record = Record::new(json).with_header("message-type", T::ID);
    let message = Wire::headers().decode::<T>(&record).unwrap().known().unwrap();
    let relayed = Wire::headers().encode(&message).unwrap().body.unwrap();
    let value = |json| event_contracts::serde_json::from_slice::<event_contracts::Value>(json).ok();
    assert_eq!(value(&relayed), value(json.as_bytes()), "{}", T::ID);
}

/// Writes a value as CBOR and reads it again.
pub fn through_cbor<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> T {
    let mut cbor = Vec::new();
    ciborium::into_writer(value, &mut cbor).unwrap();
    ciborium::from_reader(&cbor[..]).unwrap()
}

/// The Rust in the manual. The suite follows the tutorial.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../docs/types.md")]
    struct Types;
    #[doc = include_str!("../../docs/testing.md")]
    struct Testing;
    #[doc = include_str!("../../docs/asyncapi.md")]
    struct AsyncApi;
    #[doc = include_str!("../../docs/messages.md")]
    struct Messages;
    #[doc = include_str!("../../docs/outbox.md")]
    struct Outbox;
    #[doc = include_str!("../../docs/registry.md")]
    struct Registry;
    #[doc = include_str!("../../docs/formats.md")]
    struct Formats;
}
