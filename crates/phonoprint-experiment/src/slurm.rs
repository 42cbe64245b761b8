//! Spreading an experiment's decoding and counting over a Slurm cluster.
//!
//! A job array runs shards of the experiment into a shared cache, and each shard that succeeds
//! leaves a marker. A dependent job names the shards without one, or else finishes the experiment.
//! The markers only save work: the last job computes whatever the cache lacks.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use phonoprint_corpus::{Argument, write_atomically};
use phonoprint_extract::{Digest, Error, ErrorKind, Result};

use crate::Experiment;
use crate::output::cannot_write;

/// How to run an experiment on a cluster. The paths are absolute, and the same on every node.
pub struct SlurmJob {
    /// The `phonoprint` program.
    pub program: PathBuf,
    /// The shared cache.
    pub cache: PathBuf,
    /// Where the results go.
    pub out: PathBuf,
    /// The number of shards.
    pub shards: usize,
    /// Options for `sbatch`, such as `--partition=short`.
    pub options: Vec<String>,
    /// Whether to return only when the last job has ended.
    pub waits: bool,
}

/// What was submitted.
pub struct Submitted {
    /// The array's job id, unless all shards were done already.
    pub array: Option<String>,
    /// The shards in that array.
    pub shards: Vec<usize>,
    /// The id of the job that finishes the experiment.
    pub last: String,
    /// That job's log, which ends with the result table.
    pub log: PathBuf,
}

/// A job with the folder of its logs and markers, which belongs to its config and shard count alone.
struct Scripts<'a> {
    job: &'a SlurmJob,
    folder: PathBuf,
    /// A copy of the filled config, so that later edits do not reach the jobs.
    config: PathBuf,
}

struct SbatchAnswer {
    id: String,
    /// When waiting, this is whether the job succeeded.
    succeeded: bool,
}

impl SlurmJob {
    /// Makes the quick checks, and submits the shards that have not succeeded yet and the last job.
    pub fn submit(&self, experiment: &Experiment) -> Result<Submitted> {
        experiment.check_output(&self.out)?;
        experiment.check_protocol()?;
        experiment.locate(&experiment.protocol.used(), &experiment.needs())?;
        let scripts = Scripts::new(self, experiment)?;

        let shards = scripts.unfinished();
        let mut last_options = scripts.options("finish", "finish.log");
        let mut array = None;
        if !shards.is_empty() {
            let mut options = scripts.options("shard", "shard-%a.log");
            options.push(format!("--array={}", ranges(&shards)));
            let id = self.sbatch(&options, &scripts.shard())?.id;
            last_options.push(format!("--dependency=afterany:{id}"));
            array = Some(id);
        }
        if self.waits {
            last_options.push("--wait".into());
        }
        let answer = self.sbatch(&last_options, &scripts.last())?;
        let log = scripts.folder.join("finish.log");
        if !answer.succeeded {
            let said = std::fs::read_to_string(&log).unwrap_or_default();
            let message = format!("job {} failed; {} says:\n{said}", answer.id, log.display());
            return Err(Error::new(ErrorKind::Setup, message));
        }
        Ok(Submitted {
            array,
            shards,
            last: answer.id,
            log,
        })
    }

    fn sbatch(&self, options: &[String], script: &str) -> Result<SbatchAnswer> {
        let run = || -> io::Result<_> {
            let mut child = Command::new("sbatch")
                .args(&self.options)
                .arg("--parsable")
                .args(options)
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped())
                .spawn()?;
            if let Some(mut stdin) = child.stdin.take() {
                // If it stops before reading the script, its own message says why.
                let _ = stdin.write_all(script.as_bytes());
            }
            child.wait_with_output()
        };
        let refused =
            |message: String| Error::new(ErrorKind::Setup, message).cured_by(Argument::Scheduler);
        let output = run().map_err(|cause| {
            refused(format!(
                "cannot run sbatch: {cause}; use a Slurm login node, or another scheduler"
            ))
        })?;
        let printed = String::from_utf8_lossy(&output.stdout);
        let id: String = printed
            .trim()
            .chars()
            .take_while(char::is_ascii_digit)
            .collect();
        if id.is_empty() {
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(refused(format!(
                "sbatch refused the job; check its options: {}",
                said.trim()
            )));
        }
        let succeeded = output.status.success();
        Ok(SbatchAnswer { id, succeeded })
    }
}

