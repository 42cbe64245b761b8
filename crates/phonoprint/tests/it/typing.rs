//! Stores of words, given text that is typed otherwise or is longer than their background.

use crate::scratch::{Scratch, number};

const COMMON: [&str; 16] = [
    "the", "and", "you", "that", "it", "uh", "um", "don't", "well", "so", "like", "just", "i'm",
    "know", "think", "really",
];
const RARE: [&str; 6] = ["garden", "engine", "taxes", "football", "recipe", "camping"];

/// Lines of eight words, of which each speaker has two favourites. Every line ends in "right".
pub fn lines(speaker: u64, side: u64, count: usize) -> Vec<String> {
    let mut state = 1 + speaker * 1000 + side;
    let mut draw = |limit: usize| {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % limit
    };
    let favourites = [speaker as usize % 16, (speaker as usize * 5 + 3) % 16];
    let mut word = || match draw(1000) {
        0 => RARE[draw(RARE.len())],
        1..200 => COMMON[favourites[draw(2)]],
        _ => COMMON[draw(COMMON.len())],
    };
    (0..count)
        .map(|_| format!("{} right", [(); 7].map(|()| word()).join(" ")))
        .collect()
}

/// Two stores on twelve speakers, each with a thirteenth enrolled: `default`, and a spelled-out `llr`.
fn stores() -> Scratch {
    let scratch = Scratch::new();
    let mut manifest = String::from("side\tspeaker\tsession\n");
    for (speaker, side) in (0..12).flat_map(|speaker| (0..4).map(move |side| (speaker, side))) {
        manifest += &format!("{speaker}-{side}\t{speaker}\t{speaker}-{side}\n");
        scratch.write(
            &format!("{speaker}-{side}.txt"),
            lines(speaker, side, 50).join("\n"),
        );
    }
    scratch.write("manifest.tsv", manifest);
    scratch.write(
        "e.toml",
        "streams.s.text = '{side}.txt'
         systems.default.stream = 's'
         systems.llr = { stream = 's', model = 'llr', alpha = 0.5 }",
    );
    scratch.write("known.txt", lines(12, 0, 50).join("\n"));
    for system in ["default", "llr"] {
        scratch.run(&format!("train e.toml --system {system} --out {system}"));
        scratch.run(&format!("enrol {system} ann known.txt"));
    }
    scratch
}

#[test]
fn the_default_recipe_sees_no_layout_and_a_spelled_out_system_refuses_another() {
    let (scratch, lines) = (stores(), lines(12, 1, 50));
    let words: Vec<&str> = lines.iter().flat_map(|line| line.split(' ')).collect();
    let wrapped: Vec<String> = words[..].chunks(11).map(|line| line.join(" ")).collect();
    scratch.write("plain.txt", lines.join("\n"));
    let expected = scratch.json("verify default ann plain.txt");
    assert_eq!(expected["questioned"]["conditions"][0], "original");
    assert_eq!(expected["questioned"]["length"]["value"], 400.0);
    scratch.run("verify llr ann plain.txt");
    for (text, difference) in [
        (lines.join(" "), "line ends"),
        (wrapped.join("\n"), "mid-sentence"),
        (
            lines.join(".\n").replace("well", "Well,").replace('\'', ""),
            "refused",
        ),
    ] {
        scratch.write("other.txt", text);
        assert_eq!(scratch.json("verify default ann other.txt"), expected);
        scratch.fails("verify llr ann other.txt", &[difference]);
    }
}

#[test]
fn a_tidied_text_is_found_to_be_so() {
    let scratch = stores();
    let tidied = |line: &String| {
        let mut words: Vec<&str> = line
            .split(' ')
            .filter(|word| !["uh", "um"].contains(word))
            .collect();
        words.dedup();
        words.join(" ")
    };
    scratch.write(
        "tidied.txt",
        Vec::from_iter(lines(12, 1, 50).iter().map(tidied)).join("\n"),
    );
    assert!(
        scratch
            .run("verify default ann tidied.txt")
            .contains("condition tidied, covered")
    );
    scratch.fails(
        "verify llr ann tidied.txt",
        &["0 fillers", "default recipe"],
    );
}

#[test]
fn a_long_text_is_scored_whole_and_rated_in_pieces() {
    let (scratch, lines) = (stores(), lines(13, 1, 180));
    scratch.write("long.txt", lines.join("\n"));
    let whole = scratch.json("verify llr ann long.txt");
    assert_eq!(whole["questioned"]["pieces"], 3);
    let mut sum = 0.0;
    for piece in lines.chunks(60) {
        scratch.write("piece.txt", piece.join("\n"));
        sum += number(&scratch.json("verify llr ann piece.txt")["score"]);
    }
    // The score is a mean over the words, so that of the whole is the mean of the pieces'.
    assert!((number(&whole["score"]) - sum / 3.0).abs() < 0.01);
    scratch.run("enrol llr bob long.txt");
    scratch.write("bob.txt", self::lines(13, 2, 50).join("\n"));
    let verdict = scratch.json("verify llr bob bob.txt");
    assert!(
        verdict["known"]["pieces"] == 3
            && verdict["enrol_sides"] == 1
            && number(&verdict["llr"]) > 0.0
    );
}

