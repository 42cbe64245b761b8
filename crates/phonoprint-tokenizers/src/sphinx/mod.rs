//! PocketSphinx, driven through its `pocketsphinx_batch` program.

mod align;
mod decoder;
mod fuzzing;
mod grammar;
mod lexicon;
mod model;
mod segmentation;
mod settings;
mod staging;

use std::path::{Path, PathBuf};

pub(crate) use fuzzing::{parse_best_paths, parse_dictionary, parse_model_files};
pub use settings::{SphinxSettings, SphinxTask};

use self::decoder::{Decoder, Search, WordFiles};
use self::lexicon::Lexicon;
use self::model::{AcousticModel, INSTALL};
use self::settings::{LONGEST_PIECE, Options};
use self::staging::Staged;
use crate::fingerprint::Fingerprint;
use crate::installed::locate;
use crate::tokenizer::check_max_seconds;
use crate::{Decoded, Error, Request, Tokenizer, program};

impl SphinxSettings {
    /// Checks the settings, finds the program and reads the model's phones.
    pub fn build(&self) -> Result<Box<dyn Tokenizer>, Error> {
        Ok(Box::new(Sphinx::new(self)?))
    }
}

struct Sphinx {
    decoder: Decoder,
    /// Present unless the task is the phone loop.
    word_files: Option<WordFiles>,
    /// Present if the task is alignment.
    lexicon: Option<Lexicon>,
    options: Options,
    max_seconds: f64,
    fingerprint: String,
}

impl Tokenizer for Sphinx {
    fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    fn decode(&self, batch: &[Request]) -> Vec<Decoded> {
        let stage =
            |request| Staged::new(request, self.decoder.model.sample_rate, self.max_seconds);
        let mut clips: Vec<Staged> = batch.iter().map(stage).collect();
        self.recognise(&mut clips);
        if let Some(lexicon) = &self.lexicon {
            align::align(&self.decoder, lexicon, &mut clips);
        }
        clips.into_iter().map(Staged::finish).collect()
    }
}

impl Sphinx {
    fn new(settings: &SphinxSettings) -> Result<Self, Error> {
        check_max_seconds(settings.max_seconds, LONGEST_PIECE)?;
        settings.check_files()?;
        let options = settings.search_options()?;
        let program = program::find(&settings.program, Path::new("."), INSTALL)?;
        let find = |chosen: &Option<PathBuf>, name| locate(chosen.as_deref(), name, Some(&program));
        let model = AcousticModel::read(find(&settings.model, "en-us")?)?;

        let mut fingerprint = Fingerprint::new("pocketsphinx");
        fingerprint.value(&(settings.task, settings.max_seconds, &options));
        fingerprint.content(&program)?;
        fingerprint.content(&model.folder)?;

        let (mut word_files, mut lexicon) = (None, None);
        if settings.task != SphinxTask::Phones {
            let dictionary = find(&settings.dictionary, "cmudict-en-us.dict")?;
            let language_model = find(&settings.language_model, "en-us.lm.bin")?;
            fingerprint.content(&language_model)?;
            // Read for words too: the decoder would drop entries with foreign phones unannounced.
            let mut entries = Lexicon::default();
            for path in std::iter::once(&dictionary).chain(&settings.extra_dictionary) {
                fingerprint.content(path)?;
                entries.add_file(path, &model.phones)?;
            }
            word_files = Some(WordFiles {
                dictionary,
                language_model,
            });
            lexicon = (settings.task == SphinxTask::Align).then_some(entries);
        }
        let decoder = Decoder::new(program, model)?;
        if !decoder.forgets_noise {
            fingerprint.value(&"a run for each piece");
        }
        Ok(Self {
            decoder,
            word_files,
            lexicon,
            options,
            max_seconds: settings.max_seconds,
            fingerprint: fingerprint.finish(),
        })
    }

    /// Fills in phones or words, except where a transcript is to be aligned instead.
    fn recognise(&self, clips: &mut [Staged]) {
        let aligning = self.lexicon.is_some();
        let mut owners = Vec::new();
        let mut jobs = Vec::new();
        for (clip_index, clip) in clips.iter().enumerate() {
            if aligning && clip.request.transcript.is_some() {
                continue;
            }
            for (index, piece) in clip.pieces.iter().enumerate() {
                if piece.has_sound {
                    owners.push((clip_index, index));
                    jobs.push(piece.job(None));
                }
            }
        }
        let search = match &self.word_files {
            Some(files) => Search::Words {
                files,
                lattices: !aligning,
            },
            None => Search::PhoneLoop,
        };
        let clean = match search {
            Search::PhoneLoop => segmentation::phones,
            _ => segmentation::words,
        };
        let results = self.decoder.decode(search, &self.options, &jobs);
        for ((clip_index, index), result) in owners.into_iter().zip(results) {
            let clip = &mut clips[clip_index];
            match (result, clip.pieces.get_mut(index)) {
                (Ok(hypothesis), Some(piece)) => {
                    piece.decoded.tokens =
                        Some(clean(hypothesis.words, &self.decoder.model.fillers));
                    piece.decoded.slf = hypothesis.lattice;
                }
                (Ok(_), None) => {}
                (Err(failure), _) => clip.fail(Error::recogniser(clip.path(), failure)),
            }
        }
    }
}
