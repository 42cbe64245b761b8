//! Leaving nothing behind when a signal ends the program.

use std::ffi::c_int;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use signal_hook::consts::TERM_SIGNALS;
use tempfile::TempDir;

/// The exit status that shells give a program ended by Ctrl-C.
const INTERRUPTED: i32 = 130;

/// How often a thread looks for a signal. Waiting for one is not possible on Windows.
const WATCH_INTERVAL: Duration = Duration::from_millis(25);

/// Other threads may add files while the folder is being removed.
const REMOVAL_ATTEMPTS: usize = 20;

/// Makes one private folder the place of every temporary file, such as audio for a recogniser. A
/// signal then ends the recognisers and removes it. Folders of killed commands are removed now.
pub fn prepare() -> Option<TempDir> {
    // Without one, only the work that needs it fails, and says so.
    let scratch = phonoprint_process::scratch_folder().ok();
    let path = scratch.as_ref().map(|scratch| scratch.path().to_owned());
    if let Some(path) = &path {
        let _ = tempfile::env::override_temp_dir(path);
    }
    let signalled = Arc::new(AtomicBool::new(false));
    let watched = Arc::clone(&signalled);
    let watcher = std::thread::Builder::new().spawn(move || {
        while !watched.load(Ordering::Relaxed) {
            std::thread::sleep(WATCH_INTERVAL);
        }
        clean_up_and_exit(path.as_deref());
    });
    // Without a handler a signal acts as a kill does, and the next command sweeps up.
    if watcher.is_ok() {
        for signal in ending_signals() {
            let _ = signal_hook::flag::register(signal, Arc::clone(&signalled));
        }
    }
    scratch
}

/// The signals that would end the program. One that the caller ignores, as `nohup` does, is left out.
#[cfg(unix)]
#[expect(
    unsafe_code,
    reason = "no safe interface tells whether a signal is ignored"
)]
fn ending_signals() -> Vec<c_int> {
    // SAFETY: all zeros are a valid `sigaction`, and without a new action the call only fills it in.
    let is_ignored = |signal: c_int| unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    };
    let all = TERM_SIGNALS.iter().copied().chain([libc::SIGHUP]);
    all.filter(|&signal| !is_ignored(signal)).collect()
}

#[cfg(not(unix))]
fn ending_signals() -> Vec<c_int> {
    TERM_SIGNALS.to_vec()
}

fn clean_up_and_exit(scratch: Option<&Path>) {
    let _written = phonoprint_process::wait_for_writers();
    let _stopped = phonoprint_process::stop_children();
    if let Some(folder) = scratch {
        for _ in 0..REMOVAL_ATTEMPTS {
            if std::fs::remove_dir_all(folder).is_ok() {
                break;
            }
        }
    }
    std::process::exit(INTERRUPTED);
}
