//! Training a store, and the answers that it gives.

use serde_json::Value;

use crate::corpus::{EVERY_KIND, corpus, every_kind};
use crate::scratch::{Scratch, number};

/// A store of the default recipe, trained on fold 2, with `s0` enrolled on two sides.
pub fn store() -> Scratch {
    let scratch = corpus("x = { stream = 'heard' }");
    scratch.run("train e.toml --exclude-fold 1 --out store");
    (0..2).for_each(|side| {
        drop(scratch.run(&format!("enrol store s0 heard/s0-{side}.ctm --group F")))
    });
    scratch
}

fn files(system: &str, side: &str) -> String {
    let streams: &[&str] = match system {
        "default" | "llr" | "svm" => &["lattice"],
        "vectors" | "rbf" | "polynomial" => &["vector"],
        "pronunciation" => &["heard", "aligned"],
        "durations" | "tree" | "plda" | "calibrated" => &["heard"],
        "ratios" => &["heard", "text"],
        "sets" => &["text", "vector"],
        "given" => &["text", "lattice"],
        "fused" => &["lattice", "heard", "aligned"],
        _ => &["text"],
    };
    let ending = |stream| {
        [("lattice", "slf"), ("vector", "ark"), ("text", "txt")]
            .iter()
            .find(|entry| entry.0 == stream)
            .map_or("ctm", |entry| entry.1)
    };
    streams
        .iter()
        .map(|&stream| format!("{stream}={stream}/{side}.{} ", ending(stream)))
        .collect()
}

fn rows(explanation: &Value) -> impl Iterator<Item = &Value> {
    ["for", "against"]
        .into_iter()
        .flat_map(|list| explanation[list].as_array().unwrap())
}

#[test]
fn every_kind_of_system_verifies_as_it_runs_and_linear_ones_add_up() {
    let scratch = corpus(EVERY_KIND);
    // A store's calibrator always takes the place of a learned fusion's weights.
    scratch.run("run e.toml --set systems.fused.calibrate=true --out out");
    for system in every_kind() {
        scratch.run(&format!(
            "train e.toml --system {system} --exclude-fold 1 --out trained"
        ));
        std::fs::rename(
            scratch.path("trained"),
            scratch.path(&format!("{system}.store")),
        )
        .unwrap();
        for size in [1, 2] {
            scratch.run(&format!(
                "enrol {system}.store s0 {} --group f",
                files(system, &format!("s0-{}", size - 1))
            ));
            let claim = format!("{system}.store s0 {}", files(system, "s4-2"));
            let score = number(&scratch.json(&format!("verify {claim}"))["score"]);
            let expected = scratch.scores(&format!("out/scores/{system}.{size}.tsv"))
                [&("s0-0".into(), "s4-2".into())];
            assert!(
                (score - expected).abs() < 1e-6,
                "{system}, {size} sides: {score} against {expected}"
            );

            let explanation = scratch.json(&format!("explain {claim} --all"));
            let sum: f64 = rows(&explanation)
                .map(|row| number(&row["contribution"]))
                .sum::<f64>()
                + number(&explanation["remainder"]);
            let kinds = explanation["evidence"]["kinds"].as_array().unwrap().iter();
            let of_kinds: f64 = kinds.map(|kind| number(&kind["contribution"])).sum();
            assert!((sum - of_kinds).abs() < 1e-9, "{system}");
            assert!(
                (sum + number(&explanation["offset"]) - score).abs() < 1e-9 && sum != 0.0,
                "{system}"
            );
            if system == "symmetric" {
                assert!(
                    number(&explanation["offset"]).abs() < 1e-9,
                    "{system} has no offset"
                );
            }
        }
    }
}

