//! Inbreeding and relationships by the pedigree recursion, exactly.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use base::memory::{self, OutOfMemory};
use base::{Cancelled, Progress};
use grm_core::{Interrupted, Kind, Matrix, Pair, Pairs, Relatedness, Triangle};
use rayon::prelude::*;
use samples::Samples;

use super::Pedigree;
use super::descent::Descent;
use super::sweep::{LANES, Lanes, Sweep};

const STAGE: &str = "tracing kinship";
/// The sibships whose pairs are found side by side, before they join the list.
const BATCH: usize = 64 * LANES;

#[derive(Debug, Clone)]
pub struct Inbreeding {
    /// The coefficient F of each row.
    by_row: Vec<f64>,
    /// The Mendelian sampling variance of each rank.
    variances: Vec<f64>,
}

impl Inbreeding {
    /// F is half the relationship of the parents, which needs only the earlier generations.
    fn new(descent: &Descent, progress: Progress) -> Result<Self, Cancelled> {
        // With F = -1, an unknown parent takes nothing from the child's variance.
        let mut by_rank = vec![0.0; descent.len()];
        by_rank.push(-1.0);
        let mut variances = vec![0.0; descent.len()];
        for generation in &descent.generations {
            let parents = &descent.parents[generation.clone()];
            for (variance, pair) in variances[generation.clone()].iter_mut().zip(parents) {
                *variance = 0.5 - 0.25 * (by_rank[pair[0] as usize] + by_rank[pair[1] as usize]);
            }
            let sires: Vec<_> = parents.chunk_by(|a, b| a[0] == b[0]).collect();
            let found = sires.par_chunks(LANES).map_init(
                || Sweep::new(descent, &variances),
                |sweep, sires| {
                    progress.report(
                        "tracing inbreeding",
                        generation.start as f64 / descent.len() as f64,
                    )?;
                    Ok(offspring_inbreeding(sweep, sires))
                },
            );
            let found = found.collect::<Result<Vec<_>, _>>()?;
            by_rank[generation.clone()].copy_from_slice(&found.concat());
        }
        let by_row = descent.ranks.iter().map(|&rank| by_rank[rank as usize]).collect();
        Ok(Self { by_row, variances })
    }
}

/// F for the offspring of a few sires, each given as the parents of his offspring.
fn offspring_inbreeding(sweep: &mut Sweep, sires: &[&[[u32; 2]]]) -> Vec<f64> {
    let dams: Vec<_> = sires.iter().copied().flatten().map(|&[_, dam]| dam).collect();
    sweep.run(sires.iter().map(|matings| [matings[0][0]; 2]), &dams, 0, |_, _| {});
    let lanes = sires.iter().enumerate();
    let matings =
        lanes.flat_map(|(lane, matings)| matings.iter().map(move |&[_, dam]| (lane, dam)));
    matings.map(|(lane, dam)| 0.5 * sweep.row(dam).0[lane]).collect()
}

impl Pedigree {
    fn traced(&self, progress: Progress) -> Result<&Inbreeding, Cancelled> {
        if let Some(known) = self.inbreeding.get() {
            return Ok(known);
        }
        // Parallel work inside the lock could deadlock the pool.
        let found = Inbreeding::new(&self.descent, progress)?;
        Ok(self.inbreeding.get_or_init(|| found))
    }

    /// The inbreeding coefficient of each member: the kinship of their parents.
    pub fn inbreeding(&self, progress: Progress) -> Result<&[f64], Cancelled> {
        Ok(&self.traced(progress)?.by_row)
    }

    /// The related pairs whose relationship, which is twice their kinship, is at least `cutoff`.
    ///
    /// No matrix is formed. Time grows with the number of pairs that are related at all, and
    /// memory only with the number returned.
    pub fn pairs(&self, cutoff: f64, progress: Progress) -> Result<Pairs, Interrupted> {
        let (descent, variances) = (&self.descent, &self.traced(progress)?.variances);
        let (n, cutoff) = (descent.len(), cutoff.max(f64::MIN_POSITIVE));
        let mut next = self.founders();
        let sibships = descent.parents[next..].chunk_by(|a, b| a == b).map(|siblings| {
            next += siblings.len();
            next - siblings.len()..next
        });
        let mut pairs = Vec::new();
        for batch in sibships.collect::<Vec<_>>().chunks(BATCH) {
            let blocks = batch.par_chunks(LANES).map_init(
                || Sweep::new(descent, variances),
                |sweep, sibships| {
                    progress.report(STAGE, batch[0].start as f64 / n as f64)?;
                    Ok(earlier_relatives(sweep, descent, sibships, cutoff)?)
                },
            );
            for block in blocks.collect::<Result<Vec<_>, Interrupted>>()? {
                make_room(&mut pairs, block.len())?;
                pairs.extend(block);
            }
        }
        pairs.par_sort_unstable_by_key(|pair| u64::from(pair.i) << 32 | u64::from(pair.j));
        Ok(Pairs { samples: self.samples.clone(), kind: Kind::Pedigree, pairs })
    }
}

