//! Privacy audits.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde_json::Value;

use crate::corpus::{SIDES, SPEAKERS, corpus, write_side};
use crate::scratch::{Scratch, assert_close, number, shared};

const ATTACKERS: [&str; 3] = ["ignorant", "lazy-informed", "semi-informed"];
const STREAM: &str = "[protocol]\nenrol_sides = [1, 2]\n\
    [streams.phones]\nctm = 'heard/{side}.ctm'\nanonymised = 'heard/anon-{side}.ctm'\n";

fn every_side() -> impl Iterator<Item = (usize, usize)> {
    (0..SPEAKERS).flat_map(|speaker| (0..SIDES).map(move |side| (speaker, side)))
}

/// Each speaker gets the habits of a made-up one, and keeps them in all their sides.
fn anonymise(scratch: &Scratch, seed: usize, is_chosen: impl Fn(usize) -> bool) {
    for (speaker, side) in every_side().filter(|&(speaker, _)| is_chosen(speaker)) {
        let seed = (seed + speaker * SIDES + side) as u64;
        write_side(
            scratch,
            &format!("anon-s{speaker}-{side}"),
            100 + speaker,
            seed,
        );
    }
}

/// The corpus with an anonymised copy, and `p.toml` with `more` after its stream.
pub fn audited(more: &str) -> Scratch {
    let scratch = corpus("");
    anonymise(&scratch, 1000, |_| true);
    scratch.write("p.toml", format!("{STREAM}{more}"));
    scratch
}

fn metrics(scratch: &Scratch) -> Value {
    serde_json::from_str(&scratch.read("out/metrics.json")).unwrap()
}

fn result<'a>(metrics: &'a Value, attacker: &str, system: &str, sides: usize) -> &'a Value {
    let mut results = metrics["results"].as_array().unwrap().iter();
    let is_it = |own: &&Value| {
        own["attacker"] == attacker && own["system"] == system && own["enrol_sides"] == sides
    };
    results.find(is_it).expect(system)
}

fn speaker_of(side: &str) -> &str {
    side.split('-').next().unwrap()
}

#[test]
fn an_audit_has_three_attackers_for_each_kind_of_evidence() {
    let scratch = audited("");
    let printed = scratch.run("privacy p.toml --out out");
    let metrics = metrics(&scratch);
    assert_eq!(metrics["results"].as_array().unwrap().len(), 3 * 3 * 2);
    let eer = |attacker, system| number(&result(&metrics, attacker, system, 2)["eer"]);
    assert!(eer("ignorant", "phones") > 0.4 && eer("semi-informed", "durations") > 0.4);
    assert!(eer("lazy-informed", "phones") < 0.3 && eer("semi-informed", "fusion") < 0.3);
    let attacker = metrics["strongest"]["attacker"].as_str().unwrap();
    assert!(printed.starts_with(&format!("The strongest attack is {attacker}")));

    // The original speech and the semi-informed attacker are plain runs on one version each.
    scratch.run("run p.toml --out plain");
    assert_eq!(metrics["original"][0], scratch.result("plain", "phones", 1));
    scratch.run("run p.toml --set streams.phones.ctm=heard/anon-{side}.ctm --out anonymised");
    let informed = scratch.scores("out/scores/semi-informed/fusion.2.tsv");
    assert_close(
        &informed,
        &scratch.scores("anonymised/scores/fusion.2.tsv"),
        0.0,
        "semi-informed",
    );

    assert!(!scratch.read("out/report.html").contains("<script>"));
    assert_eq!(
        scratch.read("out/tables/speakers.csv").lines().count(),
        1 + SPEAKERS
    );
    scratch.run("privacy out/config.toml --threads 1 --out again");
    assert_eq!(
        scratch.read("again/metrics.json"),
        scratch.read("out/metrics.json")
    );
}

