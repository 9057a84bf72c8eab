use event_contracts_codegen::{Builder, Error};

fn main() -> Result<(), Error> {
    Builder::new().source("../../contracts").generate()?;
    // The ledger is an older service, which has never heard of version 2.
    Builder::new().source("../../contracts").select("transfers.*.v1").output("ledger").generate()
}
