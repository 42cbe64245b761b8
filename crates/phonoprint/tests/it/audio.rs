//! From recordings to decisions.

use crate::scratch::{Scratch, number};

const SENTENCES: [&str; 4] = [
    "the small boat drifted past the old stone bridge",
    "please bring fresh water and three yellow apples",
    "we walked home together after the music stopped",
    "nobody knew why the kitchen window was open",
];

/// Eight synthetic voices, each with four recordings, in `data/`; and one more voice in `new/`.
pub fn recordings() -> Scratch {
    let scratch = Scratch::new();
    for (index, voice) in [
        "en-us+m1",
        "en-gb+f2",
        "en-gb-scotland+m3",
        "en-029+f4",
        "de+m7",
        "es+f1",
        "fr+m2",
        "it+f3",
        "pl+m4",
    ]
    .iter()
    .enumerate()
    {
        let folder = if index == 8 {
            "new".into()
        } else {
            format!("data/v{index}")
        };
        for take in 0..4 {
            let (text, speed) = (
                format!("{}. {}", SENTENCES[take], SENTENCES[(take + 1) % 4]),
                150 + 6 * take,
            );
            scratch.shell(&format!("mkdir -p {folder}; espeak-ng -v {voice} -s {speed} -w {folder}/{take}.wav '{text}'; echo '{text}' > {folder}/{take}.txt"));
        }
    }
    scratch
}

#[test]
#[ignore = "needs pocketsphinx and espeak-ng"]
fn a_folder_of_recordings_gives_error_rates_and_decisions() {
    let scratch = recordings();
    scratch.run("init data");
    let acoustic = ["cepstral", "mllr", "prosody"].map(|kind| format!("[streams.{kind}]\naudio = '{{audio}}'\nfeatures = '{kind}'\n[systems.{kind}]\nstream = '{kind}'\n"));
    let aligned = "[streams.aligned]\naudio = '{audio}'\ntokenizer = 'pocketsphinx'\ntask = 'align'\ntranscript = '{text}'\nmissing = 'skip'\n\
                   [systems.pronunciation]\nstream = 'audio'\naligned = 'aligned'\nalpha = 0.5\n";
    let sphinx = "[streams.sphinx]\naudio = '{audio}'\ntokenizer = 'pocketsphinx'\n\
                  [systems.sphinx]\nstream = 'sphinx'\n";
    let fused = "[systems.fused]\nfuse = ['audio', 'cepstral', 'mllr', 'prosody']\nweights = [1, 1, 1, 1]\n";
    scratch.write(
        "data/experiment.toml",
        scratch.read("data/experiment.toml") + &acoustic.concat() + aligned + sphinx + fused,
    );
    let run = "run data/experiment.toml --out out";
    assert!(
        scratch
            .run_logged(run)
            .1
            .contains("audio: decoding 32 of 32")
    );
    assert!(!scratch.run_logged(run).1.contains("decoding"));
    for system in [
        "audio",
        "traits",
        "sphinx",
        "cepstral",
        "mllr",
        "prosody",
        "pronunciation",
        "fused",
    ] {
        assert!(scratch.eer("out", system, 2) < 0.4, "{system}");
    }

    // Without a `fold` column, the first speaker is dealt into fold 1. A run simulates nothing.
    for system in [
        "audio", "traits", "sphinx", "cepstral", "mllr", "prosody", "fused",
    ] {
        let store = format!("{system}.store");
        scratch.run(&format!(
            "train data/experiment.toml --system {system} --exclude-fold 1 --out {store} \
             --set systems.{system}.simulate=false"
        ));
        scratch.run(&format!("enrol {store} v0 data/v0/0.wav"));
        let score = number(&scratch.json(&format!("verify {store} v0 data/v2/1.wav"))["score"]);
        let expected =
            scratch.scores(&format!("out/scores/{system}.1.tsv"))[&("v0/0".into(), "v2/1".into())];
        assert!(
            (score - expected).abs() < 1e-6,
            "{system}: {score} against {expected}"
        );
    }
    scratch.shell("espeak-ng -v en-us+f5 -w other.wav 'seven green birds were singing in the garden before the rain began to fall'");
    for system in ["audio", "traits", "sphinx", "fused"] {
        scratch.run(&format!(
            "train data/experiment.toml --system {system} --out {system}"
        ));
        (0..3).for_each(|take| drop(scratch.run(&format!("enrol {system} new new/{take}.wav"))));
        let [own, other] = ["new/3.wav", "other.wav"].map(|file| {
            scratch.json(&format!(
                "verify {system} new {file} --p-target 0.5 --c-miss 1"
            ))
        });
        assert!(
            own["accept"] == true && number(&own["score"]) > number(&other["score"]),
            "{own} {other}"
        );
        assert!(
            scratch
                .json(&format!("explain {system} new new/3.wav"))
                .to_string()
                .contains("\"start\":")
        );
        scratch.fails(
            &format!("verify {system} new data/v0/0.wav"),
            &["background"],
        );
        scratch.write("times", "0.3 4.4\n");
        scratch.fails(
            &format!("verify {system} new new/0.wav --segments times"),
            &["already enrolled"],
        );
    }
}

