//! Slurm's own commands: submitting a job, and asking for the queue and the limits.

use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use phonoprint_corpus::Argument;
use phonoprint_extract::{Error, Result};
use phonoprint_process::GuardedChild;

use super::job::SlurmJob;
use super::replies::{self, Queued};

/// The pause between looks at the queue grows to this, to spare the controller.
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
const FIRST_PAUSE: Duration = Duration::from_secs(1);

/// A busy controller may fail to answer this many times in a row.
const MOST_FAILURES: usize = 10;

impl SlurmJob {
    /// Returns the job's id.
    pub(super) fn sbatch(&self, options: &[String], script: &str) -> Result<String> {
        let mut command = Command::new("sbatch");
        command.args(&self.options).arg("--parsable").args(options);
        let printed = output(command, script, "refused the job; check its options")?;
        replies::job_id(&printed)
            .ok_or_else(|| refused("sbatch gave no job id; check its options".into()))
    }

    /// The user's jobs whose names start with `prefix`.
    pub(super) fn queue(&self, prefix: &str) -> Result<Vec<Queued>> {
        let mut command = self.query("squeue");
        command.args(["--me", "--all", "--array", "--noheader"]);
        command.arg("--format=%F %K %j");
        let complaint = "cannot tell what is submitted already; try again";
        let printed = output(command, "", complaint)?;
        Ok(replies::queued(&printed, prefix))
    }

    /// Returns when the job has left the queue.
    pub(super) fn wait(&self, prefix: &str, id: &str) -> Result<()> {
        let (mut pause, mut failures) = (FIRST_PAUSE, 0);
        loop {
            std::thread::sleep(pause);
            pause = LONGEST_PAUSE.min(pause + pause / 4);
            match self.queue(prefix) {
                Ok(jobs) if jobs.iter().all(|job| job.id != id) => return Ok(()),
                Ok(_) => failures = 0,
                Err(error) if failures == MOST_FAILURES => return Err(error),
                Err(_) => failures += 1,
            }
        }
    }

    /// The most tasks that an array numbered from 1 may have.
    pub(super) fn largest_array(&self) -> Result<usize> {
        let mut command = self.query("scontrol");
        command.args(["show", "config"]);
        let config = output(command, "", "cannot tell the cluster's limits; try again")?;
        let message =
            "this cluster allows no job arrays; raise its MaxArraySize, or run the shards yourself";
        replies::largest_array(&config).ok_or_else(|| refused(message.into()))
    }

    /// A command that asks the cluster to which jobs are submitted.
    fn query(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        // The user's own filters would hide jobs.
        for (name, _) in std::env::vars_os() {
            if name.as_encoded_bytes().starts_with(b"SQUEUE_") {
                command.env_remove(name);
            }
        }
        let mut options = self.options.iter();
        while let Some(option) = options.next() {
            if ["-M", "--cluster", "--clusters"].contains(&option.as_str()) {
                command.arg(option).args(options.next());
            } else if ["-M", "--cluster=", "--clusters="]
                .iter()
                .any(|start| option.starts_with(start))
            {
                command.arg(option);
            }
        }
        command
    }
}

/// What a command prints when given `input`. If it fails, the message has `complaint`.
fn output(mut command: Command, input: &str, complaint: &str) -> Result<String> {
    let program = command.get_program().display().to_string();
    let mut run = || -> io::Result<_> {
        let mut log = tempfile::tempfile()?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = GuardedChild::spawn(command.stderr(log.try_clone()?))?;
        if let Some(mut stdin) = child.process.stdin.take() {
            // If it stops before reading the input, its own message says why.
            let _ = stdin.write_all(input.as_bytes());
        }
        let printed = child.process.stdout.take().map(text).transpose()?;
        if child.process.wait()?.success() {
            return Ok(Ok(printed.unwrap_or_default()));
        }
        io::Seek::rewind(&mut log)?;
        Ok(Err(text(log)?))
    };
    match run() {
        Ok(Ok(printed)) => Ok(printed),
        Ok(Err(said)) => Err(refused(format!("{program} {complaint}: {}", said.trim()))),
        Err(cause) => Err(refused(format!(
            "cannot run {program}: {cause}; use a Slurm login node with sbatch, squeue and \
             scontrol, or another scheduler"
        ))),
    }
}

fn text(mut source: impl io::Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn refused(message: String) -> Error {
    Error::setup(message).cured_by(Argument::Scheduler)
}
