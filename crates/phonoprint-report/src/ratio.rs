//! A likelihood ratio in numbers and in words.

/// A ratio under this, or its inverse, supports neither proposition.
const NO_SUPPORT: f64 = 2.0;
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

#[cfg(test)]
mod tests {
    use super::*;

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
