//! The values that tuning chose and the weights that fusion learned, for a run to report.

use std::collections::BTreeMap;

use crate::stored::{AnySystem, AtSize};

impl AnySystem {
    /// What it uses for models of so many `sides`, if it was fitted in this process.
    ///
    /// A tuned value is named by its key, such as `alpha`. A fusion has `offset`, and for each part `PART.weight`
    /// and that part's own values, such as `PART.alpha`.
    pub fn tuned_values(&self, sides: usize) -> BTreeMap<String, f64> {
        let mut values = BTreeMap::new();
        let mut add_part = |name: &str, of_part: BTreeMap<String, f64>| {
            values.extend(
                of_part
                    .into_iter()
                    .map(|(key, value)| (format!("{name}.{key}"), value)),
            );
        };
        match self {
            Self::Tuned(own) => {
                let chosen = AtSize::pick(&own.choices, sides).system;
                values.extend(own.values.get(chosen).cloned().unwrap_or_default());
            }
            Self::Fusion(own) => {
                let fusion = (!own.fusions.is_empty()).then(|| AtSize::pick(&own.fusions, sides));
                for (place, (name, part)) in own.names.iter().zip(&own.parts).enumerate() {
                    let mut of_part = part.tuned_values(sides);
                    of_part.extend(fusion.map(|fusion| ("weight".into(), fusion.weights[place])));
                    add_part(name, of_part);
                }
                values.extend(fusion.map(|fusion| ("offset".into(), fusion.offset)));
            }
            Self::CohortNorm(own) if own.members.len() == 1 => {
                return own.members[0].system.tuned_values(sides);
            }
            Self::CohortNorm(own) => {
                for (number, member) in (1..).zip(&own.members) {
                    add_part(
                        &format!("cohort-{number}"),
                        member.system.tuned_values(sides),
                    );
                }
            }
            Self::Calibrated(own) => return own.inner.tuned_values(sides),
            Self::WithTopic(own) => return own.inner.tuned_values(sides),
            _ => {}
        }
        values
    }
}
