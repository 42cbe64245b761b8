//! `tokenize`.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::Args;
use phonoprint_config::Config;
use phonoprint_experiment::Output;
use phonoprint_extract::{Input, Stream};

use crate::options::{CacheArgs, SelectionArgs};
use crate::terminal::print;

/// Recordings whose output is held before it is written.
const AT_ONCE: usize = 512;

/// Decode recordings into lattices (NAME.slf) and 1-best tokens (NAME.ctm)
#[derive(Args)]
#[command(after_help = "\
Examples:
  phonoprint tokenize wav/*.wav --out decoded
  phonoprint tokenize call.sph --channel B --task words --out decoded
  phonoprint tokenize wav/*.wav --config experiment.toml --stream hungarian --out decoded

NAME is the recording's, followed by any --channel and --speaker-label, as in call-B.")]
pub struct Tokenize {
    /// The recordings
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The folder to write into
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The recogniser [default: pocketsphinx]
    #[arg(long, value_parser = ["pocketsphinx", "neural"])]
    tokenizer: Option<String>,
    /// What PocketSphinx gives [default: phones]
    #[arg(long, value_parser = ["phones", "words", "align"])]
    task: Option<String>,
    /// The folder of an acoustic model, or a neural model's Hugging Face name
    #[arg(long)]
    model: Option<String>,
    /// Take the recogniser from a stream of this config
    #[arg(long, requires = "stream", conflicts_with_all = ["tokenizer", "task", "model"])]
    config: Option<PathBuf>,
    /// That stream's name
    #[arg(long, value_name = "NAME", requires = "config")]
    stream: Option<String>,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    cache: CacheArgs,
}

impl Tokenize {
    pub fn run(self) -> Result<()> {
        let (stream, workspace) = (self.stream()?, self.cache.workspace()?);
        // Two speakers of one recording must not overwrite each other.
        let chosen = [&self.selection.channel, &self.selection.speaker_label]
            .into_iter()
            .flatten();
        let suffix: String = chosen
            .map(|choice| format!("-{}", choice.replace(|c: char| !c.is_alphanumeric(), "_")))
            .collect();
        let selection = self.selection.selection()?;
        ensure!(
            selection.spans.is_none() || self.files.len() == 1,
            "segments are times in one recording; give one file"
        );
        let (mut inputs, mut names): (Vec<(String, Input)>, _) = (Vec::new(), HashSet::new());
        for path in &self.files {
            let name = path
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned()
                + &suffix;
            ensure!(
                names.insert(name.clone()),
                "two recordings are called {name:?}; decode them into different folders"
            );
            inputs.push((name, stream.input(path, &selection)));
        }
        stream.decode(&inputs, &workspace)?;
        for inputs in inputs.chunks(AT_ONCE) {
            let mut output = Output::new(&self.out);
            for (name, input) in inputs {
                let tokenized = stream.tokenized(name, input, &workspace)?;
                tokenized
                    .slf
                    .into_iter()
                    .for_each(|slf| output.add_bytes(format!("{name}.slf"), slf));
                output.add_bytes(format!("{name}.ctm"), tokenized.ctm);
            }
            output.add_to_folder()?;
        }
        print(format_args!(
            "wrote the tokens of {} recordings to {}\n",
            inputs.len(),
            self.out.display()
        ))
    }

    fn stream(&self) -> Result<Arc<Stream>> {
        if let Some((config, name)) = self.config.as_ref().zip(self.stream.as_ref()) {
            let mut streams = Config::read(config, &[])?.streams;
            return streams.remove(name).with_context(|| {
                format!(
                    "the config has no stream {name:?}; choose one of {:?}",
                    streams.keys()
                )
            });
        }
        let keys = [
            ("audio", Some("")),
            ("tokenizer", self.tokenizer.as_deref()),
            ("task", self.task.as_deref()),
            ("model", self.model.as_deref()),
        ];
        let table = keys
            .into_iter()
            .filter_map(|(key, value)| Some((key.into(), value?.into())))
            .collect();
        Ok(Arc::new(Stream::new(
            "audio",
            Vec::new(),
            table,
            &std::env::current_dir()?,
            Default::default(),
        )?))
    }
}
