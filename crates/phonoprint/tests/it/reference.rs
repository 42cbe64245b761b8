//! Real corpora and files against their reference results and the project's targets.

use std::collections::HashMap;

use crate::scratch::{Scratch, number, shared};

fn matches_reference(config: &str, reference: &str, within: f64) {
    let scratch = Scratch::new();
    scratch.run(&format!("run {config} --out out --no-cache"));
    for row in std::fs::read_to_string(shared().join(format!("corpora/{reference}.expected.tsv")))
        .unwrap()
        .lines()
        .skip(1)
    {
        let cells: Vec<&str> = row.split('\t').collect();
        let result = scratch.result("out", cells[0], cells[1].parse().unwrap());
        assert_eq!(
            [
                result["targets"].to_string(),
                result["nontargets"].to_string()
            ],
            cells[3..],
            "{row}"
        );
        // About one lattice in twenty has tied best paths.
        let within = if cells[0].contains("one-best") {
            0.01
        } else {
            within
        };
        assert!(
            (number(&result["eer"]) - cells[2].parse::<f64>().unwrap()).abs() <= within,
            "{row}: {}",
            result["eer"]
        );
    }
}

#[test]
#[ignore = "needs PHONOPRINT_SHARED"]
fn classic_systems_match_the_reference() {
    matches_reference("@/configs/sample.toml", "speechocean/sample", 0.005);
    matches_reference(
        "%/corpora/speechocean/phones.toml",
        "speechocean/phones",
        0.003,
    );
    matches_reference(
        "%/corpora/switchboard/words.toml",
        "switchboard/words",
        0.003,
    );
}

fn reaches(scratch: &Scratch, system: &str, targets: &[(usize, f64)]) {
    for &(sides, most) in targets {
        let eer = scratch.eer("out", system, sides);
        assert!(eer <= most, "{system} at {sides} sides: {eer}");
    }
}

#[test]
#[ignore = "needs PHONOPRINT_SHARED"]
fn pronunciation_and_its_fusion_reach_their_targets() {
    let scratch = Scratch::new();
    scratch
        .run("run @/configs/pronunciation.toml --set corpus.root=%/corpora/speechocean --out out");
    reaches(&scratch, "pronunciation", &[(1, 0.26), (4, 0.15)]);
    reaches(&scratch, "fused", &[(1, 0.16), (4, 0.075)]);
}

#[test]
#[ignore = "needs PHONOPRINT_SHARED"]
fn the_default_recipes_reach_their_targets_and_are_calibrated() {
    for (kind, corpus, stream, targets) in [
        ("phones", "speechocean", "lattice", [(1, 0.124), (4, 0.059)]),
        ("words", "switchboard", "words", [(1, 0.17), (8, 0.057)]),
    ] {
        let scratch = Scratch::new();
        scratch.run(&format!(
            "run @/configs/best-{kind}.toml --set corpus.root=%/corpora/{corpus} --out out \
             --set protocol.enrol_sides=[1,4,{}] --set systems.classic={{stream='{stream}',calibrate=true}}",
            targets[1].0
        ));
        reaches(&scratch, "best", &targets);
        for sides in [1, 4] {
            let loss = number(&scratch.result("out", "classic", sides)["cllr"])
                - number(&scratch.result("out", "best", sides)["min_cllr"]);
            assert!(loss <= 0.05, "{kind} at {sides} sides lose {loss} bits");
        }
    }
}

#[test]
#[ignore = "needs PHONOPRINT_SHARED and Sphinx's US English model"]
fn phones_and_traits_reach_their_targets_across_sessions() {
    let scratch = Scratch::new();
    scratch.run(
        "run @/configs/sessions.toml --set corpus.root=%/corpora/librispeech --out out \
         --set systems={phones={stream='phones'},traits={stream='traits'}}",
    );
    reaches(&scratch, "phones", &[(1, 0.1)]);
    reaches(&scratch, "traits", &[(1, 0.043)]);
}

