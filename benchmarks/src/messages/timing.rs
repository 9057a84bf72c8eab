//! Timing jobs that take microseconds.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// Microseconds for one call of each job: the best of many short rounds, taken in turn.
pub fn times<const N: usize>(jobs: [&dyn Fn(); N]) -> [f64; N] {
    let round = |job: &dyn Fn(), calls: u32| {
        let start = Instant::now();
        (0..calls).for_each(|_| job());
        start.elapsed().as_secs_f64() * 1e6 / f64::from(calls)
    };
    let mut best = jobs.map(|job| round(job, 1));
    if crate::is_tiny() {
        return best;
    }
    let calls = jobs.map(|job| (300.0 / round(job, 2)).ceil() as u32);
    let start = Instant::now();
    while start.elapsed() < Duration::from_millis(80 * N as u64) {
        (0..N).for_each(|at| best[at] = best[at].min(round(jobs[at], calls[at])));
    }
    best
}

pub fn keep<T>(value: T) {
    black_box(value);
}
