//! The same material in the forms that users have it.

use std::fmt::Write;

use crate::corpus::corpus;
use crate::scratch::{Scratch, assert_close, number};

const SYSTEM: &str = "x = { stream = 'heard', alpha = 0.5 }";

/// Each side's name with the cells of its CTM lines.
fn sides(scratch: &Scratch) -> Vec<(String, Vec<Vec<String>>)> {
    let side = |row: &str| {
        let name = row.split('\t').next().unwrap();
        (
            name.into(),
            scratch
                .read(&format!("heard/{name}.ctm"))
                .lines()
                .map(|line| line.split(' ').map(String::from).collect())
                .collect(),
        )
    };
    scratch
        .read("manifest.tsv")
        .lines()
        .skip(1)
        .map(side)
        .collect()
}

#[test]
fn keyed_text_one_ctm_channels_and_stretches_all_give_the_same_scores() {
    let scratch = corpus(SYSTEM);
    scratch.run("run e.toml --out clean");
    let [mut manifest, mut text, mut ctm, mut calls] = [const { String::new() }; 4];
    manifest += "utt\tside\tspeaker\tgroup\tsession\tfold\trecording\tchannel\tstart\tend\n";
    for (index, ((side, lines), row)) in sides(&scratch)
        .iter()
        .zip(scratch.read("manifest.tsv").lines().skip(1))
        .enumerate()
    {
        for (number, lines) in lines.chunks(40).enumerate() {
            let (utt, call, channel, start) = (
                format!("{side}-{number}"),
                index / 2,
                ["A", "B"][index % 2],
                10.0 * number as f64,
            );
            writeln!(
                manifest,
                "{utt}\t{row}\tcall{call}\t{channel}\t{start}\t{}",
                start + 9.0
            )
            .unwrap();
            writeln!(
                text,
                "{utt} {}",
                lines
                    .iter()
                    .map(|cells| &*cells[4])
                    .collect::<Vec<_>>()
                    .join(" ")
            )
            .unwrap();
            for cells in lines {
                writeln!(ctm, "{utt} {}", cells[1..].join(" ")).unwrap();
                writeln!(
                    calls,
                    "call{call} {} {:.2} {}",
                    index % 2 + 1,
                    start + cells[2].parse::<f64>().unwrap(),
                    cells[3..].join(" ")
                )
                .unwrap();
            }
        }
    }
    scratch.write("rows.tsv", manifest);
    for (key, content) in [("text", text), ("ctm", ctm.clone()), ("ctm", calls)] {
        scratch.write("all", content);
        scratch.run(&format!(
            "run e.toml --out out --set corpus.manifest=rows.tsv --set streams.heard={{{key}='all'}}"
        ));
        assert_eq!(
            scratch.read("out/scores/x.2.tsv"),
            scratch.read("clean/scores/x.2.tsv"),
            "{key}"
        );
    }

    let (first, second) = ctm.split_at(ctm.find("s9-0-0").unwrap());
    [("part.1.ctm", first), ("part.2.ctm", second)]
        .iter()
        .for_each(|(name, part)| scratch.write(name, part));
    scratch.run(
        "run e.toml --out out --set corpus.manifest=rows.tsv --set streams.heard.ctm=part.*.ctm",
    );
    assert_eq!(
        scratch.read("out/scores/x.2.tsv"),
        scratch.read("clean/scores/x.2.tsv")
    );

    scratch.write("all", ctm.replace("s3-1-2 ", "other "));
    let run = "run e.toml --out out --set corpus.manifest=rows.tsv --set streams.heard.ctm=all";
    scratch.fails(run, &["s3-1-2", "missing = \"skip\""]);
    scratch.run(&format!("{run} --set streams.heard.missing=skip"));
    assert!(scratch.read("out/metrics.json").contains("s3-1-2"));
}

