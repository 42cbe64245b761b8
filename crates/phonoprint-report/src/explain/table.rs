//! An explanation for a terminal.

use super::{Evidence, Explanation, RATES, per_thousand};
use crate::grid::Grid;
use crate::text::paragraph;

pub(super) fn render(explanation: &Explanation) -> String {
    let mut text = String::new();
    for (name, value) in explanation.summary() {
        text += &paragraph(&format!("{name:<18}{value}"));
    }
    for side in explanation
        .sides()
        .iter()
        .filter(|side| !side.rows.is_empty())
    {
        let grid = Grid::new(side.rows)
            .words("N-gram", |row| row.ngram.clone())
            .words("Part", |row| {
                explanation.has_parts().then(|| row.part.clone())
            })
            .numbers("Contribution", |row| explanation.signed(row.contribution))
            .numbers("Test", |row| per_thousand(row.test_rate))
            .numbers("Speaker", |row| per_thousand(row.speaker_rate))
            .numbers("Background", |row| per_thousand(row.background_rate))
            .words("Where", places);
        text += &format!("\n{}\n{}", side.heading, grid.text());
    }
    let terms = explanation.terms();
    let sum = Grid::new(&terms)
        .words("The score is the sum of", |(name, _)| name.clone())
        .numbers("", |&(_, value)| explanation.signed(value));
    text += &format!("\n{}\n{RATES}\n", sum.text());
    text.extend(explanation.notes.iter().map(|note| paragraph(note)));
    text
}

/// The likeliest occurrences, and how many more there are.
fn places(row: &Evidence) -> Option<String> {
    const SHOWN: usize = 2;
    let mut likeliest: Vec<_> = row.occurrences.iter().collect();
    likeliest.sort_by(|a, b| b.posterior.total_cmp(&a.posterior));
    let mut places: Vec<_> = likeliest
        .iter()
        .take(SHOWN)
        .map(|place| place.describe())
        .collect();
    if likeliest.len() > SHOWN {
        places.push(format!("{} more", likeliest.len() - SHOWN));
    }
    (!places.is_empty()).then(|| places.join(", "))
}
