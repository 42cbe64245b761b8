//! Cllr against minCllr: a bar for each result, split into its two losses.

use maud::{Markup, html};

use super::chart::path;
use super::panel::{Panel, WIDTH, even_chunks, label, px};
use super::pen::{GRID, MUTED, Pen};
use crate::tables::starred;
use crate::text::{fixed, shortened};
use crate::{Report, ResultMetrics};

const TOP: f64 = 50.0;
const ROW: f64 = 18.0;
/// A result has its name above its bar.
const RESULT: f64 = 30.0;
const ZERO: f64 = 20.0;
const PIXELS_PER_BIT: f64 = 250.0;
/// More results than this go on to a further panel.
const MOST_ROWS: usize = 12;
/// Longer bars are cut here; their figure is still printed.
const MOST_BITS: f64 = 1.15;

const DISCRIMINATION: &str = Pen::TARGETS.colour;
const CALIBRATION: &str = "#e69f00";
const UNCALIBRATED: &str = "#cfcfcf";

pub(super) fn panels(report: &Report) -> Vec<Panel> {
    let results: Vec<_> = report.results().collect();
    even_chunks(&results, MOST_ROWS).map(panel).collect()
}

fn panel(results: &[&ResultMetrics]) -> Panel {
    let bottom = TOP + RESULT * results.len() as f64;
    let mut legend = vec![(DISCRIMINATION, "minCllr: what no calibration can remove")];
    if results.iter().any(|result| result.calibrated) {
        legend.push((CALIBRATION, "Cllr − minCllr: lost to imperfect calibration"));
    }
    if results.iter().any(|result| !result.calibrated) {
        let meaning = "* Uncalibrated scores: this part means little";
        legend.push((UNCALIBRATED, meaning));
    }
    let legend_row = |index: usize| bottom + 44.0 + ROW * index as f64;
    let body = html! {
        @for (bits, pen) in [(0.0, Pen::thin(MUTED)), (0.5, Pen::thin(GRID)), (1.0, Pen::GUIDE)] {
            (pen.stroke(&path(&[[x(bits), TOP - 2.0], [x(bits), bottom + 2.0]])))
            (label(x(bits), bottom + 16.0, "middle", &bits.to_string()))
        }
        (label(x(0.5), bottom + 32.0, "middle", "Cost (bits)"))
        g fill=(MUTED) { (figures(TOP - 6.0, "minCllr", "Cllr")) }
        @for (index, result) in results.iter().enumerate() { (row(result, TOP + RESULT * index as f64)) }
        @for (index, (colour, meaning)) in legend.iter().enumerate() {
            (bar(80.0, 92.0, legend_row(index), colour))
            (label(100.0, legend_row(index) + 13.0, "start", meaning))
        }
    };
    let height = legend_row(legend.len()) + 8.0;
    Panel::new("Bar chart", "Cllr against minCllr", height, body)
}

fn row(result: &ResultMetrics, y: f64) -> Markup {
    let excess = if result.calibrated {
        CALIBRATION
    } else {
        UNCALIBRATED
    };
    let cllr = if result.cllr < 100.0 {
        fixed(result.cllr, 3)
    } else {
        ">100".to_owned()
    };
    html! {
        g font-size="11" {
            (label(ZERO + 3.0, y + 11.0, "start", &shortened(&result.label(), 58)))
            (figures(y + 25.0, &fixed(result.min_cllr, 3), &starred(cllr, result)))
        }
        (bar(ZERO, x(result.cllr), y + 12.0, excess))
        (bar(ZERO, x(result.min_cllr), y + 12.0, DISCRIMINATION))
    }
}

fn figures(y: f64, min_cllr: &str, cllr: &str) -> Markup {
    html! { (label(WIDTH - 62.0, y, "end", min_cllr)) (label(WIDTH - 52.0, y, "start", cllr)) }
}

fn bar(from: f64, to: f64, row_top: f64, colour: &str) -> Markup {
    html! { rect x=(from) y=(row_top + 3.0) width=(px(to - from)) height="12" fill=(colour) {} }
}

fn x(bits: f64) -> f64 {
    px(ZERO + PIXELS_PER_BIT * bits.min(MOST_BITS))
}
