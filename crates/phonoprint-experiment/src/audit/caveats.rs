//! What in the inputs would make an anonymiser look safer than it is.

use std::collections::BTreeSet;
use std::path::Path;

use phonoprint_corpus::read_vectors;
use phonoprint_extract::{
    Digest, Error, Extracted, Input, Needs, Result, Side, SideInputs, SourceSpec, StreamSpec,
};
use phonoprint_report::Report;
use rayon::prelude::*;

use crate::Experiment;
use crate::protocol::Batches;

/// Anonymised speech is called short if it has less than this share of the original's.
const SHORT: f64 = 0.6;

impl Experiment<'_> {
    /// Finds the files of both versions, and returns what must be said of them. It is an error if the
    /// background was left as it is, since the semi-informed attacker would then know nothing more.
    pub(super) fn compare_files(&self, anonymised: &Experiment) -> Result<Vec<String>> {
        let (used, needs) = (self.protocol.used(), self.needs());
        let before = self.locate(&used, &needs)?;
        let after = anonymised.locate(&used, &needs)?;
        let (mut notes, mut compared) = (Vec::new(), BTreeSet::new());
        for name in needs.streams() {
            let (stream, other) = (&self.config.streams[name], &anonymised.config.streams[name]);
            if stream.pattern == other.pattern
                || !compared.insert([&stream.pattern, &other.pattern])
            {
                continue;
            }
            if matches!(stream.source, SourceSpec::Vectors) {
                notes.extend(taken_by_position(stream, &before[0]));
                notes.extend(taken_by_position(other, &after[0]));
            } else if matches!(stream.source, SourceSpec::Audio(_)) {
                let is_same = |&at: &usize| {
                    have_same_files(&before[at].inputs[name], &after[at].inputs[name])
                };
                let same = (0..used.len()).into_par_iter().filter(is_same);
                notes.extend(self.unchanged(name, &same.map(|at| used[at]).collect())?);
            }
        }
        Ok(notes)
    }

    /// `sides` are positions in the manifest.
    fn unchanged(&self, stream: &str, sides: &BTreeSet<usize>) -> Result<Option<String>> {
        let Some(&first) = sides.first() else {
            return Ok(None);
        };
        let finding = format!(
            "the anonymised audio of {} sides in stream {stream:?}, such as {:?}, is the original",
            sides.len(),
            self.manifest.sides[first].identity.id
        );
        let is_mostly_unchanged =
            |all: &[usize]| 2 * all.iter().filter(|side| sides.contains(side)).count() > all.len();
        let mut rounds = self.protocol.rounds.iter();
        if rounds.any(|round| {
            is_mostly_unchanged(&round.background) && !is_mostly_unchanged(&round.evaluated)
        }) {
            let message = format!(
                "{finding}. That is most of the background, so the semi-informed attacker would be too \
                 weak; anonymise the background too"
            );
            return Err(Error::config(message));
        }
        Ok(Some(format!("Check the paths: {finding}.")))
    }

    /// What was lost with the sides that were left out of the `batches`.
    pub(super) fn lost_trials(&self, batches: &Batches) -> Result<Option<String>> {
        let all = self.bare_batches()?.count(None).targets;
        let left = batches.count(None).targets;
        Ok((left < all).then(|| {
            format!(
                "{} of the {all} target trials are left out, since one of their sides is unusable in \
                 one version or both.",
                all - left
            )
        }))
    }
}

fn have_same_files(before: &[Input], after: &[Input]) -> bool {
    let length = |path: &Path| path.metadata().ok().map(|file| file.len());
    before.iter().zip(after).all(|(one, other)| {
        let (one, other) = (one.file.path(), other.file.path());
        length(one).is_some_and(|own| length(other) == Some(own))
            && Digest::of_file(one).ok() == Digest::of_file(other).ok()
    })
}

/// A caveat if all the stream's vectors are in one file without names.
fn taken_by_position(stream: &StreamSpec, example: &SideInputs) -> Option<String> {
    let file = &example.inputs[&stream.name].first()?.file;
    let is_nameless = !stream.pattern.contains('{') && read_vectors(file).ok()?.keys.is_none();
    is_nameless.then(|| {
        format!(
            "The vectors in {} have no names, so they are taken in the manifest's order. In any other \
             order they would look private.",
            file.path().display()
        )
    })
}

/// A caveat if the anonymised sides hold much less speech.
pub(super) fn shortened(needs: &Needs, before: &Extracted, after: &Extracted) -> Option<String> {
    needs.views().filter(|view| view.measures_speech()).find_map(|view| {
        let share = |(before, after): (&Option<Side>, &Option<Side>)| {
            Some(after.as_ref()?.speech(view) / before.as_ref()?.speech(view))
        };
        let shares = Vec::from_iter(before.sides.iter().zip(&after.sides).filter_map(share));
        let short = shares.iter().filter(|&&share| share < SHORT).count();
        (10 * short > shares.len()).then(|| {
            format!(
                "In stream {:?}, {short} of {} anonymised sides hold under {:.0}% of their original's \
                 speech. Speech that is cut short or garbled looks private.",
                view.stream,
                shares.len(),
                100.0 * SHORT
            )
        })
    })
}

/// A system that gives distances would make every attack seem to fail.
pub(super) fn refuse_inverted(original: &Report) -> Result<()> {
    let mut results = original.results();
    if results.any(|result| result.looks_inverted && result.model.as_deref() == Some("scores")) {
        let problem = "targets score lower than non-targets on the original speech; if the scores are \
                       distances, negate them";
        return Err(Error::config(problem));
    }
    Ok(())
}
