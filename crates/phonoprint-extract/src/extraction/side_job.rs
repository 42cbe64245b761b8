//! One side's views of one stream: taken from the cache, or made from its files.

use std::borrow::Cow;
use std::sync::Arc;

use phone_loop::LATTICE_MODELS;
use phonoprint_corpus::Skipped;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::side::Portions;
use crate::conditions::measures;
use crate::input::pairing::{set_pairings, stem};
use crate::kinds::kind::Material;
use crate::reading::parts;
use crate::reading::segment::{Body, Segment};
use crate::reading::stream::Stream;
use crate::tokens::counting::{acoustic_scale, add_scales, with_counting};
use crate::tokens::english::{Style, measure_style};
use crate::tokens::{loop_counts, prose};
use crate::{
    CacheKind, ContentHashes, Digest, Error, ErrorKind, Features, Form, Input, Need, Result,
};

/// The revision of extraction. It is part of every cache key, and stores record it.
///
/// Raise it when files that were read rightly give other features under the same settings. A
/// mended reader changes the first words of the cache's key instead.
pub const REVISION: u32 = 1;

/// What reading a side's files showed, apart from the features.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Findings {
    /// The hashes of what was read.
    pub hashes: ContentHashes,
    /// The hashes of the seconds that were taken from recordings.
    pub seconds: ContentHashes,
    /// Whether anything was read but tokens without times.
    pub has_more_than_text: bool,
    /// Whether any lattice was written by the phone loop.
    pub has_loop_lattices: bool,
    /// The utterances that the stream lacks.
    pub missing: Vec<Skipped>,
    /// The utterances whose files are unusable, where those are skipped.
    pub bad_files: Vec<Skipped>,
    /// The distinct acoustic scales of its lattices.
    pub scales: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
struct CacheEntry {
    findings: Findings,
    portions: Portions<ByteBuf>,
}

/// The work that one stream has for each side.
pub(crate) struct SideJob<'a> {
    pub stream: &'a Stream<'a>,
    pub needs: Vec<&'a Need>,
    pub skips_bad_files: bool,
    /// The style in which prose is retyped, if any.
    pub style: Option<Style>,
}

/// What was read for one side.
struct Read<'a> {
    inputs: Cow<'a, [Input]>,
    segments: Vec<Segment>,
}

impl Findings {
    fn note_kinds(&mut self, segments: &[Segment]) {
        self.has_more_than_text |= segments.iter().any(|segment| match &segment.body {
            Body::Tokens(tokens) => tokens.iter().any(|token| token.start.is_some()),
            _ => true,
        });
        self.has_loop_lattices |= segments.iter().any(|segment| match &segment.body {
            Body::Lattice(lattice) => lattice.acoustic_models() == Some(LATTICE_MODELS),
            _ => false,
        });
    }
}

