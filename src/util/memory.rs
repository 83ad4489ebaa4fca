//! Large zeroed arrays, on large pages where the system gives them.
//!
//! The table and the network are read at random, so with small pages most reads miss the TLB.

#[cfg(target_family = "wasm")]
mod heap;
#[cfg(windows)]
mod windows;

#[cfg(not(target_family = "wasm"))]
use std::io;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use anyhow::{Context, Result};
use bytemuck::Zeroable;
#[cfg(target_family = "wasm")]
use heap::Pages;
#[cfg(not(target_family = "wasm"))]
use memmap2::MmapRaw;
#[cfg(windows)]
use windows::Pages;

#[cfg(not(target_family = "wasm"))]
const LARGE_PAGE: usize = 2 << 20;

/// Zeroed memory, and the offset in it of a large page's start, from which there are `bytes`.
#[cfg(not(target_family = "wasm"))]
fn map_aligned(bytes: usize) -> io::Result<(MmapRaw, usize)> {
    // Room to round both ends to a large page; what is never touched costs no memory.
    let map = memmap2::MmapMut::map_anon(bytes.saturating_add(2 * LARGE_PAGE))?;
    // It is only advice: small pages work too.
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    let offset = map.as_ptr().addr().wrapping_neg() % LARGE_PAGE;
    Ok((map.into(), offset))
}

#[cfg(not(any(windows, target_family = "wasm")))]
struct Pages {
    map: MmapRaw,
    offset: usize,
}

#[cfg(not(any(windows, target_family = "wasm")))]
impl Pages {
    fn zeroed(bytes: usize) -> io::Result<Self> {
        map_aligned(bytes).map(|(map, offset)| Self { map, offset })
    }

    #[inline(always)]
    fn start(&self) -> *mut u8 {
        self.map.as_mut_ptr().wrapping_add(self.offset)
    }
}

/// A slice that starts zeroed and aligned to a page. Its elements are never dropped.
pub struct LargeArray<T> {
    pages: Pages,
    len: usize,
    elements: PhantomData<T>,
}

impl<T: Zeroable> LargeArray<T> {
    pub fn zeroed(len: usize) -> Result<Self> {
        let bytes = len.saturating_mul(size_of::<T>());
        let pages =
            Pages::zeroed(bytes).with_context(|| format!("cannot allocate {} MB", bytes >> 20))?;
        Ok(Self { pages, len, elements: PhantomData })
    }
}

impl<T> LargeArray<T> {
    #[inline(always)]
    fn start(&self) -> *mut T {
        self.pages.start().cast()
    }
}

impl<T> Deref for LargeArray<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the mapping is ours, has `len` aligned elements from `start`, and began as
        // zeros, which are a valid `T`.
        unsafe { std::slice::from_raw_parts(self.start(), self.len) }
    }
}

impl<T> DerefMut for LargeArray<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `&mut self` makes the access exclusive.
        unsafe { std::slice::from_raw_parts_mut(self.start(), self.len) }
    }
}

/// Refuses `bytes` that could not all be used. Linux grants more than it has, and then kills.
pub fn check_available(bytes: usize) -> Result<()> {
    let available = available_bytes().unwrap_or(u64::MAX);
    let refusal =
        || format!("cannot allocate {} MB, with {} MB free", bytes >> 20, available >> 20);
    (bytes as u64 <= available).then_some(()).with_context(refusal)
}

/// The size for a table that grows as needed: `megabytes`, or half of what is free if that is short.
pub fn within_reach(megabytes: usize) -> usize {
    let free = available_bytes().unwrap_or(u64::MAX) >> 20;
    if megabytes as u64 <= free { megabytes } else { (free / 2).max(1) as usize }
}

#[cfg(target_os = "linux")]
fn available_bytes() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    // Without /proc, every figure is zero.
    let machine =
        (system.total_memory() > 0).then(|| system.available_memory() + system.free_swap())?;
    let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    Some(
        cgroup_headroom(&groups, "/sys/fs/cgroup".as_ref())
            .map_or(machine, |left| left.min(machine)),
    )
}

/// The least that is left under the limit of any of our control `groups` or of their ancestors.
/// Slurm and systemd set theirs on a nested group, and `sysinfo` reads only the root.
#[cfg(target_os = "linux")]
fn cgroup_headroom(groups: &str, mount: &std::path::Path) -> Option<u64> {
    let of_group = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        // The page cache counts against a limit too, but gives way, so it is left out.
        let (root, limit_file, used_key) = match controllers {
            "" => (mount.to_owned(), "memory.max", "anon "),
            "memory" => (mount.join("memory"), "memory.limit_in_bytes", "total_rss "),
            _ => return None,
        };
        let headroom = |folder: &std::path::Path| {
            let read = |file| std::fs::read_to_string(root.join(folder).join(file)).ok();
            let limit: u64 = read(limit_file)?.trim().parse().ok()?;
            let stats = read("memory.stat").unwrap_or_default();
            let used = stats.lines().find_map(|line| line.strip_prefix(used_key)?.parse().ok());
            Some(limit.saturating_sub(used.unwrap_or(0)))
        };
        std::path::Path::new(group.trim_start_matches('/')).ancestors().filter_map(headroom).min()
    };
    groups.lines().filter_map(of_group).min()
}

