//! A CTC model's output, made elsewhere.

use std::sync::Arc;

use phonoprint_corpus::read_npy;
use phonoprint_tokenizers::Posteriors;

use super::open_file::OpenFile;
use crate::segment::{Body, Segment};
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
    if array.values.chunks(tokens).all(is_distribution) {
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

fn is_distribution(frame: &[f32]) -> bool {
    let sum: f32 = frame.iter().sum();
    frame.iter().all(|&value| value >= 0.0) && (sum - 1.0).abs() < SUM_TOLERANCE
}
