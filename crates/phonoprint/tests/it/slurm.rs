//! Against a real Slurm, which `cargo xtask slurm` starts.

use crate::corpus::corpus;

#[test]
#[ignore = "needs Slurm"]
fn a_cluster_run_equals_a_local_one_also_after_a_shard_is_killed() {
    let scratch = corpus(
        "x = { stream = 'lattice' }\ny = { stream = 'lattice', model = 'svm', orders = [2, 3] }",
    );
    scratch.run("run e.toml --out local --no-cache");
    let same = |folder: &str| {
        ["x.1", "y.2"].iter().all(|name| {
            scratch.read(&format!("{folder}/scores/{name}.tsv"))
                == scratch.read(&format!("local/scores/{name}.tsv"))
        })
    };
    let submit = |folder: &str| {
        format!(
            "run e.toml --slurm --shards 3 --partition test --sbatch=--time=5 --out {folder} --cache {folder}-cache"
        )
    };
    assert!(
        scratch
            .run(&format!("{} --wait", submit("whole")))
            .contains("EER")
            && same("whole")
    );

    // The second shard hangs on a pipe in place of one of its files, and is killed there.
    scratch.shell("mv lattice/s12-0.slf kept; mkfifo lattice/s12-0.slf");
    let submitted = scratch.run(&submit("killed"));
    let array = submitted.split([' ', ':']).nth(1).unwrap();
    let _reached = std::fs::File::create(scratch.path("lattice/s12-0.slf")).unwrap();
    scratch.shell(&format!("scancel {array}_2; for i in $(seq 120); do [ -z \"$(squeue -h)\" ] || sleep 1; done; mv kept lattice/s12-0.slf"));
    assert!(
        scratch
            .shell("cat killed/slurm/*/finish.log")
            .contains("failed: 2.")
            && !scratch.path("killed/metrics.json").exists()
    );

    assert!(scratch.run(&submit("killed")).contains("shards [2] of 3"));
    scratch.shell("for i in $(seq 120); do [ -z \"$(squeue -h)\" ] || sleep 1; done");
    assert!(same("killed"));
}
