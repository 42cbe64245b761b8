use eval_metrics::Costs;
use phonoprint_report::{Error, Groups, Provenance, Report, ScoredTrials, Skipped};
use serde_json::{Value, json};

use crate::{AWKWARD, add, assert_inert_page, content, files, outside};

fn three_results() -> Report {
    let mut report = Report::new(Costs::default());
    add(&mut report, "weak", 1, 1.0);
    add(&mut report, "strong", 1, 3.0);
    add(&mut report, "strong", 4, 4.0);
    report
}

#[test]
fn the_table_is_aligned_and_states_its_costs() {
    let expected = "\
System  EER %  Hull EER %  minDCF   actDCF  minCllr    Cllr  Targets  Non-targets
scores  33.33       20.00  0.3333  5.2833*    0.405  1.610*        3            2

minDCF and actDCF are normalised, at miss cost 10, false-alarm cost 1, target prior 0.01.
* Means little unless the scores are calibrated natural-log likelihood ratios.
";
    assert_eq!(outside(&[2.0, 4.0, 5.0], &[1.0, 3.0]).table(), expected);
}

#[test]
fn inverted_scores_get_a_hint_in_every_output() {
    let report = outside(&[0.0, 1.0], &[2.0, 3.0]);
    let files = files(&report);
    for output in [
        &report.table(),
        content(&files, "metrics.json"),
        content(&files, "report.html"),
    ] {
        assert!(output.contains("look inverted"));
    }
}

#[test]
fn the_json_has_results_groups_and_pairs() {
    let json: Value = content(&files(&three_results()), "metrics.json")
        .parse()
        .unwrap();
    let [weak, strong] = [&json["results"][0], &json["results"][1]];
    assert_eq!(
        [&weak["system"], &weak["enrol_sides"]],
        [&json!("weak"), &json!(1)]
    );
    assert_eq!([&weak["targets"], &weak["nontargets"]], [96, 480]);
    assert_eq!(
        weak["costs"],
        json!({"p_target": 0.01, "c_miss": 10.0, "c_fa": 1.0})
    );
    assert_eq!(weak["groups"][1]["group"], AWKWARD);
    assert_eq!(weak["groups"][1]["targets"], 48);

    let number = |value: &Value| value.as_f64().unwrap();
    let interval = &weak["intervals"]["eer"];
    assert!((number(&interval["low"])..number(&interval["high"])).contains(&number(&weak["eer"])));

    let [pair] = &json["comparisons"].as_array().unwrap()[..] else {
        panic!("one pair")
    };
    assert_eq!([&pair["system"], &pair["baseline"]], ["weak", "strong"]);
    assert_eq!(
        number(&pair["eer_difference"]),
        number(&weak["eer"]) - number(&strong["eer"])
    );
    assert!(number(&pair["intervals"]["eer"]["low"]) > 0.0);
}

#[test]
fn the_page_has_each_section_that_has_something_to_show() {
    let headings = |report: &Report| {
        let files = files(report);
        let sections = content(&files, "report.html").split("<h2>").skip(1);
        sections
            .map(|rest| rest.split_once('<').unwrap().0)
            .collect::<Vec<_>>()
            .join("; ")
    };
    assert_eq!(
        headings(&three_results()),
        "Results; DET curves; Enrolment size; Paired comparisons; Results by group; \
         Score distributions; Tippett plots; Cllr against minCllr"
    );
    assert_eq!(
        headings(&outside(&[1.0], &[0.0])),
        "Results; DET curves; Score distributions; Tippett plots; Cllr against minCllr"
    );
    assert_eq!(headings(&Report::new(Costs::default())), "Results");
}

#[test]
fn output_is_the_same_at_any_thread_count() {
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| files(&three_results()))
    };
    assert!(on(1) == on(3));
}

