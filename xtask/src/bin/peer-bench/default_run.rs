//! `run` of the default recipe under the jackknife, from lattice files to results, on one thread.

use std::fs::{self, File};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::measure::{Bench, Cost, compare, number};
use crate::population;

const SIDES: usize = 4000;
const MANY_SIDES: usize = 14_000;
/// The contestants' error rates may differ by so much, since they whiten in different ways.
const EER_DIFFERENCE: f64 = 0.01;

/// The relative frequencies of each part of the default recipe, as systems that can be exported.
const PARTS: [&str; 3] = [
    "orders = [2]",
    "orders = [1], durations = [0.035, 0.045, 0.055, 0.075, 0.095, 0.125, 0.165, 0.235]",
    "orders = [2], durations = [0.055, 0.115]",
];

pub fn whole(bench: &Bench) -> Result<()> {
    let config = population::config(bench, SIDES)?;
    let arguments = format!("run {config} --no-cache --out run");
    let one = quickest_into(bench, &mut bench.phonoprint(1, &arguments), "run")?;
    let two = quickest_into(bench, &mut bench.phonoprint(2, &arguments), "run")?;
    println!(
        "  4,000 sides: {one}. Two threads against one: {:.2}x. Two {two}",
        one.seconds / two.seconds
    );
    Ok(())
}

/// Both contestants start with the counts in memory, and end with every score in memory.
pub fn from_counts(bench: &Bench) -> Result<()> {
    let config = population::config(bench, SIDES)?;
    export_parts(bench, &config)?;
    let mut command = bench.phonoprint_with(&format!(
        "--verbose --threads 1 run {config} --no-cache --out run"
    ));
    let steps = bench.folder.join("steps.txt");
    let whole = bench.run(command.stderr(File::create(&steps)?), "log.txt")?;
    let ours = Cost {
        seconds: seconds_in(&fs::read_to_string(steps)?, &[":fit: ", ":score: "])?,
        ..whole
    };
    let (theirs, answer) = bench.peer("default_recipe.py", "parts")?;
    let difference = (eer(bench, "run")? - number(&answer, "eer")?).abs();
    compare(
        "4,000 sides (EER)",
        ours,
        ("NumPy", theirs),
        difference,
        EER_DIFFERENCE,
    )
}

pub fn memory(bench: &Bench) -> Result<()> {
    let config = population::config(bench, MANY_SIDES)?;
    for arguments in [
        format!("check {config}"),
        format!("run {config} --no-cache --out run"),
    ] {
        let cost = bench.run(&mut bench.phonoprint(1, &arguments), "log.txt")?;
        println!("  {arguments}: {cost}");
    }
    Ok(())
}

/// The quicker of two runs, neither of which has earlier results to check and replace.
fn quickest_into(bench: &Bench, command: &mut Command, folder: &str) -> Result<Cost> {
    let [first, second] = [(); 2].map(|()| {
        bench.remove(folder)?;
        bench.run(command, "log.txt")
    });
    Ok(std::cmp::min_by(first?, second?, |a, b| {
        a.seconds.total_cmp(&b.seconds)
    }))
}

fn export_parts(bench: &Bench, config: &str) -> Result<()> {
    let text = fs::read_to_string(bench.folder.join(config))?;
    for (part, keys) in PARTS.iter().enumerate() {
        if !bench
            .folder
            .join(format!("parts/{part}/vectors.npy"))
            .exists()
        {
            let system = format!(
                "systems.part = {{ stream = 'phones', pauses = 'token', scaling = 'none', {keys} }}"
            );
            fs::write(bench.folder.join("part.toml"), format!("{text}{system}"))?;
            let arguments = format!(
                "export part.toml --system part --no-cache --format npy --out parts/{part}"
            );
            bench.run(&mut bench.phonoprint(2, &arguments), "log.txt")?;
        }
    }
    Ok(())
}

/// The time that a verbose log gives to some steps, in lines such as `…:fit: close time.busy=950ms …`.
fn seconds_in(log: &str, steps: &[&str]) -> Result<f64> {
    let lines = log
        .lines()
        .filter(|line| steps.iter().any(|step| line.contains(step)));
    let mut seconds = None;
    for time in lines.filter_map(|line| line.split("time.busy=").nth(1)?.split(' ').next()) {
        let units = [("ns", 1e-9), ("µs", 1e-6), ("ms", 1e-3), ("s", 1.0)];
        let parsed = units
            .iter()
            .find_map(|(unit, size)| Some(time.strip_suffix(unit)?.parse::<f64>().ok()? * size));
        *seconds.get_or_insert(0.0) += parsed.with_context(|| format!("{time:?} is no time"))?;
    }
    seconds.context("the log times no steps")
}

fn eer(bench: &Bench, folder: &str) -> Result<f64> {
    let metrics: Value =
        serde_json::from_slice(&fs::read(bench.folder.join(folder).join("metrics.json"))?)?;
    number(&metrics["results"][0], "eer")
}
