//! Putting sides into the conditions that a system's ratios are to cover.

use phonoprint_config::Config;
use phonoprint_error::{Error, Result};
use phonoprint_extract::{
    Condition, ConditionSource, Extractor, Needs, Side, SideInputs, StreamSpec, ToAlter, View,
    measuring_views,
};

use super::altered::{Alterable, Altered, sides_to_alter};

/// Some sides' files in one other condition.
pub struct OtherFiles {
    /// The condition's name.
    pub condition: String,
    /// Where the sides are.
    pub sides: Vec<SideInputs>,
}

/// The conditions that one system is calibrated for.
pub struct ConditionPlan {
    /// Those that change a side's own material.
    pub changes: Vec<Condition>,
    /// The views in which a side's condition is measured.
    pub views: Vec<View>,
    /// All that the system and its calibration read of a side.
    pub needs: Needs,
}

impl ConditionPlan {
    /// The config's own conditions for the `system` that has these `needs`, after the built-in ones if it
    /// `simulates`. Their programs and files are found now.
    pub fn new(config: &Config, system: &str, simulates: bool, needs: &Needs) -> Result<Self> {
        let views = measuring_views(&config.streams, needs);
        Ok(Self {
            changes: changes(config, system, simulates, needs, &views)?,
            needs: Needs::from_iter([needs.clone().with_portions(), Needs::of_each(&views)]),
            views,
        })
    }

    /// Puts into the cache what [`alter`](Self::alter) would make of those of the `sides` that are `wanted`. Their
    /// features are not read.
    pub fn fill_cache(
        &self,
        sides: &[Side],
        inputs: &[&SideInputs],
        wanted: impl Fn(&SideInputs) -> bool,
        extractor: &Extractor,
    ) -> Result<()> {
        let mut chosen = to_alter(sides, inputs);
        chosen.retain(|side| wanted(side.inputs));
        extractor
            .extract_altered(&chosen, &self.needs, &self.changes)
            .map(drop)
    }

    /// Some of the `sides` in each condition. `inputs` are theirs, and so are the `files`.
    pub fn alter(
        &self,
        sides: &[Side],
        inputs: &[&SideInputs],
        files: &[OtherFiles],
        extractor: &Extractor,
    ) -> Result<Vec<Altered>> {
        let Self { changes, needs, .. } = self;
        if changes.is_empty() && files.is_empty() {
            return Ok(Vec::new());
        }
        let chosen = to_alter(sides, inputs);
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
                is_chain: false,
                is_disguise: false,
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
                is_chain: condition.is_chain(),
                is_disguise: condition.is_disguise(),
            });
        }
        if let Some(lost) = all.iter().find(|each| 2 * each.sides.len() < chosen.len()) {
            let message = format!(
                "only {} of {} sides have any speech in condition {:?}; check it, or remove it",
                lost.sides.len(),
                chosen.len(),
                lost.name
            );
            return Err(Error::config(message));
        }
        Ok(all)
    }
}

fn to_alter<'a>(sides: &[Side], inputs: &[&'a SideInputs]) -> Vec<ToAlter<'a>> {
    let located = |own: Alterable| ToAlter {
        inputs: inputs[own.position],
        circle: own.circle,
    };
    sides_to_alter(sides).into_iter().map(located).collect()
}

fn changes(
    config: &Config,
    system: &str,
    simulates: bool,
    needs: &Needs,
    views: &[View],
) -> Result<Vec<Condition>> {
    let mut changes = if simulates {
        Condition::built_in(views)
    } else {
        Vec::new()
    };
    let own = Condition::of_specs(&config.conditions, &config.corpus.root, &changes)?;
    if let Some(first) = own.first()
        && !views.iter().any(View::measures_signal)
    {
        return Err(Error::config(format!(
            "condition {:?} changes audio, which system {system:?} does not read; give it `files`, or remove it",
            first.name()
        )));
    }
    changes.extend(own);
    let streams = Vec::from_iter(
        needs
            .streams()
            .into_iter()
            .map(|name| &config.streams[name]),
    );
    for condition in changes.iter().filter(|condition| condition.is_of_audio()) {
        refuse_partial(condition.name(), &streams, StreamSpec::has_audio)?;
    }
    for condition in &config.conditions {
        if let ConditionSource::Files {
            streams: replaced, ..
        } = &condition.source
        {
            refuse_partial(&condition.name, &streams, |stream| {
                replaced.contains(&stream.name)
            })?;
        }
    }
    Ok(changes)
}

/// Refuses a condition that changes the signal in one stream and leaves it clean in another. The store
/// would claim to cover that condition, and be wrong in it.
fn refuse_partial(
    condition: &str,
    streams: &[&StreamSpec],
    is_changed: impl Fn(&StreamSpec) -> bool,
) -> Result<()> {
    let of_signal = || streams.iter().filter(|stream| stream.depends_on_signal());
    match of_signal().find(|stream| !is_changed(stream)) {
        Some(clean) if of_signal().any(|stream| is_changed(stream)) => Err(Error::config(format!(
            "condition {condition:?} cannot change stream {:?}, which would stay clean in every altered copy, so the \
             store would claim a condition that it does not cover; train a system without that stream, or one \
             with `simulate = false` and no such condition",
            clean.name
        ))),
        _ => Ok(()),
    }
}
