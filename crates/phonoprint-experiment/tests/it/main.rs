//! The runner's rules, on corpora small enough to work by hand.

mod init;
mod jackknife;
mod lists;
mod output;
mod score_files;

use std::fs;
use std::path::PathBuf;

use phonoprint_config::Config;
use phonoprint_experiment::{Experiment, Outcome, Score};
use phonoprint_extract::{Result, Workspace};
use phonoprint_systems::Plan;
use tempfile::TempDir;

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, content) in files {
            folder.write(name, content);
        }
        folder
    }

    /// A manifest of these `columns` and a vector for each of its `sides`. A side is named by its
    /// speaker's letter and a number, which its other cells follow: `a1 f monday`.
    fn of_sides(columns: &str, sides: &[&str]) -> Self {
        let (mut manifest, mut vectors) = (format!("speaker side {columns}\n"), String::new());
        for (number, row) in (1..).zip(sides) {
            manifest += &format!("{} {row}\n", &row[..1]);
            vectors += &format!("{} [ {number} {} 1 ]\n", &row[..2], number * number % 7);
        }
        Self::with(&[("manifest.tsv", &manifest), ("vectors.ark", &vectors)])
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// One system on the vectors, under these keys of `[protocol]`.
    fn config(&self, protocol: &str) -> Config {
        self.config_of(protocol, "vectors = 'vectors.ark'", "model = 'cosine'")
    }

    fn config_of(&self, protocol: &str, stream: &str, system: &str) -> Config {
        let text = format!(
            "[protocol]\n{protocol}\n[streams.only]\n{stream}\n[systems.only]\nstream = 'only'\n{system}"
        );
        self.write("e.toml", &text);
        Config::read(self.path("e.toml")).unwrap()
    }
}

fn run(config: &Config) -> Result<Outcome> {
    Experiment::new(config)?.run(&Workspace::default())
}

/// Each trial in order, as `model=side` for a target, `model/side` for a non-target, or `model?side`.
fn trials(outcome: &Outcome) -> String {
    let in_short = |score: Score| {
        let sign = score.is_target.map_or('?', |is| if is { '=' } else { '/' });
        format!("{}{sign}{}", score.model, score.side)
    };
    Vec::from_iter(outcome.scores().map(Result::unwrap).map(in_short)).join(" ")
}

/// The names of the sides that a system would be trained on.
fn background(config: &Config, excluded_fold: Option<&str>) -> Result<String> {
    let needs = Plan::all(config)[0].recipe.needs();
    let sides = Experiment::new(config)?.background(excluded_fold, &needs)?;
    Ok(Vec::from_iter(sides.into_iter().map(|side| side.identity.id)).join(" "))
}

#[track_caller]
fn fails<T>(result: Result<T>, parts: &[&str]) {
    let message = result.err().expect("it is refused").message;
    for part in parts {
        assert!(message.contains(part), "{part:?} is not in {message:?}");
    }
}

fn has_note(notes: &[String], part: &str) -> bool {
    notes.iter().any(|note| note.contains(part))
}
