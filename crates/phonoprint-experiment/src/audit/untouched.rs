//! Finding the systems that read what the anonymiser never had, such as reference transcripts.
//!
//! Such a system does as well after anonymising as before, so it is no attack on the anonymiser.

use phonoprint_extract::{Extracted, Needs, Result, SourceSpec};
use phonoprint_systems::Plan;

use crate::Experiment;

/// Transcripts are taken for copies if at least this share of the sides have the same ones.
const COPIED_SHARE: f64 = 0.9;

impl Experiment<'_> {
    /// The names of the systems that read any stream which is the same `before` and `after`.
    pub(super) fn untouched_systems(
        &self,
        before: &Extracted,
        after: &Extracted,
    ) -> Result<Vec<String>> {
        let needs = self.needs();
        let mut untouched = Vec::new();
        for name in needs.streams() {
            let stream = &self.config.streams[name];
            let is_of_transcripts = matches!(stream.source, SourceSpec::Transcripts(_));
            if stream.anonymised.as_ref() == Some(&stream.pattern)
                || is_of_transcripts && is_copied(name, &needs, before, after)?
            {
                untouched.push(name);
            }
        }
        let reads_any = |plan: &&Plan| {
            let needs = plan.recipe.needs();
            needs.streams().iter().any(|name| untouched.contains(name))
        };
        let systems = self.plans.iter().filter(reads_any);
        Ok(systems.map(|plan| plan.spec.name.clone()).collect())
    }
}

fn is_copied(stream: &str, needs: &Needs, before: &Extracted, after: &Extracted) -> Result<bool> {
    let (mut sides, mut copies) = (0.0, 0.0);
    for (before, after) in before.sides.iter().zip(&after.sides) {
        let (Some(before), Some(after)) = (before, after) else {
            continue;
        };
        let mut is_copy = true;
        for view in needs.views().filter(|view| view.stream == stream) {
            is_copy = is_copy && before.is_like(after, view)?;
        }
        sides += 1.0;
        copies += f64::from(is_copy);
    }
    Ok(copies >= COPIED_SHARE * sides)
}
