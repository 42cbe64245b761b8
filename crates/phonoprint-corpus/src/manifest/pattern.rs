//! Paths with `{column}` placeholders.

use super::{Manifest, ManifestUtterance};
use crate::error::{quote, quote_all};
use crate::{Error, Result, nearest_name};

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
                return Err(Error::new(
                    cause,
                    "write `{column}`, or double a brace that is part of the name",
                ));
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
        let pieces = self.parts.iter().map(|part| match part {
            Part::Text(text) => Ok(text.as_str()),
            Part::Column(name) => match utterance.get(name) {
                None => Err(Error::new(
                    format!(
                        "utterance {} has nothing in the column {}, which a path needs",
                        quote(&utterance.id),
                        quote(name)
                    ),
                    "fill it in",
                )),
                Some(cell) if cell.ends_with('|') => Err(Error::new(
                    format!(
                        "utterance {} comes from the command {}, and commands in data are never run",
                        quote(&utterance.id),
                        quote(cell)
                    ),
                    "write its output to a file and give that file's path",
                )),
                Some(cell) => Ok(cell),
            },
        });
        pieces
            .collect::<Result<_>>()
            .map_err(|error| error.at_line(utterance.line))
    }
}

fn known_column(name: &str, pattern: &str, manifest: &Manifest) -> Result<String> {
    let name = name.trim().to_lowercase();
    let columns = || {
        manifest
            .columns
            .iter()
            .map(String::as_str)
            .filter(|column| !column.is_empty())
    };
    if columns().any(|column| column == name) {
        return Ok(name);
    }
    let nearest = nearest_name(&name, columns()).unwrap_or_default();
    Err(Error::new(
        format!(
            "the path {} uses the column {}, which the manifest lacks",
            quote(pattern),
            quote(&name)
        ),
        format!(
            "the nearest is {}, of {}",
            quote(nearest),
            quote_all(columns())
        ),
    ))
}
