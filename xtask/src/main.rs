//! `cargo xtask`: the project's chores. It only dispatches.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitCode};

const USAGE: &str = "\
cargo xtask experiment [CONFIG] [OPTION]...   build for release, then `phonoprint run`; by default on the bundled sample
cargo xtask bench [NAME]...                   race the peers (docs/reference/performance.md)
cargo xtask slurm [COMMAND]...                start a one-node Slurm on loopback and run COMMAND, by default the Slurm test
cargo xtask degrade AUDIO OUT                 copy recordings through a telephone band, and shifted in pitch
cargo xtask ready-made LIBRISPEECH            fit the model that ships inside the program
cargo xtask package                           package, install and use the crates from outside the checkout
cargo xtask python [PYTEST OPTION]...         build the wheel, and test it in a new environment";

fn main() -> ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("xtask is inside the workspace");
    let mut arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    let chore = if arguments.is_empty() {
        OsString::new()
    } else {
        arguments.remove(0)
    };
    // The words hold no spaces.
    let cargo = |subcommand: &str, words: &str| {
        let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        command
            .args([subcommand, "--release", "--manifest-path"])
            .arg(root.join("Cargo.toml"))
            .args(words.split(' '));
        command
    };
    let script = |name: &str| {
        let mut command = Command::new("bash");
        command.arg(root.join("xtask").join(name));
        command
    };
    let mut steps = match chore.to_str() {
        Some("experiment") => {
            if arguments
                .first()
                .is_none_or(|first| first.to_string_lossy().starts_with('-'))
            {
                arguments.insert(0, root.join("configs/sample.toml").into());
            }
            vec![cargo("run", "--package phonoprint -- run")]
        }
        Some("bench") => vec![
            cargo("build", "--package phonoprint"),
            cargo(
                "run",
                "--package xtask --features peer-bench --bin peer-bench --",
            ),
        ],
        Some("slurm") => vec![script("slurm.sh")],
        Some("degrade") => vec![script("degrade.sh")],
        Some("ready-made") => vec![script("ready-made.sh")],
        Some("package") => vec![script("package.sh")],
        Some("python") => vec![script("python.sh")],
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    if let Some(last) = steps.last_mut() {
        last.args(arguments);
    }
    for mut step in steps {
        match step.status() {
            Ok(status) if status.success() => {}
            Ok(_) => return ExitCode::FAILURE,
            Err(cause) => {
                eprintln!("error: cannot run {:?}: {cause}", step.get_program());
                return ExitCode::FAILURE;
            }
        }
    }
    ExitCode::SUCCESS
}
