//! Finding and running other programs, never through a shell.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use phonoprint_process::GuardedChild;

use crate::Error;
use crate::error::Failure;

const TAIL_BYTES: u64 = 2_000;
const TAIL_LINES: usize = 8;

/// The absolute path of a program: a bare name is sought on `PATH`, any other from `folder`.
pub(crate) fn find(program: &Path, folder: &Path, remedy: &str) -> Result<PathBuf, Error> {
    let folder = std::path::absolute(folder).ok();
    folder
        .and_then(|folder| which::which_in(program, std::env::var_os("PATH"), folder).ok())
        .and_then(|found| std::path::absolute(found).ok())
        .ok_or_else(|| Error::Missing {
            what: format!("the program {}", program.display()),
            remedy: remedy.to_owned(),
        })
}

/// Runs a command to its end. A failure gives its exit status and the end of its standard error.
pub(crate) fn run(command: &mut Command, stdout: Stdio) -> Result<(), Failure> {
    let name = Path::new(command.get_program()).display().to_string();
    let mut log = tempfile::tempfile()?;
    command.stdin(Stdio::null()).stdout(stdout);
    let child = GuardedChild::spawn(command.stderr(log.try_clone()?));
    match child.and_then(|mut child| child.process.wait()) {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(Failure(format!(
            "{name} failed ({status}){}",
            tail(&mut log)?
        ))),
        Err(error) => Err(Failure(format!("cannot run {name}: {error}"))),
    }
}

/// All that a program writes when it is run without arguments, whatever its exit status.
pub(crate) fn usage(program: &Path) -> io::Result<String> {
    let mut log = tempfile::tempfile()?;
    let mut command = Command::new(program);
    command.stdin(Stdio::null()).stdout(log.try_clone()?);
    GuardedChild::spawn(command.stderr(log.try_clone()?))?
        .process
        .wait()?;
    let mut bytes = Vec::new();
    log.rewind()?;
    log.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn tail(log: &mut File) -> io::Result<String> {
    let start = log.metadata()?.len().saturating_sub(TAIL_BYTES);
    log.seek(SeekFrom::Start(start))?;
    let mut bytes = Vec::new();
    log.take(TAIL_BYTES).read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes);
    let mut lines: Vec<&str> = text.split(['\n', '\r']).collect();
    lines.retain(|line| !line.trim().is_empty());
    let last = &lines[lines.len().saturating_sub(TAIL_LINES)..];
    let indented = |line: &&str| format!("\n  {}", line.replace(char::is_control, " "));
    Ok(last.iter().map(indented).collect())
}
