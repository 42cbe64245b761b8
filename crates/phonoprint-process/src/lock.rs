//! One writer at a time, also on file systems without `flock`.
//!
//! A writer takes `flock` where there is one. With or without, it then makes a claim: a file with a
//! name of its own beside the lock file. It goes ahead only if it then sees no other claim, so of
//! two rivals the later one always sees the earlier. Writers with `flock` claim too, since another
//! machine may mount the same folder without it.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tempfile::TempPath;

use crate::owner::{is_abandoned, own_prefix};

/// How long to wait for a claim, which may be that of a writer killed on another machine.
const PATIENCE: Duration = Duration::from_secs(300);

/// Rivals pause for a random time up to this, so that one of them comes first.
const LONGEST_PAUSE_MILLISECONDS: u64 = 200;

/// Ends the name of a claim whose maker holds `flock`.
const WITH_FLOCK: &str = ".flock";

/// While this lives, no other process or thread holds the lock of the same path.
pub struct FileLock {
    // Fields are dropped in order, and the claim must go first.
    _claim: TempPath,
    _file: File,
}

impl FileLock {
    /// Waits for the lock at `path`, whose folder must exist.
    pub fn acquire(path: &Path) -> io::Result<Self> {
        Self::acquire_with(path, File::lock, PATIENCE)
    }

    fn acquire_with(
        path: &Path,
        flock: fn(&File) -> io::Result<()>,
        patience: Duration,
    ) -> io::Result<Self> {
        let path = std::path::absolute(path)?;
        let file = File::create(&path)?;
        // File systems refuse `flock` with many different errors, and a claim is safe after any.
        let has_flock = flock(&file).is_ok();
        let folder = path.parent().unwrap_or(&path);
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let kind = format!(".{}-claim", name.trim_start_matches('.'));
        let started = Instant::now();
        loop {
            let claim = tempfile::Builder::new()
                .prefix(&own_prefix(&kind))
                .suffix(if has_flock { WITH_FLOCK } else { "" })
                .tempfile_in(folder)?
                .into_temp_path();
            let Some(rival) = find_rival(folder, &kind, &claim, has_flock)? else {
                return Ok(Self {
                    _claim: claim,
                    _file: file,
                });
            };
            claim.close()?;
            if started.elapsed() >= patience {
                let message = format!(
                    "another process holds the lock; if no phonoprint is writing there, on any \
                     machine, delete {}",
                    rival.display()
                );
                return Err(io::Error::new(ErrorKind::TimedOut, message));
            }
            let pause = RandomState::new().hash_one(()) % LONGEST_PAUSE_MILLISECONDS;
            std::thread::sleep(Duration::from_millis(pause));
        }
    }
}

/// Another writer's claim, if there is one. Those of writers that have surely ended are removed.
fn find_rival(
    folder: &Path,
    kind: &str,
    own: &Path,
    has_flock: bool,
) -> io::Result<Option<PathBuf>> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if !name.starts_with(kind) || own.ends_with(&name) {
            continue;
        }
        let has_lost_flock = has_flock && name.ends_with(WITH_FLOCK);
        if !has_lost_flock && !is_abandoned(&name, kind) {
            return Ok(Some(entry.path()));
        }
        // It counts for nothing even if it cannot be removed.
        let _ = fs::remove_file(entry.path());
    }
    Ok(None)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn no_flock(_: &File) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }

    #[test]
    fn writers_with_and_without_flock_lose_no_update() {
        let folder = tempfile::tempdir().unwrap();
        let (lock, tally) = (folder.path().join("lock"), folder.path().join("tally"));
        fs::write(&tally, "").unwrap();
        let write = |flock| {
            for _ in 0..5 {
                let _held = FileLock::acquire_with(&lock, flock, PATIENCE).unwrap();
                let before = fs::read_to_string(&tally).unwrap();
                std::thread::sleep(Duration::from_millis(2));
                fs::write(&tally, before + "x").unwrap();
            }
        };
        std::thread::scope(|scope| {
            for flock in [no_flock, no_flock, File::lock, File::lock] {
                scope.spawn(move || write(flock));
            }
        });
        assert_eq!(fs::read(&tally).unwrap().len(), 20);
    }

    #[test]
    fn a_dead_claim_is_removed_and_one_from_elsewhere_is_named() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        let acquire = || FileLock::acquire_with(&at("lock"), no_flock, Duration::ZERO);
        fs::write(at(&crate::owner::abandoned_name(".lock-claim")), "").unwrap();
        assert!(acquire().is_ok());
        fs::write(at(".lock-claim-elsewhere-1-x"), "").unwrap();
        let message = acquire().err().unwrap().to_string();
        assert!(message.ends_with(".lock-claim-elsewhere-1-x"));
    }
}
