//! An explanation for a terminal.

use super::content::{Evidence, Explanation, describe, per_thousand};
use crate::grid::Grid;
use crate::text::paragraph;

impl Explanation {
    /// Aligned text for a terminal.
    pub fn table(&self) -> String {
        let mut text = String::new();
        for (name, value) in self.summary() {
            text += &paragraph(&format!("{name:<18}{value}"));
        }
        if let Some(evidence) = &self.evidence {
            text += &format!("\n{}", evidence.table());
        }
        let has_parts = self.has_parts();
        for direction in self.directions().iter().filter(|way| !way.rows.is_empty()) {
            let grid = Grid::new(direction.rows)
                .words("Item", Evidence::marked)
                .words("Part", |row| has_parts.then(|| row.part.clone()))
                .numbers("Contribution", |row| self.signed(row.contribution))
                .numbers("Test", |row| per_thousand(row.test_rate))
                .numbers("Speaker", |row| per_thousand(row.speaker_rate))
                .numbers("Background", |row| per_thousand(row.background_rate))
                .words("Where", places);
            text += &format!("\n{}\n{}", direction.heading, grid.text());
        }
        let terms = self.terms();
        let sum = Grid::new(&terms)
            .words("The score is the sum of", |(name, _)| name.clone())
            .numbers("", |&(_, value)| self.signed(value));
        text += &format!("\n{}\n{}\n", sum.text(), self.legend());
        text.extend(self.notes.iter().map(|note| paragraph(note)));
        text
    }
}

/// The likeliest occurrences, and how many more there are.
fn places(row: &Evidence) -> Option<String> {
    const SHOWN: usize = 2;
    let mut likeliest: Vec<_> = row.occurrences.iter().collect();
    likeliest.sort_by(|a, b| b.posterior.total_cmp(&a.posterior));
    let shown = likeliest.iter().take(SHOWN);
    let mut places: Vec<_> = shown.map(|place| describe(place)).collect();
    if likeliest.len() > SHOWN {
        places.push(format!("{} more", likeliest.len() - SHOWN));
    }
    (!places.is_empty()).then(|| places.join(", "))
}
