//! Running a loop with the widest vectors that the processor has.

pub use pulp::Arch;

/// Runs `work`, compiled for the best instruction set. That holds for what is inlined into it, so
/// the closure and the functions of its inner loops need `#[inline(always)]`.
#[inline(always)]
pub fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    vectorised_for(Arch::new(), work)
}

/// The same for a chosen instruction set.
#[inline(always)]
pub fn vectorised_for<R>(arch: Arch, work: impl FnOnce() -> R) -> R {
    // Without this bound a closure may be `Fn`, and be called through a shim that is not inlined.
    arch.dispatch(work)
}
