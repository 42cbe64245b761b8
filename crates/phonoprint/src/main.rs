//! The `phonoprint` binary.

use std::env;
use std::process::ExitCode;

use phonoprint::command::{self, Invocation};

/// Counting makes many short-lived buffers, which the system's allocator keeps handing back to the kernel.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    ExitCode::from(command::main(&Invocation {
        program: env::current_exe().unwrap_or_else(|_| "phonoprint".into()),
        arguments: env::args_os().skip(1).collect(),
    }))
}
