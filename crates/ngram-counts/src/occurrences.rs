//! Where in an utterance an n-gram's count comes from.

use htk_lattice::{Lattice, Span, Weights};

use crate::chain::Chain;
use crate::error::{Error, check_limit, check_order};
use crate::labels::Labels;
use crate::limits::MAX_HISTORIES;
use crate::token::{END_ID, NO_TOKEN, START_ID};
use crate::{Token, TokenRules};

/// How many occurrences on either side, in order of time, a hypothesis may join.
const NEIGHBOURS: usize = 4;
/// Hypotheses of one occurrence exclude each other, so they sum to at most 1, but for rounding.
const MAX_POSTERIOR: f64 = 1.0 + 1e-6;
/// Hypotheses of one occurrence share more than half of the shorter one, and not by rounding.
const MIN_OVERLAP: f64 = 0.5 + 1e-9;

/// One place where an n-gram may have been spoken.
///
/// Hypotheses that overlap by more than half of the shorter are merged, as long as their
/// probabilities sum to at most 1. An n-gram's posteriors sum to its expected count.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Occurrence {
    /// The n-gram's place in the list that was asked for.
    pub ngram: usize,
    /// The times of the likeliest hypothesis. All those without times form one occurrence.
    pub span: Option<Span>,
    /// The summed probability of the hypotheses.
    pub posterior: f64,
}

/// The occurrences of `ngrams`, given as they are counted, sorted by n-gram and then by time.
pub fn lattice_occurrences(
    lattice: &Lattice,
    weights: &Weights,
    rules: &TokenRules,
    ngrams: &[Vec<impl AsRef<str>>],
) -> Result<Vec<Occurrence>, Error> {
    let mut labels = Labels::new(rules)?;
    let chain = Chain::of_lattice(lattice, weights, &mut labels, true)?;
    find_all(&chain, &labels, ngrams)
}

/// The same in a string, such as a transcript or a lattice's best path.
pub fn token_occurrences<'a>(
    tokens: impl IntoIterator<Item = impl Into<Token<'a>>>,
    rules: &TokenRules,
    ngrams: &[Vec<impl AsRef<str>>],
) -> Result<Vec<Occurrence>, Error> {
    let mut labels = Labels::new(rules)?;
    let chain = Chain::of_tokens(tokens, &mut labels, true)?;
    find_all(&chain, &labels, ngrams)
}

fn find_all(
    chain: &Chain,
    labels: &Labels,
    ngrams: &[Vec<impl AsRef<str>>],
) -> Result<Vec<Occurrence>, Error> {
    let mut occurrences = Vec::new();
    for (index, ngram) in ngrams.iter().enumerate() {
        check_order(ngram.len())?;
        let ids: Option<Vec<u32>> = ngram
            .iter()
            .map(|token| labels.tokens.get(token.as_ref()))
            .collect();
        if let Some(ids) = ids {
            let mut search = Search {
                index,
                ngram: &ids,
                hits: Vec::new(),
            };
            search.run(chain)?;
            occurrences.extend(merge_overlaps(search.hits));
        }
    }
    Ok(occurrences)
}

struct Search<'a> {
    index: usize,
    ngram: &'a [u32],
    hits: Vec<Occurrence>,
}

/// Paths that have just emitted the first `matched` tokens of the n-gram, from `start` on.
/// With none matched, that is every path.
#[derive(Clone, Copy)]
struct Partial {
    matched: usize,
    start: Option<f64>,
    probability: f64,
}

