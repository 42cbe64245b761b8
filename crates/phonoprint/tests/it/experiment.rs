//! Running experiments: results, sweeps, the cache, shards and exports.

use crate::corpus::{EVERY_KIND, corpus, every_kind};
use crate::scratch::{Scratch, assert_close, number};

fn assert_same(
    scratch: &Scratch,
    [first, second]: [&str; 2],
    systems: impl IntoIterator<Item = &'static str>,
) {
    let scores = systems
        .into_iter()
        .flat_map(|system| [1, 2].map(|size| format!("scores/{system}.{size}.tsv")));
    for name in scores.chain(["metrics.json", "det.svg", "config.toml"].map(String::from)) {
        assert!(
            scratch.read(&format!("{first}/{name}")) == scratch.read(&format!("{second}/{name}")),
            "{name} differs"
        );
    }
}

#[test]
fn results_are_the_same_at_any_thread_count_and_from_the_filled_config_and_shards() {
    let scratch = corpus(EVERY_KIND);
    scratch.run("run e.toml --out one --threads 1 --no-cache");
    assert!(!scratch.path("cache").exists());
    (1..=3).for_each(|shard| drop(scratch.run(&format!("run e.toml --shard {shard}/3"))));
    let filled = scratch.run("cache");
    scratch.run("run one/config.toml --out three --threads 3");
    assert_eq!(scratch.run("cache"), filled, "the shards left work undone");
    assert_same(&scratch, ["one", "three"], every_kind());
    // The made-up speakers do not differ in how long their phones last.
    for system in every_kind().filter(|system| *system != "durations") {
        assert!(
            scratch.eer("one", system, 2) < 0.45,
            "{system} is no better than chance"
        );
    }
}

#[test]
fn a_damaged_or_stale_cache_changes_nothing() {
    let scratch = corpus("x = { stream = 'lattice', model = 'svm' }");
    scratch.run("run e.toml --out first");
    let filled = scratch.run("cache");
    scratch.run("run e.toml --out other --set systems.x.c=1");
    assert_eq!(
        scratch.run("cache"),
        filled,
        "a model's parameter made new counts"
    );
    for folder in std::fs::read_dir(scratch.path("cache/extracted")).unwrap() {
        for entry in std::fs::read_dir(folder.unwrap().path())
            .unwrap()
            .map(|entry| entry.unwrap().path())
        {
            let mut bytes = std::fs::read(&entry).unwrap();
            *bytes.iter_mut().rev().nth(20).unwrap() ^= 0x10;
            std::fs::write(entry, bytes).unwrap();
        }
    }
    scratch.run("run e.toml --out damaged");
    assert_same(&scratch, ["first", "damaged"], ["x"]);

    scratch.write(
        "lattice/s0-0.slf",
        scratch.read("lattice/s0-0.slf").replace("W=a", "W=e"),
    );
    scratch.run("run e.toml --out edited");
    scratch.run("run e.toml --out fresh --no-cache");
    assert_same(&scratch, ["edited", "fresh"], ["x"]);
    assert_ne!(
        scratch.scores("edited/scores/x.1.tsv"),
        scratch.scores("first/scores/x.1.tsv")
    );
    scratch.run("cache clear");
    assert!(scratch.run("cache").contains("extracted: 0 entries"));
}

#[test]
fn the_jackknife_keeps_to_folds_groups_and_sessions() {
    let scratch = corpus("x = { stream = 'text', alpha = 0.5 }");
    scratch.write(
        "manifest.tsv",
        scratch.read("manifest.tsv").replace("\ts0-1\t", "\ts0-0\t"),
    );
    scratch.run("run e.toml --out out");
    // 96 models, each with 3 targets and 5 × 4 impostors, less the pair that shares a session.
    let result = scratch.result("out", "x", 1);
    assert_eq!(
        [&result["targets"], &result["nontargets"]],
        [96 * 3 - 2, 96 * 20]
    );
    let own: Vec<String> = scratch
        .scores("out/scores/x.2.tsv")
        .into_keys()
        .filter(|trial| trial.0 == "s0-3" && trial.1.starts_with("s0-"))
        .map(|trial| trial.1)
        .collect();
    assert_eq!(own, ["s0-2"]);
    assert_eq!(
        scratch.json("eval out/scores/x.1.tsv")["eer"],
        result["eer"]
    );
}

#[test]
fn lists_sweep_systems_and_streams() {
    let scratch = corpus("x = { stream = 'lattice', alpha = [0.2, 0.5] }");
    scratch.run("run e.toml --out swept --set streams.lattice.acoustic_scale=[0.1,1]");
    scratch.run(
        "run e.toml --out one --set streams.lattice.acoustic_scale=1 --set systems.x.alpha=0.2",
    );
    assert_eq!(
        std::fs::read_dir(scratch.path("swept/scores"))
            .unwrap()
            .count(),
        8
    );
    assert_eq!(
        scratch.read("swept/scores/x@stream=lattice@acoustic_scale=1,alpha=0.2.1.tsv"),
        scratch.read("one/scores/x.1.tsv")
    );
}

