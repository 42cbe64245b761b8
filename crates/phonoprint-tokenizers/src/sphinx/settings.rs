//! PocketSphinx's settings, and the options that they become.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use phonoprint_audio::MIN_PIECE_LIMIT;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Error;

/// The decoder numbers frames with 16 bits.
pub(super) const LONGEST_PIECE: f64 = 300.0;

/// How to run PocketSphinx. The default is the open phone loop with the US English model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SphinxSettings {
    /// What PocketSphinx gives: lattices of phones that are recognised without a dictionary, lattices of words, or the
    /// aligned phones of words.
    pub task: SphinxTask,
    /// The folder of a Sphinx acoustic model, which holds `mdef`. Default: the installed US English
    /// one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<PathBuf>,
    /// PocketSphinx's pronunciation dictionary. Default: the installed one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dictionary: Option<PathBuf>,
    /// More pronunciations, for the words of transcripts, in the dictionary's form.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extra_dictionary: Option<PathBuf>,
    /// PocketSphinx's word language model. Default: the installed one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language_model: Option<PathBuf>,
    /// The name or path of `pocketsphinx_batch`.
    pub program: PathBuf,
    /// Longer audio is cut at pauses before it is decoded.
    #[schemars(range(min = MIN_PIECE_LIMIT, max = LONGEST_PIECE))]
    pub max_seconds: f64,
    /// Numeric PocketSphinx search options, as in `{ wbeam = 1e-16 }`. They apply to recognition,
    /// not to the forced alignment that may follow it.
    pub options: BTreeMap<String, f64>,
}

/// What PocketSphinx is to produce.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SphinxTask {
    /// Lattices and 1-best of an open phone loop. Pauses and noises are `SIL` among the tokens,
    /// and `!NULL` in the lattice.
    #[default]
    Phones,
    /// Lattices and 1-best of words, without fillers or the numbers of pronunciations.
    Words,
    /// Timed phones of the transcript or, without one, of the recognised words. Pauses are `SIL`.
    Align,
}

impl Default for SphinxSettings {
    fn default() -> Self {
        Self {
            task: SphinxTask::default(),
            model: None,
            dictionary: None,
            extra_dictionary: None,
            language_model: None,
            program: "pocketsphinx_batch".into(),
            max_seconds: 30.0,
            options: BTreeMap::new(),
        }
    }
}

/// Options for `pocketsphinx_batch`, by name without the dash.
pub(super) type Options = BTreeMap<String, String>;

const PHONE_LOOP: &[(&str, &str)] = &[
    ("lw", "2"),
    ("bestpathlw", "2"),
    ("wip", "0.65"),
    ("fwdflat", "no"),
    ("beam", "1e-22"),
    ("pbeam", "1e-22"),
    ("lpbeam", "1e-22"),
    ("lponlybeam", "1e-22"),
    ("wbeam", "1e-10"),
    ("outlatbeam", "1e-30"),
];

/// The options that users may set: those that take a number and affect only the search.
const TUNABLE: &[&str] = &[
    "ascale",
    "beam",
    "bestpathlw",
    "fillprob",
    "fwdflatbeam",
    "fwdflatlw",
    "fwdflatwbeam",
    "lpbeam",
    "lponlybeam",
    "lw",
    "maxhmmpf",
    "maxwpf",
    "outlatbeam",
    "pbeam",
    "pip",
    "silprob",
    "topn",
    "wbeam",
    "wip",
];

impl SphinxSettings {
    pub(crate) fn anchor(&mut self, folder: &Path) {
        let files = [
            &mut self.model,
            &mut self.dictionary,
            &mut self.extra_dictionary,
            &mut self.language_model,
        ];
        let program = (self.program.components().count() > 1).then_some(&mut self.program);
        for path in files.into_iter().flatten().chain(program) {
            *path = folder.join(&*path);
        }
    }

    /// Refuses files that the task would ignore, or that cannot belong together.
    pub(super) fn check_files(&self) -> Result<(), Error> {
        let fault = match self.task {
            SphinxTask::Phones if self.dictionary.is_some() || self.language_model.is_some() => {
                "the phone loop uses no dictionary or language_model; set task to \"words\" or \"align\""
            }
            SphinxTask::Phones | SphinxTask::Words if self.extra_dictionary.is_some() => {
                "extra_dictionary is for transcripts; set task to \"align\""
            }
            _ => return Ok(()),
        };
        Err(Error::Settings(fault.to_owned()))
    }

    /// The task's own search options, overridden by the user's.
    pub(super) fn search_options(&self) -> Result<Options, Error> {
        let mut all = match self.task {
            SphinxTask::Phones => options(PHONE_LOOP),
            SphinxTask::Words | SphinxTask::Align => Options::new(),
        };
        for (name, value) in &self.options {
            let name = name.trim_start_matches('-');
            let text = option_text(name, *value).map_err(Error::Settings)?;
            all.insert(name.to_owned(), text);
        }
        Ok(all)
    }
}

/// A user's option as the program reads it, or what is wrong with it.
fn option_text(name: &str, value: f64) -> Result<String, String> {
    if !TUNABLE.contains(&name) {
        let known = TUNABLE.join(", ");
        return Err(format!(
            "`{name}` is not a search option; these are: {known}"
        ));
    }
    let is_positive = value.is_finite() && value > 0.0;
    match name {
        // The program takes -1 for "no limit".
        "maxhmmpf" | "maxwpf" if value == -1.0 => Ok(value.to_string()),
        "maxhmmpf" | "maxwpf" | "topn" if is_positive && value.fract() == 0.0 => {
            Ok(value.to_string())
        }
        "maxhmmpf" | "maxwpf" | "topn" => {
            Err(format!("option {name} must be a positive whole number"))
        }
        _ if is_positive => Ok(format!("{value:e}")),
        _ => Err(format!("option {name} must be a positive number")),
    }
}

pub(super) fn options(pairs: &[(&str, &str)]) -> Options {
    let owned = |&(name, value): &(&str, &str)| (name.to_owned(), value.to_owned());
    pairs.iter().map(owned).collect()
}
