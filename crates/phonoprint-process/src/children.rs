//! Running other programs so that neither they nor their own children outlive this process.
//!
//! On Unix each program joins the process group of a guard: a shell that waits on a pipe from this
//! process, and then kills its group. The pipe closes however this process ends, even by a kill.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The guards of running programs, by process number.
static GUARDS: Mutex<BTreeMap<u32, Child>> = Mutex::new(BTreeMap::new());

/// A running program. When this is dropped, the program and all that it started are ended.
pub struct GuardedChild {
    /// The program's process.
    pub process: Child,
    guard: Option<u32>,
}

impl GuardedChild {
    /// Starts the command.
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let mut guards = guards();
        let guard = start_guard(command)?;
        match command.spawn() {
            Ok(process) => {
                let number = guard.as_ref().map(Child::id);
                guards.extend(number.zip(guard));
                Ok(Self {
                    process,
                    guard: number,
                })
            }
            Err(error) => {
                guard.into_iter().for_each(dismiss);
                Err(error)
            }
        }
    }
}

impl Drop for GuardedChild {
    fn drop(&mut self) {
        let guard = self.guard.and_then(|number| guards().remove(&number));
        guard.into_iter().for_each(dismiss);
        // These fail only if the program has ended already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Ends every running program, for a signal handler. None can start while the result is held.
#[must_use]
pub fn stop_children() -> impl Sized {
    let mut guards = guards();
    for guard in guards.values_mut() {
        guard.stdin = None;
    }
    for guard in guards.values_mut() {
        let _ = guard.wait();
    }
    guards
}

#[cfg(unix)]
fn start_guard(command: &mut Command) -> io::Result<Option<Child>> {
    use std::os::unix::process::CommandExt;
    use std::process::Stdio;

    // A line means that the work is over. Without one it was interrupted, and wrappers such as
    // `timeout` get a moment to pass the request on to programs outside the group.
    const SCRIPT: &str =
        "trap '' HUP TERM; read -r line || { kill -s TERM 0; sleep 0.3; }; kill -s KILL 0";
    let guard = Command::new("/bin/sh")
        .args(["-c", SCRIPT])
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .map_err(|cause| io::Error::other(format!("/bin/sh is needed to watch it: {cause}")))?;
    command.process_group(guard.id().cast_signed());
    Ok(Some(guard))
}

#[cfg(not(unix))]
fn start_guard(_command: &mut Command) -> io::Result<Option<Child>> {
    Ok(None)
}

/// Has a guard kill what is left of its group. A guard that is gone has nothing left to do.
fn dismiss(mut guard: Child) {
    if let Some(mut pipe) = guard.stdin.take() {
        let _ = pipe.write_all(b"\n");
    }
    let _ = guard.wait();
}

fn guards() -> MutexGuard<'static, BTreeMap<u32, Child>> {
    GUARDS.lock().unwrap_or_else(PoisonError::into_inner)
}
