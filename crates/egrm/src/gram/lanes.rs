//! Rows of SIMD lanes, and the memory that holds them.

use std::ops::AddAssign;
use std::sync::{Mutex, PoisonError};

use base::memory::{self, OutOfMemory};
use bytemuck::{Pod, Zeroable};

use super::kernel::Packed;
use super::simd::{LINE, Line};

/// The columns that one pass works on.
pub const WIDTH: usize = 32;

/// A value for each column of a pass.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Lanes(pub [f64; WIDTH]);

/// For each column of a pass, how many of its leaves a clade holds.
pub type Counts = [u8; WIDTH];

impl Lanes {
    pub const ZERO: Self = Self([0.0; WIDTH]);

    #[inline(always)]
    pub fn from_fn(value: impl Fn(usize) -> f64) -> Self {
        let mut lanes = Self::ZERO;
        for (lane, place) in lanes.0.iter_mut().enumerate() {
            *place = value(lane);
        }
        lanes
    }

    #[inline(always)]
    pub fn scaled(&self, factor: f64) -> Self {
        Self::from_fn(|lane| factor * self.0[lane])
    }
}

impl AddAssign<&Lanes> for Lanes {
    #[inline(always)]
    fn add_assign(&mut self, other: &Lanes) {
        self.0 = crate::dag::add(self.0, other.0);
    }
}

/// Memory for [`Lanes`] that grows on demand.
#[derive(Default)]
pub struct Buffer(Vec<f64>);

impl Buffer {
    /// `len` rows, with whatever they held before.
    pub fn get(&mut self, len: usize) -> Result<&mut [Lanes], OutOfMemory> {
        // One row more leaves room to align. Pages that are never touched cost nothing.
        if self.0.len() < (len + 1) * WIDTH {
            self.0 = Vec::new();
            self.0 = memory::zeroed((len + len / 4 + 1) * WIDTH)?;
        }
        Ok(&mut bytemuck::pod_align_to_mut(&mut self.0).1[..len])
    }

    /// The same memory as `len` lines.
    pub fn lines(&mut self, len: usize) -> Result<&mut [Line], OutOfMemory> {
        Ok(&mut bytemuck::cast_slice_mut(self.get(len.div_ceil(WIDTH / LINE))?)[..len])
    }
}

/// What one thread needs for a pass.
#[derive(Default)]
pub struct Scratch {
    pub packed: Vec<Packed>,
    pub counts: Vec<Counts>,
    pub slots: Buffer,
    pub tile: Buffer,
    pub panel: Buffer,
}

/// Scratch that threads borrow. Allocating it anew would cost more than a pass does.
#[derive(Default)]
pub struct Pool(Mutex<Vec<Scratch>>);

impl Pool {
    pub fn with<T>(&self, work: impl FnOnce(&mut Scratch) -> T) -> T {
        let spare = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut scratch = spare().pop().unwrap_or_default();
        let result = work(&mut scratch);
        spare().push(scratch);
        result
    }
}
