//! Exact expected counts of the collapsed string, by a forward pass over frames.
//!
//! The state is the last N − 1 tokens and the label that a repeat would merge with. Frames are
//! independent and each sums to 1, so a state's forward probability is already its posterior, and
//! no backward pass or stored frame is needed.

use super::CtcOptions;
use crate::Counter;
use crate::error::{Error, check_limit};
use crate::labels::Label;
use crate::limits::{MAX_HISTORIES, MAX_STEPS};
use crate::sums::{Sums, Weighted};
use crate::table::ROOT;
use crate::token::{END_ID, NO_TOKEN, START_ID};

/// One utterance of CTC posteriors on its way into a [`Counter`], in chunks of any size.
///
/// Repeats merge across chunks, and memory does not grow with length. Tokens have no times here,
/// so of the [`TokenRules`](crate::TokenRules) only those on labels apply.
#[must_use = "the utterance is counted only once `finish` is called"]
pub struct CtcCounter<'c, 'r> {
    counter: &'c mut Counter<'r>,
    options: CtcOptions,
    /// For each column, its class: [`SILENT`], [`PAUSED`], or one of its own.
    classes: Vec<usize>,
    /// For each class, the token that it emits.
    tokens: Vec<u32>,
    states: Vec<State>,
    frames: usize,
    failed: bool,
    sums: Sums,
}

/// The blank, and labels that the rules bridge: all of them separate repeats and emit nothing.
const SILENT: usize = 0;
/// The labels that become `<pause>`. Silent frames do not end this class, as a run is one pause.
const PAUSED: usize = 1;

/// The alignments so far that end in one class.
struct State {
    class: usize,
    histories: Vec<Weighted>,
}

impl<'r> Counter<'r> {
    /// Begins an utterance of CTC posteriors whose columns have these labels.
    pub fn begin_ctc<'c>(
        &'c mut self,
        labels: &[impl AsRef<str>],
        options: &CtcOptions,
    ) -> Result<CtcCounter<'c, 'r>, Error> {
        options.validate(labels.len())?;
        let mut tokens = vec![NO_TOKEN; 2];
        let mut classes = vec![SILENT; labels.len()];
        for (column, label) in labels
            .iter()
            .enumerate()
            .filter(|&(column, _)| column != options.blank)
        {
            let label = self.labels.label(label.as_ref());
            let token = self.labels.token(label, None);
            if self.labels.rules.pause_token && label.is_pause(None) {
                tokens[PAUSED] = self.labels.token(Label::PAUSE, None);
                classes[column] = PAUSED;
            } else if token != NO_TOKEN {
                classes[column] = tokens.len();
                tokens.push(token);
            }
        }
        self.begin_utterance()?;
        self.table.add(&[(ROOT, 1.0)], &[(START_ID, 1.0)])?;
        let start = if self.order == 1 {
            ROOT
        } else {
            self.table.extend(ROOT, START_ID)?
        };
        let states = vec![State {
            class: SILENT,
            histories: vec![(start, 1.0)],
        }];
        Ok(CtcCounter {
            counter: self,
            options: *options,
            classes,
            tokens,
            states,
            frames: 0,
            failed: false,
            sums: Sums::default(),
        })
    }

    /// Adds a whole utterance of CTC posteriors; see [`begin_ctc`](Self::begin_ctc).
    pub fn add_ctc(
        &mut self,
        frames: &[f32],
        labels: &[impl AsRef<str>],
        options: &CtcOptions,
    ) -> Result<(), Error> {
        let mut utterance = self.begin_ctc(labels, options)?;
        utterance.push(frames)?;
        utterance.finish()
    }
}

