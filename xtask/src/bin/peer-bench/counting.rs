//! Expected counts of the corpus's lattices against OpenGrm, on one thread.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use flate2::read::GzDecoder;

use crate::measure::{Bench, Cost, compare};

/// Counts below this are compared absolutely: OpenGrm holds weights in single precision.
const SMALL: f64 = 1.0;

pub fn race(bench: &Bench) -> Result<()> {
    if !bench.folder.join("lattices.far").exists() {
        bench.peer("opengrm_input.py", bench.corpus.join("lattices"))?;
    }
    let lattices = bench.lattices()?;
    let mut races = Vec::new();
    for (order, runs) in [(3, 3), (4, 1)] {
        let ours = bench.best_of(
            5,
            bench
                .phonoprint(1, &format!("count --order {order}"))
                .args(&lattices),
            &format!("ours.{order}"),
        )?;
        let counted = bench.best_of(
            runs,
            Command::new("ngramcount")
                .arg(format!("--order={order}"))
                .arg("lattices.far"),
            "counts.fst",
        )?;
        let printed = bench.run(
            Command::new("ngramprint").arg("counts.fst"),
            &format!("theirs.{order}"),
        )?;
        let both = Cost {
            seconds: counted.seconds + printed.seconds,
            bytes: counted.bytes.max(printed.bytes),
        };
        races.push((
            order,
            ours,
            if order == 3 {
                ("ngramcount", counted)
            } else {
                ("ngramcount and ngramprint", both)
            },
        ));
    }
    let (_, _, (_, ngramcount)) = races[0];
    for (order, ours, theirs) in races {
        compare(
            &format!("order {order}, {} lattices", lattices.len()),
            ours,
            theirs,
            difference(bench, order)?,
            1e-3,
        )?;
    }
    std::fs::write(
        bench.folder.join("lattices.txt"),
        lattices
            .iter()
            .map(|path| format!("{}\n", path.display()))
            .collect::<String>(),
    )?;
    let (inflating, _) = bench.worker("inflate")?;
    println!(
        "  the limit, reading and inflating alone: {:.2} s",
        inflating.seconds
    );
    plain(bench, &lattices, ngramcount.seconds)
}

/// Order 3 on the same lattices without their compression, against the time of OpenGrm.
fn plain(bench: &Bench, lattices: &[PathBuf], their_seconds: f64) -> Result<()> {
    std::fs::create_dir_all(bench.folder.join("plain"))?;
    let (mut command, mut bytes) = (bench.phonoprint(1, "count --order 3"), 0);
    for (number, path) in lattices.iter().enumerate() {
        let plain = bench.folder.join(format!("plain/{number}.slf"));
        bytes += std::io::copy(
            &mut GzDecoder::new(File::open(path)?),
            &mut File::create(&plain)?,
        )?;
        command.arg(plain);
    }
    let ours = bench.best_of(5, &mut command, "log.txt")?;
    let (ratio, rate) = (
        their_seconds / ours.seconds,
        bytes as f64 / 1e6 / ours.seconds,
    );
    println!("  order 3, from plain SLF: {ratio:.2}x. Ours {ours}, or {rate:.0} MB a second");
    Ok(())
}

/// The largest relative difference over the n-grams of either output. OpenGrm prints no count for `<s>`.
fn difference(bench: &Bench, order: usize) -> Result<f64> {
    let mut pairs: HashMap<String, [f64; 2]> = HashMap::new();
    for (side, name) in ["ours", "theirs"].into_iter().enumerate() {
        for line in
            BufReader::new(File::open(bench.folder.join(format!("{name}.{order}")))?).lines()
        {
            let line = line?.replace("<S>", "<s>").replace("</S>", "</s>");
            let (ngram, count) = line.split_once('\t').context("a line without a count")?;
            pairs.entry(ngram.trim().into()).or_default()[side] = count.trim().parse()?;
        }
    }
    pairs.remove("<s>");
    Ok(pairs
        .values()
        .map(|[ours, theirs]| (ours - theirs).abs() / ours.max(SMALL))
        .fold(0.0, f64::max))
}