#[test]
fn tuning_picks_a_value_of_the_grid_for_each_fold_and_size() {
    let scratch = corpus(
        "auto = { stream = 'text', model = 'llr' }\nx = { stream = 'text', alpha = [0.8, 0.04, 0.1, 0.2, 0.4, 0.6, 0.9, 0.96, 0.99] }",
    );
    scratch.run("run e.toml --out out");
    for (model, fold, size) in [
        ("s0-0", "1", 1),
        ("s0-0", "1", 2),
        ("s1-0", "2", 1),
        ("s1-0", "2", 2),
    ] {
        let chosen = &scratch.result("out", "auto", size)["tuned"][fold]["alpha"];
        // The scores are those of the chosen value, up to a slope and a shift.
        let shape = |system: &str| {
            let scores = scratch.scores(&format!("out/scores/{system}.{size}.tsv"));
            let own: Vec<f64> = scores
                .iter()
                .filter(|(trial, _)| trial.0 == model)
                .map(|(_, &score)| score)
                .collect();
            (own[2] - own[0]) / (own[1] - own[0])
        };
        assert!((shape("auto") - shape(&format!("x@alpha={chosen}"))).abs() < 1e-9);
    }
}

#[test]
fn exported_vectors_give_the_same_scores_when_read_back() {
    let scratch = corpus("x = { stream = 'text', scaling = 'tfllr', nap = 3 }");
    scratch.run("run e.toml --out direct");
    for format in ["npy", "svmlight"] {
        scratch.run(&format!(
            "export e.toml --format {format} --exclude-fold 1 --out vectors"
        ));
        scratch.write("v.toml", format!("streams.v.vectors = 'vectors/vectors.{format}'\nsystems.x = {{ stream = 'v', scaling = 'none' }}"));
        scratch.run("run v.toml --out imported");
        let [mut direct, mut imported] = ["direct", "imported"]
            .map(|folder| scratch.scores(&format!("{folder}/scores/x.1.tsv")));
        for scores in [&mut direct, &mut imported] {
            scores.retain(|trial, _| trial.0.starts_with("s0-"));
        }
        assert_close(&imported, &direct, 1e-3, format);
    }
    scratch.run("export e.toml --set systems.x={stream='text',orders=1} --out plain");
    assert!(scratch.read("plain/columns.tsv").contains("\t'=1+1\n"));
}

#[test]
fn test_sides_can_come_from_other_files() {
    let scratch = corpus("x = { stream = 'text', alpha = 0.5 }");
    scratch.run("run e.toml --out same");
    for entry in std::fs::read_dir(scratch.path("text")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        scratch.write(
            &format!("other/{name}"),
            scratch.read(&format!("text/{}", name.replace("s0-1", "s4-2"))),
        );
    }
    scratch.run(
        "run e.toml --out other --set streams.text.test=other/{side}.txt \
 --set corpus.allow_shared_material=true",
    );
    let [same, other] =
        ["same", "other"].map(|folder| scratch.scores(&format!("{folder}/scores/x.1.tsv")));
    for ((model, test), score) in other.iter().filter(|(trial, _)| trial.0 != "s4-2") {
        assert_eq!(*score, same[&(model.clone(), test.replace("s0-1", "s4-2"))]);
    }
}

#[test]
fn the_default_recipe_beats_the_classic_system_on_the_sample() {
    let scratch = Scratch::new();
    scratch.run("run @/configs/best-phones.toml --set corpus.root=@/data-samples --set corpus.manifest=manifest-sample.tsv --set systems.default.stream=lattice --out out");
    for size in [1, 4] {
        assert_eq!(
            scratch.read(&format!("out/scores/best.{size}.tsv")),
            scratch.read(&format!("out/scores/default.{size}.tsv"))
        );
        assert!(scratch.eer("out", "default", size) < 0.75 * scratch.eer("out", "classic", size));
    }
    let result = scratch.result("out", "classic", 1);
    assert!(
        number(&result["intervals"]["eer"]["low"]) < 0.205
            && (number(&result["eer"]) - 0.205).abs() < 0.005
    );

    // The first 14 speakers of each fold.
    let manifest = std::fs::read_to_string(
        crate::scratch::repository().join("data-samples/manifest-sample.tsv"),
    )
    .unwrap();
    let fold = |fold: char| {
        manifest
            .lines()
            .skip(1)
            .filter(move |row| row.ends_with(fold))
            .take(14 * 20)
    };
    scratch.write(
        "small.tsv",
        manifest
            .lines()
            .take(1)
            .chain(fold('1'))
            .chain(fold('2'))
            .collect::<Vec<_>>()
            .join("\n"),
    );
    scratch.run(&format!(
        "run out/config.toml --set corpus.manifest={} --out small",
        scratch.path("small.tsv").display()
    ));
    assert!(
        [1, 4]
            .iter()
            .all(|&size| scratch.eer("small", "default", size)
                < scratch.eer("small", "classic", size))
    );
}
