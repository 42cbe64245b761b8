//! The labels of a CTC model's columns.

use std::collections::BTreeMap;

use crate::{Error, Result, decode_text, normalise_label};

/// The labels in column order, from one a line, `label index` lines, or a `vocab.json`.
pub fn parse_token_list(bytes: &[u8]) -> Result<Vec<String>> {
    let text = decode_text(bytes)?;
    let lines: Vec<&str> = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    let from_json = serde_json::from_str::<BTreeMap<String, usize>>(&text).ok();
    let mut labels: Vec<(&str, usize)> = match &from_json {
        Some(map) => map
            .iter()
            .map(|(label, &index)| (label.as_str(), index))
            .collect(),
        None => (lines
            .iter()
            .map(|line| numbered(line))
            .collect::<Option<_>>())
        .unwrap_or_else(|| lines.iter().copied().zip(0..).collect()),
    };
    if labels.is_empty() {
        return Err(Error::new(
            "the file is empty",
            "list the label of each column",
        ));
    }
    labels.sort_by_key(|&(_, index)| index);
    let mut columns = Vec::new();
    for (label, index) in labels {
        if index != columns.len() {
            let cause = format!("no one label has the index {}", columns.len());
            return Err(Error::new(cause, "number the labels from 0, once each"));
        }
        columns.push(normalise_label(label).into_owned());
    }
    Ok(columns)
}

fn numbered(line: &str) -> Option<(&str, usize)> {
    let (label, index) = line.rsplit_once(char::is_whitespace)?;
    Some((label.trim(), index.parse().ok()?))
}
