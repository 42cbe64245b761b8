//! Starting contestants, and reading their time and memory.

use std::fmt;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use wait4::Wait4;

/// Where things are. Contestants run in `folder`, which keeps the workloads between runs.
pub struct Bench {
    pub corpus: PathBuf,
    pub folder: PathBuf,
    this_program: PathBuf,
}

/// One process's wall time and peak memory.
#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub bytes: u64,
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let digits = if self.seconds < 1.0 { 3 } else { 2 };
        write!(
            f,
            "{:.digits$} s, {} MB",
            self.seconds,
            self.bytes / 1_000_000
        )
    }
}

impl Bench {
    pub fn new() -> Result<Self> {
        let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared");
        let corpus = std::env::var_os("PHONOPRINT_SHARED")
            .map_or_else(beside, PathBuf::from)
            .join("corpora/speechocean");
        let corpus = corpus
            .canonicalize()
            .context("the corpus is missing; set PHONOPRINT_SHARED (docs/development.md)")?;
        let this_program = std::env::current_exe()?;
        let folder = this_program.with_file_name("peer-bench-data");
        fs::create_dir_all(&folder)?;
        Ok(Self {
            corpus,
            folder,
            this_program,
        })
    }

    pub fn voice_model(&self) -> PathBuf {
        self.corpus.join("../../models/sv_tdnn_tiny_6s.espdl")
    }

    /// The corpus's lattices, in order.
    pub fn lattices(&self) -> Result<Vec<PathBuf>> {
        let mut paths = fs::read_dir(self.corpus.join("lattices"))?
            .map(|entry| Ok(entry?.path()))
            .collect::<Result<Vec<_>>>()?;
        paths.sort();
        Ok(paths)
    }

    /// `phonoprint`, with arguments that hold no spaces.
    pub fn phonoprint(&self, threads: usize, arguments: &str) -> Command {
        self.phonoprint_with(&format!("--quiet --threads {threads} {arguments}"))
    }

    /// The same, with no arguments but these.
    pub fn phonoprint_with(&self, arguments: &str) -> Command {
        let mut command = Command::new(self.this_program.with_file_name("phonoprint"));
        command.args(arguments.split(' '));
        command
    }

    /// Runs a command with its output in the file `output`. Libraries get one thread, and choose
    /// their own kernels.
    pub fn run(&self, command: &mut Command, output: &str) -> Result<Cost> {
        let one_thread = [
            "RAYON_NUM_THREADS",
            "OPENBLAS_NUM_THREADS",
            "OMP_NUM_THREADS",
        ]
        .map(|name| (name, "1"));
        command
            .current_dir(&self.folder)
            .envs(one_thread)
            .env_remove("OPENBLAS_CORETYPE")
            .env_remove("OPENBLAS_L2_SIZE")
            .env_remove("NPY_DISABLE_CPU_FEATURES")
            .stdout(File::create(self.folder.join(output))?);
        let program = command.get_program().to_owned();
        let start = Instant::now();
        let ended = command
            .spawn()
            .with_context(|| format!("cannot start {program:?}; see docs/development.md"))?
            .wait4()?;
        // `verify` ends with 3 where it rejects a claim.
        ensure!(
            matches!(ended.status.code(), Some(0 | 3)),
            "{program:?} failed"
        );
        Ok(Cost {
            seconds: start.elapsed().as_secs_f64(),
            bytes: ended.rusage.maxrss,
        })
    }

    /// Removes one of its folders, if that exists.
    pub fn remove(&self, folder: &str) -> Result<()> {
        if self.folder.join(folder).exists() {
            fs::remove_dir_all(self.folder.join(folder))?;
        }
        Ok(())
    }

    /// The quickest of several runs.
    pub fn best_of(&self, runs: usize, command: &mut Command, output: &str) -> Result<Cost> {
        let costs = (0..runs)
            .map(|_| self.run(command, output))
            .collect::<Result<Vec<_>>>()?;
        costs
            .into_iter()
            .min_by(|a, b| a.seconds.total_cmp(&b.seconds))
            .context("no runs")
    }

    /// Our side of some work in memory.
    pub fn worker(&self, name: &str) -> Result<(Cost, Value)> {
        self.self_timed(Command::new(&self.this_program).args(["worker", name]))
    }

    /// A script in `peers/`.
    pub fn peer(&self, script: &str, argument: impl AsRef<Path>) -> Result<(Cost, Value)> {
        let python = std::env::var_os("PHONOPRINT_PYTHON").unwrap_or("python3".into());
        self.self_timed(
            Command::new(python)
                .arg(
                    Path::new(env!("CARGO_MANIFEST_DIR"))
                        .join("peers")
                        .join(script),
                )
                .arg(argument.as_ref()),
        )
    }

    /// A process that prints a JSON object with the `seconds` of its work and its answers.
    fn self_timed(&self, command: &mut Command) -> Result<(Cost, Value)> {
        let cost = self.run(command, "answer.json")?;
        let answer: Value = serde_json::from_slice(&fs::read(self.folder.join("answer.json"))?)?;
        Ok((
            Cost {
                seconds: number(&answer, "seconds")?,
                ..cost
            },
            answer,
        ))
    }
}

pub fn number(answer: &Value, key: &str) -> Result<f64> {
    answer[key]
        .as_f64()
        .with_context(|| format!("the answer {answer} lacks {key}"))
}

/// Prints one race, and fails if the answers are further apart than `allowed`.
pub fn compare(
    work: &str,
    ours: Cost,
    (peer, theirs): (&str, Cost),
    difference: f64,
    allowed: f64,
) -> Result<()> {
    let ratio = theirs.seconds / ours.seconds;
    println!(
        "  {work}: {ratio:.2}x. Ours {ours}; {peer} {theirs}; answers differ by {difference:.1e}"
    );
    ensure!(
        difference <= allowed,
        "the answers should differ by at most {allowed:e}"
    );
    Ok(())
}
