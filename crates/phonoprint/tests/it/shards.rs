//! The shards of `train` and `privacy` leave nothing to decode or count, and change no result.

use crate::corpus::corpus;
use crate::privacy::audited;
use crate::scratch::Scratch;

/// Runs a `command` locally into `local`, and then in shards and into `sharded`.
fn run_both_ways(scratch: &Scratch, command: &str) {
    scratch.run(&format!("{command} --out local --no-cache"));
    let entries = || scratch.shell("find cache -mindepth 2 -type f | sort");
    let mut before = String::new();
    for shard in 1..=3 {
        scratch.run(&format!("{command} --out sharded --shard {shard}/3"));
        assert!(entries().len() > before.len() && !scratch.path("sharded").exists());
        before = entries();
    }
    scratch.run(&format!("{command} --out sharded"));
    assert_eq!(entries(), before);
}

#[test]
fn an_audit_finds_both_versions_in_the_cache() {
    let scratch = audited("");
    run_both_ways(&scratch, "privacy p.toml");
    scratch.shell("diff -r local/scores sharded/scores");
}

#[test]
fn a_training_finds_its_background_in_the_cache() {
    let scratch = corpus("x = { stream = 'lattice' }");
    run_both_ways(&scratch, "train e.toml --exclude-fold 2");
    scratch.shell("cmp local/population.bin sharded/population.bin");
    scratch.fails("train e.toml --slurm --out local", &["exists already"]);
}

#[test]
#[ignore = "needs PHONOPRINT_SHARED, Sphinx's US English model and sox"]
fn a_training_finds_its_simulated_conditions_in_the_cache() {
    let scratch = Scratch::new();
    scratch.shell(
        "for speaker in $(seq 30 41); do mkdir -p data/$speaker; for part in 0 1; do \
         sox \"$PHONOPRINT_SHARED\"/corpora/commonvoice/audio/en$speaker-1.ogg data/$speaker/$part.wav trim $((6 * part)) 6; \
         done; done",
    );
    scratch.run("init data --session-per-file");
    run_both_ways(&scratch, "train data/experiment.toml --system audio");
    scratch.shell("cmp local/population.bin sharded/population.bin");
}
