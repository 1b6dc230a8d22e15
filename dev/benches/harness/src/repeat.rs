//! Runs one of gpt-runtime's readers over and over, for a profiler to watch.

use std::time::Instant;

use anyhow::Result;

use crate::options::{Operation, Repeat};
use crate::report::duration;
use crate::timing::{Entry, median};
use crate::{Product, bodies};

pub fn run(product: &Product, request: &Repeat) -> Result<()> {
    let ours = (product.readers)(request.workload);
    let count = (request.bodies).map_or(bodies::count(request.workload), usize::from);
    let mut bodies = bodies::valid(request.workload, request.layout, count);
    let entry = match request.operation {
        Operation::Check => Entry::accepting(&ours.check, &bodies),
        Operation::Decode => Entry::accepting(&ours.decode, &bodies),
        Operation::Cow => Entry::accepting(&ours.decode_borrowed, &bodies),
        Operation::Reject => {
            bodies = bodies::wrong_at_last_byte(&bodies);
            Entry::rejecting(&ours.check, &bodies)
        }
    };

    let mut passes = Vec::new();
    for _ in 0..request.passes.get() {
        let start = Instant::now();
        entry.read_all()?;
        passes.push(start.elapsed().as_secs_f64());
    }
    let (seconds, size) = (median(passes) / count as f64, bodies::mean_size(&bodies));
    println!(
        "{} a body, {:.2} GB/s ({count} bodies of {size:.0} bytes, median of {} passes)",
        duration(seconds),
        size / seconds / 1e9,
        request.passes
    );
    Ok(())
}
