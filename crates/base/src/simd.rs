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

/// The inner product, summed in whatever order suits the vectors.
#[inline(always)]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).fold(0.0, |sum, (a, b)| sum.algebraic_add(a.algebraic_mul(*b)))
}

/// Transposes squares of `SIDE` × `SIDE` cells of `bits` bits, by exchanging ever smaller corners.
/// The squares stand side by side in the rows' words, from the lowest bits up.
/// ```
/// let mut rows = [[0x21], [0x43]];
/// base::simd::transpose(&mut rows, 4);
/// assert_eq!(rows, [[0x31], [0x42]]);
/// ```
#[inline(always)]
pub fn transpose<const SIDE: usize, const WORDS: usize>(
    rows: &mut [[u64; WORDS]; SIDE],
    bits: usize,
) {
    for step in (0..SIDE.ilog2()).map(|level| 1 << level) {
        let (shift, mask) = (bits * step, u64::MAX / ((1 << (bits * step)) + 1));
        for square in rows.chunks_exact_mut(2 * step) {
            let (upper, lower) = square.split_at_mut(step);
            for (upper, lower) in upper.as_flattened_mut().iter_mut().zip(lower.as_flattened_mut())
            {
                let differs = (*upper >> shift ^ *lower) & mask;
                *upper ^= differs << shift;
                *lower ^= differs;
            }
        }
    }
}
