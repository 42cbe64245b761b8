//! The groups of evidence for a terminal.

use super::content::{Branch, GroupedEvidence, value};
use crate::grid::Grid;

impl GroupedEvidence {
    pub(crate) fn table(&self) -> String {
        let branches = self.branches();
        let indent = if self.kinds.len() > 1 { "· " } else { "" };
        let measured = |row: &Branch, own: Option<f64>| (!row.is_kind).then(|| value(own));
        let grid = Grid::new(&branches)
            .words("Kind of evidence", |row| {
                let indent = if row.is_kind { "" } else { indent };
                format!("{indent}{}", row.feature.name)
            })
            .numbers("Contribution", |row| self.signed(row.feature.contribution))
            .numbers("Test", |row| measured(row, row.feature.questioned))
            .numbers("Speaker", |row| measured(row, row.feature.known))
            .numbers("90% of the background", |row| {
                row.feature.population.map(|spread| spread.text())
            })
            .words("Unit", |row| match row.feature.absence() {
                Some(absence) => format!("{}; {absence}", row.unit),
                None => row.unit.into(),
            });
        grid.text()
    }
}
