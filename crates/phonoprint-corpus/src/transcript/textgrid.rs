//! Praat TextGrids. The long and short forms hold the same numbers and strings in the same order;
//! the long one only adds remarks between them.

use super::format::openings;
use super::{Labeller, Utterance};
use crate::error::{quote, quote_all};
use crate::table::{closing_quote, parse_number};
use crate::{Argument, Error, Result};

pub(crate) struct Interval {
    line: usize,
    pub start: f64,
    pub end: f64,
    text: String,
}

struct Tier {
    name: String,
    is_points: bool,
    intervals: Vec<Interval>,
}

pub(crate) fn recognise(text: &str) -> bool {
    openings(text)
        .filter_map(|text| text.lines().next())
        .any(|line| line.contains("\"ooTextFile") || line.starts_with("\"Praat chronological"))
}

/// A tier of single labels is one utterance. In a tier of phrases each interval is one.
pub(super) fn read(text: &str, labeller: &mut Labeller<'_>) -> Result<Vec<Utterance>> {
    let intervals = labelled_intervals(text, labeller.options.tier.as_deref())?;
    let phrases = intervals
        .iter()
        .filter(|interval| interval.text.trim().contains(char::is_whitespace))
        .count();
    let per_utterance = if phrases * 4 > intervals.len() {
        1
    } else {
        intervals.len().max(1)
    };
    let utterance = |intervals: &[Interval]| {
        let mut tokens = Vec::new();
        for Interval {
            line,
            start,
            end,
            text,
        } in intervals
        {
            labeller
                .push(&mut tokens, text, Some(*start), Some(*end))
                .map_err(|error| error.at_line(*line))?;
        }
        Ok(Utterance {
            key: None,
            channel: None,
            line: intervals[0].line,
            tokens,
        })
    };
    intervals.chunks(per_utterance).map(utterance).collect()
}

/// The intervals of a tier that have text. A point is an interval of no length.
pub(crate) fn labelled_intervals(text: &str, tier: Option<&str>) -> Result<Vec<Interval>> {
    let mut tiers = Values {
        rest: text,
        line: 1,
    }
    .tiers()?;
    let chosen = choose(&tiers, tier)?;
    Ok(tiers.swap_remove(chosen).intervals)
}

/// The one tier that a name matches exactly, or else in any case, or else as `speaker - name`.
fn choose(tiers: &[Tier], wanted: Option<&str>) -> Result<usize> {
    let matching = |test: &dyn Fn(&Tier) -> bool| {
        Some(
            (0..tiers.len())
                .filter(|&index| test(&tiers[index]))
                .collect::<Vec<_>>(),
        )
        .filter(|found| !found.is_empty())
    };
    let found = match wanted {
        None => matching(&|tier| !tier.is_points).or_else(|| matching(&|_| true)),
        Some(wanted) => {
            let lower = wanted.to_lowercase();
            matching(&|tier| tier.name == wanted)
                .or_else(|| matching(&|tier| tier.name.trim().to_lowercase() == lower))
                .or_else(|| {
                    matching(&|tier| tier.name.to_lowercase().ends_with(&format!(" - {lower}")))
                })
        }
    };
    let cause = match (found.as_deref(), wanted) {
        (Some(&[only]), _) => return Ok(only),
        _ if tiers.is_empty() => {
            return Err(Error::new(
                "the TextGrid has no tiers",
                "annotate it, or give another file",
            ));
        }
        (_, None) => "the TextGrid has several tiers".to_owned(),
        (None, Some(wanted)) => format!("the TextGrid has no tier {}", quote(wanted)),
        (Some(_), Some(wanted)) => format!("several tiers match {}", quote(wanted)),
    };
    let names = quote_all(tiers.iter().map(|tier| &tier.name));
    Err(Error::new(cause, format!("choose a tier by its name: {names}")).cured_by(Argument::Tier))
}

enum Value {
    Number(f64),
    Text(String),
    End,
}

struct Values<'a> {
    rest: &'a str,
    line: usize,
}

