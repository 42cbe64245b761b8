//! Turning material into a sample that a store will judge.

use phonoprint_error::{Error, Result};
use phonoprint_extract::{Extractor, Needs, Side, SideInputs, View};

use super::sample::Sample;
use super::second_voice::refuse_several_voices;
use crate::model::layer::Model;
use crate::{Finding, Material, Store};

/// Material that has passed the store's checks.
pub(crate) struct Examined {
    pub inputs: SideInputs,
    pub sample: Sample,
    /// The condition that it is most like, or the background's own if none is measured.
    pub condition: usize,
    pub finding: Finding,
}

/// Material that is new to the store, and has not been checked further.
pub(crate) struct Extracted {
    pub inputs: SideInputs,
    pub sample: Sample,
}

impl Extracted {
    /// Extracts a side of `speaker`, and refuses it if the store was fitted on it.
    pub fn new(
        store: &Store,
        material: &Material,
        speaker: &str,
        group: Option<&str>,
        extractor: &Extractor,
    ) -> Result<Self> {
        let Store {
            model, population, ..
        } = store;
        let inputs = material.inputs(&model.streams, speaker, group)?;
        let whole = model.extract(&inputs, &population.needs, extractor)?;
        if store.was_fitted_on(whole.hashes())? {
            return Err(Error::refusal(format!(
                "{} holds material that is in the store's background; train a store that leaves \
                 out this speaker, or their fold",
                whole.id
            )));
        }
        let pieces = match population.calibrator.share_of_longest(&whole).ceil() as usize {
            0 | 1 => Vec::new(),
            count => extractor.extract_pieces(&inputs, &model.needs(), count)?,
        };
        let sample = Sample { whole, pieces };
        Ok(Self { inputs, sample })
    }
}

impl Examined {
    /// Extracts a side of `speaker`, and refuses it if the store cannot judge it or already holds it.
    pub fn new(
        store: &Store,
        material: &Material,
        speaker: &str,
        group: Option<&str>,
        extractor: &Extractor,
    ) -> Result<Self> {
        let Extracted { inputs, sample } =
            Extracted::new(store, material, speaker, group, extractor)?;
        let population = &store.population;
        refuse_several_voices(&sample.whole, &inputs)?;
        population.check(&sample)?;
        let condition = population.conditions.likeliest(&sample.whole)?;
        let length = population.length(std::slice::from_ref(&sample))?;
        let finding = population.finding(
            std::slice::from_ref(&sample.whole),
            length,
            sample.rated().len(),
        )?;
        Ok(Self {
            inputs,
            sample,
            condition,
            finding,
        })
    }

    /// The same for speech whose speaker is in question.
    pub fn questioned(store: &Store, material: &Material, extractor: &Extractor) -> Result<Self> {
        Self::new(store, material, "the questioned speaker", None, extractor)
    }

    /// Its whole side, with all that an explanation reads of a test.
    pub fn in_detail(&self, model: &Model, extractor: &Extractor) -> Result<Side> {
        let whole = &self.sample.whole;
        let views = Vec::from_iter(whole.views().filter_map(View::for_explanations));
        let detailed = model.extract(&self.inputs, &Needs::of_each(&views), extractor)?;
        Ok(whole.with_views_of(&detailed))
    }
}
