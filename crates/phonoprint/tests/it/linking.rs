//! Many samples at once: `link`, and `compare` with several questioned files.

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use serde_json::{Value, json};

use crate::scratch::{Scratch, number};

/// A store of vectors, and three sides each of the new speakers `a` and `b`.
fn with_two_speakers() -> Scratch {
    let (scratch, random) = (Scratch::new(), &mut StdRng::seed_from_u64(1));
    let mut manifest = String::from("side\tspeaker\tsession\n");
    for speaker in (0..60)
        .map(|at| format!("s{at}-"))
        .chain(["a".into(), "b".into()])
    {
        let voice = Vec::from_iter((0..24).map(|_| random.random_range(-1.0..1.0)));
        for side in (0..3).map(|at| format!("{speaker}{at}")) {
            let values = voice
                .iter()
                .map(|own: &f64| format!("{} ", own + random.random_range(-0.7..0.7)));
            scratch.write(
                &format!("{side}.ark"),
                format!("{side} [ {}]\n", String::from_iter(values)),
            );
            if speaker.starts_with('s') {
                manifest += &format!("{side}\t{speaker}\t{side}\n");
            }
        }
    }
    scratch.write("manifest.tsv", manifest);
    scratch.write(
        "e.toml",
        "streams.v.vectors = '{side}.ark'\nsystems.x.stream = 'v'",
    );
    scratch.run("train e.toml --out store");
    scratch
}

const FILES: &str = "a0.ark b0.ark a1.ark b1.ark a2.ark b2.ark";

#[test]
fn each_speakers_files_form_a_group_and_a_pair_has_the_ratio_of_compare() {
    let scratch = with_two_speakers();
    scratch.fails(&format!("link store {FILES}"), &["--same-conditions"]);
    scratch.write("<b>.ark", "not a vector");
    let linked = scratch.json(&format!(
        "link store {FILES} <b>.ark --same-conditions --report links.html"
    ));
    let group = |name: &str| Value::from_iter((0..3).map(|side| format!("{name}{side}.ark")));
    assert_eq!(
        linked["groups"],
        json!([group("a"), group("b"), ["<b>.ark"]])
    );
    assert_eq!(linked["refused"][0]["file"], "<b>.ark");
    assert_eq!(linked["pairs"].as_array().unwrap().len(), 21);
    let page = scratch.read("links.html");
    assert!(page.contains("&lt;b&gt;.ark") && !page.contains("<b>.ark"));

    let compared = [("a0", "b0"), ("b0", "a0")].map(|(known, questioned)| {
        scratch.json(&format!(
            "compare store --known {known}.ark --questioned {questioned}.ark"
        ))
    });
    let pair = &linked["pairs"][0];
    assert!(compared.iter().any(|own| {
        ["score", "llr"]
            .iter()
            .all(|key| (number(&own[key]) - number(&pair[key])).abs() < 1e-6)
    }));
    scratch.fails("link store a0.ark a0.ark --same-conditions", &["twice"]);
}

#[test]
fn each_questioned_file_gets_its_own_result_unless_they_are_one_sample() {
    let scratch = with_two_speakers();
    let compare = "compare store --known a0.ark --questioned";
    let each = scratch.json(&format!("{compare} a1.ark b1.ark --report case.html"));
    for (at, file) in ["a1.ark", "b1.ark"].into_iter().enumerate() {
        assert_eq!(each[at]["case"], file);
        assert_eq!(
            each[at]["score"],
            scratch.json(&format!("{compare} {file}"))["score"]
        );
        assert!(
            scratch
                .read(&format!("case-{}.html", at + 1))
                .contains(file)
        );
    }
    let pooled = scratch.json(&format!("{compare} a1.ark a2.ark --one-sample"));
    assert_eq!(pooled["inputs"].as_array().unwrap().len(), 3);
    scratch.fails(
        &format!("{compare} a1.ark a0.ark"),
        &["1 of the 2", "--one-sample"],
    );
}

#[test]
fn compare_prints_a_decision_only_with_a_prior() {
    let scratch = with_two_speakers();
    let compare = "compare store --known a0.ark --questioned b1.ark";
    assert!(!scratch.run(compare).contains("reject"));
    assert!(
        scratch
            .run(&format!("{compare} --p-target 0.5"))
            .contains("reject")
    );
    assert_eq!(scratch.json(compare)["accept"], false);
}
