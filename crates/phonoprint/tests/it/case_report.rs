//! The report on a case, as the docs make it and as another expert would check it.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::corpus::corpus;
use crate::docs::page;
use crate::scratch::{Scratch, number, shared};
use crate::typing::lines;

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

fn members(case: &Value) -> impl Iterator<Item = &Value> {
    items(&case["evidence"]["groups"])
        .iter()
        .flat_map(|group| items(&group["members"]))
}

/// Each place, with the label that it is a place of.
fn places(case: &Value) -> impl Iterator<Item = (&str, &Value)> {
    members(case).flat_map(|member| {
        let label = member["name"].as_str().unwrap();
        items(&member["places"])
            .iter()
            .map(move |place| (label, place))
    })
}

fn input<'a>(case: &'a Value, place: &Value) -> &'a Value {
    &case["inputs"][number(&place["input"]) as usize]
}

/// The docs' blocks of one language, in order.
fn blocks(language: &str) -> Vec<String> {
    let docs = page("docs/guides/reports.md");
    let fenced = docs.split("```").skip(1).step_by(2);
    fenced
        .filter_map(|block| Some(block.strip_prefix(language)?.trim().into()))
        .collect()
}

#[track_caller]
fn assert_adds_up(answer: &Value) {
    let evidence = &answer["evidence"];
    let sum = |rows: &Value| {
        items(rows)
            .iter()
            .map(|row| number(&row["contribution"]))
            .sum::<f64>()
    };
    assert!(
        (sum(&evidence["groups"]) + number(&evidence["offset"]) - number(&answer["score"])).abs()
            < 1e-9
    );
    for group in items(&evidence["groups"]) {
        let listed = sum(&group["members"]) + number(&group["other_members"]);
        assert!((listed - number(&group["contribution"])).abs() < 1e-9);
    }
}

#[test]
fn the_groups_hold_every_ngram_of_any_linear_system() {
    let scratch = corpus(
        "lattice = { stream = 'lattice' }
         heard = { stream = 'heard', model = 'svm', calibrate = true }
         text = { stream = 'text', model = 'llr' }
         vector = { stream = 'vector' }",
    );
    for (name, ending) in [("lattice", "slf"), ("heard", "ctm"), ("text", "txt")] {
        scratch.run(&format!(
            "train e.toml --system {name} --exclude-fold 1 --out {name}-store"
        ));
        let [known, questioned] = [0, 1].map(|side| format!("{name}/s0-{side}.{ending}"));
        let case = scratch.json(&format!(
            "compare {name}-store --known {known} --questioned {questioned} --report case.html"
        ));
        scratch.run(&format!("enrol {name}-store s0 {known}"));
        let explained = scratch.json(&format!("explain {name}-store s0 {questioned}"));
        assert_adds_up(&case);
        assert_adds_up(&explained);
        // The offset of the n-grams is all that the groups leave.
        assert!(
            (number(&case["evidence"]["offset"]) - number(&explained["offset"])).abs() < 1e-6,
            "{name}"
        );
        assert!(!scratch.read("case.html").contains("<script"));
    }
    scratch.run("train e.toml --system vector --exclude-fold 1 --out store");
    let case = scratch.json(
        "compare store --known vector/s0-0.ark --questioned vector/s0-1.ark --report case.html",
    );
    assert_adds_up(&case);
    assert_eq!(case["evidence"]["groups"][0]["kind"], "Outside vectors");
    assert!(case["validation"]["cllr"].is_f64());
    scratch.fails(
        "compare store --known vector/s0-0.ark --questioned vector/s0-1.ark --textgrid grids",
        &["no places"],
    );
}

