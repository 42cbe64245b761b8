//! The code is laid out as the architecture page says.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::scratch::{Scratch, repository};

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
fn each_crate_uses_only_those_listed_before_it_and_only_those_with_keys_know_toml() {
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
                used != "toml"
                    || ["phonoprint-keys", "phonoprint-extract", "phonoprint-config"]
                        .contains(name),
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

/// A file's words and marks, without its comments and its tests.
fn tokens(file: &Path) -> Vec<String> {
    let text = fs::read_to_string(file).unwrap();
    let lines = text.lines().collect::<Vec<_>>();
    let starts_tests = |pair: &[&str]| pair[0].starts_with("#[cfg(") && pair[1] == "mod tests {";
    let end = lines.windows(2).position(starts_tests);
    let code = lines[..end.unwrap_or(lines.len())].iter();
    let mut spaced = String::new();
    for line in code.filter(|line| !line.trim_start().starts_with("//")) {
        for c in line.chars().chain([' ']) {
            match c {
                _ if c.is_alphanumeric() || c == '_' => spaced.push(c),
                _ => spaced.extend([' ', c, ' ']),
            }
        }
    }
    let joined = spaced.replace(":  :", "::");
    joined.split_whitespace().map(String::from).collect()
}

/// The paths that one path stands for once its braces are multiplied out. `rest` is moved past it.
fn expand(mut path: Vec<String>, rest: &mut &[String]) -> Vec<Vec<String>> {
    loop {
        let token = rest.split_off_first().unwrap();
        if token == "{" {
            let mut paths = Vec::new();
            while rest[0] != "}" {
                paths.extend(expand(path.clone(), rest));
                // Past any `as name`, and the comma.
                let end = rest.iter().position(|next| next == "," || next == "}");
                *rest = &rest[end.unwrap()..];
                if rest[0] == "," {
                    *rest = &rest[1..];
                }
            }
            *rest = &rest[1..];
            return paths;
        }
        path.push(token.clone());
        if rest.first().is_none_or(|next| next != "::") {
            return vec![path];
        }
        *rest = &rest[1..];
    }
}

/// One source file.
struct Module {
    /// Every path in it, whether in a `use` or in the code.
    paths: Vec<Vec<String>>,
    /// Those after `pub use`, which only pass a name on.
    exports: Vec<Vec<String>>,
}

impl Module {
    fn read(file: &Path) -> Self {
        let tokens = tokens(file);
        let (mut paths, mut exports) = (Vec::new(), Vec::new());
        let mut rest = &tokens[..];
        while rest.len() > 1 {
            if rest[1] != "::" {
                rest = &rest[1..];
                continue;
            }
            let before = &tokens[..tokens.len() - rest.len()];
            let is_export = matches!(before, [.., a, b] if b == "use" && (a == "pub" || a == ")"));
            let found = expand(Vec::new(), &mut rest);
            if is_export { &mut exports } else { &mut paths }.extend(found);
        }
        Self { paths, exports }
    }
}

/// A crate's files by their module paths. That of `lib.rs` is empty.
struct Crate(BTreeMap<Vec<String>, Module>);

impl Crate {
    fn read(root: &Path) -> Self {
        let mut modules = BTreeMap::new();
        for file in source_files(root) {
            let stem = file.strip_prefix(root).unwrap().with_extension("");
            let mut name = Vec::from_iter(stem.iter().map(|part| part.display().to_string()));
            name.pop_if(|last| last == "mod" || last == "lib");
            let is_test = name.iter().any(|part| part == "tests");
            if file.extension().is_some_and(|ending| ending == "rs") && !is_test {
                modules.insert(name, Module::read(&file));
            }
        }
        Self(modules)
    }

    /// The module that defines what `path` names in the module `from`, if it is of this crate.
    fn resolve(&self, from: &[String], path: &[String]) -> Option<Vec<String>> {
        let child = [from, &path[..1]].concat();
        let mut at = match path[0].as_str() {
            "crate" => Vec::new(),
            "self" => from.to_vec(),
            "super" => from.split_last()?.1.to_vec(),
            _ => self.0.get_key_value(&child)?.0.clone(),
        };
        for (index, name) in path.iter().enumerate().skip(1) {
            let child = [&at[..], std::slice::from_ref(name)].concat();
            let Module { paths, exports } = self.0.get(&at)?;
            let mut imported = exports.iter().chain(paths);
            if name == "super" {
                at.pop();
            } else if self.0.contains_key(&child) {
                at = child;
            } else if at != from
                && let Some(origin) =
                    imported.find(|own| own.len() > 1 && own.ends_with(&child[at.len()..]))
                && self.is_own(&at, origin)
            {
                return self.resolve(&at, &[origin, &path[index + 1..]].concat());
            } else {
                break;
            }
        }
        Some(at)
    }

    /// Whether a path in the module `from` starts in this crate.
    fn is_own(&self, from: &[String], path: &[String]) -> bool {
        ["crate", "self", "super"].contains(&path[0].as_str())
            || self.0.contains_key(&[from, &path[..1]].concat())
    }

    /// Each module's name, with those of the others that define something it uses.
    fn imports(&self) -> BTreeMap<String, BTreeSet<String>> {
        let of_module = |(name, module): (&Vec<String>, &Module)| {
            let used = module
                .paths
                .iter()
                .flat_map(|path| self.resolve(name, path));
            let others = used.filter(|other| other != name);
            (
                name.join("::"),
                others.map(|other| other.join("::")).collect(),
            )
        };
        self.0.iter().map(of_module).collect()
    }
}

/// The imports that lie on a circle, as `user -> used`.
fn circles(imports: &BTreeMap<String, BTreeSet<String>>) -> Vec<String> {
    let reaches = |start: &String, goal: &String| {
        let (mut seen, mut next) = (BTreeSet::new(), vec![start]);
        while let Some(module) = next.pop() {
            next.extend(imports[module].iter().filter(|&used| seen.insert(used)));
        }
        seen.contains(goal)
    };
    let mut found = Vec::new();
    for (user, all) in imports {
        let circular = all.iter().filter(|used| reaches(used, user));
        found.extend(circular.map(|used| format!("{user} -> {used}")));
    }
    found
}

#[test]
fn a_circle_is_found_through_exports_braces_and_paths_in_code() {
    let scratch = Scratch::new();
    let files = [
        ("lib.rs", "mod a; mod b; mod c; pub use a::A; pub use c::C;"),
        (
            "a.rs",
            "use crate::{C, b::{self, B as Other}}; pub struct A;",
        ),
        ("b/mod.rs", "mod inner; pub(crate) use inner::B;"),
        ("b/inner.rs", "pub struct B(crate::A);"),
        ("c.rs", "/// Unlike [`crate::A`].\npub struct C;"),
    ];
    for (name, code) in files {
        scratch.write(&format!("src/{name}"), code);
    }
    let imports = Crate::read(&scratch.path("src")).imports();
    assert_eq!(circles(&imports), ["a -> b::inner", "b::inner -> a"]);
}

#[test]
fn no_crates_files_import_each_other_in_a_circle() {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(repository().join("crates")).unwrap() {
        let entry = entry.unwrap();
        let imports = Crate::read(&entry.path().join("src")).imports();
        assert!(imports.len() == 1 || imports.values().any(|used| !used.is_empty()));
        found.insert(entry.file_name(), circles(&imports));
    }
    found.retain(|_, circles| !circles.is_empty());
    assert!(found.is_empty(), "{found:#?}");
}
