//! Names that say which process made a file, so that others can tell when it is left over.

use std::hash::Hasher;
use std::sync::LazyLock;

/// Stands for the set of processes in which ours has its number: one machine, or one container.
static PLACE: LazyLock<String> = LazyLock::new(|| {
    let mut hasher = rustc_hash::FxHasher::default();
    #[cfg(unix)]
    hasher.write(rustix::system::uname().nodename().to_bytes());
    hasher.write(&std::fs::read("/etc/machine-id").unwrap_or_default());
    let namespace = std::fs::read_link("/proc/self/ns/pid").unwrap_or_default();
    hasher.write(namespace.as_os_str().as_encoded_bytes());
    format!("{:016x}", hasher.finish())
});

/// The start of a name for a file of this process: `KIND-PLACE-PROCESS-`.
pub(crate) fn own_prefix(kind: &str) -> String {
    format!("{kind}-{}-{}-", *PLACE, std::process::id())
}

/// Whether the name is of this kind and its process has surely ended. That is never sure of a
/// process on another machine.
pub(crate) fn is_abandoned(name: &str, kind: &str) -> bool {
    let rest = name.strip_prefix(&format!("{kind}-{}-", *PLACE));
    let process = rest.and_then(|rest| rest.split_once('-')?.0.parse().ok());
    process.is_some_and(has_ended)
}

#[cfg(unix)]
fn has_ended(process: i32) -> bool {
    use rustix::process::{Pid, test_kill_process};
    Pid::from_raw(process).is_some_and(|id| test_kill_process(id) == Err(rustix::io::Errno::SRCH))
}

#[cfg(not(unix))]
fn has_ended(_process: i32) -> bool {
    false
}

/// A name of this kind whose process cannot exist.
#[cfg(all(test, unix))]
pub(crate) fn abandoned_name(kind: &str) -> String {
    format!("{kind}-{}-{}-x", *PLACE, i32::MAX)
}
