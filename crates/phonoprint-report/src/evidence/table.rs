//! The groups of evidence for a terminal.

use super::content::{GroupedEvidence, value};
use crate::grid::Grid;

impl GroupedEvidence {
    pub(crate) fn table(&self) -> String {
        let grid = Grid::new(&self.groups)
            .words("Kind of evidence", |group| self.name(group))
            .numbers("Contribution", |group| {
                self.signed(group.whole.contribution)
            })
            .numbers("Test", |group| value(group.whole.questioned))
            .numbers("Speaker", |group| value(group.whole.known))
            .numbers("90% of the background", |group| {
                group.whole.population.map(|spread| spread.text())
            })
            .words("Unit", |group| match group.whole.absence() {
                Some(absence) => format!("{}; {absence}", group.unit),
                None => group.unit.clone(),
            });
        grid.text()
    }
}
