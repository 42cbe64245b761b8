//! The scripts of an experiment's jobs, and the folder of their logs and markers.

use std::ffi::OsStr;
use std::path::PathBuf;

use itertools::Itertools;
use phonoprint_corpus::write_atomically;
use phonoprint_extract::{Digest, Error, Result};

use super::job::SlurmJob;
use crate::experiment::Experiment;
use crate::output::cannot_write;

/// A job with the folder of its logs and markers, which belongs to its command, config and shard count alone.
pub(super) struct Scripts<'a> {
    job: &'a SlurmJob,
    pub folder: PathBuf,
    /// A copy of the filled config, so that later edits do not reach the jobs.
    config: PathBuf,
}

impl<'a> Scripts<'a> {
    pub fn new(job: &'a SlurmJob, experiment: &Experiment) -> Result<Self> {
        let config = experiment.config;
        let mut rows = Vec::new();
        phonoprint_corpus::write_manifest(&mut rows, &experiment.manifest)
            .map_err(|cause| cannot_write(&job.logs, cause))?;
        let identity = Digest::of(&config.filled)
            .and(rows)
            .and(job.cache.as_os_str().as_encoded_bytes())
            .and(format!(
                "{} {} {:?}",
                job.shards, job.command, job.arguments
            ));
        let folder = job.logs.join(format!("{:016x}", identity.short()));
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

    pub fn unfinished(&self) -> Vec<usize> {
        let is_done = |shard: usize| self.folder.join(format!("shard-{shard}.done")).exists();
        (1..=self.job.shards)
            .filter(|&shard| !is_done(shard))
            .collect()
    }

    /// The start of the name of each job that uses this folder, and of no other.
    pub fn name_prefix(&self) -> String {
        let folder = self.folder.canonicalize().unwrap_or(self.folder.clone());
        let identity = Digest::of(folder.as_os_str().as_encoded_bytes());
        format!("phonoprint-{:016x}-", identity.short())
    }

    pub fn options(&self, name: &str, log: &str) -> Vec<String> {
        let folder = self.folder.to_string_lossy().replace('%', "%%");
        vec![
            format!("--job-name={}{name}", self.name_prefix()),
            format!("--output={folder}/{log}"),
        ]
    }

    fn run_command(&self) -> String {
        let job = self.job;
        let [program, config, cache, out] =
            [&job.program, &self.config, &job.cache, &job.out].map(quoted);
        let (command, more) = (job.command, job.arguments.iter().map(quoted).join(" "));
        format!(
            "{program} {command} {config} {more} --out {out} --cache {cache} --threads \"${{SLURM_CPUS_PER_TASK:-1}}\""
        )
    }

    /// The script of an array whose task 1 is shard `offset` + 1.
    pub fn shard(&self, offset: usize) -> String {
        let (run, shards, folder) = (self.run_command(), self.job.shards, quoted(&self.folder));
        format!(
            r#"#!/bin/sh
shard=$(({offset} + SLURM_ARRAY_TASK_ID))
{run} --shard "$shard/{shards}" && : > {folder}/"shard-$shard.done"
"#
        )
    }

    pub fn last(&self) -> String {
        let (run, shards, folder) = (self.run_command(), self.job.shards, quoted(&self.folder));
        format!(
            r#"#!/bin/sh
failed=
for shard in $(seq {shards}); do
    [ -e {folder}/"shard-$shard.done" ] || failed="$failed $shard"
done
if [ -n "$failed" ]; then
    echo "error: these shards of {shards} failed:$failed. See their logs beside this one;" \
        "the same command submits only them again" >&2
    exit 1
fi
{run} && : > {folder}/"finish-$SLURM_JOB_ID.done"
"#
        )
    }
}

/// A path or an option as one word of a shell script.
fn quoted(word: impl AsRef<OsStr>) -> String {
    format!(
        "'{}'",
        word.as_ref().to_string_lossy().replace('\'', r"'\''")
    )
}

/// Ascending numbers as Slurm lists them: `1-3,7`.
pub(super) fn ranges(numbers: &[usize]) -> String {
    let mut runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.join(",")
}

#[cfg(all(test, unix))]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn scripts_keep_odd_paths_as_text_and_name_failed_shards() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path().join("it's $(exit 3) `x`");
        std::fs::create_dir(&folder).unwrap();
        let job = &SlurmJob {
            program: "echo".into(),
            command: "train",
            arguments: vec!["--system=a; exit 4".into()],
            logs: folder.clone(),
            cache: folder.clone(),
            out: folder.clone(),
            shards: 4,
            options: Vec::new(),
            throttle: None,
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
        let shard = String::from_utf8(run(scripts.shard(0)).stdout).unwrap();
        assert!(shard.contains("it's $(exit 3) `x` --threads 1 --shard 3/4"));
        assert_eq!(ranges(&scripts.unfinished()), "1-2,4");
        let last = run(scripts.last());
        assert!(!last.status.success());
        assert!(String::from_utf8_lossy(&last.stderr).contains("failed: 1 2 4."));
    }
}
