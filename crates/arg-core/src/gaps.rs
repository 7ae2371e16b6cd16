//! Finding stretches with no data, over which inference merely stretches a neighbouring tree.

use std::ops::Range;

/// With fewer sites than this, their spacing says too little.
const FEWEST_SITES: usize = 100;
/// A gap is longer than this many bases, and than this many mean spacings of the sites.
const SHORTEST: f64 = 100_000.0;
const SPACINGS: f64 = 50.0;

/// Collects the site-free stretches of trees that are given from left to right.
#[derive(Default)]
pub(crate) struct GapFinder {
    long: Vec<Range<f64>>,
}

impl GapFinder {
    /// Notes a stretch that lies in one tree and has no site inside it.
    pub fn stretch(&mut self, stretch: Range<f64>) {
        if stretch.end - stretch.start > SHORTEST {
            self.long.push(stretch);
        }
    }

    /// The gaps, given the number of sites and the positions of the first and the last.
    pub fn finish(mut self, sites: usize, covered: Range<f64>) -> Vec<Range<f64>> {
        let spacing = (covered.end - covered.start) / (sites as f64 - 1.0);
        self.long.retain(|gap| sites >= FEWEST_SITES && gap.end - gap.start > SPACINGS * spacing);
        self.long
    }
}

impl crate::Arg {
    pub(crate) fn gaps(&self) -> Vec<Range<f64>> {
        let positions = &self.tables().sites.position;
        let (Some(&first), Some(&last)) = (positions.first(), positions.last()) else {
            return Vec::new();
        };
        let mut finder = GapFinder::default();
        let is_long = |tree: &Range<f64>| tree.end - tree.start > SHORTEST;
        let trees = self.edge_diffs().filter(|tree| tree.edges > 0).map(|tree| tree.interval);
        for Range { mut start, end } in trees.filter(is_long) {
            let later = &positions[positions.partition_point(|&site| site < start)..];
            for &site in later.iter().take_while(|&&site| site < end).chain([&end]) {
                finder.stretch(start..site);
                start = site;
            }
        }
        finder.finish(positions.len(), first..last)
    }
}
