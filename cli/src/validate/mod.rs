//! The parts of `contracts validate`: splitting input into messages, validating each, and reporting.

pub mod messages;
mod record;
pub mod report;
pub mod validator;
