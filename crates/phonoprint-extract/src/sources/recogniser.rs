//! Running a tokenizer on recordings, each once.

use std::collections::{BTreeMap, HashSet};
use std::io::{Read, Write};
use std::sync::OnceLock;

use flate2::{Compression, read::DeflateDecoder, write::DeflateEncoder};
use phonoprint_audio::Clip;
use phonoprint_cache::{Digest, Kind as EntryKind};
use phonoprint_tokenizers::{Decoded, DecodedPiece, Request, Settings, SphinxTask, Tokenizer};
use rayon::prelude::*;

use crate::{Error, Input, Result, Workspace};

/// A batch shares the recogniser's start-up. It ends at this many clips, or at [`BATCH_BYTES`], so that
/// an interrupted run loses little.
const BATCH_CLIPS: usize = 24;
const BATCH_BYTES: u64 = 6 << 20;
/// What a second of a span is taken to weigh.
const BYTES_PER_SECOND: f64 = 32_000.0;

/// A clip's pieces, or why it has none however often it is tried.
type Stored = std::result::Result<Vec<DecodedPiece>, String>;

/// A tokenizer that is set up when first needed.
pub(crate) struct Recogniser {
    settings: Settings,
    built: OnceLock<Result<Box<dyn Tokenizer>>>,
}

impl Recogniser {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            built: OnceLock::new(),
        }
    }

    /// What PocketSphinx is asked for, if it is the recogniser.
    pub fn task(&self) -> Option<SphinxTask> {
        match &self.settings {
            Settings::PocketSphinx(settings) => Some(settings.task),
            _ => None,
        }
    }

    pub fn tokenizer(&self) -> Result<&dyn Tokenizer> {
        self.built
            .get_or_init(|| self.settings.build().map_err(Error::setup))
            .as_deref()
            .map_err(Clone::clone)
    }

    /// Decodes, in parallel batches, the inputs that the cache lacks.
    pub fn decode_all(
        &self,
        label: &str,
        inputs: &[&Input],
        workspace: &Workspace,
        skips_bad_files: bool,
    ) -> Result<()> {
        let (tokenizer, cache) = (self.tokenizer()?, workspace.decoded()?);
        // What is wrong with an input that has no key is reported when it is read.
        let lacking = |&input: &&'_ Input| {
            let (key, request) = self.request(input, workspace).ok()?;
            cache
                .get(EntryKind::Decoded, key)
                .is_none()
                .then_some((key, request))
        };
        let mut waiting: Vec<(Digest, Request)> = inputs.par_iter().filter_map(lacking).collect();
        let mut seen = HashSet::new();
        waiting.retain(|(key, _)| seen.insert(*key));
        tracing::info!(
            "{label}: decoding {} of {} utterances",
            waiting.len(),
            inputs.len()
        );

        let advance = workspace
            .progress
            .start(&format!("decoding {label}"), waiting.len());
        let failures = std::sync::Mutex::new(BTreeMap::new());
        let lock = || {
            failures
                .lock()
                .unwrap_or_else(std::sync::PoisonError::into_inner)
        };
        // Batches start in order, so the earliest failure is the one reported at any thread count.
        batches(&waiting)
            .into_iter()
            .enumerate()
            .par_bridge()
            .for_each(|(index, batch)| {
                if lock().keys().next().is_some_and(|&failed| failed < index) {
                    return;
                }
                let requests: Vec<Request> =
                    batch.iter().map(|(_, request)| request.clone()).collect();
                for ((key, _), decoded) in batch.iter().zip(tokenizer.decode(&requests)) {
                    match keep(*key, decoded, workspace) {
                        Err(Error::BadFile(_)) if skips_bad_files => {}
                        Err(error) => drop(lock().entry(index).or_insert(error)),
                        Ok(_) => {}
                    }
                }
                advance(batch.len());
            });
        lock().pop_first().map_or(Ok(()), |(_, error)| Err(error))
    }

    /// One input's pieces, from the cache if it has them.
    pub fn pieces(&self, input: &Input, workspace: &Workspace) -> Result<Vec<DecodedPiece>> {
        let (key, request) = self.request(input, workspace)?;
        let unpack = |packed: Vec<u8>| {
            let mut bytes = Vec::new();
            DeflateDecoder::new(&packed[..])
                .read_to_end(&mut bytes)
                .ok()?;
            rmp_serde::from_slice(&bytes).ok()
        };
        let stored: Stored = match workspace
            .decoded()?
            .get(EntryKind::Decoded, key)
            .and_then(unpack)
        {
            Some(stored) => stored,
            None => keep(
                key,
                self.tokenizer()?.decode(&[request]).remove(0),
                workspace,
            )?,
        };
        stored.map_err(Error::Missing)
    }

    fn request(&self, input: &Input, workspace: &Workspace) -> Result<(Digest, Request)> {
        let request = Request {
            clip: clip(input)?,
            transcript: input.transcript.clone(),
        };
        let choices = rmp_serde::to_vec(&(
            request.clip.channel,
            &request.clip.spans,
            &request.transcript,
        ));
        let key = Digest::of(env!("CARGO_PKG_VERSION")).and(self.tokenizer()?.fingerprint());
        Ok((
            key.and(workspace.digest(input)?.as_bytes())
                .and(choices.map_err(Error::setup)?),
            request,
        ))
    }
}

/// The audio that an input means.
pub(crate) fn clip(input: &Input) -> Result<Clip> {
    let [path] = input.files()? else {
        return Err(Error::in_file(
            &input.path,
            "matches several recordings; give each a manifest row",
        ));
    };
    let channel = input
        .channel
        .as_deref()
        .unwrap_or_default()
        .parse()
        .map_err(|error| Error::in_file(path, error))?;
    Ok(Clip {
        path: path.clone(),
        channel,
        spans: input.spans.clone(),
    })
}

/// Caches a result, unless it is a fault that may be mended.
fn keep(key: Digest, decoded: Decoded, workspace: &Workspace) -> Result<Stored> {
    let stored: Stored = match decoded.map_err(Error::from) {
        Ok(pieces) => Ok(pieces),
        Err(Error::Missing(reason)) => Err(reason),
        Err(error) => return Err(error),
    };
    let mut packer = DeflateEncoder::new(Vec::new(), Compression::fast());
    packer
        .write_all(&rmp_serde::to_vec_named(&stored).map_err(Error::setup)?)
        .map_err(Error::setup)?;
    workspace
        .decoded()?
        .put(
            EntryKind::Decoded,
            key,
            &packer.finish().map_err(Error::setup)?,
        )
        .map_err(Error::setup)?;
    Ok(stored)
}

fn batches(waiting: &[(Digest, Request)]) -> Vec<&[(Digest, Request)]> {
    let weight = |clip: &Clip| {
        let seconds: Option<f64> = clip
            .spans
            .as_ref()
            .and_then(|spans| spans.iter().map(|span| Some(span.end? - span.start)).sum());
        seconds.map_or_else(
            || clip.path.metadata().map_or(0, |file| file.len()),
            |seconds| (seconds * BYTES_PER_SECOND) as u64,
        )
    };
    let most = waiting
        .len()
        .div_ceil(rayon::current_num_threads())
        .min(BATCH_CLIPS);
    let (mut batches, mut start, mut bytes) = (Vec::new(), 0, 0);
    for (index, (_, request)) in waiting.iter().enumerate() {
        bytes += weight(&request.clip);
        if bytes >= BATCH_BYTES || index + 1 - start == most || index + 1 == waiting.len() {
            batches.push(&waiting[start..=index]);
            (start, bytes) = (index + 1, 0);
        }
    }
    batches
}
