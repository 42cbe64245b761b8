//! An earlier release of phonoprint, built from the repository's history, to race against.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::measure::Bench;

/// The last release that wrote stores of format 1.
pub const COMMIT: &str = "ad6f1d2";

/// Its `phonoprint` on one thread, with arguments that hold no spaces. The first call builds it.
pub fn phonoprint(bench: &Bench, arguments: &str) -> Result<Command> {
    let program = bench.folder.join(format!("phonoprint-{COMMIT}"));
    if !program.exists() {
        build(&bench.folder.join(COMMIT), &program)?;
    }
    let mut command = Command::new(program);
    command
        .args(["--quiet", "--threads", "1"])
        .args(arguments.split(' '));
    Ok(command)
}

fn build(folder: &Path, program: &Path) -> Result<()> {
    let run = |command: &mut Command| -> Result<()> {
        ensure!(
            command.status()?.success(),
            "{command:?} failed; the clone needs its history"
        );
        Ok(())
    };
    fs::create_dir_all(folder)?;
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let archive = folder.join("source.tar");
    run(Command::new("git")
        .current_dir(repository)
        .args(["archive", COMMIT, "--output"])
        .arg(&archive))?;
    run(Command::new("tar")
        .current_dir(folder)
        .arg("-xf")
        .arg(&archive))?;
    let arguments = "build --release --locked --package phonoprint --target-dir target";
    run(Command::new("cargo")
        .current_dir(folder)
        .args(arguments.split(' ')))?;
    Ok(fs::rename(
        folder.join("target/release/phonoprint"),
        program,
    )?)
}
