//! A side's embedding, and the part of it that comes from each phone.

use std::collections::BTreeMap;
use std::sync::Arc;

use phonoprint_audio::{Clip, float_wav};
use phonoprint_corpus::{DataFile, Token};
use phonoprint_tokenizers::{Request, SILENCE, Settings};
use serde::{Deserialize, Serialize};
use speech_features::{FramePlace, SAMPLE_RATE, Speech, SpeechBuilder, frame_time};
use voice_embedding::{Half, Network};

use super::embedding::{Embedding, PhonePart};
use super::model::{Loaded, Model};
use crate::kinds::kind::{About, Encoder, Material};
use crate::reading::parts;
use crate::reading::recognised::one_best;
use crate::reading::segment::Body;
use crate::{Error, Result, StreamSpec};

/// Less speech than this, in seconds, is taken to be none.
pub(super) const LEAST_SECONDS: f64 = 0.25;

/// A longer side is embedded in equal stretches of about this length or less, which bounds the memory.
const STRETCH_SECONDS: usize = 20 * 60;

/// How much is made of a side's voice.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Detail {
    /// Its embedding.
    #[default]
    Whole,
    /// Each phone's part of that too, which takes the phone loop.
    ByPhone,
}

impl Encoder for Embedding {
    type Options = Detail;
    const ABOUT: About = About {
        is_small: true,
        ..About::SECONDS
    };

    fn encode(material: &Material, detail: &Detail) -> Result<Option<Self>> {
        let samples: usize = material.segments.iter().map(parts::length).sum();
        let stretches = parts::runs(
            material.segments,
            samples.div_ceil(STRETCH_SECONDS * SAMPLE_RATE),
        );
        let mut all = Vec::new();
        for segments in stretches.iter().filter(|segments| !segments.is_empty()) {
            all.extend(Self::of_stretch(
                &Material {
                    segments,
                    ..*material
                },
                *detail,
            )?);
        }
        Ok(if all.len() > 1 {
            Some(Self::joined(&all))
        } else {
            all.pop()
        })
    }

    fn for_explanations(_: &Detail) -> Option<Detail> {
        Some(Detail::ByPhone)
    }

    fn speech(&self) -> f64 {
        self.seconds * Self::ABOUT.steps
    }

    fn voices(&self) -> Option<usize> {
        self.voices
    }

    fn halves(&self) -> &[Arc<Self>] {
        &self.halves
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.vector[..]) * (1 + self.halves.len() + self.by_phone.len())
    }

    /// The seconds of each phone, if it is split by phone.
    fn token_counts(&self) -> BTreeMap<String, f64> {
        let seconds = |part: &PhonePart| (part.phone.clone(), part.share * self.seconds);
        self.by_phone.iter().map(seconds).collect()
    }

    fn note(stream: &StreamSpec) -> Option<String> {
        let loaded = stream.settings::<Model>().and_then(Model::load).ok()?;
        let split = match *loaded {
            Loaded::Default(_) => {
                "Its score is divided among the phones of the questioned speech. The division is rough, because the \
                 network also hears 70 milliseconds on either side of each phone."
            }
            Loaded::Onnx { .. } => "Its score is not split by phone.",
        };
        Some(format!(
            "The voice is measured by a neural network, whose output also depends on the microphone and the room. \
             {split}"
        ))
    }
}

impl Embedding {
    fn of_stretch(material: &Material, detail: Detail) -> Result<Option<Self>> {
        let model = material.stream.settings::<Model>()?;
        let mut builder = SpeechBuilder::with_window(model.window);
        material.each_piece(|samples, _| builder.add(samples))?;
        let loaded = model.load()?;
        let speech = match *loaded {
            Loaded::Default(_) => builder.finish(),
            Loaded::Onnx { .. } => builder.finish_without_floor(),
        };
        if speech.seconds() < LEAST_SECONDS {
            return Ok(None);
        }
        let mut embedding = Self::plain(Vec::new(), speech.seconds());
        match &*loaded {
            Loaded::Default(network) => {
                let voices = network.find_voices(&speech, None).map_err(Error::system)?;
                (embedding.vector, embedding.voices) = (voices.embedding, Some(voices.count));
                let alone = |half: Half| Self::plain(half.embedding, half.seconds);
                let halves = voices.halves.into_iter().flatten();
                embedding.halves = halves.map(alone).map(Arc::new).collect();
                if detail == Detail::ByPhone {
                    embedding.by_phone = by_phone(network, &speech, material)?;
                }
            }
            Loaded::Onnx { network, .. } => {
                embedding.vector = network.embed(&speech).map_err(Error::system)?
            }
        }
        Ok(Some(embedding))
    }
}

fn by_phone(network: &Network, speech: &Speech, material: &Material) -> Result<Vec<PhonePart>> {
    let heard = phones_of_pieces(material)?;
    let phone_at = |&FramePlace { piece, frame }: &FramePlace| {
        let (tokens, time) = (&heard[piece], Some(frame_time(frame)));
        let begun = &tokens[..tokens.partition_point(|token| token.start <= time)];
        begun
            .last()
            .filter(|token| token.end > time)
            .map_or(SILENCE, |token| &token.label)
    };
    let of_frames = Vec::from_iter(speech.places.iter().map(phone_at));
    let mut phones = of_frames.clone();
    phones.sort_unstable();
    phones.dedup();
    let group = |frame: usize| phones.partition_point(|&phone| phone < of_frames[frame]);
    let parts = network.split(speech, group).map_err(Error::system)?;
    let spoken = phones
        .iter()
        .zip(parts)
        .filter(|(_, part)| part.share > 0.0);
    let named = spoken.map(|(&phone, part)| PhonePart {
        phone: phone.into(),
        share: part.share,
        vector: part.vector,
    });
    Ok(named.collect())
}

/// The phone loop's 1-best for each piece, with times from the start of that piece.
fn phones_of_pieces(material: &Material) -> Result<Vec<Vec<Token>>> {
    let phone_loop = Settings::default().build()?;
    let mut heard = Vec::new();
    for segment in material.segments {
        if let Body::Speech { samples, .. } = &segment.body {
            let path = &segment.origin.path;
            let file = DataFile::in_memory(
                &path.to_string_lossy(),
                float_wav(&samples.get()?, SAMPLE_RATE as u32),
            );
            let decoded = phone_loop.decode_gradually(&Request::new(Clip::new(file)));
            heard.push(one_best(decoded, path)?);
        }
    }
    Ok(heard)
}
