//! The slots that hold a clade's row on the way down, from the first turn that hands it something
//! until its own.

use super::lanes::Lanes;

/// The slot that always holds zeros.
pub const ZEROS: u32 = 0;

/// Assigns slots to clades, whose turns come from last to first.
pub struct Slots {
    of_clade: Vec<u32>,
    free: Vec<u32>,
    count: u32,
}

impl Slots {
    pub fn new(clades: usize) -> Self {
        Self { of_clade: vec![ZEROS; clades], free: Vec::new(), count: 1 }
    }

    /// The slot of all that was handed to a clade. It is free from this turn on.
    pub fn take(&mut self, clade: usize) -> u32 {
        let slot = self.of_clade[clade];
        self.free.extend((slot != ZEROS).then_some(slot));
        slot
    }

    /// The slot of what a clade has so far, and the slot for that plus one more row.
    pub fn hand_to(&mut self, clade: u32) -> [u32; 2] {
        let slot = &mut self.of_clade[clade as usize];
        let from = *slot;
        if from == ZEROS {
            *slot = self.free.pop().unwrap_or(self.count);
            self.count = self.count.max(*slot + 1);
        }
        [from, *slot]
    }

    /// The number of slots, [`ZEROS`] included.
    pub fn count(&self) -> usize {
        self.count as usize
    }
}

/// Puts the sum of `row` and one slot in another, which may be the same.
#[inline(always)]
pub fn hand_down(slots: &mut [Lanes], [from, to]: [u32; 2], row: &Lanes) {
    let mut sum = slots[from as usize];
    sum += row;
    slots[to as usize] = sum;
}