#[test]
#[ignore = "needs PHONOPRINT_SHARED and Sphinx's US English model"]
fn systems_from_audio_reach_their_targets() {
    let scratch = Scratch::new();
    scratch.run("run @/configs/audio.toml --set corpus.root=%/corpora/speechocean --out out");
    reaches(&scratch, "svm", &[(1, 0.185), (4, 0.105)]);
    scratch.run("run @/configs/acoustic.toml --set corpus.root=%/corpora/speechocean --out out");
    reaches(&scratch, "phones", &[(1, 0.055)]);
    reaches(&scratch, "traits", &[(1, 0.022)]);
    reaches(&scratch, "cepstral", &[(1, 0.03), (4, 0.012)]);
    ["mllr", "prosody"]
        .iter()
        .for_each(|system| reaches(&scratch, system, &[(1, 0.25)]));
    let upper =
        |sides| number(&scratch.result("out", "cepstral", sides)["intervals"]["eer"]["high"]);
    reaches(&scratch, "fused", &[(1, upper(1)), (4, upper(4))]);
}

#[test]
#[ignore = "needs PHONOPRINT_SHARED"]
fn counts_match_the_reference_and_every_format_is_read_or_named() {
    let scratch = Scratch::new();
    let names = |folder: &str| {
        std::fs::read_dir(shared().join("formats").join(folder))
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
    };
    let table = |text: &str| -> HashMap<String, f64> {
        text.lines()
            .map(|line| {
                line.split_once('\t')
                    .map(|(a, b)| (a.into(), b.parse().unwrap()))
                    .unwrap()
            })
            .collect()
    };
    for name in names("slf") {
        let count = format!("count --order 3 %/formats/slf/{name}");
        let Ok(expected) = std::fs::read_to_string(shared().join(format!(
            "formats/slf-counts/{}.tsv",
            name.trim_end_matches(".gz")
        ))) else {
            scratch.fails(&count, &[&name, "cyclic"]);
            continue;
        };
        // The reference does not guard n-grams such as `-ING` against spreadsheets.
        let found = scratch.run(&count).replace("\n'-", "\n-");
        let (found, expected) = (table(&found), table(&expected));
        assert!(
            expected
                .iter()
                .all(|(ngram, count)| (found[ngram] / count - 1.0).abs() <= 1e-6),
            "{name}"
        );
        assert!(
            found
                .iter()
                .all(|(ngram, &count)| count < 0.001_000_1 || expected.contains_key(ngram)),
            "{name}"
        );
    }
    for path in ["ctm", "mlf", "whisper"]
        .iter()
        .flat_map(|folder| names(folder).map(move |name| format!("{folder}/{name}")))
    {
        assert!(
            scratch
                .run(&format!("count --order 1 %/formats/{path}"))
                .lines()
                .count()
                > 4,
            "{path}"
        );
    }
    assert!(
        scratch
            .run("count %/formats/not-slf/kaldi-binary.lat.1.gz")
            .lines()
            .count()
            > 4
    );
    scratch.fails("count %/formats/not-slf/sphinx3-native.lat", &["Sphinx"]);
    scratch.fails(
        "count %/formats/not-slf/cued-confusion-net.scf.gz",
        &["confusion network"],
    );
}

#[test]
#[ignore = "needs PHONOPRINT_SHARED"]
fn eval_gives_the_published_figures() {
    let scratch = Scratch::new();
    let vox =
        "%/formats/scored/voxsrc2021/scores.txt.gz --key %/formats/scored/voxsrc2021/trials.txt.gz";
    let csrep =
        "%/formats/scored/csrep/cos_score.score.original.gz --key %/formats/scored/csrep/trials.gz";
    for (files, costs, expected) in [
        (
            vox,
            "--p-target 0.05 --c-miss 1",
            [29969.0, 30031.0, 0.051765, 0.051610, 0.18398, 0.2928],
        ),
        (
            csrep,
            "",
            [18802.0, 18809.0, 0.011697, 0.011569, 0.04337, 0.0662],
        ),
        (
            csrep,
            "--p-target 0.001 --c-miss 1",
            [18802.0, 18809.0, 0.011697, 0.011569, 0.04337, 0.1654],
        ),
    ] {
        let result = scratch.json(&format!("eval {files} {costs}"));
        let fields = [
            ("targets", 0.0),
            ("nontargets", 0.0),
            ("eer", 5e-7),
            ("hull_eer", 5e-7),
            ("min_cllr", 5e-6),
            ("min_dcf", 5e-5),
        ];
        assert!(
            fields
                .iter()
                .zip(expected)
                .all(|(field, value)| (number(&result[field.0]) - value).abs() <= field.1),
            "{result}"
        );
    }
}
