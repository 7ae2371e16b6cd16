//! Drawing from weights that keep changing, in logarithmic time.

use std::hint::select_unpredictable;

/// Weights at the leaves of a complete binary tree of sums. Each sum is added up afresh from its
/// two halves, so rounding errors never build up.
pub struct SumTree {
    /// Node 1 is the root, and node `i` has the children `2i` and `2i + 1`.
    sums: Vec<f64>,
}

impl SumTree {
    /// The tree of `weights`, with room for more up to the next power of two.
    pub fn new(weights: impl ExactSizeIterator<Item = f64>) -> Self {
        let leaves = weights.len().next_power_of_two();
        let mut sums = vec![0.0; leaves];
        sums.extend(weights);
        sums.resize(2 * leaves, 0.0);
        for node in (1..leaves).rev() {
            sums[node] = sums[2 * node] + sums[2 * node + 1];
        }
        Self { sums }
    }

    pub fn capacity(&self) -> usize {
        self.sums.len() / 2
    }

    pub fn total(&self) -> f64 {
        self.sums[1]
    }

    pub fn set(&mut self, leaf: usize, weight: f64) {
        let (mut node, mut sum) = (self.capacity() + leaf, weight);
        self.sums[node] = sum;
        while node > 1 {
            sum += self.sums[node ^ 1];
            node /= 2;
            self.sums[node] = sum;
        }
    }

    /// The leaf that covers `point`, and how far into it the point lies. Rounding may carry a
    /// point past the end of its leaf, which gives none.
    pub fn find(&self, mut point: f64) -> Option<(usize, f64)> {
        let mut node = 1;
        while node < self.capacity() {
            let left = self.sums[2 * node];
            let right = point >= left;
            point = select_unpredictable(right, point - left, point);
            node = 2 * node + usize::from(right);
        }
        (point < self.sums[node]).then(|| (node - self.capacity(), point))
    }
}
