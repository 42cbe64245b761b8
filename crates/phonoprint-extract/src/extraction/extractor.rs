//! Extracting every view of many sides, in parallel.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use phonoprint_corpus::{Occurrence, Skipped, read_text};
use rayon::prelude::*;

use super::held::SpillBuffer;
use super::side::{Portions, ViewPortions};
use super::side_job::{Findings, SideJob};
use crate::cache::call::Call;
use crate::input::repeats::FirstOwners;
use crate::reading::formats::is_keyed;
use crate::reading::recogniser::Recogniser;
use crate::reading::stream::Stream;
use crate::tokens::counting::{add_scales, with_counting};
use crate::tokens::{occurrences, prose};
use crate::{
    ContentHashes, Error, ErrorKind, Exhibit, Features, Input, Needs, Repeats, Result, Side,
    SideInputs, SourceSpec, Streams, Tokenized, View, Workspace, list_some,
};

/// Sides are read this many at a time. Between batches, errors are reported and archives freed.
const SIDES_AT_ONCE: usize = 256;
/// This many pieces of one side give a steady mean of their ratios, and bound the memory.
const MOST_PIECES: usize = 200;

/// Reads sides from some streams.
///
/// It remembers the recognisers that it has loaded and the files that it has read, and refuses a file
/// that has changed since. So it must not outlive the call that made it.
pub struct Extractor<'a> {
    /// Whether an unusable file is left out and listed, instead of ending the work. Off at first.
    pub skips_bad_files: bool,
    streams: BTreeMap<&'a str, Stream<'a>>,
    pub(crate) workspace: &'a Workspace,
    buffer: SpillBuffer,
}

/// The result of [`Extractor::extract`].
#[derive(Default)]
pub struct Extracted {
    /// Each side in order, or `None` if skipping left nothing of it in some stream.
    pub sides: Vec<Option<Side>>,
    /// What was left out.
    pub skipped: Vec<Skipped>,
    /// The sides that share material.
    pub repeats: Repeats,
    /// The acoustic scales of each stream that has lattices.
    pub scales: BTreeMap<String, Vec<f64>>,
    /// The streams in which some lattices are the phone loop's.
    pub loop_lattices: BTreeSet<String>,
}

impl Extracted {
    /// How many inputs were left out. One may be listed for several streams and reasons.
    pub fn skipped_inputs(&self) -> usize {
        BTreeSet::from_iter(self.skipped.iter().map(|each| &each.input)).len()
    }
}

/// What one stream gave for one side's inputs.
struct StreamViews {
    views: ViewPortions,
    findings: Findings,
}

/// A side while streams are added to it.
#[derive(Clone, Default)]
struct Draft {
    views: ViewPortions,
    test_views: ViewPortions,
    hashes: ContentHashes,
    is_lost: bool,
}

