//! The parts of `contracts validate`: splitting input into messages, judging each, and reporting.

pub mod judge;
pub mod messages;
mod record;
pub mod report;