#[test]
fn files_saved_by_windows_and_spreadsheets_give_the_same_scores() {
    let scratch =
        corpus("x = { stream = 'heard', alpha = 0.5 }\ny = { stream = 'text', alpha = 0.5 }");
    scratch.run("run e.toml --out clean");
    let windows = |text: String| format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"));
    let manifest = scratch
        .read("manifest.tsv")
        .replace("side\tspeaker", "My corpus\n\nSide\tSPEAKER")
        .replace('\t', ";");
    scratch.write("manifest.tsv", windows(manifest + ";;;;\n"));
    scratch.write(
        "e.toml",
        windows(
            scratch
                .read("e.toml")
                .replace("alpha", "model = 'LLR', alpha"),
        ),
    );
    scratch.write(
        "heard/s0-0.ctm",
        windows(scratch.read("heard/s0-0.ctm").replace(' ', "\t")),
    );
    scratch.write(
        "text/s0-0.txt",
        windows(scratch.read("text/s0-0.txt"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<u8>>(),
    );
    scratch.run("run e.toml --out saved");
    for name in ["x.1", "y.2"] {
        assert_eq!(
            scratch.read(&format!("saved/scores/{name}.tsv")),
            scratch.read(&format!("clean/scores/{name}.tsv"))
        );
    }
}

#[test]
fn certain_posteriors_score_as_their_strings() {
    let scratch = corpus(SYSTEM);
    // The list holds a space, and lacks the blank of the last column.
    let labels = [
        "a", " ", "e", "i", "k", "m", "s", "<script>", "=1+1", "<blank>",
    ];
    scratch.write("tokens.txt", labels[..labels.len() - 1].join("\n"));
    for (side, lines) in sides(&scratch) {
        let spoken: Vec<&str> = lines.iter().map(|cells| &*cells[4]).collect();
        scratch.write(&format!("text/{side}.txt"), spoken.join(" "));
        let mut bytes = Vec::new();
        let mut writer =
            phonoprint_corpus::NpyWriter::new(&mut bytes, 3 * spoken.len(), labels.len()).unwrap();
        for frame in spoken.iter().flat_map(|&label| [label, label, "<blank>"]) {
            writer
                .write_row(&labels.map(|label| f32::from(label == frame)))
                .unwrap();
        }
        writer.finish().unwrap();
        scratch.write(&format!("ctc/{side}.npy"), bytes);
    }
    scratch.run("run e.toml --out text --set systems.x.stream=text");
    scratch.run(
        "run e.toml --out ctc --set streams.heard={posteriors='ctc/{side}.npy',token_list='tokens.txt'}",
    );
    assert_close(
        &scratch.scores("ctc/scores/x.1.tsv"),
        &scratch.scores("text/scores/x.1.tsv"),
        1e-9,
        "posteriors",
    );
}

#[test]
fn init_describes_a_folder_of_speakers_and_a_kaldi_directory() {
    let scratch = corpus(SYSTEM);
    let [mut speakers, mut text] = [const { String::new() }; 2];
    for (side, _) in sides(&scratch) {
        let (speaker, words) = (
            side.split('-').next().unwrap(),
            scratch.read(&format!("text/{side}.txt")),
        );
        scratch.write(
            &format!("data/{speaker}/take {side}.ctm"),
            scratch.read(&format!("heard/{side}.ctm")),
        );
        writeln!(speakers, "{side} {speaker}").unwrap();
        writeln!(text, "{side} {}", words.replace('\n', " ")).unwrap();
    }
    scratch.write("kaldi/utt2spk", speakers);
    scratch.write("kaldi/text", text);
    for (init, config, system) in [
        ("data", "data/experiment.toml", "ctm"),
        ("kaldi --out made", "made/experiment.toml", "text"),
    ] {
        assert!(
            scratch
                .run(&format!("init {init}"))
                .contains("96 sides of 24 speakers")
        );
        assert!(scratch.run(&format!("check {config}")).starts_with("ok"));
        scratch.run(&format!("run {config} --out out"));
        assert!(scratch.eer("out", system, 2) < 0.45);
        scratch.fails(&format!("init {init}"), &["exists already"]);
    }
    assert!(!scratch.read("data/manifest.tsv").contains("session"));
}

#[test]
fn count_bridges_markers_reads_any_base_and_takes_standard_input() {
    let scratch = Scratch::new();
    let nodes: String = ["!SENT_START", "a", "!NULL", "b", "!SENT_END"]
        .iter()
        .enumerate()
        .map(|(id, word)| format!("I={id} W={word}\n"))
        .collect();
    scratch.write(
        "path",
        format!(
            "N=5 L=4\n{nodes}{}",
            (0..4)
                .map(|id| format!("J={id} S={id} E={}\n", id + 1))
                .collect::<String>()
        ),
    );
    let counts = |text: String| -> Vec<(String, f64)> {
        text.lines()
            .map(|line| {
                line.split_once('\t')
                    .map(|(a, b)| (a.into(), b.parse().unwrap()))
                    .unwrap()
            })
            .collect()
    };
    let expected =
        ["</s>", "<s>", "a", "b", "<s> a", "a b", "b </s>"].map(|ngram| (ngram.to_owned(), 1.0));
    assert_eq!(counts(scratch.run("count --order 2 path")), expected);
    assert_eq!(
        counts(scratch.shell("gzip < path | phonoprint count --order 2")),
        expected
    );
    assert_eq!(
        counts(scratch.shell("echo 'A, b!' | phonoprint count --order 2 --words -")),
        expected
    );
    scratch.write(
        "base",
        "base=10\nN=2 L=2\nJ=0 S=0 E=1 W=x a=-1\nJ=1 S=0 E=1 W=y a=-2\n",
    );
    assert!(
        (counts(scratch.run("count --order 1 --acoustic-scale 1 base"))[2].1 - 10.0 / 11.0).abs()
            < 1e-7
    );
}

#[test]
fn eval_joins_by_name_and_handles_ties_and_inversion() {
    let scratch = Scratch::new();
    let eval = |targets: &[i32], nontargets: &[i32]| {
        let trials = || {
            targets
                .iter()
                .map(|score| (score, "target"))
                .chain(nontargets.iter().map(|score| (score, "nontarget")))
                .enumerate()
        };
        scratch.write(
            "scores",
            trials()
                .map(|(side, trial)| format!("m s{side} {}\n", trial.0))
                .collect::<String>(),
        );
        let key: Vec<String> = trials()
            .map(|(side, trial)| format!("m s{side} {}\n", trial.1))
            .collect();
        scratch.write("key", key.into_iter().rev().collect::<String>());
        let result = scratch.json("eval scores --key key");
        ["eer", "hull_eer", "min_dcf"].map(|name| (number(&result[name]) * 1000.0).round() / 1000.0)
    };
    assert_eq!(eval(&[2, 4, 5], &[1, 3])[..2], [0.333, 0.2]);
    assert_eq!(eval(&[1, 1], &[1, 1]), [0.5, 0.5, 1.0]);
    assert_eq!(eval(&[0, 1], &[2, 3])[0], 1.0);
    assert!(
        scratch
            .run("eval scores --key key --out plots")
            .contains("inverted")
    );
    assert!(scratch.read("plots/report.html").contains("<svg"));
}
