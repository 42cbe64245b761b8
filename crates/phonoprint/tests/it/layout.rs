//! The code is laid out as the architecture page says.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::scratch::repository;

fn architecture() -> String {
    fs::read_to_string(repository().join("docs/architecture.md")).unwrap()
}

/// The names in a crate's `[dependencies]`.
fn dependencies(name: &str) -> Vec<String> {
    let manifest =
        fs::read_to_string(repository().join(format!("crates/{name}/Cargo.toml"))).unwrap();
    let lines = manifest
        .lines()
        .skip_while(|line| *line != "[dependencies]")
        .skip(1);
    let names = lines
        .take_while(|line| !line.starts_with('['))
        .flat_map(|line| line.split([' ', '.']).next());
    names.map(String::from).collect()
}

#[test]
fn each_crate_uses_only_those_listed_before_it_and_one_knows_toml() {
    let page = architecture();
    let rows = page
        .lines()
        .filter_map(|line| line.strip_prefix("| `")?.split_once("` | "));
    let is_crate = |name: &&str| repository().join("crates").join(name).is_dir();
    let listed: Vec<&str> = rows.map(|(name, _)| name).filter(is_crate).collect();
    assert_eq!(
        listed.len(),
        fs::read_dir(repository().join("crates")).unwrap().count()
    );
    for (place, name) in listed.iter().enumerate() {
        for used in dependencies(name) {
            assert!(!listed[place..].contains(&&*used), "{name} uses {used}");
            assert!(
                used != "toml" || *name == "phonoprint-config",
                "{name} knows TOML"
            );
        }
    }
    assert!(!dependencies("phonoprint-store").contains(&"phonoprint-experiment".into()));
}

#[test]
fn every_file_that_the_architecture_page_names_exists() {
    let page = architecture();
    let quoted = page.split('`').skip(1).step_by(2);
    let paths: Vec<&str> = quoted.filter(|text| text.contains("/src/")).collect();
    assert!(paths.len() > 10);
    for path in paths {
        assert!(repository().join("crates").join(path).exists(), "{path}");
    }
}

fn source_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| {
            if path.is_dir() {
                source_files(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

/// Each `use` at the top of a file, as the path up to any braces and the names in or at its end.
fn uses(file: &Path) -> Vec<(Vec<String>, Vec<String>)> {
    let text = fs::read_to_string(file)
        .unwrap()
        .replace("\npub use ", "\nuse ");
    let words = |text: &str| -> Vec<String> {
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        words
            .filter(|word| !word.is_empty())
            .map(String::from)
            .collect()
    };
    let statements = text
        .split("\nuse ")
        .skip(1)
        .flat_map(|rest| rest.split(';').next());
    let halves = statements.flat_map(|text| text.split_once('{').or(text.rsplit_once("::")));
    halves
        .map(|(path, names)| (words(path), words(names)))
        .collect()
}

/// The files of its crate that `file` imports from. A name from the root counts as its own file's.
fn imports(file: &Path, root: &Path) -> BTreeSet<PathBuf> {
    let module = file.with_extension("");
    let module = if module.ends_with("mod") {
        module.parent().unwrap()
    } else {
        &module
    };
    let exports = uses(&root.join("lib.rs"));
    let mut found = BTreeSet::new();
    for (path, names) in uses(file) {
        let start = match path[0].as_str() {
            "crate" => root,
            "super" => module.parent().unwrap(),
            "self" => module,
            _ => continue,
        };
        for name in names {
            let exported = exports
                .iter()
                .find(|(_, names)| path == ["crate"] && names.contains(&name));
            let modules = exported.map_or(&path[1..], |(path, _)| path);
            let whole = start.join(modules.iter().collect::<PathBuf>()).join(name);
            let mut files = whole
                .ancestors()
                .flat_map(|at| [at.with_extension("rs"), at.join("mod.rs")]);
            found.extend(
                files
                    .find(|target| target.exists())
                    .filter(|target| target != file),
            );
        }
    }
    found
}

#[test]
fn the_programs_files_import_each_other_in_no_circle() {
    for name in ["config", "extract", "systems", "experiment", "store"] {
        let root = repository().join(format!("crates/phonoprint-{name}/src"));
        let files = source_files(&root).into_iter();
        let mut left: BTreeMap<_, _> = files
            .map(|file| (file.clone(), imports(&file, &root)))
            .collect();
        assert!(left.values().any(|used| used.len() > 3));
        // Files whose imports are all gone are taken away. Only circles and their users remain.
        let is_free = |file: &&PathBuf, left: &BTreeMap<PathBuf, BTreeSet<PathBuf>>| {
            left[*file].iter().all(|used| !left.contains_key(used))
        };
        while let Some(free) = left.keys().find(|file| is_free(file, &left)).cloned() {
            left.remove(&free);
        }
        assert!(left.is_empty(), "{:#?}", left.keys());
    }
}