#[test]
fn only_the_semi_informed_attacker_learns_from_anonymised_speech() {
    let scratch = audited(
        "[systems]\nx = { stream = 'phones' }\ntuned = { stream = 'phones', model = 'llr', calibrate = true }\n\
         fused = { fuse = ['x', 'tuned'] }",
    );
    scratch.run("privacy p.toml --out out");
    anonymise(&scratch, 2000, |speaker| speaker % 2 == 1);
    scratch.run("privacy p.toml --out changed");
    for attacker in ATTACKERS {
        let [before, after] = ["out", "changed"].map(|folder| {
            let mut scores = scratch.scores(&format!("{folder}/scores/{attacker}/fused.1.tsv"));
            scores
                .retain(|(model, _), _| speaker_of(model)[1..].parse::<usize>().unwrap() % 2 == 0);
            scores
        });
        assert_eq!(before == after, attacker != "semi-informed", "{attacker}");
    }
}

#[test]
fn identification_agrees_with_the_scores_and_finds_who_is_left_exposed() {
    let scratch = audited("[systems.x]\nstream = 'phones'");
    // Everyone but two speakers becomes someone else on every side. Those two each merge two phones.
    for (speaker, side) in every_side().filter(|(speaker, _)| ![3, 8].contains(speaker)) {
        let place = speaker * SIDES + side;
        write_side(
            &scratch,
            &format!("anon-s{speaker}-{side}"),
            200 + place,
            3000 + place as u64,
        );
    }
    for side in 0..SIDES {
        for (speaker, from, to) in [(3, " a\n", " e\n"), (8, " k\n", " m\n")] {
            let name = format!("heard/anon-s{speaker}-{side}.ctm");
            scratch.write(&name, scratch.read(&name).replace(from, to));
        }
    }
    scratch.run("privacy p.toml --out out");
    let metrics = metrics(&scratch);
    let mut exposed = [0, 1].map(|rank| metrics["speakers"][rank]["speaker"].as_str().unwrap());
    exposed.sort_unstable();
    assert_eq!(exposed, ["s3", "s8"]);
    assert_eq!(
        metrics["speakers"][0]["evidence"][0]["features"]
            .as_array()
            .unwrap()
            .len(),
        3
    );

    // In a crowd of two, the rate is that of a target beating another speaker on the same test.
    let mut by_test: BTreeMap<String, [Vec<f64>; 2]> = BTreeMap::new();
    for ((model, test), score) in scratch.scores("out/scores/semi-informed/x.1.tsv") {
        let is_target = speaker_of(&model) == speaker_of(&test);
        by_test.entry(test).or_default()[usize::from(is_target)].push(score);
    }
    let mut wins = Vec::new();
    for [others, own] in by_test.values() {
        wins.extend(
            own.iter()
                .flat_map(|own| others.iter().map(move |other| f64::from(own > other))),
        );
    }
    let rates = result(&metrics, "semi-informed", "x", 1)["identification"]
        .as_array()
        .unwrap();
    assert!(
        (number(&rates[0]["top1"]) - wins.iter().sum::<f64>() / wins.len() as f64).abs() < 0.02
    );
    let places = Vec::from_iter(
        rates
            .iter()
            .map(|own| (number(&own["test_share"]), number(&own["crowd"]))),
    );
    let expected = [1.0, 0.5, 0.25].map(|share| [2.0, 5.0, 6.0].map(|crowd| (share, crowd)));
    assert_eq!(places, expected.concat());
}

