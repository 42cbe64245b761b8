//! A command that is stopped leaves no audio and no running program.

use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::Duration;

use crate::scratch::Scratch;
use crate::store_safeguards::tones;

fn soon(condition: impl Fn() -> bool) -> bool {
    (0..600).any(|_| {
        std::thread::sleep(Duration::from_millis(50));
        condition()
    })
}

/// Starts a recogniser whose own child hangs, with hang-ups ignored as under `nohup`.
fn start(scratch: &Scratch) -> Child {
    let samples = [0.5, -0.5].repeat(8_000);
    scratch.write("a.wav", phonoprint_audio::float_wav(&samples, 16_000));
    scratch.write(
        "hang.sh",
        "trap '' TERM; sleep 100 & echo $! > id; mv id grandchild; wait",
    );
    scratch.write("m.tsv", "side\tspeaker\na\tann\n");
    scratch.write(
        "e.toml",
        "[corpus]\nmanifest = 'm.tsv'\n[streams.s]\naudio = '{side}.wav'\nformat = 'ctm'\n\
         command = ['sh', 'hang.sh', '{audio}']\n[systems]\nx = { stream = 's' }\n",
    );
    let child = Command::new("sh")
        .args([
            "-c",
            "trap '' HUP; exec \"$0\" \"$@\"",
            env!("CARGO_BIN_EXE_phonoprint"),
        ])
        .args([
            "train",
            "e.toml",
            "--system",
            "x",
            "--out",
            "store",
            "--no-cache",
        ])
        .current_dir(scratch.path(""))
        .env("TMPDIR", scratch.path(""))
        .spawn()
        .unwrap();
    assert!(soon(|| scratch.path("grandchild").exists()));
    assert_eq!(scratch_folders(scratch).len(), 1);
    child
}

fn scratch_folders(scratch: &Scratch) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(scratch.path("")).unwrap().flatten();
    let ours = entries.filter(|entry| {
        entry
            .file_name()
            .to_string_lossy()
            .starts_with("phonoprint-")
    });
    ours.map(|entry| entry.path()).collect()
}

fn grandchild_has_ended(scratch: &Scratch) -> bool {
    let path = format!("/proc/{}/stat", scratch.read("grandchild").trim());
    std::fs::read_to_string(path).map_or(true, |status| status.contains(") Z "))
}

#[test]
fn a_signal_ends_the_recogniser_and_removes_its_audio() {
    let scratch = Scratch::new();
    let mut command = start(&scratch);
    scratch.shell(&format!("kill -TERM {}", command.id()));
    assert_eq!(command.wait().unwrap().code(), Some(130));
    assert!(scratch_folders(&scratch).is_empty());
    assert!(soon(|| grandchild_has_ended(&scratch)));
}

#[test]
fn a_kill_ends_the_recogniser_and_the_next_command_sweeps_up() {
    let scratch = Scratch::new();
    let mut command = start(&scratch);
    scratch.run("cache");
    assert_eq!(scratch_folders(&scratch).len(), 1);
    command.kill().unwrap();
    command.wait().unwrap();
    assert!(soon(|| grandchild_has_ended(&scratch)));
    scratch.run("cache");
    assert!(scratch_folders(&scratch).is_empty());
}

#[test]
fn the_next_training_sweeps_up_the_half_written_store_of_a_killed_one() {
    let scratch = tones();
    // The recogniser hangs once, when it is tried from inside the unfinished store.
    scratch.write(
        "corpus/tools/hang.sh",
        r#"case $(pwd) in *unfinished*) mkdir "$TMPDIR/hanging" && sleep 100;; esac
           exec tools/phones.sh "$1""#,
    );
    scratch.write(
        "corpus/e.toml",
        "streams.s = { audio = '{side}.wav', format = 'ctm', depends_on = 'tools', \
         command = ['sh', 'tools/hang.sh', '{audio}'] }
         systems.x = { stream = 's', alpha = 0.5, orders = 1 }",
    );
    let unfinished = || scratch.shell("ls -A").matches("unfinished").count();
    let train = "train corpus/e.toml --out store";
    let mut killed = scratch.command(train).spawn().unwrap();
    assert!(soon(|| scratch.path("hanging").exists()));
    killed.kill().unwrap();
    killed.wait().unwrap();
    assert_eq!((unfinished(), scratch.path("store").exists()), (1, false));
    scratch.run(train);
    assert_eq!((unfinished(), scratch.path("store").exists()), (0, true));
}
