//! Large allocations that fail with a message, before the system would kill the process.

use bytemuck::Zeroable;

use crate::words;

/// Below this size, asking the system what it has costs more than the allocation.
const SMALL: f64 = 64e6;

/// A request for more memory than the process can have.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
#[error("needs {} of memory, and {} is available", words::bytes(*.needed), words::bytes(*.available))]
pub struct OutOfMemory {
    /// Bytes asked for.
    pub needed: f64,
    /// Bytes that could be had.
    pub available: f64,
}

/// The bytes that this process can expect to get: the least of the machine's available memory,
/// its control group's limit and its address-space limit. Infinite where none can be read.
pub fn available() -> f64 {
    let mut limits = vec![pages::address_space_limit()];
    if let Ok(mut system) = sysinfo::System::new() {
        system.refresh_memory();
        limits.push(Some(system.available_memory()).filter(|&bytes| bytes > 0));
        limits.push(left_in_control_group(&mut system));
    }
    limits.into_iter().flatten().min().map_or(f64::INFINITY, |bytes| bytes as f64)
}

/// A batch job's limit is on its own control group, which the process's entry resolves.
fn left_in_control_group(system: &mut sysinfo::System) -> Option<u64> {
    let pid = sysinfo::get_current_pid().ok()?;
    let this = sysinfo::ProcessesToUpdate::Some(&[pid]);
    system.refresh_processes_specifics(this, false, sysinfo::ProcessRefreshKind::nothing());
    let limits = system.process(pid)?.cgroup_limits()?;
    Some(limits.total_memory.saturating_sub(limits.rss))
}

/// Fails unless `needed` bytes are [`available`]. The size is a float so that it cannot overflow.
pub fn require(needed: f64) -> Result<(), OutOfMemory> {
    let available = if needed < SMALL { f64::INFINITY } else { available() };
    if needed <= available { Ok(()) } else { Err(OutOfMemory { needed, available }) }
}

/// A vector of zeros, on huge pages where the system offers them.
pub fn zeroed<T: Zeroable>(len: usize) -> Result<Vec<T>, OutOfMemory> {
    let needed = len as f64 * size_of::<T>() as f64;
    require(needed)?;
    let mut zeros = bytemuck::allocation::try_zeroed_vec(len)
        .map_err(|()| OutOfMemory { needed, available: available() })?;
    pages::prefer_huge(&mut zeros);
    Ok(zeros)
}

/// The memory-mapping calls.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
mod pages {
    use rustix::mm::{Advice, madvise};
    use rustix::process::{Resource, getrlimit};

    const HUGE_PAGE: usize = 2 << 20;

    pub fn address_space_limit() -> Option<u64> {
        getrlimit(Resource::As).current
    }

    /// First touching a matrix in 4 kB pages takes as long as computing it.
    pub fn prefer_huge<T>(memory: &mut [T]) {
        let start = memory.as_mut_ptr().cast::<u8>();
        let skipped = start.align_offset(HUGE_PAGE);
        let len = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
        if len > 0 {
            // SAFETY: the range lies inside `memory`, which we borrow exclusively, and this advice
            // changes neither its contents nor its validity. A refusal only costs speed.
            let _ = unsafe { madvise(start.add(skipped).cast(), len, Advice::LinuxHugepage) };
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod pages {
    pub fn address_space_limit() -> Option<u64> {
        None
    }

    pub fn prefer_huge<T>(_: &mut [T]) {}
}
