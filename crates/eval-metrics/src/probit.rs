//! The axis of a DET plot.

/// The normal deviate z for which a standard normal variable is below z with probability `p`.
///
/// Gives −∞ at 0, +∞ at 1 and NaN outside them. Uses Acklam's rational approximations, whose
/// relative error is about 10⁻⁹.
pub fn probit(p: f64) -> f64 {
    if p > 0.5 {
        -probit(1.0 - p)
    } else if p == 0.0 {
        f64::NEG_INFINITY
    } else if p < TAIL_BELOW {
        ratio(&TAIL, (-2.0 * p.ln()).sqrt())
    } else {
        let centred = p - 0.5;
        centred * ratio(&CENTRE, centred * centred)
    }
}

/// Numerator and denominator, highest power first.
type Rational = [[f64; 6]; 2];

const TAIL_BELOW: f64 = 0.02425;

const CENTRE: Rational = [
    [
        -39.69683028665376,
        220.9460984245205,
        -275.9285104469687,
        138.357751867269,
        -30.66479806614716,
        2.506628277459239,
    ],
    [
        -54.47609879822406,
        161.5858368580409,
        -155.6989798598866,
        66.80131188771972,
        -13.28068155288572,
        1.0,
    ],
];

const TAIL: Rational = [
    [
        -0.007784894002430293,
        -0.3223964580411365,
        -2.400758277161838,
        -2.549732539343734,
        4.374664141464968,
        2.938163982698783,
    ],
    [
        0.0,
        0.007784695709041462,
        0.3224671290700398,
        2.445134137142996,
        3.754408661907416,
        1.0,
    ],
];

fn ratio(rational: &Rational, x: f64) -> f64 {
    let [numerator, denominator] =
        rational.map(|coefficients| coefficients.iter().fold(0.0, |sum, c| sum * x + c));
    numerator / denominator
}
