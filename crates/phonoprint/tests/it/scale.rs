//! What keeps large work within bounds: sampled trials, a trimmed cache, and limits.

use std::fmt::Write;
use std::time::{Duration, SystemTime};

use phonoprint::Cache;
use phonoprint_extract::{CacheKind, Digest};

use crate::corpus::corpus;
use crate::scratch::{Scratch, number};
use crate::store::store;

#[test]
fn sampled_trials_are_some_of_all_with_the_same_scores_and_every_target() {
    let scratch = corpus("x = { stream = 'heard' }");
    scratch.run("run e.toml --out all --set protocol.max_nontargets=0");
    for folder in ["some", "again"] {
        let table = scratch.run(&format!(
            "run e.toml --out {folder} --set protocol.max_nontargets=500"
        ));
        assert!(
            table.contains("one in 4 of the 1920 non-target trials"),
            "{table}"
        );
    }
    let [all, some, again] =
        ["all", "some", "again"].map(|folder| scratch.scores(&format!("{folder}/scores/x.1.tsv")));
    assert_eq!(some, again);
    assert!(some.iter().all(|(trial, score)| all[trial] == *score));
    let [all, some] = ["all", "some"].map(|folder| scratch.result(folder, "x", 1));
    assert_eq!(all["targets"], some["targets"]);
    assert!(
        (380.0..600.0).contains(&number(&some["nontargets"])),
        "{some}"
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_protocol_of_a_thousand_million_trials_is_counted_in_little_memory_and_refused() {
    let scratch = Scratch::new();
    let (mut manifest, mut vectors) = (String::from("side\tspeaker\n"), String::new());
    for side in 0..50_000 {
        writeln!(manifest, "s{side}\tp{}", side / 5).unwrap();
        writeln!(vectors, "s{side} [ {side} 1 ]").unwrap();
    }
    scratch.write("manifest.tsv", manifest);
    scratch.write("all.ark", vectors);
    scratch.write(
        "e.toml",
        "streams.v.vectors = 'all.ark'\nsystems.x.stream = 'v'",
    );
    let check = "ulimit -v 2000000; phonoprint check e.toml --threads 2";
    scratch.shell(check);
    let message = scratch.shell(&format!(
        "{check} --set protocol.max_nontargets=0 2>&1 || test $? = 1"
    ));
    // Each of 50,000 models meets the 24,995 sides of others in its fold.
    assert!(
        message.contains("1249750000 non-target") && message.contains("400000000"),
        "{message}"
    );
}

#[test]
fn a_vector_with_a_huge_index_is_refused_by_its_limit() {
    let scratch = corpus("x = { stream = 'vector' }");
    scratch.write("vector/s0-0.ark", "0 1:0.5 90000000:1\n");
    scratch.fails("run e.toml --out out", &["s0-0.ark", "16777216"]);
}

#[test]
fn trimming_takes_features_before_decoded_audio_and_the_longest_unused_first() {
    let scratch = Scratch::new();
    let cache = Cache::at(scratch.path("cache"));
    let entries = [
        (CacheKind::Decoded, "heard"),
        (CacheKind::Extracted, "used"),
        (CacheKind::Extracted, "unused"),
    ];
    let path = |(kind, name): (CacheKind, &str)| {
        let key = Digest::of(name).to_string();
        scratch.path(&format!("cache/{}/{}/{key}", kind.name(), &key[..2]))
    };
    for (age, (kind, name)) in (1..=3).rev().zip(entries) {
        cache.put(kind, Digest::of(name), &[0; 968]).unwrap();
        let file = std::fs::File::open(path((kind, name))).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(age * 1000))
            .unwrap();
    }
    cache.get(CacheKind::Extracted, Digest::of("used")).unwrap();
    for (size, kept) in [
        ("3kB", [true; 3]),
        ("2999B", [true, true, false]),
        ("1.5KB", [true, false, false]),
    ] {
        scratch.run(&format!("cache trim --cache-size {size}"));
        assert_eq!(entries.map(|entry| path(entry).exists()), kept, "{size}");
    }
    assert!(scratch.run("cache trim").contains("removed: 0 entries"));
    scratch.fails("cache trim --cache-size 20", &["unit"]);
}

#[test]
fn a_run_leaves_the_cache_within_its_size() {
    let scratch = corpus("x = { stream = 'heard' }");
    scratch.run("run e.toml --out out --cache-size 20KB");
    let usage = Cache::at(scratch.path("cache"))
        .usage(CacheKind::Extracted)
        .unwrap();
    assert!((1..=20_000).contains(&usage.bytes), "{usage:?}");
}

#[test]
fn listing_reads_no_system_and_finds_damage_that_a_verdict_does_not_touch() {
    let scratch = store();
    let flip = |path: &std::path::Path| {
        let mut bytes = std::fs::read(path).unwrap();
        let near_the_end = bytes.len() - 100;
        bytes[near_the_end] ^= 1;
        std::fs::write(path, bytes).unwrap();
    };
    let verify = "verify store s0 heard/s0-3.ctm";
    let (verdict, listing) = (scratch.json(verify), scratch.run("list store"));
    let system = scratch.path("store/population.bin");
    flip(&system);
    assert_eq!(scratch.run("list store"), listing);
    scratch.fails(verify, &["population.bin", "damaged"]);
    flip(&system);
    let whole = std::fs::read(&system).unwrap();
    std::fs::write(&system, &whole[..whole.len() - 1]).unwrap();
    scratch.fails("list store", &["population.bin", "damaged"]);
    std::fs::write(&system, whole).unwrap();

    flip(
        &std::fs::read_dir(scratch.path("store/speakers"))
            .unwrap()
            .next()
            .unwrap()
            .unwrap()
            .path(),
    );
    assert_eq!(scratch.json(verify), verdict);
    assert!(scratch.run_logged("list store").1.contains("damaged"));
    scratch.fails("enrol store s0 heard/s0-2.ctm", &["damaged"]);
}

#[test]
fn a_store_of_low_rank_verifies_as_it_runs_and_its_explanation_adds_up() {
    let scratch = corpus("x = { stream = 'heard', rank = 8 }\nexact = { stream = 'heard' }");
    scratch.run("run e.toml --out out");
    scratch.run("train e.toml --system x --exclude-fold 1 --out store");
    scratch.run("enrol store s0 heard/s0-0.ctm");
    let trial = ("s0-0".into(), "s4-2".into());
    let [expected, exact] =
        ["x", "exact"].map(|system| scratch.scores(&format!("out/scores/{system}.1.tsv"))[&trial]);
    let score = number(&scratch.json("verify store s0 heard/s4-2.ctm")["score"]);
    assert!(
        (score - expected).abs() < 1e-6 && expected != exact,
        "{score} against {expected}"
    );
    let explanation = scratch.json("explain store s0 heard/s4-2.ctm --top 0");
    assert!(
        (number(&explanation["remainder"]) + number(&explanation["offset"]) - score).abs() < 1e-9
    );
}
