//! Counting the tokens of lattices, strings and CTC posteriors.

mod files;
mod settings;

use std::error::Error as StdError;

use htk_lattice::Weights;
use ngram_counts::{Counter, Counts, CtcGreedy, CtcOptions, END, START, Span, Token, TokenRules};
use phonoprint_tokenizers::Posteriors;

pub use self::files::{CountOptions, count_files};
pub use self::settings::Counting;
pub(crate) use self::settings::{KEYS, PAUSE_LABELS, TokenSettings};
use crate::segment::{Body, Segment};
use crate::{Error, Form, Result, TimedToken, Utterance};

/// A fault that does not know its file yet.
type Fault = Box<dyn StdError>;

/// One place where an n-gram may have been spoken.
#[derive(Debug, Clone, PartialEq)]
pub struct Occurrence {
    /// The utterance's name.
    pub utterance: String,
    /// Its start and end in the file, in seconds, if the file has times.
    pub time: Option<(f64, f64)>,
    /// The probability that it was spoken there.
    pub posterior: f64,
}

impl TokenSettings {
    /// The n-grams of orders 1 to `order`, summed over the segments.
    pub fn count(&self, counting: &Counting, order: usize, segments: &[Segment]) -> Result<Counts> {
        let (rules, weights) = self.under(counting);
        let mut counter = Counter::new(order, &rules).map_err(Error::setup)?;
        for run in segments.chunk_by(continues) {
            self.add(&mut counter, run, &weights)
                .map_err(|fault| Error::in_file(&run[0].path, fault))?;
        }
        counter.finish().map_err(Error::setup)
    }

    /// Adds one utterance: a segment, or consecutive chunks of posteriors.
    fn add(
        &self,
        counter: &mut Counter,
        run: &[Segment],
        weights: &Weights,
    ) -> std::result::Result<(), Fault> {
        match &run[0].body {
            Body::Lattice(lattice) if self.is_one_best => {
                counter.add_best_path(lattice, weights)?
            }
            Body::Lattice(lattice) => counter.add_lattice(lattice, weights)?,
            Body::Posteriors(first) if !self.is_one_best => {
                let mut utterance = counter.begin_ctc(&first.tokens, &self.ctc_options(first))?;
                for segment in run {
                    let Body::Posteriors(chunk) = &segment.body else {
                        continue;
                    };
                    utterance.push(&chunk.log_probs)?;
                }
                utterance.finish()?;
            }
            _ => counter.add_tokens(self.string(run)?)?,
        }
        Ok(())
    }

    /// Each utterance's 1-best after clean-up, with times in its file.
    pub fn strings(&self, segments: &[Segment]) -> Result<Vec<Utterance>> {
        let mut utterances = Vec::new();
        for run in segments.chunk_by(continues) {
            let cleaned = self
                .string(run)
                .and_then(|tokens| Ok(self.rules.apply(tokens)?));
            for tokens in cleaned.map_err(|fault| Error::in_file(&run[0].path, fault))? {
                let timed = |token: Token| TimedToken {
                    label: token.label.into(),
                    time: token.span.map(|span| (span.start, span.end)),
                };
                utterances.push(Utterance {
                    id: run[0].pairing.clone(),
                    tokens: tokens.into_iter().map(timed).collect(),
                });
            }
        }
        Ok(utterances)
    }

    /// Where each n-gram occurs. In CTC posteriors, only those on the best path are placed.
    pub fn occurrences(
        &self,
        form: &Form,
        segments: &[Segment],
        ngrams: &[&[String]],
    ) -> Result<Vec<Vec<Occurrence>>> {
        let mut found = vec![Vec::new(); ngrams.len()];
        let Form::Counts(counting) = form else {
            return Ok(found);
        };
        let (rules, weights) = self.under(counting);
        let ngrams: Vec<Vec<String>> = ngrams.iter().map(|ngram| ngram.to_vec()).collect();
        for run in segments.chunk_by(continues) {
            let place = || -> std::result::Result<_, Fault> {
                Ok(match &run[0].body {
                    Body::Lattice(lattice) if !self.is_one_best => (
                        ngram_counts::lattice_occurrences(lattice, &weights, &rules, &ngrams)?,
                        run[0].offset,
                    ),
                    _ => (
                        ngram_counts::token_occurrences(self.string(run)?, &rules, &ngrams)?,
                        0.0,
                    ),
                })
            };
            let (places, offset) = place().map_err(|fault| Error::in_file(&run[0].path, fault))?;
            for place in places {
                let time = place
                    .span
                    .map(|span| (span.start + offset, span.end + offset));
                let own: &mut Vec<Occurrence> = &mut found[place.ngram];
                match own.last_mut() {
                    Some(last)
                        if time.is_none()
                            && last.time.is_none()
                            && last.utterance == run[0].name =>
                    {
                        last.posterior += place.posterior
                    }
                    _ => own.push(Occurrence {
                        utterance: run[0].name.clone(),
                        time,
                        posterior: place.posterior,
                    }),
                }
            }
        }
        Ok(found)
    }

    /// The distinct acoustic scales at which the segments' lattices are counted.
    pub fn scales(&self, segments: &[Segment]) -> Vec<f64> {
        let scale = |segment: &Segment| match &segment.body {
            Body::Lattice(lattice) => Some(self.weights.scale_for(lattice)),
            _ => None,
        };
        let mut scales: Vec<f64> = segments.iter().filter_map(scale).collect();
        scales.sort_by(f64::total_cmp);
        scales.dedup();
        scales
    }

