//! Putting a background into the conditions that its store is to cover.

use phonoprint_config::Config;
use phonoprint_extract::{
    Condition, Error, ErrorKind, Extractor, Form, Needs, Result, Side, SideInputs, View,
};
use phonoprint_systems::{Altered, Plan, sides_to_alter};

/// The background's files in one other condition.
pub struct OtherFiles {
    /// The condition's name.
    pub condition: String,
    /// Where the sides are.
    pub sides: Vec<SideInputs>,
}

/// The conditions that change the background's own material. Their programs and files are found now.
pub(crate) fn changes(config: &Config, plan: &Plan, views: &[View]) -> Result<Vec<Condition>> {
    let mut changes = Vec::new();
    if plan.spec.simulate == Some(true) {
        changes = Condition::built_in(views);
    }
    let own = Condition::of_config(config, &changes)?;
    if let Some(first) = own.first()
        && views.iter().all(|view| view.form != Form::Signal)
    {
        let message = format!(
            "condition {:?} changes audio, which system {:?} does not read; give it `files`, or remove it",
            first.name(),
            plan.spec.name
        );
        return Err(Error::new(ErrorKind::Config, message));
    }
    changes.extend(own);
    Ok(changes)
}

/// The background in each condition. `inputs` are those of its `sides`.
pub(crate) fn alter(
    sides: &[Side],
    inputs: &[&SideInputs],
    changes: &[Condition],
    files: &[OtherFiles],
    extractor: &Extractor,
    needs: &Needs,
) -> Result<Vec<Altered>> {
    if changes.is_empty() && files.is_empty() {
        return Ok(Vec::new());
    }
    let chosen: Vec<&SideInputs> = sides_to_alter(sides)?
        .into_iter()
        .map(|at| inputs[at])
        .collect();
    let mut all = Vec::new();
    for other in files {
        let extracted = extractor.extract(&other.sides, needs)?;
        for skipped in &extracted.skipped {
            tracing::warn!(
                "left out {} in condition {:?}: {}",
                skipped.input,
                other.condition,
                skipped.reason
            );
        }
        let sides = extracted.sides.into_iter().flatten().collect();
        all.push(Altered {
            name: other.condition.clone(),
            sides,
            is_fitted: true,
        });
    }
    for (condition, sides) in changes
        .iter()
        .zip(extractor.extract_altered(&chosen, needs, changes)?)
    {
        // Styles only calibrate, so that a store of words scores as a run does.
        all.push(Altered {
            name: condition.name().into(),
            sides,
            is_fitted: condition.is_of_audio(),
        });
    }
    if let Some(lost) = all.iter().find(|each| 2 * each.sides.len() < chosen.len()) {
        let message = format!(
            "only {} of {} sides have any speech in condition {:?}; check it, or remove it",
            lost.sides.len(),
            chosen.len(),
            lost.name
        );
        return Err(Error::new(ErrorKind::Config, message));
    }
    Ok(all)
}
