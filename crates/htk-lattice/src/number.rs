//! Numbers from bytes.

use crate::error::{Error, Result, excerpt};

/// The run of digits at `at`, appended to `value`, and the position after it.
#[inline(always)]
pub(crate) fn digits(bytes: &[u8], mut at: usize, mut value: u64) -> (u64, usize) {
    while let Some(digit @ 0..=9) = bytes.get(at).map(|byte| byte.wrapping_sub(b'0')) {
        value = value.wrapping_mul(10).wrapping_add(u64::from(digit));
        at += 1;
    }
    (value, at)
}

/// The plain decimal of at most 15 digits at `at`, and the position after it. Both the digits
/// and the power of ten are exact in an `f64`, so their quotient is correctly rounded.
#[inline(always)]
pub(crate) fn short_decimal(bytes: &[u8], at: usize) -> Option<(f64, usize)> {
    const POWERS: [f64; 16] = [
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
    ];
    let negative = bytes.get(at) == Some(&b'-');
    let first = at + usize::from(negative);
    let (mut value, point) = digits(bytes, first, 0);
    let (mut end, mut decimals) = (point, 0);
    if bytes.get(point) == Some(&b'.') {
        (value, end) = digits(bytes, point + 1, value);
        decimals = end - point - 1;
    }
    if !(1..=15).contains(&(point - first + decimals)) {
        return None;
    }
    let value = value as i64 as f64 / POWERS[decimals & 15];
    Some((if negative { -value } else { value }, end))
}

/// Any number, infinities included, that fills `text`.
pub(crate) fn float(text: &[u8]) -> Result<f64> {
    match short_decimal(text, 0) {
        Some((value, end)) if end == text.len() => Some(value),
        _ => str::from_utf8(text).ok().and_then(|text| text.parse().ok()),
    }
    .filter(|value| !value.is_nan())
    .ok_or_else(|| expected("a number such as -12.5", text))
}

/// A finite number that fills `text`.
pub(crate) fn finite(text: &[u8]) -> Result<f64> {
    Some(float(text)?)
        .filter(|value| value.is_finite())
        .ok_or_else(|| expected("a finite number", text))
}

/// A count or id that fills `text`.
pub(crate) fn whole(text: &[u8]) -> Result<usize> {
    let (value, end) = digits(text, 0, 0);
    match usize::try_from(value) {
        Ok(value) if end == text.len() && (1..=19).contains(&end) => Ok(value),
        _ => Err(expected("a whole number", text)),
    }
}

/// Checks a log score: minus infinity is probability 0, and anything else must leave room for sums.
pub(crate) fn log_score(score: f64) -> Result<f64> {
    if score.abs() < 1e100 || score == f64::NEG_INFINITY {
        return Ok(score);
    }
    Err(Error::malformed(format!(
        "a score comes to {score:e} as a logarithm; check the scores and their base"
    )))
}

#[cold]
pub(crate) fn expected(what: &str, found: &[u8]) -> Error {
    let found = excerpt(found);
    Error::malformed(format!(
        "expected {what} but found {found:?}; correct it or write the file again"
    ))
}
