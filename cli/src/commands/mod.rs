//! A module for each command: its flags, and `run`.

pub mod generate;
pub mod list;
