//! Users' text as it must be written in CSV and in LaTeX, so that it stays text.

use itertools::Itertools;
use phonoprint_corpus::escape_cell;

use crate::text::printable;

pub(crate) fn csv_row(cells: &[String]) -> String {
    let cell = |text: &String| match escape_cell(&printable(text)) {
        cell if cell.contains(',') && !cell.starts_with('"') => format!("\"{cell}\""),
        cell => cell.into_owned(),
    };
    cells.iter().map(cell).join(",") + "\n"
}

/// Text that LaTeX prints as it is. The braces keep a first `[` or `*` from belonging to the line above.
pub(crate) fn escaped(text: &str) -> String {
    let character = |c: char| match c {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '|' => "\\textbar{}".into(),
        _ => c.into(),
    };
    format!("{{{}}}", printable(text).chars().map(character).join(""))
}
