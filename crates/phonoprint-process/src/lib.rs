//! What a process shares with others, and must not leave behind: locks, child processes, scratch folders
//! and half-written sets of files.

mod children;
mod exit;
mod lock;
mod owner;
mod scratch;

pub use children::{GuardedChild, stop_children};
pub use exit::{hold_off_exit, wait_for_writers};
pub use lock::FileLock;
pub use scratch::{scratch_folder, scratch_folder_in};
