//! Letting a signal handler wait for a set of files that must be written together.

use std::sync::RwLock;

static WRITING: RwLock<()> = RwLock::new(());

/// Until the result is dropped, [`wait_for_writers`] does not return.
#[must_use]
pub fn hold_off_exit() -> impl Sized {
    WRITING.read()
}

/// Waits until no one holds off the exit. No one can start to while the result is held.
#[must_use]
pub fn wait_for_writers() -> impl Sized {
    WRITING.write()
}
