//! One test binary, since each would have to be linked.

mod adoption;
mod asyncapi;
mod baseline;
mod building;
mod cases;
mod check;
mod conditions;
mod derives;
mod diff;
mod edits;
mod entrances;
mod export;
mod files;
mod gate;
mod independence;
mod init;
mod lint;
#[cfg(unix)]
mod manual;
mod mistakes;
mod naming;
mod own_types;
mod package;
mod packaged;
mod pact;
mod properties;
mod round_trips;
mod samples;
mod site;
mod soundness;
mod strict;
mod structure;
mod support;
mod terminal;
mod values;
mod wire;
