//! What a store holds, and that the stores of earlier releases open.
//!
//! The fixtures were written by the first release, and are never written again.

use serde_json::Value;

use crate::scratch::{Scratch, number, repository};

fn version_1() -> Scratch {
    let scratch = Scratch::new();
    let fixture = repository().join("crates/phonoprint/tests/store-v1");
    scratch.shell(&format!("cp -R '{}/.' .", fixture.display()));
    scratch
}

#[track_caller]
fn assert_same_verdict(found: &Value, expected: &str, within: f64) {
    let expected: Value = serde_json::from_str(expected).unwrap();
    for key in ["score", "llr"] {
        let difference = number(&found[key]) - number(&expected[key]);
        assert!(difference.abs() < within, "{found} against {expected}");
    }
    for key in ["group", "enrol_sides", "llr_bounds"] {
        assert_eq!(found[key], expected[key]);
    }
    let mut notes = found["notes"].as_array().unwrap().clone();
    let advice = notes
        .iter()
        .position(|note| note.to_string().contains("Train it again"));
    notes.remove(advice.expect("it cannot check conditions, and says so"));
    // The others are on the bounds, in this release's words.
    assert_eq!(notes.len(), expected["notes"].as_array().unwrap().len());
    assert!(found["llr_interval"].is_null());
}

fn files(side: &str) -> String {
    format!(
        "lattice={side}.slf heard={side}.ctm aligned={side}.aligned.ctm text={side}.txt \
         vector={side}.ark"
    )
}

#[test]
fn a_version_1_store_opens_whole() {
    let scratch = version_1();
    let found = scratch.json(&format!("verify store alice {}", files("test")));
    // Sums round differently on another processor.
    assert_same_verdict(&found, &scratch.read("verdict.json"), 1e-4);
    for (side, cause) in [
        ("enrolled", "already enrolled"),
        ("background", "background"),
    ] {
        for (known, new) in files(side).split(' ').zip(files("test").split(' ')) {
            let mixed = files("test").replace(new, known);
            scratch.fails(&format!("verify store alice {mixed}"), &[cause]);
        }
    }
    assert!(scratch.read("store/store.json").contains("\"version\": 1"));
}

#[test]
fn a_version_1_store_reports_that_it_has_no_validation() {
    let scratch = version_1();
    let (known, questioned) = (files("enrolled"), files("test"));
    let case = scratch.json(&format!(
        "compare store --known {known} --questioned {questioned} --report case.html"
    ));
    assert!(case["validation"].is_null() && case["inputs"].as_array().unwrap().len() == 10);
    assert!(
        scratch
            .read("case.html")
            .contains("This ratio has no validation")
    );
    scratch.fails("validate store", &["train it again"]);
}

#[test]
fn a_version_1_store_takes_new_sides_and_keeps_the_old() {
    let scratch = version_1();
    let before = scratch.json(&format!("verify store alice {}", files("test")));
    scratch.run(&format!("enrol store bob {}", files("test")));
    assert!(scratch.read("store/store.json").contains("\"version\": 2"));
    assert_eq!(
        scratch.json(&format!("verify store alice {}", files("test"))),
        before
    );
    scratch.run("remove store bob");
    assert_eq!(
        scratch.json(&format!("enrol store alice {}", files("test")))["sides"],
        3
    );
    scratch.fails(
        &format!("verify store alice {}", files("enrolled")),
        &["already enrolled"],
    );
}

#[cfg(unix)]
#[test]
fn a_version_1_store_of_acoustic_systems_gives_its_scores() {
    let scratch = version_1();
    let start = "cd acoustic; export PATH=$PWD:$PATH; phonoprint";
    let refusal = scratch.shell(&format!("{start} verify store alice test.wav 2>&1 || :"));
    let token = refusal.split_once("by its token ").expect(&refusal).1;
    let phonoprint = format!("export PHONOPRINT_ALLOW_COMMAND={}; {start}", &token[..32]);
    let found = scratch.shell(&format!("{phonoprint} verify store alice test.wav --json"));
    let expected = scratch.read("acoustic/verdict.json");
    assert_same_verdict(&serde_json::from_str(&found).unwrap(), &expected, 1e-4);
    for (file, cause) in [
        ("enrolled", "already enrolled"),
        ("background", "background"),
    ] {
        let refusal = scratch.shell(&format!(
            "{phonoprint} verify store alice {file}.wav 2>&1 || :"
        ));
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[cfg(unix)]
#[test]
fn a_store_names_no_path_of_its_machine_and_carries_its_recogniser() {
    use crate::store_safeguards::{allowing, tones};

    let scratch = tones();
    let root = scratch.path("corpus").canonicalize().unwrap();
    let root = root.to_str().unwrap();
    scratch.write(
        "corpus/e.toml",
        format!(
            "streams.s = {{ audio = '{root}/{{side}}.wav', format = 'ctm', command = \
             ['{root}/tools/phones.sh', '{{audio}}'] }}
             systems.x = {{ stream = 's', alpha = 0.5, orders = 1 }}"
        ),
    );
    scratch.run("run corpus/e.toml --out out");
    let train = "train corpus/e.toml --exclude-fold 1 --out store";
    scratch.fails(train, &["copied into the store", "depends_on"]);
    scratch.run(&format!(
        "{train} --set streams.s.depends_on=tools/inventory"
    ));
    let allowed = allowing(&scratch, "store");
    scratch.run(&format!("enrol store s0 {root}/0.wav {allowed}"));
    scratch.shell(&format!("! grep -r '{root}' store"));

    scratch.shell("mv corpus/1.wav .; rm -r corpus cache; mv store moved");
    let verdict = scratch.json(&format!("verify moved s0 1.wav {allowed}"));
    let expected = scratch.scores("out/scores/x.1.tsv")[&("0".into(), "1".into())];
    assert!((number(&verdict["score"]) - expected).abs() < 1e-6);
}