/// A low cutoff or one huge sibship can ask for billions of pairs.
fn make_room(pairs: &mut Vec<Pair>, more: usize) -> Result<(), OutOfMemory> {
    if pairs.len() + more > pairs.capacity() {
        let more = more.max(pairs.len() / 2);
        memory::require((more * size_of::<Pair>()) as f64)?;
        pairs.reserve_exact(more);
    }
    Ok(())
}

/// The pairs of the members of a few sibships with those of lower rank, none of whom descends from
/// them. So full siblings can share one column: the mean of their parents' columns.
fn earlier_relatives(
    sweep: &mut Sweep,
    descent: &Descent,
    sibships: &[Range<usize>],
    cutoff: f64,
) -> Result<Vec<Pair>, OutOfMemory> {
    let (end, mut pairs) = (sibships[sibships.len() - 1].end, Vec::new());
    let mut record = |member: usize, values: &Lanes| {
        for (siblings, &value) in sibships.iter().zip(&values.0).filter(|(_, v)| **v >= cutoff) {
            let later = siblings.start.max(member + 1)..siblings.end;
            make_room(&mut pairs, later.len())?;
            for sibling in later {
                let (a, b) = (descent.rows[sibling], descent.rows[member]);
                pairs.push(Pair { i: a.max(b), j: a.min(b), value });
            }
        }
        Ok(())
    };
    let mut outcome = Ok(());
    let columns = sibships.iter().map(|siblings| descent.parents[siblings.start]);
    sweep.run(
        columns,
        &[],
        end,
        #[inline(always)]
        |member, values| {
            // Most rows have no close relative, and this test of all lanes has no branches.
            if values.0.iter().fold(false, |any, &value| any | (value >= cutoff)) && outcome.is_ok()
            {
                outcome = record(member as usize, values);
            }
        },
    );
    outcome.map(|()| pairs)
}

impl Relatedness for Pedigree {
    fn samples(&self) -> &Samples {
        &self.samples
    }

    fn kind(&self) -> Kind {
        Kind::Pedigree
    }

    /// One pass up the pedigree and one down, in time linear in its size (Colleau 2002).
    fn multiply(&self, block: &[f64], columns: usize) -> Vec<f64> {
        assert_eq!(
            block.len(),
            self.members.len() * columns,
            "the block needs one row for each member"
        );
        let traced = self.traced(Progress::NONE).expect("nothing can cancel this");
        let mut product = block.to_vec();
        let cells = |row: u32| row as usize * columns..(row as usize + 1) * columns;
        let add_half = |product: &mut [f64], from, to| {
            let pair = product.get_disjoint_mut([cells(from), cells(to)]);
            let [from, to] = pair.expect("nobody is their own parent");
            to.iter_mut().zip(from).for_each(|(to, from)| *to += 0.5 * *from);
        };
        let parents = |row: u32| self.members[row as usize].parents.into_iter().flatten();
        for (&row, variance) in self.descent.rows.iter().zip(&traced.variances).rev() {
            parents(row).for_each(|parent| add_half(&mut product, row, parent));
            product[cells(row)].iter_mut().for_each(|value| *value *= variance);
        }
        for &row in &self.descent.rows {
            parents(row).for_each(|parent| add_half(&mut product, parent, row));
        }
        product
    }

    fn dense(&self, progress: Progress) -> Result<Matrix, Interrupted> {
        let Descent { rows, ranks, .. } = &self.descent;
        let mut values = Triangle::zeros(rows.len())?;
        let (variances, finished) = (&self.traced(progress)?.variances, AtomicUsize::new(0));
        values.bands_mut(LANES).into_par_iter().try_for_each_init(
            || Sweep::new(&self.descent, variances),
            |sweep, mut band| {
                let wanted = band.rows.clone();
                let end = ranks[..wanted.end].iter().max().map_or(0, |&last| last as usize + 1);
                sweep.run(
                    ranks[wanted.clone()].iter().map(|&rank| [rank; 2]),
                    &[],
                    end,
                    |member, Lanes(lanes)| {
                        for (i, &value) in wanted.clone().zip(lanes) {
                            if let Some(entry) =
                                band.row_mut(i).get_mut(rows[member as usize] as usize)
                            {
                                *entry = value;
                            }
                        }
                    },
                );
                let done = finished.fetch_add(wanted.len(), Relaxed) + wanted.len();
                progress.report(STAGE, done as f64 / rows.len() as f64)
            },
        )?;
        Ok(Matrix::new(self.samples.clone(), values, Kind::Pedigree))
    }
}
