//! A table of text that can be laid out for a terminal, a page or a paper.

use itertools::Itertools;
use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use crate::text::{ABSENT, printable};

/// On a page, a longer table may scroll.
const MOST_ROWS: usize = 24;

/// Built column by column from one item per row. A column without any value is left out.
pub(crate) struct Grid<T> {
    rows: Vec<T>,
    columns: Vec<Column>,
}

struct Column {
    is_number: bool,
    /// The heading, and then a cell for each row.
    cells: Vec<String>,
}

/// A cell's text, which a row may lack.
pub(crate) trait Cell: Into<Option<String>> {}
impl<C: Into<Option<String>>> Cell for C {}

impl<T: Copy> Grid<T> {
    pub(crate) fn new(rows: impl IntoIterator<Item = T>) -> Self {
        Self {
            rows: rows.into_iter().collect(),
            columns: Vec::new(),
        }
    }

    /// The table, unless it has no rows.
    pub(crate) fn if_any(self) -> Option<Self> {
        (!self.rows.is_empty()).then_some(self)
    }

    /// Adds a left-aligned column.
    pub(crate) fn words<C: Cell>(self, heading: &str, cell: impl Fn(T) -> C) -> Self {
        self.column(heading, false, cell)
    }

    /// Adds a right-aligned column.
    pub(crate) fn numbers<C: Cell>(self, heading: &str, cell: impl Fn(T) -> C) -> Self {
        self.column(heading, true, cell)
    }

    /// A line for the headings and one for each row, aligned by display width.
    pub(crate) fn text(&self) -> String {
        let mut lines = vec![String::new(); self.rows.len() + 1];
        for column in &self.columns {
            let width = column.cells.iter().map(|cell| cell.width()).max();
            for (line, cell) in lines.iter_mut().zip(&column.cells) {
                let padding = " ".repeat(width.unwrap_or(0) - cell.width());
                if column.is_number {
                    line.extend([&padding, cell, "  "]);
                } else {
                    line.extend([cell, &padding, "  "]);
                }
            }
        }
        let ended = |line: &String| line.trim_end().to_owned() + "\n";
        lines.iter().map(ended).collect()
    }

    /// A table that scrolls sideways on a narrow screen, with a CSS class for any row.
    pub(crate) fn html(&self, class: impl Fn(T) -> Option<&'static str>) -> Markup {
        let align = |column: &Column| column.is_number.then_some("number");
        html! {
            .scroll tabindex="0" { table {
                thead { tr { @for column in &self.columns {
                    th scope="col" class=[align(column)] { (column.cells[0]) }
                } } }
                tbody { @for (index, &row) in self.rows.iter().enumerate() {
                    tr class=[class(row)] { @for column in &self.columns {
                        td class=[align(column)] { (in_parts(&column.cells[index + 1], column.is_number)) }
                    } }
                } }
            } }
        }
    }

    /// The same, kept from taking over the page if it has many rows.
    pub(crate) fn scrolling(&self, class: impl Fn(T) -> Option<&'static str>) -> Markup {
        html! {
            @if self.rows.len() > MOST_ROWS {
                .long { (self.html(class)) }
                p.small { "Scroll the table for all " (self.rows.len()) " rows." }
            } @else {
                (self.html(class))
            }
        }
    }

    /// A `tabular` of cells that are LaTeX already, with a rule wherever `block` changes.
    pub(crate) fn latex<B: PartialEq>(&self, block: impl Fn(T) -> B) -> String {
        let line =
            |row: usize| self.columns.iter().map(|own| &own.cells[row]).join(" & ") + " \\\\\n";
        let aligned = self
            .columns
            .iter()
            .map(|own| if own.is_number { 'r' } else { 'l' })
            .join("");
        let mut text = format!("\\begin{{tabular}}{{{aligned}}}\n\\toprule\n{}", line(0));
        for (index, &row) in self.rows.iter().enumerate() {
            if index == 0 || block(row) != block(self.rows[index - 1]) {
                text += "\\midrule\n";
            }
            text += &line(index + 1);
        }
        text + "\\bottomrule\n\\end{tabular}\n"
    }

    /// The headings, and then each row's cells, of which those without a value are empty.
    pub(crate) fn lines(&self) -> impl Iterator<Item = Vec<String>> {
        (0..=self.rows.len()).map(|row| {
            Vec::from_iter(self.columns.iter().map(|own| {
                Some(&own.cells[row])
                    .filter(|cell| *cell != ABSENT)
                    .cloned()
                    .unwrap_or_default()
            }))
        })
    }

    fn column<C: Cell>(mut self, heading: &str, is_number: bool, cell: impl Fn(T) -> C) -> Self {
        let values: Vec<_> = self.rows.iter().map(|&row| cell(row).into()).collect();
        if values.iter().any(Option::is_some) {
            let mut cells = vec![printable(heading)];
            for value in values {
                cells.push(printable(value.as_deref().unwrap_or(ABSENT)));
            }
            self.columns.push(Column { is_number, cells });
        }
        self
    }
}

/// A name such as `svm, tempered-log, c 1` is broken after its commas before anywhere else.
fn in_parts(text: &str, is_number: bool) -> Markup {
    html! {
        @if is_number || !text.contains(", ") {
            (text)
        } @else {
            @for part in text.split_inclusive(", ") { span.part { (part.trim_end()) } " " }
        }
    }
}
