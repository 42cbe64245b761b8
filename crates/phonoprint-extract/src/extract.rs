//! Extracting every view of many sides, in parallel.

use std::collections::{BTreeMap, HashSet};

use rayon::prelude::*;

use crate::record::{Reading, StreamJob};
use crate::shelf::Held;
use crate::side::SideData;
use crate::{
    Error, Identity, Input, Marks, Needs, Result, Side, SideInputs, Streams, View, Workspace,
    list_some,
};

/// Sides between checks for errors, after each of which shared files that are done with are dropped.
const SIDES_AT_ONCE: usize = 256;

/// Something that took no part.
#[derive(Debug, Clone, PartialEq)]
pub struct Skipped {
    /// The utterance or side.
    pub input: String,
    /// Why.
    pub reason: String,
}

/// The result of [`Extractor::extract`].
#[derive(Default)]
pub struct Extracted {
    /// Each side in order; `None` if skipping left nothing of it in some stream.
    pub sides: Vec<Option<Side>>,
    /// The marks of each side's material.
    pub marks: Vec<Marks>,
    /// What was left out.
    pub skipped: Vec<Skipped>,
    /// The acoustic scales that each stream's lattices were weighted with.
    pub scales: BTreeMap<String, Vec<f64>>,
}

/// Makes what some systems need of sides.
pub struct Extractor<'a> {
    /// The streams that `needs` names.
    pub streams: &'a Streams,
    /// What to make.
    pub needs: &'a Needs,
    /// The cache and progress display.
    pub workspace: &'a Workspace,
    /// Whether an unreadable file is left out and listed, instead of ending the work.
    pub skips_bad_files: bool,
}

/// The views of a side and of its six portions.
type Views = [Vec<(View, Held)>; 7];

/// A side as streams are added to it.
#[derive(Default)]
struct Draft {
    views: Views,
    test_views: Views,
    has_test_form: bool,
    is_lost: bool,
    marks: Marks,
}

/// What one stream gave for one side.
struct Outcome {
    views: Option<Views>,
    reading: Reading,
    bad_files: Vec<Skipped>,
}

