//! The layout: stochastic gradient descent, in which neighbours attract and random points repel.

use base::simd::vectorised;
use base::{Cancelled, Progress};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::UmapOptions;
use super::graph::Edge;
use crate::Coordinates;

/// The random points that repel for each neighbour that attracts.
const REPELLERS: usize = 5;
const LARGEST_STEP: f32 = 4.0;
/// Edges that move together, one in each SIMD lane.
const LANES: usize = 8;
type Lanes = [f32; LANES];

/// Points at squared distance s count as neighbours with chance 1 / (1 + a sᵇ).
#[derive(Debug, Clone, Copy)]
struct Curve {
    a: f32,
    b: f32,
}

impl Curve {
    /// The least-squares fit, by Gauss-Newton, to 1 up to the least distance and e⁻ᵈ beyond it.
    fn fit(min_distance: f64) -> Self {
        let (mut a, mut b) = (1.0_f64, 1.0_f64);
        for _ in 0..60 {
            let [mut aa, mut ab, mut bb, mut ar, mut br] = [0.0; 5];
            for distance in (1..300).map(|step| 3.0 * f64::from(step) / 299.0) {
                let power = distance.powf(2.0 * b);
                let value = 1.0 / (1.0 + a * power);
                let residual = (min_distance - distance).exp().min(1.0) - value;
                let by_a = -power * value * value;
                let by_b = by_a * a * 2.0 * distance.ln();
                (aa, ab, bb) = (aa + by_a * by_a, ab + by_a * by_b, bb + by_b * by_b);
                (ar, br) = (ar + by_a * residual, br + by_b * residual);
            }
            // Short steps keep a positive.
            let step = 0.3 / (aa * bb - ab * ab);
            (a, b) = (a + step * (bb * ar - ab * br), b + step * (aa * br - ab * ar));
        }
        Self { a: a as f32, b: b as f32 }
    }

    /// What multiplies the offset from a neighbour, in a step.
    #[inline(always)]
    fn attraction(self, square: f32) -> f32 {
        let scaled = self.a * power(square, self.b);
        -2.0 * self.b * scaled / ((square + 1e-20) * (1.0 + scaled))
    }

    #[inline(always)]
    fn repulsion(self, square: f32) -> f32 {
        2.0 * self.b / ((square + 1e-3) * (1.0 + self.a * power(square, self.b)))
    }
}

/// `base` to a positive `exponent`, within 1%, in a form that the compiler vectorises. A float's bits
/// are its binary logarithm but for a bulge between powers of two, which a parabola takes out.
#[inline(always)]
fn power(base: f32, exponent: f32) -> f32 {
    const ONE: f32 = (1 << 23) as f32;
    let bulge = |rough: f32| 0.3466 * (rough - rough.floor()) * (1.0 - (rough - rough.floor()));
    let rough = base.to_bits().cast_signed() as f32 / ONE - 127.0;
    let logarithm = (exponent * (rough + bulge(rough))).clamp(-100.0, 100.0);
    // Adding 2²³ leaves the sum in the low bits, as a cast would, but with no check for each lane.
    let fixed = (logarithm - bulge(logarithm) + 127.0) * 16384.0 + ONE;
    f32::from_bits(fixed.to_bits() << 9)
}

pub fn optimise(
    points: &Coordinates,
    edges: &[Edge],
    epochs: usize,
    options: &UmapOptions,
    progress: Progress,
) -> Result<Vec<[f32; 2]>, Cancelled> {
    let mut rng = ChaCha8Rng::seed_from_u64(options.seed);
    let (mut plane, curve) = (start(points, &mut rng), Curve::fit(options.min_distance));
    let (mut due, mut draws) = (vec![[0; 2]; edges.len() + 1], Vec::new());
    let mut credits = vec![0.0; edges.len()];
    for epoch in 0..epochs {
        let done = epoch as f32 / epochs as f32;
        progress.report("UMAP", done.into())?;
        // An edge takes part in the share of the epochs that its weight says.
        let mut count = 0;
        for (edge, credit) in edges.iter().zip(&mut credits) {
            *credit += edge.weight;
            due[count] = [edge.head, edge.tail];
            count += usize::from(*credit >= 1.0);
            *credit -= f32::from(*credit >= 1.0);
        }
        draws.resize(count.div_ceil(LANES) * LANES * REPELLERS, 0);
        rng.fill(&mut draws[..]);
        vectorised(
            #[inline(always)]
            || descend(&mut plane, &due[..count], &draws, curve, 1.0 - done),
        );
    }
    Ok(plane)
}

/// The first two axes, each stretched over ten units, with a little noise to part equal points.
fn start(points: &Coordinates, rng: &mut ChaCha8Rng) -> Vec<[f32; 2]> {
    let mut plane = vec![[0.0; 2]; points.points().len()];
    for axis in 0..points.dimensions().min(2) {
        let bounds = |(low, high): (f64, f64), value: f64| (low.min(value), high.max(value));
        let (low, high) = points.axis(axis).fold((f64::MAX, f64::MIN), bounds);
        for (point, value) in plane.iter_mut().zip(points.axis(axis)) {
            point[axis] = (10.0 * (value - low) / (high - low).max(f64::MIN_POSITIVE)) as f32;
        }
    }
    plane.as_flattened_mut().iter_mut().for_each(|value| *value += rng.random_range(-1e-3..1e-3));
    plane
}