#[test]
fn an_outside_systems_scores_are_read_for_each_attacker() {
    let scratch =
        audited("[streams.asv]\nscores = 'asv/original.tsv'\nanonymised = 'asv/{attacker}.tsv'");
    scratch.run("export p.toml --trials --system asv --out lists");
    let trials = scratch.read("lists/trials.tsv");
    for (name, lead) in [
        ("original", 2.0),
        ("ignorant", 0.0),
        ("lazy-informed", 0.3),
        ("semi-informed", 0.6),
    ] {
        let mut text = String::new();
        for (index, row) in trials.lines().skip(1).enumerate() {
            let (model, test) = row.split_once('\t').unwrap();
            let score = lead * f64::from(speaker_of(model) == speaker_of(test))
                + (index * 37 % 101) as f64 / 100.0;
            writeln!(text, "{row}\t{score}").unwrap();
        }
        scratch.write(&format!("asv/{name}.tsv"), text);
    }
    scratch.run("privacy p.toml --out out");
    let metrics = metrics(&scratch);
    // Uniform scores that lie d apart have an EER of (1 − d) / 2.
    for (attacker, expected) in ATTACKERS.into_iter().zip([0.5, 0.35, 0.2]) {
        assert!(
            (number(&result(&metrics, attacker, "asv", 1)["eer"]) - expected).abs() < 0.04,
            "{attacker}"
        );
    }
    let negated = |row: &str| {
        let (trial, score) = row.rsplit_once('\t').unwrap();
        format!("{trial}\t-{score}\n")
    };
    scratch.write(
        "distances.tsv",
        String::from_iter(scratch.read("asv/original.tsv").lines().map(negated)),
    );
    scratch.fails(
        "privacy p.toml --set streams.asv.scores=distances.tsv",
        &["negate them"],
    );
    scratch.write("asv/ignorant.tsv", scratch.read("distances.tsv"));
    assert!(
        scratch
            .run("privacy p.toml --out out")
            .contains("look inverted")
    );
    std::fs::remove_file(scratch.path("asv/lazy-informed.tsv")).unwrap();
    scratch.fails("check p.toml", &["lazy-informed.tsv"]);
    scratch.fails(
        "privacy p.toml --set streams.asv.anonymised=one.tsv",
        &["{attacker}"],
    );
}

#[test]
fn what_an_audit_lacks_is_named_before_the_work() {
    let scratch = audited("");
    scratch.fails(
        "privacy p.toml --set streams.words.text=text/{side}.txt",
        &["\"words\" has no `anonymised`"],
    );
    scratch.fails(
        "privacy p.toml --set streams.phones.test=heard/{side}.ctm",
        &["`test`"],
    );
    std::fs::remove_file(scratch.path("heard/anon-s5-2.ctm")).unwrap();
    for command in ["check", "privacy"] {
        scratch.fails(&format!("{command} p.toml"), &["anon-s5-2.ctm", "missing"]);
    }
    for (speaker, side) in every_side().filter(|&(speaker, _)| speaker < 5) {
        let name = format!("heard/anon-s{speaker}-{side}.ctm");
        scratch.write(
            &name,
            Vec::from_iter(scratch.read(&name).lines().take(60)).join("\n"),
        );
    }
    let printed = scratch.run("privacy p.toml --set streams.phones.missing=skip --out out");
    assert!(
        printed.contains("20 of 95 anonymised sides hold under")
            && printed.contains("target trials are left out")
    );
    let metrics = metrics(&scratch);
    assert!(metrics["skipped"].to_string().contains("anon-s5-2"));
    assert_eq!(
        metrics["original"][0]["targets"],
        metrics["results"][0]["targets"]
    );
}

#[test]
fn the_recipe_for_durations_hears_nothing_else() {
    let scratch = corpus(
        "x = { stream = 'heard', recipe = 'durations' }\nslow = { stream = 'aligned', recipe = 'durations' }",
    );
    // In the second stream, each speaker takes their own time over one phone.
    for (speaker, side) in every_side() {
        let (mut text, mut time) = (String::new(), 0.0);
        for line in scratch
            .read(&format!("heard/s{speaker}-{side}.ctm"))
            .lines()
        {
            let cells = Vec::from_iter(line.split(' '));
            let stretch = if cells[4] == ["a", "e", "i", "k", "m", "s"][speaker / 4] {
                2.0
            } else {
                1.0
            };
            let length = stretch * cells[3].parse::<f64>().unwrap();
            writeln!(text, "u 1 {time:.2} {length:.2} {}", cells[4]).unwrap();
            time += length;
        }
        scratch.write(&format!("aligned/s{speaker}-{side}.ctm"), text);
    }
    scratch.run("run e.toml --out out");
    assert!(scratch.eer("out", "x", 1) > 0.42 && scratch.eer("out", "slow", 1) < 0.1);
    scratch.run("train e.toml --system slow --exclude-fold 1 --out store");
    scratch.run("enrol store s4 aligned/s4-0.ctm");
    let strongest = &scratch.json("explain store s4 aligned/s4-1.ctm")["for"][0];
    assert!(strongest["ngram"] == "e" && number(&strongest["speaker_rate"]) > 0.14);
    scratch.fails("run e.toml --set systems.x.stream=text", &["has no times"]);
}

