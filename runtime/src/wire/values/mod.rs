//! Messages, records and their parts. Nothing here knows a convention.

mod attribute;
#[allow(missing_docs, reason = "public only for generated code")]
mod erased;
mod headers;
mod message;
mod metadata;
mod origin;
#[cfg(feature = "opentelemetry")]
mod otel;
mod received;
mod record;
pub mod reserved;
pub mod schema_id;
#[cfg(feature = "tracing")]
mod span;
mod stored;
mod time;
mod trace;
mod typed_headers;

pub use attribute::{Attribute, Attributes, Names};
pub use erased::{Encode, USUAL_BODY_SIZE, Written};
pub use headers::{Headers, bad_header, is_same_name};
pub use message::Message;
pub use metadata::{Metadata, USUAL_METADATA_SIZE};
pub use origin::ReceivedBody;
#[cfg(feature = "binary")]
pub use origin::ReceivedFrame;
pub use received::{Other, OtherReason, Received};
#[cfg(any(feature = "async-nats", feature = "lapin"))]
pub use record::Delivery;
pub use record::Record;
pub use schema_id::{Framing, SchemaId};
pub use stored::Bytes;
pub use time::read_time;
pub use typed_headers::TypedHeaders;
