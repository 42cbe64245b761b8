//! The built-in phone recogniser.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use phone_loop::{Model, ModelOptions, NULL_WORD};
use phonoprint_audio::{MIN_PIECE_LIMIT, Piece};
use phonoprint_corpus::Token;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::Failure;
use crate::fingerprint::Fingerprint;
use crate::installed;
use crate::tokenizer::{Decoding, check_max_seconds, decode_each_piece};
use crate::{Decoded, DecodedPiece, Error, Request, SILENCE, Tokenizer};

/// At the usual frame rate, this is within the loop's limit on frames.
const LONGEST_PIECE: f64 = 300.0;

/// How to run the phone loop. The default is the installed US English model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PhoneLoopSettings {
    /// The folder of a Sphinx acoustic model, which holds `mdef`. Default: the installed US English
    /// one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<PathBuf>,
    /// Longer audio is cut at pauses before it is decoded.
    #[schemars(range(min = MIN_PIECE_LIMIT, max = LONGEST_PIECE))]
    pub max_seconds: f64,
    /// Apply Sphinx's noise suppression. This replaces the model's own `-remove_noise`.
    pub remove_noise: bool,
}

impl Default for PhoneLoopSettings {
    fn default() -> Self {
        Self {
            model: None,
            max_seconds: 30.0,
            remove_noise: false,
        }
    }
}

struct PhoneLoop {
    model: Model,
    max_seconds: f64,
    fingerprint: String,
}

impl PhoneLoopSettings {
    /// Checks the settings, and finds and reads the model.
    pub fn build(&self) -> Result<Box<dyn Tokenizer>, Error> {
        check_max_seconds(self.max_seconds, LONGEST_PIECE)?;
        let folder = installed::locate(self.model.as_deref(), "en-us", None)?;
        let options = ModelOptions {
            remove_noise: Some(self.remove_noise),
        };
        let model = Model::read(folder, &options)?;
        let mut fingerprint = Fingerprint::new("phone-loop");
        fingerprint.value(&(self.max_seconds, model.digest()));
        Ok(Box::new(PhoneLoop {
            model,
            max_seconds: self.max_seconds,
            fingerprint: fingerprint.finish(),
        }))
    }

    pub(crate) fn anchor(&mut self, folder: &Path) {
        self.model = self.model.take().map(|model| folder.join(model));
    }
}

impl Tokenizer for PhoneLoop {
    fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    fn phone_loop(&self) -> Option<&Arc<phone_loop::PhoneLoop>> {
        Some(self.model.phone_loop())
    }

    fn decode(&self, batch: &[Request]) -> Vec<Decoded> {
        let decode = |request| self.decode_gradually(request).collect();
        batch.iter().map(decode).collect()
    }

    fn decode_gradually(&self, request: &Request) -> Decoding<'_> {
        decode_each_piece(
            request,
            self.model.sample_rate(),
            self.max_seconds,
            |piece| (self.recognise(piece)).map_err(|error| Failure(error.to_string())),
        )
    }
}

impl PhoneLoop {
    /// A piece keeps its likelihoods only if its best path has a phone. Soft counts would find
    /// phones in silence too.
    fn recognise(&self, piece: &Piece) -> Result<DecodedPiece, phone_loop::Error> {
        let likelihoods = self.model.likelihoods(&piece.samples)?;
        let path = match likelihoods.best_path() {
            Err(phone_loop::Error::TooShort { .. }) => Vec::new(),
            path => path?,
        };
        let has_speech = path.iter().any(|phone| phone.label != NULL_WORD);
        let timed = path.iter().filter(|_| has_speech).filter_map(|phone| {
            let is_pause = phone.label == NULL_WORD;
            let label = if is_pause { SILENCE } else { &phone.label };
            Some(Token::timed(label, phone.span?.start, phone.span?.end))
        });
        Ok(DecodedPiece {
            tokens: Some(timed.collect()),
            likelihoods: has_speech.then_some(likelihoods),
            ..DecodedPiece::of(piece)
        })
    }
}
