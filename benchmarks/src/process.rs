//! Running a command and counting what it and its children used.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

#[derive(Clone, Copy)]
pub struct Cost {
    pub wall: f64,
    pub cpu: f64,
    pub megabytes: f64,
}

pub fn measure(command: &mut Command) -> Cost {
    let start = Instant::now();
    let used = command.stdout(Stdio::null()).spawn().unwrap().wait4().unwrap();
    assert!(used.status.success(), "{command:?} failed");
    let cpu = (used.rusage.utime + used.rusage.stime).as_secs_f64();
    Cost { wall: start.elapsed().as_secs_f64(), cpu, megabytes: used.rusage.maxrss as f64 / 1e6 }
}

/// The cheapest of several runs, which is the least disturbed.
pub fn best_of(runs: usize, run: impl FnMut(usize) -> Cost) -> Cost {
    (0..crate::sized(runs, 1)).map(run).min_by(|a, b| a.cpu.total_cmp(&b.cpu)).unwrap()
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// An empty folder.
pub fn scratch(name: &str) -> PathBuf {
    let folder = repository().join("benchmarks/target/scratch").join(name);
    let _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

pub fn cargo(folder: &Path, arguments: &str) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(folder).env_remove("CARGO_TARGET_DIR").arg("--quiet").args(arguments.split(' '));
    cargo
}

/// The `contracts` command, built for release unless the run is tiny.
pub fn contracts(folder: &Path, arguments: &str) -> Command {
    static BUILT: std::sync::Once = std::sync::Once::new();
    BUILT.call_once(|| {
        measure(&mut cargo(repository(), if crate::is_tiny() { "build" } else { "build --release" }));
    });
    let mut command = Command::new(repository().join(if crate::is_tiny() {
        "target/debug/contracts"
    } else {
        "target/release/contracts"
    }));
    command.current_dir(folder).args(arguments.split(' '));
    command
}