impl<'a> Scripts<'a> {
    fn new(job: &'a SlurmJob, experiment: &Experiment) -> Result<Self> {
        let config = experiment.config;
        let mut rows = Vec::new();
        phonoprint_corpus::write_manifest(&mut rows, &experiment.manifest)
            .map_err(|cause| cannot_write(&job.out, cause))?;
        let identity = Digest::of(&config.filled)
            .and(rows)
            .and(job.cache.as_os_str().as_encoded_bytes())
            .and(job.shards.to_string());
        let folder = job.out.join(format!("slurm/{:016x}", identity.short()));
        std::fs::create_dir_all(&folder).map_err(|cause| cannot_write(&folder, cause))?;
        let copy = folder.join(format!("{}.toml", config.name));
        write_atomically(&copy, |out| out.write_all(config.filled.as_bytes()))
            .map_err(Error::output)?;
        Ok(Self {
            job,
            folder,
            config: copy,
        })
    }

    fn unfinished(&self) -> Vec<usize> {
        let is_done = |shard: usize| self.folder.join(format!("shard-{shard}.done")).exists();
        (1..=self.job.shards)
            .filter(|&shard| !is_done(shard))
            .collect()
    }

    fn options(&self, name: &str, log: &str) -> Vec<String> {
        let folder = self.folder.to_string_lossy().replace('%', "%%");
        vec![
            format!("--job-name=phonoprint-{name}"),
            format!("--output={folder}/{log}"),
        ]
    }

    fn run_command(&self) -> String {
        let [program, config, cache] =
            [&self.job.program, &self.config, &self.job.cache].map(|path| quoted(path));
        format!("{program} run {config} --cache {cache} --threads \"${{SLURM_CPUS_PER_TASK:-1}}\"")
    }

    fn shard(&self) -> String {
        let (run, shards, folder) = (self.run_command(), self.job.shards, quoted(&self.folder));
        format!(
            r#"#!/bin/sh
{run} --shard "$SLURM_ARRAY_TASK_ID/{shards}" && : > {folder}/"shard-$SLURM_ARRAY_TASK_ID.done"
"#
        )
    }

    fn last(&self) -> String {
        let (run, shards, folder) = (self.run_command(), self.job.shards, quoted(&self.folder));
        let out = quoted(&self.job.out);
        format!(
            r#"#!/bin/sh
failed=
for shard in $(seq {shards}); do
    [ -e {folder}/"shard-$shard.done" ] || failed="$failed $shard"
done
if [ -n "$failed" ]; then
    echo "error: these shards of {shards} failed:$failed. See shard-N.log beside this log;" \
        "the same command submits only them again" >&2
    exit 1
fi
exec {run} --out {out}
"#
        )
    }
}

/// A path as one word of a shell script.
fn quoted(path: &Path) -> String {
    format!("'{}'", path.to_string_lossy().replace('\'', r"'\''"))
}

/// Ascending numbers as Slurm lists them: `1-3,7`.
fn ranges(numbers: &[usize]) -> String {
    let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(",")
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn scripts_keep_odd_paths_as_text_and_name_failed_shards() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path().join("it's $(exit 3) `x`");
        std::fs::create_dir(&folder).unwrap();
        let job = &SlurmJob {
            program: "echo".into(),
            cache: folder.clone(),
            out: folder.clone(),
            shards: 4,
            options: Vec::new(),
            waits: false,
        };
        let config = folder.join("e.toml");
        let scripts = Scripts {
            job,
            folder,
            config,
        };
        let run = |script: String| {
            let mut shell = Command::new("sh");
            shell.args(["-c", &script]).env("SLURM_ARRAY_TASK_ID", "3");
            shell.output().unwrap()
        };
        let shard = String::from_utf8(run(scripts.shard()).stdout).unwrap();
        assert!(shard.contains("it's $(exit 3) `x` --threads 1 --shard 3/4"));
        assert_eq!(ranges(&scripts.unfinished()), "1-2,4");
        let last = run(scripts.last());
        assert!(!last.status.success());
        assert!(String::from_utf8_lossy(&last.stderr).contains("failed: 1 2 4."));
    }
}
