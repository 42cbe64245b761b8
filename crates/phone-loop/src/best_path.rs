//! The best way on from every state at every frame, and so the best path.

use ngram_counts::Token;

use crate::error::{Error, Result};
use crate::rows::{higher, highest, row, row_mut, update, vectorised};
use crate::{Likelihoods, PhoneLoop};

/// The unscaled log weight of the best path from each point to the end, with each frame's peak
/// taken off its likelihoods. Minus infinity means that there is no path.
///
/// Time t is the start of frame t.
pub(crate) struct BestScores<'a> {
    pub phone_loop: &'a PhoneLoop,
    pub frames: usize,
    /// The log weight of entering each phone.
    pub entry: Vec<f64>,
    /// For each time, a row for each state that is about to emit its frame, and then a row whose
    /// values are all that of a boundary between phones.
    scores: Vec<f64>,
}

impl Likelihoods {
    /// The phones of the likeliest path, with their times in seconds. Each pause is one
    /// [`NULL_WORD`](crate::NULL_WORD).
    pub fn best_path(&self) -> Result<Vec<Token<'_>>> {
        let best = BestScores::new(self, 0.0)?;
        let phone_loop = best.phone_loop;
        let seconds = |time: usize| time as f64 * phone_loop.frame_seconds();
        let mut path: Vec<Token> = Vec::new();
        let (mut start, mut follows_pause) = (0, false);
        while start < self.frames() {
            let phone = best.phone_after(start);
            let end = best.end_of(phone, start);
            let is_pause = phone_loop.phones()[phone].is_pause;
            let earlier = path.pop_if(|_| is_pause && follows_pause);
            let from = earlier.and_then(|pause| pause.span).map(|span| span.start);
            let from = from.unwrap_or(seconds(start));
            path.push(Token::timed(phone_loop.word(phone), from, seconds(end)));
            (start, follows_pause) = (end, is_pause);
        }
        Ok(path)
    }
}

impl<'a> BestScores<'a> {
    pub fn new(likelihoods: &'a Likelihoods, phone_bonus: f64) -> Result<Self> {
        let (phone_loop, frames) = (&**likelihoods.phone_loop(), likelihoods.frames());
        let (states, width) = (phone_loop.states_per_phone(), phone_loop.width());
        let size = (states + 1) * width;
        let mut scores = vec![f64::NEG_INFINITY; (frames + 1) * size];
        row_mut(&mut scores[frames * size..], states, width).fill(0.0);
        let mut emissions = vec![0.0; states * width];
        let entry = Vec::from_iter(phone_loop.entry.iter().map(|weight| weight + phone_bonus));
        vectorised(
            #[inline(always)]
            || {
                for time in (0..frames).rev() {
                    let (now, next) = scores[time * size..].split_at_mut(size);
                    for step in &phone_loop.moves {
                        update(
                            row_mut(now, step.from, width),
                            &step.log_weights,
                            row(next, step.to, width),
                            |best, weight, rest| higher(best, weight + rest),
                        );
                    }
                    let (in_states, boundary) = now.split_at_mut(states * width);
                    likelihoods.fill_rows(time, &mut emissions);
                    update(in_states, &emissions, &emissions, |rest, own, _| rest + own);
                    update(boundary, &entry, in_states, |_, a, b| a + b);
                    boundary.fill(highest(boundary));
                }
            },
        );
        let best = Self {
            phone_loop,
            frames,
            entry,
            scores,
        };
        if frames == 0 || best.boundary(0) == f64::NEG_INFINITY {
            return Err(Error::TooShort { frames });
        }
        Ok(best)
    }

    /// The row of a state, or with the number of states that of the boundary.
    #[inline(always)]
    pub fn row(&self, time: usize, state: usize) -> &[f64] {
        let rows = self.phone_loop.states_per_phone() + 1;
        row(&self.scores, time * rows + state, self.phone_loop.width())
    }

    #[inline(always)]
    pub fn boundary(&self, time: usize) -> f64 {
        self.row(time, self.phone_loop.states_per_phone())[0]
    }

    /// The best phone to enter at a boundary.
    fn phone_after(&self, time: usize) -> usize {
        let entering = self.row(time, 0).iter().zip(&self.entry);
        first_best(entering.map(|(rest, entry)| rest + entry).enumerate())
    }

    /// The best time to leave a phone that is entered at `start`.
    fn end_of(&self, phone: usize, start: usize) -> usize {
        let (mut time, mut state) = (start, 0);
        while state < self.phone_loop.states_per_phone() {
            time += 1;
            let moves = self.phone_loop.moves.iter();
            state = first_best(moves.filter(|step| step.from == state).map(|step| {
                let rest = self.row(time, step.to)[phone];
                (step.to, step.log_weights[phone] + rest)
            }));
        }
        time
    }
}

/// The choice with the highest score.
fn first_best(scored: impl Iterator<Item = (usize, f64)>) -> usize {
    let best = scored.min_by(|(_, a), (_, b)| b.total_cmp(a));
    best.map_or(0, |(choice, _)| choice)
}
