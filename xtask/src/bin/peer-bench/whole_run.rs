//! A whole run, from lattice files to results, with the cache off.

use std::fs;

use anyhow::{Result, ensure};

use crate::measure::Bench;
use crate::workload;

pub fn threads(bench: &Bench) -> Result<()> {
    workload::experiment(bench)?;
    let run = |threads| {
        bench.run(
            &mut bench.phonoprint(
                threads,
                &format!("run nist/experiment.toml --no-cache --out threads-{threads}"),
            ),
            "log.txt",
        )
    };
    let (two, one) = (run(2)?, run(1)?);
    println!(
        "  two threads against one: {:.2}x. Two {two}; one {one}",
        one.seconds / two.seconds
    );
    let [one, two] = [1, 2].map(|threads| {
        fs::read(
            bench
                .folder
                .join(format!("threads-{threads}/scores/svm.8.tsv")),
        )
    });
    ensure!(one? == two?, "the scores depend on the thread count");
    Ok(())
}
