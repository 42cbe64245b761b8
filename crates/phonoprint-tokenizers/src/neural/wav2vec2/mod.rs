//! wav2vec 2.0 with a CTC head (Baevski et al., 2020), on the CPU with candle.
//!
//! Activations are matrices of frames by channels throughout, so that every convolution is a
//! matrix product.

mod encoder;
mod features;
mod files;
mod layers;

use candle_core::{DType, Device, Tensor};
use candle_nn::VarBuilder;
use phonoprint_audio::Piece;

use self::encoder::Encoder;
use self::features::FeatureExtractor;
use self::files::Repository;
use self::layers::Linear;
use super::config::{Config, Preprocessor};
use super::settings::NeuralSettings;
use super::vocabulary::Vocabulary;
use crate::error::{Failure, read_model_file};
use crate::fingerprint::Fingerprint;
use crate::tokenizer::decode_each_piece;
use crate::{Decoded, DecodedPiece, Error, Request, Tokenizer};

/// A loaded wav2vec 2.0 recogniser. Its matrix products use the caller's rayon pool.
pub struct Wav2Vec2 {
    network: Network,
    preprocessor: Preprocessor,
    vocabulary: Vocabulary,
    frame_shift: f64,
    max_seconds: f64,
    fingerprint: String,
}

impl Tokenizer for Wav2Vec2 {
    fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    fn decode(&self, batch: &[Request]) -> Vec<Decoded> {
        let rate = self.preprocessor.sampling_rate;
        let decode = |request| {
            decode_each_piece(request, rate, self.max_seconds, |piece| {
                self.recognise(piece)
            })
            .collect()
        };
        batch.iter().map(decode).collect()
    }
}

impl Wav2Vec2 {
    /// Loads a model from a folder, the Hugging Face cache or the hub.
    pub fn load(settings: &NeuralSettings) -> Result<Self, Error> {
        let mut fingerprint = Fingerprint::new("wav2vec2");
        fingerprint.value(&settings.max_seconds);
        let mut repository = Repository::open(settings, &mut fingerprint)?;
        let config = repository.json::<Config>(&["config.json"])?.checked();
        let config = config.map_err(|reason| repository.fault("config.json", reason))?;
        let names = ["preprocessor_config.json", "processor_config.json"];
        let preprocessor = repository.json::<Preprocessor>(&names)?.unwrapped();
        let vocabulary = Vocabulary::checked(&repository.json(&["vocab.json"])?, &config)
            .map_err(|reason| repository.fault("vocab.json", reason))?;

        let path = repository.first_of(&["model.safetensors", "pytorch_model.bin"])?;
        let weights = if path.extension().is_some_and(|extension| extension == "bin") {
            VarBuilder::from_pth(&path, DType::F32, &Device::Cpu)
        } else {
            VarBuilder::from_buffered_safetensors(read_model_file(&path)?, DType::F32, &Device::Cpu)
        };
        let network = weights.and_then(|weights| Network::load(&config, &weights));
        let network = network.map_err(|error| {
            let reason = format!("does not hold a wav2vec 2.0 model fine-tuned for CTC: {error}");
            Error::model(&path, reason)
        })?;
        let samples_a_frame: f64 = config.conv_stride.iter().map(|&step| step as f64).product();
        Ok(Self {
            frame_shift: samples_a_frame / f64::from(preprocessor.sampling_rate),
            network,
            preprocessor,
            vocabulary,
            max_seconds: settings.max_seconds,
            fingerprint: fingerprint.finish(),
        })
    }

    /// The network's raw output for samples at the model's rate: frames by the model's whole
    /// vocabulary, a frame's values together. Audio shorter than one frame gives none.
    pub fn logits(&self, samples: &[f32]) -> Result<Vec<f32>, candle_core::Error> {
        let samples = prepare(samples, &self.preprocessor);
        match self.network.features.forward(&samples)? {
            Some(features) => self.network.classify(&features)?.flatten_all()?.to_vec1(),
            None => Ok(Vec::new()),
        }
    }

    fn recognise(&self, piece: &Piece) -> Result<DecodedPiece, Failure> {
        let logits = self.logits(&piece.samples);
        let logits = logits.map_err(|error| Failure(error.to_string()))?;
        if !logits.iter().all(|logit| logit.is_finite()) {
            let reason = "the model's output is not finite; check its weights";
            return Err(Failure(reason.to_owned()));
        }
        let posteriors = self.vocabulary.posteriors(&logits, self.frame_shift);
        Ok(DecodedPiece {
            posteriors: (!logits.is_empty()).then_some(posteriors),
            ..DecodedPiece::of(piece)
        })
    }
}

struct Network {
    features: FeatureExtractor,
    encoder: Encoder,
    head: Linear,
}

impl Network {
    fn load(config: &Config, weights: &VarBuilder) -> candle_core::Result<Self> {
        let body = weights.pp("wav2vec2");
        let (inputs, outputs) = (config.hidden_size, config.vocab_size);
        Ok(Self {
            head: Linear::load(&weights.pp("lm_head"), inputs, outputs)?,
            features: FeatureExtractor::load(config, &body)?,
            encoder: Encoder::load(config, &body.pp("encoder"))?,
        })
    }

    fn classify(&self, features: &Tensor) -> candle_core::Result<Tensor> {
        self.head.forward(&self.encoder.forward(features)?)
    }
}

/// `(x − mean) / √(variance + 1e-7)`, if the model was trained on such input.
fn prepare(samples: &[f32], preprocessor: &Preprocessor) -> Vec<f32> {
    if !preprocessor.do_normalize {
        return samples.to_vec();
    }
    let (mean, scale) = layers::standardiser(samples, 1e-7);
    samples.iter().map(|x| (x - mean) * scale).collect()
}
