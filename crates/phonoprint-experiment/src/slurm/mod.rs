//! Spreading an experiment's decoding and counting over a Slurm cluster.
//!
//! A job array runs shards of the experiment into a shared cache, and each shard that succeeds
//! leaves a marker. A dependent job names the shards without one, or else does the rest of the work.
//! The markers only save work: the last job computes whatever the cache lacks.

mod job;
mod replies;
mod scheduler;
mod scripts;

use std::collections::BTreeSet;
use std::path::Path;

use itertools::Itertools;
use phonoprint_extract::{Error, Result};

pub use self::job::{SlurmJob, Submitted, SubmittedArray};
use self::replies::Queued;
use self::scripts::{Scripts, ranges};
use crate::experiment::Experiment;
use crate::output::{cannot_write, lock};

/// The end of the last job's name. An array's ends with the number that its tasks count on from.
const LAST_JOB: &str = "finish";
const LAST_LOG: &str = "finish.log";

impl SlurmJob {
    /// Submits what has neither succeeded nor is in the queue already.
    pub fn submit(&self, experiment: &Experiment) -> Result<Submitted> {
        let scripts = Scripts::new(self, experiment)?;
        let submitted = self.submit_missing(&scripts)?;
        if self.waits {
            self.wait(&scripts.name_prefix(), &submitted.last)?;
            check_success(&scripts.folder, &submitted)?;
        }
        Ok(submitted)
    }

    fn submit_missing(&self, scripts: &Scripts) -> Result<Submitted> {
        let _lock = lock(&scripts.folder)?;
        // The queue is read before the markers, so that a shard that ends meanwhile is in one of them.
        let queue = self.queue(&scripts.name_prefix())?;
        let log = scripts.folder.join(LAST_LOG);
        if let Some(last) = queue.iter().find(|job| job.name.ends_with(LAST_JOB)) {
            return Ok(Submitted {
                arrays: Vec::new(),
                last: last.id.clone(),
                was_queued: true,
                log,
            });
        }
        // An earlier run's log must not pass for that of a job that never starts.
        if log.exists() {
            std::fs::remove_file(&log).map_err(|cause| cannot_write(&scripts.folder, cause))?;
        }
        let queued_shards = BTreeSet::from_iter(queue.iter().filter_map(shard_of));
        let mut shards = scripts.unfinished();
        shards.retain(|shard| !queued_shards.contains(shard));
        let mut awaited = BTreeSet::from_iter(queue.into_iter().map(|job| job.id));
        let arrays = self.submit_arrays(scripts, &shards, &mut awaited)?;

        let mut options = scripts.options(LAST_JOB, LAST_LOG);
        options.extend(dependency(&awaited));
        Ok(Submitted {
            arrays,
            last: self.sbatch(&options, &scripts.last())?,
            was_queued: false,
            log,
        })
    }

    /// Submits as many arrays as the cluster's limit on their size calls for, and adds their ids to
    /// `awaited`.
    fn submit_arrays(
        &self,
        scripts: &Scripts,
        shards: &[usize],
        awaited: &mut BTreeSet<String>,
    ) -> Result<Vec<SubmittedArray>> {
        let largest = self.largest_array()?;
        let offset_of = |shard: usize| (shard - 1) / largest * largest;
        let mut arrays = Vec::new();
        for shards in shards.chunk_by(|&one, &next| offset_of(one) == offset_of(next)) {
            let offset = offset_of(shards[0]);
            let log = match offset {
                0 => "shard-%a.log".to_owned(),
                _ => format!("shard-{offset}+%a.log"),
            };
            let mut options = scripts.options(&format!("shards-{offset}"), &log);
            let mut tasks = ranges(&Vec::from_iter(shards.iter().map(|shard| shard - offset)));
            if let Some(throttle) = self.throttle {
                tasks += &format!("%{throttle}");
                // Slurm throttles each array by itself, so they take turns.
                options.extend(dependency(awaited));
            }
            options.push(format!("--array={tasks}"));
            let id = self.sbatch(&options, &scripts.shard(offset))?;
            awaited.insert(id.clone());
            let shards = shards.to_vec();
            arrays.push(SubmittedArray { id, shards });
        }
        Ok(arrays)
    }
}

fn shard_of(job: &Queued) -> Option<usize> {
    let offset: usize = job.name.rsplit_once('-')?.1.parse().ok()?;
    offset.checked_add(job.task?)
}

/// The option that holds a job back until these have ended, if there are any.
fn dependency(ids: &BTreeSet<String>) -> Option<String> {
    let ids = ids.iter().join(":");
    (!ids.is_empty()).then(|| format!("--dependency=afterany:{ids}"))
}

/// Only the job's own marker shows success: Slurm gives a job cancelled while pending the status 0.
fn check_success(folder: &Path, submitted: &Submitted) -> Result<()> {
    let (id, log) = (&submitted.last, &submitted.log);
    // Listing the folder makes a network file system notice what other machines have added.
    let entries = std::fs::read_dir(folder).map_err(|cause| Error::unreadable(folder, &cause))?;
    let marker = format!("finish-{id}.done");
    if entries.flatten().any(|entry| entry.file_name() == *marker) {
        return Ok(());
    }
    let message = match std::fs::read_to_string(log) {
        Ok(said) => format!("job {id} failed; {} says:\n{said}", log.display()),
        Err(_) => format!(
            "job {id} was cancelled or could not start, and there is no new result; the same \
             command submits it again"
        ),
    };
    Err(Error::setup(message))
}
