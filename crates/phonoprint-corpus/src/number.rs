//! Numbers and times as people and spreadsheets write them.

use crate::error::quote;
use crate::{Error, Result};

/// A number with a decimal point or comma. NaN and infinity are numbers here.
pub(crate) fn parse_number(text: &str) -> Option<f64> {
    match text.parse() {
        Ok(number) => Some(number),
        Err(_) if text.contains([',', '−']) => {
            text.replace(',', ".").replace('−', "-").parse().ok()
        }
        Err(_) => None,
    }
}

/// A time in seconds, also as `m:ss.s` or `h:mm:ss.s`.
pub(crate) fn parse_seconds(text: &str) -> Result<f64> {
    // Leaves room for HTK's units of 100 ns, while sums of times stay finite.
    const LATEST: f64 = 1e18;
    let mut seconds = 0.0;
    for part in text.splitn(3, ':') {
        match parse_number(part) {
            Some(value) if value >= 0.0 && seconds * 60.0 + value < LATEST => {
                seconds = seconds * 60.0 + value
            }
            _ => {
                let remedy = "write seconds from the start, such as 12.5";
                return Err(Error::new(format!("{} is not a time", quote(text)), remedy));
            }
        }
    }
    Ok(seconds)
}
