//! Paths with `{column}` placeholders.

use super::records::{Manifest, ManifestUtterance};
use crate::error::{Place, quote, suggest};
use crate::{Error, Result};

/// A path such as `lattices/{speaker}/{utt}.slf.gz`, checked against a manifest's columns.
///
/// Column names ignore case. `{{` and `}}` stand for the braces themselves.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PathPattern {
    parts: Vec<Part>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Part {
    Text(String),
    Column(String),
}

impl PathPattern {
    /// Parses a pattern. An unknown column is an error that names the nearest one.
    pub fn new(pattern: &str, manifest: &Manifest) -> Result<Self> {
        let mut parts = Vec::new();
        let mut rest = pattern;
        while let Some(at) = rest.find(['{', '}']) {
            let (brace, after) = (&rest[at..=at], &rest[at + 1..]);
            if let Some(after) = after.strip_prefix(brace) {
                parts.push(Part::Text(rest[..=at].to_owned()));
                rest = after;
            } else if let ("{", Some((name, after))) = (brace, after.split_once('}')) {
                parts.push(Part::Text(rest[..at].to_owned()));
                parts.push(Part::Column(known_column(name, pattern, manifest)?));
                rest = after;
            } else {
                let cause = format!("the path {} has an unmatched `{brace}`", quote(pattern));
                let remedy = "write `{column}`, or double a brace that is part of the name";
                return Err(Error::new(cause, remedy));
            }
        }
        parts.push(Part::Text(rest.to_owned()));
        Ok(Self { parts })
    }

    /// The columns that the pattern uses. With none, every utterance has the same path.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(|part| match part {
            Part::Column(name) => Some(name.as_str()),
            Part::Text(_) => None,
        })
    }

    /// The path of one utterance. An empty cell, or a command from `wav.scp`, is an error.
    pub fn fill(&self, utterance: &ManifestUtterance) -> Result<String> {
        let mut path = String::new();
        for part in &self.parts {
            path += match part {
                Part::Text(text) => text,
                Part::Column(name) => path_cell(utterance, name).at_line(utterance.line)?,
            };
        }
        Ok(path)
    }
}

fn known_column(name: &str, pattern: &str, manifest: &Manifest) -> Result<String> {
    let name = name.trim().to_lowercase();
    let mut columns: Vec<_> = manifest.columns.iter().map(String::as_str).collect();
    columns.retain(|column| !column.is_empty());
    if columns.contains(&name.as_str()) {
        return Ok(name);
    }
    let remedy = suggest(&name, &columns).unwrap_or_default();
    let (pattern, name) = (quote(pattern), quote(&name));
    let cause = format!("the path {pattern} uses the column {name}, which the manifest lacks");
    Err(Error::new(cause, remedy))
}

fn path_cell<'a>(utterance: &'a ManifestUtterance, column: &str) -> Result<&'a str> {
    let Some(cell) = utterance.get(column) else {
        let (id, column) = (quote(&utterance.id), quote(column));
        let cause =
            format!("utterance {id} has nothing in the column {column}, which a path needs");
        return Err(Error::new(cause, "fill it in"));
    };
    if cell.ends_with('|') {
        let (id, command) = (quote(&utterance.id), quote(cell));
        let cause = format!(
            "utterance {id} comes from the command {command}, and commands in data are never run"
        );
        let remedy = "write its output to a file and give that file's path";
        return Err(Error::new(cause, remedy));
    }
    Ok(cell)
}
