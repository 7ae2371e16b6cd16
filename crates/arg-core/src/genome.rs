//! How much each stretch of the genome counts.

use std::ops::Range;
use std::sync::Arc;

use crate::{GeneticMap, Outline};

/// The part of a genealogy's genome that is used. By default it is all but the gaps, in bases.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Genome {
    /// Only this half-open stretch.
    pub region: Option<Range<f64>>,
    /// Measure by this map, a centimorgan counting as a million bases.
    pub map: Option<Arc<GeneticMap>>,
    /// Count the [gaps](Outline::gaps) too.
    pub keep_gaps: bool,
    /// Start where the first tree ends.
    pub skip_first_tree: bool,
}

impl Genome {
    /// The gaps that are left out of the part that is used.
    pub fn gaps(&self, outline: &Outline) -> Vec<Range<f64>> {
        let used = self.region_in(outline);
        let gaps = outline.gaps.iter().filter(|_| !self.keep_gaps);
        gaps.map(|gap| overlap(gap, &used)).filter(|gap| !gap.is_empty()).collect()
    }

    fn region_in(&self, outline: &Outline) -> Range<f64> {
        let start = if self.skip_first_tree { outline.first_tree_end } else { 0.0 };
        let rest = start..f64::INFINITY;
        self.region.as_ref().map_or(rest.clone(), |region| overlap(region, &rest))
    }

    pub(crate) fn measure(&self, outline: &Outline) -> Measure<'_> {
        Measure {
            region: self.region_in(outline),
            gaps: self.gaps(outline),
            map: self.map.as_deref(),
        }
    }
}

fn overlap(a: &Range<f64>, b: &Range<f64>) -> Range<f64> {
    a.start.max(b.start)..a.end.min(b.end)
}

/// A [`Genome`] applied to one genealogy.
pub(crate) struct Measure<'a> {
    pub region: Range<f64>,
    gaps: Vec<Range<f64>>,
    map: Option<&'a GeneticMap>,
}

impl Measure<'_> {
    /// How much of `interval` counts.
    pub fn span(&self, interval: &Range<f64>) -> f64 {
        let between = |start: f64, end: f64| match self.map {
            _ if start >= end => 0.0,
            Some(map) => 1e6 * (map.centimorgans_at(end) - map.centimorgans_at(start)).max(0.0),
            None => end - start,
        };
        let Range { mut start, end } = overlap(interval, &self.region);
        let first = self.gaps.partition_point(|gap| gap.end <= start);
        let mut span = 0.0;
        for gap in self.gaps[first..].iter().take_while(|gap| gap.start < end) {
            span += between(start, gap.start);
            start = gap.end;
        }
        span + between(start, end)
    }
}