impl CtcCounter<'_, '_> {
    /// Adds the next frames, one after another, each with a score for every label.
    pub fn push(&mut self, frames: &[f32]) -> Result<(), Error> {
        if std::mem::replace(&mut self.failed, true) {
            return Err(Error::Incomplete);
        }
        let (mut posteriors, mut by_class) = (Vec::new(), vec![0.0; self.tokens.len()]);
        for scores in frames.chunks(self.classes.len()) {
            let best = self.options.best(scores, self.classes.len(), self.frames)?;
            self.options.posteriors(scores, best, &mut posteriors);
            by_class.fill(0.0);
            for (&class, posterior) in self.classes.iter().zip(&posteriors) {
                by_class[class] += posterior;
            }
            self.advance(&by_class)?;
            self.frames += 1;
        }
        self.failed = false;
        Ok(())
    }

    /// Ends the utterance.
    pub fn finish(self) -> Result<(), Error> {
        if self.failed {
            return Err(Error::Incomplete);
        }
        for state in &self.states {
            self.counter.table.add(&state.histories, &[(END_ID, 1.0)])?;
        }
        self.counter.incomplete = false;
        Ok(())
    }

    fn advance(&mut self, posteriors: &[f64]) -> Result<(), Error> {
        let active: Vec<usize> = (PAUSED..posteriors.len())
            .filter(|&class| posteriors[class] > 0.0)
            .collect();
        let shortened = self.count_emissions(&active, posteriors)?;
        let Counter { table, order, .. } = &mut *self.counter;
        let (mut states, mut sources, mut alive) = (Vec::new(), Vec::new(), 0);
        for class in [SILENT, PAUSED]
            .into_iter()
            .chain(active.iter().copied().filter(|&class| class != PAUSED))
        {
            let emits = class != SILENT && posteriors[class] > 0.0;
            for (_, histories) in self
                .states
                .iter()
                .zip(&shortened)
                .filter(|(state, _)| emits && state.class != class)
            {
                self.sums.add(histories, posteriors[class]);
            }
            self.sums.drain_over(&mut sources);
            for (history, _) in sources.iter_mut().filter(|_| *order > 1) {
                *history = table.extend(*history, self.tokens[class])?;
            }
            self.sums.add(&sources, 1.0);
            for state in &self.states {
                let stays = match (state.class, class) {
                    (PAUSED, PAUSED) => posteriors[PAUSED] + posteriors[SILENT],
                    (from, _) if from == class || class == SILENT && from != PAUSED => {
                        posteriors[class]
                    }
                    _ => 0.0,
                };
                if stays > 0.0 {
                    self.sums.add(&state.histories, stays);
                }
            }
            let mut histories = Vec::new();
            self.sums.drain_into(&mut histories);
            alive += histories.len();
            check_limit(
                alive,
                MAX_HISTORIES,
                "distinct n-gram histories in one frame",
            )?;
            if !histories.is_empty() {
                states.push(State { class, histories });
            }
        }
        self.states = states;
        Ok(())
    }

    /// Counts the tokens that begin in this frame. Returns each state's histories with room made
    /// for one more token.
    fn count_emissions(
        &mut self,
        active: &[usize],
        posteriors: &[f64],
    ) -> Result<Vec<Vec<Weighted>>, Error> {
        let Counter { table, order, .. } = &mut *self.counter;
        let alive: usize = self.states.iter().map(|state| state.histories.len()).sum();
        check_limit(
            alive.saturating_mul(active.len()),
            MAX_STEPS,
            "histories to follow in one frame",
        )?;
        let (mut next, mut shortened) = (Vec::new(), vec![Vec::new(); self.states.len()]);
        for (state, shortened) in self.states.iter().zip(&mut shortened) {
            next.clear();
            next.extend(
                active
                    .iter()
                    .filter(|&&class| class != state.class)
                    .map(|&class| (self.tokens[class], posteriors[class])),
            );
            if !next.is_empty() {
                table.add(&state.histories, &next)?;
                for &(history, mass) in &state.histories {
                    self.sums.add_one(table.shorten(history, *order - 1), mass);
                }
                self.sums.drain_into(shortened);
            }
        }
        Ok(shortened)
    }
}
