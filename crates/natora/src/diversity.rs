//! The two checks of Leal et al. (2022) on what pruning does to genetic diversity: the spectrum of
//! minor allele frequencies, and the area that the samples span on two principal components.

use std::collections::BTreeMap;
use std::f64::consts::{LN_10, PI, SQRT_2};

/// The paper's classes, each with the largest minor allele frequency in it.
pub const CLASSES: [(&str, f64); 4] =
    [("monomorphic", 0.0), ("ultra-rare", 0.01), ("rare", 0.05), ("common", 0.5)];

/// The minor allele frequencies of the same variants before and after pruning. Its memory grows
/// with the number of distinct frequencies, not of variants.
/// ```
/// let mut spectra = natora::diversity::Spectra::default();
/// spectra.push(0.01, 0.0);
/// spectra.push(0.3, 0.25);
/// assert_eq!(spectra.classes(), [[0, 1], [1, 0], [0, 0], [1, 1]]);
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Spectra {
    /// The bits of floats from 0 up are in the floats' order.
    counts: BTreeMap<u64, [u64; 2]>,
}

/// A two-sided Wilcoxon rank-sum test, by the normal approximation with corrections for ties and
/// continuity, as R's `wilcox.test` does it for large samples.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Wilcoxon {
    /// The pairs of a frequency before and one after in which the first is larger; ties count ½.
    pub statistic: f64,
    /// The p-value's logarithm, which does not underflow.
    pub log10_p: f64,
}

impl Spectra {
    /// Adds a variant's minor allele frequencies, each from 0 to ½.
    pub fn push(&mut self, before: f64, after: f64) {
        for (side, frequency) in [before, after].into_iter().enumerate() {
            self.counts.entry(frequency.abs().to_bits()).or_default()[side] += 1;
        }
    }

    /// The variants in each of the [`CLASSES`], before and after.
    pub fn classes(&self) -> [[u64; 2]; 4] {
        let mut classes = [[0; 2]; 4];
        for (&bits, [before, after]) in &self.counts {
            let class = CLASSES[..3].partition_point(|&(_, most)| most < f64::from_bits(bits));
            classes[class] = [classes[class][0] + before, classes[class][1] + after];
        }
        classes
    }

    /// Tests whether the frequencies have shifted.
    pub fn wilcoxon(&self) -> Wilcoxon {
        let (mut statistic, mut n, mut ties) = (0.0, 0.0, 0.0);
        for [before, after] in self.counts.values().map(|counts| counts.map(|count| count as f64)) {
            statistic += before * (n + 0.5 * after);
            n += after;
            ties += (before + after).powi(3) - (before + after);
        }
        let variance = n * n / 12.0 * (2.0 * n + 1.0 - ties / (2.0 * n * (2.0 * n - 1.0)));
        let shift = (statistic - 0.5 * n * n).abs() - 0.5;
        let log10_p = if shift > 0.0 { log10_erfc(shift / variance.sqrt() / SQRT_2) } else { 0.0 };
        Wilcoxon { statistic, log10_p }
    }
}

fn log10_erfc(x: f64) -> f64 {
    if x < 25.0 {
        return libm::erfc(x).log10();
    }
    // The asymptotic series, whose next term is below 1e-8 here.
    let series = 1.0 - 0.5 / (x * x) + 0.75 / x.powi(4);
    (series / (x * PI.sqrt())).log10() - x * x / LN_10
}

/// The smallest convex polygon around some points.
/// ```
/// let hull = natora::diversity::Hull::new([[0.0, 0.0], [2.0, 0.0], [0.5, 0.5], [0.0, 2.0]]);
/// assert_eq!((hull.corners.len(), hull.area()), (3, 2.0));
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Hull {
    /// The corners, anticlockwise.
    pub corners: Vec<[f64; 2]>,
}

impl Hull {
    /// Andrew's monotone chain, in O(n log n) time.
    pub fn new(points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        // Adding 0 turns -0 into 0, which would otherwise sort after it.
        let mut points: Vec<_> = points.into_iter().map(|point| point.map(|x| x + 0.0)).collect();
        points.sort_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
        points.dedup();
        if points.len() < 3 {
            return Self { corners: points };
        }
        Self { corners: [chain(points.iter()), chain(points.iter().rev())].concat() }
    }

    /// The area inside.
    pub fn area(&self) -> f64 {
        let triangles = self.corners.array_windows().map(|[a, b]| turn(&self.corners[0], a, b));
        0.5 * triangles.sum::<f64>().abs()
    }
}

/// One side of the hull, without its last corner.
fn chain<'a>(points: impl Iterator<Item = &'a [f64; 2]>) -> Vec<[f64; 2]> {
    let mut corners = Vec::new();
    for point in points {
        while corners.last_chunk().is_some_and(|[a, b]| turn(a, b, point) <= 0.0) {
            corners.pop();
        }
        corners.push(*point);
    }
    corners.pop();
    corners
}

/// Twice the area of a triangle; negative if its corners go clockwise.
fn turn(a: &[f64; 2], b: &[f64; 2], c: &[f64; 2]) -> f64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}
