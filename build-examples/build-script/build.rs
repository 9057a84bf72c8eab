fn main() -> Result<(), event_contracts_codegen::Error> {
    event_contracts_codegen::Builder::new().source("../../contracts").select("orders.*").generate()
}
