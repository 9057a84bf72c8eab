//! Avro schemas, and how data of one is read as another. The generator, the runtime and the gate all use these.

mod canonical;
pub mod decimal;
mod encode;
mod parse;
mod resolve;
mod schema;

pub use encode::{put_bytes, put_long};
pub use parse::{Json, Library, ParseError, Parsed, definitions, parse};
pub use resolve::{Action, FieldStep, Mismatch, Plan, SKIPPED, Step, StepId, Symbol};
pub use schema::{Field, Kind, Logical, Name, Schema, Type, TypeId, Unit};
