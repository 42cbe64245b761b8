//! Reading the files of a Sphinx acoustic model into a [`Model`].

mod arrays;
mod bytes;
mod definition;
mod parameters;
mod weights;

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::Arc;

use self::arrays::{Gaussians, Matrices};
use self::bytes::{Parsed, damaged, ensure};
pub use self::definition::mdef_phones;
use self::definition::{BasePhone, Definition};
pub use self::parameters::ModelOptions;
use self::parameters::Parameters;
use self::weights::Weights;
use crate::error::{Error, Result};
use crate::front_end::{Cepstra, FrontEnd};
use crate::mixtures::{Codebook, Mixtures, Stream};
use crate::{Model, Phone, PhoneLoop};

// Sphinx's default `-varfloor` and `-tmatfloor`.
const VARIANCE_FLOOR: f32 = 1e-4;
const TRANSITION_FLOOR: f64 = 1e-4;

/// A model's files. The digest takes in all that decides the likelihoods.
struct Files<'a> {
    folder: &'a Path,
    read: &'a dyn Fn(&str) -> io::Result<Vec<u8>>,
    digest: blake3::Hasher,
}

/// One state of the loop.
struct State {
    /// The place of its phone in `mdef`.
    phone: usize,
    senone: usize,
}

impl Model {
    /// Reads the folder that holds `mdef`. The model may be tied, semi-continuous or continuous.
    pub fn read(folder: impl AsRef<Path>, options: &ModelOptions) -> Result<Self> {
        let folder = folder.as_ref();
        read_model(folder, options, &|name| std::fs::read(folder.join(name)))
    }

    /// Reads a model from memory. `file` gives the content of each file by its name, if it exists.
    pub fn from_files(
        file: impl Fn(&str) -> Option<Vec<u8>>,
        options: &ModelOptions,
    ) -> Result<Self> {
        let read = |name: &str| file(name).ok_or(std::io::ErrorKind::NotFound.into());
        read_model(Path::new(""), options, &read)
    }
}

/// `folder` is only for messages.
fn read_model(
    folder: &Path,
    options: &ModelOptions,
    read: &dyn Fn(&str) -> io::Result<Vec<u8>>,
) -> Result<Model> {
    let mut files = Files {
        folder,
        read,
        digest: blake3::Hasher::new(),
    };
    let mut definition = files.parse("mdef", Definition::parse)?;
    let noises = files.text("noisedict")?;
    for phone in &mut definition.phones {
        phone.is_filler |= is_noise(&phone.label, &noises);
    }
    let mut in_order = Vec::from_iter(definition.phones.iter().enumerate());
    in_order.sort_by_key(|(_, phone)| phone.is_filler);
    let front_end = files.front_end(options)?;
    let phones = files.parse("transition_matrices", |bytes| {
        let matrices = Matrices::parse(bytes)?;
        let with_transitions = |&(_, base): &(_, _)| phone(base, &matrices);
        in_order.iter().map(with_transitions).collect()
    })?;
    let phone_loop = PhoneLoop::new(phones, front_end.frame_seconds())
        .map_err(|error| files.error("mdef", error.to_string()))?;
    let mut states = Vec::new();
    for (phone, base) in in_order {
        states.extend(base.senones.iter().map(|&senone| State { phone, senone }));
    }
    let mixtures = files.mixtures(&definition, &states, &front_end)?;
    let labels = phone_loop.speech_phones().iter();
    for label in labels.map(|phone| phone.label.as_bytes()) {
        files.digest.update(label).update(b" ");
    }
    Ok(Model {
        front_end,
        mixtures,
        phone_loop: Arc::new(phone_loop),
        digest: files.digest.finalize().to_hex().to_string(),
    })
}