#[test]
#[ignore = "needs espeak-ng and sox"]
fn a_recording_of_many_pieces_survives_the_loss_of_any_cache_entry() {
    let scratch = Scratch::new();
    scratch.shell(&format!(
        "espeak-ng -w once.wav '{}'; sox -D once.wav -r 16000 long.wav repeat 9",
        SENTENCES.join(". ")
    ));
    scratch.write("m.tsv", "side\tspeaker\nlong\ta\n");
    scratch.write(
        "e.toml",
        "corpus.manifest = 'm.tsv'\nstreams.a = { audio = '{side}.wav', max_seconds = 2 }\nsystems.a.stream = 'a'",
    );
    let phones = |options: &str| {
        scratch.run(&format!(
            "tokenize long.wav --config e.toml --stream a --out out {options}"
        ));
        scratch.shell("cat out/long.ctm; rm -r out")
    };
    let expected = phones("--no-cache");
    assert!(expected.lines().count() > 500);
    assert_eq!(phones(""), expected);
    let entries = scratch.shell("find cache/decoded -type f");
    assert!(entries.lines().count() >= 3, "{entries}");
    for entry in entries.lines() {
        std::fs::remove_file(scratch.path(entry)).unwrap();
        assert_eq!(phones(""), expected, "without {entry}");
    }
}

#[test]
#[ignore = "needs pocketsphinx, espeak-ng and sox"]
fn every_container_gives_the_same_counts() {
    let scratch = Scratch::new();
    scratch.shell(&format!(
        "espeak-ng -w raw.wav '{}'; sox -D raw.wav -r 16000 a.wav; sox a.wav b.flac; sox a.wav c.sph
         sox a.wav other.wav reverse; sox -M other.wav a.wav d.wav; sox -n -r 16000 -b 16 -D silent.wav trim 0 2
         sox a.wav padded.wav pad 3 1; echo \"3 $(soxi -D a.wav | awk '{{printf \"%.6f\", $1 + 3}}')\" > times",
        SENTENCES[0]
    ));
    scratch.run("tokenize a.wav b.flac c.sph --out out --no-cache");
    scratch.run("tokenize d.wav --channel 2 --out out");
    scratch.run("tokenize padded.wav --segments times --out out");
    let counts =
        ["a", "b", "c", "d-2", "padded"].map(|name| scratch.run(&format!("count out/{name}.slf")));
    assert!(counts[0].lines().count() > 100 && counts.iter().all(|other| *other == counts[0]));
    assert!(scratch.read("out/padded.ctm").starts_with("padded 1 3."));
    scratch.fails("tokenize d.wav --out out", &["d.wav", "channel"]);
    scratch.fails("tokenize silent.wav --out out", &["silent.wav", "silent"]);
}

#[test]
fn a_missing_recogniser_is_explained() {
    let scratch = Scratch::new();
    scratch.write(
        "e.toml",
        "streams.a = { audio = 'x', tokenizer = 'pocketsphinx', program = 'no-such-program' }\nsystems.a.stream = 'a'",
    );
    scratch.fails(
        "tokenize e.toml --config e.toml --stream a --out out",
        &["apt-get install pocketsphinx"],
    );
}

#[cfg(feature = "neural")]
#[test]
#[ignore = "needs the Hugging Face hub and espeak-ng"]
fn a_neural_recogniser_gives_letters_and_scores() {
    let scratch = recordings();
    scratch.run(
        "tokenize data/v0/1.wav --tokenizer neural --model facebook/wav2vec2-base-960h --out out",
    );
    let letters: String = scratch
        .read("out/1.ctm")
        .lines()
        .filter_map(|line| line.split(' ').nth(4))
        .collect();
    assert!(letters.contains("WATER"), "{letters}");
    scratch.run("init data");
    scratch.run("run data/experiment.toml --out out --set streams.audio.tokenizer=neural --set streams.audio.model=facebook/wav2vec2-base-960h");
    assert_eq!(scratch.result("out", "audio", 1)["targets"], 96);
}

#[test]
#[cfg(unix)]
fn without_ffmpeg_a_conversion_is_offered() {
    let scratch = Scratch::new();
    scratch.write("a.wma", b"\x30\x26\xb2\x75");
    scratch.write("m.tsv", "side\tspeaker\na\tann\n");
    scratch.write(
        "e.toml",
        "[corpus]\nmanifest = 'm.tsv'\n[streams.s]\naudio = '{side}.wma'\nformat = 'ctm'\n\
         command = ['/bin/sh', '{audio}']\n[systems]\nx = { stream = 's' }\n",
    );
    let mut command = scratch.command("tokenize --config e.toml --stream s --out o a.wma");
    let said = command
        .env("PATH", scratch.path(""))
        .output()
        .unwrap()
        .stderr;
    let said = String::from_utf8_lossy(&said);
    assert!(said.contains("ffmpeg -i './a.wma'"), "{said}");
}
