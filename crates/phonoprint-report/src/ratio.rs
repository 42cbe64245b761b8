//! A likelihood ratio in numbers and in words.

/// A ratio under this, or its inverse, supports neither proposition.
pub(crate) const NO_SUPPORT: f64 = 2.0;
/// The verbal scale: each strength, after the ratio at which it starts.
pub(crate) const SCALE: [(f64, &str); 6] = [
    (NO_SUPPORT, "weak"),
    (10.0, "moderate"),
    (100.0, "moderately strong"),
    (1e3, "strong"),
    (1e4, "very strong"),
    (1e6, "extremely strong"),
];

/// A natural-log ratio on a verbal scale whose steps are powers of ten.
pub fn in_words(llr: f64) -> String {
    let size = llr.abs().exp();
    match SCALE.into_iter().rfind(|&(from, _)| size >= from) {
        None => "no support for either proposition".into(),
        Some((_, strength)) if llr > 0.0 => format!("{strength} support for the same speaker"),
        Some((_, strength)) => format!("{strength} support for a different speaker"),
    }
}

/// A natural-log ratio as the ratio itself, to about two digits, such as `35` or `1/12`.
pub fn in_numbers(llr: f64) -> String {
    let size = llr.abs().exp();
    let digits = if size < 9.95 {
        format!("{size:.1}")
    } else {
        format!("{size:.0}")
    };
    if llr < 0.0 && digits != "1.0" {
        format!("1/{digits}")
    } else {
        digits
    }
}

/// An interval's ends as ratios. An end that cannot be tested is given as the limit that it passes.
pub fn interval_in_words(interval: [f64; 2], bounds: [f64; 2]) -> String {
    let [low, high] = interval.map(|llr| in_numbers(llr.clamp(bounds[0], bounds[1])));
    match [
        low != in_numbers(interval[0]),
        high != in_numbers(interval[1]),
    ] {
        [false, false] if low == high => format!("about {low} at both ends"),
        [_, true] if low == high && interval[1] > bounds[1] => {
            format!("all of it is at or above {high}, which is the most that can be tested")
        }
        _ if low == high => {
            format!("all of it is at or below {low}, which is the least that can be tested")
        }
        [false, false] => format!("{low} to {high}"),
        [false, true] => format!("{low} to {high}, which is the most that can be tested"),
        [true, false] => format!("{low}, which is the least that can be tested, to {high}"),
        [true, true] => format!("{low} to {high}, which is all that can be tested"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_end_past_a_limit_is_no_number() {
        let [interval, bounds] = [[4.0, 220.0], [0.05, 36.0]].map(|ends| ends.map(f64::ln));
        assert_eq!(
            interval_in_words(interval, bounds),
            "4.0 to 36, which is the most that can be tested"
        );
    }

    #[test]
    fn an_interval_at_one_limit_is_not_given_as_a_range() {
        let words = |ends: [f64; 2]| interval_in_words(ends.map(f64::ln), [0.1, 66.0].map(f64::ln));
        assert!(words([66.0, 900.0]).starts_with("all of it is at or above 66,"));
        assert!(words([80.0, 900.0]).starts_with("all of it is at or above 66,"));
        assert!(words([0.001, 0.01]).starts_with("all of it is at or below 1/10,"));
        assert_eq!(words([20.1, 20.2]), "about 20 at both ends");
    }

    #[test]
    fn words_and_numbers_follow_the_size_and_direction() {
        assert_eq!(in_words(1.9_f64.ln()), "no support for either proposition");
        assert_eq!(
            in_words(35.0_f64.ln()),
            "moderate support for the same speaker"
        );
        assert_eq!(
            in_words(-(3.0_f64.ln())),
            "weak support for a different speaker"
        );
        assert_eq!(
            [35.2, 0.4, 0.99].map(|ratio| in_numbers(f64::ln(ratio))),
            ["35", "1/2.5", "1.0"]
        );
    }
}
