//! `init` for a privacy audit.

use std::fmt::Write;

use crate::corpus::{SIDES, SPEAKERS, corpus, write_side};
use crate::scratch::Scratch;

#[test]
fn two_folders_become_an_audit() {
    let scratch = corpus("");
    for (speaker, side) in
        (0..SPEAKERS).flat_map(|speaker| (0..SIDES).map(move |side| (speaker, side)))
    {
        let name = format!("s{speaker}-{side}");
        write_side(
            &scratch,
            "new",
            100 + speaker,
            (1000 + speaker * SIDES + side) as u64,
        );
        let (original, copy) = (
            scratch.read(&format!("heard/{name}.ctm")),
            scratch.read("heard/new.ctm"),
        );
        scratch.write(&format!("numbered/s{speaker}/{side}.ctm"), &original);
        scratch.write(&format!("named/s{speaker}/{name}.ctm"), &original);
        scratch.write(&format!("mirror/s{speaker}/{side}.CTM"), &copy);
        scratch.write(&format!("flat/{name}.ctm"), &copy);
    }
    for (folders, out) in [
        ("numbered --anonymised mirror", "a"),
        ("named --anonymized flat", "b"),
    ] {
        scratch.run(&format!("init {folders} --out {out}"));
        scratch.run(&format!(
            "privacy {out}/experiment.toml --out {out}/results"
        ));
    }
    assert_eq!(
        scratch.read("a/results/tables/results.csv"),
        scratch.read("b/results/tables/results.csv")
    );

    scratch.fails("init numbered mirror", &["hint: --anonymised"]);
    scratch.fails("init numbered --anonymised numbered/s0", &["overlaps"]);
    // A name that every speaker has says nothing of whose copy it is.
    scratch.fails(
        "init numbered --anonymised mirror/s0",
        &["\"s0/0\" has none"],
    );
    scratch.write("flat/old/s3-1.ctm", "");
    scratch.fails("init named --anonymised flat", &["s3/s3-1", "has both"]);
    assert!(!scratch.path("named/experiment.toml").exists());
}

/// Writes a Kaldi directory of these speakers' utterances, and its anonymised twin. Audio is not read.
fn write_directories(
    scratch: &Scratch,
    name: &str,
    speakers: &[usize],
    takes: [usize; 2],
) -> Vec<String> {
    let (mut utterances, mut owners, mut original, mut copy) =
        (Vec::new(), String::new(), String::new(), String::new());
    for (speaker, take) in speakers
        .iter()
        .flat_map(|speaker| takes.map(|take| (speaker, take)))
    {
        let utterance = format!("{speaker}-{take}");
        writeln!(owners, "{utterance} {speaker}").unwrap();
        writeln!(
            original,
            "{utterance} flac -c -d -s corpus/{utterance}.flac |"
        )
        .unwrap();
        writeln!(
            copy,
            "{utterance} sox data/{name}_anon/wav/{utterance}.wav -t wav -R -b 16 - |"
        )
        .unwrap();
        scratch.write(&format!("corpus/{utterance}.flac"), "");
        scratch.write(&format!("data/{name}_anon/wav/{utterance}.wav"), "");
        utterances.push(utterance);
    }
    for (folder, recordings) in [(name.to_owned(), original), (format!("{name}_anon"), copy)] {
        scratch.write(&format!("data/{folder}/utt2spk"), &owners);
        scratch.write(&format!("data/{folder}/wav.scp"), recordings);
    }
    utterances
}

#[test]
fn the_voiceprivacy_challenges_directories_become_one_protocol() {
    let scratch = Scratch::new();
    write_directories(&scratch, "train", &[7, 8], [0, 1]);
    // The background has chapters in place of speakers.
    for folder in ["data/train", "data/train_anon"] {
        for file in ["utt2spk", "wav.scp"] {
            let name = format!("{folder}/{file}");
            let line = |line: &str| {
                let (utterance, rest) = line.split_once(' ').unwrap();
                format!(
                    "{utterance}-0001 {}\n",
                    if file == "utt2spk" { utterance } else { rest }
                )
            };
            scratch.write(
                &name,
                String::from_iter(scratch.read(&name).lines().map(line)),
            );
        }
    }
    let enrolled = write_directories(&scratch, "enrolls", &[1, 2, 3, 4], [0, 1]);
    scratch.write("data/enrolls/enrolls", enrolled.join("\n"));
    for (name, speakers) in [("trials_f", [1, 2]), ("trials_m", [3, 4])] {
        let mut trials = String::new();
        for test in write_directories(&scratch, name, &speakers, [2, 3]) {
            for speaker in speakers {
                let is_target = test.starts_with(&speaker.to_string());
                writeln!(
                    trials,
                    "{speaker} {test} {}",
                    if is_target { "target" } else { "nontarget" }
                )
                .unwrap();
            }
        }
        scratch.write(&format!("data/{name}/trials"), trials);
    }
    let folders = |ending: &str| {
        ["train", "enrolls", "trials_f", "trials_m"]
            .map(|name| format!("data/{name}{ending}"))
            .join(" ")
    };
    scratch.run(&format!(
        "init {} --anonymised {} --out a",
        folders(""),
        folders("_anon")
    ));
    let manifest = scratch.read("a/manifest.tsv");
    assert!(manifest.contains("7-1-0001\t7-1-0001\t7\t"));
    let plain = "init data/enrolls data/trials_f --anonymised data/enrolls_anon/wav data/trials_f_anon/wav --out b";
    scratch.run(plain);
    assert!(
        scratch
            .read("b/manifest.tsv")
            .contains("data/trials_f_anon/wav/2-3.wav")
    );
    let row = manifest.lines().find(|row| row.starts_with("3-2")).unwrap();
    assert!(row.contains("corpus/3-2.flac") && row.ends_with("data/trials_m_anon/wav/3-2.wav"));
    assert_eq!(scratch.read("a/all-trials.tsv").lines().count(), 1 + 16);
    assert!(scratch.read("a/enrolment.tsv").contains("4\t4-0\n4\t4-1\n"));

    scratch.fails(
        &format!(
            "init {} --anonymised data/enrolls_anon --out c",
            folders("")
        ),
        &["has none"],
    );
    let (_, log) = scratch.run_logged("init data/enrolls data/trials_f --out d");
    assert!(log.contains("2 speakers of `enrolls`") && !log.contains("no background"));
    let (_, log) = scratch.run_logged("init data/enrolls data/trials_f data/trials_m --out e");
    assert!(log.contains("no background"));
    scratch.fails(
        "init data/enrolls data/enrolls_anon --out f",
        &["data/enrolls and ", "data/enrolls_anon, ", "--anonymised"],
    );

    // So far every copy is as empty as its original.
    scratch.write("data/trials_f_anon/wav/1-2.wav", "changed");
    for folder in ["enrolls", "trials_m"] {
        for file in std::fs::read_dir(scratch.path(&format!("data/{folder}_anon/wav"))).unwrap() {
            std::fs::write(file.unwrap().path(), "changed").unwrap();
        }
    }
    scratch.fails(
        "privacy a/experiment.toml",
        &["is the original", "anonymise the background too"],
    );
}
