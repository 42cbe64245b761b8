//! From a config and a choice of system and fold to what a store is trained on.

use std::path::Path;

use phonoprint_config::Config;
use phonoprint_experiment::Experiment;
use phonoprint_extract::{Error, Result, SideInputs, Workspace};
use phonoprint_store::{Background, ModelPlan, Store, Trained};
use phonoprint_systems::{OtherFiles, Plan};

/// What to [`train`](crate::train).
#[derive(Debug, Clone, Copy, Default)]
pub struct Training<'a> {
    /// The system's name. It is needed if the config has several.
    pub system: Option<&'a str>,
    /// A fold to leave out of the background, so that its speakers can be enrolled.
    pub exclude_fold: Option<&'a str>,
    /// An earlier store whose speakers are carried over, where their features permit.
    pub enrolled_from: Option<&'a Path>,
}

/// A training whose background has been found on disk.
pub(crate) struct PreparedTraining<'a> {
    pub experiment: Experiment<'a>,
    model: Model<'a>,
    sides: Vec<SideInputs>,
    other_files: Vec<OtherFiles>,
    earlier: Option<Store>,
}

enum Model<'a> {
    Fitted(Plan),
    Kept(&'a Store),
}

impl Model<'_> {
    fn plan(&self) -> ModelPlan<'_> {
        match self {
            Self::Fitted(plan) => ModelPlan::Fit(plan),
            Self::Kept(store) => ModelPlan::Keep(store),
        }
    }
}

impl<'a> PreparedTraining<'a> {
    /// The model is that of the `kept` store, or else is to be fitted.
    pub fn new(config: &'a Config, kept: Option<&'a Store>, training: Training) -> Result<Self> {
        let model = match (kept, training.system) {
            (Some(_), Some(_)) => {
                return Err(Error::request(
                    "a model that is kept has its own system; name none",
                ));
            }
            (Some(store), None) => Model::Kept(store),
            (None, system) => Model::Fitted(Plan::new(config, config.system(system)?)),
        };
        let earlier = training.enrolled_from.map(Store::open).transpose()?;
        let (experiment, needs) = (Experiment::new(config)?, model.plan().needs(config)?);
        Ok(Self {
            sides: experiment.background(training.exclude_fold, &needs)?,
            other_files: experiment.background_in_other_files(training.exclude_fold, &needs)?,
            experiment,
            model,
            earlier,
        })
    }

    pub fn train(&self, folder: &Path, workspace: &Workspace) -> Result<Trained> {
        let (config, earlier) = (self.experiment.config, self.earlier.as_ref());
        phonoprint_store::train(
            config,
            self.model.plan(),
            &self.background(),
            earlier,
            folder,
            workspace,
        )
    }

    fn background(&self) -> Background<'_> {
        Background {
            sides: &self.sides,
            enrol_sides: self.experiment.enrol_sides(),
            other_files: &self.other_files,
        }
    }
}

/// What a cluster's jobs need.
#[cfg(feature = "command")]
impl PreparedTraining<'_> {
    /// Checks the conditions, and that a store can be made in `folder`.
    pub fn check(&self, folder: &Path) -> Result<()> {
        phonoprint_store::checked_folder(folder)?;
        self.extract(0..0, &Workspace::default())
    }

    /// Decodes and counts one shard into the cache. Returns the number of its sides.
    pub fn extract_shard(
        &self,
        shard: phonoprint_experiment::Shard,
        workspace: &Workspace,
    ) -> Result<usize> {
        let positions = shard.among(self.sides.len());
        self.extract(positions.clone(), workspace)
            .map(|()| positions.len())
    }

    fn extract(&self, positions: std::ops::Range<usize>, workspace: &Workspace) -> Result<()> {
        let config = self.experiment.config;
        phonoprint_store::extract_share(
            config,
            self.model.plan(),
            &self.background(),
            positions,
            workspace,
        )
    }
}
