//! Linkage disequilibrium between variants, and pruning by it.

use std::collections::VecDeque;

use base::simd::vectorised;
use compact_str::CompactString;
use rustc_hash::FxHashSet;

use crate::block::LOW_BITS;
use crate::{Block, Error, Variant};

/// The calls of one variant less their mean, with 0 for a missing call, held as bit planes.
/// ```
/// use genotypes::{Block, Variant, ld::Centred};
///
/// let mut block = Block::new(4);
/// block.push(Variant::default(), &[0, 0, 2, 2])?;
/// block.push(Variant::default(), &[0, 1, 1, 2])?;
/// assert_eq!(Centred::new(&block, 0).r_squared(&Centred::new(&block, 1)), 0.5);
/// # Ok::<(), genotypes::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Centred {
    ones: Vec<u64>,
    twos: Vec<u64>,
    /// Empty if no call is missing.
    missing: Vec<u64>,
    samples: f64,
    called: f64,
    sum: f64,
    squares: f64,
}

impl Centred {
    /// One variant of a block.
    pub fn new(block: &Block, variant: usize) -> Self {
        // The order of the samples does not matter, so two words of calls interleave into one.
        let plane = |call: u64| {
            let equal = move |word: &u64| {
                let same = !(word ^ (LOW_BITS * call));
                same & same >> 1 & LOW_BITS
            };
            let words = block.calls(variant).words().chunks(2);
            words.map(|two| equal(&two[0]) | two.get(1).map_or(0, equal) << 1).collect()
        };
        let [zeros, ones, twos, missing] = block.counts()[variant].calls.map(f64::from);
        let (called, sum) = (zeros + ones + twos, ones + 2.0 * twos);
        Self {
            ones: plane(1),
            twos: plane(2),
            missing: if missing > 0.0 { plane(3) } else { Vec::new() },
            samples: called + missing,
            called,
            sum,
            squares: (called * (ones + 4.0 * twos) - sum * sum) / called.max(1.0),
        }
    }

    /// Whether the called samples differ at all.
    pub fn varies(&self) -> bool {
        self.squares > 0.0
    }

    /// The squared correlation with a variant of the same samples; 0 if either does not vary.
    pub fn r_squared(&self, other: &Self) -> f64 {
        if !(self.varies() && other.varies()) {
            return 0.0;
        }
        let (x, y) = (self, other);
        let [products, x_unmatched, y_unmatched, neither] = vectorised(
            #[inline(always)]
            || {
                let both = shared(&x.missing, &y.missing);
                [x.dot(y), x.sum_over(&y.missing), y.sum_over(&x.missing), both].map(|n| n as f64)
            },
        );
        let (x_mean, y_mean) = (x.sum / x.called, y.sum / y.called);
        let both = x.called + y.called - x.samples + neither;
        let covariance = products - y_mean * (x.sum - x_unmatched) - x_mean * (y.sum - y_unmatched)
            + both * x_mean * y_mean;
        (covariance * covariance / (x.squares * y.squares)).min(1.0)
    }

    #[inline(always)]
    fn dot(&self, other: &Self) -> u64 {
        let ours = self.ones.iter().zip(&self.twos);
        let mut sum = 0;
        for ((a, b), (c, d)) in ours.zip(other.ones.iter().zip(&other.twos)) {
            let (ones, twos, fours) = (a & c, a & d | b & c, b & d);
            sum += u64::from(ones.count_ones() + 2 * twos.count_ones() + 4 * fours.count_ones());
        }
        sum
    }

    #[inline(always)]
    fn sum_over(&self, samples: &[u64]) -> u64 {
        shared(&self.ones, samples) + 2 * shared(&self.twos, samples)
    }
}

#[inline(always)]
fn shared(a: &[u64], b: &[u64]) -> u64 {
    a.iter().zip(b).map(|(a, b)| u64::from((a & b).count_ones())).sum()
}

/// Checks that variants come chromosome by chromosome, and by position within each.
#[derive(Debug, Default)]
pub struct Order {
    last: Option<(CompactString, u64)>,
    seen: FxHashSet<CompactString>,
}

impl Order {
    /// Takes the next variant, and says whether it starts a chromosome.
    pub fn starts_chromosome(&mut self, variant: &Variant) -> Result<bool, Error> {
        let Variant { chromosome, position, .. } = variant;
        match self.last.replace((chromosome.clone(), *position)) {
            Some((name, before)) if name == chromosome && before <= *position => Ok(false),
            _ if self.seen.insert(chromosome.clone()) => Ok(true),
            _ => Err(Error::Unsorted(variant.to_string())),
        }
    }
}

/// LD pruning: a variant stays unless its r² with a kept variant before it is over a limit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pruning {
    /// How far back to look on the chromosome.
    pub window: Window,
    /// The greatest r² that two kept variants in a window may have.
    pub r_squared: f64,
}

/// The greatest distance between two variants that are compared.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Window {
    /// In base pairs.
    Bases(u64),
    /// In variants that the other filters keep.
    Variants(u64),
}

pub(crate) struct Pruner {
    pruning: Pruning,
    order: Order,
    offered: u64,
    /// The kept variants of the window, with their places in its unit.
    kept: VecDeque<(u64, Centred)>,
}

impl Pruner {
    pub fn new(pruning: Pruning) -> Result<Self, Error> {
        if !(0.0..=1.0).contains(&pruning.r_squared) {
            return Err(Error::Invalid(
                "the r² limit of LD pruning must be from 0 to 1".to_owned(),
            ));
        }
        Ok(Self { pruning, order: Order::default(), offered: 0, kept: VecDeque::new() })
    }

    pub fn keeps(&mut self, block: &Block, index: usize) -> Result<bool, Error> {
        let variant = &block.variants()[index];
        if self.order.starts_chromosome(variant)? {
            self.kept.clear();
        }
        self.offered += 1;
        let (place, width) = match self.pruning.window {
            Window::Bases(width) => (variant.position, width),
            Window::Variants(width) => (self.offered, width),
        };
        while self.kept.pop_front_if(|(earlier, _)| place - *earlier > width).is_some() {}
        let new = Centred::new(block, index);
        // The nearest variant is the likeliest to be linked.
        let mut earlier = self.kept.iter().rev();
        let keeps = earlier.all(|(_, other)| new.r_squared(other) <= self.pruning.r_squared);
        if keeps && new.varies() {
            self.kept.push_back((place, new));
        }
        Ok(keeps)
    }
}
