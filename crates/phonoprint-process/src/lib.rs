//! File locks, child processes, temporary folders, and sets of files that are written all together or not at all.
//!
//! These are the things that other processes can see, and that a failed or interrupted run must not leave behind.

mod children;
mod exit;
mod lock;
mod owner;
mod scratch;

pub use children::{GuardedChild, stop_children};
pub use exit::{hold_off_exit, wait_for_writers};
pub use lock::FileLock;
pub use scratch::{scratch_folder, scratch_folder_in};
