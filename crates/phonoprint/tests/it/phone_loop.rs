//! The built-in recogniser, as users meet it.

use crate::audio::recordings;
use crate::scratch::{Scratch, number};

#[test]
#[ignore = "needs Sphinx's US English model and espeak-ng"]
fn recordings_need_no_program_and_give_the_same_bytes_on_any_threads() {
    let scratch = recordings();
    scratch.run("init data");
    for threads in [1, 3] {
        let run =
            format!("run data/experiment.toml --no-cache --threads {threads} --out {threads}");
        assert!(
            scratch
                .command(&run)
                .env("PATH", "")
                .output()
                .unwrap()
                .status
                .success()
        );
    }
    for file in ["scores/audio.1.tsv", "scores/traits.2.tsv"] {
        assert_eq!(
            scratch.read(&format!("1/{file}")),
            scratch.read(&format!("3/{file}"))
        );
    }
    scratch.fails(
        "check data/experiment.toml --set systems.audio.orders=5",
        &["order 5", "tokenizer = \"pocketsphinx\""],
    );
}

#[test]
#[ignore = "needs Sphinx's US English model and espeak-ng"]
fn a_score_of_traits_is_split_by_phone() {
    let scratch = recordings();
    scratch.run("init data");
    scratch.shell("cp -r /usr/share/pocketsphinx/model/en-us/en-us data/own");
    let train =
        "train data/experiment.toml --system traits --set streams.traits.model=own --out store";
    assert!(scratch.run(train).contains("traits"));
    scratch.shell("rm -r data/own");
    scratch.run("enrol store new new/0.wav");
    let explained = scratch.json("explain store new new/2.wav --all");
    let rows = ["for", "against"].map(|list| explained[list].as_array().unwrap().clone());
    let rows = rows.concat();
    let sum = |field: &str| rows.iter().map(|row| number(&row[field])).sum::<f64>();
    assert_eq!(rows.len(), 39);
    let (score, offset) = (number(&explained["score"]), number(&explained["offset"]));
    assert!((sum("contribution") + offset - score).abs() < 1e-6);
    assert!(sum("contribution") > 0.5 * score && (sum("test_rate") - 1.0).abs() < 1e-4);
    assert!(explained["notes"].to_string().contains("acoustic evidence"));
    let verdict = scratch.json("verify store new new/2.wav");
    assert_eq!(verdict["score"], explained["score"]);
}

#[test]
#[ignore = "needs pocketsphinx and espeak-ng"]
fn lattices_of_one_recogniser_get_no_ratio_from_a_store_of_another() {
    let scratch = recordings();
    scratch.run("init data");
    scratch.run("tokenize new/0.wav new/1.wav --out loop");
    scratch.run("tokenize new/0.wav new/1.wav --tokenizer pocketsphinx --out sphinx");
    let train = "train data/experiment.toml --system audio";
    scratch.run(&format!("{train} --out of-loop"));
    scratch.run(&format!(
        "{train} --set streams.audio.tokenizer=pocketsphinx --out of-sphinx"
    ));
    let compare = |store: &str, folder: &str| {
        format!("compare {store} --known {folder}/0.slf --questioned {folder}/1.slf")
    };
    scratch.run(&compare("of-sphinx", "sphinx"));
    scratch.fails(&compare("of-sphinx", "loop"), &["from the phone loop"]);
    scratch.fails(&compare("of-loop", "loop"), &["give the recording itself"]);
}

#[test]
#[ignore = "needs Sphinx's US English model and espeak-ng"]
fn speech_cut_into_single_words_gets_no_ratio_from_counts() {
    let scratch = recordings();
    scratch.run("init data");
    scratch.run("train data/experiment.toml --system audio --out store");
    scratch.run("enrol store new new/0.wav");
    let word = |index: u32| {
        let start = f64::from(index) * 0.4;
        format!("{start:.2} {:.2}\n", start + 0.39)
    };
    scratch.write("words", String::from_iter((0..12).map(word)));
    scratch.write("turn", "0 4.5\n");
    scratch.run("verify store new new/2.wav --segments turn");
    scratch.fails(
        "verify store new new/2.wav --segments words",
        &["whole turns"],
    );
}

#[test]
fn a_folder_that_is_no_model_is_named() {
    let scratch = Scratch::new();
    scratch.write("model/README", "");
    scratch.write("a.wav", phonoprint_audio::float_wav(&[0.5, -0.5], 16_000));
    scratch.fails(
        "tokenize a.wav --model model --out out",
        &["mdef", "Sphinx acoustic model"],
    );
}
