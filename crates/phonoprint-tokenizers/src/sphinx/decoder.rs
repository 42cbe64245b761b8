//! Running `pocketsphinx_batch` over many pieces, so that none affects another.
//!
//! The program carries two things from one utterance to the next, both of which change scores:
//!
//! - A search keeps the senones last used by its word-initial states. So each piece gets a search
//!   of its own or, where that would be slow, all senones are scored in every frame.
//! - The best Gaussians of the last frames seed the next search for them, and decide ties. So the
//!   same short noise is decoded before each piece.
//!
//! Version 5 also carries its estimate of the noise, and nothing resets that. There each piece gets
//! a run of its own, with nothing decoded before it.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use phonoprint_audio::pcm16;
use phonoprint_corpus::Token;
use phonoprint_process::scratch_folder;

use super::model::{AcousticModel, INSTALL};
use super::segmentation;
use super::settings::Options;
use crate::error::Failure;
use crate::{Error, program};

/// Every search stays in memory until the program ends, so one run takes only so much.
const RUN_SECONDS: f64 = 300.0;
const RUN_PIECES: usize = 64;

/// Enough frames to refill the decoder's history of seven.
const PRIMER_FRAMES: f64 = 9.0;

pub(super) struct Decoder {
    pub(super) program: PathBuf,
    pub(super) model: AcousticModel,
    /// Whether the program starts each utterance with a new estimate of the noise.
    pub(super) forgets_noise: bool,
}

pub(super) struct WordFiles {
    pub(super) dictionary: PathBuf,
    pub(super) language_model: PathBuf,
}

/// What the decoder may recognise.
#[derive(Clone, Copy)]
pub(super) enum Search<'a> {
    /// Any phone after any other.
    PhoneLoop,
    Words {
        files: &'a WordFiles,
        lattices: bool,
    },
    /// Each job's own grammar, over the words of this dictionary text.
    Grammars {
        dictionary: &'a str,
        primer: &'a str,
    },
}

/// One piece to decode.
pub(super) struct Job<'a> {
    /// A file of raw 16-bit samples at the model's rate.
    pub(super) audio: &'a Path,
    pub(super) seconds: f64,
    pub(super) grammar: Option<String>,
}

#[derive(Default)]
pub(super) struct Hypothesis {
    /// The decoder's own words, fillers included. Empty if it found no path.
    pub(super) words: Vec<Token>,
    pub(super) lattice: Option<Vec<u8>>,
}

impl Decoder {
    pub(super) fn new(program: PathBuf, model: AcousticModel) -> Result<Self, Error> {
        let usage = program::usage(&program).map_err(|cause| {
            Error::model(&program, format!("cannot be run: {cause}; {INSTALL}"))
        })?;
        Ok(Self {
            // The program states no version, but 5 is the first without this option.
            forgets_noise: usage.contains("-remove_silence"),
            program,
            model,
        })
    }

    /// One result for each job, in order.
    pub(super) fn decode(
        &self,
        search: Search,
        options: &Options,
        mut jobs: &[Job],
    ) -> Vec<Result<Hypothesis, Failure>> {
        let mut results = Vec::new();
        let most_pieces = if self.forgets_noise { RUN_PIECES } else { 1 };
        while !jobs.is_empty() {
            let mut seconds = 0.0;
            let fitting = jobs.iter().take(most_pieces).take_while(|job| {
                seconds += job.seconds;
                seconds <= RUN_SECONDS
            });
            let (now, later) = jobs.split_at(fitting.count().max(1));
            jobs = later;
            match self.run(search, options, now) {
                Ok(hypotheses) => results.extend(hypotheses.into_iter().map(Ok)),
                // If the program fails with nothing to decode, no piece is to blame.
                Err(failure) if now.len() == 1 || self.run(search, options, &[]).is_err() => {
                    results.extend(now.iter().map(|_| Err(failure.clone())));
                }
                Err(_) => {
                    for job in now.chunks(1) {
                        results.extend(self.decode(search, options, job));
                    }
                }
            }
        }
        results
    }