impl Search<'_> {
    fn run(&mut self, chain: &Chain) -> Result<(), Error> {
        let instant = |time: f64| Span {
            start: time,
            end: time,
        };
        let start_of = |span: Option<Span>| span.map(|span| instant(span.start));
        let end_of = |span: Option<Span>| span.map(|span| instant(span.end));
        let mut arriving = vec![Vec::new(); chain.node_count()];
        arriving[0].push(Partial {
            matched: 0,
            start: None,
            probability: 1.0,
        });
        self.emit(&mut arriving[0], START_ID, start_of(chain.extent));
        let (mut partials, mut moving, mut alive) = (Vec::new(), Vec::new(), arriving[0].len());
        for node in 0..chain.node_count() {
            partials = std::mem::take(&mut arriving[node]);
            alive -= partials.len();
            partials.sort_by_key(|partial| (partial.matched, partial.start.map(f64::to_bits)));
            partials.dedup_by(|later, first| {
                let same = (later.matched, later.start) == (first.matched, first.start);
                first.probability += if same { later.probability } else { 0.0 };
                same
            });
            for index in chain.leaving(node) {
                let (step, span) = (chain.steps[index], chain.spans[index]);
                moving.extend(partials.iter().map(|&partial| Partial {
                    probability: partial.probability * step.probability,
                    ..partial
                }));
                match step.token {
                    NO_TOKEN => {}
                    END_ID => {
                        self.emit(&mut moving, END_ID, start_of(span));
                        moving.retain(|partial| partial.matched == 0);
                        self.emit(&mut moving, START_ID, end_of(span));
                    }
                    token => self.emit(&mut moving, token, span),
                }
                alive += moving.len();
                arriving[step.target as usize].append(&mut moving);
                check_limit(
                    alive + self.hits.len(),
                    MAX_HISTORIES,
                    "hypotheses of one n-gram",
                )?;
            }
        }
        self.emit(&mut partials, END_ID, end_of(chain.extent));
        Ok(())
    }

    /// Advances the partial matches that `token` continues, drops the rest and records whole ones.
    fn emit(&mut self, partials: &mut Vec<Partial>, token: u32, span: Option<Span>) {
        let every_path = partials
            .first()
            .copied()
            .filter(|partial| partial.matched == 0);
        partials.retain_mut(|partial| {
            if self.ngram[partial.matched] != token || partial.probability == 0.0 {
                return false;
            }
            if partial.matched == 0 {
                partial.start = span.map(|span| span.start);
            }
            partial.matched += 1;
            if partial.matched == self.ngram.len() {
                let span = partial.start.zip(span).map(|(start, span)| Span {
                    start,
                    end: span.end,
                });
                self.hits.push(Occurrence {
                    ngram: self.index,
                    span,
                    posterior: partial.probability,
                });
            }
            partial.matched < self.ngram.len()
        });
        partials.splice(0..0, every_path);
    }
}

fn merge_overlaps(mut hits: Vec<Occurrence>) -> Vec<Occurrence> {
    let times = |hit: &Occurrence| {
        hit.span
            .map_or([f64::INFINITY; 2], |span| [span.start, span.end])
    };
    let by_time = |a: &Occurrence, b: &Occurrence| {
        let (a, b) = (times(a), times(b));
        a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1]))
    };
    hits.sort_by(by_time);
    let same_times = hits.chunk_by(|a, b| a.span == b.span);
    let mut hits: Vec<Occurrence> = same_times
        .map(|same| Occurrence {
            posterior: same.iter().map(|hit| hit.posterior).sum(),
            ..same[0]
        })
        .collect();

    // The likeliest hypotheses found the occurrences; each of the rest joins the nearest that fits.
    let mut by_posterior: Vec<usize> = (0..hits.len()).collect();
    by_posterior.sort_by(|&a, &b| hits[b].posterior.total_cmp(&hits[a].posterior));
    let mut founders = std::collections::BTreeSet::new();
    for index in by_posterior {
        let hit = hits[index];
        let near = founders
            .range(..index)
            .rev()
            .take(NEIGHBOURS)
            .chain(founders.range(index..).take(NEIGHBOURS));
        let fitting =
            near.filter(|&&other: &&usize| hits[other].posterior + hit.posterior <= MAX_POSTERIOR);
        let shares =
            fitting.filter_map(|&other| Some((other, overlap(hit.span?, hits[other].span?))));
        match shares
            .filter(|&(_, share)| share > MIN_OVERLAP)
            .max_by(|(_, a), (_, b)| a.total_cmp(b))
        {
            Some((founder, _)) => hits[founder].posterior += hit.posterior,
            None => _ = founders.insert(index),
        }
    }
    founders.into_iter().map(|index| hits[index]).collect()
}

/// The share of the shorter span that lies within the other; NaN or below 0 if it has no length.
fn overlap(a: Span, b: Span) -> f64 {
    (a.end.min(b.end) - a.start.max(b.start)) / (a.end - a.start).min(b.end - b.start).max(0.0)
}
