//! Drawing a ratio towards 1 where its samples may be in a condition that was never calibrated.
//!
//! Such a condition makes two speakers alike if both samples are in it, and one speaker unlike
//! themselves if only one is. No background can say by how much, so the sizes here were set on
//! real codecs and effects that the training left out. They only ever weaken a ratio.

use crate::Likeness;

/// No ratio is given for samples that share this much.
const MOST_SHARED: f64 = 70.0;
/// What each unit that is shared takes off a positive log ratio.
const COST_OF_SHARING: f64 = 0.08;
/// A positive log ratio is at most this many times ln([`MOST_SHARED`] / shared).
const CEILING: f64 = 2.7;
/// A sample may be this unusual, as a share of what fits, before it raises any doubt.
const USUAL_MISFIT: f64 = 0.35;
/// What two samples are taken to share, beyond what is seen, if both only just fit.
const SHARED_BY_MISFITS: f64 = 40.0;
/// Samples in one simulated condition may share its settings, which those of the background do not.
/// They are taken to share this much for each measure.
const SHARED_SETTINGS: f64 = 0.1;
/// Doubt leaves this share of a log ratio, so that candidates keep their order.
const LEAST_SHARE: f64 = 0.002;

/// How far a ratio can be trusted.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Doubt {
    shared: f64,
    has_ceiling: bool,
    /// From 0 to 1: how much of a negative log ratio goes.
    strangeness: f64,
}

impl Doubt {
    /// The doubt about two samples of so many `measures`, or `None` if they can have no ratio.
    ///
    /// It is less if both are in condition 0, the background's own. That is narrow, so a foreign
    /// condition that is taken for it is a mild one.
    pub fn of(likeness: &Likeness, measures: usize) -> Option<Self> {
        let Likeness {
            conditions,
            shared,
            misfits,
            ..
        } = *likeness;
        if shared > MOST_SHARED || misfits[1] > 1.0 {
            return None;
        }
        let [both_strange, strangeness] =
            misfits.map(|misfit| (misfit - USUAL_MISFIT).max(0.0) / (1.0 - USUAL_MISFIT));
        let are_plain = conditions == [0, 0];
        let mut shared = shared.max(0.0);
        if conditions[0] == conditions[1] {
            shared += SHARED_SETTINGS * measures as f64 + SHARED_BY_MISFITS * both_strange;
        }
        Some(Self {
            shared: if are_plain { shared / 2.0 } else { shared },
            has_ceiling: !are_plain,
            strangeness,
        })
    }

    /// The log ratio that is left. It has the same sign, is no further from 0, and rises with `llr`.
    pub fn apply(self, llr: f64) -> f64 {
        if llr < 0.0 {
            return llr * (1.0 - self.strangeness).max(LEAST_SHARE);
        }
        let mut left = llr - COST_OF_SHARING * self.shared;
        if self.has_ceiling {
            left = left.min(CEILING * (MOST_SHARED / self.shared).ln());
        }
        (left.max(0.0) + LEAST_SHARE * llr).min(llr)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn doubt(shared: f64, misfit: f64) -> Option<Doubt> {
        let likeness = Likeness {
            conditions: [1, 2],
            own_conditions: [1, 2],
            shared,
            misfits: [0.0, misfit],
        };
        Doubt::of(&likeness, 68)
    }

    #[test]
    fn doubt_only_weakens_and_keeps_the_order() {
        for (shared, misfit) in [(0.0, 0.0), (-5.0, 0.5), (30.0, 0.9), (69.0, 1.0)] {
            let doubt = doubt(shared, misfit).unwrap();
            let ratios = [-9.0, -0.5, 0.0, 0.5, 4.0, 20.0];
            let left = ratios.map(|llr| doubt.apply(llr));
            assert!(left.is_sorted_by(|a, b| a < b), "{left:?}");
            assert!(
                ratios
                    .iter()
                    .zip(left)
                    .all(|(llr, left)| left.abs() <= llr.abs() && left * llr >= 0.0)
            );
        }
        assert_eq!(
            [-3.0, 7.0].map(|llr| doubt(0.0, 0.2).unwrap().apply(llr)),
            [-3.0, 7.0]
        );
        assert!(doubt(35.0, 0.0).unwrap().apply(20.0) < 10.0_f64.ln());
        assert_eq!((doubt(71.0, 0.0), doubt(0.0, 1.1)), (None, None));
    }
}
