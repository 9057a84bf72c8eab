//! The `contracts` command.

fn main() -> std::process::ExitCode {
    event_contracts_cli::main()
}
