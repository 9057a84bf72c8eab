fn main() -> Result<(), event_contracts_codegen::Error> {
    let source = if cfg!(feature = "next") { "next" } else { "contracts" };
    event_contracts_codegen::Builder::new().source(source).generate()
}
