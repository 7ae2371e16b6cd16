//! Run-time choice of instructions, and the one operation that compilers do not vectorise well.

/// A cache line of floats.
pub type Line = [f64; LINE];
pub const LINE: usize = 8;

/// Evaluates an expression in the widest instructions that the CPU has, and names them if asked.
/// All that it calls must be inlined. Nothing is fused or reordered, so every CPU gives the same bits.
macro_rules! vectorised {
    (|$simd:ident| $work:expr) => {
        match pulp::Arch::new() {
            #[cfg(target_arch = "x86_64")]
            pulp::Arch::V4($simd) => $simd.vectorize($crate::gram::simd::once(
                #[inline(always)]
                || $work,
            )),
            #[cfg(target_arch = "x86_64")]
            pulp::Arch::V3($simd) => $simd.vectorize($crate::gram::simd::once(
                #[inline(always)]
                || $work,
            )),
            _ => {
                let $simd = pulp::Scalar::new();
                $work
            }
        }
    };
    ($work:expr) => {
        vectorised!(|_simd| $work)
    };
}
pub(crate) use vectorised;

/// The bound makes a closure `FnOnce`. Any other kind is called through a shim that is not inlined.
#[cfg(target_arch = "x86_64")]
pub fn once<T>(work: impl FnOnce() -> T) -> impl FnOnce() -> T {
    work
}

/// Instructions that can transpose a square of lines.
pub trait Transpose: Copy {
    fn transpose(self, rows: [Line; LINE]) -> [Line; LINE];
}

impl Transpose for pulp::Scalar {
    #[inline(always)]
    fn transpose(self, rows: [Line; LINE]) -> [Line; LINE] {
        std::array::from_fn(|i| std::array::from_fn(|j| rows[j][i]))
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{__m256d, __m512d};

    use pulp::cast;
    use pulp::x86::{V3, V4};

    use super::{LINE, Line, Transpose};

    impl Transpose for V3 {
        #[inline(always)]
        fn transpose(self, rows: [Line; LINE]) -> [Line; LINE] {
            let rows: [[__m256d; 2]; LINE] = cast(rows);
            let (avx, mut out) = (self.avx, rows);
            for (down, across) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                let [a, b, c, d] =
                    [rows[4 * down], rows[4 * down + 1], rows[4 * down + 2], rows[4 * down + 3]];
                let even = [
                    avx._mm256_unpacklo_pd(a[across], b[across]),
                    avx._mm256_unpacklo_pd(c[across], d[across]),
                ];
                let odd = [
                    avx._mm256_unpackhi_pd(a[across], b[across]),
                    avx._mm256_unpackhi_pd(c[across], d[across]),
                ];
                for (row, [upper, lower]) in [(4 * across, even), (4 * across + 1, odd)] {
                    out[row][down] = avx._mm256_permute2f128_pd::<0x20>(upper, lower);
                    out[row + 2][down] = avx._mm256_permute2f128_pd::<0x31>(upper, lower);
                }
            }
            cast(out)
        }
    }

    impl Transpose for V4 {
        #[inline(always)]
        fn transpose(self, rows: [Line; LINE]) -> [Line; LINE] {
            let (avx, mut rows): (_, [__m512d; LINE]) = (self.avx512f, cast(rows));
            let (even, odd) =
                (cast([0_u64, 2, 4, 6, 8, 10, 12, 14]), cast([1_u64, 3, 5, 7, 9, 11, 13, 15]));
            // Dealing 64 values into even and odd places three times is the transposition.
            for _ in 0..3 {
                let dealt = rows;
                for pair in 0..LINE / 2 {
                    rows[pair] =
                        avx._mm512_permutex2var_pd(dealt[2 * pair], even, dealt[2 * pair + 1]);
                    rows[pair + 4] =
                        avx._mm512_permutex2var_pd(dealt[2 * pair], odd, dealt[2 * pair + 1]);
                }
            }
            cast(rows)
        }
    }

    #[test]
    fn each_instruction_set_of_this_cpu_transposes() {
        let rows = std::array::from_fn(|i| std::array::from_fn(|j| (10 * i + j) as f64));
        let turned = [
            V3::try_new().map(|v3| v3.transpose(rows)),
            V4::try_new().map(|v4| v4.transpose(rows)),
        ];
        for turned in turned.into_iter().flatten().chain([pulp::Scalar::new().transpose(rows)]) {
            assert_eq!(
                turned,
                std::array::from_fn(|i| std::array::from_fn(|j| (10 * j + i) as f64))
            );
        }
    }
}
