//! Races on data in memory, on one thread. Loading is not timed.

use anyhow::Result;

use crate::measure::{Bench, compare, number};
use crate::workload::{self, BACKGROUND};

pub fn svm(bench: &Bench) -> Result<()> {
    workload::vectors(bench)?;
    let (ours, _) = bench.worker("svm")?;
    let (theirs, expert) = bench.peer("svm.py", "expert")?;
    compare(
        "739 targets",
        ours,
        ("OpenBLAS and LIBSVM", theirs),
        number(&expert, "difference")?,
        0.01,
    )?;
    // LIBLINEAR regularises its bias, so it solves a slightly different problem.
    let (theirs, answer) = bench.peer("svm.py", "liblinear")?;
    compare(
        "739 targets (1 - correlation)",
        ours,
        ("LIBLINEAR, 20 scaled up", theirs),
        1.0 - number(&answer, "correlation")?,
        0.05,
    )?;
    let (rate, vectors) = (
        number(&expert, "gflops")?,
        number(&expert, "support_vectors")?,
    );
    let gram = (BACKGROUND * BACKGROUND * 8483) as f64 / 1e9 / rate;
    println!(
        "  the limit: {rate:.0} GFLOP/s, at which the background's Gram matrix alone takes {gram:.2} s; {vectors:.0} support vectors a model"
    );
    Ok(())
}

/// Both sides report the answers in `keys`.
fn race(
    bench: &Bench,
    name: &str,
    work: &str,
    peer: &str,
    keys: &[&str],
    allowed: f64,
) -> Result<()> {
    let ((ours, answer), (theirs, reference)) =
        (bench.worker(name)?, bench.peer(&format!("{name}.py"), ".")?);
    let mut difference: f64 = 0.0;
    for key in keys {
        difference = difference.max((number(&answer, key)? / number(&reference, key)? - 1.0).abs());
    }
    compare(work, ours, (peer, theirs), difference, allowed)
}

pub fn rank(bench: &Bench) -> Result<()> {
    workload::vectors(bench)?;
    race(bench, "rank", "14,000 x 8,483", "NumPy", &["smaller"], 0.0)
}

pub fn metrics(bench: &Bench) -> Result<()> {
    race(
        bench,
        "metrics",
        "10 million scores",
        "llreval",
        &["hull_eer", "min_dcf", "min_cllr"],
        1e-6,
    )
}

pub fn gmm(bench: &Bench) -> Result<()> {
    race(
        bench,
        "gmm",
        "128 components, 200,000 frames",
        "scikit-learn",
        &["log_likelihood"],
        0.01,
    )
}