    fn run(
        &self,
        search: Search,
        options: &Options,
        jobs: &[Job],
    ) -> Result<Vec<Hypothesis>, Failure> {
        // The program splits its lists at spaces, so they hold only plain names inside this folder.
        let scratch = scratch_folder()?;
        let folder = scratch.path();
        let mut command = Command::new(&self.program);
        command.current_dir(folder);
        command.arg("-hmm").arg(&self.model.folder);
        command.args([
            "-adcin", "yes", "-cepdir", ".", "-cepext", ".raw", "-hypseg", "segments",
        ]);
        for (name, value) in options {
            command.arg(format!("-{name}")).arg(value);
        }
        fs::write(folder.join("primer.raw"), self.primer())?;
        for (index, job) in jobs.iter().enumerate() {
            let link = folder.join(format!("{index}.raw"));
            fs::hard_link(job.audio, &link).or_else(|_| fs::copy(job.audio, &link).map(drop))?;
        }
        let mut files = vec![
            ("featparams", self.model.front_end.clone()),
            (
                "ctl",
                lines(jobs, |index| self.primed("primer", format!("{index}"))),
            ),
        ];
        files.extend(self.prepare(search, jobs, folder, &mut command)?);
        for (option, text) in files {
            fs::write(folder.join(option), text)?;
            command.arg(format!("-{option}")).arg(option);
        }
        program::run(&mut command, Stdio::null())?;
        self.collect(folder, jobs.len())
    }

    /// Sets up a search. Returns the options that name a file, each with that file's text.
    fn prepare(
        &self,
        search: Search,
        jobs: &[Job],
        folder: &Path,
        command: &mut Command,
    ) -> Result<Vec<(&'static str, String)>, Failure> {
        let write_lattices = ["-outlatdir", ".", "-outlatfmt", "htk"];
        Ok(match search {
            Search::PhoneLoop => {
                fs::write(folder.join("flat.lm"), self.model.flat_language_model())?;
                command.args(write_lattices).args(["-lmname", "primer"]);
                let models = lines(jobs, |index| format!("flat.lm loop{index}\n"));
                let names = lines(jobs, |index| self.primed("primer", format!("loop{index}")));
                vec![
                    ("dict", self.model.phone_dictionary("")),
                    ("lmctl", format!("flat.lm primer\n{models}")),
                    ("lmnamectl", names),
                ]
            }
            Search::Words { files, lattices } => {
                if lattices {
                    command.args(write_lattices);
                }
                command.args(["-compallsen", "yes"]);
                command.arg("-dict").arg(&files.dictionary);
                command.arg("-lm").arg(&files.language_model);
                Vec::new()
            }
            Search::Grammars { dictionary, primer } => {
                for (index, job) in jobs.iter().enumerate() {
                    fs::write(folder.join(format!("primer{index}.fsg")), primer)?;
                    let grammar = job.grammar.as_deref().unwrap_or(primer);
                    fs::write(folder.join(format!("{index}.fsg")), grammar)?;
                }
                let grammars = lines(jobs, |index| {
                    self.primed(&format!("primer{index}.fsg"), format!("{index}.fsg"))
                });
                vec![("dict", dictionary.to_owned()), ("fsgctl", grammars)]
            }
        })
    }

    fn collect(&self, folder: &Path, jobs: usize) -> Result<Vec<Hypothesis>, Failure> {
        let segments = fs::read(folder.join("segments"))?;
        let segments = String::from_utf8_lossy(&segments);
        let mut paths: HashMap<_, _> = segments
            .split_inclusive('\n')
            .filter(|line| line.ends_with('\n'))
            .filter_map(|line| segmentation::parse(line, self.model.frame_rate))
            .collect();
        let mut hypotheses = Vec::new();
        for index in 0..jobs {
            let Some(words) = paths.remove(index.to_string().as_str()) else {
                let name = self.program.display();
                let reason = format!("{name} left its output unfinished; is the disk full?");
                return Err(Failure(reason));
            };
            let path = folder.join(format!("{index}.lat"));
            // Without a path the program writes no lattice, or one that is a single node.
            let has_lattice = words.len() > 1 && path.exists();
            let lattice = has_lattice.then(|| fs::read(path)).transpose()?;
            hypotheses.push(Hypothesis { words, lattice });
        }
        Ok(hypotheses)
    }

    /// A piece's line in one of the program's lists, after the primer's if that is decoded.
    fn primed(&self, primer: &str, piece: String) -> String {
        match self.forgets_noise {
            true => format!("{primer}\n{piece}\n"),
            false => format!("{piece}\n"),
        }
    }

    /// Faint noise from a fixed linear congruential generator.
    fn primer(&self) -> Vec<u8> {
        let length = PRIMER_FRAMES / self.model.frame_rate * f64::from(self.model.sample_rate);
        let (mut state, mut noise) = (1u16, Vec::new());
        for _ in 0..length as usize {
            noise.push((f32::from(state) / 65_536.0 - 0.5) / 64.0);
            state = state.wrapping_mul(25_173).wrapping_add(13_849);
        }
        pcm16(&noise)
    }
}

fn lines(jobs: &[Job], line: impl Fn(usize) -> String) -> String {
    (0..jobs.len()).map(line).collect()
}
