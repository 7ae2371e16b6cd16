//! Fixed random words. A set is known by the sum of its members' words, so a union's is one addition.

/// The word of `index`: SplitMix64, whose outputs for successive inputs pass for independent.
/// ```
/// assert_eq!(base::hash::random_word(0), 0xe220_a839_7b1d_cdaf);
/// ```
#[inline]
pub fn random_word(index: usize) -> u64 {
    let mut word = (index as u64).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}
