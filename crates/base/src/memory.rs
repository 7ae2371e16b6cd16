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

/// The bytes that this process can expect to get: the least of the machine's available memory
/// and what is left of its control group's limit and of its address space. Infinite where none can
/// be read.
pub fn available() -> f64 {
    let (mut limits, mut mapped) = (Vec::new(), 0);
    if let Ok(mut system) = sysinfo::System::new() {
        system.refresh_memory();
        limits.push(Some(system.available_memory()).filter(|&bytes| bytes > 0));
        if let Some(process) = this_process(&mut system) {
            // A batch job's limit is on its own control group, which the process's entry resolves.
            let group = process.cgroup_limits();
            limits.push(group.map(|group| group.total_memory.saturating_sub(group.rss)));
            mapped = process.virtual_memory();
        }
    }
    limits.push(pages::address_space_limit().map(|limit| limit.saturating_sub(mapped)));
    limits.into_iter().flatten().min().map_or(f64::INFINITY, |bytes| bytes as f64)
}

fn this_process(system: &mut sysinfo::System) -> Option<&sysinfo::Process> {
    let pid = sysinfo::get_current_pid().ok()?;
    let memory = sysinfo::ProcessRefreshKind::nothing().with_memory();
    system.refresh_processes_specifics(sysinfo::ProcessesToUpdate::Some(&[pid]), false, memory);
    system.process(pid)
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

/// Makes room for `more` items in a vector whose final size the input decides.
#[inline]
pub fn reserve<T>(items: &mut Vec<T>, more: usize) -> Result<(), OutOfMemory> {
    #[cold]
    fn grow<T>(items: &mut Vec<T>, more: usize) -> Result<(), OutOfMemory> {
        // Doubling a large vector would ask for far more than it may come to need.
        let is_large = size_of_val(&items[..]) as f64 > SMALL;
        let more = more.max(items.len() / if is_large { 4 } else { 1 }).max(8);
        let needed = more as f64 * size_of::<T>() as f64;
        require(needed)?;
        items.try_reserve_exact(more).map_err(|_| OutOfMemory { needed, available: available() })
    }
    if items.capacity() - items.len() >= more { Ok(()) } else { grow(items, more) }
}

/// The bytes that a reader has gathered in many small allocations, none of which can be checked.
/// ```
/// let mut gathered = base::memory::Gathered::default();
/// assert!(gathered.add(1000).is_ok());
/// ```
#[derive(Debug, Clone, Copy, Default)]
pub struct Gathered {
    bytes: usize,
    checked: usize,
}

impl Gathered {
    /// Counts `bytes` more. Whenever the sum has grown by a quarter, fails unless there is room
    /// for twice that growth, since the vectors among them double.
    #[inline]
    pub fn add(&mut self, bytes: usize) -> Result<(), OutOfMemory> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes - self.checked <= (self.checked / 4).max(SMALL as usize / 2) {
            return Ok(());
        }
        self.checked = self.bytes;
        require(SMALL + self.bytes as f64 / 2.0)
    }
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