/// One epoch. Each lane walks its own stretch of the edges, so that lanes seldom share a point.
#[inline(always)]
fn descend(plane: &mut [[f32; 2]], due: &[[u32; 2]], draws: &[u32], curve: Curve, rate: f32) {
    let (n, stretch) = (plane.len() as u64, due.len().div_ceil(LANES));
    for (step, draws) in draws.as_chunks::<LANES>().0.as_chunks::<REPELLERS>().0.iter().enumerate()
    {
        let (mut heads, mut tails, mut rates) = ([0; LANES], [0; LANES], [0.0; LANES]);
        for lane in 0..LANES {
            if let Some(&[head, tail]) = due.get(lane * stretch + step) {
                (heads[lane], tails[lane], rates[lane]) = (head as usize, tail as usize, rate);
            }
        }
        let before = gather(plane, heads);
        let pull = steps(
            before,
            gather(plane, tails),
            rates,
            #[inline(always)]
            |s| curve.attraction(s),
        );
        let mut moved = pull;
        for draws in draws {
            let (mut others, mut rates) = ([0; LANES], rates);
            for lane in 0..LANES {
                others[lane] = ((u64::from(draws[lane]) * n) >> 32) as usize;
                rates[lane] *= f32::from(others[lane] != heads[lane]);
            }
            let now = sum(before, moved);
            let push = steps(
                now,
                gather(plane, others),
                rates,
                #[inline(always)]
                |s| curve.repulsion(s),
            );
            moved = sum(moved, push);
        }
        for lane in 0..LANES {
            for axis in 0..2 {
                plane[heads[lane]][axis] += moved[axis][lane];
                plane[tails[lane]][axis] -= pull[axis][lane];
            }
        }
    }
}

#[inline(always)]
fn gather(plane: &[[f32; 2]], rows: [usize; LANES]) -> [Lanes; 2] {
    let mut points = [[0.0; LANES]; 2];
    for lane in 0..LANES {
        [points[0][lane], points[1][lane]] = plane[rows[lane]];
    }
    points
}

#[inline(always)]
fn sum(mut a: [Lanes; 2], b: [Lanes; 2]) -> [Lanes; 2] {
    a.as_flattened_mut().iter_mut().zip(b.as_flattened()).for_each(|(a, b)| *a += b);
    a
}

/// How far a force, given as a factor for each squared distance, moves `points` from `others`.
#[inline(always)]
fn steps(
    points: [Lanes; 2],
    others: [Lanes; 2],
    rates: Lanes,
    force: impl Fn(f32) -> f32,
) -> [Lanes; 2] {
    let mut steps = [[0.0; LANES]; 2];
    for lane in 0..LANES {
        let (x, y) = (points[0][lane] - others[0][lane], points[1][lane] - others[1][lane]);
        let factor = force(x * x + y * y);
        steps[0][lane] = (factor * x).clamp(-LARGEST_STEP, LARGEST_STEP) * rates[lane];
        steps[1][lane] = (factor * y).clamp(-LARGEST_STEP, LARGEST_STEP) * rates[lane];
    }
    steps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_curves_are_those_that_scipy_fits() {
        for (min_distance, a, b) in [
            (0.0, 1.9328, 0.7905),
            (0.1, 1.5769, 0.8951),
            (0.5, 0.5830, 1.3342),
            (1.0, 0.1150, 1.9292),
        ] {
            let curve = Curve::fit(min_distance);
            assert!((curve.a - a).abs() < 1e-3 && (curve.b - b).abs() < 1e-3, "{curve:?}");
        }
    }

    #[test]
    fn the_forces_are_the_gradients_of_the_cross_entropy() {
        let curve = Curve::fit(0.1);
        let near = |distance: f64| {
            1.0 / (1.0 + f64::from(curve.a) * distance.powf(2.0 * f64::from(curve.b)))
        };
        for distance in [0.5, 1.0, 2.0, 7.0] {
            let slope = |of: &dyn Fn(f64) -> f64| {
                (of(distance + 1e-6).ln() - of(distance - 1e-6).ln()) / 2e-6
            };
            let square = (distance * distance) as f32;
            let forces = [
                (curve.attraction(square), slope(&near)),
                (curve.repulsion(square), slope(&|at| 1.0 - near(at))),
            ];
            for (force, slope) in forces {
                assert!((f64::from(force) * distance / slope - 1.0).abs() < 0.02, "{distance}");
            }
        }
    }

    #[test]
    fn the_quick_power_is_close() {
        for base in (-200..200).map(|step| 1.07_f32.powi(step)) {
            assert!((power(base, 0.8951) / base.powf(0.8951) - 1.0).abs() < 0.01, "{base}");
        }
        assert!(power(0.0, 0.8951) < 1e-29);
    }
}
