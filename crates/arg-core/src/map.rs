//! Genetic maps.

/// Why points are not a genetic map.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum InvalidMap {
    /// The position of this point, counted from 0, is not finite or falls.
    #[error("the position is less than the one before it; sort the map by position")]
    Position(usize),
    /// The genetic position of this point is not finite or falls.
    #[error("the genetic position (cM) is less than the one before it; give cumulative distances")]
    Distance(usize),
    /// The genetic position never rises.
    #[error("the genetic position (cM) never rises; give a map with at least two distances")]
    Flat,
}

/// The genetic position of each base: linear between the points, and constant beyond both ends.
/// ```
/// let map = arg_core::GeneticMap::new(vec![(1000.0, 2.0), (3000.0, 2.5)])?;
/// assert_eq!([0.0, 2000.0, 9000.0].map(|at| map.centimorgans_at(at)), [2.0, 2.25, 2.5]);
/// # Ok::<(), arg_core::InvalidMap>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct GeneticMap {
    points: Vec<(f64, f64)>,
}

impl GeneticMap {
    /// The map through `points`, each a position in bases and in centimorgans.
    pub fn new(points: Vec<(f64, f64)>) -> Result<Self, InvalidMap> {
        let mut last = (f64::MIN, f64::MIN);
        for (index, &point) in points.iter().enumerate() {
            if !(last.0..=f64::MAX).contains(&point.0) {
                return Err(InvalidMap::Position(index));
            }
            if !(last.1..=f64::MAX).contains(&point.1) {
                return Err(InvalidMap::Distance(index));
            }
            last = point;
        }
        match points.first() {
            Some(first) if first.1 < last.1 => Ok(Self { points }),
            _ => Err(InvalidMap::Flat),
        }
    }

    /// The points, of which there are at least two.
    pub fn points(&self) -> &[(f64, f64)] {
        &self.points
    }

    /// The genetic position of a base.
    pub fn centimorgans_at(&self, position: f64) -> f64 {
        let after = self.points.partition_point(|point| point.0 <= position);
        let (start, low) = self.points[after.saturating_sub(1)];
        match self.points.get(after) {
            Some(&(end, high)) if after > 0 => {
                low + (high - low) * (position - start) / (end - start)
            }
            _ => low,
        }
    }
}
