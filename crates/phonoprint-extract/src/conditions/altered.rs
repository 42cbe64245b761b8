//! Extracting sides as they would be in other conditions.

use std::collections::HashMap;

use phonoprint_audio::Piece;
use phonoprint_corpus::DataFile;
use rayon::prelude::*;
use speech_conditions::{SAMPLE_RATE, Seeds};

use super::condition::{AudioChange, Change};
use crate::extraction::side_job::SideJob;
use crate::reading::audio::{PIECE_SECONDS, clip};
use crate::{
    Condition, ContentHashes, Digest, ErrorKind, Extractor, Input, Needs, Result, Selection, Side,
    SideInputs,
};

/// A failing condition is reported after at most this many sides.
const SIDES_AT_ONCE: usize = 32;

/// One side's audio in each stream, once a condition that is not in the cache has needed it.
type Heard<'a> = HashMap<&'a str, Vec<NamedPiece>>;

struct NamedPiece {
    name: String,
    piece: Piece,
    transcript: Option<String>,
}

impl Extractor<'_> {
    /// For each condition, those of the sides that still have speech in it.
    pub fn extract_altered(
        &self,
        sides: &[&SideInputs],
        needs: &Needs,
        conditions: &[Condition],
    ) -> Result<Vec<Vec<Side>>> {
        let mut all = vec![Vec::new(); conditions.len()];
        if conditions.is_empty() {
            return Ok(all);
        }
        let task = self.workspace.start(
            format!("simulating {} conditions", conditions.len()),
            sides.len(),
        )?;
        let in_each = |side: &&SideInputs| {
            let mut heard = Heard::new();
            let altered = conditions.iter().map(|condition| {
                self.workspace.cancellation().check()?;
                (self.altered(side, needs, condition, &mut heard))
                    .map_err(|error| error.within("condition", condition.name()))
            });
            let altered = altered.collect::<Result<Vec<Option<Side>>>>()?;
            task.advance(1).map(|()| altered)
        };
        for batch in sides.chunks(SIDES_AT_ONCE) {
            let results: Vec<Result<_>> = batch.par_iter().with_max_len(1).map(in_each).collect();
            for altered in results {
                for (sides, side) in all.iter_mut().zip(altered?) {
                    sides.extend(side);
                }
            }
        }
        Ok(all)
    }

    fn altered<'n>(
        &self,
        side: &SideInputs,
        needs: &'n Needs,
        condition: &Condition,
        heard: &mut Heard<'n>,
    ) -> Result<Option<Side>> {
        let mut views = Vec::new();
        for name in needs.streams() {
            let (mut job, inputs) = (self.job(name, needs), &side.inputs[name]);
            let is_audio = job.stream.spec.has_audio();
            let digest = Some(condition.digest);
            let (features, _) = match &condition.change {
                Change::Audio(change) if is_audio => job.run_changed(inputs, digest, || {
                    if !heard.contains_key(name) {
                        heard.insert(name, pieces(&job, inputs)?);
                    }
                    changed(&heard[name], change, condition.digest).map(Into::into)
                })?,
                Change::Words(style) if !is_audio => {
                    job.style = Some(*style);
                    job.run_changed(inputs, digest, || Ok(inputs.into()))?
                }
                _ => job.run(inputs)?,
            };
            views.extend(self.hold(&job, features)?);
        }
        let has_speech = views.iter().all(|(_, portions)| portions.whole.is_some());
        Ok(has_speech
            .then(|| Side::extracted(&side.identity, &views, ContentHashes::default(), None)))
    }
}

/// The audio of the inputs that have any. What is wrong with the others was reported for the side itself.
fn pieces(job: &SideJob, inputs: &[Input]) -> Result<Vec<NamedPiece>> {
    let mut all = Vec::new();
    for input in inputs.iter().filter(|input| job.stream.is_heard(input)) {
        // An utterance that is aligned to its words must stay whole.
        let longest = if input.transcript.is_some() {
            f64::INFINITY
        } else {
            PIECE_SECONDS
        };
        let read = || -> Result<Vec<Piece>> {
            Ok(clip(input)?
                .pieces(SAMPLE_RATE, longest)?
                .collect::<Result<_, _>>()?)
        };
        let pieces = match read() {
            Err(error) if matches!(error.kind, ErrorKind::Missing | ErrorKind::BadFile) => continue,
            pieces => pieces?,
        };
        for (index, piece) in pieces.into_iter().enumerate() {
            if piece
                .samples
                .iter()
                .any(|&sample| sample != piece.samples[0])
            {
                let name = format!("{} part {index}", input.name().replace('.', " "));
                all.push(NamedPiece {
                    name,
                    piece,
                    transcript: input.transcript.clone(),
                });
            }
        }
    }
    Ok(all)
}

/// A recording in memory for each piece. The seeds come from the side's own sound.
fn changed(pieces: &[NamedPiece], change: &AudioChange, condition: Digest) -> Result<Vec<Input>> {
    let first = pieces
        .first()
        .map(|first| phonoprint_audio::pcm16(&first.piece.samples));
    let side = condition.and(first.unwrap_or_default()).short();
    let input = |(piece, named): (u64, &NamedPiece)| {
        Ok(Input {
            file: DataFile::in_memory(
                &named.name,
                change.apply(&named.piece, Seeds { side, piece })?,
            ),
            matches: None,
            selection: Selection {
                channel: Some("mix".into()),
                ..Selection::default()
            },
            stated: Selection::default(),
            transcript: named.transcript.clone(),
            listing: None,
            is_simulated: true,
        })
    };
    (0..).zip(pieces).map(input).collect()
}
