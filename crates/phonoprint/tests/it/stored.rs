//! What a store holds, and that the stores of earlier releases open.
//!
//! Each fixture was written by the release of its version, with the answers that this gave, and is never
//! written again.

use serde_json::Value;

use crate::scratch::{Scratch, number, repository};

fn fixture(version: u32) -> Scratch {
    let scratch = Scratch::new();
    let fixture = repository().join(format!("crates/phonoprint/tests/store-v{version}"));
    scratch.shell(&format!("cp -R '{}/.' .", fixture.display()));
    scratch
}

/// Sums round differently on another processor.
const ROUNDING: f64 = 1e-4;

/// Every field of `expected` is in `found`, which may have more.
#[track_caller]
fn assert_same(found: &Value, expected: &Value, place: &str) {
    match expected {
        Value::Object(fields) => {
            for (key, own) in fields {
                assert_same(&found[key], own, &format!("{place}.{key}"));
            }
        }
        Value::Array(items) => {
            assert_eq!(found.as_array().map(Vec::len), Some(items.len()), "{place}");
            for (at, own) in items.iter().enumerate() {
                assert_same(&found[at], own, &format!("{place}[{at}]"));
            }
        }
        Value::Number(_) => {
            let (found, expected) = (number(found), number(expected));
            assert!(
                (found - expected).abs() < ROUNDING * expected.abs().max(1.0),
                "{place}: {found} against {expected}"
            );
        }
        _ => assert_eq!(found, expected, "{place}"),
    }
}

/// A store of several conditions learns its calibrator anew, so its log ratios need only be near the old
/// ones. This checks that, and takes all that follows from them out of what is `expected`.
fn take_out_ratios(found: &Value, expected: &mut Value) {
    match expected {
        Value::Object(fields) => {
            if let Some(old) = fields.remove("llr") {
                assert!(
                    (number(&found["llr"]) - number(&old)).abs() < 0.5,
                    "{found} against {old}"
                );
            }
            let follows = ["llr_", "likelihood_ratio", "posterior", "p_none", "notes"];
            fields.retain(|key, _| !follows.iter().any(|part| key.starts_with(part)));
            fields
                .iter_mut()
                .for_each(|(key, own)| take_out_ratios(&found[key], own));
        }
        Value::Array(items) => (0..)
            .zip(items)
            .for_each(|(at, own): (usize, _)| take_out_ratios(&found[at], own)),
        _ => {}
    }
}

/// What a command prints when it has a score and no ratio, which ends it with the status of an error.
fn bare_score(scratch: &Scratch, command: &str) -> Value {
    let printed = scratch.shell(&format!("{command} --json && exit 9; test $? = 1"));
    let answer: Value = serde_json::from_str(&printed).unwrap();
    assert_eq!(answer.get("llr"), Some(&Value::Null));
    assert!(
        answer["error"]
            .as_str()
            .unwrap()
            .contains("--enrolled-from")
    );
    answer["score"].clone()
}

fn recorded(scratch: &Scratch, name: &str) -> Value {
    serde_json::from_str(&scratch.read(name)).unwrap()
}

fn files(side: &str) -> String {
    format!(
        "lattice={side}.slf heard={side}.ctm aligned={side}.aligned.ctm text={side}.txt \
         vector={side}.ark"
    )
}