impl SideJob<'_> {
    /// Loads the stream's models, and refuses needs that they cannot meet before anything is decoded.
    pub fn check_needs(&self) -> Result<()> {
        self.stream.model_digest()?;
        let (recogniser, tokens) = (self.stream.recogniser()?, &self.stream.spec.tokens);
        let phone_loop = recogniser.and_then(|recogniser| recogniser.tokenizer.phone_loop());
        for need in self.needs.iter().filter(|_| !tokens.is_one_best) {
            if let (Some(phone_loop), Some(counting)) = (phone_loop, need.view.counting()) {
                loop_counts::counter(phone_loop, &with_counting(tokens, counting), need.order)?;
            }
        }
        Ok(())
    }

    /// Reads the files without decoding or counting. Each fault is listed, and none stops the rest.
    pub fn check(&self, inputs: &[Input]) -> (Findings, Vec<Error>) {
        let mut findings = Findings::default();
        let mut faults = Vec::new();
        let (mut hashes, mut seconds) = (Vec::new(), Vec::new());
        for input in inputs {
            let checked = if self.stream.spec.has_audio() {
                self.stream
                    .check_recording(input)
                    .map(|[of_samples, of_seconds]| {
                        hashes.push(of_samples);
                        seconds.push(of_seconds);
                        findings.has_more_than_text = true;
                    })
            } else {
                self.stream.segments(input).and_then(|segments| {
                    hashes.push(ContentHashes::of(&segments)?);
                    findings.note_kinds(&segments);
                    Ok(())
                })
            };
            faults.extend(checked.err());
        }
        findings.hashes = ContentHashes::union(&hashes);
        findings.seconds = ContentHashes::union(&seconds);
        (findings, faults)
    }

    /// The features for each need. The files are read once, and only if the cache lacks something.
    pub fn run(&self, inputs: &[Input]) -> Result<(Vec<Portions<Features>>, Findings)> {
        self.run_changed(inputs, None, || Ok(inputs.into()))
    }

    /// The same for what the `change` with this digest makes of the inputs. It is made only if the
    /// cache lacks something.
    pub fn run_changed<'i>(
        &self,
        inputs: &[Input],
        change: Option<Digest>,
        changed: impl FnMut() -> Result<Cow<'i, [Input]>>,
    ) -> Result<(Vec<Portions<Features>>, Findings)> {
        let mut new_entries = Vec::new();
        let made = self.stream.call.reading(inputs, || {
            let with_change = |key: Digest| change.map_or(key, |change| key.and(change.as_bytes()));
            let side_key = self.side_key(inputs)?.map(with_change);
            self.load_or_compute(side_key, changed, &mut new_entries)
        })?;
        for (key, portions) in new_entries {
            self.save(key, portions, made.1.clone())?;
        }
        Ok(made)
    }

    /// What is computed and may be cached is added to `new_entries`, under its key.
    fn load_or_compute<'i>(
        &self,
        side_key: Option<Digest>,
        mut inputs: impl FnMut() -> Result<Cow<'i, [Input]>>,
        new_entries: &mut Vec<(Digest, Portions<Features>)>,
    ) -> Result<(Vec<Portions<Features>>, Findings)> {
        let mut findings = Findings::default();
        let mut material = None;
        let mut views = Vec::new();
        for need in &self.needs {
            let key = side_key
                .map(|key| key.and(encode(&(&need.view.form, need.order, need.has_portions))));
            if let Some((portions, cached)) = key.and_then(|key| self.load(key, &need.view.form)) {
                views.push(portions);
                if material.is_none() {
                    findings = cached;
                }
                continue;
            }
            let material = match &mut material {
                Some(material) => material,
                None => {
                    findings = Findings::default();
                    let inputs = inputs()?;
                    let segments = self.read(&inputs, &mut findings)?;
                    material.insert(Read { inputs, segments })
                }
            };
            let portions = self.compute(need, material, &findings)?;
            // A file may be unreadable only for now.
            if let Some(key) = key.filter(|_| findings.bad_files.is_empty()) {
                new_entries.push((key, portions.clone()));
            }
            views.push(portions);
        }
        Ok((views, findings))
    }

    /// For every `step`th of `count` pieces of the side, its features for each need.
    pub fn pieces(
        &self,
        inputs: &[Input],
        count: usize,
        step: usize,
    ) -> Result<Vec<Vec<Portions<Features>>>> {
        let read = || self.read(inputs, &mut Findings::default());
        let segments = self.stream.call.reading(inputs, read)?;
        let mut pieces = vec![Vec::new(); count.div_ceil(step)];
        for need in &self.needs {
            let runs = parts::pieces(&self.prepared(need, &segments)?, count)?;
            for (piece, run) in pieces.iter_mut().zip(runs.into_iter().step_by(step)) {
                piece.push(Portions::only(self.compute_part(need, &run)));
            }
        }
        Ok(pieces)
    }

    /// The digest of the side's files and the stream's settings. There is none without a cache, or
    /// if a file cannot be read twice.
    fn side_key(&self, inputs: &[Input]) -> Result<Option<Digest>> {
        if self.stream.call.workspace.cache().is_none() {
            return Ok(None);
        }
        let release = format!(
            "features packed by their encoders {} {REVISION}",
            env!("CARGO_PKG_VERSION")
        );
        let mut key = Digest::of(release).and(self.stream.digest()?.as_bytes());
        for input in inputs {
            key = match input.files() {
                Err(_) => key.and("missing"),
                Ok(files) if !files.iter().all(|file| file.is_repeatable()) => return Ok(None),
                Ok(_) => match self.stream.call.digest(input) {
                    Ok(content) => key.and(content.as_bytes()),
                    Err(_) => return Ok(None),
                },
            };
            key = key.and(encode(input));
            if input.listing.is_none() && inputs.len() > 1 {
                key = key.and(stem(input));
            }
        }
        Ok(Some(key))
    }

    fn load(&self, key: Digest, form: &Form) -> Option<(Portions<Features>, Findings)> {
        let bytes = self
            .stream
            .call
            .workspace
            .cache()?
            .get(CacheKind::Extracted, key)?;
        let entry: CacheEntry = rmp_serde::from_slice(&bytes).ok()?;
        let portions = entry
            .portions
            .try_map(|bytes| form.unpack(&bytes).ok_or(()));
        Some((portions.ok()?, entry.findings))
    }

    fn save(&self, key: Digest, portions: Portions<Features>, findings: Findings) -> Result<()> {
        let Some(cache) = self.stream.call.workspace.cache() else {
            return Ok(());
        };
        let portions = portions.try_map(|features| Ok::<_, Error>(features.pack().into()))?;
        let entry = encode(&CacheEntry { findings, portions });
        cache.put(CacheKind::Extracted, key, &entry).map(drop)
    }

    fn read(&self, inputs: &[Input], findings: &mut Findings) -> Result<Vec<Segment>> {
        let mut files = Vec::new();
        let mut seconds = Vec::new();
        for input in inputs {
            let error = match self.stream.segments(input) {
                Ok(own) => {
                    seconds.push(self.stream.seconds_taken(input, &own)?);
                    files.push((input, own));
                    continue;
                }
                Err(error) => error,
            };
            let list = match error.kind {
                ErrorKind::Missing => &mut findings.missing,
                ErrorKind::BadFile if self.skips_bad_files => &mut findings.bad_files,
                _ => return Err(error),
            };
            list.push(Skipped {
                input: input.name(),
                reason: error.message,
            });
        }
        set_pairings(&mut files);
        let segments = Vec::from_iter(files.into_iter().flat_map(|(_, own)| own));
        findings.note_kinds(&segments);
        // An altered copy is known by the hashes of its original.
        if inputs.iter().all(|input| input.simulated.is_none()) {
            findings.hashes = ContentHashes::of(&segments)?;
        }
        findings.seconds = ContentHashes::union(&seconds);
        let scale = |segment| acoustic_scale(&self.stream.spec.tokens, segment);
        add_scales(&mut findings.scales, segments.iter().filter_map(scale));
        Ok(segments)
    }

    fn compute(
        &self,
        need: &Need,
        material: &Read,
        findings: &Findings,
    ) -> Result<Portions<Features>> {
        if need.view.form == Form::Signal {
            return self.measure_signal(&material.inputs, findings);
        }
        let segments = &self.prepared(need, &material.segments)?;
        let mut portions = Portions::only(self.encode(need, segments)?);
        if need.has_portions {
            let compute = |run: &Vec<Segment>| self.compute_part(need, run);
            portions.half = parts::portions(segments, 2)?.first().and_then(compute);
            portions.quarter = parts::portions(segments, 4)?.last().and_then(compute);
        }
        Ok(portions)
    }

    /// A part may be unusable, as when it has no vowel, where the side is not.
    fn compute_part(&self, need: &Need, run: &[Segment]) -> Option<Features> {
        self.encode(need, run).ok().flatten()
    }

    /// The features that `need` asks for, unless the [prepared](Self::prepared) segments hold no speech.
    fn encode(&self, need: &Need, segments: &[Segment]) -> Result<Option<Features>> {
        let features = match (&need.view.form, segments.first().map(|first| &first.body)) {
            (_, None) => None,
            (Form::Style, Some(Body::Tokens(words))) => {
                Some(Features::Measures(Arc::new(measure_style(words))))
            }
            (form, _) => form.encode(&Material {
                stream: self.stream.spec,
                segments,
                order: need.order,
            })?,
        };
        Ok(features.filter(|features| features.speech() > 0.0))
    }

    fn prepared<'s>(&self, need: &Need, segments: &'s [Segment]) -> Result<Cow<'s, [Segment]>> {
        if need.view.is_prose() {
            return prose::joined(&self.stream.spec.tokens, segments, self.style).map(Cow::Owned);
        }
        Ok(segments.into())
    }

    /// A side with lattices in place of any of its recordings has no values.
    fn measure_signal(&self, inputs: &[Input], findings: &Findings) -> Result<Portions<Features>> {
        let has_lattices = inputs
            .iter()
            .any(|input| self.stream.is_decoded_already(input));
        let is_usable = |input: &&Input| {
            let mut skipped = findings.missing.iter().chain(&findings.bad_files);
            !has_lattices
                && self.stream.is_heard(input)
                && skipped.all(|each| each.input != input.name())
        };
        let speech = inputs
            .iter()
            .filter(is_usable)
            .map(|input| self.stream.speech_of(input));
        let speech = speech.collect::<Result<Vec<_>>>()?;
        let measures = measures::of_recordings(speech.iter().map(|input| &**input))?;
        Ok(Portions::only(Some(Features::Measures(Arc::new(measures)))))
    }
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    rmp_serde::to_vec(value).expect("cache keys and entries are plain data")
}
