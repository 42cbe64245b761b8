//! A comparison of known and questioned material, of which nothing is enrolled.

use phonoprint_error::{Error, Result};
use phonoprint_extract::Extractor;

use super::examined::Examined;
use super::rating::{Rater, Rating};
use crate::disk::format::SpeakerSummary;
use crate::speakers::speaker::Speaker;
use crate::{Material, Store};

/// The sides of a comparison, with its rating.
pub(crate) struct Compared {
    pub known: Vec<Examined>,
    pub questioned: Examined,
    pub rating: Rating,
}

impl Compared {
    pub fn new(
        store: &Store,
        known: &[Material],
        group: Option<&str>,
        questioned: &Material,
        extractor: &Extractor,
    ) -> Result<Self> {
        if known.is_empty() {
            return Err(Error::request(
                "there is no known speech; give one sample or more",
            ));
        }
        let mut speaker = Speaker::new("the known speaker", store.population.group(group)?);
        let mut examined = Vec::new();
        for material in known {
            let SpeakerSummary { name, group, .. } = &speaker.summary;
            let side = Examined::new(store, material, name, group.as_deref(), extractor)
                .map_err(Error::of_known_speech)?;
            speaker.add(&side.sample)?;
            examined.push(side);
        }
        let questioned = Examined::questioned(store, questioned, extractor)?;
        Ok(Self {
            rating: Rater::new(store, &questioned)?.rate(speaker)?,
            known: examined,
            questioned,
        })
    }
}
