//! Running a tokenizer on recordings, each once.

use std::borrow::Cow;
use std::collections::HashSet;
use std::io::{BufReader, BufWriter};
use std::slice;
use std::sync::atomic::{AtomicUsize, Ordering};

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use phonoprint_audio::Clip;
use phonoprint_tokenizers::{DecodedPiece, Decoding, Request, Tokenizer, one_by_one};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::audio::clip;
use super::recognised::Recognised;
use crate::cache::call::Call;
use crate::{Digest, Error, ErrorKind, Input, Result};

/// A batch shares the recogniser's start-up. It ends at this many clips, or at [`BATCH_BYTES`], so
/// that an interrupted run loses little.
const BATCH_CLIPS: usize = 24;
const BATCH_BYTES: u64 = 6 << 20;
/// The size that is assumed for one second of audio when a batch is filled: that of 16-bit samples at 16 kHz.
const BYTES_PER_SECOND: f64 = 32_000.0;

/// A long recording is cached in entries of this many pieces, so that it is never held whole.
const PIECES_OF_AN_ENTRY: usize = 32;

/// Some of a clip's pieces, as they are cached. The last entry has the clip's own key, and is written last.
#[derive(Serialize, Deserialize)]
struct Entry {
    /// How many entries come before it.
    earlier: u64,
    /// The pieces, or why the clip has none however often it is tried.
    pieces: Result<Vec<DecodedPiece>, String>,
}

/// A tokenizer, with the cache that its output goes through.
#[derive(Clone, Copy)]
pub(crate) struct Recogniser<'a> {
    pub tokenizer: &'a dyn Tokenizer,
    pub call: &'a Call,
}

/// What leaves a recording's long stretches without speech out of its input.
pub(crate) trait FindsSpeech: Sync {
    /// The input with only its speech. This may have to read the recording.
    fn find_speech<'i>(&self, input: &'i Input) -> Result<Cow<'i, Input>>;

    /// The same, if it is known without that.
    fn known_speech_of<'i>(&self, input: &'i Input) -> Option<Cow<'i, Input>>;
}

/// A clip to decode, and where the result goes in the cache.
struct Job<'a> {
    input: &'a Input,
    key: Digest,
    request: Request,
}

impl<'a> Recogniser<'a> {
    /// Decodes, in parallel batches, the inputs that the cache lacks. If they are a stream's, its `finder` says
    /// where their speech is. It is asked just before each is decoded, while the samples are still in memory.
    pub fn decode_all(
        &self,
        stream: &str,
        inputs: &[&Input],
        finder: Option<&dyn FindsSpeech>,
        skips_bad_files: bool,
    ) -> Result<()> {
        let is_cached = |input: &Input| {
            let speech = finder.map_or(Some(Cow::Borrowed(input)), |finder| {
                finder.known_speech_of(input)
            });
            speech.is_some_and(|speech| {
                self.job(&speech)
                    .is_ok_and(|job| self.call.decoded(job.key).is_some())
            })
        };
        // What is wrong with an input that gives no job is reported when it is read.
        let lacking = inputs.par_iter().filter(|input| !is_cached(input));
        let mut waiting: Vec<Job> = lacking.filter_map(|input| self.job(input).ok()).collect();
        let mut seen = HashSet::new();
        waiting.retain(|job| seen.insert(job.key));
        let (count, all) = (waiting.len(), inputs.len());
        if count > 0 && !self.call.workspace.is_one_of_many {
            tracing::info!("{stream}: decoding {count} of {all} utterances");
        }

        let task = self
            .call
            .workspace
            .start(format!("decoding {stream}"), count)?;
        let decode = |batch: &[Job]| {
            self.call.workspace.cancellation().check()?;
            let speech = Vec::from_iter(batch.iter().map(|job| {
                let found = finder.and_then(|finder| finder.find_speech(job.input).ok());
                found.unwrap_or(Cow::Borrowed(job.input))
            }));
            let jobs = Vec::from_iter(speech.iter().filter_map(|input| self.job(input).ok()));
            let requests: Vec<Request> = jobs.iter().map(|job| job.request.clone()).collect();
            let mut first_failure = Ok(());
            let decoded = match &requests[..] {
                [only] => vec![self.tokenizer.decode_gradually(only)],
                all => self
                    .tokenizer
                    .decode(all)
                    .into_iter()
                    .map(one_by_one)
                    .collect(),
            };
            for (job, decoded) in jobs.iter().zip(decoded) {
                match self.keep(job, decoded) {
                    Err(error) if skips_bad_files && error.kind == ErrorKind::BadFile => {}
                    kept => first_failure = first_failure.and(kept.map(drop)),
                }
            }
            first_failure.and(task.advance(batch.len()))
        };
        // Batches start in order, so the earliest failure is the one reported at any thread count.
        let first_failed = AtomicUsize::new(usize::MAX);
        // The phone loop has no start-up for a batch to share.
        let most_clips = if self.tokenizer.phone_loop().is_some() {
            1
        } else {
            BATCH_CLIPS
        };
        let in_order = batches(&waiting, most_clips)
            .into_iter()
            .enumerate()
            .par_bridge();
        let failures = in_order.filter_map(|(index, batch)| {
            if index > first_failed.load(Ordering::Relaxed) {
                return None;
            }
            let error = decode(batch).err()?;
            first_failed.fetch_min(index, Ordering::Relaxed);
            Some((index, error))
        });
        let earliest = failures.min_by_key(|&(index, _)| index);
        earliest.map_or(Ok(()), |(_, error)| Err(error))
    }

