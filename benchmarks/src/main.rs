//! Build cost and message speed beside the peers, as ratios from one run.

mod builds;
mod estate;
mod messages;
mod process;
mod scaling;

fn main() {
    let parts: Vec<_> = std::env::args().skip(1).collect();
    for (name, run) in [("messages", messages::run as fn()), ("builds", builds::run), ("scaling", scaling::run)] {
        if parts.is_empty() || parts.iter().any(|part| part == name) {
            run();
        }
    }
}

fn table(columns: &[&str]) {
    println!("\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

/// Whether this run only shows that the benchmark works. Its figures mean nothing.
fn is_tiny() -> bool {
    std::env::var_os("BENCHMARK_TINY").is_some()
}

fn sized(usual: usize, tiny: usize) -> usize {
    if is_tiny() { tiny } else { usual }
}
