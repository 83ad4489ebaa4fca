//! Windows's processor groups, which a machine with over 64 processors has.

#[cfg(windows)]
use super::windows;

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
    fn threads_are_shared_among_processor_groups_by_their_sizes() {
        let counts = |threads, sizes: &[usize]| {
            let groups = || (0..threads).map(|index| processor_group(index, threads, sizes));
            [Some(0), Some(1), None].map(|group| groups().filter(|&found| found == group).count())
        };
        assert_eq!(counts(128, &[64, 64]), [64, 64, 0]);
        assert_eq!(counts(72, &[64, 32]), [48, 24, 0]);
        assert_eq!([counts(8, &[64, 64]), counts(8, &[4])], [[0, 0, 8]; 2]);
    }
}
