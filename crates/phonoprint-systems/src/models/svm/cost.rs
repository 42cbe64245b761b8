//! The solver's cost, scaled so that one `c` suits every scaling of the vectors.

use phonoprint_error::{Error, Result};
use svm_linear::Params;

use crate::stored::Cost;
use crate::{Model, Trials};

/// The solver's settings for a background with this mean squared distance from its mean.
pub(super) fn params(cost: Cost, mean_squared_distance: f64) -> Result<Params> {
    if mean_squared_distance <= 0.0 {
        let problem = "the background's vectors are all the same; add sides that differ";
        return Err(Error::system(problem));
    }
    Ok(Params {
        positive_weight: cost.positive_weight,
        ..Params::new(cost.c / mean_squared_distance)
    })
}

pub(super) fn unconverged(model: &str) -> Error {
    Error::system(format!(
        "the SVM of model {model:?} did not converge; lower `c`"
    ))
}

pub(super) fn report_unconverged(trials: &Trials, model: &Model) -> Result<()> {
    if trials.must_converge {
        return Err(unconverged(&model.name));
    }
    tracing::warn!("{}", unconverged(&model.name));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unconverged_model_is_an_error_only_where_it_must_converge() {
        let model = Model {
            name: "ann".into(),
            ..Model::default()
        };
        assert!(report_unconverged(&Trials::default(), &model).is_ok());
        let trials = Trials::of_case([]);
        let message = report_unconverged(&trials, &model).unwrap_err().to_string();
        assert!(message.contains("\"ann\" did not converge"), "{message}");
    }
}
