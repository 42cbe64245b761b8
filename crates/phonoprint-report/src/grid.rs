//! A table of text that can be laid out for a terminal or a page.

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use crate::text::{ABSENT, printable};

/// Built column by column from one item per row. A column without any value is left out.
pub(crate) struct Grid<'a, T> {
    rows: &'a [T],
    columns: Vec<Column>,
}

struct Column {
    heading: &'static str,
    is_number: bool,
    cells: Vec<String>,
}

impl<'a, T> Grid<'a, T> {
    pub(crate) fn new(rows: &'a [T]) -> Self {
        Self {
            rows,
            columns: Vec::new(),
        }
    }

    /// Adds a left-aligned column.
    pub(crate) fn words<C: Into<Option<String>>>(
        self,
        heading: &'static str,
        cell: impl Fn(&T) -> C,
    ) -> Self {
        self.column(heading, false, |row| cell(row).into())
    }

    /// Adds a right-aligned column.
    pub(crate) fn numbers<C: Into<Option<String>>>(
        self,
        heading: &'static str,
        cell: impl Fn(&T) -> C,
    ) -> Self {
        self.column(heading, true, |row| cell(row).into())
    }

    /// A line for the headings and one for each row, aligned by display width.
    pub(crate) fn text(&self) -> String {
        let mut lines = vec![String::new(); self.rows.len() + 1];
        for column in &self.columns {
            let cells = || {
                [column.heading]
                    .into_iter()
                    .chain(column.cells.iter().map(|c| &**c))
            };
            let width = cells().map(str::width).max().unwrap_or(0);
            for (line, cell) in lines.iter_mut().zip(cells()) {
                let padding = " ".repeat(width - cell.width());
                let (left, right) = if column.is_number {
                    (&*padding, cell)
                } else {
                    (cell, &*padding)
                };
                line.extend([left, right, "  "]);
            }
        }
        lines
            .iter()
            .flat_map(|line| [line.trim_end(), "\n"])
            .collect()
    }

    /// A table that scrolls sideways on a narrow screen, with a CSS class for any row.
    pub(crate) fn html(&self, class: impl Fn(&T) -> Option<&'static str>) -> Markup {
        let align = |column: &Column| column.is_number.then_some("number");
        html! {
            .scroll tabindex="0" { table {
                thead { tr { @for column in &self.columns {
                    th scope="col" class=[align(column)] { (column.heading) }
                } } }
                tbody { @for (index, row) in self.rows.iter().enumerate() {
                    tr class=[class(row)] { @for column in &self.columns {
                        td class=[align(column)] { (column.cells[index]) }
                    } }
                } }
            } }
        }
    }

    fn column(
        mut self,
        heading: &'static str,
        is_number: bool,
        cell: impl Fn(&T) -> Option<String>,
    ) -> Self {
        let cells: Vec<_> = self.rows.iter().map(cell).collect();
        if cells.iter().any(Option::is_some) {
            let shown = |cell: &Option<String>| printable(cell.as_deref().unwrap_or(ABSENT));
            self.columns.push(Column {
                heading,
                is_number,
                cells: cells.iter().map(shown).collect(),
            });
        }
        self
    }
}
