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

#[test]
#[ignore = "needs Slurm"]
fn arrays_keep_their_limits_nothing_is_submitted_twice_and_a_cancelled_job_fails() {
    let scratch = corpus("x = { stream = 'lattice' }");
    // This cluster's arrays hold three tasks.
    let submit = "run e.toml --slurm --shards 5 --throttle 1 --out out";
    let held = format!("{submit} --sbatch=--hold");
    let submitted = scratch.run(&held);
    let ids = Vec::from_iter(
        submitted
            .lines()
            .map(|line| line.split([' ', ':']).nth(1).unwrap()),
    );
    assert!(ids.len() == 3 && submitted.contains("shards [4, 5] of 5"));
    let second = scratch.shell(&format!("scontrol show job {}", ids[1]));
    assert!(second.contains("ArrayTaskThrottle=1") && second.contains("afterany"));
    assert!(scratch.run(&held).contains("nothing was submitted"));

    // Without the last job, only that is submitted again.
    scratch.shell(&format!("scancel {}", ids[2]));
    assert_eq!(scratch.run(submit).lines().count(), 1);
    scratch.shell(&format!("scontrol release {},{}", ids[0], ids[1]));
    assert!(scratch.run(&format!("{submit} --wait")).contains("EER"));

    let cancel = "for i in $(seq 300); do
        id=$(squeue -h -o '%i %k' | awk '$2 == \"doomed\" { print $1 }')
        [ -z \"$id\" ] || exec scancel $id
        sleep 0.2
    done";
    std::thread::scope(|scope| {
        scope.spawn(|| scratch.shell(cancel));
        let doomed = format!("{held} --sbatch=--comment=doomed --wait");
        scratch.fails(&doomed, &["was cancelled"]);
    });
}
