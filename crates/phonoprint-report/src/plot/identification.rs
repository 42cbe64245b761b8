//! Top-1 identification against the size of the crowd and the amount of speech.

use super::axis::{Axis, Tick};
use super::chart::{Chart, Point};
use super::panel::Panel;
use super::pen::{Pen, System};
use crate::ResultMetrics;

/// Panels for the attacker of the `strongest` result. One that would have a single place is left out.
pub(super) fn panels(systems: &[System], strongest: &ResultMetrics) -> Vec<Panel> {
    let Some(crowd) = strongest
        .in_largest_crowd(1.0)
        .map(|each| each.crowd as f64)
    else {
        return Vec::new();
    };
    let is_shown = |result: &ResultMetrics| result.enrol_sides == strongest.enrol_sides;
    let by_crowd = |result: &ResultMetrics| {
        let whole = result
            .identification
            .iter()
            .filter(|each| each.test_share == 1.0 && is_shown(result));
        whole.map(|each| [each.crowd as f64, each.top1]).collect()
    };
    let by_test = |result: &ResultMetrics| {
        let largest = result
            .identification
            .iter()
            .filter(|each| each.crowd as f64 == crowd && is_shown(result));
        largest.map(|each| [each.test_share, each.top1]).collect()
    };
    let by_enrolment = |result: &ResultMetrics| {
        let both = result.enrol_sides.zip(result.in_largest_crowd(1.0));
        let both = both.filter(|(_, each)| each.crowd as f64 == crowd);
        Vec::from_iter(both.map(|(sides, each)| [sides as f64, each.top1]))
    };
    let plot = Plot { systems, strongest };
    let among = format!("among {crowd}");
    let panels = [
        plot.panel(
            "against the crowd",
            "Enrolled speakers",
            by_crowd,
            |crowd| 1.0 / crowd,
        ),
        plot.panel(
            &format!("{among}, by test speech"),
            "Share of each test side",
            by_test,
            |_| 1.0 / crowd,
        ),
        plot.panel(
            &format!("{among}, by enrolment"),
            "Enrolment sides",
            by_enrolment,
            |_| 1.0 / crowd,
        ),
    ];
    panels.into_iter().flatten().collect()
}

struct Plot<'a> {
    systems: &'a [System<'a>],
    strongest: &'a ResultMetrics,
}

impl Plot<'_> {
    /// `points` gives a result's places with their rates, and `chance` the rate of guessing at a place.
    /// Each doubling takes the same room.
    fn panel(
        &self,
        title: &str,
        axis: &str,
        points: impl Fn(&ResultMetrics) -> Vec<Point>,
        chance: impl Fn(f64) -> f64,
    ) -> Option<Panel> {
        let line = |system: &System| {
            let results = system.evaluations.iter().map(|each| &each.metrics);
            let own = results.filter(|result| result.attacker == self.strongest.attacker);
            let mut line = Vec::from_iter(own.flat_map(&points));
            line.sort_by(|a, b| a[0].total_cmp(&b[0]));
            line
        };
        let lines = Vec::from_iter(self.systems.iter().map(line));
        let mut places = Vec::from_iter(lines.iter().flatten().map(|point| point[0]));
        places.sort_by(f64::total_cmp);
        places.dedup();
        let [least, .., greatest] = places[..] else {
            return None;
        };
        let margin = 0.06 * (greatest / least).ln();
        let x = Axis {
            title: axis.into(),
            low: least.ln() - margin,
            high: greatest.ln() + margin,
            ticks: places
                .iter()
                .map(|place| Tick::new(place.ln(), place.to_string()))
                .collect(),
        };
        let y = Axis::linear("Ranked first (%)", 0.0, 102.0);
        let mut chart = Chart::new(x.thinned_for_text(), y, 260.0);
        let drawn = |[place, rate]: Point| [place.ln(), 100.0 * rate];
        for (system, line) in self
            .systems
            .iter()
            .zip(lines)
            .filter(|(_, line)| !line.is_empty())
        {
            let line = Vec::from_iter(line.into_iter().map(drawn));
            chart.line(&line, system.pen);
            line.iter().for_each(|&point| chart.dot(point, system.pen));
            chart.key(system.pen, system.name, "");
        }
        let guessed = places.iter().map(|&place| drawn([place, chance(place)]));
        chart.line(&Vec::from_iter(guessed), Pen::GUIDE);
        chart.key(Pen::GUIDE, "chance", "");
        Some(chart.finish("Line chart", &format!("Identification {title}")))
    }
}
