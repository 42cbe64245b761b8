//! The model of a store that is being trained: a new one, or an earlier store's.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::Arc;

use phonoprint_config::Config;
use phonoprint_error::{Error, Result};
use phonoprint_extract::{Need, Needs, REVISION, Side};
use phonoprint_systems::{AnySystem, FixedModel, Plan, Recipe};

use crate::Store;
use crate::disk::format::{Hashes, ModelFile, NeededView, Stream};
use crate::disk::header::io_error;
use crate::disk::layers::{MODEL_HASHES, POPULATION_HASHES};
use crate::model::layer::Model;

/// Where a new store gets its model from.
#[derive(Clone, Copy)]
pub enum ModelPlan<'a> {
    /// It is fitted on the background, as this system of the config.
    Fit(&'a Plan),
    /// It is this store's. Only the population is fitted on the background.
    Keep(&'a Store),
}

impl<'a> ModelPlan<'a> {
    /// What the model reads of each side. It fails unless a store can read that in the `config`'s streams.
    pub fn needs(self, config: &Config) -> Result<Needs> {
        if let Self::Fit(plan) = self
            && let Some(stream) = &plan.spec.outside_scores
        {
            let message = format!(
                "stream {stream:?} holds another system's scores, which a store cannot use; choose a \
                 system without it"
            );
            return Err(Error::request(message));
        }
        let needs = self.recipe().needs();
        for name in needs.streams() {
            let lacking = || {
                Error::config(format!(
                    "the model reads a stream {name:?}; give the config one of that name"
                ))
            };
            if config
                .streams
                .get(name)
                .ok_or_else(lacking)?
                .transcript
                .is_some()
            {
                return Err(Error::config(format!(
                    "stream {name:?} aligns given transcripts, which a store does not have of new speech; \
                     train without `transcript`, so that recognised words are aligned throughout"
                )));
            }
        }
        Ok(needs)
    }

    pub(crate) fn recipe(self) -> Arc<dyn Recipe> {
        match self {
            Self::Fit(plan) => plan.uncalibrated.clone(),
            Self::Keep(Store { model, .. }) => Arc::new(FixedModel {
                system: model.file.system.clone(),
                needs: model.needs(),
            }),
        }
    }

    pub(crate) fn name(self) -> &'a str {
        match self {
            Self::Fit(plan) => &plan.spec.name,
            Self::Keep(store) => &store.model.file.name,
        }
    }

    pub(crate) fn simulates(self) -> bool {
        match self {
            Self::Fit(plan) => plan.spec.simulate == Some(true),
            Self::Keep(store) => store.model.file.simulates,
        }
    }

    /// Refuses a background that would calibrate a model on what that was fitted on.
    pub(crate) fn check_background(self, background: &[Side]) -> Result<()> {
        let Self::Keep(store) = self else {
            return Ok(());
        };
        for side in background {
            if store.model.material.holds(side.hashes())? {
                return Err(Error::refusal(format!(
                    "the model was fitted on material of side {:?}, so ratios from this population would be \
                     overstated; use other speakers, or train a new model",
                    side.id
                )));
            }
        }
        Ok(())
    }

    /// The model's record and the population's hashes, whose files are written into the new store's `folder`.
    pub(crate) fn write(
        self,
        fitted: NewModel,
        background: &[Side],
        folder: &Path,
    ) -> Result<(ModelFile, Hashes)> {
        let NewModel {
            system,
            streams,
            loop_lattices,
        } = fitted;
        let earlier = match self {
            Self::Keep(store) => &store.model,
            Self::Fit(plan) => {
                let needed = |need: &Need| NeededView {
                    view: need.view.clone(),
                    order: need.order,
                };
                let file = ModelFile {
                    name: plan.spec.name.clone(),
                    settings: plan.spec.settings(),
                    extraction_revision: REVISION,
                    streams,
                    loop_lattices,
                    views: plan.uncalibrated.needs().iter().map(needed).collect(),
                    system,
                    reports_ratio_as_score: plan.spec.calibrate || plan.is_unweighted,
                    simulates: self.simulates(),
                    material: Hashes::write(background, &folder.join(MODEL_HASHES))?,
                };
                return Ok((file, Hashes::default()));
            }
        };
        if earlier.file.material.index.is_some() {
            let from = earlier.folder.join(MODEL_HASHES);
            fs::copy(&from, folder.join(MODEL_HASHES)).map_err(io_error(&from))?;
        }
        let file = ModelFile {
            streams,
            loop_lattices,
            extraction_revision: REVISION,
            ..earlier.file.clone()
        };
        let model = Model::open(file, folder)?;
        if let Some(name) = model.unlike_stream(earlier, &earlier.needs()) {
            return Err(Error::config(format!(
                "the model has other settings or another recogniser for stream {name:?}; give the stream the \
                 keys that the model was trained with"
            )));
        }
        Ok((
            model.file,
            Hashes::write(background, &folder.join(POPULATION_HASHES))?,
        ))
    }
}

/// What training has made for a model's record.
pub(crate) struct NewModel {
    /// Its cohorts are empty.
    pub system: AnySystem,
    pub streams: BTreeMap<String, Stream>,
    pub loop_lattices: BTreeSet<String>,
}