impl<'a> Extractor<'a> {
    /// An extractor that has read nothing yet.
    pub fn new(streams: &'a Streams, workspace: &'a Workspace) -> Self {
        let call = Arc::new(Call::new(workspace));
        let open = |(name, spec): (&'a String, _)| (name.as_str(), Stream::new(spec, call.clone()));
        Self {
            skips_bad_files: false,
            streams: streams.iter().map(open).collect(),
            workspace,
            buffer: SpillBuffer::default(),
        }
    }

    /// Extracts every side. The result is the same at any thread count, with or without the cache.
    pub fn extract(&self, sides: &[SideInputs], needs: &Needs) -> Result<Extracted> {
        let mut drafts = vec![Draft::default(); sides.len()];
        let mut extracted = Extracted::default();
        for name in needs.streams() {
            let _span = tracing::info_span!("stream", name).entered();
            self.add_stream(name, sides, needs, &mut drafts, &mut extracted)?;
        }
        for (side, draft) in sides.iter().zip(drafts) {
            let identity = &side.identity;
            let as_test = (!side.test_inputs.is_empty()).then(|| {
                Side::extracted(identity, &draft.test_views, ContentHashes::default(), None)
            });
            let side = Side::extracted(identity, &draft.views, draft.hashes, as_test);
            extracted.sides.push((!draft.is_lost).then_some(side));
        }
        Ok(extracted)
    }

    /// One side in about `count` pieces of equal length. There are fewer if it cannot be cut so
    /// finely, or if some have no speech. Of very many, only some are taken, at even steps.
    pub fn extract_pieces(
        &self,
        side: &SideInputs,
        needs: &Needs,
        count: usize,
    ) -> Result<Vec<Side>> {
        let step = count.div_ceil(MOST_PIECES).max(1);
        let mut pieces = vec![ViewPortions::new(); count.div_ceil(step)];
        for name in needs.streams() {
            let job = self.job(name, needs);
            for (views, features) in
                pieces
                    .iter_mut()
                    .zip(job.pieces(&side.inputs[name], count, step)?)
            {
                views.extend(self.hold(&job, features)?);
            }
        }
        let as_side =
            |views| Side::extracted(&side.identity, views, ContentHashes::default(), None);
        Ok(pieces
            .iter()
            .map(as_side)
            .filter(|piece| piece.meets(needs))
            .collect())
    }

    /// Fills the cache for these sides and keeps nothing.
    pub fn fill_cache(&self, sides: &[SideInputs], needs: &Needs) -> Result<()> {
        for name in needs.streams() {
            self.each_side(name, sides, needs, |job, inputs| job.run(inputs).map(drop))?;
        }
        Ok(())
    }

    /// Reads every file without decoding or counting, and reports all that is wrong together.
    /// The result has no sides.
    pub fn check(&self, sides: &[SideInputs], needs: &Needs) -> Result<Extracted> {
        let mut checked = Extracted::default();
        let mut problems = Vec::new();
        for name in needs.streams() {
            let job = self.job(name, needs);
            job.check_needs()?;
            let task = self
                .workspace
                .start(format!("checking {name}"), sides.len())?;
            let check_side = |side: &SideInputs| {
                task.advance(1)?;
                Ok(side
                    .in_stream(name)
                    .map(|inputs| job.check(inputs))
                    .collect())
            };
            let outcomes: Vec<Vec<_>> = sides.par_iter().map(check_side).collect::<Result<_>>()?;
            let mut owners = FirstOwners::default();
            for (side, forms) in sides.iter().zip(outcomes) {
                for (findings, faults) in forms {
                    checked
                        .repeats
                        .add(name, &side.identity, &findings, &mut owners);
                    for error in faults {
                        let is_skipped = match error.kind {
                            ErrorKind::Missing => job.stream.spec.skips_missing,
                            kind => kind == ErrorKind::BadFile && self.skips_bad_files,
                        };
                        if is_skipped {
                            let (input, reason) = (side.identity.id.clone(), error.message);
                            checked.skipped.push(Skipped { input, reason });
                        } else {
                            problems.push(error);
                        }
                    }
                }
            }
        }
        problems.dedup();
        match problems.first() {
            None => Ok(checked),
            Some(first) => Err(Error {
                message: format!("some inputs are unusable:{}", list_some(&problems)),
                ..first.clone()
            }),
        }
    }

    /// Where each of `ngrams` occurs in a side's view of counts, traits or tokens.
    pub fn occurrences(
        &self,
        side: &SideInputs,
        view: &View,
        ngrams: &[Vec<String>],
    ) -> Result<Vec<Vec<Occurrence>>> {
        if !view.has_places() {
            return Ok(vec![Vec::new(); ngrams.len()]);
        }
        let counting = &view.counting().cloned().unwrap_or_default();
        let stream = &self.streams[view.stream.as_str()];
        let inputs = &side.inputs[&view.stream];
        let read = || inputs.iter().map(|input| stream.segments(input)).collect();
        let segments: Vec<Vec<_>> = stream.call.reading(inputs, read)?;
        let segments = segments.concat();
        if counting.is_prose {
            let mut runs = Vec::new();
            for utterance in segments.chunk_by(|a, b| a.origin.utterance == b.origin.utterance) {
                runs.extend(prose::joined(&stream.spec.tokens, utterance, None)?);
            }
            return occurrences::find(&Default::default(), &runs, ngrams);
        }
        occurrences::find(
            &with_counting(&stream.spec.tokens, counting),
            &segments,
            ngrams,
        )
    }

    /// Reads one input of a stream again, to show what is in it.
    pub fn exhibit<'i>(&self, stream: &str, input: &'i Input) -> Result<Exhibit<'i>> {
        Exhibit::read(&self.streams[stream], input)
    }

    /// Fails if a file of `side` has changed since this extractor first saw it.
    pub fn confirm_unchanged(&self, side: &SideInputs) -> Result<()> {
        let confirm = |(name, inputs): (&String, &Vec<Input>)| {
            self.streams[name.as_str()].call.reading(inputs, || Ok(()))
        };
        side.inputs.iter().try_for_each(confirm)
    }

    /// The digest of a stream's recogniser, if it has one: its program, models and settings. For a stream
    /// without, it is that of any model that the stream names. This fails if they are missing.
    pub fn recogniser_digest(&self, stream: &str) -> Result<Option<String>> {
        let stream = &self.streams[stream];
        Ok(match stream.recogniser()? {
            Some(recogniser) => Some(recogniser.tokenizer.fingerprint().into()),
            None => stream.model_digest()?.map(|digest| digest.to_string()),
        })
    }

    /// Whether a stream of text is keyed by utterance, if only a manifest's `example` can tell.
    pub fn settle_keyed(&self, stream: &str, example: &Input) -> Option<bool> {
        match &self.streams[stream].spec.source {
            SourceSpec::Transcripts(spec) if spec.keyed.is_none() => {
                let text = read_text(&example.files().ok()?[0]).ok()?;
                Some(is_keyed(&text, spec, example))
            }
            _ => None,
        }
    }

    /// Decodes recordings in parallel, ready for [`tokenized`](Self::tokenized).
    pub fn decode(&self, stream: &str, inputs: &[&Input]) -> Result<()> {
        for input in inputs {
            input.files()?;
        }
        self.recogniser(stream)?
            .decode_all(stream, inputs, None, false)
    }

    /// What a stream's recogniser makes of one recording, under the utterance name `name`.
    pub fn tokenized(&self, stream: &str, name: &str, input: &Input) -> Result<Tokenized> {
        Tokenized::new(name, input, self.recogniser(stream)?.pieces(input)?)
    }

    fn recogniser(&self, stream: &str) -> Result<Recogniser<'_>> {
        let problem = "has no recogniser; choose one that makes tokens from `audio`";
        let lacking = || Error::request(format!("stream {stream:?} {problem}"));
        self.streams[stream].recogniser()?.ok_or_else(lacking)
    }

    fn add_stream(
        &self,
        name: &str,
        sides: &[SideInputs],
        needs: &Needs,
        drafts: &mut [Draft],
        extracted: &mut Extracted,
    ) -> Result<()> {
        let made = self.each_side(name, sides, needs, |job, inputs| self.views(job, inputs))?;
        let mut missing = Vec::new();
        let mut lost = Vec::new();
        let mut scales = Vec::new();
        let mut owners = FirstOwners::default();
        for ((side, draft), forms) in sides.iter().zip(drafts).zip(made) {
            // The last form is the side as a test, which may be the same as the first.
            draft.views.extend_from_slice(&forms[0].views);
            draft
                .test_views
                .extend_from_slice(&forms[forms.len() - 1].views);
            for StreamViews { views, findings } in forms {
                if views.iter().any(|(_, portions)| portions.whole.is_none()) {
                    draft.is_lost = true;
                    lost.push(self.without_speech(side, name, &findings)?);
                }
                draft.hashes =
                    ContentHashes::union([&draft.hashes, &findings.hashes, &findings.seconds]);
                extracted
                    .repeats
                    .add(name, &side.identity, &findings, &mut owners);
                if findings.has_loop_lattices {
                    extracted.loop_lattices.insert(name.into());
                }
                add_scales(&mut scales, findings.scales);
                missing.extend(findings.missing);
                extracted.skipped.extend(findings.bad_files);
            }
        }
        if !missing.is_empty() && !self.streams[name].spec.skips_missing {
            let reasons: Vec<&str> = missing.iter().map(|each| each.reason.as_str()).collect();
            let message = format!(
                "stream {name:?} lacks {} of the utterances; supply them, or set \
                 `missing = \"skip\"` in the stream:{}",
                missing.len(),
                list_some(&reasons)
            );
            return Err(Error::new(ErrorKind::Missing, message));
        }
        extracted.skipped.extend(missing.into_iter().chain(lost));
        if !scales.is_empty() {
            tracing::info!("acoustic scale {scales:?}");
            extracted.scales.insert(name.into(), scales);
        }
        Ok(())
    }

    pub(crate) fn job<'j>(&'j self, name: &str, needs: &'j Needs) -> SideJob<'j> {
        SideJob {
            stream: &self.streams[name],
            needs: needs
                .iter()
                .filter(|need| need.view.stream == name)
                .collect(),
            skips_bad_files: self.skips_bad_files,
            style: None,
        }
    }

    /// Runs `work` on each side's inputs, and again on its test inputs if it has any.
    fn each_side<T: Send>(
        &self,
        name: &str,
        sides: &[SideInputs],
        needs: &Needs,
        work: impl Fn(&SideJob, &[Input]) -> Result<T> + Sync,
    ) -> Result<Vec<Vec<T>>> {
        let job = self.job(name, needs);
        job.check_needs()?;
        let stream = job.stream;
        stream.prepare(all_inputs(sides, name).collect(), self.skips_bad_files)?;
        let task = self
            .workspace
            .start(format!("reading {name}"), sides.len())?;
        let one_side = |side: &SideInputs| {
            self.workspace.cancellation().check()?;
            let forms = side.in_stream(name).map(|inputs| work(&job, inputs));
            let forms = forms.collect::<Result<Vec<T>>>()?;
            task.advance(1)?;
            Ok(forms)
        };
        let mut done = Vec::with_capacity(sides.len());
        for batch in sides.chunks(SIDES_AT_ONCE) {
            // All are collected first, so that the earliest error is reported at any thread count.
            let results: Vec<Result<_>> = batch.par_iter().with_max_len(1).map(one_side).collect();
            for result in results {
                done.push(result?);
            }
            stream.keep_archives_for(all_inputs(&sides[done.len()..], name));
        }
        Ok(done)
    }

    fn views(&self, job: &SideJob, inputs: &[Input]) -> Result<StreamViews> {
        let (features, findings) = job.run(inputs)?;
        let views = self.hold(job, features)?;
        Ok(StreamViews { views, findings })
    }

    /// Keeps the features of each of a job's needs, within the budget for memory.
    pub(crate) fn hold(
        &self,
        job: &SideJob,
        features: Vec<Portions<Features>>,
    ) -> Result<ViewPortions> {
        let mut views = Vec::new();
        for (need, portions) in job.needs.iter().zip(features) {
            let handles =
                portions.try_map(|features| self.buffer.hold(&need.view.form, features))?;
            views.push((need.view.clone(), handles));
        }
        Ok(views)
    }

    /// Accounts for a side that has no speech in a stream, or fails if nothing may be skipped.
    fn without_speech(
        &self,
        side: &SideInputs,
        name: &str,
        findings: &Findings,
    ) -> Result<Skipped> {
        let id = &side.identity.id;
        let reason = format!("side {id:?} has no speech in stream {name:?}");
        if self.skips_bad_files || !findings.missing.is_empty() {
            return Ok(Skipped {
                input: id.clone(),
                reason: format!("{reason}, so no system uses it"),
            });
        }
        let cause = match self.streams[name].spec.source {
            SourceSpec::Audio(_) => "no phone or voice is heard in it",
            _ => "it is empty or holds only !NULL, markers and ignored labels",
        };
        let problem = format!("{reason}; {cause}, so check it or leave it out");
        Err(Error::bad_file(side.inputs[name][0].path(), problem))
    }
}

fn all_inputs<'s>(sides: &'s [SideInputs], name: &'s str) -> impl Iterator<Item = &'s Input> {
    sides.iter().flat_map(|side| side.in_stream(name).flatten())
}