    /// One input's pieces, from the cache if it has them.
    pub fn pieces(self, input: &'a Input) -> Result<Recognised<'a>> {
        if let Some(decoded) = &input.simulated {
            let decode = || Ok(self.tokenizer.decode(&[request(input)?]).remove(0)?);
            let pieces = decoded.get(self.tokenizer.fingerprint().into(), decode)?;
            return Ok(Box::new(pieces.into_iter().map(Ok)));
        }
        let job = self.job(input)?;
        let last = self.entry(&job, job.key)?;
        let earlier = (0..last.earlier)
            .map(move |number| self.entry(&job, job.key_of_entry(number))?.into_pieces());
        let entries = earlier.chain([Ok(last.into_pieces()?)]);
        Ok(Box::new(entries.flat_map(|pieces| match pieces {
            Ok(pieces) => pieces.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error)],
        })))
    }

    /// One of a clip's entries. If the cache lacks it, all of the clip is decoded.
    fn entry(&self, job: &Job, key: Digest) -> Result<Entry> {
        let cached = || self.call.decoded(key).and_then(|packed| unpack(&packed));
        if let Some(entry) = cached() {
            return Ok(entry);
        }
        let last = self.keep(job, self.tokenizer.decode_gradually(&job.request))?;
        let problem = "the cache loses what is put into it; check its disk, or pass --no-cache";
        (key == job.key)
            .then_some(last)
            .or_else(cached)
            .ok_or_else(|| Error::setup(problem))
    }

    fn job<'i>(&self, input: &'i Input) -> Result<Job<'i>> {
        let request = request(input)?;
        let choices = rmp_serde::to_vec(&(
            request.clip.channel,
            &request.clip.spans,
            &request.transcript,
        ));
        let key = Digest::of(concat!("decoded in entries ", env!("CARGO_PKG_VERSION")))
            .and(self.tokenizer.fingerprint())
            .and(self.call.digest(input)?.as_bytes())
            .and(choices.map_err(Error::setup)?);
        Ok(Job {
            input,
            key,
            request,
        })
    }

    /// Caches a result, unless it is a fault that may be mended or the file has changed meanwhile. Returns its
    /// last entry.
    fn keep(&self, job: &Job, decoded: Decoding) -> Result<Entry> {
        let put = |key: Digest, entry: Entry| {
            self.call.reading(slice::from_ref(job.input), || Ok(()))?;
            self.call
                .keep_decoded(key, &pack(&entry).map_err(Error::setup)?)?;
            Ok(entry)
        };
        let (mut earlier, mut pieces) = (0, Vec::new());
        for piece in decoded {
            match piece.map_err(Error::from) {
                Ok(piece) => pieces.push(piece),
                Err(error) if error.kind == ErrorKind::Missing => {
                    return put(
                        job.key,
                        Entry {
                            earlier: 0,
                            pieces: Err(error.message),
                        },
                    );
                }
                Err(error) => return self.call.reading(slice::from_ref(job.input), || Err(error)),
            }
            if pieces.len() == PIECES_OF_AN_ENTRY {
                let pieces = Ok(std::mem::take(&mut pieces));
                put(job.key_of_entry(earlier), Entry { earlier, pieces })?;
                earlier += 1;
            }
        }
        put(
            job.key,
            Entry {
                earlier,
                pieces: Ok(pieces),
            },
        )
    }
}

impl Job<'_> {
    /// The key of any entry but the last.
    fn key_of_entry(&self, number: u64) -> Digest {
        self.key.and(number.to_le_bytes())
    }
}

impl Entry {
    fn into_pieces(self) -> Result<Vec<DecodedPiece>> {
        self.pieces
            .map_err(|reason| Error::new(ErrorKind::Missing, reason))
    }
}

fn request(input: &Input) -> Result<Request> {
    Ok(Request {
        clip: clip(input)?,
        transcript: input.transcript.clone(),
    })
}

fn pack(entry: &Entry) -> std::io::Result<Vec<u8>> {
    // Likelihoods hardly shrink, and trying would take a fifth of the time that they took to make.
    let has_likelihoods = entry
        .pieces
        .iter()
        .flatten()
        .any(|piece| piece.likelihoods.is_some());
    let level = if has_likelihoods {
        Compression::none()
    } else {
        Compression::fast()
    };
    let mut packer = BufWriter::new(DeflateEncoder::new(Vec::new(), level));
    rmp_serde::encode::write_named(&mut packer, entry).map_err(std::io::Error::other)?;
    packer.into_inner()?.finish()
}

fn unpack(packed: &[u8]) -> Option<Entry> {
    rmp_serde::from_read(BufReader::new(DeflateDecoder::new(packed))).ok()
}

fn batches<'j, 'i>(waiting: &'j [Job<'i>], most_clips: usize) -> Vec<&'j [Job<'i>]> {
    let share_of_a_thread = waiting.len().div_ceil(rayon::current_num_threads());
    let most_clips = share_of_a_thread.min(most_clips);
    let mut batches = Vec::new();
    let mut start = 0;
    let mut bytes = 0;
    for (end, job) in (1..).zip(waiting) {
        bytes += rough_bytes(&job.request.clip);
        if bytes >= BATCH_BYTES || end - start == most_clips || end == waiting.len() {
            batches.push(&waiting[start..end]);
            start = end;
            bytes = 0;
        }
    }
    batches
}

fn rough_bytes(clip: &Clip) -> u64 {
    let seconds = clip
        .spans
        .iter()
        .flatten()
        .map(|span| span.end - span.start);
    match (seconds.sum::<f64>(), clip.file.bytes_in_memory()) {
        (seconds, _) if seconds > 0.0 && seconds.is_finite() => (seconds * BYTES_PER_SECOND) as u64,
        (_, Some(bytes)) => bytes.len() as u64,
        (_, None) => clip.file.path().metadata().map_or(0, |file| file.len()),
    }
}
