//! The `[report]` table: what a run's plots show.

use std::sync::Arc;

use phonoprint_keys::{Result, Section};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::system::{SystemSpec, unknown_name};

/// What a run's plots show.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct ReportSpec {
    /// The systems that get a DET curve and a line against enrolment size; by default all. A swept
    /// system's own name stands for all its variants.
    pub curves: Option<Vec<String>>,
}

impl ReportSpec {
    /// Reads the table, and spells out the variants of each swept system that it names.
    pub(crate) fn read(section: &mut Section, systems: &[Arc<SystemSpec>]) -> Result<Self> {
        let written: Self = section.read()?;
        let names = || systems.iter().map(|system| &system.name);
        let mut curves = Vec::new();
        for wanted in written.curves.iter().flatten() {
            let is_meant = |name: &&String| {
                name.strip_prefix(wanted)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with('@'))
            };
            if !names().any(|name| is_meant(&name)) {
                let problem = unknown_name("system", wanted, names());
                return Err(section.error("curves", problem));
            }
            curves.extend(names().filter(is_meant).cloned());
        }
        Ok(Self {
            curves: written.curves.map(|_| curves),
        })
    }
}
