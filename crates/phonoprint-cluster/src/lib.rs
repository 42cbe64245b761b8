//! Spreading an experiment's decoding and counting over a Slurm cluster.
//!
//! A job array runs `phonoprint run --shard I/N` into a shared cache, and each shard that succeeds leaves
//! a marker. A dependent job names the shards without one, or else finishes the experiment. The markers
//! only save work: the last job computes whatever the cache lacks.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use phonoprint_corpus::write_atomically;

/// Why the jobs could not be submitted, or did not succeed.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

type Result<T> = std::result::Result<T, Error>;

/// One experiment to submit. Its paths are absolute, and the same on every node.
pub struct Job {
    /// The `phonoprint` program.
    pub program: PathBuf,
    /// The config's name.
    pub name: String,
    /// The config with every default filled in. The jobs read a copy, so later edits do not reach them.
    pub config: String,
    /// A folder for that copy, the logs and the markers, which belongs to this config and shard count alone.
    pub folder: PathBuf,
    /// The shared cache.
    pub cache: PathBuf,
    /// Where the results go.
    pub out: PathBuf,
    /// The number of shards.
    pub shards: usize,
    /// Options for `sbatch`, such as `--partition=short`.
    pub options: Vec<String>,
}

/// What was submitted.
pub struct Submitted {
    /// The array's job id and its shards, unless all were done already.
    pub array: Option<(String, Vec<usize>)>,
    /// The id of the job that finishes the experiment.
    pub last: String,
    /// That job's log, which ends with the result table.
    pub log: PathBuf,
}

impl Job {
    /// Submits the shards that have not succeeded yet, and the last job. With `wait`, returns when that has ended.
    pub fn submit(&self, wait: bool) -> Result<Submitted> {
        std::fs::create_dir_all(&self.folder).map_err(|cause| {
            Error(format!(
                "{}: {cause}; choose another --out",
                self.folder.display()
            ))
        })?;
        write_atomically(&self.config_path(), |out| {
            out.write_all(self.config.as_bytes())
        })
        .map_err(|error| Error(error.to_string()))?;
        let pending = self.unfinished();
        let mut last_options = vec![
            "--job-name=phonoprint-finish".into(),
            self.output_option("finish.log"),
        ];
        let mut array = None;
        if !pending.is_empty() {
            let options = [
                format!("--array={}", ranges(&pending)),
                "--job-name=phonoprint-shard".into(),
                self.output_option("shard-%a.log"),
            ];
            let (id, _) = self.sbatch(&options, &self.shard_script())?;
            last_options.push(format!("--dependency=afterany:{id}"));
            array = Some((id, pending));
        }
        last_options.extend(wait.then(|| "--wait".into()));
        let (last, succeeded) = self.sbatch(&last_options, &self.last_script())?;
        let log = self.folder.join("finish.log");
        if !succeeded {
            return Err(Error(format!(
                "job {last} failed; {} says:\n{}",
                log.display(),
                std::fs::read_to_string(&log).unwrap_or_default()
            )));
        }
        Ok(Submitted { array, last, log })
    }

    fn unfinished(&self) -> Vec<usize> {
        (1..=self.shards)
            .filter(|shard| !self.folder.join(format!("shard-{shard}.done")).exists())
            .collect()
    }

    fn config_path(&self) -> PathBuf {
        self.folder.join(format!("{}.toml", self.name))
    }

    fn output_option(&self, name: &str) -> String {
        format!(
            "--output={}/{name}",
            self.folder.to_string_lossy().replace('%', "%%")
        )
    }

    fn run_command(&self) -> String {
        let [program, config, cache] =
            [&self.program, &self.config_path(), &self.cache].map(|path| quoted(path));
        format!("{program} run {config} --cache {cache} --threads \"${{SLURM_CPUS_PER_TASK:-1}}\"")
    }

    fn shard_script(&self) -> String {
        let (run, shards, folder) = (self.run_command(), self.shards, quoted(&self.folder));
        format!(
            "#!/bin/sh\n{run} --shard \"$SLURM_ARRAY_TASK_ID/{shards}\" && : > {folder}/\"shard-$SLURM_ARRAY_TASK_ID.done\"\n"
        )
    }

    fn last_script(&self) -> String {
        let (run, shards, folder, out) = (
            self.run_command(),
            self.shards,
            quoted(&self.folder),
            quoted(&self.out),
        );
        format!(
            r#"#!/bin/sh
failed=
for shard in $(seq {shards}); do
    [ -e {folder}/"shard-$shard.done" ] || failed="$failed $shard"
done
if [ -n "$failed" ]; then
    echo "error: these shards of {shards} failed:$failed. See shard-N.log beside this log; the same command submits only them again" >&2
    exit 1
fi
exec {run} --out {out}
"#
        )
    }

    /// Returns the job's id, and whether `sbatch` succeeded, which under `--wait` is whether the job did.
    fn sbatch(&self, options: &[String], script: &str) -> Result<(String, bool)> {
        let run = || {
            let mut command = Command::new("sbatch");
            command.args(&self.options).arg("--parsable").args(options);
            let mut child = command
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped())
                .spawn()?;
            // If it stops before reading the script, its own message says why.
            let _ = child
                .stdin
                .take()
                .map(|mut stdin| stdin.write_all(script.as_bytes()));
            child.wait_with_output()
        };
        let output = run().map_err(|cause| {
            Error(format!(
                "cannot run sbatch: {cause}; use a Slurm login node, or --shard I/N with another scheduler"
            ))
        })?;
        let id: String = String::from_utf8_lossy(&output.stdout)
            .trim()
            .chars()
            .take_while(char::is_ascii_digit)
            .collect();
        if id.is_empty() {
            return Err(Error(format!(
                "sbatch refused the job; check --partition and --sbatch: {}",
                String::from_utf8_lossy(&output.stderr).trim()
            )));
        }
        Ok((id, output.status.success()))
    }
}

/// A path as one word of a shell script.
fn quoted(path: &Path) -> String {
    format!("'{}'", path.to_string_lossy().replace('\'', r"'\''"))
}

/// Ascending numbers as Slurm lists them: `1-3,7`.
fn ranges(numbers: &[usize]) -> String {
    let range = |run: &[usize]| {
        if let [first, .., last] = run {
            format!("{first}-{last}")
        } else {
            run[0].to_string()
        }
    };
    numbers
        .chunk_by(|a, b| a + 1 == *b)
        .map(range)
        .collect::<Vec<_>>()
        .join(",")
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn scripts_keep_odd_paths_as_text_and_name_failed_shards() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path().join("it's $(exit 3) `x`");
        std::fs::create_dir(&folder).unwrap();
        let (name, config, options) = Default::default();
        let job = Job {
            program: "echo".into(),
            name,
            config,
            cache: folder.clone(),
            out: folder.clone(),
            folder,
            shards: 4,
            options,
        };
        let run = |script: String, shard: &str| {
            Command::new("sh")
                .args(["-c", &script])
                .env("SLURM_ARRAY_TASK_ID", shard)
                .output()
                .unwrap()
        };

        let shard = String::from_utf8(run(job.shard_script(), "3").stdout).unwrap();
        assert!(
            shard.contains("it's $(exit 3) `x` --threads 1 --shard 3/4"),
            "{shard}"
        );
        assert_eq!(ranges(&job.unfinished()), "1-2,4");
        let last = run(job.last_script(), "");
        assert!(
            !last.status.success()
                && String::from_utf8_lossy(&last.stderr).contains("failed: 1 2 4.")
        );
    }
}