#[test]
fn content_words_are_marked() {
    let scratch = stores();
    scratch.write("test.txt", lines(12, 1, 50).join("\n") + " garden");
    let table = scratch.run("explain default ann test.txt --all");
    assert!(
        table.contains("garden†") && !table.contains("the†"),
        "{table}"
    );
}

#[test]
fn speakers_are_carried_over_where_their_features_permit() {
    let scratch = stores();
    scratch.write("test.txt", lines(12, 1, 50).join("\n"));
    let trained = scratch.json("train e.toml --system llr --out again --enrolled-from llr");
    assert_eq!(trained["carried"][0], "ann");
    assert_eq!(
        scratch.json("verify again ann test.txt"),
        scratch.json("verify llr ann test.txt")
    );
    let said = scratch.run("train e.toml --system default --out other --enrolled-from llr");
    assert!(
        said.contains("left behind \"ann\"") && said.contains("enrol them again"),
        "{said}"
    );
}

#[test]
fn other_files_are_a_condition_and_its_keys_are_checked() {
    let scratch = stores();
    scratch.shell("mkdir blunt; for f in *-*.txt; do sed 's/ uh / /g' $f > blunt/$f; done");
    let train = "train e.toml --system default --out store --set conditions.blunt";
    scratch.fails(
        &format!("{train}.like=call.wav"),
        &["no stream reads `audio`"],
    );
    scratch.fails(&format!("{train}.fils=x"), &["did you mean `files`"]);
    scratch.fails(&format!("{train}.files=absent/{{side}}.txt"), &["missing"]);
    let trained = scratch.json(&format!("{train}.files=blunt/{{side}}.txt"));
    assert_eq!(
        trained["conditions"],
        serde_json::json!(["original", "blunt", "tidied", "expanded", "edited"])
    );
}

#[test]
fn a_run_gives_a_stores_ratios_and_measures_them_by_condition() {
    let scratch = stores();
    scratch.shell(
        "mkdir blunt; for f in *-*.txt; do sed 's/ uh / /g' $f > blunt/$f; done
         awk '{ print $0 \"\\t\" (NR == 1 ? \"fold\" : $2 % 2) }' manifest.tsv > folds.tsv",
    );
    let keys = "--set corpus.manifest=folds.tsv --set protocol.enrol_sides=1 \
                --set systems.default.calibrate=true --set conditions.blunt.files=blunt/{side}.txt";
    let said = scratch.run(&format!("run e.toml {keys} --out out"));
    assert!(
        said.contains("original and tidied")
            && scratch.read("out/report.html").contains("both blunt")
    );
    scratch.run(&format!(
        "train e.toml {keys} --system default --exclude-fold 0 --out store"
    ));
    scratch.run("enrol store zero 0-0.txt");
    let scores = scratch.scores("out/scores/default.1.tsv");
    for test in ["0-1", "2-3"] {
        let llr = number(&scratch.json(&format!("verify store zero {test}.txt"))["llr"]);
        assert!(
            (llr - scores[&("0-0".into(), test.into())]).abs() < 1e-6,
            "{test}"
        );
    }

    let metrics: serde_json::Value =
        serde_json::from_str(&scratch.read("out/metrics.json")).unwrap();
    let [system] = &metrics["conditions"].as_array().unwrap()[..] else {
        panic!("only the calibrated system has conditions");
    };
    let rows = system["results"].as_array().unwrap();
    // The corpus as it is, and two pairs for each of the three styles and for the other files.
    assert_eq!(rows.len(), 9);
    assert_eq!(
        rows[1]["conditions"],
        serde_json::json!(["original", "blunt"])
    );
    // Each of 48 sides is tested against its speaker's 3 others, and the 20 of the fold's other speakers.
    assert!(
        rows.iter()
            .all(|row| row["targets"] == 48 * 3 && row["nontargets"] == 48 * 20)
    );

    let said = scratch.run(&format!(
        "run e.toml {keys} --set conditions.Tidied.files=blunt/{{side}}.txt --out out"
    ));
    assert!(said.contains("`train` would refuse it"), "{said}");
}

#[test]
fn a_run_by_condition_takes_small_folds_test_files_and_conditions_of_the_background_alone() {
    let scratch = stores();
    scratch.shell(
        "mkdir blunt; for f in *-*.txt; do sed 's/ uh / /g' $f > blunt/$f; done
         printf '0-0 0-1 target\\n0-0 1-1 nontarget\\n' > trials.txt",
    );
    let run = "run e.toml --set systems.default.calibrate=true --out out";
    scratch.run(&format!(
        "{run} --set protocol.enrol_sides=1 --set protocol.folds=6"
    ));
    let metrics: serde_json::Value =
        serde_json::from_str(&scratch.read("out/metrics.json")).unwrap();
    assert_eq!(metrics["conditions"][0]["results"][0]["targets"], 48 * 3);

    scratch.run(&format!(
        "{run} --set protocol.enrol_sides=1 --set streams.s.test=blunt/{{side}}.txt"
    ));
    assert_eq!(scratch.result("out", "default", 1)["targets"], 48 * 3);

    scratch.shell("rm blunt/0-*");
    let said = scratch.run(&format!(
        "{run} --set protocol.trials=trials.txt --set conditions.blunt.files=blunt/{{side}}.txt"
    ));
    assert!(
        said.contains("\"blunt\" is not measured") && said.contains("both tidied"),
        "{said}"
    );
}
