//! The replies of sbatch, squeue and scontrol.
#![no_main]

#[path = "../../crates/phonoprint-experiment/src/slurm/replies.rs"]
mod replies;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let printed = String::from_utf8_lossy(data);
    // The id goes into the options of the next job.
    if let Some(id) = replies::job_id(&printed) {
        assert!(!id.is_empty() && id.bytes().all(|byte| byte.is_ascii_digit()));
    }
    for job in replies::queued(&printed, "pp-") {
        assert!(job.name.starts_with("pp-") && printed.contains(&job.id));
        assert!(
            job.task
                .is_none_or(|task| printed.contains(&task.to_string()))
        );
    }
    assert_ne!(replies::largest_array(&printed), Some(0));
});
