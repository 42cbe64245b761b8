//! `adapt` and `compare --references`.

use serde_json::Value;

use crate::corpus::{corpus, write_side};
use crate::scratch::{Scratch, number};

/// A store of `system`, the sides `known` and `questioned` of one new speaker, and the sides `r0` to `r11` of others.
fn trained(systems: &str) -> Scratch {
    let scratch = corpus(systems);
    scratch.run("train e.toml --system x --out store");
    write_side(&scratch, "known", 50, 1);
    write_side(&scratch, "questioned", 50, 2);
    (0..12).for_each(|at| write_side(&scratch, &format!("r{at}"), 60 + at, 10 + at as u64));
    scratch
}

fn json(scratch: &Scratch, script: &str) -> Value {
    serde_json::from_str(&scratch.shell(&format!("{script} --json"))).unwrap()
}

#[test]
fn lattices_get_a_ratio_only_with_references_or_a_statement_that_the_report_prints() {
    let scratch = trained("x = { stream = 'lattice' }");
    let compare =
        "phonoprint compare store --known lattice/known.slf --questioned lattice/questioned.slf";
    let bare = json(&scratch, &format!("! {compare}"));
    assert!(bare["llr"].is_null());
    let hint = scratch.shell(&format!("! {compare} 2>&1"));
    assert!(
        hint.contains("--references PATH, or --same-conditions"),
        "{hint}"
    );
    let stated = json(
        &scratch,
        &format!("{compare} --same-conditions --report stated.html"),
    );
    assert_eq!(stated["score"], bare["score"]);
    assert!(
        scratch
            .read("stated.html")
            .contains("The user states that the samples")
    );

    // Files, a folder of files and a folder of subfolders are the same references.
    scratch.shell(
        "mkdir flat nested; touch flat/.DS_Store flat/Thumbs.db flat/README.md
         for f in lattice/r*.slf; do cp $f flat; d=nested/$(basename $f .slf); mkdir $d; cp $f $d/a.slf; done",
    );
    let llrs = ["lattice/r*.slf", "flat", "nested/"]
        .map(|paths| number(&json(&scratch, &format!("{compare} --references {paths}"))["llr"]));
    assert!(
        llrs.iter().all(|llr| (llr - llrs[0]).abs() < 1e-9),
        "{llrs:?}"
    );
    scratch.shell("mv flat/r0.slf 'flat/<b>.slf'");
    scratch.shell(&format!("{compare} --references flat --report case.html"));
    let report = scratch.read("case.html");
    assert!(
        report.contains("these 12 strangers got ratios of at most")
            && report.contains("&lt;b&gt;.slf")
    );
    assert!(report.contains("both samples unaltered") && !report.contains("model = "));
    assert!(report.contains(&scratch.shell("sha256sum flat/r1.slf")[..64]));

    scratch.run("enrol store ann lattice/known.slf");
    let hint = scratch.shell("! phonoprint verify store ann lattice/questioned.slf 2>&1");
    assert!(
        hint.contains("--same-conditions, or `phonoprint adapt"),
        "{hint}"
    );
    assert_eq!(
        scratch.json("adapt store --references nested --out new")["speakers"],
        1
    );
    let verdict = json(
        &scratch,
        "phonoprint verify new ann lattice/questioned.slf --p-target 0.99",
    );
    assert!((number(&verdict["llr"]) - llrs[0]).abs() < 1e-9);
    scratch.fails("adapt store --references absent --out other", &["absent"]);
    scratch.write("flat/notes.slf", "these are my references");
    scratch.fails(
        "adapt store --references flat --out other",
        &["reference \"notes.slf\""],
    );
    assert!(!scratch.path("other").exists());
}

#[test]
fn a_references_files_go_to_the_streams_that_read_their_kind() {
    let scratch =
        trained("a = { stream = 'lattice' }\nb = { stream = 'text' }\nx = { fuse = ['a', 'b'] }");
    scratch.shell("mkdir others; cp lattice/r*.slf text/r*.txt others");
    let adapted = scratch.json("adapt store --references others --out new");
    assert_eq!(adapted["references"].as_array().unwrap().len(), 12);
    scratch.shell("rm others/r3.txt");
    scratch.fails(
        "adapt store --references others --out other",
        &["r3", "no file for stream \"text\""],
    );
}

#[test]
fn two_recordings_alone_are_described() {
    let scratch = Scratch::new();
    scratch.shell("sox -n -r 16000 a.wav synth 3 pinknoise vol 0.3; sox -n -r 8000 b.wav synth 2 pinknoise vol 0.3");
    let compare = "compare --known a.wav --questioned b.wav";
    let described = scratch.json(compare);
    assert!(described["llr"].is_null() && described.get("score").is_none());
    assert_eq!(
        [0, 1].map(|at| number(&described["samples"][at]["seconds"]).round()),
        [3.0, 2.0]
    );
    assert!(scratch.run(compare).contains("--references FOLDER"));
    scratch.fails(&format!("{compare} --report case.html"), &["--references"]);
    assert!(!scratch.shell("ls -A").contains("phonoprint"));
}
