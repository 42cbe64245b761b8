//! A fusion whose weights are learned on the evaluated trials, for outside scores that have no others.
//!
//! The speakers are dealt into five parts. A trial's weights come from the trials that have no speaker
//! in either of its own two parts. Where both its speakers are in one part, the next is left out too,
//! so that targets and non-targets are fused with weights that rest on as many speakers.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use phonoprint_error::{Error, Result};
use phonoprint_extract::Side;
use score_fusion::Fusion;

use super::fusion::explain_sum;
use crate::stored::AnySystem;
use crate::{Context, Evidence, Recipe, System, TrialScores, Trials};

/// The number of parts into which speakers are split to cross-validate a fusion.
const PARTS: usize = 5;
/// An enrolment size gets weights of its own if so many speakers have target trials at it.
const SPEAKERS_FOR_A_SIZE: usize = 4 * PARTS;

/// The systems to fuse.
pub struct CrossValidation {
    pub(crate) parts: Vec<Arc<dyn Recipe>>,
    pub(crate) prior: f64,
}

/// A background, and the trials that are scored on it.
pub struct EvaluatedRound<'a> {
    /// The background.
    pub background: &'a [Side],
    /// The trials, a block at a time.
    pub blocks: Box<dyn Iterator<Item = Trials> + 'a>,
}

/// One trial to learn from.
struct Lesson {
    /// The model's speaker and the test's.
    speakers: [String; 2],
    enrol_sides: usize,
    scores: Vec<f64>,
}

/// The fusion for each pair of parts that is left out.
type ByParts = BTreeMap<[usize; 2], Fusion>;

struct Weights {
    part_of: HashMap<String, usize>,
    of_all_sizes: ByParts,
    by_size: BTreeMap<usize, ByParts>,
}

struct CrossFused {
    parts: Vec<AnySystem>,
    weights: Arc<Weights>,
}

impl CrossValidation {
    /// A system for each round. It learns from every target and one non-target in `nontarget_step`.
    pub fn fit(
        &self,
        rounds: Vec<EvaluatedRound>,
        nontarget_step: usize,
        context: &Context,
    ) -> Result<Vec<AnySystem>> {
        let (mut fitted, mut lessons) = (Vec::new(), Vec::new());
        for round in rounds {
            let parts = self
                .parts
                .iter()
                .map(|part| part.fit(round.background, context));
            let parts: Vec<AnySystem> = parts.collect::<Result<_>>()?;
            for trials in round.blocks {
                context.check_cancellation()?;
                lessons.extend(lessons_of(
                    &trials,
                    &score_each(&parts, &trials)?,
                    nontarget_step,
                ));
            }
            fitted.push(parts);
        }
        let weights = Arc::new(self.learn(&lessons)?);
        let system = |parts| {
            let weights = weights.clone();
            AnySystem::Unstored(Arc::new(CrossFused { parts, weights }))
        };
        Ok(fitted.into_iter().map(system).collect())
    }

    fn learn(&self, lessons: &[Lesson]) -> Result<Weights> {
        let all = Vec::from_iter(lessons);
        let with_targets = target_speakers(&all);
        if with_targets.len() < PARTS {
            return Err(too_few());
        }
        let others = BTreeSet::from_iter(lessons.iter().flat_map(|lesson| &lesson.speakers));
        let in_turn = with_targets.iter().chain(others.difference(&with_targets));
        let dealt = in_turn
            .map(|&speaker| speaker.clone())
            .zip((0..PARTS).cycle());
        let part_of: HashMap<String, usize> = dealt.collect();
        let mut by_size = BTreeMap::new();
        for size in BTreeSet::from_iter(lessons.iter().map(|lesson| lesson.enrol_sides)) {
            let own = Vec::from_iter(lessons.iter().filter(|lesson| lesson.enrol_sides == size));
            if own.len() < all.len() && target_speakers(&own).len() >= SPEAKERS_FOR_A_SIZE {
                by_size.insert(size, self.learn_without_each_pair(&own, &part_of)?);
            }
        }
        Ok(Weights {
            of_all_sizes: self.learn_without_each_pair(&all, &part_of)?,
            by_size,
            part_of,
        })
    }

