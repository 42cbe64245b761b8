//! Letting a signal handler wait for a set of files that must be written together.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

static WRITERS: Mutex<usize> = Mutex::new(0);
static FINISHED: Condvar = Condvar::new();

struct Writer;

/// Until the result is dropped, [`wait_for_writers`] does not return.
#[must_use]
pub fn hold_off_exit() -> impl Drop {
    *writers() += 1;
    Writer
}

/// Waits until no one holds off the exit. No one can start to while the result is held.
#[must_use]
pub fn wait_for_writers() -> impl Sized {
    FINISHED.wait_while(writers(), |count| *count > 0)
}

impl Drop for Writer {
    fn drop(&mut self) {
        *writers() -= 1;
        FINISHED.notify_all();
    }
}

fn writers() -> MutexGuard<'static, usize> {
    WRITERS.lock().unwrap_or_else(PoisonError::into_inner)
}
