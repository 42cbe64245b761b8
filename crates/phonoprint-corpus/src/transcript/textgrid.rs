//! Praat TextGrids. The long and short forms hold the same numbers and strings in the same order;
//! the long one only adds remarks between them.

use super::labels::Labeller;
use super::text::openings;
use super::token::Utterance;
use crate::error::{Place, quote, quote_all};
use crate::number::parse_number;
use crate::{Argument, Error, Result, Span};

pub(crate) struct Interval {
    line: usize,
    pub span: Span,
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
    let intervals = labelled_intervals(text, labeller.tier)?;
    let is_phrase = |interval: &&Interval| interval.text.trim().contains(char::is_whitespace);
    // A few labels with spaces, up to a quarter of them, do not make a tier of phrases.
    let has_phrases = intervals.iter().filter(is_phrase).count() * 4 > intervals.len();
    let mut utterances = Vec::new();
    for group in intervals.chunks(if has_phrases { 1 } else { usize::MAX }) {
        let tokens = &mut utterances
            .push_mut(Utterance::starting(group[0].line, None))
            .tokens;
        for Interval { line, span, text } in group {
            let (start, end) = (Some(span.start), Some(span.end));
            labeller.push(tokens, text, start, end).at_line(*line)?;
        }
    }
    Ok(utterances)
}

/// The intervals of a tier that have text. A point is an interval of no length.
pub(crate) fn labelled_intervals(text: &str, tier: Option<&str>) -> Result<Vec<Interval>> {
    let (rest, line) = (text, 1);
    let mut tiers = Values { rest, line }.tiers()?;
    let chosen = choose(&tiers, tier)?;
    Ok(tiers.swap_remove(chosen).intervals)
}

/// The one tier that a name matches exactly, or else in any case, or else as `speaker - name`.
fn choose(tiers: &[Tier], wanted: Option<&str>) -> Result<usize> {
    let lower = wanted.unwrap_or_default().to_lowercase();
    let suffix = format!(" - {lower}");
    // The lower the rank, the better the match. With no name given, intervals come before points.
    let rank = |tier: &Tier| match wanted {
        None => Some(u8::from(tier.is_points)),
        Some(wanted) if tier.name == wanted => Some(0),
        Some(_) if tier.name.trim().to_lowercase() == lower => Some(1),
        Some(_) => tier.name.to_lowercase().ends_with(&suffix).then_some(2),
    };
    let best = tiers.iter().filter_map(rank).min();
    let is_best = |&index: &usize| best.is_some() && rank(&tiers[index]) == best;
    let found: Vec<_> = (0..tiers.len()).filter(is_best).collect();
    let cause = match (&found[..], wanted) {
        (&[only], _) => return Ok(only),
        _ if tiers.is_empty() => {
            let remedy = "annotate it, or give another file";
            return Err(Error::new("the TextGrid has no tiers", remedy));
        }
        (_, None) => "the TextGrid has several tiers".to_owned(),
        ([], Some(wanted)) => format!("the TextGrid has no tier {}", quote(wanted)),
        (_, Some(wanted)) => format!("several tiers match {}", quote(wanted)),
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
                intervals.push(Interval { line, span, text });
            }
        }
        Ok(Tier {
            name,
            is_points,
            intervals,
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
