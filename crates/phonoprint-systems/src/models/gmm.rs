//! The likelihood ratio of a MAP-adapted cepstral mixture against the background's.

use std::sync::Arc;

use phonoprint_acoustic::{Cepstral, CepstralSettings, Scoring};
use phonoprint_extract::{Content, Form, Needs, Side, View};
use phonoprint_settings::{Key, Kind, Section};
use serde::{Deserialize, Serialize};

use super::{ModelKind, STREAM, score_prepared};
use crate::vectors::acoustic::{cepstral_settings, fit_cepstral};
use crate::{Catalogue, Context, Error, Evidence, Recipe, Result, Scores, System, Trials};

const SCORING: Key = Key::new(
    "scoring",
    Kind::Choice(|| vec!["linear", "frames"]),
    "The ratio to first order from each side's statistics, or frame by frame. See [acoustic systems](acoustic.md).",
);

pub(super) const MODEL: ModelKind = ModelKind {
    name: "gmm",
    keys: &[SCORING],
    implied_by: &[SCORING],
    read,
};

fn read(
    section: &mut Section,
    catalogue: &Catalogue,
) -> phonoprint_settings::Result<Arc<dyn Recipe>> {
    let has_frames = |content| matches!(content, Content::Cepstra | Content::ClassedCepstra);
    let stream = catalogue.stream_of(
        section,
        &STREAM,
        "audio with `features = \"cepstral\"`",
        has_frames,
    )?;
    let mut settings = cepstral_settings(section)?;
    settings.scoring = section.or(
        &SCORING,
        if settings.scoring == Scoring::Linear {
            "linear"
        } else {
            "frames"
        },
    )?;
    Ok(Arc::new(GmmRecipe {
        view: View::new(&stream.name, Form::Frames),
        settings,
    }))
}

struct GmmRecipe {
    view: View,
    settings: CepstralSettings,
}

impl Recipe for GmmRecipe {
    fn needs(&self, needs: &mut Needs) {
        needs.add(&self.view, 0);
    }

    fn fit(&self, background: &[Side], context: &Context) -> Result<Arc<dyn System>> {
        Ok(Arc::new(Gmm {
            view: self.view.clone(),
            mixture: fit_cepstral(&self.settings, &self.view, background, context)?,
        }))
    }
}

#[derive(Serialize, Deserialize)]
struct Gmm {
    view: View,
    mixture: Arc<Cepstral>,
}

#[typetag::serde(name = "gmm")]
impl System for Gmm {
    fn score(&self, trials: &Trials) -> Result<Scores> {
        let prepare = |side: &Side| Ok(self.mixture.prepare(&*side.frames(&self.view)?)?);
        score_prepared(trials, prepare, |model, sides| {
            let speaker = self
                .mixture
                .enrol(model.enrolment.iter().map(|&side| &sides[side]))?;
            model
                .tests
                .iter()
                .map(|&test| Ok(self.mixture.score(&speaker, &sides[test])?))
                .collect()
        })
    }

    fn explain(&self, _: &Trials) -> Result<Evidence> {
        Err(Error::Opaque("a cepstral mixture"))
    }
}