#[test]
fn values_spreads_and_places_are_those_of_the_files() {
    let scratch = corpus("x = { stream = 'heard', model = 'svm', orders = 1 }");
    scratch.run("train e.toml --exclude-fold 1 --out store");
    let case = scratch.json(
        "compare store --known heard/s0-0.ctm --known heard/s0-1.ctm --questioned heard/s0-2.ctm",
    );
    let rate = |side: &str| {
        1000.0
            * scratch
                .read(&format!("heard/{side}.ctm"))
                .matches(" k\n")
                .count() as f64
            / 160.0
    };
    let k = members(&case).find(|member| member["name"] == "k").unwrap();
    assert!((number(&k["known"]) - rate("s0-0").midpoint(rate("s0-1"))).abs() < 1e-3);
    assert!((number(&k["questioned"]) - rate("s0-2")).abs() < 1e-3);
    let mut background =
        Vec::from_iter((0..48).map(|side| rate(&format!("s{}-{}", 1 + side / 4 * 2, side % 4))));
    background.sort_by(f64::total_cmp);
    for (end, rank) in [("low", 2), ("median", 24), ("high", 45)] {
        assert!(
            (number(&k["population"][end]) - background[rank]).abs() < 1e-3,
            "{end}"
        );
    }
    assert!(rate("s0-2") < background.iter().sum::<f64>() / 48.0 / 2.0);
    assert_eq!(k["counts_by_absence"], true);
    let is_plentiful =
        |member: &&Value| number(&member["questioned"]) > number(&member["population"]["median"]);
    let plentiful = Vec::from_iter(members(&case).filter(is_plentiful));
    assert!(
        !plentiful.is_empty()
            && plentiful
                .iter()
                .all(|member| member["counts_by_absence"] == false)
    );

    let mut files = BTreeSet::new();
    for (label, place) in places(&case) {
        let file = input(&case, place)["file"].as_str().unwrap();
        let (start, end) = (number(&place["start"]), number(&place["end"]));
        let line = format!(
            "{} 1 {start:.2} {:.2} {label}\n",
            place["utterance"].as_str().unwrap(),
            end - start
        );
        assert!(
            scratch.read(file).contains(&line),
            "{line} is not in {file}"
        );
        files.insert(file);
    }
    assert_eq!(files.len(), 3);
    for input in items(&case["inputs"]) {
        let file = input["file"].as_str().unwrap();
        assert!(
            scratch
                .shell(&format!("sha256sum {file}"))
                .starts_with(input["sha256"].as_str().unwrap())
        );
        let ctm = scratch.read(file);
        let spoken = ctm.lines().filter(|line| !line.ends_with("<script>"));
        let seconds: f64 = spoken
            .map(|line| line.split(' ').nth(3).unwrap().parse::<f64>().unwrap())
            .sum();
        assert!((number(&input["net_speech_seconds"]) - seconds).abs() < 1e-6);
    }
    assert!(
        scratch
            .shell("sha256sum store/population.bin")
            .starts_with(case["store_sha256"].as_str().unwrap())
    );
}

#[test]
fn an_edited_textgrid_is_not_overwritten() {
    let scratch = corpus("x = { stream = 'heard' }");
    scratch.run("train e.toml --exclude-fold 1 --out store");
    let command =
        "compare store --known heard/s0-0.ctm --questioned heard/s0-1.ctm --textgrid grids";
    scratch.run(command);
    scratch.run(command);
    let grid = "grids/questioned-2-u3.TextGrid";
    scratch.write(grid, scratch.read(grid) + "a remark");
    scratch.fails(command, &[grid, "exists already"]);
    assert!(scratch.read(grid).ends_with("a remark"));
}

#[test]
fn the_docs_take_two_transcripts_to_a_report_that_repeats() {
    let scratch = Scratch::new();
    let mut manifest = String::from("side\tspeaker\tsession\n");
    for (speaker, side) in (0..16).flat_map(|speaker| (0..4).map(move |side| (speaker, side))) {
        manifest += &format!("{speaker}-{side}\t{speaker}\t{speaker}-{side}\n");
        scratch.write(
            &format!("texts/{speaker}-{side}.txt"),
            lines(speaker, side, 50).join("\n"),
        );
    }
    scratch.write("texts/manifest.tsv", manifest);
    scratch.write("texts/words.toml", &blocks("toml")[0]);
    let turns = lines(17, 0, 50)
        .into_iter()
        .map(|line| format!("OFFICER: and the alibi\nSUSPECT: {line}\n"));
    scratch.write("interview.txt", String::from_iter(turns));
    scratch.write("call.txt", lines(17, 1, 50).join("\n"));
    let commands = &blocks("sh")[1];
    scratch.shell(commands);
    assert!(!scratch.read("case.html").contains("alibi"));

    let title = "--title '<b>R v \"X\" $HOME'";
    let case: Value = serde_json::from_str(&scratch.shell(&format!(
        "{} {title} --json",
        commands.split_once('\n').unwrap().1
    )))
    .unwrap();
    assert_adds_up(&case);
    assert!(
        items(&case["evidence"]["groups"])
            .iter()
            .any(|group| group["name"] == "Use of fillers")
    );
    let mut roles = BTreeSet::new();
    for (label, place) in places(&case) {
        let (input, quoted) = (input(&case, place), &place["quotation"]);
        let [before, token, after] =
            ["before", "token", "after"].map(|part| quoted[part].as_str().unwrap());
        let text = scratch.read(input["file"].as_str().unwrap());
        let line = text
            .lines()
            .nth(number(&quoted["line"]) as usize - 1)
            .unwrap();
        assert!(
            line.ends_with(format!("{before} {token} {after}").trim()),
            "{quoted} against {line}"
        );
        assert_eq!(token.replace('\'', ""), label);
        roles.insert(input["role"].to_string());
    }
    assert_eq!(roles.len(), 2);

    let report = scratch.read("case.html");
    assert!(report.contains("<mark>") && report.contains("&lt;b&gt;R v &quot;X&quot; $HOME"));
    let command = case["command"].as_str().unwrap();
    scratch.shell(&format!("rm case.html; {command}"));
    assert!(scratch.read("case.html") == report);
    let private: Value =
        serde_json::from_str(&scratch.shell(&format!("{command} --no-clips"))).unwrap();
    assert!(
        places(&private)
            .all(|(_, place)| place["quotation"]["before"] == ""
                && place["quotation"]["after"] == "")
    );
    assert!(!scratch.read("case.html").contains("<mark>"));
}

