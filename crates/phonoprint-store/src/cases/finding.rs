//! The condition and the length that a store found a sample to have.

use std::fmt;

use phonoprint_error::Result;
use phonoprint_extract::{ABOVE_NOISE, BANDWIDTH, Needs, Side, View};
use phonoprint_report::printable;
use score_fusion::Measures;
use serde::{Deserialize, Serialize};

/// What a store measured of the known or the questioned speech: its length, and how it was recorded or typed.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The store's conditions that its sides are nearest to: a style of typing, or a condition that the config
    /// names. Built-in conditions of audio are never named, since measures cannot tell how a recording was made.
    pub conditions: Vec<String>,
    /// Measures of how it was recorded or typed, as means over its sides. Lattices and vectors have none.
    pub measures: Vec<Measure>,
    /// How much of it there is, unless it is vectors.
    pub length: Option<Amount>,
    /// How many pieces it was rated in: one for each side, and more for a side that is longer than
    /// the calibration's.
    pub pieces: usize,
}

/// One measure of a sample that has a plain meaning.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Measure {
    /// What is measured.
    pub name: String,
    /// The sample's value.
    pub value: f64,
    /// In what.
    pub unit: String,
}

/// An amount of speech.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Amount {
    /// How many.
    pub value: f64,
    /// Of what, such as `seconds` or `words`.
    pub unit: String,
}

impl Amount {
    /// Of a side: as its `measuring` views have it, or else in the first view of speech that it `needs`.
    pub(crate) fn of_side(side: &Side, measuring: &[View], needs: &Needs) -> Result<Option<Self>> {
        for view in measuring {
            let unit = if view.measures_signal() {
                "seconds"
            } else {
                "words"
            };
            if let value @ f64::MIN_POSITIVE.. = side.get::<Measures>(view)?.amount {
                return Ok(Some(Self {
                    value,
                    unit: unit.into(),
                }));
            }
        }
        let measured = needs.views().find(|view| view.measures_speech());
        Ok(measured.map(|view| Self::of(side.speech(view), view)))
    }

    /// Of `speech` in a view, as a side counts it.
    pub(crate) fn of(speech: f64, view: &View) -> Self {
        let (value, unit) = view.in_units(speech).unwrap_or((speech, ""));
        Self {
            value,
            unit: unit.into(),
        }
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let digits = if self.value < 100.0 { 10.0 } else { 1.0 };
        write!(
            f,
            "{} {}",
            (self.value * digits).round() / digits,
            self.unit
        )
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.length, self.pieces) {
            (None, _) => write!(f, "length not measured")?,
            (Some(length), 1) => write!(f, "{length}, covered")?,
            (Some(length), pieces) => write!(f, "{length} in {pieces} pieces, covered")?,
        }
        let value = |name| {
            self.measures
                .iter()
                .find(|own| own.name == name)
                .map(|own| own.value)
        };
        if let (Some(hertz), Some(decibels)) = (value(BANDWIDTH), value(ABOVE_NOISE)) {
            write!(
                f,
                "; band to about {hertz:.0} Hz, speech {decibels:.0} dB above noise"
            )?;
        }
        match (&self.conditions[..], &self.measures[..]) {
            ([], []) => write!(f, "; condition not measured"),
            ([], _) => Ok(()),
            (names, _) => write!(
                f,
                "; condition {}, covered",
                printable(&names.join(" and "))
            ),
        }
    }
}
