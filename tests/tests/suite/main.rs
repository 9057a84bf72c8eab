//! One test binary, since each would have to be linked.

mod asyncapi;
mod cases;
mod entrances;
mod files;
mod mistakes;
mod naming;
mod properties;
mod support;
mod values;
mod wire;