#[test]
fn contributions_follow_the_test_and_the_offset_does_not() {
    let scratch = corpus("x = { stream = 'heard', model = 'svm', orders = 1 }");
    scratch.run("train e.toml --exclude-fold 1 --out store");
    scratch.run("enrol store s0 heard/s0-0.ctm");
    let [first, second] = ["s0-1", "s2-0"]
        .map(|side| scratch.json(&format!("explain store s0 heard/{side}.ctm --all")));
    assert!((number(&first["offset"]) - number(&second["offset"])).abs() < 1e-5);

    let row = rows(&first).find(|row| row["ngram"] == "k").unwrap();
    let ctm = scratch.read("heard/s0-1.ctm");
    let spoken: Vec<String> = ctm
        .lines()
        .filter(|line| line.ends_with(" k"))
        .map(|line| line.split(' ').take(3).collect::<Vec<_>>().join(" "))
        .collect();
    let placed = row["occurrences"].as_array().unwrap().iter().map(|place| {
        format!(
            "{} 1 {:.2}",
            place["utterance"].as_str().unwrap(),
            number(&place["start"])
        )
    });
    assert_eq!(placed.collect::<Vec<_>>(), spoken);
    assert!((number(&row["test_rate"]) - spoken.len() as f64 / 168.0).abs() < 1e-6);
}

#[test]
fn decisions_follow_the_ratio_the_prior_and_the_costs() {
    let scratch = store();
    let verdict = scratch.json("verify store s0 heard/s0-2.ctm --p-target 0.2 --c-miss 1 --c-fa 2");
    let llr = number(&verdict["llr"]);
    assert!(
        (number(&verdict["threshold"]) - 8.0_f64.ln()).abs() < 1e-12
            && verdict["accept"] == (llr >= 8.0_f64.ln())
    );
    assert!(
        llr <= number(&verdict["llr_bounds"][1])
            && verdict["verbal"].is_string()
            && verdict["group"] == "f"
    );
    assert_eq!(
        scratch.json("verify store s0 heard/s0-2.ctm --p-target 0.999")["accept"],
        true
    );

    let before = scratch.run("list store");
    let case = scratch.json(
        "compare store --known heard/s0-0.ctm --known heard/s0-1.ctm --questioned heard/s0-2.ctm --group f",
    );
    assert_eq!(
        (&case["score"], &case["llr"]),
        (&verdict["score"], &verdict["llr"])
    );
    assert_eq!(scratch.run("list store"), before);

    scratch.run("enrol store s2 heard/s2-0.ctm");
    let found = scratch.json("identify store heard/s0-2.ctm --p-target 0.99");
    assert_eq!(found["speaker"], found["ranking"][0]["speaker"]);
    assert!(
        found["ranking"]
            .as_array()
            .unwrap()
            .iter()
            .any(|candidate| (number(&candidate["llr"]) - llr).abs() < 1e-9)
    );
    assert!(
        scratch
            .run("identify store heard/s0-2.ctm --p-target 0.001")
            .contains("none of them")
    );
    scratch.run("remove store s0");
    scratch.fails("verify store s0 heard/s0-2.ctm", &["no speaker \"s0\""]);
}

#[test]
fn without_sessions_there_is_a_caveat_and_no_verbal_scale() {
    let scratch = corpus("x = { stream = 'heard' }");
    scratch.write(
        "manifest.tsv",
        scratch.read("manifest.tsv").replacen("session", "other", 1),
    );
    scratch.run("train e.toml --exclude-fold 1 --out store");
    let verdict = scratch.json("compare store --known heard/s0-0.ctm --questioned heard/s0-1.ctm");
    assert!(verdict["verbal"].is_null() && verdict["notes"].to_string().contains("overstated"));
}

