//! Extracting sides as they would be in other conditions.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use phonoprint_audio::{MIN_PIECE_LIMIT, Piece};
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
/// A chain keeps a share of a side that is drawn from this range, but no more than all of it, and no
/// fewer seconds than this.
const SHARE_KEPT: Range<f64> = 0.2..1.5;
const LEAST_SECONDS: f64 = 5.0;
/// A side is altered in memory, and no more of it is read once there are this many seconds.
const MOST_SECONDS: f64 = 600.0;

/// A side to put into other conditions.
pub struct ToAlter<'a> {
    /// Where it is.
    pub inputs: &'a SideInputs,
    /// The sides of one circle get the same chain of effects from each family, as strangers in one room
    /// or on one line would. A side in none draws its own.
    pub circle: Option<u64>,
}

/// One side's audio in each stream, once a condition that is not in the cache has needed it.
type Heard<'a> = HashMap<&'a str, Vec<NamedPiece>>;

#[derive(Clone, PartialEq)]
struct NamedPiece {
    name: String,
    piece: Piece,
    transcript: Option<String>,
}

impl Extractor<'_> {
    /// For each condition, those of the sides that still have speech in it.
    pub fn extract_altered(
        &self,
        sides: &[ToAlter],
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
        // A chain draws a length of its own.
        let of_wholes = &needs.clone().without_portions();
        let in_each = |side: &ToAlter| {
            let mut heard = Heard::new();
            let altered = conditions.iter().map(|condition| {
                self.workspace.cancellation().check()?;
                let needs = if condition.is_chain() {
                    of_wholes
                } else {
                    needs
                };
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
        ToAlter {
            inputs: side,
            circle,
        }: &ToAlter,
        needs: &'n Needs,
        condition: &Condition,
        heard: &mut Heard<'n>,
    ) -> Result<Option<Side>> {
        let shared = circle
            .filter(|_| condition.is_chain())
            .map(|circle| condition.digest.and(circle.to_le_bytes()));
        let digest = Some(shared.unwrap_or(condition.digest));
        let mut views = Vec::new();
        // Streams that hear the same sound share the work of changing it.
        let mut made: Vec<(&str, Vec<Input>)> = Vec::new();
        for name in needs.streams() {
            let (mut job, inputs) = (self.job(name, needs), &side.inputs[name]);
            let is_audio = job.stream.spec.has_audio();
            let (features, _) = match &condition.change {
                Change::Audio(change) if is_audio => job.run_changed(inputs, digest, || {
                    if !heard.contains_key(name) {
                        heard.insert(name, pieces(&job, inputs)?);
                    }
                    let earlier = made.iter().find(|(other, _)| heard[other] == heard[name]);
                    if let Some((_, inputs)) = earlier {
                        return Ok(inputs.clone().into());
                    }
                    let inputs = changed(&heard[name], change, condition, shared)?;
                    made.push((name, inputs.clone()));
                    Ok(inputs.into())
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
    let (mut all, mut seconds) = (Vec::new(), 0.0);
    for input in inputs.iter().filter(|input| job.stream.is_heard(input)) {
        // An utterance that is aligned to its words must stay whole.
        let longest = if input.transcript.is_some() {
            f64::INFINITY
        } else {
            PIECE_SECONDS
        };
        let mut read = || -> Result<Vec<Piece>> {
            let mut pieces = clip(&*job.stream.speech_of(input)?)?.pieces(SAMPLE_RATE, longest)?;
            let mut own = Vec::new();
            while seconds < MOST_SECONDS
                && let Some(piece) = pieces.next().transpose()?
            {
                seconds += piece.duration();
                own.push(piece);
            }
            Ok(own)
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

/// A recording in memory for each piece. The seeds come from the side's own sound, unless the
/// settings are `shared`.
fn changed(
    pieces: &[NamedPiece],
    change: &AudioChange,
    condition: &Condition,
    shared: Option<Digest>,
) -> Result<Vec<Input>> {
    let first = pieces
        .first()
        .map(|first| phonoprint_audio::pcm16(&first.piece.samples));
    let own = condition.digest.and(first.unwrap_or_default());
    let (mut pieces, side) = (Cow::Borrowed(pieces), shared.unwrap_or(own).short());
    if condition.is_chain() {
        pieces = shortened(&pieces, own.and("length").short() as f64 / u64::MAX as f64).into();
    }
    let input = |(index, named): (u64, &NamedPiece)| {
        let piece = own.short().wrapping_add(index);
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
            simulated: Some(Arc::default()),
            speech: None,
        })
    };
    (0..).zip(&*pieces).map(input).collect()
}

/// The start of a side. How long it is follows from a `draw` between 0 and 1.
fn shortened(pieces: &[NamedPiece], draw: f64) -> Vec<NamedPiece> {
    let seconds: f64 = pieces.iter().map(|named| named.piece.duration()).sum();
    let share = SHARE_KEPT.start + draw * (SHARE_KEPT.end - SHARE_KEPT.start);
    let mut left = (share * seconds).max(LEAST_SECONDS);
    let mut kept = Vec::new();
    for mut named in pieces.iter().cloned() {
        // A stub of a piece would be decoded badly, and given words need all of theirs.
        if left < named.piece.duration().min(MIN_PIECE_LIMIT) {
            break;
        }
        if named.transcript.is_none() {
            (named.piece.samples).truncate((left * f64::from(SAMPLE_RATE)).ceil() as usize);
        }
        left -= named.piece.duration();
        kept.push(named);
    }
    kept
}
