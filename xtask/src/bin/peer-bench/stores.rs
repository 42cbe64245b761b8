//! Stores of the default recipe: their size, and the time of `train`, `verify` and `identify` on one thread.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::measure::{Bench, Cost};
use crate::population::{self, FIRST_CASE};

const ENROLLED: usize = 10_000;
/// A few more are listed, since a store refuses a side that is unlike any in its background.
const SPARE_SIDES: usize = 100;
const VERIFY_RUNS: usize = 9;

pub fn small_verify(bench: &Bench) -> Result<()> {
    for sides in [1600, 4000] {
        let store = our_store(bench, sides)?;
        let megabytes = size(&bench.folder.join(&store))? / 1e6;
        let cost = verify(bench, &store)?;
        println!("  verify, {sides} sides: {cost}, a store of {megabytes:.1} MB");
    }
    Ok(())
}

pub fn identify(bench: &Bench) -> Result<()> {
    let (store, crowded) = (our_store(bench, 4000)?, our_folder(bench, "crowded")?);
    if !bench.folder.join(&crowded).exists() {
        let sides = FIRST_CASE + 2..FIRST_CASE + 2 + ENROLLED + SPARE_SIDES;
        population::write(bench, sides.clone())?;
        let rows = sides.map(|side| format!("s{side},{}\n", population::path(side)));
        fs::write(
            bench.folder.join("crowd.csv"),
            format!("speaker,file\n{}", String::from_iter(rows)),
        )?;
        let unfinished = bench.folder.join(format!("{crowded}-unfinished"));
        fs::create_dir_all(&unfinished)?;
        for name in ["store.json", "model.bin", "population.bin"] {
            fs::copy(bench.folder.join(&store).join(name), unfinished.join(name))?;
        }
        let mut enrol =
            bench.phonoprint(2, &format!("enrol {crowded}-unfinished --cases crowd.csv"));
        let errors = enrol.current_dir(&bench.folder).output()?.stderr;
        let files = fs::read_dir(unfinished.join("speakers"))?.collect::<Result<Vec<_>, _>>()?;
        ensure!(
            files.len() >= ENROLLED,
            "{}",
            String::from_utf8_lossy(&errors)
        );
        files[ENROLLED..]
            .iter()
            .try_for_each(|file| fs::remove_file(file.path()))?;
        fs::rename(unfinished, bench.folder.join(&crowded))?;
    }
    let arguments = format!(
        "identify {crowded} {} --same-conditions --no-cache",
        population::path(FIRST_CASE + 1)
    );
    let all = bench.best_of(VERIFY_RUNS, &mut bench.phonoprint(1, &arguments), "log.txt")?;
    let one = verify(bench, &store)?;
    println!(
        "  among 10,000: {:.1} times one verify. Identify {all}; verify {one}",
        all.seconds / one.seconds
    );
    let listed = bench.best_of(
        2,
        &mut bench.phonoprint(1, &format!("list {crowded}")),
        "log.txt",
    )?;
    println!("  list of 10,000: {listed}");
    Ok(())
}

pub fn large_verify(bench: &Bench) -> Result<()> {
    let [small, large] = [our_store(bench, 4000)?, our_store(bench, 40_000)?];
    let megabytes = size(&bench.folder.join(&large))? / 1e6;
    let [small, large] = [verify(bench, &small)?, verify(bench, &large)?];
    println!(
        "  verify, 40,000 sides against 4,000: {:.2} times as long. {large}, a store of {megabytes:.1} MB; against {small}",
        large.seconds / small.seconds
    );
    Ok(())
}

pub fn large_train(bench: &Bench) -> Result<()> {
    let [small, large] = [10_000, 100_000].map(|sides| train(bench, sides, "trained"));
    let (small, large) = (small?, large?);
    println!(
        "  train, 100,000 sides against 10,000: {:.1} times as long. {large}; against {small}",
        large.seconds / small.seconds
    );
    Ok(())
}

/// A name in the one folder that holds what this build of phonoprint has made.
fn our_folder(bench: &Bench, name: &str) -> Result<String> {
    let built = fs::metadata(bench.phonoprint(1, "").get_program())?.modified()?;
    let (folder, stamp) = (bench.folder.join("stores"), format!("{built:?}"));
    if fs::read_to_string(folder.join("built")).is_ok_and(|other| other != stamp) {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("built"), stamp)?;
    Ok(format!("stores/{name}"))
}

/// Trains a store and enrols one speaker, unless that is done.
fn our_store(bench: &Bench, sides: usize) -> Result<String> {
    let store = our_folder(bench, &sides.to_string())?;
    population::write(bench, FIRST_CASE..FIRST_CASE + 2)?;
    if !bench.folder.join(&store).join("speakers").exists() {
        println!("  train {store}: {}", train(bench, sides, &store)?);
        let known = population::path(FIRST_CASE);
        let enrol = format!("enrol {store} known {known} --no-cache");
        bench.run(&mut bench.phonoprint(1, &enrol), "log.txt")?;
    }
    Ok(store)
}

fn train(bench: &Bench, sides: usize, store: &str) -> Result<Cost> {
    let config = population::config(bench, sides)?;
    bench.remove(store)?;
    let arguments = format!("train {config} --no-cache --out {store}");
    bench.run(&mut bench.phonoprint(1, &arguments), "log.txt")
}

fn verify(bench: &Bench, store: &str) -> Result<Cost> {
    let questioned = population::path(FIRST_CASE + 1);
    let arguments = format!("verify {store} known {questioned} --same-conditions --no-cache");
    bench.best_of(VERIFY_RUNS, &mut bench.phonoprint(1, &arguments), "log.txt")
}

/// The bytes of all the files in a folder.
fn size(path: &Path) -> Result<f64> {
    if !path.is_dir() {
        return Ok(path.metadata()?.len() as f64);
    }
    fs::read_dir(path)?.map(|entry| size(&entry?.path())).sum()
}
