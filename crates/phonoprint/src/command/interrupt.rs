//! Leaving nothing behind when a signal ends the program.

use std::path::{Path, PathBuf};

use tempfile::TempDir;

/// The exit status that shells give a program ended by Ctrl-C.
const INTERRUPTED: i32 = 130;

/// Other threads may add files while the folder is being removed.
const REMOVAL_ATTEMPTS: usize = 20;

/// Makes one private folder the place of every temporary file, such as audio for a recogniser. A
/// signal then ends the recognisers and removes it. Folders of killed commands are removed now.
pub fn prepare() -> Option<TempDir> {
    // Without one, only the work that needs it fails, and says so.
    let scratch = phonoprint_corpus::scratch_folder().ok();
    let path = scratch.as_ref().map(|scratch| scratch.path().to_owned());
    if let Some(path) = &path {
        let _ = tempfile::env::override_temp_dir(path);
    }
    // Without a handler a signal acts as a kill does, and the next command sweeps up.
    if watch_each_signal(path.clone()).is_none() {
        let _ = ctrlc::try_set_handler(move || clean_up_and_exit(path.as_deref()));
    }
    scratch
}

/// Handles the signals that the caller does not ignore. `ctrlc` handles none if any is ignored, as
/// under `nohup`, but only Linux tells which are.
#[cfg(target_os = "linux")]
fn watch_each_signal(scratch: Option<PathBuf>) -> Option<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status
        .lines()
        .find_map(|line| line.strip_prefix("SigIgn:"))?;
    let ignored = u128::from_str_radix(mask.trim(), 16).ok()?;
    let ending = [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter();
    let wanted = ending.filter(|signal| (ignored >> (signal - 1)) & 1 == 0);
    let mut signals = signal_hook::iterator::Signals::new(wanted).ok()?;
    let watch = move || {
        if signals.forever().next().is_some() {
            clean_up_and_exit(scratch.as_deref());
        }
    };
    std::thread::Builder::new().spawn(watch).ok().map(drop)
}

#[cfg(not(target_os = "linux"))]
fn watch_each_signal(_scratch: Option<PathBuf>) -> Option<()> {
    None
}

fn clean_up_and_exit(scratch: Option<&Path>) {
    let _written = phonoprint_corpus::wait_for_writers();
    let _stopped = phonoprint_corpus::stop_children();
    if let Some(folder) = scratch {
        for _ in 0..REMOVAL_ATTEMPTS {
            if std::fs::remove_dir_all(folder).is_ok() {
                break;
            }
        }
    }
    std::process::exit(INTERRUPTED);
}