    /// The 1-best of one body, with its own times.
    pub fn best_tokens<'a>(&self, body: &'a Body) -> std::result::Result<Vec<Token<'a>>, Fault> {
        Ok(match body {
            Body::Lattice(lattice) => lattice
                .best_path(&self.weights)?
                .words()
                .map(Token::from)
                .collect(),
            Body::Tokens(tokens) => {
                let span = |token: &phonoprint_corpus::Token| {
                    Some(Span {
                        start: token.start?,
                        end: token.end?,
                    })
                };
                tokens
                    .iter()
                    .map(|token| (&*token.label, span(token)).into())
                    .collect()
            }
            Body::Posteriors(posteriors) => {
                let mut greedy = CtcGreedy::new(&posteriors.tokens, &self.ctc_options(posteriors))?;
                greedy.push(&posteriors.log_probs)?;
                greedy.finish()
            }
            Body::Vector(_) | Body::Speech(..) => Vec::new(),
        })
    }

    /// The 1-best of one utterance, with times in its file. Each chunk is timed from its own offset, so
    /// times do not drift, and a token that runs across two chunks is one.
    fn string<'a>(&self, run: &'a [Segment]) -> std::result::Result<Vec<Token<'a>>, Fault> {
        let mut tokens: Vec<Token> = Vec::new();
        for (index, segment) in run.iter().enumerate() {
            let shift = |span: Span| Span {
                start: span.start + segment.offset,
                end: span.end + segment.offset,
            };
            let mut own = self
                .best_tokens(&segment.body)?
                .into_iter()
                .map(|token| Token {
                    span: token.span.map(shift),
                    ..token
                });
            if index > 0
                && repeats(&run[index - 1].body, &segment.body)
                && let Some((before, rest)) = tokens
                    .last_mut()
                    .and_then(|token| token.span.as_mut())
                    .zip(own.next().and_then(|token| token.span))
            {
                before.end = rest.end;
            }
            tokens.extend(own);
        }
        Ok(tokens)
    }

    fn under(&self, counting: &Counting) -> (TokenRules, Weights) {
        let rules = TokenRules {
            pause_token: counting.pause_token,
            duration_bins: counting.durations.clone(),
            ..self.rules.clone()
        };
        (
            rules,
            Weights {
                acoustic_scale: counting.acoustic_scale,
                ..self.weights
            },
        )
    }

    fn ctc_options(&self, posteriors: &Posteriors) -> CtcOptions {
        CtcOptions {
            blank: posteriors.blank,
            frame_shift: posteriors.frame_shift,
            ..self.ctc
        }
    }
}

/// Whether `next` is the chunk of posteriors that follows `previous` without a break.
fn continues(previous: &Segment, next: &Segment) -> bool {
    let (Body::Posteriors(chunk), Body::Posteriors(_)) = (&previous.body, &next.body) else {
        return false;
    };
    let end =
        previous.offset + (chunk.log_probs.len() / chunk.tokens.len()) as f64 * chunk.frame_shift;
    previous.pairing == next.pairing && (next.offset - end).abs() < 3.0 * chunk.frame_shift
}

/// Whether one chunk's best path ends on the token that the next one's starts with.
fn repeats(previous: &Body, next: &Body) -> bool {
    let (Body::Posteriors(previous), Body::Posteriors(next)) = (previous, next) else {
        return false;
    };
    let best = |frame: &[f32]| {
        (0..frame.len())
            .rev()
            .max_by(|&a, &b| frame[a].total_cmp(&frame[b]))
    };
    let last = previous
        .log_probs
        .rchunks(previous.tokens.len())
        .next()
        .and_then(best);
    last.is_some_and(|last| last != previous.blank)
        && last
            == next
                .log_probs
                .chunks(next.tokens.len())
                .next()
                .and_then(best)
}

/// How often each token occurs, without the sentence markers.
pub(crate) fn unigrams(counts: &Counts) -> impl Iterator<Item = (String, f64)> {
    let unigrams = counts
        .of_order(1)
        .map(|(ngram, count)| (ngram.to_string(), count));
    unigrams.filter(|(token, _)| token != START && token != END)
}

/// The number of tokens that are neither markers nor pauses.
pub(crate) fn spoken_tokens(counts: &Counts) -> f64 {
    let is_spoken =
        |token: &str| token != START && token != END && !token.starts_with(ngram_counts::PAUSE);
    counts
        .of_order(1)
        .filter(|(ngram, _)| ngram.tokens().all(is_spoken))
        .map(|(_, count)| count)
        .sum()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    fn chunk(offset: f64, frames: &[usize]) -> Segment {
        let certain = |&label: &usize| {
            (0..3).map(move |column| {
                if column == label {
                    0.0
                } else {
                    f32::NEG_INFINITY
                }
            })
        };
        let log_probs = frames.iter().flat_map(certain).collect();
        let posteriors = Posteriors {
            log_probs,
            tokens: ["_", "a", "b"].map(String::from).into(),
            blank: 0,
            frame_shift: 0.02,
        };
        Segment {
            path: "x".into(),
            name: "x".into(),
            pairing: "x".into(),
            offset,
            body: Body::Posteriors(Arc::new(posteriors)),
        }
    }

    #[test]
    fn a_token_that_runs_across_chunks_is_one_and_keeps_its_time() {
        let chunks = [chunk(3600.0, &[1, 1]), chunk(3600.05, &[1, 0, 2])];
        let settings = TokenSettings::default();
        let counts = settings.count(&Counting::default(), 2, &chunks).unwrap();
        assert_eq!(
            [
                counts.get(&["a"]),
                counts.get(&["a", "b"]),
                counts.get(&["<s>"])
            ],
            [1.0; 3]
        );
        let tokens = &settings.strings(&chunks).unwrap()[0].tokens;
        assert_eq!(
            tokens.iter().map(|token| &*token.label).collect::<Vec<_>>(),
            ["a", "b"]
        );
        assert!((tokens[1].time.unwrap().0 - 3600.09).abs() < 1e-9);
    }
}