impl Files<'_> {
    fn front_end(&mut self, options: &ModelOptions) -> Result<FrontEnd> {
        let transform = self.parse_if_present("feature_transform", Matrices::parse)?;
        let text = self.text("feat.params")?;
        let mut build = || {
            let parameters = Parameters::parse(&text, options)?;
            let (settings, normalisation) = (parameters.cepstra()?, parameters.normalisation()?);
            let layout = parameters.layout(settings.cepstra, transform.as_ref())?;
            self.digest.update(parameters.in_effect().as_bytes());
            Ok(FrontEnd {
                cepstra: Cepstra::new(settings)?,
                normalisation,
                layout,
            })
        };
        build().map_err(|problem| self.error("feat.params", problem))
    }

    fn mixtures(
        &mut self,
        definition: &Definition,
        states: &[State],
        front_end: &FrontEnd,
    ) -> Result<Mixtures> {
        let means = self.parse("means", Gaussians::parse)?;
        let (shape, layout) = (&means.shape, &front_end.layout);
        if shape.stream_lengths != layout.stream_lengths() {
            let problem = format!(
                "gives streams of {:?} features, but the means have {:?}; restore the model's own \
                 feat.params and feature_transform",
                layout.stream_lengths(),
                shape.stream_lengths
            );
            return Err(self.error("feat.params", problem));
        }
        let mut variances = self.parse("variances", |bytes| {
            let variances = Gaussians::parse(bytes)?;
            ensure(
                variances.shape == *shape,
                "its sizes are not those of the means",
            )?;
            Ok(variances)
        })?;
        for variance in &mut variances.values {
            *variance = variance.max(VARIANCE_FLOOR);
        }
        let codebook_of: fn(&State) -> usize = match shape.codebooks {
            1 => |_| 0,
            count if count == definition.senones => |state| state.senone,
            count if count == definition.phones.len() => |state| state.phone,
            _ => {
                let cause = "its codebooks are not one in all, one a phone or one a senone";
                return Err(self.error("means", damaged(cause)));
            }
        };
        let all = definition.senones;
        let wanted = Vec::from_iter(states.iter().map(|state| state.senone));
        let dumped = |bytes: &[u8]| weights::from_dump(bytes, shape, all, &wanted);
        let counted = |bytes: &[u8]| weights::from_counts(bytes, shape, all, &wanted);
        let weights = match self.parse_if_present("sendump", dumped)? {
            Some(weights) => weights,
            None => self.parse("mixture_weights", counted)?,
        };
        let mut members: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (index, state) in states.iter().enumerate() {
            members.entry(codebook_of(state)).or_default().push(index);
        }
        let build = |(index, states)| codebook(index, states, &means, &variances, &weights);
        Ok(Mixtures {
            codebooks: members.into_iter().map(build).collect(),
            dimension: layout.dimension(),
            state_count: states.len(),
        })
    }

    fn parse<T>(&mut self, name: &str, parse: impl FnOnce(&[u8]) -> Parsed<T>) -> Result<T> {
        let problem = "is missing; name the folder of a whole Sphinx acoustic model";
        let parsed = self.parse_if_present(name, parse)?;
        parsed.ok_or_else(|| self.error(name, problem.into()))
    }

    fn parse_if_present<T>(
        &mut self,
        name: &str,
        parse: impl FnOnce(&[u8]) -> Parsed<T>,
    ) -> Result<Option<T>> {
        let Some(bytes) = self.bytes(name)? else {
            return Ok(None);
        };
        self.digest.update(blake3::hash(&bytes).as_bytes());
        let parsed = parse(&bytes).map_err(|problem| self.error(name, problem));
        parsed.map(Some)
    }

    /// A missing file is empty.
    fn text(&self, name: &str) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.bytes(name)?.unwrap_or_default()).into_owned())
    }

    fn bytes(&self, name: &str) -> Result<Option<Vec<u8>>> {
        match (self.read)(name) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(self.error(name, format!("{cause}; name a readable model folder"))),
        }
    }

    fn error(&self, name: &str, problem: String) -> Error {
        let path = self.folder.join(name);
        Error::Model { path, problem }
    }
}

/// Whether a phone is silence or a noise by its name, or by a word of the noise dictionary.
fn is_noise(label: &str, noise_dictionary: &str) -> bool {
    let has_it = |entry: &str| entry.split_whitespace().skip(1).any(|phone| phone == label);
    label == "SIL"
        || label.starts_with('+') && label.ends_with('+')
        || noise_dictionary.lines().any(has_it)
}

fn phone(base: &BasePhone, matrices: &Matrices) -> Parsed<Phone> {
    let states = base.senones.len();
    ensure(
        matrices.rows == states && matrices.columns == states + 1,
        "its sizes do not match mdef",
    )?;
    Ok(Phone {
        label: base.label.clone(),
        is_pause: base.is_filler,
        transitions: matrices.probabilities(base.transitions, TRANSITION_FLOOR, |p| p > 0.0)?,
    })
}

/// `weights` has those of every state of the loop.
fn codebook(
    index: usize,
    states: Vec<usize>,
    means: &Gaussians,
    variances: &Gaussians,
    weights: &[Weights],
) -> Codebook {
    let mut streams = Vec::new();
    let mut first = 0;
    for (stream, length) in means.shape.stream_lengths.iter().enumerate() {
        let own = Vec::from_iter(states.iter().map(|&state| &weights[state][stream][..]));
        streams.push(Stream::new(
            first..first + length,
            means.of(index, stream),
            variances.of(index, stream),
            &own,
        ));
        first += length;
    }
    Codebook { states, streams }
}
