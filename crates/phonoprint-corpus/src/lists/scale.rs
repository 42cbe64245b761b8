//! The scale on which a file gives likelihood ratios.

use std::f64::consts::{LN_2, LN_10};
use std::str::FromStr;

use super::trials::LabelledScores;
use crate::error::quote;
use crate::table::column_name;
use crate::{Argument, Error, Result};

/// How likelihood ratios are written. It is parsed from `ln`, `log10`, `log2` or `ratio`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RatioScale {
    /// As natural logarithms.
    NaturalLog,
    /// As logarithms to base 10.
    Log10,
    /// As logarithms to base 2.
    Log2,
    /// As the ratios themselves.
    Plain,
}

const STATE_THE_SCALE: &str =
    "state the scale: `ratio` for plain ratios, or `ln`, `log10` or `log2` for logarithms";

impl FromStr for RatioScale {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "ln" => Ok(Self::NaturalLog),
            "log10" => Ok(Self::Log10),
            "log2" => Ok(Self::Log2),
            "ratio" => Ok(Self::Plain),
            _ => Err(Error::new(
                format!("{} is not a scale", quote(name)),
                "write `ln`, `log10`, `log2` or `ratio`",
            )),
        }
    }
}

impl RatioScale {
    /// The scale that a heading names, if it is a heading of likelihood ratios.
    pub(super) fn of_heading(heading: &str) -> Option<Self> {
        let name = column_name(heading);
        let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
        let is_abbreviated = name.starts_with("lr") || name.ends_with("lr") || has(&["llr"]);
        // `ratio` is also part of `duration` and `calibration`.
        let is_spelt_out = has(&["ratio", "bayesfactor"]) && !has(&["ration"]);
        if !is_abbreviated && !is_spelt_out {
            None
        } else if has(&["log10", "base10", "llr10", "lglr"]) {
            Some(Self::Log10)
        } else if has(&["log2", "base2", "bits"]) {
            Some(Self::Log2)
        } else if has(&["log", "ln", "llr"]) {
            Some(Self::NaturalLog)
        } else {
            Some(Self::Plain)
        }
    }
}

impl LabelledScores {
    /// The scale of scores that are known to be likelihood ratios, or an error if it is in doubt.
    ///
    /// It is the one that their heading names. Without such a heading they are natural logarithms,
    /// provided that some are negative, as logarithms are for most non-targets.
    pub fn ratio_scale(&self) -> Result<RatioScale> {
        let heading = self.heading.as_deref().unwrap_or_default();
        let has_negative = self.scores.iter().any(|&score| score < 0.0);
        let has_positive = self.scores.iter().any(|&score| score > 0.0);
        let cause = match RatioScale::of_heading(heading) {
            Some(RatioScale::Plain) if has_negative => format!(
                "the heading {} names plain ratios, but some scores are negative",
                quote(heading)
            ),
            Some(named) => return Ok(named),
            None if has_negative || !has_positive => return Ok(RatioScale::NaturalLog),
            None => "no score is negative, so the scores may not be logarithms".to_owned(),
        };
        Err(Error::new(cause, STATE_THE_SCALE).cured_by(Argument::Scale))
    }

    /// Turns likelihood ratios on this scale into natural logarithms.
    pub fn take_natural_logs(&mut self, scale: RatioScale) -> Result<()> {
        for (trial, score) in (1_u64..).zip(&mut self.scores) {
            let log = match scale {
                RatioScale::NaturalLog => *score,
                RatioScale::Log10 => *score * LN_10,
                RatioScale::Log2 => *score * LN_2,
                RatioScale::Plain => score.ln(),
            };
            if !log.is_finite() {
                let cause =
                    format!("trial {trial} has the ratio {score}, with no finite logarithm");
                let remedy =
                    "write ratios with enough digits to be above 0, or write their logarithms";
                return Err(Error::new(cause, remedy));
            }
            *score = log;
        }
        Ok(())
    }
}
