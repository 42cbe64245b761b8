//! Another system's scores, for fusion.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use phonoprint_corpus::read_scores;
use phonoprint_settings::{Key, Kind};

use super::{Content, Setup, Source, SourceKind};
use crate::archive::Memo;
use crate::segment::Entry;
use crate::{Error, Input, Result, Workspace};

const SCORES: Key = Key::new(
    "scores",
    Kind::Text,
    "Another system's scores for the trials that `phonoprint export --trials` lists. With `{enrol_sides}` in the \
     path there is a file for each size, as `run` writes them.",
);
const COLUMN: Key = Key::new(
    "column",
    Kind::Text,
    "The name of the score column, where the file has several.",
);
const SIZE: &str = "{enrol_sides}";

pub(super) const SOURCE: SourceKind = SourceKind {
    title: "Scores",
    named_by: &[SCORES],
    keys: &[COLUMN],
    read,
};

fn read(setup: &mut Setup) -> phonoprint_settings::Result<Box<dyn Source>> {
    let column = setup.section.optional(&COLUMN)?;
    let (root, pattern) = (setup.root.into(), setup.pattern.into());
    Ok(Box::new(Arc::new(OutsideScores {
        root,
        pattern,
        column,
        files: Memo::default(),
    })))
}

/// By model, then side.
type Table = HashMap<String, HashMap<String, f64>>;

/// Score files, read when first asked.
pub struct OutsideScores {
    root: PathBuf,
    pattern: String,
    column: Option<String>,
    files: Memo<PathBuf, Arc<Table>>,
}

impl OutsideScores {
    /// The name under which a model is exported. The jackknife names models of every size after their
    /// first side, so larger ones also get the number of sides that follow it.
    pub fn model_name(name: &str, first_side: &str, sides: usize) -> String {
        if sides > 1 && name == first_side {
            format!("{name}+{}", sides - 1)
        } else {
            name.into()
        }
    }

    /// The scores of one model against each of `tests`.
    pub fn scores<'a>(
        &self,
        name: &str,
        first_side: &str,
        sides: usize,
        tests: impl Iterator<Item = &'a str>,
    ) -> Result<Vec<f64>> {
        let path = self
            .root
            .join(self.pattern.replace(SIZE, &sides.to_string()));
        let table = self.files.get(path.clone(), || {
            let file = read_scores(&path, self.column.as_deref())?;
            let mut table = Table::new();
            for (trial, &score) in file.trials.iter().zip(&file.scores) {
                table
                    .entry(trial.model.into())
                    .or_default()
                    .insert(trial.side.into(), score);
            }
            Ok(Arc::new(table))
        })?;
        let exported = Self::model_name(name, first_side, sides);
        let row = table
            .get(&exported)
            .or_else(|| table.get(name).filter(|_| self.pattern.contains(SIZE)));
        let score = |test: &str| {
            row.and_then(|row| row.get(test)).copied().ok_or_else(|| {
                let remedy = "score every trial that `phonoprint export --trials` lists";
                Error::in_file(
                    &path,
                    format!("has no score for model {exported:?} against side {test:?}; {remedy}"),
                )
            })
        };
        tests.map(score).collect()
    }
}

impl Source for Arc<OutsideScores> {
    fn content(&self) -> Content {
        Content::Scores
    }

    fn entries(&self, stream: &str, _: &Input, _: &Workspace) -> Result<Vec<Entry>> {
        Err(Error::setup(format!(
            "stream {stream:?} holds scores, not speech"
        )))
    }

    fn outside_scores(&self) -> Option<Self> {
        Some(self.clone())
    }
}
