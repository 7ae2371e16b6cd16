//! The arithmetic of a block, on several columns at once.

use std::array::from_fn;
use std::ops::Range;

use crate::ancestors::Column;
use crate::process::{CATEGORIES, Process, Transitions};

const WIDTH: usize = 4;

type Lanes = [f64; WIDTH];

/// For each group of columns, the chance of the leaves on one side of a node, given each state there.
pub type Message<const S: usize> = Vec<[Lanes; S]>;

/// A message, and the length of the branch that it comes along.
pub type Arrival<'a, const S: usize> = (&'a Message<S>, f64);

/// The columns of a block, in groups of one rate.
pub struct Columns<'a, const S: usize> {
    process: &'a Process<S>,
    groups: [Range<usize>; CATEGORIES],
    masks: Vec<[u128; WIDTH]>,
    weights: Vec<Lanes>,
}

impl<'a, const S: usize> Columns<'a, S> {
    pub fn new(columns: &[Vec<Column>; CATEGORIES], process: &'a Process<S>) -> Self {
        let (mut masks, mut weights) = (Vec::new(), Vec::new());
        let groups = columns.each_ref().map(|columns| {
            let start = masks.len();
            for group in columns.chunks(WIDTH) {
                masks
                    .push(from_fn(|lane| group.get(lane).map_or(u128::MAX, |column| column.masks)));
                weights.push(from_fn(|lane| {
                    group.get(lane).map_or(0.0, |column| column.weight as f64)
                }));
            }
            start..masks.len()
        });
        Self { process, groups, masks, weights }
    }

    pub fn groups(&self) -> usize {
        self.masks.len()
    }

    pub fn blank(&self) -> Message<S> {
        vec![[[0.0; WIDTH]; S]; self.groups()]
    }

    /// The message of the leaf whose mask lies at `shift`.
    #[inline(always)]
    pub fn leaf(&self, shift: u32) -> Message<S> {
        let mut message = self.blank();
        for (group, masks) in message.iter_mut().zip(&self.masks) {
            let masks = masks.map(|masks| (masks >> shift) as i32);
            for (state, lanes) in group.iter_mut().enumerate() {
                *lanes = masks.map(|mask| f64::from(mask >> state & 1));
            }
        }
        message
    }

    /// The message of the node at which these two arrive.
    #[inline(always)]
    pub fn join(&self, [(a, a_length), (b, b_length)]: [Arrival<S>; 2], joined: &mut Message<S>) {
        for (category, groups) in
            self.groups.iter().enumerate().filter(|(_, groups)| !groups.is_empty())
        {
            let (first, second) = (
                self.process.transitions(category, a_length),
                self.process.transitions(category, b_length),
            );
            for ((joined, a), b) in
                joined[groups.clone()].iter_mut().zip(&a[groups.clone()]).zip(&b[groups.clone()])
            {
                let (a, b) = (*a, *b);
                for (state, joined) in joined.iter_mut().enumerate() {
                    *joined = product(carry(&first, &a, state), carry(&second, &b, state));
                }
            }
        }
    }

    /// The log-likelihood, where these three meet. The process is reversible, so any node can be the root.
    #[inline(always)]
    pub fn score(
        &self,
        [(a, a_length), (b, b_length), (c, c_length)]: [Arrival<S>; 3],
        sites: &mut Vec<Lanes>,
    ) -> f64 {
        sites.resize(self.groups(), [0.0; WIDTH]);
        for (category, groups) in
            self.groups.iter().enumerate().filter(|(_, groups)| !groups.is_empty())
        {
            let (first, second) = (
                self.process.transitions(category, a_length),
                self.process.transitions(category, b_length),
            );
            let mut third = self.process.transitions(category, c_length);
            third
                .iter_mut()
                .for_each(|row| *row = from_fn(|from| row[from] * self.process.frequencies[from]));
            let arrivals = a[groups.clone()].iter().zip(&b[groups.clone()]).zip(&c[groups.clone()]);
            for (site, ((a, b), c)) in sites[groups.clone()].iter_mut().zip(arrivals) {
                let mut sum = [0.0; WIDTH];
                for state in 0..S {
                    sum = multiply_add(
                        product(carry(&first, a, state), carry(&second, b, state)),
                        carry(&third, c, state),
                        sum,
                    );
                }
                *site = sum;
            }
        }
        let terms = sites.as_flattened().iter().zip(self.weights.as_flattened());
        let mut sum = 0.0_f64;
        for (&likelihood, weight) in terms {
            sum = sum.algebraic_add(weight.algebraic_mul(ln(likelihood)));
        }
        sum
    }
}

#[inline(always)]
fn product(a: Lanes, b: Lanes) -> Lanes {
    from_fn(|lane| a[lane] * b[lane])
}

#[inline(always)]
fn multiply_add(a: Lanes, b: Lanes, c: Lanes) -> Lanes {
    from_fn(|lane| a[lane].algebraic_mul(b[lane]).algebraic_add(c[lane]))
}

/// A message at the other end of a branch, in one state.
#[inline(always)]
fn carry<const S: usize>(branch: &Transitions<S>, message: &[Lanes; S], from: usize) -> Lanes {
    let mut sum = product([branch[0][from]; WIDTH], message[0]);
    for to in 1..S {
        sum = multiply_add([branch[to][from]; WIDTH], message[to], sum);
    }
    sum
}

/// The logarithm with no branch and no call, so that it vectorises. Anything below 1e-307 counts as that.
#[inline(always)]
fn ln(x: f64) -> f64 {
    const ROOT_HALF: u64 = std::f64::consts::FRAC_1_SQRT_2.to_bits();
    const WHOLE: f64 = (1_u64 << 52) as f64;
    let bits = (if x > 1e-307 { x } else { 1e-307 }).to_bits() + (1_f64.to_bits() - ROOT_HALF);
    let exponent = f64::from_bits(WHOLE.to_bits() | bits >> 52) - (WHOLE + 1023.0);
    let mantissa = f64::from_bits((bits & ((1 << 52) - 1)) + ROOT_HALF);
    // ln m = 2 atanh s, with |s| below 0.172.
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    let mut series = 2.0 / 19.0_f64;
    for odd in [17.0, 15.0, 13.0, 11.0, 9.0, 7.0, 5.0, 3.0, 1.0] {
        series = series.algebraic_mul(s * s).algebraic_add(2.0 / odd);
    }
    exponent * std::f64::consts::LN_2 + s * series
}

#[test]
fn the_logarithm_is_the_librarys() {
    for x in (0..7000).map(|step| 2.0 * 0.9051_f64.powi(step)).chain([1.0, 1.0 - 1e-12]) {
        assert!((ln(x) - x.ln()).abs() <= 5e-16 * x.ln().abs(), "{x}");
    }
}
