//! `test-registry [confluent|karapace|apicurio]` prints its URL and serves until its standard input ends.

use test_registry::{Server, TestRegistry};

fn main() {
    let server = match std::env::args().nth(1).as_deref() {
        None | Some("confluent") => Server::Confluent,
        Some("karapace") => Server::Karapace,
        Some("apicurio") => Server::Apicurio,
        Some(other) => panic!("there is no server `{other}`"),
    };
    let registry = TestRegistry::start(server);
    println!("{}", registry.url);
    std::io::stdin().lines().for_each(drop);
}
