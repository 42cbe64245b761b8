//! Praat TextGrids. The long and short forms hold the same numbers and strings in the same order;
//! the long one only adds remarks between them.

use super::fit::{Fit, openings};
use super::labels::Labeller;
use super::phrases::read_prose_or_labels;
use super::stretch::Phrase;
use super::tiers::{Tier, choose};
use super::token::Utterance;
use crate::number::parse_number;
use crate::{Error, Result, Span};

pub(crate) fn is_textgrid(text: &str) -> bool {
    openings(text)
        .filter_map(|text| text.lines().next())
        .any(|line| line.contains("\"ooTextFile") || line.starts_with("\"Praat chronological"))
}

pub(super) fn recognise(text: &str) -> Fit {
    Fit::when(is_textgrid(text))
}

/// A tier of single labels is one utterance. In a tier of phrases each interval is one.
pub(super) fn read(text: &str, labeller: &mut Labeller<'_>) -> Result<Vec<Utterance>> {
    read_prose_or_labels(choose(tiers(text)?, labeller.take_tier())?, labeller)
}

/// Each tier with its intervals that have text. A point is an interval of no length.
pub(crate) fn tiers(text: &str) -> Result<Vec<Tier>> {
    let (rest, line) = (text, 1);
    Values { rest, line }.tiers()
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
            let cause = "this Praat file is not a TextGrid in long or short text form";
            let remedy = "in Praat, select the TextGrid and use Save as text file";
            return Err(Error::new(cause, remedy));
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
            let span = if is_points {
                self.number().map(|start| Span { start, end: start })?
            } else {
                self.span()?
            };
            let (text, line) = (self.text()?, self.line);
            if !text.trim().is_empty() {
                intervals.push(Phrase {
                    line,
                    start: Some(span.start),
                    end: Some(span.end),
                    text,
                    ..Phrase::default()
                });
            }
        }
        Ok(Tier {
            is_secondary: is_points,
            ..Tier::new(&name, intervals)
        })
    }

    fn span(&mut self) -> Result<Span> {
        let (start, end) = (self.number()?, self.number()?);
        if end < start {
            return Err(self.damaged("an end after the start"));
        }
        Ok(Span { start, end })
    }

    fn count(&mut self) -> Result<u64> {
        match self.number()? {
            count if count >= 0.0 && count.fract() == 0.0 => Ok(count as u64),
            _ => Err(self.damaged("a size")),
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
        let is_gap = |c: char| c.is_whitespace() || c == '=';
        loop {
            self.advance(self.rest.len() - self.rest.trim_start_matches(is_gap).len());
            let length = match self.rest.chars().next() {
                None => return Ok(Value::End),
                Some('"') => return self.string().map(Value::Text),
                Some('!') => self.rest.find('\n'),
                Some('[') => self.rest.find([']', '\n']),
                Some(_) => self.rest.find(|c| is_gap(c) || matches!(c, '"' | '[')),
            };
            let word = &self.rest[..length.unwrap_or(self.rest.len())];
            self.advance(word.len());
            if word.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '-' | '+' | '.')) {
                return match parse_number(word) {
                    Some(number) if number.is_finite() => Ok(Value::Number(number)),
                    _ => Err(self.damaged("a number")),
                };
            }
        }
    }

    /// Praat doubles a quotation mark inside a string, which reads as two strings that touch.
    fn string(&mut self) -> Result<String> {
        let (mut parts, mut rest) = (Vec::new(), self.rest);
        while let Some(inside) = rest.strip_prefix('"') {
            let Some((part, after)) = inside.split_once('"') else {
                return Err(self.damaged("a closing quotation mark"));
            };
            parts.push(part);
            rest = after;
        }
        self.advance(self.rest.len() - rest.len());
        Ok(parts.join("\""))
    }

    fn advance(&mut self, length: usize) {
        let (passed, rest) = self.rest.split_at(length);
        self.line += passed.matches('\n').count();
        self.rest = rest;
    }

    fn damaged(&self, expected: &str) -> Error {
        let cause = format!("the TextGrid is cut short or damaged: expected {expected}");
        Error::new(cause, "save it again from Praat or the aligner").at_line(self.line)
    }
}
