//! Writing the weights of variants as a shared scale times two bytes.

use std::sync::LazyLock;

use genotypes::Block;

use crate::coding::Coding;

/// Tables are faster for a variant with a smaller share of carriers or a larger of missing calls,
/// and for fewer variants than this.
const CARRIERS: f64 = 0.025;
const MISSING: f64 = 0.08;
const VARIANTS: usize = 256;
const SCALES: usize = 256;

/// A weight may be off by this share, times the root of the number of distinct weights. Their
/// errors are independent, so that an entry's is of this order.
const ERROR: f64 = 3e-7;

/// Two factors below 128 for each number that has them. They are densest around 80².
static FACTORS: LazyLock<Vec<Option<[u8; 2]>>> = LazyLock::new(|| {
    let mut factors = vec![None; 128 * 128];
    for (a, b) in (1..128).flat_map(|a| (1..=a).map(move |b| (a, b))) {
        factors[a * b] = Some([a as u8, b as u8]);
    }
    factors
});
const DENSEST: f64 = 6400.0;

/// A variant that adds `weight` × (x - `mean`)(x′ - `mean`).
#[derive(Clone, Copy)]
pub struct Factored {
    pub variant: usize,
    /// The x of each call. Counting the rarer allele keeps the uncentred sums small.
    dosages: [u8; 4],
    factors: [u8; 2],
    weight: f64,
    mean: f64,
}

/// Up to four variants of one scale.
pub struct Quad {
    pub scale: f32,
    pub variants: [Option<Factored>; 4],
    /// For each variant and call, ax; and b(x - 1), which is signed.
    pub row_bytes: [[u8; 4]; 4],
    pub column_bytes: [[u8; 4]; 4],
}

impl Quad {
    fn new(scale: f32, four: &[Factored]) -> Self {
        let variants = std::array::from_fn(|at| four.get(at).copied());
        let bytes = |side: usize| {
            let bytes = |each: Factored| {
                each.dosages.map(|x| x.wrapping_sub(side as u8).wrapping_mul(each.factors[side]))
            };
            variants.map(|each| each.map_or([0; 4], bytes))
        };
        Self { scale, variants, row_bytes: bytes(0), column_bytes: bytes(1) }
    }
}

impl Factored {
    fn new(block: &Block, coding: &Coding) -> Option<Self> {
        let (counts, [low, middle, high, _]) = (block.counts()[coding.variant], coding.values);
        let (flip, slope) = (counts.calls[2] > counts.calls[0], (high - low) / 2.0);
        let carriers = counts.calls[1] + counts.calls[0].min(counts.calls[2]);
        let suits = f64::from(carriers) >= CARRIERS * block.samples() as f64
            && counts.missing_rate() <= MISSING
            && (middle - low - slope).abs() < 1e-12 * slope
            && slope > 1e-10;
        suits.then(|| Self {
            variant: coding.variant,
            dosages: if flip { [2, 1, 0, 1] } else { [0, 1, 2, 1] },
            factors: [0; 2],
            weight: slope * slope,
            mean: if flip { high } else { -low } / slope,
        })
    }

    /// For each call, what a row and a column add to w x(x′ - 1) to make it w(x - μ)(x′ - μ).
    pub fn centring(&self) -> [[f64; 2]; 4] {
        let Self { weight, mean, .. } = *self;
        self.dosages
            .map(f64::from)
            .map(|x| [weight * (1.0 - mean) * (x - mean), weight * mean * (1.0 - x)])
    }

    /// For each call, what a pair needs added if its other sample is missing and was taken for 1.
    pub fn correction(&self) -> [f32; 4] {
        let mut centred = self.dosages.map(|x| f64::from(x) - self.mean);
        // Where both are missing, each makes half of the correction.
        centred[3] /= 2.0;
        centred.map(|centred| (self.weight * (self.mean - 1.0) * centred) as f32)
    }
}

/// The variants that can be factored, scale by scale; and the others.
pub fn factor(block: &Block, codings: &[Coding]) -> (Vec<Quad>, Vec<Coding>) {
    let mut left: Vec<_> =
        codings.iter().filter_map(|coding| Factored::new(block, coding)).collect();
    if left.len() < VARIANTS {
        return (Vec::new(), codings.to_vec());
    }
    left.sort_by_key(|each| each.weight.to_bits());
    // Variants of one weight share its error, and heavy ones outweigh the rest.
    let shares = left
        .chunk_by(|a, b| b.weight < a.weight * (1.0 + 1e-9))
        .map(|same| same.len() as f64 * same[0].weight);
    let (sum, squares) = shares.fold((0.0, 0.0), |(sum, squares), s| (sum + s, squares + s * s));
    let tolerance = ERROR * sum / f64::sqrt(squares);

    let (mut quads, mut taken, table) = (Vec::new(), vec![false; block.len()], &*FACTORS);
    for _ in 0..SCALES {
        let Some(median) = left.get(left.len() / 2) else { break };
        let scale = (median.weight / DENSEST) as f32;
        let (unit, inverse) = (f64::from(scale), 1.0 / f64::from(scale));
        let fits = |each: &mut Factored| {
            let product = (each.weight * inverse + 0.5) as u32;
            let weight = unit * f64::from(product);
            if (weight - each.weight).abs() <= tolerance * each.weight
                && let Some(&Some(factors)) = table.get(product as usize)
            {
                (each.weight, each.factors, taken[each.variant]) = (weight, factors, true);
            }
            taken[each.variant]
        };
        let group: Vec<_> = left.extract_if(.., fits).collect();
        quads.extend(group.chunks(4).map(|four| Quad::new(scale, four)));
    }
    (quads, codings.iter().filter(|coding| !taken[coding.variant]).copied().collect())
}
