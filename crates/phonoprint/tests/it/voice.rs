//! The voice model in runs and stores, and the turns that it proposes.

use std::collections::BTreeSet;

use phonoprint_audio::float_wav;
use serde_json::Value;

use crate::scratch::{Scratch, number, shared};

/// Two sessions of one reader, and another reader of the same sex. None is in fold 1.
const KNOWN: &str = "1089-134686-1";
const QUESTIONED: &str = "1089-134691-1";
const STRANGER: &str = "1255-138279-1";

#[test]
fn a_model_that_is_missing_or_is_another_file_is_named_before_any_work() {
    let scratch = Scratch::new();
    let sides = (0..8).map(|side| format!("{side}\ts{}\n", side / 2));
    scratch.write(
        "manifest.tsv",
        format!("side\tspeaker\n{}", String::from_iter(sides)),
    );
    for side in 0..8 {
        scratch.write(&format!("{side}.wav"), float_wav(&[0.0; 8000], 8000));
    }
    scratch.write(
        "e.toml",
        "protocol = { enrol_sides = 1, folds = 2 }
         streams.s = { audio = '{side}.wav', features = 'voice', model = 'voice.espdl' }
         systems.x = { stream = 's' }",
    );
    scratch.fails(
        "check e.toml",
        &["voice.espdl", "name a copy of the voice model"],
    );
    scratch.write("voice.espdl", "EDL2 of another model");
    scratch.fails("run e.toml --out out", &["voice.espdl", "SHA-256"]);
    scratch.write("voice.espdl", "other");
    scratch.fails(
        "run e.toml --out out",
        &["voice.espdl", "cannot be run as an ONNX"],
    );
}

/// A folder `data` of so many speakers, each with two sessions of noise.
fn speakers(count: u16) -> Scratch {
    let scratch = Scratch::new();
    for take in 0..2 * count {
        let samples = Vec::from_iter((0..800).map(|at| f32::from(at * (take + 1)).sin()));
        let name = format!("data/s{}/session{}/take.wav", take / 2, take % 2);
        scratch.write(&name, float_wav(&samples, 8000));
    }
    scratch
}

