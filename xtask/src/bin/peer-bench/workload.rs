//! A workload the size of the classic NIST evaluation, drawn from the corpus's lattices.
//!
//! It measures speed and memory only: its speakers are made up, each a mixture of real ones.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::Result;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use crate::measure::Bench;

pub const SIDES: usize = 14_000;
pub const BACKGROUND: usize = 4171;
pub const TARGETS: usize = 739;
pub const ENROLMENT: usize = 8;
const TRIALS: usize = 29_000;
/// 2.5 minutes.
pub const LATTICES_PER_SIDE: usize = 37;
/// The corpus's lattices of one real speaker, which its file names keep together.
pub const LATTICES_PER_VOICE: usize = 20;
const FIRST_TEST: usize = BACKGROUND + TARGETS * ENROLMENT;

const CONFIG: &str = r#"[corpus]
allow_shared_material = true

[protocol]
background = "background.txt"
enrolment = "enrolment.txt"
trials = "trials.txt"

[streams.lattice]
lattices = "sides/{side}/{utt}.slf.gz"

[systems.svm]
stream = "lattice"
orders = [2, 3]
top = 8483
scaling = "tfllr"
"#;

/// Sides are numbered through the background, the enrolments and the tests.
fn speaker(side: usize) -> usize {
    match side {
        ..BACKGROUND => TARGETS + side / ENROLMENT,
        BACKGROUND..FIRST_TEST => (side - BACKGROUND) / ENROLMENT,
        _ => (side - FIRST_TEST) % TARGETS,
    }
}

/// Each trial's target and test side. Every test meets its own speaker and others.
pub fn trials() -> Vec<(usize, usize)> {
    let tests = SIDES - FIRST_TEST;
    let trial = |number: usize| {
        let side = FIRST_TEST + number % tests;
        (
            (speaker(side) + number / tests * (1 + side % 97)) % TARGETS,
            side,
        )
    };
    (0..TRIALS).map(trial).collect()
}

/// Writes `nist/experiment.toml` and all that it names, unless it is there. Each utterance is a link of
/// its own to a lattice, so that every one is read.
pub fn experiment(bench: &Bench) -> Result<()> {
    let folder = bench.folder.join("nist");
    if folder.join("experiment.toml").exists() {
        return Ok(());
    }
    let lattices = bench.lattices()?;
    let voices: Vec<_> = lattices.chunks(LATTICES_PER_VOICE).collect();
    let mut manifest = String::from("utt\tside\tspeaker\n");
    let mut random = StdRng::seed_from_u64(0);
    for side in 0..SIDES {
        let own: Vec<_> = voices
            .choose_multiple(&mut StdRng::seed_from_u64(speaker(side) as u64), 4)
            .flat_map(|voice| *voice)
            .collect();
        fs::create_dir_all(folder.join(format!("sides/s{side}")))?;
        for number in 0..LATTICES_PER_SIDE {
            let lattice = if random.random() {
                own[random.random_range(0..own.len())]
            } else {
                &lattices[random.random_range(0..lattices.len())]
            };
            link(
                lattice,
                &folder.join(format!("sides/s{side}/u{side}-{number}.slf.gz")),
            )?;
            writeln!(manifest, "u{side}-{number}\ts{side}\tp{}", speaker(side))?;
        }
    }
    let label = |target, side| {
        if speaker(side) == target {
            "target"
        } else {
            "nontarget"
        }
    };
    let files = [
        ("manifest.tsv", manifest),
        (
            "background.txt",
            (0..BACKGROUND).map(|side| format!("s{side}\n")).collect(),
        ),
        (
            "enrolment.txt",
            (BACKGROUND..FIRST_TEST)
                .map(|side| format!("p{} s{side}\n", speaker(side)))
                .collect(),
        ),
        (
            "trials.txt",
            trials()
                .into_iter()
                .map(|(target, side)| format!("p{target} s{side} {}\n", label(target, side)))
                .collect(),
        ),
        ("experiment.toml", CONFIG.into()),
    ];
    for (name, text) in files {
        fs::write(folder.join(name), text)?;
    }
    Ok(())
}

fn link(original: &Path, path: &Path) -> std::io::Result<()> {
    #[cfg(unix)]
    let made = std::os::unix::fs::symlink(original, path);
    #[cfg(not(unix))]
    let made = fs::hard_link(original, path);
    made.or_else(|error| if path.exists() { Ok(()) } else { Err(error) })
}

/// Writes `vectors/vectors.npy`, the workload's 14,000 × 8,483 TFLLR vectors, unless it is there.
pub fn vectors(bench: &Bench) -> Result<()> {
    if !bench.folder.join("vectors/vectors.npy").exists() {
        experiment(bench)?;
        bench.run(
            &mut bench.phonoprint(
                2,
                "export nist/experiment.toml --no-cache --format npy --out vectors",
            ),
            "log.txt",
        )?;
    }
    Ok(())
}
