//! Any program that reads a WAV file and writes SLF or CTM.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use phonoprint_audio::{MIN_PIECE_LIMIT, Piece, SAMPLE_RATES, write_wav};
use phonoprint_process::scratch_folder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::Failure;
use crate::fingerprint::Fingerprint;
use crate::tokenizer::{check_max_seconds, decode_each_piece};
use crate::{Decoded, DecodedPiece, Error, Request, Tokenizer, program};

const AUDIO: &str = "{audio}";
const OUT: &str = "{out}";

/// A piece is held in memory, so it lasts at most two hours.
const LONGEST_PIECE: f64 = 7_200.0;

/// A program to run on each piece of audio.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CommandSettings {
    /// A program and its arguments, run without a shell. `{audio}` is a mono 16-bit WAV file, and
    /// `{out}` the file to write; without `{out}`, standard output is read.
    pub command: Vec<String>,
    /// What the command writes.
    pub format: CommandFormat,
    /// The rate of the command's WAV file, in hertz.
    #[serde(default = "default_sample_rate")]
    #[schemars(range(min = *SAMPLE_RATES.start(), max = *SAMPLE_RATES.end()))]
    pub sample_rate: u32,
    /// Longer audio is cut at pauses, and the command is run on each piece.
    #[serde(default = "default_max_seconds")]
    #[schemars(range(min = MIN_PIECE_LIMIT, max = LONGEST_PIECE))]
    pub max_seconds: f64,
    /// The program's working directory.
    #[serde(skip)]
    pub directory: Option<PathBuf>,
    /// Files or folders that the command's output depends on beside its program and arguments, so
    /// that the cache notices a change.
    #[serde(default)]
    pub depends_on: Vec<PathBuf>,
}

/// What a command writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum CommandFormat {
    /// A lattice in HTK's Standard Lattice Format.
    Slf,
    /// Timed tokens in NIST's CTM.
    Ctm,
}

fn default_sample_rate() -> u32 {
    16_000
}

fn default_max_seconds() -> f64 {
    600.0
}

impl CommandSettings {
    /// A command with the default for everything else.
    pub fn new(command: Vec<String>, format: CommandFormat) -> Self {
        Self {
            command,
            format,
            sample_rate: default_sample_rate(),
            max_seconds: default_max_seconds(),
            directory: None,
            depends_on: Vec::new(),
        }
    }

    /// Checks the settings and finds the program.
    pub fn build(&self) -> Result<Box<dyn Tokenizer>, Error> {
        Ok(Box::new(self.find()?))
    }

    pub(crate) fn find(&self) -> Result<External, Error> {
        check_max_seconds(self.max_seconds, LONGEST_PIECE)?;
        let rate = self.sample_rate;
        if !SAMPLE_RATES.contains(&rate) {
            let fault = format!("sample_rate {rate} is not a rate in hertz");
            return Err(Error::Settings(fault));
        }
        if !self.mentions(AUDIO) {
            return Err(Error::Settings(format!(
                "command must list a program and then its arguments, one of them with {AUDIO}, \
                 as in [\"recognise\", \"{AUDIO}\", \"{OUT}\"]"
            )));
        }
        let directory = self.directory.clone().unwrap_or_else(|| ".".into());
        let remedy = "install it, or give its path as the first item of `command`";
        let program = program::find(self.command[0].as_ref(), &directory, remedy)?;

        let mut fingerprint = Fingerprint::new("command");
        fingerprint.value(&(&self.command, self.format, rate, self.max_seconds));
        fingerprint.content(&program)?;
        for argument in &self.command[1..] {
            let value = argument
                .split_once('=')
                .map_or(&**argument, |(_, value)| value);
            if directory.join(value).is_file() {
                fingerprint.content(&directory.join(value))?;
            }
        }
        for path in &self.depends_on {
            fingerprint.content(&directory.join(path))?;
        }
        Ok(External {
            settings: self.clone(),
            program,
            directory,
            fingerprint: fingerprint.finish(),
        })
    }

    pub(crate) fn anchor(&mut self, folder: &Path) {
        let own = self.directory.as_ref();
        self.directory = Some(own.map_or(folder.into(), |own| folder.join(own)));
    }

    fn mentions(&self, placeholder: &str) -> bool {
        let mut arguments = self.command.iter().skip(1);
        arguments.any(|argument| argument.contains(placeholder))
    }
}

pub(crate) struct External {
    settings: CommandSettings,
    program: PathBuf,
    directory: PathBuf,
    fingerprint: String,
}

impl Tokenizer for External {
    fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    fn decode(&self, batch: &[Request]) -> Vec<Decoded> {
        let (rate, max_seconds) = (self.settings.sample_rate, self.settings.max_seconds);
        let decode = |request| {
            decode_each_piece(request, rate, max_seconds, |piece| self.run(piece)).collect()
        };
        batch.iter().map(decode).collect()
    }
}

impl External {
    fn run(&self, piece: &Piece) -> Result<DecodedPiece, Failure> {
        let mut decoded = DecodedPiece::of(piece);
        match self.settings.format {
            CommandFormat::Slf => {
                let output = self.output(piece, "out.slf")?;
                decoded.slf = (!output.trim_ascii().is_empty()).then_some(output);
            }
            CommandFormat::Ctm => decoded.ctm = Some(self.output(piece, "out.ctm")?),
        }
        Ok(decoded)
    }

    /// What the program writes for one piece, into a file of this name.
    pub fn output(&self, piece: &Piece, name: &str) -> Result<Vec<u8>, Failure> {
        let scratch = scratch_folder()?;
        let audio = scratch.path().join("audio.wav");
        let out = scratch.path().join(name);
        write_wav(File::create(&audio)?, &piece.samples, piece.rate)?;
        let arguments = self.settings.command[1..].iter().map(|argument| {
            argument
                .replace(AUDIO, &audio.to_string_lossy())
                .replace(OUT, &out.to_string_lossy())
        });
        let stdout = if self.settings.mentions(OUT) {
            Stdio::null()
        } else {
            File::create(&out)?.into()
        };
        let mut command = Command::new(&self.program);
        program::run(command.args(arguments).current_dir(&self.directory), stdout)?;
        fs::read(&out).map_err(|error| {
            let name = self.program.display();
            Failure(format!("{name} succeeded but did not write {OUT}: {error}"))
        })
    }
}
