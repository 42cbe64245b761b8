//! What a kind of evidence must say of itself.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::Arc;

use ngram_counts::{Counts, Row};
use phonoprint_keys::{Result as KeyResult, Section};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use toml::{Table, toml};

use crate::reading::audio::speech_segments;
use crate::reading::recognised::{Recognised, one_best};
use crate::reading::segment::Segment;
use crate::spec::setup::Setup;
use crate::{AudioSpec, Digest, Input, Item, Readings, Result, SourceSpec, StreamSpec};

/// A kind of evidence, implemented for what is fitted of it on a background. Stores hold that in its
/// serialised form.
pub trait Kind: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// What is extracted from each side.
    type Encoder: Encoder;
    /// What it reads from a system's keys.
    type Settings: Debug + Clone + PartialEq;
    /// The structs of the keys that it adds to a stream of audio, and to a system.
    type StreamKeys: JsonSchema;
    type SystemKeys: JsonSchema;

    /// Its name in an explanation.
    const NAME: &str;
    /// The value of `features` that makes a stream of audio give it.
    const FEATURES: Option<&str>;
    /// The scaling of a system that names none and has no recipe.
    const SCALING: &str = "rank";

    /// Reads its keys from a stream of audio.
    fn read_stream(_setup: &mut Setup) -> KeyResult<AudioSpec> {
        Ok(AudioSpec::new(None, ()))
    }

    /// Finds any model that its encoder needs, before a side's files are read. Where streams can differ in
    /// their model it returns its digest, which the cache and a store then record.
    fn prepare(_stream: &StreamSpec) -> Result<Option<Digest>> {
        Ok(None)
    }

    /// Whether it is the stream's own kind.
    fn is_given_by(stream: &StreamSpec) -> bool {
        matches!(&stream.source, SourceSpec::Audio(audio) if Self::FEATURES == Some(&audio.features))
    }

    /// Whether a system's keys ask for it in place of their stream's own kind.
    fn is_asked_for(_system: &mut Section) -> KeyResult<bool> {
        Ok(false)
    }

    /// The keys of its default recipe. Unless they name a `model`, the usual cosine is added.
    fn recipe(_stream: &StreamSpec) -> Table {
        toml! { scaling = "variance" }
    }

    /// Reads its keys from a system.
    fn read_system(system: &mut Section, stream: &StreamSpec) -> KeyResult<Self::Settings>;

    /// What its encoder is asked for.
    fn options(_settings: &Self::Settings) -> <Self::Encoder as Encoder>::Options {
        Default::default()
    }

    /// The highest order of n-grams that it needs, if it needs any.
    fn order(_settings: &Self::Settings) -> usize {
        0
    }

    /// The segments that its encoder gets of a recording, of which any recogniser has `decoded` these
    /// pieces. By default they are the samples, with the recogniser's 1-best.
    fn hear(
        input: &Input,
        decoded: Option<Recognised>,
        _stream: &StreamSpec,
    ) -> Result<Vec<Segment>> {
        let phones = decoded
            .map(|pieces| one_best(pieces, input.path()))
            .transpose()?;
        speech_segments(input, phones.as_deref())
    }

    fn fit(settings: &Self::Settings, background: &Background<Self::Encoder>) -> Result<Self>;

    /// The length of a row.
    fn columns(&self) -> usize;

    /// A side's values, before any scaling.
    fn row(&self, features: &Self::Encoder) -> Result<Row>;

    /// Sums what each column adds to the score of one trial into items that a reader can name. Without
    /// any, the kind is shown as a whole.
    fn explain(
        &self,
        _trial: &Trial<Self::Encoder>,
        _contributions: &[f64],
    ) -> Result<Option<Vec<Item>>> {
        Ok(None)
    }
}

