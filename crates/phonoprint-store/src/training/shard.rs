//! Doing part of the decoding and counting of a training ahead of it, as one job of a cluster.

use std::collections::HashSet;
use std::ops::Range;

use phonoprint_config::Config;
use phonoprint_error::Result;
use phonoprint_extract::{Extractor, Side, SideInputs, Workspace};
use phonoprint_systems::ConditionPlan;

use crate::{Background, ModelPlan};

/// Puts into the cache all that [`train`](crate::train) would extract of the sides at some `positions` of
/// the `background`. It fails if that training's conditions cannot be used.
pub fn extract_share(
    config: &Config,
    plan: ModelPlan,
    background: &Background,
    positions: Range<usize>,
    workspace: &Workspace,
) -> Result<()> {
    let conditions =
        ConditionPlan::new(config, plan.name(), plan.simulates(), &plan.needs(config)?)?;
    if positions.is_empty() {
        return Ok(());
    }
    let mut extractor = Extractor::new(&config.streams, workspace);
    extractor.skips_bad_files = config.corpus.skips_bad_files();
    let own = &background.sides[positions];
    extractor.fill_cache(own, &conditions.needs)?;
    let names = HashSet::<_>::from_iter(own.iter().map(|side| &side.identity.id));
    let is_own = |side: &SideInputs| names.contains(&side.identity.id);
    for other in background.other_files {
        let own = Vec::from_iter(other.sides.iter().filter(|side| is_own(side)).cloned());
        extractor.fill_cache(&own, &conditions.needs)?;
    }
    let all = Vec::from_iter(
        background
            .sides
            .iter()
            .map(|side| Side::new(side.identity.clone(), [])),
    );
    conditions.fill_cache(&all, &Vec::from_iter(background.sides), is_own, &extractor)
}