impl Extractor<'_> {
    /// Extracts every side. The result is the same at any thread count, with or without the cache.
    pub fn extract(&self, sides: &[SideInputs]) -> Result<Extracted> {
        let mut drafts: Vec<Draft> = sides.iter().map(|_| Draft::default()).collect();
        let mut extracted = Extracted::default();
        for name in self.needs.streams() {
            let _span = tracing::info_span!("stream", name).entered();
            let outcomes = self.each_side(name, sides, |job, inputs| self.outcome(job, inputs))?;
            let (mut missing, mut lost) = (Vec::new(), Vec::new());
            for ((side, draft), outcomes) in sides.iter().zip(&mut drafts).zip(outcomes) {
                for (is_test, outcome) in [false, true].into_iter().zip(&outcomes) {
                    let lacks = outcome
                        .reading
                        .missing
                        .iter()
                        .cloned()
                        .map(|(input, reason)| Skipped { input, reason });
                    missing.extend(lacks);
                    extracted.skipped.extend_from_slice(&outcome.bad_files);
                    extracted
                        .scales
                        .entry(name.into())
                        .or_default()
                        .extend(&outcome.reading.scales);
                    draft.marks = Marks::union([&draft.marks, &outcome.reading.marks]);
                    draft.has_test_form |= is_test;
                    if outcome.views.is_none() {
                        draft.is_lost = true;
                        lost.push(self.lose(side, name, outcome)?);
                    }
                }
                for (views, outcome) in [
                    (&mut draft.views, outcomes.first()),
                    (&mut draft.test_views, outcomes.last()),
                ] {
                    let own = outcome
                        .and_then(|outcome| outcome.views.clone())
                        .unwrap_or_default();
                    views
                        .iter_mut()
                        .zip(own)
                        .for_each(|(views, own)| views.extend(own));
                }
            }
            if !missing.is_empty() && !self.streams[name].skips_missing {
                let reasons: Vec<&str> = missing
                    .iter()
                    .map(|skipped| skipped.reason.as_str())
                    .collect();
                return Err(Error::Missing(format!(
                    "stream {name:?} lacks {} of the utterances; supply them, or set `missing = \"skip\"` in the stream:{}",
                    missing.len(),
                    list_some(&reasons)
                )));
            }
            extracted.skipped.extend(missing.into_iter().chain(lost));
        }
        for (name, scales) in &mut extracted.scales {
            scales.sort_by(f64::total_cmp);
            scales.dedup();
            if !scales.is_empty() {
                tracing::info!("stream {name:?}: acoustic scale {scales:?}");
            }
        }
        for (side, draft) in sides.iter().zip(drafts) {
            let as_test = draft
                .has_test_form
                .then(|| assemble(&side.identity, draft.test_views, None));
            extracted
                .sides
                .push((!draft.is_lost).then(|| assemble(&side.identity, draft.views, as_test)));
            extracted.marks.push(draft.marks);
        }
        Ok(extracted)
    }

    /// Fills the cache for these sides and keeps nothing.
    pub fn fill_cache(&self, sides: &[SideInputs]) -> Result<()> {
        let fill = |name| {
            self.each_side(name, sides, |job, inputs| job.record(inputs).map(drop))
                .map(drop)
        };
        self.needs.streams().into_iter().try_for_each(fill)
    }

    /// Reads every file without decoding or counting, and reports all that is wrong together.
    /// Returns why each input that would be skipped is unusable.
    pub fn check(&self, sides: &[SideInputs]) -> Result<Vec<String>> {
        let (mut problems, mut skipped) = (Vec::new(), Vec::new());
        for name in self.needs.streams() {
            let stream = &self.streams[name];
            stream.recogniser()?;
            let inputs: Vec<&Input> = sides
                .iter()
                .flat_map(|side| forms(side, name).flatten())
                .collect();
            let advance = self
                .workspace
                .progress
                .start(&format!("checking {name}"), inputs.len());
            let check = |input: &&Input| stream.source.check(name, input, self.workspace).err();
            let errors: Vec<Error> = inputs
                .par_iter()
                .inspect(|_| advance(1))
                .filter_map(check)
                .collect();
            for error in errors {
                match error {
                    Error::Missing(reason) if stream.skips_missing => skipped.push(reason),
                    Error::BadFile(reason) if self.skips_bad_files => skipped.push(reason),
                    other => problems.push(other),
                }
            }
        }
        problems.dedup();
        if problems.is_empty() {
            Ok(skipped)
        } else {
            Err(Error::BadFile(format!(
                "some inputs are unusable:{}",
                list_some(&problems)
            )))
        }
    }

    /// Runs `work` on each side's inputs, and again on its test inputs if it has any.
    fn each_side<T: Send>(
        &self,
        name: &str,
        sides: &[SideInputs],
        work: impl Fn(&StreamJob, &[Input]) -> Result<T> + Sync,
    ) -> Result<Vec<Vec<T>>> {
        let needs = self
            .needs
            .wanted
            .iter()
            .filter(|need| need.view.stream == name)
            .collect();
        let job = StreamJob {
            stream: &self.streams[name],
            needs,
            workspace: self.workspace,
            skips_bad_files: self.skips_bad_files,
        };
        let inputs: Vec<&Input> = sides
            .iter()
            .flat_map(|side| forms(side, name).flatten())
            .collect();
        job.stream
            .source
            .prepare(name, &inputs, self.workspace, self.skips_bad_files)?;

        let advance = self
            .workspace
            .progress
            .start(&format!("reading {name}"), sides.len());
        let mut done = Vec::with_capacity(sides.len());
        for batch in sides.chunks(SIDES_AT_ONCE) {
            let results: Vec<Result<Vec<T>>> = batch
                .par_iter()
                .with_max_len(1)
                .map(|side| {
                    forms(side, name)
                        .map(|inputs| work(&job, inputs))
                        .collect::<Result<_>>()
                        .inspect(|_| advance(1))
                })
                .collect();
            for result in results {
                done.push(result?);
            }
            if !self.workspace.archives.is_empty() {
                let later = sides[done.len()..]
                    .iter()
                    .flat_map(|side| forms(side, name).flatten());
                let still_needed: HashSet<_> = later
                    .filter(|input| input.is_shared())
                    .map(|input| input.path.as_os_str())
                    .collect();
                self.workspace
                    .archives
                    .retain(|(_, path, _)| still_needed.contains(path.as_os_str()));
            }
        }
        Ok(done)
    }

    fn outcome(&self, job: &StreamJob, inputs: &[Input]) -> Result<Outcome> {
        let record = job.record(inputs)?;
        let is_whole = record.views.iter().all(|portions| portions[0].is_some());
        let mut views = Views::default();
        for (need, portions) in job.needs.iter().zip(record.views) {
            for (views, features) in views.iter_mut().zip(portions) {
                let Some(features) = features else { continue };
                views.push((need.view.clone(), self.workspace.shelf.hold(features)?));
            }
        }
        Ok(Outcome {
            views: is_whole.then_some(views),
            reading: record.reading,
            bad_files: record.bad_files,
        })
    }

    /// Accounts for a side that has no speech in a stream.
    fn lose(&self, side: &SideInputs, name: &str, outcome: &Outcome) -> Result<Skipped> {
        let reason = format!(
            "side {:?} has no speech in stream {name:?}",
            side.identity.id
        );
        if self.skips_bad_files || !outcome.reading.missing.is_empty() {
            return Ok(Skipped {
                input: side.identity.id.clone(),
                reason: format!("{reason}, so no system uses it"),
            });
        }
        let path = side.streams[name]
            .inputs
            .first()
            .map(|input| input.path.clone())
            .unwrap_or_default();
        let remedy = "it is empty or holds only !NULL, markers and ignored labels, so check it or leave it out";
        Err(Error::in_file(&path, format!("{reason}; {remedy}")))
    }
}

/// A side's inputs in one stream, and its test inputs if it has any.
fn forms<'a>(side: &'a SideInputs, name: &str) -> impl Iterator<Item = &'a Vec<Input>> + use<'a> {
    let own = &side.streams[name];
    std::iter::once(&own.inputs).chain(&own.as_test)
}

fn assemble(identity: &Identity, [views, portions @ ..]: Views, as_test: Option<Side>) -> Side {
    let portion = |views| {
        SideData {
            identity: identity.clone(),
            views,
            ..SideData::default()
        }
        .into()
    };
    let has_portions = portions.iter().any(|views| !views.is_empty());
    let portions = if has_portions {
        portions.map(portion).into()
    } else {
        Vec::new()
    };
    SideData {
        identity: identity.clone(),
        views,
        portions,
        as_test,
    }
    .into()
}
