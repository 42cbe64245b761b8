//! A CTC model's output, made elsewhere.

use std::sync::Arc;

use phonoprint_corpus::read_npy;
use phonoprint_tokenizers::Posteriors;

use super::open_file::OpenFile;
use crate::reading::segment::{Body, Segment};
use crate::{Error, Result};

/// How far from 1 a frame of probabilities may sum, as after rounding to half precision.
const SUM_TOLERANCE: f32 = 0.02;

/// `model` has the labels and the frame shift.
pub(super) fn read(file: OpenFile, model: &Posteriors) -> Result<Vec<Segment>> {
    let file = file.into_data()?;
    let mut array = read_npy(&file)?;
    let tokens = model.tokens.len();
    if array.columns != tokens {
        let remedy = if array.rows == tokens {
            "transpose it to frames by tokens"
        } else if array.columns == tokens + 1 {
            "if the last column is a blank that the list lacks, set `blank = \"<blank>\"`"
        } else if array.columns + 1 == tokens && model.tokens.iter().any(|own| own == "<space>") {
            "if the list has a stray line of spaces, which counts as a token, delete it"
        } else {
            "give the model's own `token_list`"
        };
        let problem = format!(
            "has {} columns for {tokens} tokens; {remedy}",
            array.columns
        );
        return Err(Error::bad_file(file.path(), problem));
    }
    let frames = || array.values.chunks(tokens);
    if let Some(frame) = frames().position(|frame| frame.iter().all(|&value| value == 0.0)) {
        let problem = format!("frame {frame} is all zeros, as a batch's padding is; cut it off");
        return Err(Error::bad_file(file.path(), problem));
    }
    // No model's logits all lie between 0 and 1.
    if array
        .values
        .iter()
        .all(|value| (0.0..=1.0 + SUM_TOLERANCE).contains(value))
    {
        let sums = frames().map(|frame| frame.iter().sum::<f32>());
        if let Some((frame, sum)) = sums
            .enumerate()
            .find(|(_, sum)| (sum - 1.0).abs() >= SUM_TOLERANCE)
        {
            let problem = format!(
                "holds probabilities, but those of frame {frame} sum to {sum}; make each frame's sum to 1"
            );
            return Err(Error::bad_file(file.path(), problem));
        }
        for value in &mut array.values {
            *value = value.ln();
        }
    }
    let posteriors = Posteriors {
        log_probs: array.values,
        ..model.clone()
    };
    Ok(vec![Segment::new(Body::Posteriors(Arc::new(posteriors)))])
}
