//! Vector instructions chosen at run time.

/// Runs `work` compiled for the best instruction set at hand. The closure must be marked
/// `#[inline(always)]`. Taking it as `FnOnce` here matters: handed straight to pulp, a closure is
/// called through a shim that is not inlined, and runs with the baseline instructions.
#[inline(always)]
pub(crate) fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}

/// Hints that the cache line of `value` will soon be read.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub(crate) fn prefetch(value: &f32) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse) = pulp::core_arch::x86::Sse::try_new() {
        sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(std::ptr::from_ref(value).cast());
    }
}
