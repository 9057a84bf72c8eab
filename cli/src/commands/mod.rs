//! A module for each command: its flags, and `run`.

pub mod check;
pub mod diff;
pub mod docs;
pub mod example;
pub mod explain;
pub mod export;
pub mod generate;
pub mod init;
pub mod lint;
pub mod list;
pub mod package;
pub mod pact;
pub mod registry;
pub mod show;
pub mod validate;