#[test]
fn material_that_cannot_be_judged_is_refused() {
    let scratch = store();
    let [background, enrolled, new] =
        ["s1-0", "s0-0", "s0-2"].map(|side| scratch.read(&format!("heard/{side}.ctm")));
    let one_utterance = |ctm: &str| {
        ctm.lines()
            .take(40)
            .map(|line| line.replace("u0", "renamed") + "\r\n")
            .collect::<String>()
    };
    for (content, cause) in [
        (new.clone() + &one_utterance(&background), "background"),
        (one_utterance(&enrolled), "already enrolled"),
        (
            enrolled
                .lines()
                .skip(3)
                .take(150)
                .collect::<Vec<_>>()
                .join("\n"),
            "already enrolled",
        ),
        (
            new.lines().take(5).collect::<Vec<_>>().join("\n"),
            "too little speech",
        ),
        (new.to_uppercase(), "unknown to this store"),
    ] {
        scratch.write("case.ctm", content);
        for command in [
            "verify store s0",
            "enrol store s0",
            "explain store s0",
            "identify store",
            "compare store --known heard/s0-0.ctm --questioned",
        ] {
            scratch.fails(&format!("{command} case.ctm"), &["refused", cause]);
        }
    }
    scratch.fails(
        "enrol store s0 heard/s0-2.ctm --group m",
        &["in the group \"f\""],
    );
    scratch.fails(
        "enrol store s2 heard/s2-0.ctm --group child",
        &["no group \"child\""],
    );
    scratch.fails("train e.toml --out store", &["exists already"]);
}

#[test]
fn names_stay_text_and_never_become_paths() {
    let scratch = store();
    for (name, side) in [("<script>", 0), ("=1+1", 2), ("../../escape", 3)] {
        scratch.run(&format!("enrol store {name} heard/s2-{side}.ctm"));
        let page = scratch.run(&format!("explain store {name} heard/s2-1.ctm --all --html"));
        assert!(!page.contains("<script") && page.contains("&lt;script&gt;"));
        assert_eq!(
            scratch.json(&format!("verify store {name} heard/s2-1.ctm"))["speaker"],
            name
        );
    }
    assert!(scratch.run("list store").contains("\n'=1+1\t1") && !scratch.path("escape").exists());
    assert_eq!(
        std::fs::read_dir(scratch.path("store/speakers"))
            .unwrap()
            .count(),
        4
    );

    let renamed = |row: &str| {
        format!(
            "{}\t{}\n",
            row.replace("\tf\t", "\t<script>\t")
                .replace("s0-0\ts0", "=1+1\ts0"),
            row.split('\t').next().unwrap().replace("side", "file")
        )
    };
    scratch.write(
        "manifest.tsv",
        scratch
            .read("manifest.tsv")
            .lines()
            .map(renamed)
            .collect::<String>(),
    );
    scratch.run(
        "run e.toml --out out --set streams.heard.ctm=heard/{file}.ctm --set systems.'<script>'.stream=heard",
    );
    assert!(
        ["report.html", "det.svg"]
            .iter()
            .all(|name| !scratch.read(&format!("out/{name}")).contains("<script"))
    );
    let scores = scratch.read("out/scores/x.1.tsv");
    assert!(
        scores.contains("'=1+1") && !scores.split(['\t', '\n']).any(|cell| cell.starts_with('='))
    );
}

#[test]
fn a_store_reads_text_keyed_as_its_background_was() {
    let scratch = corpus("x = { stream = 'text', alpha = 0.5 }");
    for side in scratch
        .read("manifest.tsv")
        .lines()
        .skip(1)
        .filter_map(|row| row.split('\t').next())
    {
        let words = scratch.read(&format!("text/{side}.txt")).replace('\n', " ");
        scratch.write(&format!("text/{side}.txt"), format!("{side} {words}"));
        scratch.write(&format!("plain/{side}.txt"), words);
    }
    scratch.run("run e.toml --out out");
    scratch.run("train e.toml --exclude-fold 1 --out store");
    scratch.run("enrol store s0 text/s0-0.txt");
    let expected = scratch.scores("out/scores/x.1.tsv")[&("s0-0".into(), "s0-1".into())];
    for folder in ["text", "plain"] {
        assert_eq!(
            scratch.json(&format!("verify store s0 {folder}/s0-1.txt"))["score"],
            expected
        );
        scratch.fails(
            &format!("enrol store s1 {folder}/s1-0.txt"),
            &["background"],
        );
    }
    scratch.write(
        "joined.txt",
        scratch.read("plain/s0-1.txt") + &scratch.read("plain/s0-0.txt"),
    );
    scratch.fails("verify store s0 joined.txt", &["already enrolled"]);
}
