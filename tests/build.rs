//! Generates every case once, so that the tests compile in one crate.

use event_contracts_codegen::{Builder, Error};

fn main() -> Result<(), Error> {
    Builder::new().source("../contracts").output("samples").generate()
}
