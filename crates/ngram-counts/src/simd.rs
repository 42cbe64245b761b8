//! Vector instructions, chosen at run time.

/// Runs `work` compiled for the widest vectors at hand. It must be inlined, with all that it calls.
#[inline(always)]
pub(crate) fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}