/// What is extracted from one side, implemented for the result: tokens, frames or a vector. Stores hold
/// that in its serialised form.
pub trait Encoder: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// The choices that make one view of it differ from another.
    type Options: Default;

    const ABOUT: About;

    /// There is nothing if the material holds no speech.
    fn encode(material: &Material, options: &Self::Options) -> Result<Option<Self>>;

    /// The options with which a case's test is extracted for its explanation, if that needs more than a
    /// score does.
    fn for_explanations(_options: &Self::Options) -> Option<Self::Options> {
        None
    }

    /// The amount of speech, in steps of its [unit](About::unit).
    fn speech(&self) -> f64;

    /// How many people speak in it, if it can tell.
    fn voices(&self) -> Option<usize> {
        None
    }

    /// The two parts of it that are least alike, if several people seem to speak.
    fn halves(&self) -> &[Arc<Self>] {
        &[]
    }

    /// Roughly the memory that it holds.
    fn bytes(&self) -> usize;

    /// How often each of its tokens occurs, without the sentence markers.
    fn token_counts(&self) -> BTreeMap<String, f64> {
        BTreeMap::new()
    }

    /// The counts of its tokens and of their pairs, by which a store tells how it was typed or decoded.
    fn as_counts(self: Arc<Self>) -> Option<Arc<Counts>> {
        None
    }

    /// The plain values that are shown beside the contributions of its items.
    fn readings(&self, _options: &Self::Options) -> Vec<Readings> {
        Vec::new()
    }

    /// What the reader of an explanation must know of it.
    fn note(_stream: &StreamSpec) -> Option<String> {
        None
    }

    /// A quick form for the cache and for temporary files.
    fn pack(&self) -> Vec<u8> {
        rmp_serde::to_vec_named(self).expect("features are plain data")
    }

    fn unpack(bytes: &[u8]) -> Option<Self> {
        rmp_serde::from_slice(bytes).ok()
    }
}

/// What holds for all of an encoder's results.
#[derive(Clone, Copy)]
pub struct About {
    /// The unit of its amount of speech. There is none if it cannot tell.
    pub unit: Option<&'static str>,
    /// The steps in one unit. A step is about as long as a phone.
    pub steps: f64,
    /// Whether its items are tokens that can be found in the files.
    pub has_places: bool,
    /// Whether it is small enough to fit a system on thousands of altered sides.
    pub is_small: bool,
}

impl About {
    pub const NO_AMOUNT: Self = Self {
        unit: None,
        steps: 1.0,
        has_places: false,
        is_small: false,
    };
    pub const TOKENS: Self = Self {
        unit: Some("tokens"),
        has_places: true,
        ..Self::NO_AMOUNT
    };
    pub const SECONDS: Self = Self {
        unit: Some("seconds of speech"),
        steps: 10.0,
        ..Self::NO_AMOUNT
    };
}

/// What an encoder is given of one side.
pub struct Material<'a> {
    pub stream: &'a StreamSpec,
    /// There is at least one.
    pub segments: &'a [Segment],
    /// The highest order of n-grams that is needed.
    pub order: usize,
}

/// The features of a background's sides, which are loaded as they are asked for.
pub struct Background<'a, E> {
    /// The sides' names.
    pub names: &'a [&'a str],
    pub get: &'a (dyn Fn(usize) -> Result<Arc<E>> + Sync),
}

impl<E> Background<'_, E> {
    pub fn iter(&self) -> impl Iterator<Item = Result<Arc<E>>> + Clone {
        (0..self.names.len()).map(self.get)
    }

    /// What `convert` makes of each side. Its errors get the side's name.
    pub fn map<T>(&self, convert: fn(&E) -> Result<T>) -> impl Iterator<Item = Result<T>> + Clone {
        let named = self.iter().zip(self.names);
        named.map(move |(side, name)| convert(&*side?).map_err(|error| error.within("side", name)))
    }
}

/// The features of the one trial that is being explained.
pub struct Trial<'a, E: Encoder> {
    pub options: &'a E::Options,
    pub known: Vec<Arc<E>>,
    pub test: Arc<E>,
    /// How much the score rises with each value of the test's row, unless the row is scaled.
    pub slopes: Option<&'a [f64]>,
}

/// The row of these values.
pub fn dense_row(values: Vec<f32>) -> Row {
    let length = values.len();
    let (columns, values) = (0..).zip(values).filter(|&(_, value)| value != 0.0).unzip();
    Row::new(length, columns, values)
}
