//! Top-1 identification against the size of the crowd and the amount of speech.

use std::iter::{repeat, zip};

use itertools::Itertools;

use super::axis::{Axis, ascending};
use super::chart::{Chart, Point};
use super::panel::Panel;
use super::pen::{Pen, System};
use crate::{ResultMetrics, TopOne};

/// What the rate is drawn against.
#[derive(Clone, Copy)]
enum Quantity {
    Crowd,
    TestShare,
    Enrolment,
}

/// Panels for the attacker of the `strongest` result. One that would have a single place is left out.
pub(super) fn panels(systems: &[System], strongest: &ResultMetrics) -> Vec<Panel> {
    let quantities = [Quantity::Crowd, Quantity::TestShare, Quantity::Enrolment];
    let against = |quantity| panel(systems, strongest, quantity);
    quantities.into_iter().filter_map(against).collect()
}

/// Each doubling of the quantity takes the same room. The others are as in the `strongest` result.
fn panel(systems: &[System], strongest: &ResultMetrics, quantity: Quantity) -> Option<Panel> {
    let crowd = strongest.in_largest_crowd()?.crowd;
    let point = |result: &ResultMetrics, rate: &TopOne| {
        let is_same_size = result.enrol_sides == strongest.enrol_sides;
        let is_largest = result.in_largest_crowd() == Some(*rate);
        let place = match quantity {
            Quantity::Crowd if is_same_size && rate.test_share == 1.0 => rate.crowd as f64,
            Quantity::TestShare if is_same_size && rate.crowd == crowd => rate.test_share,
            Quantity::Enrolment if is_largest && rate.crowd == crowd => result.enrol_sides? as f64,
            _ => return None,
        };
        (result.attacker == strongest.attacker).then_some([place, rate.top1])
    };
    let line = |system: &System| {
        let rates = system
            .results()
            .flat_map(|own| repeat(own).zip(&own.identification));
        let points = rates.filter_map(|(result, rate)| point(result, rate));
        points.sorted_by(|a, b| a[0].total_cmp(&b[0])).collect_vec()
    };
    let lines = systems.iter().map(line).collect_vec();
    let places = ascending(lines.iter().flatten().map(|point| point[0]));
    let among = |by| format!("among {crowd}, by {by}");
    let (title, axis) = match quantity {
        Quantity::Crowd => ("against the crowd".into(), "Enrolled speakers"),
        Quantity::TestShare => (among("test speech"), "Share of each test side"),
        Quantity::Enrolment => (among("enrolment"), "Enrolment sides"),
    };
    let x = Axis::of_values(axis, &places, f64::ln, |place| place.to_string(), 0.06)?;
    let y = Axis::linear("Ranked first (%)", 0.0, 102.0);
    let mut chart = Chart::new(x.thinned_for_text(), y, 260.0);
    let drawn = |[place, rate]: Point| [place.ln(), 100.0 * rate];
    for (system, line) in zip(systems, lines).filter(|(_, line)| !line.is_empty()) {
        let line = line.into_iter().map(drawn).collect_vec();
        chart.series(&line, system.pen, system.name);
    }
    let guessed = places.into_iter().map(|place| match quantity {
        Quantity::Crowd => [place, 1.0 / place],
        _ => [place, 1.0 / crowd as f64],
    });
    chart.line(&guessed.map(drawn).collect_vec(), Pen::GUIDE);
    chart.key(Pen::GUIDE, "chance", "");
    Some(chart.finish("Line chart", &format!("Identification {title}")))
}
