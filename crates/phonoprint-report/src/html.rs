//! Self-contained HTML: no scripts, and nothing fetched.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::text::printable;

/// A whole page. `title` must be [`printable`].
pub(crate) fn document(title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy"
                    content="default-src 'none'; style-src 'unsafe-inline'; media-src data:; img-src data:";
                title { (title) " · phonoprint" }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body { main { h1 { (title) } (body) } }
        }
    };
    page.into_string() + "\n"
}

/// A box of caveats, if there are any.
pub(crate) fn caveats(notes: &[String]) -> Markup {
    html! {
        @if !notes.is_empty() {
            aside.notes { @for note in notes { p { (printable(note)) } } }
        }
    }
}

/// A table that never scrolls. On a narrow screen each row becomes a card, with a heading in each cell.
#[derive(Default)]
pub(crate) struct Table {
    rows: Vec<Row>,
}

/// Every row of a table has the same headings.
#[derive(Default)]
pub(crate) struct Row {
    cells: Vec<Cell>,
    is_total: bool,
}

struct Cell {
    heading: &'static str,
    class: &'static str,
    content: Markup,
}

impl Table {
    pub fn html(&self) -> Markup {
        html! {
            table.fitted {
                thead { tr { @for cell in self.rows.iter().take(1).flat_map(|row| &row.cells) {
                    th scope="col" class=(cell.class) { (cell.heading) }
                } } }
                tbody { @for row in &self.rows { tr.best[row.is_total] { @for cell in &row.cells {
                    td class=(cell.class) data-heading=(cell.heading) { (cell.content) }
                } } } }
            }
        }
    }
}

impl FromIterator<Row> for Table {
    fn from_iter<I: IntoIterator<Item = Row>>(rows: I) -> Self {
        Self {
            rows: rows.into_iter().collect(),
        }
    }
}

impl Row {
    /// A row that stands out.
    pub fn total() -> Self {
        Self {
            is_total: true,
            ..Self::default()
        }
    }

    pub fn words(self, heading: &'static str, text: &str) -> Self {
        self.cell(heading, "words", html! { (printable(text)) })
    }

    pub fn number(self, heading: &'static str, text: &str) -> Self {
        self.cell(heading, "number", html! { (text) })
    }

    /// A bar to the right or the left of a middle line, as long as `value` is against the `largest`.
    pub fn bar(self, value: f64, largest: f64) -> Self {
        let width = if largest > 0.0 {
            50.0 * value.abs() / largest
        } else {
            0.0
        };
        let (class, left) = if value < 0.0 {
            ("against", 50.0 - width)
        } else {
            ("for", 50.0)
        };
        let style = format!("margin-left:{left:.1}%;width:{width:.1}%");
        self.cell(
            "",
            "bar",
            html! { div { span class=(class) style=(style) {} } },
        )
    }

    pub fn cell(mut self, heading: &'static str, class: &'static str, content: Markup) -> Self {
        self.cells.push(Cell {
            heading,
            class,
            content,
        });
        self
    }
}
