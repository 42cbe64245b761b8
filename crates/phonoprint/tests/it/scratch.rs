//! A scratch folder to run the program in.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

/// Scores by model and side.
pub type Scores = BTreeMap<(String, String), f64>;

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .canonicalize()
        .unwrap()
}

pub fn shared() -> PathBuf {
    std::env::var_os("PHONOPRINT_SHARED")
        .expect("PHONOPRINT_SHARED names the reference data")
        .into()
}

/// Without the reference data this names no file, so that no test downloads the model.
fn voice_model() -> PathBuf {
    let shared = std::env::var_os("PHONOPRINT_SHARED").unwrap_or_default();
    Path::new(&shared).join("models/sv_tdnn_tiny_6s.espdl")
}

pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|cause| panic!("{name}: {cause}"))
    }

    /// `arguments` are split at spaces; `@` stands for the repository and `%` for the reference data.
    ///
    /// Test samples are made as their backgrounds are, so each question to a store states that. One that is asked
    /// through [`shell`](Self::shell) does not.
    pub fn command(&self, arguments: &str) -> Command {
        let expand = |word: &str| match (word.split_once("@/"), word.split_once("%/")) {
            (Some((before, path)), _) => format!("{before}{}", repository().join(path).display()),
            (_, Some((before, path))) => format!("{before}{}", shared().join(path).display()),
            _ => word.into(),
        };
        let mut command = Command::new(env!("CARGO_BIN_EXE_phonoprint"));
        command
            .current_dir(self.path(""))
            .env("PHONOPRINT_CACHE", self.path("cache"))
            .env("PHONOPRINT_VOICE_MODEL", voice_model())
            .env("TMPDIR", self.path(""));
        command.args(arguments.split_whitespace().map(expand));
        let first = arguments.split_whitespace().next().unwrap_or_default();
        if ["verify", "identify", "compare", "explain"].contains(&first) {
            command.arg("--same-conditions");
        }
        command
    }

    /// Standard output and standard error of a command that must succeed.
    #[track_caller]
    pub fn run_logged(&self, arguments: &str) -> (String, String) {
        texts(self.command(arguments).output().unwrap(), true, arguments)
    }

    #[track_caller]
    pub fn run(&self, arguments: &str) -> String {
        self.run_logged(arguments).0
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"))).unwrap()
    }

    /// The command must fail, without a panic, and say each of `parts`.
    #[track_caller]
    pub fn fails(&self, arguments: &str, parts: &[&str]) {
        let (_, message) = texts(self.command(arguments).output().unwrap(), false, arguments);
        assert!(
            parts.iter().all(|part| message.contains(part)),
            "{arguments}: expected {parts:?} in: {message}"
        );
    }

    /// Runs a shell script in the folder, with the program on its path.
    #[track_caller]
    pub fn shell(&self, script: &str) -> String {
        let folder = Path::new(env!("CARGO_BIN_EXE_phonoprint"))
            .parent()
            .unwrap();
        let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
        let mut shell = Command::new("bash");
        shell
            .args(["-ec", script])
            .current_dir(self.path(""))
            .env("PATH", path)
            .env("PHONOPRINT_VOICE_MODEL", voice_model())
            .env("PHONOPRINT_CACHE", self.path("cache"));
        texts(shell.output().unwrap(), true, script).0
    }

    pub fn scores(&self, name: &str) -> Scores {
        let trial = |line: &str| {
            let cells: Vec<&str> = line.split('\t').collect();
            (
                (cells[0].into(), cells[1].into()),
                cells[2].parse().unwrap(),
            )
        };
        self.read(name).lines().skip(1).map(trial).collect()
    }

    /// One result of `folder/metrics.json`.
    #[track_caller]
    pub fn result(&self, folder: &str, system: &str, sides: usize) -> Value {
        let metrics: Value =
            serde_json::from_str(&self.read(&format!("{folder}/metrics.json"))).unwrap();
        let is_it = |result: &&Value| result["system"] == system && result["enrol_sides"] == sides;
        metrics["results"]
            .as_array()
            .unwrap()
            .iter()
            .find(is_it)
            .expect(system)
            .clone()
    }

    #[track_caller]
    pub fn eer(&self, folder: &str, system: &str, sides: usize) -> f64 {
        number(&self.result(folder, system, sides)["eer"])
    }
}

#[track_caller]
fn texts(output: Output, should_succeed: bool, what: &str) -> (String, String) {
    let [out, log] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    // A rejected claim is an answer. The tests of `scripts` hold `verify` to each status.
    let is_rejection = what.starts_with("verify ") && output.status.code() == Some(3);
    assert!(
        (output.status.success() || is_rejection) == should_succeed && !log.contains("panicked"),
        "{what}: {}\n{out}\n{log}",
        output.status
    );
    (out, log)
}

#[track_caller]
pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[track_caller]
pub fn assert_close(found: &Scores, expected: &Scores, within: f64, what: &str) {
    assert!(
        !found.is_empty() && found.keys().eq(expected.keys()),
        "{what}: the trials differ"
    );
    for ((trial, found), expected) in found.iter().zip(expected.values()) {
        assert!(
            (found - expected).abs() <= within,
            "{what}: {trial:?} is {found}, not {expected}"
        );
    }
}
