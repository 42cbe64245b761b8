//! `tokenize`.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use phonoprint_config::Config;
use phonoprint_experiment::Output;
use phonoprint_extract::{Extractor, Input, StreamSpec, Streams};

use crate::command::options::{CacheArgs, SelectionArgs};
use crate::command::terminal::print;

/// Recordings whose output is held before it is written.
const AT_ONCE: usize = 512;

/// Recognise the phones or words of recordings, and write lattices and transcripts
///
/// For each recording this writes NAME.ctm, the most likely tokens with their times, and NAME.slf, a
/// lattice of the alternatives, if the recogniser gives one.
#[derive(Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = "\
Examples:
  phonoprint tokenize wav/*.wav --out decoded
  phonoprint tokenize call.sph --channel B --task words --out decoded
  phonoprint tokenize wav/*.wav --config experiment.toml --stream hungarian --out decoded

NAME is the recording's name, followed by any --channel and --speaker-label, as in call-B.")]
pub struct Tokenize {
    /// The recordings
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The folder to write into
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The recogniser [default: phone-loop, or pocketsphinx with --task]
    #[arg(long, value_parser = ["phone-loop", "pocketsphinx", "neural"])]
    tokenizer: Option<String>,
    /// What PocketSphinx recognises: phones, words, or the phones of the recognised words (align) [default: phones]
    #[arg(long, value_parser = ["phones", "words", "align"])]
    task: Option<String>,
    /// The folder of an acoustic model, or a neural model's Hugging Face name
    #[arg(long)]
    model: Option<String>,
    /// Take the recogniser from a stream of this config
    #[arg(long, requires = "stream", conflicts_with_all = ["tokenizer", "task", "model"])]
    config: Option<PathBuf>,
    /// The name of that stream in --config
    #[arg(long, value_name = "NAME", requires = "config")]
    stream: Option<String>,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    cache: CacheArgs,
}

impl Tokenize {
    pub fn run(self) -> Result<()> {
        let stream = self.stream()?;
        let names = self.names()?;
        let selection = self.selection.selection()?;
        ensure!(
            selection.spans.is_none() || self.files.len() == 1,
            "segments are times in one recording; give one file"
        );
        let input = |path: &PathBuf| Input::new(&stream, path.into(), &selection);
        let inputs: Vec<Input> = self.files.iter().map(input).collect();
        let streams = Streams::from([(stream.name.clone(), stream.clone())]);
        let workspace = self.cache.workspace()?;
        let extractor = Extractor::new(&streams, &workspace);
        extractor.decode(&stream.name, &Vec::from_iter(&inputs))?;
        for (names, inputs) in names.chunks(AT_ONCE).zip(inputs.chunks(AT_ONCE)) {
            let mut output = Output::new(&self.out);
            for (name, input) in names.iter().zip(inputs) {
                let tokenized = extractor.tokenized(&stream.name, name, input)?;
                if let Some(slf) = tokenized.slf {
                    output.add(format!("{name}.slf"), move |out| slf.write(out));
                }
                output.add_bytes(format!("{name}.ctm"), tokenized.ctm);
            }
            output.add_to_folder()?;
        }
        let (count, folder) = (inputs.len(), self.out.display());
        print(format!(
            "wrote the tokens of {count} recordings to {folder}\n"
        ))
    }

    /// Each recording's name in the output. Two speakers of one recording get different names.
    fn names(&self) -> Result<Vec<String>> {
        let mut suffix = String::new();
        let choices = [&self.selection.channel, &self.selection.speaker_label];
        for choice in choices.into_iter().flatten() {
            suffix += &format!("-{}", choice.replace(|c: char| !c.is_alphanumeric(), "_"));
        }
        let mut names = Vec::new();
        let mut seen = HashSet::new();
        for path in &self.files {
            let name = format!("{}{suffix}", path.file_stem().unwrap_or_default().display());
            ensure!(
                seen.insert(name.clone()),
                "two recordings are called {name:?}; decode them into different folders"
            );
            names.push(name);
        }
        Ok(names)
    }

    fn stream(&self) -> Result<StreamSpec> {
        if let (Some(config), Some(name)) = (&self.config, &self.stream) {
            let streams = Config::read(config)?.streams;
            let lacking = format!(
                "the config has no stream {name:?}; choose one of {:?}",
                streams.keys()
            );
            return streams.get(name).cloned().context(lacking);
        }
        let keys = BTreeMap::from([
            ("audio", Some("")),
            ("tokenizer", self.tokenizer.as_deref()),
            ("task", self.task.as_deref()),
            ("model", self.model.as_deref()),
        ]);
        let root = std::env::current_dir()?;
        Ok(StreamSpec::from_value("audio", &keys, &root)?)
    }
}