    fn learn_without_each_pair(
        &self,
        lessons: &[&Lesson],
        part_of: &HashMap<String, usize>,
    ) -> Result<ByParts> {
        let mut fusions = ByParts::new();
        for left_out in (0..PARTS).flat_map(|last| (0..last).map(move |first| [first, last])) {
            let mut kept = lessons.to_vec();
            kept.retain(|lesson| {
                lesson
                    .speakers
                    .iter()
                    .all(|own| !left_out.contains(&part_of[own]))
            });
            let of_part = |part: usize| kept.iter().map(|lesson| lesson.scores[part]).collect();
            let scores = Vec::from_iter((0..self.parts.len()).map(of_part));
            let labels = Vec::from_iter(kept.iter().map(|lesson| lesson.is_target()));
            let fusion = Fusion::learn(&scores, &labels, self.prior, target_speakers(&kept).len());
            fusions.insert(left_out, fusion.map_err(|_| too_few())?);
        }
        Ok(fusions)
    }
}

impl Lesson {
    fn is_target(&self) -> bool {
        self.speakers[0] == self.speakers[1]
    }
}

fn target_speakers<'a>(lessons: &[&'a Lesson]) -> BTreeSet<&'a String> {
    let targets = lessons.iter().filter(|lesson| lesson.is_target());
    targets.map(|lesson| &lesson.speakers[0]).collect()
}

fn too_few() -> Error {
    Error::system(format!(
        "the trials are of too few speakers to learn a fusion by cross-validation, which needs \
         targets of {PARTS} or more and non-targets among them; give it `weights`"
    ))
}

fn score_each(parts: &[AnySystem], trials: &Trials) -> Result<Vec<TrialScores>> {
    parts.iter().map(|part| part.score(trials)).collect()
}

fn lessons_of(trials: &Trials, by_part: &[TrialScores], nontarget_step: usize) -> Vec<Lesson> {
    let mut lessons = Vec::new();
    for (index, model) in trials.models.iter().enumerate() {
        let known = &trials.first_side(model).speaker;
        for (test, side) in trials.tests(model).enumerate() {
            if side.speaker == *known || (index + test).is_multiple_of(nontarget_step) {
                lessons.push(Lesson {
                    speakers: [known.clone(), side.speaker.clone()],
                    enrol_sides: model.enrolment.len(),
                    scores: by_part.iter().map(|part| part[index][test]).collect(),
                });
            }
        }
    }
    lessons
}

impl Weights {
    /// A speaker who is in no lesson may be put in any part.
    fn fusion(&self, enrol_sides: usize, sides: [&Side; 2]) -> &Fusion {
        let mut parts = sides.map(|side| self.part_of.get(&side.speaker).copied().unwrap_or(0));
        if parts[0] == parts[1] {
            parts[1] = (parts[1] + 1) % PARTS;
        }
        parts.sort_unstable();
        &self.by_size.get(&enrol_sides).unwrap_or(&self.of_all_sizes)[&parts]
    }
}

impl System for CrossFused {
    fn score(&self, trials: &Trials) -> Result<TrialScores> {
        let by_part = score_each(&self.parts, trials)?;
        let mut fused = Vec::new();
        for (index, model) in trials.models.iter().enumerate() {
            let fuse = |(test, side): (usize, &Side)| {
                let sides = [trials.first_side(model), side];
                let fusion = self.weights.fusion(model.enrolment.len(), sides);
                fusion.apply(by_part.iter().map(|part| part[index][test]))
            };
            fused.push(trials.tests(model).enumerate().map(fuse).collect());
        }
        Ok(fused)
    }

    fn explain(&self, trial: &Trials) -> Result<Evidence> {
        let model = &trial.models[0];
        let sides = [trial.first_side(model), &trial.sides[model.tests[0]]];
        explain_sum(
            &self.parts,
            self.weights.fusion(model.enrolment.len(), sides),
            trial,
        )
    }
}