#[test]
fn a_version_1_store_opens_whole() {
    let scratch = fixture(1);
    let found = bare_score(
        &scratch,
        &format!("phonoprint verify store alice {}", files("test")),
    );
    assert_same(
        &found,
        &recorded(&scratch, "verdict.json")["score"],
        "score",
    );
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
fn a_version_1_store_of_words_gives_its_score_and_no_ratio_to_any_question() {
    let scratch = fixture(1);
    let (known, test) = (files("enrolled"), files("test"));
    let score = &recorded(&scratch, "verdict.json")["score"];
    let compare = format!("compare store --known {known} --questioned {test} --report case.html");
    bare_score(&scratch, &format!("phonoprint {compare}"));
    assert!(!scratch.path("case.html").exists());
    scratch.fails(
        &format!("verify store alice {test}"),
        &["the score is", "phonoprint train"],
    );
    scratch.fails("validate store", &["train it again"]);

    let identified = scratch.json(&format!("identify store {test}"));
    let explained = scratch.json(&format!("explain store alice {test}"));
    for answer in [&identified["ranking"][0], &explained] {
        assert_same(&answer["score"], score, "score");
        assert!(answer["llr"].is_null());
    }
    assert!(identified["speaker"].is_null());
    assert!(identified["notes"].to_string().contains("--enrolled-from"));
}

#[test]
fn version_2_stores_of_lattices_words_and_audio_give_their_old_answers() {
    let scratch = fixture(2);
    for (kind, ending) in [("lattices", "slf"), ("words", "txt"), ("audio", "flac")] {
        let (store, test) = (format!("{kind}/store"), format!("{kind}/test.{ending}"));
        let ask = || {
            for (answer, question) in [
                ("verify", format!("{store} alice {test} --p-target 0.5")),
                ("identify", format!("{store} {test}")),
                ("explain", format!("{store} alice {test} --top 2")),
                ("validate", store.clone()),
                ("list", store.clone()),
            ] {
                let name = format!("{kind}/{answer}.json");
                if scratch.path(&name).exists() {
                    let mut found = scratch.json(&format!("{answer} {question}"));
                    let mut expected = recorded(&scratch, &name);
                    // Stores now say what they cannot check.
                    if let Some(notes) = found.get_mut("notes").and_then(Value::as_array_mut) {
                        let is_new = |note: &str| {
                            note.starts_with("The user states")
                                || note.contains("cannot test whether")
                        };
                        notes.retain(|note| !note.as_str().is_some_and(is_new));
                    }
                    // This phrase is worded for a report's reader.
                    if let Some(Value::String(phrase)) =
                        expected.pointer_mut("/evidence/spreads_of")
                    {
                        *phrase = phrase.replace("sides", "samples");
                    }
                    if kind == "audio" {
                        take_out_ratios(&found, &mut expected);
                    }
                    assert_same(&found, &expected, &name);
                }
            }
        };
        ask();
        assert!(
            scratch
                .read(&format!("{store}/store.json"))
                .contains("\"version\": 2")
        );
        scratch.fails(
            &format!("verify {store} alice {kind}/background.{ending}"),
            &["background"],
        );
        scratch.run(&format!("enrol {store} carol {test}"));
        assert!(
            scratch
                .read(&format!("{store}/store.json"))
                .contains("\"version\": 3")
        );
        scratch.run(&format!("remove {store} carol"));
        ask();
    }
}

#[test]
fn a_version_1_store_takes_new_sides_and_keeps_the_old() {
    let scratch = fixture(1);
    let verify = format!("phonoprint verify store alice {}", files("test"));
    let before = bare_score(&scratch, &verify);
    scratch.run(&format!("enrol store bob {}", files("test")));
    assert!(scratch.read("store/store.json").contains("\"version\": 3"));
    assert_eq!(bare_score(&scratch, &verify), before);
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
    let scratch = fixture(1);
    let start = "cd acoustic; export PATH=$PWD:$PATH; phonoprint";
    let refusal = scratch.shell(&format!("{start} verify store alice test.wav 2>&1 || :"));
    let token = refusal.split_once("by its token ").expect(&refusal).1;
    let phonoprint = format!("export PHONOPRINT_ALLOW_COMMAND={}; {start}", &token[..32]);
    let found = bare_score(
        &scratch,
        &format!("{phonoprint} verify store alice test.wav"),
    );
    assert_same(
        &found,
        &recorded(&scratch, "acoustic/verdict.json")["score"],
        "score",
    );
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
