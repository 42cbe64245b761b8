//! Finding the sides that lists name, and gathering what is wrong so that one pass reports it all.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use phonoprint_corpus::{ListedSide, Manifest, SideIndex};
use phonoprint_extract::{Error, Result, list_some};

pub(crate) struct SideFinder<'a> {
    manifest: &'a Manifest,
    index: SideIndex<'a>,
    side_of_utterance: HashMap<&'a str, usize>,
    problems: Vec<Error>,
}

/// A side's position in the manifest, and the line of the list that names it.
pub(crate) struct FoundSide {
    pub position: usize,
    pub line: usize,
}

impl<'a> SideFinder<'a> {
    pub fn new(manifest: &'a Manifest) -> Self {
        let mut side_of_utterance = HashMap::new();
        for (position, side) in manifest.sides.iter().enumerate() {
            side_of_utterance.extend(side.utterances.iter().map(|row| (&*row.id, position)));
        }
        Self {
            manifest,
            index: SideIndex::new(manifest),
            side_of_utterance,
            problems: Vec::new(),
        }
    }

    pub fn report(&mut self, path: &Path, line: usize, problem: &str) {
        let message = format!("{}:{line}: {problem}", path.display());
        self.problems.push(Error {
            path: Some(path.into()),
            line: Some(line),
            ..Error::config(message)
        });
    }

    /// The position of the side that one name on a line means.
    pub fn find(&mut self, name: &str, path: &Path, line: usize) -> Option<usize> {
        let id = name.into();
        let found = self.find_all(&[ListedSide { id, line }], path).pop()?;
        Some(found.position)
    }

    /// The distinct sides of a list. As in Kaldi, it may name all of a side's utterances instead.
    pub fn find_all(&mut self, list: &[ListedSide], path: &Path) -> Vec<FoundSide> {
        let names: HashSet<&str> = list.iter().map(|listed| &*listed.id).collect();
        let mut found = Vec::new();
        let mut seen = HashSet::new();
        for &ListedSide { ref id, line } in list {
            match self.position(id, &names) {
                Ok(position) if seen.insert(position) => found.push(FoundSide { position, line }),
                Ok(_) => {}
                Err(problem) => self.report(path, line, &problem),
            }
        }
        found
    }

    /// Fails with every problem that was reported.
    pub fn finish(self) -> Result<()> {
        match self.problems.first() {
            None => Ok(()),
            Some(first) => Err(Error {
                message: format!(
                    "the lists do not fit the manifest:{}",
                    list_some(&self.problems)
                ),
                ..first.clone()
            }),
        }
    }

    fn position(&self, id: &str, listed: &HashSet<&str>) -> Result<usize, String> {
        if let Some(position) = self.index.find(id) {
            return Ok(position);
        }
        let Some(&position) = self.side_of_utterance.get(id) else {
            return Err(format!(
                "side {id:?} is not in the manifest; add it there, or remove it here"
            ));
        };
        let side = &self.manifest.sides[position];
        if side.utterances.iter().all(|row| listed.contains(&*row.id)) {
            return Ok(position);
        }
        Err(format!(
            "{id:?} is only a part of side {:?}; name that, or make each utterance a side in the \
             manifest",
            side.identity.id
        ))
    }
}
