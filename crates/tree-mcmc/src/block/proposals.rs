//! Where the focus might go, with the subtree at one of its links. Each proposal leaves its way in `route`.

use rand::RngExt;

use super::Tour;
use crate::Generator;

impl<const S: usize> Tour<'_, S> {
    /// Walks about a `step` along the other branches, taking either turn at each node, and returns the
    /// age that it reaches. The walk is as likely as its reverse.
    pub(super) fn leap(
        &mut self,
        focus: usize,
        link: usize,
        step: f64,
        rng: &mut Generator,
    ) -> Option<f64> {
        // The odds of a uniform number have a tail that reaches far when the step is too short.
        let (uniform, mut turns) = (rng.random::<f64>(), rng.random::<u64>());
        let (links, mut distance) = (self.nodes[focus].links, step * uniform / (1.0 - uniform));
        let (mut behind, mut onward) = (focus, if turns & 1 == 1 { 0 } else { 3 - link });
        self.route.clear();
        self.route.push(focus);
        loop {
            let (ahead, age) = (self.nodes[behind].links[onward], self.nodes[behind].age);
            let gap = (self.nodes[ahead].age - age).abs();
            self.route.push(ahead);
            if distance < gap {
                return Some(if onward == 0 { age + distance } else { age - distance });
            }
            if self.is_leaf(ahead) || self.nodes[ahead].age <= self.nodes[links[link]].age {
                return None;
            }
            (distance, turns) = (distance - gap, turns >> 1);
            (behind, onward) = (ahead, (self.link(ahead, behind) + 1 + (turns & 1) as usize) % 3);
        }
    }

    /// Scales the subtree's branch, and picks any lineage of the new age. This crosses the valleys
    /// between the places that conflicting sites favour. Returns the age and the log of Hastings's ratio.
    pub(super) fn jump(
        &mut self,
        focus: usize,
        link: usize,
        rng: &mut Generator,
    ) -> Option<(f64, f64)> {
        let (nodes, change) =
            (&self.nodes, 2.0 * rng.random_range(-1.0..1.0) * rng.random::<f64>());
        let (links, old) = (nodes[focus].links, nodes[focus].age);
        let floor = nodes[links[link]].age;
        let age = floor + (old - floor) * change.exp();
        // The branches that cross an age once the focus is gone, a bit for the lower end of each.
        let lineages = |age: f64| {
            let crosses = |node: usize| {
                let upper = if node == links[3 - link] { links[0] } else { nodes[node].links[0] };
                u64::from((nodes[node].age < age) & (age < nodes[upper].age)) << node
            };
            (1..nodes.len()).map(crosses).sum::<u64>() & !(1 << focus | 1 << links[link])
        };
        let (before, mut after) = (lineages(old), lineages(age));
        let choices = std::num::NonZero::new(after.count_ones())?.get();
        (0..rng.random_range(0..choices)).for_each(|_| after &= after - 1);
        let lower = after.trailing_zeros() as usize;

        // Up from the focus to the first ancestor of `lower`, and then down.
        let lineage = |node| {
            std::iter::successors(Some(node), |&node: &usize| {
                (node > 0).then(|| nodes[node].links[0])
            })
        };
        let above_lower: u64 = lineage(lower).map(|node| 1 << node).sum();
        self.route.clear();
        self.route.extend(lineage(focus).take_while(|node| above_lower >> node & 1 == 0));
        let top = self.route.len();
        let meeting = self.route.last().map_or(focus, |&last| nodes[last].links[0]);
        self.route.extend(lineage(lower).take_while(|&node| node != meeting).chain([meeting]));
        self.route[top..].reverse();
        self.route.extend((meeting == lower).then(|| nodes[lower].links[0]));
        Some((age, change + (f64::from(choices) / f64::from(before.count_ones())).ln()))
    }
}
