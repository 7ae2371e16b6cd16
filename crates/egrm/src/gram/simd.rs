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
    /// Gives `emit` each column, with its number. A square that was passed whole would be copied.
    fn transpose(self, rows: [&Line; LINE], emit: impl FnMut(usize, Line));
}

impl Transpose for pulp::Scalar {
    #[inline(always)]
    fn transpose(self, rows: [&Line; LINE], mut emit: impl FnMut(usize, Line)) {
        (0..LINE).for_each(|column| emit(column, rows.map(|row| row[column])));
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
        fn transpose(self, rows: [&Line; LINE], mut emit: impl FnMut(usize, Line)) {
            let avx = self.avx;
            for pair in 0..LINE / 2 {
                let mut columns = [[avx._mm256_setzero_pd(); 2]; 2];
                for half in 0..2 {
                    // Loading into a register's upper half costs no shuffle.
                    let two = |row: usize| rows[4 * half + row].as_chunks::<2>().0[pair];
                    let (even, odd): (__m256d, __m256d) =
                        (cast([two(0), two(2)]), cast([two(1), two(3)]));
                    columns[0][half] = avx._mm256_unpacklo_pd(even, odd);
                    columns[1][half] = avx._mm256_unpackhi_pd(even, odd);
                }
                emit(2 * pair, cast(columns[0]));
                emit(2 * pair + 1, cast(columns[1]));
            }
        }
    }

    impl Transpose for V4 {
        #[inline(always)]
        fn transpose(self, lines: [&Line; LINE], mut emit: impl FnMut(usize, Line)) {
            let avx = self.avx512f;
            let mut rows: [__m512d; LINE] = [avx._mm512_setzero_pd(); LINE];
            for row in 0..LINE {
                rows[row] = cast(*lines[row]);
            }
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
            for (column, line) in rows.into_iter().enumerate() {
                emit(column, cast(line));
            }
        }
    }

    #[test]
    fn each_instruction_set_of_this_cpu_transposes() {
        fn check(simd: impl Transpose) {
            let entry = |i, j| (10 * i + j) as f64;
            let rows: [Line; LINE] = from_fn(|i| from_fn(|j| entry(i, j)));
            let mut turned = rows;
            simd.transpose(rows.each_ref(), |column, line| turned[column] = line);
            assert_eq!(turned, from_fn(|i| from_fn(|j| entry(j, i))));
        }
        use std::array::from_fn;
        check(pulp::Scalar::new());
        V3::try_new().into_iter().for_each(check);
        V4::try_new().into_iter().for_each(check);
    }
}