impl Values<'_> {
    fn tiers(mut self) -> Result<Vec<Tier>> {
        if !self.text()?.starts_with("ooTextFile") || self.text()? != "TextGrid" {
            return Err(Error::new(
                "this Praat file is not a TextGrid in long or short text form",
                "in Praat, select the TextGrid and use Save as text file",
            ));
        }
        self.span()?;
        let mut tiers = Vec::new();
        if !self.rest.contains("<absent>") || self.rest.contains("<exists>") {
            for _ in 0..self.count()? {
                tiers.push(self.tier()?);
            }
        }
        match self.next()? {
            Value::End => Ok(tiers),
            _ => Err(self.damaged("the end of the file, as its stated sizes are used up")),
        }
    }

    fn tier(&mut self) -> Result<Tier> {
        let is_points = match self.text()?.as_str() {
            "IntervalTier" => false,
            "TextTier" => true,
            _ => return Err(self.damaged("`IntervalTier` or `TextTier`")),
        };
        let name = self.text()?;
        self.span()?;
        let mut intervals = Vec::new();
        for _ in 0..self.count()? {
            let (start, end) = if is_points {
                self.number().map(|time| (time, time))?
            } else {
                self.span()?
            };
            let text = self.text()?;
            if !text.trim().is_empty() {
                intervals.push(Interval {
                    line: self.line,
                    start,
                    end,
                    text,
                });
            }
        }
        Ok(Tier {
            name,
            is_points,
            intervals,
        })
    }

    fn span(&mut self) -> Result<(f64, f64)> {
        let (start, end) = (self.number()?, self.number()?);
        if end < start {
            Err(self.damaged("an end after the start"))
        } else {
            Ok((start, end))
        }
    }

    fn count(&mut self) -> Result<u64> {
        let count = self.number()?;
        if count >= 0.0 && count.fract() == 0.0 {
            Ok(count as u64)
        } else {
            Err(self.damaged("a size"))
        }
    }

    fn number(&mut self) -> Result<f64> {
        match self.next()? {
            Value::Number(number) => Ok(number),
            _ => Err(self.damaged("a number")),
        }
    }

    fn text(&mut self) -> Result<String> {
        match self.next()? {
            Value::Text(text) => Ok(text),
            _ => Err(self.damaged("text in quotation marks")),
        }
    }

    fn next(&mut self) -> Result<Value> {
        loop {
            self.advance(
                self.rest
                    .find(|c: char| !c.is_whitespace() && c != '=')
                    .unwrap_or(self.rest.len()),
            );
            let length = match self.rest.chars().next() {
                None => return Ok(Value::End),
                Some('"') => return self.string().map(Value::Text),
                Some('!') => self.rest.find('\n'),
                Some('[') => self.rest.find([']', '\n']),
                Some(_) => self
                    .rest
                    .find(|c: char| c.is_whitespace() || matches!(c, '=' | '"' | '[')),
            };
            let word = &self.rest[..length.unwrap_or(self.rest.len())];
            self.advance(word.len());
            if word.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '-' | '+' | '.')) {
                let number = parse_number(word).filter(|number| number.is_finite());
                return number
                    .map(Value::Number)
                    .ok_or_else(|| self.damaged("a number"));
            }
        }
    }

    fn string(&mut self) -> Result<String> {
        let inside = &self.rest[1..];
        let close =
            closing_quote(inside).ok_or_else(|| self.damaged("a closing quotation mark"))?;
        self.advance(close + 2);
        Ok(inside[..close].replace("\"\"", "\""))
    }

    fn advance(&mut self, length: usize) {
        let (passed, rest) = self.rest.split_at(length);
        self.line += passed.matches('\n').count();
        self.rest = rest;
    }

    fn damaged(&self, expected: &str) -> Error {
        Error::new(
            format!("the TextGrid is cut short or damaged: expected {expected}"),
            "save it again from Praat or the aligner",
        )
        .at_line(self.line)
    }
}