#[test]
#[ignore = "needs PHONOPRINT_SHARED, PHONOPRINT_PYTHON and Sphinx's US English model"]
fn the_semi_informed_attacker_reaches_its_target_against_mcadams() {
    let (scratch, shared) = (Scratch::new(), shared());
    let shared = shared.display();
    scratch.shell(&format!(
        "\"$PHONOPRINT_PYTHON\" -B '{shared}/tools/conditions.py' mcadams '{shared}/corpora/librispeech/audio' mcadams"
    ));
    let copies = scratch.path("mcadams/{side}.wav");
    scratch.run(&format!(
        "privacy @/configs/privacy.toml --set corpus.root=%/corpora/librispeech --set protocol.enrol_sides=1 \
         --set streams.phones.anonymised={0} --set streams.voice.anonymised={0} --out out",
        copies.display()
    ));
    let strongest = &metrics(&scratch)["strongest"];
    assert!(strongest["attacker"] == "semi-informed" && number(&strongest["eer"]) < 0.117);
}

#[test]
fn untouched_transcripts_are_shown_but_make_neither_the_headline_nor_the_fusion() {
    for anonymised in ["text/{side}.txt", "copy/{side}.txt"] {
        let scratch = audited(&format!(
            "[streams.said]\ntext = 'text/{{side}}.txt'\nanonymised = '{anonymised}'\n"
        ));
        scratch.shell("cp -r text copy");
        // These anonymised sides say nothing of their speaker, so only the transcripts can tell who it is.
        for (speaker, side) in every_side() {
            let number = speaker * SIDES + side;
            write_side(
                &scratch,
                &format!("anon-s{speaker}-{side}"),
                500 + number,
                3000 + number as u64,
            );
        }
        let printed = scratch.run("privacy p.toml --out out").replace('\n', " ");
        let metrics = metrics(&scratch);
        let eer = |system| number(&result(&metrics, "semi-informed", system, 2)["eer"]);
        let [said, fused] = ["said", "fusion"].map(eer);
        assert!(said + 0.1 < fused, "{said} and {fused}");
        assert_eq!(metrics["untouched"], serde_json::json!(["said"]));
        assert!(number(&metrics["strongest"]["eer"]) > said + 0.1);
        for text in [&printed, &scratch.read("out/report.html")] {
            assert!(
                text.contains("after anonymising: said.") && text.contains("EER % by group"),
                "{text}"
            );
        }
        let group = &metrics["strongest"]["groups"][1];
        assert!(
            printed.contains(&format!("{:.2}% for “m”", 100.0 * number(&group["eer"]))),
            "{printed}"
        );

        // A fusion that the user wrote keeps its parts, and stays out of the headline with them.
        let systems = "systems={a={stream='phones'},b={stream='said'},both={fuse=['a','b']}}";
        scratch.run(&format!("privacy p.toml --out out --set {systems}"));
        assert_eq!(self::metrics(&scratch)["strongest"]["system"], "a");
        #[cfg(unix)]
        assert_eq!(
            scratch
                .shell("find out -maxdepth 0 -perm /077; find out -type f ! -name '.*' -perm /077"),
            ""
        );
    }
}