#[cfg(not(target_os = "linux"))]
fn available_bytes() -> Option<u64> {
    None
}

/// Starts to load `value` into the cache.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    prefetch_line(std::ptr::from_ref(value).cast());
}

/// The same for a value that spans several cache lines.
#[inline(always)]
pub fn prefetch_all<T>(value: &T) {
    for offset in (0..size_of::<T>() + 63).step_by(64) {
        prefetch_line(std::ptr::from_ref(value).cast::<i8>().wrapping_add(offset));
    }
}

#[inline(always)]
fn prefetch_line(address: *const i8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch has no effect that a program can see.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address);
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch has no effect that a program can see.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = address;
}

/// Called by each of a pool's `threads` with its index. Windows before 11 keeps a process within one
/// group of at most 64 processors, unless its threads ask for another. Elsewhere this does nothing.
pub fn spread_over_processor_groups(index: usize, threads: usize) {
    #[cfg(windows)]
    {
        let sizes = windows::processor_group_sizes();
        if let Some(group) = processor_group(index, threads, &sizes) {
            windows::move_thread_to_group(group, sizes[group]);
        }
    }
    let _ = (index, threads);
}

/// Shares threads among groups by their `sizes`. Threads that fit in any group are left alone, or
/// all the small engines of a match would crowd into the first.
#[cfg(any(windows, test))]
fn processor_group(index: usize, threads: usize, sizes: &[usize]) -> Option<usize> {
    if sizes.len() < 2 || sizes.iter().all(|&size| threads <= size) {
        return None;
    }
    let mut place = index * sizes.iter().sum::<usize>() / threads;
    sizes.iter().position(|&size| place.checked_sub(size).map(|rest| place = rest).is_none())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_array_is_zeroed_aligned_and_writable() {
        let mut array = LargeArray::<u32>::zeroed(1_000_000).unwrap();
        assert_eq!(array.as_ptr().addr() % LARGE_PAGE, 0);
        array[999_999] = 7;
        assert_eq!(array.iter().sum::<u32>(), 7);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn the_whole_of_the_memory_is_never_available() {
        let mut system = sysinfo::System::new();
        system.refresh_memory();
        assert!(check_available((system.total_memory() + system.total_swap()) as usize).is_err());
        assert!(check_available(1 << 20).is_ok());
        assert!(
            within_reach(usize::MAX) as u64 <= (system.total_memory() + system.total_swap()) >> 21
        );
        assert_eq!(within_reach(1), 1);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn the_tightest_limit_of_nested_control_groups_holds() {
        let mount = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("slurm/memory.max", "1000\n"),
            ("slurm/memory.stat", "anon 100\nfile 800\nanon_thp 7\n"),
            ("slurm/job/memory.max", "950\n"),
            ("slurm/job/step/memory.max", "max\n"),
            ("memory/unit/memory.limit_in_bytes", "500\n"),
            ("memory/unit/memory.stat", "rss 1\ntotal_rss 20\n"),
        ] {
            let path = mount.path().join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        let headroom = |groups| cgroup_headroom(groups, mount.path());
        assert_eq!(headroom("0::/slurm/job/step\n"), Some(900));
        assert_eq!(headroom("5:cpu:/slurm\n4:memory:/unit/gone\n0::/\n"), Some(480));
        assert_eq!(headroom("0::/other\n"), None);
    }

    #[test]
    fn threads_are_shared_among_processor_groups_by_their_sizes() {
        let counts = |threads, sizes: &[usize]| {
            let groups = || (0..threads).map(|index| processor_group(index, threads, sizes));
            [Some(0), Some(1), None].map(|group| groups().filter(|&found| found == group).count())
        };
        assert_eq!(counts(128, &[64, 64]), [64, 64, 0]);
        assert_eq!(counts(72, &[64, 32]), [48, 24, 0]);
        assert_eq!([counts(8, &[64, 64]), counts(8, &[4])], [[0, 0, 8]; 2]);
    }

    #[test]
    fn an_impossible_size_is_an_error() {
        assert!(LargeArray::<u64>::zeroed(usize::MAX / 16).is_err());
    }
}
