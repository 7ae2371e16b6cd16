//! A few columns of the relationship matrix, at a cost in proportion to their non-zero rows.
//!
//! The matrix is T D Tᵀ, where T holds the expected shares of ancestors in their descendants and
//! D the Mendelian sampling variances. So a column is one pass up the pedigree and one pass down
//! (Colleau 2002). Here the passes visit only the relatives, for several columns at once.

use super::descent::Descent;

/// The number of columns in one sweep.
pub const LANES: usize = 16;
/// Once one member in this many is an ancestor, most are relatives, and it is quicker to visit
/// everyone than to find out who is.
const CROWDED: usize = 4;

/// One row of the columns, on whole cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Lanes(pub [f64; LANES]);

impl Lanes {
    const ZERO: Self = Self([0.0; LANES]);

    #[inline(always)]
    fn from_fn(value: impl Fn(usize) -> f64) -> Self {
        let mut lanes = Self::ZERO;
        lanes.0.iter_mut().enumerate().for_each(|(lane, out)| *out = value(lane));
        lanes
    }
}

/// The scratch space of one thread. Members are named by rank throughout.
pub struct Sweep<'a> {
    descent: &'a Descent,
    variances: &'a [f64],
    /// A bit for each member who is to be visited.
    marks: Vec<u64>,
    /// Where each member's values are. Place 0 holds zeros, for all who were not reached.
    places: Vec<u32>,
    values: Vec<Lanes>,
    visited: Vec<u32>,
}

impl<'a> Sweep<'a> {
    /// `variances` need only be right for the members who will be columns, and their ancestors.
    pub fn new(descent: &'a Descent, variances: &'a [f64]) -> Self {
        let (marks, places) = (vec![0; descent.len() / 64 + 1], vec![0; descent.len() + 1]);
        Self { descent, variances, marks, places, values: Vec::new(), visited: Vec::new() }
    }

    /// Works out up to [`LANES`] columns, each the mean of those of two members. Their rows are
    /// found for the members in `rows` and for all below the rank `end`; `visit` sees at least
    /// those that are not all zeros.
    pub fn run(
        &mut self,
        columns: impl Iterator<Item = [u32; 2]>,
        rows: &[u32],
        end: usize,
        visit: impl FnMut(u32, &Lanes),
    ) {
        self.visited.drain(..).for_each(|member| self.places[member as usize] = 0);
        self.values.clear();
        self.values.push(Lanes::ZERO);
        for (lane, members) in columns.enumerate() {
            for member in members.into_iter().filter(|&member| self.descent.knows(member)) {
                self.reach(member).0[lane] += 0.5;
            }
        }
        for &member in rows.iter().filter(|&&member| self.descent.knows(member)) {
            self.reach(member);
        }
        base::simd::vectorised(
            #[inline(always)]
            || {
                self.ascend();
                self.descend(end, visit);
            },
        );
    }

    /// A row of the last run.
    #[inline(always)]
    pub fn row(&self, member: u32) -> &Lanes {
        &self.values[self.places[member as usize] as usize]
    }

    #[inline(always)]
    fn mark(&mut self, member: u32) {
        self.marks[member as usize / 64] |= 1 << (member % 64);
    }

    /// The values of a member, who gets a place if they had none.
    #[inline(always)]
    fn place(&mut self, member: u32) -> &mut Lanes {
        if self.places[member as usize] == 0 {
            self.places[member as usize] = self.values.len() as u32;
            self.values.push(Lanes::ZERO);
        }
        &mut self.values[self.places[member as usize] as usize]
    }

    #[inline(always)]
    fn reach(&mut self, member: u32) -> &mut Lanes {
        self.mark(member);
        self.place(member)
    }

    /// Passes half of each share to each parent, and scales what stays by its variance.
    #[inline(always)]
    fn ascend(&mut self) {
        for word in (0..self.marks.len()).rev() {
            let mut unvisited = u64::MAX;
            while let Some(bit) = (self.marks[word] & unvisited).checked_ilog2() {
                unvisited = (1 << bit) - 1;
                let member = 64 * word + bit as usize;
                let own = &mut self.values[self.places[member] as usize];
                let (Lanes(shares), variance) = (*own, self.variances[member]);
                *own = Lanes::from_fn(|lane| variance * shares[lane]);
                for parent in self.descent.parents[member] {
                    if self.descent.knows(parent) {
                        let sums = self.reach(parent);
                        *sums = Lanes::from_fn(|lane| sums.0[lane] + 0.5 * shares[lane]);
                    }
                }
            }
        }
    }

    /// Adds the mean of the parents to each marked member, and marks the children below `end`.
    #[inline(always)]
    fn descend(&mut self, end: usize, mut visit: impl FnMut(u32, &Lanes)) {
        let crowded = CROWDED * self.values.len() > end;
        if crowded {
            self.marks[..end / 64].fill(u64::MAX);
            self.marks[end / 64] |= (1 << (end % 64)) - 1;
        }
        for word in 0..self.marks.len() {
            while self.marks[word] != 0 {
                let member = 64 * word as u32 + self.marks[word].trailing_zeros();
                self.marks[word] &= self.marks[word] - 1;
                let [father, mother] = self.descent.parents[member as usize];
                let (own, father, mother) = (self.row(member), self.row(father), self.row(mother));
                let sum = Lanes::from_fn(|i| own.0[i] + 0.5 * (father.0[i] + mother.0[i]));
                visit(member, &sum);
                *self.place(member) = sum;
                self.visited.push(member);
                if !crowded {
                    let children = self.descent.children.of(member as usize).iter();
                    children
                        .take_while(|&&child| (child as usize) < end)
                        .for_each(|&c| self.mark(c));
                }
            }
        }
    }
}
