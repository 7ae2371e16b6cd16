//! A pedigree's members in an order that puts parents before their children.

use std::ops::Range;

use super::Member;

/// Members by rank: generation by generation, and within one by parents, so that neighbours have
/// most of their relatives in common. The rank one past the last stands for an unknown parent.
#[derive(Debug, Clone)]
pub struct Descent {
    /// The row of each rank.
    pub rows: Vec<u32>,
    /// The rank of each row.
    pub ranks: Vec<u32>,
    /// The ranks of the father and mother of each rank.
    pub parents: Vec<[u32; 2]>,
    pub children: Children,
    /// The ranks of each generation. A member is one generation below the later parent.
    pub generations: Vec<Range<usize>>,
}

/// The children of each member, in increasing order.
#[derive(Debug, Clone)]
pub struct Children {
    starts: Vec<usize>,
    all: Vec<u32>,
}

impl Children {
    fn new(parents: &[[u32; 2]]) -> Self {
        let mut starts = vec![0; parents.len() + 2];
        parents.as_flattened().iter().for_each(|&parent| starts[parent as usize] += 1);
        (1..starts.len()).for_each(|member| starts[member] += starts[member - 1]);
        let mut all = vec![0; 2 * parents.len()];
        for (link, &parent) in parents.as_flattened().iter().enumerate().rev() {
            starts[parent as usize] -= 1;
            all[starts[parent as usize]] = (link / 2) as u32;
        }
        Self { starts, all }
    }

    pub fn of(&self, parent: usize) -> &[u32] {
        &self.all[self.starts[parent]..self.starts[parent + 1]]
    }
}

impl Descent {
    /// Orders the members, or returns the rows of a cycle, each a child of the next.
    pub fn new(members: &[Member]) -> Result<Self, Vec<u32>> {
        let unknown = members.len() as u32;
        let by_row: Vec<_> =
            members.iter().map(|m| m.parents.map(|p| p.unwrap_or(unknown))).collect();
        let children = Children::new(&by_row);
        let mut waiting: Vec<_> =
            members.iter().map(|m| m.parents.iter().flatten().count()).collect();
        let mut rows: Vec<_> = (0..unknown).filter(|&row| waiting[row as usize] == 0).collect();
        let (mut ranks, mut generations) = (vec![unknown; members.len() + 1], Vec::new());
        let parent_ranks =
            |ranks: &[u32], row: u32| by_row[row as usize].map(|p| ranks[p as usize]);
        let mut generation = 0..rows.len();
        while !generation.is_empty() {
            rows[generation.clone()].sort_by_cached_key(|&row| parent_ranks(&ranks, row));
            for rank in generation.clone() {
                ranks[rows[rank] as usize] = rank as u32;
                for &child in children.of(rows[rank] as usize) {
                    waiting[child as usize] -= 1;
                    rows.extend((waiting[child as usize] == 0).then_some(child));
                }
            }
            let next = generation.end..rows.len();
            generations.push(std::mem::replace(&mut generation, next));
        }
        if let Some(stuck) = waiting.iter().position(|&parents| parents > 0) {
            return Err(cycle_above(stuck as u32, members, &waiting));
        }
        let parents: Vec<_> = rows.iter().map(|&row| parent_ranks(&ranks, row)).collect();
        ranks.pop();
        Ok(Self { rows, ranks, children: Children::new(&parents), parents, generations })
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether the rank is a member's, and not that of an unknown parent.
    pub fn knows(&self, rank: u32) -> bool {
        (rank as usize) < self.len()
    }
}

/// Whoever could not be placed has a parent who could not, so climbing must come round.
fn cycle_above(stuck: u32, members: &[Member], waiting: &[usize]) -> Vec<u32> {
    let up = |&row: &u32| {
        members[row as usize].parents.into_iter().flatten().find(|&p| waiting[p as usize] > 0)
    };
    let inside = std::iter::successors(Some(stuck), up).nth(members.len()).unwrap_or(stuck);
    let others = std::iter::successors(up(&inside), up).take_while(|&row| row != inside);
    let mut cycle: Vec<_> = others.chain([inside]).collect();
    let first = (0..cycle.len()).min_by_key(|&place| cycle[place]).unwrap_or(0);
    cycle.rotate_left(first);
    cycle
}