/// Twenty readers with one side of each session as the background, and a case of another.
fn recorded_case() -> Scratch {
    let scratch = Scratch::new();
    let corpus = shared().join("corpora/librispeech");
    let manifest = std::fs::read_to_string(corpus.join("manifest.tsv")).unwrap();
    let mut speakers: Vec<Vec<&str>> = Vec::new();
    for side in manifest
        .lines()
        .filter_map(|row| row.split('\t').next().filter(|side| side.ends_with("-1")))
    {
        match speakers
            .last_mut()
            .filter(|own| own[0].split('-').next() == side.split('-').next())
        {
            Some(own) => own.push(side),
            None => speakers.push(vec![side]),
        }
    }
    speakers.retain(|sides| sides.len() > 1);
    let audio = |side: &str| format!("'{}/audio/{side}.ogg'", corpus.display());
    for (number, sides) in speakers[2..22].iter().enumerate() {
        let files = Vec::from_iter(sides.iter().take(3).map(|side| audio(side))).join(" ");
        scratch.shell(&format!(
            "mkdir -p background/{number}; cp {files} background/{number}"
        ));
    }
    let (suspect, officer) = (&speakers[0], audio(speakers[1][0]));
    scratch.shell(&format!(
        "sox {officer} ask.wav trim 0 4; sox {0} one.wav trim 0 12; sox {0} two.wav trim 12 14
         sox ask.wav one.wav ask.wav two.wav -b 16 interview.wav
         sox -M {officer} {1} -r 8000 -e mu-law call.wav norm -3 sinc 300-3400",
        audio(suspect[0]),
        audio(suspect[1])
    ));
    let turns = [
        (0, 4, "officer"),
        (4, 12, "suspect"),
        (16, 4, "officer"),
        (20, 14, "suspect"),
    ];
    let turn = |(start, length, name)| {
        format!("SPEAKER interview 1 {start} {length} <NA> <NA> {name} <NA> <NA>\n")
    };
    scratch.write("turns.rttm", turns.map(turn).concat());
    scratch
}

#[test]
#[ignore = "needs PHONOPRINT_SHARED, Sphinx's US English model, sox, and PHONOPRINT_PYTHON with praat-parselmouth"]
fn the_docs_take_a_call_and_an_interview_to_a_report_whose_clips_are_true() {
    let scratch = recorded_case();
    let commands = &blocks("sh")[0];
    assert!(commands.matches("phonoprint ").count() <= 4);
    scratch.shell(commands);
    let compare = &commands[commands.find("phonoprint compare").unwrap()..];
    scratch.shell(&format!("{compare} --textgrid grids --json > case.json"));
    let case: Value = serde_json::from_str(&scratch.read("case.json")).unwrap();
    assert_adds_up(&case);
    assert_eq!(case["inputs"][0]["stretches"][1]["start"], 20.0);
    assert_eq!(case["inputs"][1]["channel"], "B");
    let without_ipa = members(&case).filter(|member| !member["ipa"].is_string());
    assert_eq!(
        Vec::from_iter(without_ipa.map(|member| &member["name"])),
        ["SIL", "<pause>"]
    );

    scratch.write("check.py", include_str!("check_clips.py"));
    scratch.shell("\"$PHONOPRINT_PYTHON\" check.py");
    scratch.shell(&format!("{compare} --no-clips"));
    assert!(!scratch.read("case.html").contains("<audio"));
}