#[test]
fn few_speakers_and_one_class_groups_are_reported_without_figures() {
    let trials = ScoredTrials {
        speakers: Some(&[(0, 0), (0, 1), (1, 1), (1, 0), (2, 2)]),
        groups: Some(Groups {
            names: &["a", "b", "c"].map(String::from),
            of_trial: &[0, 0, 0, 0, 2],
        }),
        ..ScoredTrials::new(
            "tiny",
            &[3.0, 0.0, 2.0, 1.0, -1.0],
            &[true, false, true, false, true],
        )
    };
    let mut report = Report::new(Costs::default());
    let result = report.add(&trials).unwrap();
    let groups: Vec<_> = result
        .groups
        .iter()
        .map(|g| (&*g.group, g.eer, g.targets))
        .collect();
    assert_eq!(groups, [("a", Some(0.0), 2), ("c", None, 1)]);
    assert_eq!(result.intervals, None);
    assert!(report.table().contains("at least 5 speakers, not 3"));
}

#[test]
fn unusable_trials_are_refused() {
    let good = ScoredTrials::new("a", &[1.0, 0.0], &[true, false]);
    let mut report = Report::new(Costs::default());
    let mut error = |trials: ScoredTrials| report.add(&trials).err();
    assert!(matches!(
        error(ScoredTrials {
            is_target: &[true],
            ..good
        }),
        Some(Error::Length { .. })
    ));
    assert!(matches!(
        error(ScoredTrials {
            is_target: &[true; 2],
            ..good
        }),
        Some(Error::Metrics(_))
    ));
    assert!(matches!(
        error(ScoredTrials {
            scores: &[f64::NAN; 2],
            ..good
        }),
        Some(Error::Metrics(_))
    ));
    let groups = Some(Groups {
        names: &[],
        of_trial: &[0, 0],
    });
    assert_eq!(
        error(ScoredTrials { groups, ..good }),
        Some(Error::UnnamedGroup(0))
    );
    assert_eq!(error(good), None);
    assert_eq!(error(good), Some(Error::Repeated("a".into())));
}

#[test]
fn awkward_names_stay_text() {
    let mut report = Report::new(Costs::default());
    add(&mut report, AWKWARD, 1, -2.0);
    add(&mut report, &format!("{AWKWARD}2"), 1, 2.0);
    let name = || AWKWARD.to_owned();
    let files = report.files(&Provenance {
        title: name(),
        facts: vec![(name(), name())],
        notes: vec![name()],
        skipped: vec![Skipped {
            input: name(),
            reason: name(),
        }],
        config: Some(name()),
    });
    assert_inert_page(content(&files, "report.html"));
    let table = report.table();
    assert!(table.contains(r#"<script>=1+1"&../\u{1b}[2J\n\u{202e}"#));
    assert!(!table.contains(['\x1b', '\u{202e}']));
    for file in files.iter().filter(|file| file.name.ends_with(".svg")) {
        let svg = roxmltree::Document::parse(&file.content).unwrap();
        assert!(!svg.descendants().any(|node| node.has_tag_name("script")));
    }
}

#[test]
fn model_and_recipe_are_shown_where_they_are_known() {
    let plain = ScoredTrials::new("a", &[1.0, 0.0], &[true, false]);
    let mut report = Report::new(Costs::default());
    report.add(&plain).unwrap();
    assert!(!report.table().contains("Model"));
    assert!(!content(&files(&report), "metrics.json").contains("\"model\""));

    assert!(!report.table().contains("Recipe"));
    assert!(!content(&files(&report), "metrics.json").contains("\"recipe\""));

    let described = ScoredTrials {
        system: "b",
        model: Some("cosine"),
        recipe: Some("default"),
        ..plain
    };
    report.add(&described).unwrap();
    let files = files(&report);
    assert!(report.table().contains("b       cosine  default"));
    assert!(content(&files, "metrics.json").contains("\"model\": \"cosine\""));
    assert!(content(&files, "metrics.json").contains("\"recipe\": \"default\""));
    assert!(content(&files, "report.html").contains("<td>cosine</td><td>default</td>"));
}
