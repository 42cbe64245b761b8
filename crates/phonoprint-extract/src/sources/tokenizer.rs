//! The keys that choose and set up an audio stream's recogniser.

use std::path::{Path, PathBuf};

use phonoprint_settings::{Key, Kind, Section};
use phonoprint_tokenizers::{CommandSettings, NeuralSettings, Settings, SphinxSettings};

use super::TRANSCRIPT;

const TOKENIZER: Key = Key::new(
    "tokenizer",
    Kind::Choice(|| vec!["pocketsphinx", "neural", "command"]),
    "The recogniser. Default `\"command\"` if `command` is set, else `\"pocketsphinx\"`.",
);
const TASK: Key = Key::new(
    "task",
    Kind::Choice(|| vec!["phones", "words", "align"]),
    "What PocketSphinx gives: open-loop phone lattices, word lattices, or the aligned phones of words. Default `\"phones\"`.",
);
const MODEL: Key = Key::new(
    "model",
    Kind::Text,
    "The folder of a Sphinx acoustic model (default: the installed US English one), or the folder or Hugging Face \
     name of a wav2vec 2.0 model (default `facebook/wav2vec2-lv-60-espeak-cv-ft`).",
);
const REVISION: Key = Key::new(
    "revision",
    Kind::Text,
    "The branch or commit of a Hugging Face model. Default `\"main\"`.",
);
const DICTIONARY: Key = Key::new(
    "dictionary",
    Kind::Text,
    "PocketSphinx's pronunciation dictionary. Default: the installed one.",
);
const EXTRA_DICTIONARY: Key = Key::new(
    "extra_dictionary",
    Kind::Text,
    "More pronunciations, for the words of transcripts.",
);
const LANGUAGE_MODEL: Key = Key::new(
    "language_model",
    Kind::Text,
    "PocketSphinx's word language model. Default: the installed one.",
);
const PROGRAM: Key = Key::new(
    "program",
    Kind::Text,
    "The name or path of `pocketsphinx_batch`.",
);
const OPTIONS: Key = Key::new(
    "options",
    Kind::Table,
    "Numeric PocketSphinx options, as in `{ wbeam = 1e-16 }`.",
);
const COMMAND: Key = Key::new(
    "command",
    Kind::List(&Kind::Text),
    "A program and its arguments, run without a shell. `{audio}` is a mono WAV file, and `{out}` the file to write; \
     without `{out}`, standard output is read.",
);
const FORMAT: Key = Key::new(
    "format",
    Kind::Choice(|| vec!["slf", "ctm"]),
    "What the command writes. Required with `command`.",
);
const RATE: Key = Key::new(
    "sample_rate",
    Kind::Integer(1000, 768_000),
    "The rate of the command's WAV file. Default 16000.",
);
const DEPENDS_ON: Key = Key::new(
    "depends_on",
    Kind::List(&Kind::Text),
    "Files or folders that the command's output depends on beside its arguments, so that the cache notices a change.",
);
const MAX_SECONDS: Key = Key::new(
    "max_seconds",
    Kind::Number(2.0, 86_400.0),
    "Longer audio is cut at pauses before it is decoded. Default 30 for PocketSphinx, 20 for a neural model, 600 for a command.",
);

pub(crate) const KEYS: &[Key] = &[
    TOKENIZER,
    TASK,
    TRANSCRIPT,
    MODEL,
    REVISION,
    DICTIONARY,
    EXTRA_DICTIONARY,
    LANGUAGE_MODEL,
    PROGRAM,
    OPTIONS,
    COMMAND,
    FORMAT,
    RATE,
    DEPENDS_ON,
    MAX_SECONDS,
];

pub(super) fn read(section: &mut Section, root: &Path) -> phonoprint_settings::Result<Settings> {
    let usual = if section.has(&COMMAND) {
        "command"
    } else {
        "pocketsphinx"
    };
    let mut settings = match &*section.or::<String>(&TOKENIZER, usual)? {
        "neural" => {
            let usual = NeuralSettings::default();
            Settings::Neural(NeuralSettings {
                model: section.or(&MODEL, usual.model)?,
                revision: section.or(&REVISION, usual.revision)?,
                max_seconds: section.or(&MAX_SECONDS, usual.max_seconds)?,
            })
        }
        "command" => {
            let usual =
                CommandSettings::new(section.required(&COMMAND)?, section.required(&FORMAT)?);
            Settings::Command(CommandSettings {
                sample_rate: section.or(&RATE, usual.sample_rate)?,
                max_seconds: section.or(&MAX_SECONDS, usual.max_seconds)?,
                depends_on: section.optional(&DEPENDS_ON)?.unwrap_or_default(),
                ..usual
            })
        }
        _ => {
            let usual = SphinxSettings::default();
            Settings::PocketSphinx(SphinxSettings {
                task: section.or(&TASK, "phones")?,
                model: section.optional(&MODEL)?,
                dictionary: section.optional(&DICTIONARY)?,
                extra_dictionary: section.optional(&EXTRA_DICTIONARY)?,
                language_model: section.optional(&LANGUAGE_MODEL)?,
                program: section
                    .optional::<PathBuf>(&PROGRAM)?
                    .unwrap_or(usual.program),
                max_seconds: section.or(&MAX_SECONDS, usual.max_seconds)?,
                options: section.optional(&OPTIONS)?.unwrap_or_default(),
            })
        }
    };
    settings.anchor(root);
    Ok(settings)
}
