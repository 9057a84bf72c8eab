//! What generated code calls. It is not for people, and is stable only for generated code.

mod address;
#[cfg(feature = "binary")]
mod binary;
mod builders;
mod custom;
mod dispatch;
mod features;
mod fragments;
#[cfg(feature = "schemars")]
mod json_schema;
pub mod keywords;
#[cfg(feature = "protobuf")]
mod prost_impls;
mod protobuf_enum;
mod serde_impls;
mod snake_money;
mod tables;
mod values;
pub mod vocabulary;

pub use address::{fill_address, split_address};
#[cfg(feature = "binary")]
pub use binary::{read_binary, with_body};
pub use custom::{Custom, CustomNumber};
pub use event_contracts_base::Fact;
#[cfg(feature = "schemars")]
pub use json_schema::json_schema;
pub use serde_impls::sum;
pub use snake_money::SnakeCase;

pub use crate::__avro as avro;
pub use crate::read::{Decode, Entries, ExactValue, Extra, Input, Loss, Object, Rounded, Sink, Tuple, Union, Variant};
pub use crate::read::{deserialize, deserialize_integer, from_json, incomplete, read_strictly, sink};
pub use crate::rules::{Field, Format, Inner, Kind, Literal, Number, Pattern, Rule, Rules, Schema, Static, not_one_of};
pub use crate::wire::internal::*;
pub use crate::write::{Check, CheckEntries, Checked, check_inner, check_unknown, check_whole, to_json};
#[cfg(feature = "binary")]
pub use crate::{
    __binary as binary,
    binary::{Binary, Body, Target},
};
pub use crate::{
    __channel as channel, __event as event, __init as init, __json_schema as schemars,
    __needs_full_validation as needs_full_validation, __newtype as newtype, __object as object, __protobuf as protobuf,
    __protobuf_enum as protobuf_enum, __tuple as tuple, __union as union, __values as values, __variants as variants,
};

/// What the impls for prost's types call.
#[cfg(feature = "protobuf")]
pub mod protobuf_codec {
    pub use crate::protobuf::{Field, Table, field, from_base64, read, to_base64, write};
}

/// Reads one JSON document into a sink.
pub fn read_into(json: &[u8], sink: &mut dyn Sink) -> Result<(), crate::Error> {
    crate::read::read_json(crate::contract::without_bom(json), &[], sink)
}

/// Stands for a sensitive value in `Debug` output.
pub struct Redacted;

impl std::fmt::Debug for Redacted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("<redacted>")
    }
}
