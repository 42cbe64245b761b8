//! Tab-separated rows that are safe to open in a spreadsheet.

use std::borrow::Cow;
use std::io::{self, Write};

use crate::error::{quote, unwritable};

/// The characters with which a spreadsheet formula can start.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

/// A cell of a tab-separated file that a spreadsheet keeps as text.
///
/// Text that would be run as a formula gets a leading apostrophe, which this crate's readers
/// remove. Text that would spill into another cell is quoted. Numbers and ordinary ids are
/// unchanged.
///
/// ```
/// use phonoprint_corpus::escape_cell;
/// assert_eq!(escape_cell("=1+1"), "'=1+1");
/// assert_eq!(escape_cell("-0.5"), "-0.5");
/// assert_eq!(escape_cell("sw2005-A"), "sw2005-A");
/// ```
pub fn escape_cell(text: &str) -> Cow<'_, str> {
    let cell = if is_formula(text) {
        Cow::Owned(format!("'{text}"))
    } else {
        Cow::Borrowed(text)
    };
    // A spreadsheet may split at commas and semicolons as well as tabs.
    let hides_formula = text.split([',', ';']).skip(1).any(is_formula);
    if hides_formula || text.contains(['"', '\t', '\n', '\r']) {
        format!("\"{}\"", cell.replace('"', "\"\"")).into()
    } else {
        cell
    }
}

/// Undoes the apostrophe of [`escape_cell`].
pub(super) fn unescape(cell: &str) -> &str {
    cell.strip_prefix('\'')
        .filter(|rest| is_formula(rest))
        .unwrap_or(cell)
}

/// Apostrophes already in front are looked past, so that escaping can always be undone.
fn is_formula(text: &str) -> bool {
    let bare = text.trim_start_matches(|c: char| c == '\'' || c.is_whitespace());
    bare.starts_with(FORMULA_STARTS) && !bare.parse().is_ok_and(f64::is_finite)
}

/// Refuses an id that no reader would give back.
pub(crate) fn check_id(id: &str) -> io::Result<&str> {
    let is_padded = id.trim() != id || id.starts_with('\u{feff}');
    if id.is_empty() || is_padded || id.contains(['\n', '\r', '\0']) {
        let id = quote(id);
        let cause = format!("the id {id} is empty, padded or holds a line break");
        return Err(unwritable(cause, "rename it"));
    }
    Ok(id)
}

pub(crate) fn write_row<'a>(
    out: &mut impl Write,
    cells: impl IntoIterator<Item = &'a str>,
) -> io::Result<()> {
    for (column, cell) in cells.into_iter().enumerate() {
        if column > 0 {
            out.write_all(b"\t")?;
        }
        out.write_all(escape_cell(cell).as_bytes())?;
    }
    out.write_all(b"\n")
}
