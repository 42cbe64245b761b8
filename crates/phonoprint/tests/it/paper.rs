//! Sweeps and outside scores, as a paper needs them.

use serde_json::{Value, json};

use crate::corpus::corpus;
use crate::scratch::{Scratch, number};

const SWEEP: &str = "llr = { stream = ['heard', 'text'], model = 'llr', alpha = [0.1, 0.5, 0.9] }
                     'a_b&c' = { stream = 'heard', model = 'svm' }";

fn swept() -> Scratch {
    let scratch = corpus(SWEEP);
    scratch.run("run e.toml --out out");
    scratch
}

#[test]
fn a_sweep_has_its_values_as_fields_and_short_names_in_plots_and_tables() {
    let scratch = swept();
    let name = "llr@stream=text,alpha=0.5";
    let result = scratch.result("out", name, 2);
    assert_eq!(result["swept"], json!({"stream": "text", "alpha": 0.5}));
    assert!(scratch.result("out", "a_b&c", 1).get("swept").is_none());
    for plot in ["det.svg", "plots/cllr.svg", "plots/eer-by-enrolment.svg"] {
        let svg = scratch.read(&format!("out/{plot}"));
        assert!(
            svg.contains(">llr, text, alpha 0.5") && !svg.contains('@'),
            "{plot}"
        );
    }
    // A panel for each size, with a line of three points for each stream.
    let sweep = scratch.read("out/plots/sweep-2.svg");
    assert!(sweep.contains("EER against alpha, 2 sides") && sweep.contains(">llr, stream heard<"));
    assert_eq!(sweep.matches("<circle").count(), 6);
    assert!(!scratch.path("out/plots/sweep-3.svg").exists());

    let eer = number(&result["eer"]);
    let csv = scratch.read("out/tables/results.csv");
    assert!(csv.starts_with("system,name,swept.alpha,swept.stream,enrol_sides,eer,"));
    assert!(csv.contains(&format!(
        "\n\"{name}\",\"llr, text, alpha 0.5\",0.5,text,2,{eer},"
    )));
    let latex = scratch.read("out/tables/results.tex");
    let row = latex
        .lines()
        .find(|line| line.starts_with("{llr, text, alpha 0.5} & 2 & "))
        .unwrap();
    assert!(row.contains(&format!("{:.2}", 100.0 * eer)) && latex.contains("{a\\_b\\&c} & 1 & "));
}

#[test]
fn only_the_chosen_systems_get_curves() {
    let scratch = corpus(SWEEP);
    scratch.run(r#"run e.toml --out out --set report.curves=["llr"]"#);
    assert_eq!(
        scratch.read("out/plots/det-1.svg").matches("EER ").count(),
        6
    );
    scratch.run("run out/config.toml --out again");
    assert!(scratch.read("again/det.svg") == scratch.read("out/det.svg"));
    assert!(scratch.read("again/tables/results.csv").contains("a_b&c"));
    scratch.fails(
        r#"run e.toml --out out --set report.curves=["a_b"]"#,
        &["curves", "did you mean"],
    );
}

#[test]
fn eval_with_speakers_gives_a_runs_differences_and_like_intervals() {
    let scratch = swept();
    let systems = ["a_b&c", "llr@stream=text,alpha=0.5"];
    let files = systems
        .map(|system| format!("out/scores/{system}.1.tsv"))
        .join(" ");
    let command = format!("eval {files} --name =A --name B");
    let both = scratch.json(&format!("{command} --speakers manifest.tsv --out plots"));
    let [first, second] = systems.map(|system| scratch.result("out", system, 1));
    for (ours, of_run) in [
        (&both["results"][0], &first),
        (&both["results"][1], &second),
    ] {
        assert!((number(&ours["eer"]) - number(&of_run["eer"])).abs() < 1e-9);
        // The speakers are numbered otherwise, so the resamples are others.
        for end in ["low", "high"] {
            assert!(
                (number(&ours["intervals"]["eer"][end]) - number(&of_run["intervals"]["eer"][end]))
                    .abs()
                    < 0.02
            );
        }
    }
    let difference = (number(&first["eer"]) - number(&second["eer"])).abs();
    assert!((number(&both["comparisons"][0]["eer_difference"]) - difference).abs() < 1e-9);
    assert_eq!(scratch.read("plots/det.svg").matches("EER ").count(), 2);
    assert!(
        scratch
            .read("plots/tables/results.csv")
            .contains("\n'=A,'=A,")
    );
    assert!(
        scratch
            .run(&format!("{command} --speakers manifest.tsv"))
            .contains("Baseline")
    );

    let unpaired = scratch.json(&command);
    assert!(
        unpaired["comparisons"] == json!([])
            && unpaired["notes"].to_string().contains("no paired tests")
    );
    let unlike = scratch.json("eval out/scores/a_b&c.1.tsv out/scores/a_b&c.2.tsv");
    assert!(unlike["notes"].to_string().contains("same trials"));
    scratch.fails(&format!("eval {files} --name A"), &["1 names for 2"]);
}

#[test]
fn a_model_is_by_the_speaker_of_its_targets_and_the_list_must_agree_with_the_labels() {
    let scratch = Scratch::new();
    let (mut named, mut anonymous, mut list) = (String::new(), String::new(), String::new());
    for (model, side) in (0..8).flat_map(|model| (0..24).map(move |side| (model, side))) {
        let is_target = side / 3 == model;
        let label = if is_target { "target" } else { "nontarget" };
        let score = f64::from(model * 31 + side * side).sin() + f64::from(u8::from(is_target));
        named += &format!("spk{model} u{side} {score} {label}\n");
        anonymous += &format!("m{model} u{side} {score} {label}\n");
        if model == 0 {
            list += &format!("u{side} spk{}\n", side / 3);
        }
    }
    scratch.write("named.txt", named);
    scratch.write("anonymous.txt", anonymous);
    scratch.write("utt2spk", &list);
    let intervals = |file: &str| -> Value {
        scratch.json(&format!("eval {file} --speakers utt2spk"))["intervals"].clone()
    };
    assert!(
        intervals("named.txt").is_object() && intervals("named.txt") == intervals("anonymous.txt")
    );

    for (changed, cause) in [
        (
            list.replace("u5 spk1\n", ""),
            "no speaker for the side \"u5\"",
        ),
        (
            list.replace("u5 spk1", "u5 spk2"),
            "correct the list or the labels",
        ),
        (list.clone() + "u5 spk2\n", "utt2spk:25"),
    ] {
        scratch.write("utt2spk", changed);
        scratch.fails("eval named.txt --speakers utt2spk", &[cause]);
    }
}
