//! The docs say what the program does.

use crate::scratch::{Scratch, repository};

pub fn page(name: &str) -> String {
    std::fs::read_to_string(repository().join(name)).unwrap()
}

#[test]
fn the_readmes_experiment_prints_what_it_shows() {
    let readme = page("README.md");
    let blocks = readme.split("```").skip(1).step_by(2);
    let mut blocks = blocks.skip_while(|block| !block.contains("cargo xtask experiment"));
    let config = blocks.next().unwrap().split_whitespace().last().unwrap();
    let printed = Scratch::new().run(&format!("run @/{config}"));
    let shown = blocks.next().unwrap().strip_prefix("text").unwrap();
    assert!(printed.contains(shown), "{shown} is not in:\n{printed}");
}

#[test]
fn the_config_reference_lists_every_key() {
    let tables = Scratch::new().run("schema --markdown");
    assert!(
        page("docs/reference/config.md").ends_with(&tables),
        "replace the tables of docs/reference/config.md with `phonoprint schema --markdown`"
    );
}

#[test]
fn every_example_config_is_valid() {
    for entry in std::fs::read_dir(repository().join("configs")).unwrap() {
        let path = entry.unwrap().path();
        let config =
            phonoprint_config::Config::read(&path).unwrap_or_else(|error| panic!("{error}"));
        assert!(!config.systems.is_empty());
    }
}

#[test]
fn every_command_has_an_example_and_completions() {
    let scratch = Scratch::new();
    let (help, completions) = (scratch.run("--help"), scratch.run("completions bash"));
    let commands = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    for command in commands.filter(|command| *command != "help") {
        assert!(
            scratch
                .run(&format!("{command} --help"))
                .contains(&format!("  phonoprint {command}")),
            "{command}"
        );
        assert!(
            completions.contains(command)
                && page("docs/reference/commands.md").contains(&format!("`{command}")),
            "{command}"
        );
    }
    let schema: serde_json::Value = serde_json::from_str(&scratch.run("schema")).unwrap();
    assert!(
        schema["properties"]["systems"]["additionalProperties"]["properties"]["scaling"]
            .to_string()
            .contains("tfllr")
    );
}

#[test]
fn the_stand_alone_crates_stand_alone() {
    let crates: Vec<String> = std::fs::read_dir(repository().join("crates"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    for name in [
        "htk-lattice",
        "ngram-counts",
        "feature-norm",
        "svm-linear",
        "llr-model",
        "eval-metrics",
        "phone-loop",
    ] {
        let manifest = page(&format!("crates/{name}/Cargo.toml"));
        let uses = |other: &str| {
            manifest
                .lines()
                .any(|line| line.split([' ', '.']).next() == Some(other))
        };
        let allowed: &[&str] = match name {
            "ngram-counts" => &["htk-lattice"],
            "phone-loop" => &["htk-lattice", "ngram-counts"],
            _ => &[],
        };
        let forbidden = crates
            .iter()
            .map(String::as_str)
            .chain(["clap", "toml", "indicatif"]);
        assert_eq!(
            forbidden
                .filter(|other| uses(other) && !allowed.contains(other))
                .collect::<Vec<_>>(),
            [""; 0],
            "{name}"
        );
        assert!(
            uses("criterion") && page(&format!("crates/{name}/src/lib.rs")).contains("README.md"),
            "{name}"
        );
    }
    assert!(
        crates
            .iter()
            .all(|name| page("docs/architecture.md").contains(&format!("`{name}`")))
    );
}
