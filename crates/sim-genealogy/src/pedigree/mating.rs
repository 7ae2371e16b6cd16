//! Random pedigrees, with the parameters of NAToRA's simulator (Leal et al. 2022).

use std::ops::Range;

use base::{Progress, memory};
use rand::RngExt;
use rand::seq::{SliceRandom, index};

use super::{Member, Pedigree, Selfing, Sex};
use crate::Error;
use crate::error::{share, within};
use crate::random::{Generator, Job};

const MOST_MEMBERS: f64 = 1e9;
const MEMBER_BYTES: f64 = 250.0;
/// The other couples that a brother and sister try to swap partners with.
const SWAPS: usize = 50;

/// One generation of a random pedigree.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Generation {
    /// The number of men.
    pub men: usize,
    /// The number of women.
    pub women: usize,
    /// The share that has no parents. In the first generation nobody has any.
    pub unrelated: f64,
    /// The share that is to have half-siblings.
    pub half_siblings: f64,
}

/// A random pedigree.
#[derive(Debug, Clone)]
pub struct Mated {
    /// The members, named `ped_0`, `ped_1`, …, by generation and with the men first.
    pub pedigree: Pedigree,
    /// The number in each generation who have half-siblings. It falls short of the share asked
    /// for where there are too few families.
    pub half_siblings: Vec<usize>,
}

impl Generation {
    pub(crate) fn check(&self) -> Result<(), Error> {
        within("the size of a generation", self.size(), 1.0..=MOST_MEMBERS)?;
        share("the share of unrelated members", self.unrelated)?;
        share("the share of half-siblings", self.half_siblings)
    }

    fn size(&self) -> f64 {
        self.men as f64 + self.women as f64
    }

    /// A share of the size, rounded down. 0.29 of 100 is 29, though the floats' product is less.
    fn part(&self, share: f64) -> usize {
        (share * self.size() * (1.0 + 1e-12)) as usize
    }
}

/// A father and a mother.
type Couple = [u32; 2];

impl Pedigree {
    /// Draws a pedigree. Each generation forms as many random couples as it can, none of them full
    /// siblings, and each child of the next goes to a random couple. Then pairs of families come to
    /// share a parent, until enough children have half-siblings.
    /// ```
    /// use sim_genealogy::pedigree::{Generation, Pedigree};
    ///
    /// let generation = Generation { men: 50, women: 50, unrelated: 0.2, half_siblings: 0.1 };
    /// let pedigree = Pedigree::simulate(&[generation; 3], 1, base::Progress::NONE)?.pedigree;
    /// assert_eq!(pedigree.founders(), 140);
    /// # Ok::<(), sim_genealogy::Error>(())
    /// ```
    pub fn simulate(plan: &[Generation], seed: u64, progress: Progress) -> Result<Mated, Error> {
        plan.iter().try_for_each(Generation::check)?;
        let size = plan.iter().fold(0.0, |size, generation| size + generation.size());
        within("the size of the pedigree", size, 1.0..=MOST_MEMBERS)?;
        memory::require(MEMBER_BYTES * size)?;
        let mut rng = Job::Pedigree.generator(seed, 0);
        let (mut members, mut half_siblings) = (Vec::new(), Vec::new());
        let (mut men, mut women) = (0..0, 0..0);
        for (number, generation) in plan.iter().enumerate() {
            progress.report("mating", members.len() as f64 / size)?;
            let mut couples = pair_off([men, women], &members, &mut rng);
            let size = generation.men + generation.women;
            let children =
                if number == 0 { 0 } else { size - generation.part(generation.unrelated) };
            if children > 0 && couples.is_empty() {
                return Err(Error::Model(format!(
                    "generation {number} has no man and woman who are not full siblings, so the \
                     next can have no parents; make it larger, or more of it unrelated"
                )));
            }
            let families: Vec<_> =
                (0..children).map(|_| rng.random_range(0..couples.len())).collect();
            let wanted = generation.half_siblings * generation.size() * (1.0 - 1e-12);
            half_siblings.push(share_parents(&mut couples, &families, wanted, &members, &mut rng));

            let first = members.len() as u32;
            men = first..first + generation.men as u32;
            women = men.end..first + size as u32;
            let sexes = men.clone().map(|_| Sex::Male).chain(women.clone().map(|_| Sex::Female));
            members.extend(sexes.map(|sex| Member { sex: Some(sex), ..Member::default() }));
            for (child, family) in index::sample(&mut rng, size, children).into_iter().zip(families)
            {
                members[first as usize + child].parents = couples[family].map(Some);
            }
        }
        let ids = (0..members.len()).map(|row| format!("ped_{row}"));
        let pedigree = Self::new(ids, members, Selfing::Forbidden).expect("parents come first");
        Ok(Mated { pedigree, half_siblings })
    }
}

fn are_siblings(couple: Couple, members: &[Member]) -> bool {
    let [his, hers] = couple.map(|partner| members[partner as usize].parents);
    his == hers && his[0].is_some()
}

/// Random couples. A brother and sister who find nobody to swap with stay single.
fn pair_off(sexes: [Range<u32>; 2], members: &[Member], rng: &mut Generator) -> Vec<Couple> {
    let [mut men, mut women] = sexes.map(Vec::from_iter);
    men.shuffle(rng);
    women.shuffle(rng);
    // Partners come from the larger sex, whose spare members may be swapped in too.
    let (fewer, more) =
        if men.len() <= women.len() { (men, &mut women) } else { (women, &mut men) };
    let couple = |a: u32, b: u32| [a.min(b), a.max(b)];
    let fits = |one: Option<&u32>, partner| {
        one.is_none_or(|&a| !are_siblings(couple(a, partner), members))
    };
    for own in 0..fewer.len() {
        for _ in 0..SWAPS {
            if fits(fewer.get(own), more[own]) {
                break;
            }
            let other = rng.random_range(0..more.len());
            if fits(fewer.get(own), more[other]) && fits(fewer.get(other), more[own]) {
                more.swap(own, other);
            }
        }
    }
    let couples = fewer.iter().zip(more).map(|(&a, &mut b)| couple(a, b));
    couples.filter(|&couple| !are_siblings(couple, members)).collect()
}

/// Lets one parent of a family replace the same parent of another, pair by pair, until `wanted`
/// children have half-siblings. Returns how many do. `families` holds each child's couple.
fn share_parents(
    couples: &mut [Couple],
    families: &[usize],
    wanted: f64,
    members: &[Member],
    rng: &mut Generator,
) -> usize {
    let mut children = vec![0; couples.len()];
    families.iter().for_each(|&family| children[family] += 1);
    let mut fertile: Vec<_> = (0..couples.len()).filter(|&family| children[family] > 0).collect();
    fertile.shuffle(rng);
    let mut reached = 0;
    for &[giver, taker] in fertile.as_chunks().0 {
        let (side, mut couple) = (usize::from(rng.random::<bool>()), couples[taker]);
        couple[side] = couples[giver][side];
        if (reached as f64) < wanted && !are_siblings(couple, members) {
            couples[taker] = couple;
            reached += children[giver] + children[taker];
        }
    }
    reached
}
