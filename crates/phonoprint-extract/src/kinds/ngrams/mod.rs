//! How often a speaker uses each sequence of phones or words.

mod encoder;
mod items;
mod keys;

use ngram_counts::{Counts, Row, Vocabulary, VocabularyBuilder, VocabularyOptions};
use phonoprint_keys::{Result as KeyResult, Section};
use rayon::prelude::*;
use toml::Table;

use super::kind::{Background, Kind, Trial};
use crate::reading::recognised::{self, Recognised};
use crate::reading::segment::Segment;
use crate::spec::audio::{TOKENS, read_recogniser};
use crate::spec::setup::Setup;
use crate::spec::tokens::{BonusKey, CountingKeys, ScaleKey};
use crate::{AudioSpec, Counting, Input, Item, Result, StreamSpec};

pub use self::items::pooled_frequencies;
pub use self::keys::NgramSpec;

/// The background is pooled in runs of sides, a thread each, and then the runs are pooled.
const MOST_RUNS: usize = 16;
const LEAST_RUN: usize = 256;

impl Kind for Vocabulary {
    type Encoder = Counts;
    type Settings = NgramSpec;
    type StreamKeys = ();
    type SystemKeys = (
        keys::NgramKeys,
        keys::ProseKey,
        ScaleKey,
        BonusKey,
        CountingKeys,
    );

    const NAME: &str = "N-grams";
    const FEATURES: Option<&str> = Some(TOKENS);
    const SCALING: &str = "tfllr";

    fn read_stream(setup: &mut Setup) -> KeyResult<AudioSpec> {
        Ok(AudioSpec::new(Some(read_recogniser(setup)?), ()))
    }

    fn is_given_by(stream: &StreamSpec) -> bool {
        stream.has_tokens()
    }

    fn recipe(stream: &StreamSpec) -> Table {
        match stream.has_soft_counts() {
            true => keys::soft_counts_recipe(),
            false => keys::recipe(stream),
        }
    }

    fn read_system(system: &mut Section, stream: &StreamSpec) -> KeyResult<NgramSpec> {
        NgramSpec::read(system, stream)
    }

    fn options(spec: &NgramSpec) -> Counting {
        spec.counting.clone()
    }

    fn order(spec: &NgramSpec) -> usize {
        spec.vocabulary.orders.last().copied().unwrap_or(1)
    }

    fn hear(input: &Input, decoded: Option<Recognised>, _: &StreamSpec) -> Result<Vec<Segment>> {
        recognised::segments(decoded.into_iter().flatten(), input.path())
    }

    fn fit(spec: &NgramSpec, background: &Background<Counts>) -> Result<Self> {
        let unselected = VocabularyOptions {
            orders: spec.vocabulary.orders.clone(),
            ..VocabularyOptions::default()
        };
        let pool = |sides: &[usize]| -> Result<Option<Self>> {
            let mut builder = VocabularyBuilder::new(&unselected)?;
            for &side in sides {
                builder.add(&*(background.get)(side)?)?;
            }
            match builder.finish() {
                Err(ngram_counts::Error::EmptyVocabulary) => Ok(None),
                pooled => Ok(Some(pooled?)),
            }
        };
        let mut builder = VocabularyBuilder::new(&spec.vocabulary)?;
        let all = Vec::from_iter(0..background.names.len());
        // The runs do not depend on the number of threads, so that sums round alike.
        let run = all.len().div_ceil(MOST_RUNS).max(LEAST_RUN);
        for sides in all.chunks(run * rayon::current_num_threads()) {
            let pooled = sides.par_chunks(run).map(pool);
            for part in pooled.collect::<Result<Vec<_>>>()?.iter().flatten() {
                builder.add(part.background())?;
            }
        }
        Ok(builder.finish()?)
    }

    fn columns(&self) -> usize {
        self.len()
    }

    fn row(&self, counts: &Counts) -> Result<Row> {
        Ok(self.frequencies(counts))
    }

    fn explain(&self, trial: &Trial<Counts>, contributions: &[f64]) -> Result<Option<Vec<Item>>> {
        Ok(Some(items::explain(self, trial, contributions)))
    }
}
