//! Another system's scores, looked up by name.

use std::sync::Arc;

use phonoprint_extract::{Content, Needs, OutsideScores, Side};
use phonoprint_settings::Section;
use serde::{Deserialize, Serialize};

use super::{ModelKind, STREAM};
use crate::{Catalogue, Context, Error, Evidence, Model, Recipe, Result, Scores, System, Trials};

pub(super) const MODEL: ModelKind = ModelKind {
    name: "scores",
    keys: &[],
    implied_by: &[],
    read,
};

fn read(
    section: &mut Section,
    catalogue: &Catalogue,
) -> phonoprint_settings::Result<Arc<dyn Recipe>> {
    let stream = catalogue.stream_of(section, &STREAM, "scores", |content| {
        content == Content::Scores
    })?;
    Ok(Arc::new(Outside {
        stream: stream.name.clone(),
        files: stream.outside_scores(),
    }))
}

#[derive(Clone, Serialize, Deserialize)]
struct Outside {
    stream: String,
    #[serde(skip)]
    files: Option<Arc<OutsideScores>>,
}

impl Recipe for Outside {
    fn needs(&self, needs: &mut Needs) {
        needs.add_outside_scores(&self.stream);
    }

    fn fit(&self, _: &[Side], _: &Context) -> Result<Arc<dyn System>> {
        Ok(Arc::new(self.clone()))
    }
}

#[typetag::serde(name = "scores")]
impl System for Outside {
    fn score(&self, trials: &Trials) -> Result<Scores> {
        let files = self
            .files
            .as_ref()
            .ok_or_else(|| Error::OutsideScores(self.stream.clone()))?;
        let look_up = |model: &Model| {
            let tests = model
                .tests
                .iter()
                .map(|&test| trials.sides[test].id.as_str());
            Ok(files.scores(
                &model.name,
                &trials.sides[model.enrolment[0]].id,
                model.enrolment.len(),
                tests,
            )?)
        };
        trials.models.iter().map(look_up).collect()
    }

    fn explain(&self, _: &Trials) -> Result<Evidence> {
        Err(Error::Opaque("another system"))
    }
}
