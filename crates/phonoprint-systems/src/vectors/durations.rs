//! The durations of a side's 1-best phones, and a score over them split by phone.

use acoustic_models::{Durations, PhoneDuration};
use ngram_counts::PAUSE;
use phonoprint_extract::{Side, View};

use crate::{Error, Result, Term, Trials};

/// A shorter gap between two tokens comes of rounding their times.
const LEAST_PAUSE_SECONDS: f64 = 0.015;

/// Its tokens and the gaps between them. Those at an utterance's ends are left out, since they last
/// as long as whoever cut the recording chose.
pub(super) fn of_side(side: &Side, view: &View) -> Result<Vec<PhoneDuration>> {
    let (mut all, mut has_times) = (Vec::new(), false);
    for utterance in side.tokens(view)?.iter() {
        has_times |= utterance.tokens.iter().any(|token| token.span().is_some());
        for (index, pair) in utterance.tokens.windows(2).enumerate() {
            let (Some(own), Some(next)) = (pair[0].span(), pair[1].span()) else {
                continue;
            };
            if index > 0 && own.end > own.start {
                all.push(PhoneDuration {
                    phone: pair[0].label.to_string(),
                    seconds: own.end - own.start,
                });
            }
            if next.start - own.end >= LEAST_PAUSE_SECONDS {
                all.push(PhoneDuration {
                    phone: PAUSE.into(),
                    seconds: next.start - own.end,
                });
            }
        }
    }
    if !has_times {
        return Err(Error::Side {
            side: side.id.clone(),
            problem: format!(
                "has no times in stream {:?}, so it has no durations; give audio, lattices or timed \
                 phones",
                view.stream
            ),
        });
    }
    Ok(all)
}

/// A term for each phone of the one trial in `trial`. Its rates are mean durations in seconds.
pub(super) fn terms(
    view: &View,
    model: &Durations,
    trial: &Trials,
    contributions: &[f64],
) -> Result<Vec<Term>> {
    let means = |sides: &[usize]| -> Result<Vec<f64>> {
        let each = sides.iter().map(|&side| of_side(&trial.sides[side], view));
        Ok(model.means(&each.collect::<Result<Vec<_>>>()?.concat()))
    };
    let speaker = means(&trial.models[0].enrolment)?;
    let test = means(&trial.models[0].tests)?;
    let by_phone = contributions.chunks(contributions.len() / model.phones().len());
    let terms = by_phone.enumerate().map(|(at, own)| Term {
        view: view.clone(),
        ngram: vec![model.phones()[at].clone()],
        contribution: own.iter().sum(),
        test: test[at],
        speaker: speaker[at],
        background: model.background_means()[at],
    });
    Ok(terms.collect())
}
