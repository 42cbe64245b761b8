//! What `allosaurus --timestamp` writes: `start duration phone`. The file is one utterance.

use super::fit::{Fit, is_fraction};
use super::labels::Labeller;
use super::token::Utterance;
use crate::error::{Place, quote};
use crate::input::filled_lines;
use crate::number::parse_seconds;
use crate::{Error, Result};

struct Record<'a> {
    start: f64,
    duration: f64,
    phone: &'a str,
}

/// The second number is a duration if it is always the same, or mostly less than the first.
pub(super) fn recognise(text: &str) -> Fit {
    let mut records = Vec::new();
    for (_, line) in filled_lines(text) {
        match Record::split(line) {
            Ok(record) if line.split_whitespace().take(2).any(is_fraction) => records.push(record),
            _ => return Fit::No,
        }
    }
    let shorter = records.iter().filter(|own| own.duration < own.start);
    let is_constant = records.len() > 1
        && records
            .iter()
            .all(|own| own.duration == records[0].duration);
    let is_in_order = records.is_sorted_by(|one, next| one.start <= next.start);
    Fit::when(is_in_order && (is_constant || shorter.count() * 2 > records.len()))
}

pub(super) fn read(text: &str, labeller: &mut Labeller<'_>) -> Result<Vec<Utterance>> {
    let mut utterance = None;
    for (line, text) in filled_lines(text) {
        let Record {
            start,
            duration,
            phone,
        } = Record::split(text).at_line(line)?;
        let tokens = &mut utterance
            .get_or_insert(Utterance::starting(line, None))
            .tokens;
        labeller
            .push(tokens, phone, Some(start), Some(start + duration))
            .at_line(line)?;
    }
    Ok(Vec::from_iter(utterance))
}

impl<'a> Record<'a> {
    fn split(line: &'a str) -> Result<Self> {
        let [start, duration, phone] = Vec::from_iter(line.split_whitespace().take(4))[..] else {
            let cause = format!("{} is not a line of allosaurus", quote(line));
            return Err(Error::new(cause, "write `start duration phone`"));
        };
        let (start, duration) = (parse_seconds(start)?, parse_seconds(duration)?);
        Ok(Self {
            start,
            duration,
            phone,
        })
    }
}
