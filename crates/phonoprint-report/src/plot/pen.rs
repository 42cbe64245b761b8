//! Line styles. Colours are Okabe and Ito's, and each has its own dashes for print in grey.

use maud::{Markup, html};

use crate::ResultMetrics;
use crate::evaluation::Evaluation;

pub(super) const INK: &str = "#222";
pub(super) const MUTED: &str = "#666";
pub(super) const GRID: &str = "#e4e4e4";

#[derive(Debug, Clone, Copy)]
pub(super) struct Pen {
    pub(super) colour: &'static str,
    dashes: Option<&'static str>,
    width: f64,
}

/// A system's results, and the pen that draws it in every figure.
pub(super) struct System<'a> {
    pub(super) name: &'a str,
    pub(super) pen: Pen,
    pub(super) evaluations: Vec<&'a Evaluation>,
}

impl<'a> System<'a> {
    pub(super) fn results(&self) -> impl Iterator<Item = &'a ResultMetrics> {
        self.evaluations.iter().map(|each| &each.metrics)
    }
}

pub(super) const SYSTEM_PENS: [Pen; 7] = [
    Pen::series("#0072b2", None),
    Pen::series("#d55e00", Some("7 3")),
    Pen::series("#009e73", Some("2 2")),
    Pen::series("#cc79a7", Some("9 2 2 2")),
    Pen::series("#000000", Some("4 3")),
    Pen::series("#e69f00", Some("14 3")),
    Pen::series("#56b4e9", Some("6 2 2 2 2 2")),
];

impl Pen {
    pub(super) const TARGETS: Self = SYSTEM_PENS[0];
    pub(super) const NONTARGETS: Self = SYSTEM_PENS[1];
    /// For a line that marks a reference value.
    pub(super) const GUIDE: Self = Self::new("#999", Some("3 3"), 1.0);

    /// For the ratio of the case in hand.
    pub(super) const CASE: Self = Self::series(INK, None);

    const fn new(colour: &'static str, dashes: Option<&'static str>, width: f64) -> Self {
        Self {
            colour,
            dashes,
            width,
        }
    }

    const fn series(colour: &'static str, dashes: Option<&'static str>) -> Self {
        Self::new(colour, dashes, 1.8)
    }

    pub(super) const fn thin(colour: &'static str) -> Self {
        Self::new(colour, None, 1.0)
    }

    /// Draws SVG path data.
    pub(super) fn stroke(self, path: &str) -> Markup {
        html! {
            path d=(path) fill="none" stroke=(self.colour) stroke-width=(self.width)
                stroke-dasharray=[self.dashes] stroke-linejoin="round" {}
        }
    }
}
