//! A finished drawing, alone or on a sheet with others.

use maud::{Markup, html};

use super::pen::INK;
use crate::text::{distinct, printable, shortened};

/// The width of every panel. At a journal's column width of 88 mm, its text is 7 points high.
pub(super) const WIDTH: f64 = 420.0;

pub(crate) struct Panel {
    /// What a screen reader says.
    description: String,
    height: f64,
    body: Markup,
}

impl Panel {
    /// `kind` names the sort of plot; `title` is written above it.
    pub(super) fn new(kind: &str, title: &str, height: f64, body: Markup) -> Self {
        let body = html! {
            g font-weight="bold" font-size="13" {
                (label(WIDTH / 2.0, 20.0, "middle", &shortened(title, 46)))
            }
            (body)
        };
        Self {
            description: format!("{kind}: {}", printable(title)),
            height,
            body,
        }
    }

    /// An element to place in a page.
    pub(crate) fn svg(&self) -> Markup {
        document(&self.description, WIDTH, self.height, &self.body)
    }
}

/// A file with the panels in rows.
pub(crate) fn sheet(panels: &[Panel]) -> String {
    let columns = match panels.len() {
        4 => 2,
        count => count.min(3),
    };
    let row_height = panels.iter().map(|panel| panel.height).fold(0.0, f64::max);
    let body = html! {
        @for (index, panel) in panels.iter().enumerate() {
            @let (x, y) = ((index % columns) as f64 * WIDTH, (index / columns) as f64 * row_height);
            g transform=(format!("translate({x} {y})")) { (panel.body) }
        }
    };
    let description = distinct(panels.iter().map(|panel| &*panel.description)).join("; ");
    let height = panels.len().div_ceil(columns) as f64 * row_height;
    document(&description, columns as f64 * WIDTH, height, &body).into_string() + "\n"
}

/// Text whose baseline starts, is centred or ends (`anchor`) at a point.
pub(super) fn label(x: f64, y: f64, anchor: &str, text: &str) -> Markup {
    html! { text x=(px(x)) y=(px(y)) text-anchor=(anchor) { (text) } }
}

/// A coordinate, to a tenth of a pixel.
pub(super) fn px(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

fn document(description: &str, width: f64, height: f64, body: &Markup) -> Markup {
    html! {
        svg xmlns="http://www.w3.org/2000/svg" role="img" width=(width) height=(height)
            viewBox=(format!("0 0 {width} {height}")) fill=(INK)
            font-family="Helvetica, Arial, sans-serif" font-size="12" {
            title { (description) }
            rect width=(width) height=(height) fill="#fff" {}
            (body)
        }
    }
}

/// As few chunks of at most `most` items as will do, of about equal length.
pub(super) fn even_chunks<T>(items: &[T], most: usize) -> std::slice::Chunks<'_, T> {
    let count = items.len().max(1);
    items.chunks(count.div_ceil(count.div_ceil(most)))
}
