//! The labels of a CTC model's columns.

use std::collections::BTreeMap;

use crate::{Error, Result, decode_text, normalise_label};

/// What a label that is only white space is called, since no token may hold any.
const SPACE: &str = "<space>";

/// The labels in column order, from one a line, `label index` lines, or JSON: a `vocab.json` or a
/// list. A label that is a space becomes `<space>`.
pub fn parse_token_list(bytes: &[u8]) -> Result<Vec<String>> {
    let text = decode_text(bytes)?;
    let map = serde_json::from_str::<BTreeMap<String, usize>>(&text).ok();
    let list = serde_json::from_str::<Vec<String>>(&text).ok();
    let mut labels: Vec<(&str, usize)> = match (&map, &list) {
        (Some(map), _) => map
            .iter()
            .map(|(label, &index)| (label.as_str(), index))
            .collect(),
        (_, Some(list)) => list.iter().map(String::as_str).zip(0..).collect(),
        _ => from_lines(&text)?,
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
        let label = Some(label.trim())
            .filter(|own| !own.is_empty())
            .unwrap_or(SPACE);
        columns.push(normalise_label(label).into_owned());
    }
    Ok(columns)
}

fn from_lines(text: &str) -> Result<Vec<(&str, usize)>> {
    let filled = text.lines().filter(|line| !line.trim().is_empty());
    if let Some(labels) = filled.map(numbered).collect() {
        return Ok(labels);
    }
    let lines: Vec<_> = text.trim_end_matches('\n').lines().collect();
    // An editor may have trimmed a space, and skipping its line would shift every later label.
    if let Some(index) = lines.iter().position(|line| line.is_empty()) {
        let remedy = format!("delete it, or write `{SPACE}` if the label is a space");
        return Err(Error::new("the line is empty", remedy).at_line(index + 1));
    }
    Ok(lines.into_iter().zip(0..).collect())
}

fn numbered(line: &str) -> Option<(&str, usize)> {
    let (label, index) = line.trim_end().rsplit_once(char::is_whitespace)?;
    Some((label, index.parse().ok()?))
}
