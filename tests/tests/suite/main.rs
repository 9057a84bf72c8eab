//! One test binary, since each would have to be linked.

mod asyncapi;
mod cases;
mod check;
mod diff;
mod edits;
mod entrances;
mod files;
mod lint;
mod mistakes;
mod naming;
mod properties;
mod samples;
mod support;
mod values;
mod wire;
