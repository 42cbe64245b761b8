//! Tables laid out as papers have them, and the tuned values beside them.

use serde_json::{Value, json};

use crate::scratch::{Scratch, number, repository};

const SWEPT: &str = "stream=phones@decoding=";

/// A folder whose `c.toml` has the bundled sample's lattices as the stream `phones`, and then `rest`.
fn with_config(rest: &str) -> Scratch {
    let (scratch, root) = (Scratch::new(), repository().join("data-samples"));
    scratch.write(
        "c.toml",
        format!(
            "corpus = {{ root = {root:?}, manifest = 'manifest-sample.tsv' }}\nprotocol.enrol_sides = [4]\n\
             streams.phones.lattices = 'lattices/{{utt}}.slf.gz'\n{rest}"
        ),
    );
    scratch
}

fn table(scratch: &Scratch) -> Vec<Vec<String>> {
    let csv = scratch.read("out/tables/table.csv");
    Vec::from_iter(
        csv.lines()
            .map(|line| line.split(',').map(String::from).collect()),
    )
}

#[test]
fn the_classic_table_has_each_result_with_its_gain_and_its_alpha() {
    let (scratch, config) = (
        Scratch::new(),
        repository().join("configs/classic-phones.toml"),
    );
    let printed = scratch.run(&format!("run {} --out out", config.display()));
    let table = table(&scratch);
    assert_eq!(
        table[0].join(","),
        "system,decoding,1 side,gain %,alpha,4 sides,gain %,alpha"
    );
    assert_eq!(table.len(), 5);
    for row in &table[1..] {
        for (sides, cells) in [(1, &row[2..5]), (4, &row[5..8])] {
            let result = |decoding: &str| {
                scratch.result("out", &format!("{}@{SWEPT}{decoding}", row[0]), sides)
            };
            let (own, baseline) = (
                number(&result(&row[1])["eer"]),
                number(&result("one-best")["eer"]),
            );
            assert!((cells[0].parse::<f64>().unwrap() - 100.0 * own).abs() < 0.0051);
            match row[1].as_str() {
                "one-best" => assert_eq!(cells[1], ""),
                _ => assert!(
                    (cells[1].parse::<f64>().unwrap() - 100.0 * (baseline - own) / baseline).abs()
                        < 0.51
                ),
            }
            let tuned = result(&row[1])["tuned"].as_object().unwrap().clone();
            let mut alphas = Vec::from_iter(tuned.values().map(|fold| fold["alpha"].to_string()));
            alphas.dedup();
            assert_eq!(
                (cells[2].clone(), tuned.len()),
                (alphas.join("/"), if row[0] == "llr" { 2 } else { 0 })
            );
            assert!(
                printed.contains(&cells[0])
                    && scratch.read("out/tables/table.tex").contains(&cells[0])
            );
        }
    }
    assert!(
        scratch
            .read("out/report.html")
            .contains("relative improvement")
    );
}

#[test]
fn a_fusions_tuned_weights_are_those_that_made_its_scores() {
    let scratch = with_config(
        "[systems]\nllr = { stream = 'phones', model = 'llr' }\nsvm = { stream = 'phones', model = 'svm' }\n\
         both = { fuse = ['llr', 'svm'] }",
    );
    scratch.run("run c.toml --out out");
    let tuned = |system| scratch.result("out", system, 4)["tuned"].clone();
    assert_eq!(tuned("svm"), json!({}));
    let (alpha, of_fusion) = (tuned("llr")["1"]["alpha"].clone(), tuned("both"));
    assert_eq!(of_fusion["1"]["llr.alpha"], alpha);

    let [llr, svm, both] =
        ["llr", "svm", "both"].map(|name| scratch.scores(&format!("out/scores/{name}.4.tsv")));
    for (trial, fused) in &both {
        let fits = |fold: &Value| {
            let sum =
                number(&fold["llr.weight"]) * llr[trial] + number(&fold["svm.weight"]) * svm[trial];
            (sum + number(&fold["offset"]) - fused).abs() < 1e-3
        };
        assert!(fits(&of_fusion["1"]) || fits(&of_fusion["2"]), "{trial:?}");
    }
}

#[test]
fn a_key_need_apply_to_only_some_variants_and_a_table_can_be_turned() {
    let scratch = with_config(
        "systems.svm = { stream = 'phones', scaling = ['tfllr', 'rank'], cap = 5 }\n\
         systems.capped = { stream = 'phones', scaling = 'tfllr', cap = 5 }\n\
         report = { columns = ['scaling'], baseline = 'capped', figure = 'min-dcf' }",
    );
    scratch.run("run c.toml --out out");
    let table = table(&scratch);
    assert_eq!(table[0].join(","), "system,tfllr,gain %,rank,gain %,minDCF");
    assert_eq!([&table[1][1], &table[1][2]], [&table[2][5], "0"]);
    let rank = number(&scratch.result("out", "svm@scaling=rank", 4)["min_dcf"]);
    assert!((table[1][3].parse::<f64>().unwrap() - rank).abs() < 0.00051);
    scratch.run("check out/config.toml");

    scratch.fails(
        "run c.toml --set systems.svm.scaling=['none','rank']",
        &["c.toml:4", "cap", "no effect"],
    );
    scratch.fails(
        "run c.toml --set report.rows=['scalling']",
        &["scalling", "system, scaling, sides"],
    );
    scratch.fails(
        "run c.toml --set report.rows=['scaling']",
        &["c.toml:6", "already"],
    );
    scratch.fails("run c.toml --set report.baseline=none", &["scaling=rank"]);
}
