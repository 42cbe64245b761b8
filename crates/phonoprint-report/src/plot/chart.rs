//! Lines and marks between two axes, with a legend underneath.

use maud::{Markup, html};

use super::axis::{Axis, Tick};
use super::panel::{Panel, WIDTH, label, px};
use super::pen::{GRID, MUTED, Pen};
use crate::text::wrapped;

const LEFT: f64 = 62.0;
const RIGHT: f64 = WIDTH - 18.0;
const TOP: f64 = 32.0;
const LEGEND_ROW: f64 = 17.0;
/// The characters that fit in a row of the legend, even in a wide font.
const LEGEND_COLUMNS: usize = 41;
/// A longer name loses its middle.
const MOST_LEGEND_LINES: usize = 3;

/// The height at which the plotting area is square.
pub(super) const SQUARE: f64 = RIGHT - LEFT;

pub(super) type Point = [f64; 2];

pub(super) struct Chart {
    axes: [Axis; 2],
    bottom: f64,
    marks: Vec<Markup>,
    legend: Vec<Markup>,
}

impl Chart {
    pub(super) fn new(x: Axis, y: Axis, height: f64) -> Self {
        Self {
            axes: [x, y],
            bottom: TOP + height,
            marks: Vec::new(),
            legend: Vec::new(),
        }
    }

    /// Joins finite points, drawing only what falls inside the axes.
    pub(super) fn line(&mut self, points: &[Point], pen: Pen) {
        let mut strokes: Vec<Vec<Point>> = Vec::new();
        let inside = |pair: &[Point]| self.clip(pair[0], pair[1]);
        for [from, to] in points.windows(2).filter_map(inside) {
            let (from, to) = (self.pixel(from), self.pixel(to));
            match strokes.last_mut() {
                Some(stroke) if stroke.last() == Some(&from) => {
                    // A vertex within half a pixel of the one before it is not worth its bytes.
                    if let [.., a, b] = stroke[..]
                        && (a[0] - b[0]).abs().max((a[1] - b[1]).abs()) < 0.5
                    {
                        stroke.pop();
                    }
                    stroke.push(to);
                }
                _ => strokes.push(vec![from, to]),
            }
        }
        self.marks
            .push(pen.stroke(&strokes.iter().map(|s| path(s)).collect::<String>()));
    }

    /// Joins and marks points, and names them in the legend.
    pub(super) fn series(&mut self, points: &[Point], pen: Pen, name: &str) {
        self.line(points, pen);
        points.iter().for_each(|&point| self.dot(point, pen));
        self.key(pen, name, "");
    }

    /// Tints a polygon that lies inside the axes.
    pub(super) fn area(&mut self, points: &[Point], pen: Pen) {
        let pixels: Vec<_> = points.iter().map(|&point| self.pixel(point)).collect();
        self.marks
            .push(html! { path d=(path(&pixels)) fill=(pen.colour) fill-opacity="0.16" {} });
    }

    /// Marks a point if it is inside the axes.
    pub(super) fn dot(&mut self, point: Point, pen: Pen) {
        if self.clip(point, point).is_some() {
            let [x, y] = self.pixel(point);
            self.marks
                .push(html! { circle cx=(x) cy=(y) r="3" fill=(pen.colour) {} });
        }
    }

    /// Writes some `text` that is centred on a point.
    pub(super) fn text(&mut self, point: Point, pen: Pen, text: &str) {
        let [x, y] = self.pixel(point);
        self.marks.push(
            html! { g fill=(pen.colour) font-size="15" { (label(x, y + 5.0, "middle", text)) } },
        );
    }

    /// Adds a name to the legend, with a `remark` at the right end of its first row.
    pub(super) fn key(&mut self, pen: Pen, name: &str, remark: &str) {
        let room = LEGEND_COLUMNS.saturating_sub(remark.len() + 2).max(12);
        for (number, line) in wrapped(name, room, MOST_LEGEND_LINES).iter().enumerate() {
            let y = self.legend_end() + LEGEND_ROW;
            self.legend.push(html! {
                @if number == 0 { (pen.stroke(&path(&[[LEFT, y - 4.0], [LEFT + 30.0, y - 4.0]]))) }
                (label(LEFT + 38.0, y, "start", line))
                @if number == 0 { g fill=(MUTED) { (label(RIGHT, y, "end", remark)) } }
            });
        }
    }

    pub(super) fn finish(self, kind: &str, title: &str) -> Panel {
        let ([x_axis, y_axis], bottom) = (&self.axes, self.bottom);
        let corners = [[LEFT, TOP], [RIGHT, TOP], [RIGHT, bottom], [LEFT, bottom]];
        let frame = [&corners[..], &corners[..1]].concat();
        let body = html! {
            @for Tick { value, text } in &x_axis.ticks {
                @let [x, _] = self.pixel([*value, y_axis.low]);
                (Pen::thin(GRID).stroke(&path(&[[x, TOP], [x, bottom]])))
                (label(x, bottom + 16.0, "middle", text))
            }
            @for Tick { value, text } in &y_axis.ticks {
                @let [_, y] = self.pixel([x_axis.low, *value]);
                (Pen::thin(GRID).stroke(&path(&[[LEFT, y], [RIGHT, y]])))
                (label(LEFT - 6.0, y + 4.0, "end", text))
            }
            (Pen::thin(MUTED).stroke(&path(&frame)))
            (label(LEFT.midpoint(RIGHT), bottom + 35.0, "middle", &x_axis.title))
            g transform="rotate(-90)" { (label(-TOP.midpoint(bottom), 16.0, "middle", &y_axis.title)) }
            @for mark in self.marks.iter().chain(&self.legend) { (mark) }
        };
        Panel::new(kind, title, self.legend_end() + 12.0, body)
    }

    fn legend_end(&self) -> f64 {
        self.bottom + 40.0 + LEGEND_ROW * self.legend.len() as f64
    }

    fn pixel(&self, [x, y]: Point) -> Point {
        [
            px(LEFT + self.axes[0].share(x) * (RIGHT - LEFT)),
            px(self.bottom - self.axes[1].share(y) * (self.bottom - TOP)),
        ]
    }

    /// The part of a segment inside the axes (Liang–Barsky).
    fn clip(&self, from: Point, to: Point) -> Option<[Point; 2]> {
        let (mut enter, mut leave) = (0.0f64, 1.0f64);
        for (dimension, axis) in self.axes.iter().enumerate() {
            let (start, run) = (from[dimension], to[dimension] - from[dimension]);
            if run != 0.0 {
                let (a, b) = ((axis.low - start) / run, (axis.high - start) / run);
                (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
            } else if !(axis.low..=axis.high).contains(&start) {
                return None;
            }
        }
        let at = |share: f64| [0, 1].map(|d| from[d] + share * (to[d] - from[d]));
        (enter <= leave).then(|| [at(enter), at(leave)])
    }
}

/// SVG path data for a line through pixels.
pub(super) fn path(pixels: &[Point]) -> String {
    let pairs: Vec<_> = pixels.iter().map(|[x, y]| format!("{x},{y}")).collect();
    format!("M{}", pairs.join(" "))
}
