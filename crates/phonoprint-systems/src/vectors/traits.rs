//! A score over traits, split by phone.

use acoustic_models::Traits;
use phonoprint_extract::View;

use crate::{Result, Term, Trials};

/// A term for each phone of the one trial in `trial`. Its rates are its shares of the speech.
pub(super) fn terms(
    view: &View,
    model: &Traits,
    trial: &Trials,
    contributions: &[f64],
) -> Result<Vec<Term>> {
    let phones = model.phones();
    let frames = |sides: &[usize]| -> Result<Vec<f32>> {
        let mut frames = vec![0.0; model.shares().len()];
        for &side in sides {
            for (sum, own) in frames
                .iter_mut()
                .zip(&trial.sides[side].traits(view)?.frames)
            {
                *sum += own;
            }
        }
        Ok(frames)
    };
    let speaker = frames(&trial.models[0].enrolment)?;
    let test = frames(&trial.models[0].tests)?;
    let terms = phones.iter().enumerate().map(|(index, phone)| {
        let part =
            |length: usize| index * length / phones.len()..(index + 1) * length / phones.len();
        let share = |states: &[f32]| {
            f64::from(states[part(states.len())].iter().sum::<f32>() / states.iter().sum::<f32>())
        };
        Term {
            view: view.clone(),
            ngram: vec![phone.clone()],
            contribution: contributions[part(contributions.len())].iter().sum(),
            test: share(&test),
            speaker: share(&speaker),
            background: share(model.shares()),
        }
    });
    Ok(terms.collect())
}