#[test]
fn without_the_model_init_says_so_and_fuses_the_rest() {
    let scratch = speakers(12);
    let init = scratch
        .command("init data")
        .env("PHONOPRINT_VOICE_MODEL", "absent")
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&[init.stdout, init.stderr].concat()).into_owned();
    assert!(
        init.status.success() && said.contains("no voice stream"),
        "{said}"
    );
    let config = scratch.read("data/experiment.toml");
    assert!(config.contains(r#"fuse = ["audio", "traits"]"#) && !config.contains("streams.voice"));
}

#[test]
#[ignore = "needs PHONOPRINT_SHARED"]
fn init_writes_the_voice_and_fuses_it_where_there_are_speakers_enough() {
    for (count, is_fused) in [(12, true), (11, false)] {
        let scratch = speakers(count);
        scratch.run("init data");
        let config = phonoprint::Config::read(scratch.path("data/experiment.toml")).unwrap();
        assert!(config.system(Some("voice")).is_ok());
        assert_eq!(
            config.system(None).unwrap().name,
            if is_fused { "fusion" } else { "audio" }
        );
        let text = scratch.read("data/experiment.toml");
        assert_eq!(
            text.contains(r#"fuse = ["audio", "traits", "voice"]"#),
            is_fused
        );
    }
}

#[test]
fn turns_overwrites_nothing() {
    let scratch = Scratch::new();
    scratch.write("turns.rttm", "corrected");
    scratch.fails("turns a.wav --out turns.rttm", &["exists already"]);
    scratch.fails("turns a.wav --out a.wav", &[".rttm or .TextGrid"]);
    scratch.fails("turns a.wav --speakers 0", &["from 1 to 8"]);
    assert_eq!(scratch.read("turns.rttm"), "corrected");
}

#[test]
#[ignore = "needs PHONOPRINT_SHARED"]
fn across_sessions_the_default_recipe_meets_its_target_and_is_near_a_plain_cosine() {
    let scratch = Scratch::new();
    scratch.run("run @/configs/voice.toml --set corpus.root=%/corpora/librispeech --out out");
    let [default, cosine] = ["default", "cosine"].map(|system| scratch.eer("out", system, 1));
    // The 95% interval of either rate reaches 0.4 points above it.
    assert!(
        default <= 0.012 && default <= cosine + 0.004,
        "{default} {cosine}"
    );
}

/// A config `e.toml` for the first side in each session of fold 1, and the three samples as WAV files.
fn corpus() -> Scratch {
    let scratch = Scratch::new();
    let corpus = shared().join("corpora/librispeech");
    scratch.shell(&format!(
        "ln -s '{0}/audio' .; awk 'NR == 1 || ($5 == 1 && $1 ~ /-1$/)' '{0}/manifest.tsv' > manifest.tsv
         sox audio/{KNOWN}.ogg known.wav; sox audio/{QUESTIONED}.ogg test.wav; sox audio/{STRANGER}.ogg other.wav",
        corpus.display()
    ));
    scratch.write(
        "e.toml",
        "streams.voice = { audio = 'audio/{side}.ogg', features = 'voice' }
         systems.voice = { stream = 'voice', simulate = false }",
    );
    scratch
}

#[test]
#[ignore = "needs PHONOPRINT_SHARED, sox, and PHONOPRINT_PYTHON with onnx"]
fn an_onnx_model_goes_into_its_store_and_another_is_not_taken_for_it() {
    let scratch = corpus();
    let make = |seed: u32, file: &str| {
        let script = concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/../voice-embedding/tests/onnx_peer.py"
        );
        scratch.shell(&format!(
            "\"$PHONOPRINT_PYTHON\" '{script}' make resnet {seed} {file}"
        ));
    };
    let scores = [1, 2].map(|seed| {
        make(seed, "own.onnx");
        scratch.run(&format!(
            "train e.toml --set streams.voice.model=own.onnx --out store{seed}"
        ));
        scratch.run(&format!("enrol store{seed} ann known.wav"));
        number(&scratch.json(&format!("verify store{seed} ann test.wav"))["score"])
    });
    assert!(
        (scores[0] - scores[1]).abs() > 1e-3,
        "the cache mixed up two models"
    );
    let explained = scratch.json("explain store1 ann test.wav");
    assert!((number(&explained["score"]) - scores[0]).abs() < 1e-9);
    make(2, "store1/recognisers/0/model");
    scratch.fails("verify store1 ann test.wav", &["model has changed"]);
}

#[test]
#[ignore = "needs PHONOPRINT_SHARED, sox and PocketSphinx's model"]
fn a_store_splits_its_score_by_phone_and_refuses_an_interview_until_it_has_the_turns() {
    let scratch = corpus();
    let (_, log) = scratch.run_logged("train e.toml --out store");
    // Neither colours nor the audio decoder's own log reach the user.
    assert!(!log.contains('\x1b') && !log.contains("vorbis"), "{log}");
    scratch.run("enrol store ann known.wav");
    scratch.fails("enrol store ann other.wav", &["clearly by someone else"]);
    scratch.fails(
        "compare store --known known.wav --known other.wav --questioned test.wav",
        &["clearly by someone else"],
    );
    let verify = |sample: &str| scratch.json(&format!("verify store ann {sample}"));
    let (own, strangers) = (verify("test.wav"), verify("other.wav"));
    assert!(number(&own["llr"]) > 2.0 && number(&strangers["llr"]) < -2.0);

    let explained = scratch.json("explain store ann test.wav --top 50");
    let items = ["for", "against"]
        .map(|way| explained[way].as_array().unwrap().clone())
        .concat();
    let phones = BTreeSet::from_iter(items.iter().map(|item| item["ngram"].as_str().unwrap()));
    assert!(phones.len() > 30 && phones.contains("AH"), "{phones:?}");
    let sum = |key: &str| items.iter().map(|item| number(&item[key])).sum::<f64>();
    assert!(
        (sum("contribution") + number(&explained["offset"]) - number(&own["score"])).abs() < 1e-4
    );
    assert!((sum("test_rate") - 1.0).abs() < 1e-9 && items[0]["speaker_rate"] == Value::Null);
    scratch.run("compare store --known known.wav --questioned test.wav --report case.html");
    let page = scratch.read("case.html");
    assert!(page.contains("Voice in nasals") && !page.contains("NaN"));

    scratch.shell(
        "sox test.wav a.wav trim 0 12; sox other.wav b.wav trim 0 10; sox test.wav c.wav trim 12
         sox other.wav d.wav trim 10 10; sox a.wav b.wav c.wav d.wav talk.wav",
    );
    scratch.fails(
        "verify store ann talk.wav",
        &[
            "more than one voice",
            "phonoprint turns talk.wav --out turns.rttm",
        ],
    );
    for file in ["turns.rttm", "turns.TextGrid"] {
        assert_eq!(
            scratch
                .run(&format!("turns talk.wav --out {file}"))
                .matches("speaks")
                .count(),
            2
        );
        let llr = |voice| {
            number(
                &verify(&format!(
                    "talk.wav --segments {file} --speaker-label {voice}"
                ))["llr"],
            )
        };
        assert!(llr("voice1") > 2.0 && llr("voice2") < -1.0, "{file}");
    }
    let rttm = scratch.read("turns.rttm");
    let second = rttm.lines().find(|line| line.contains("voice2")).unwrap();
    assert!(
        (second.split(' ').nth(3).unwrap().parse::<f64>().unwrap() - 12.0).abs() < 1.0,
        "{rttm}"
    );
    assert!(!scratch.run("turns test.wav").contains("voice2"));
    assert!(
        scratch
            .run("turns test.wav --speakers 2")
            .contains("voice2")
    );
}
