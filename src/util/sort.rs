//! One sort for all short lists.
//!
//! The standard sorts are compiled again for each caller, which takes a tenth of a second every
//! time. Only long or hot lists are worth that.

use std::cmp::Ordering;

/// As [`slice::sort_by_cached_key`].
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl FnMut(&T) -> K) {
    if items.len() < 2 {
        return;
    }
    let keys = Vec::from_iter(items.iter().map(key));
    sort_indices(keys.len(), &|a, b| keys[a].cmp(&keys[b]), &mut |a, b| items.swap(a, b));
}

/// `compare` takes the places that two items had at first.
#[inline(never)]
fn sort_indices(
    len: usize,
    compare: &dyn Fn(usize, usize) -> Ordering,
    swap: &mut dyn FnMut(usize, usize),
) {
    let mut sources = Vec::from_iter(0..len);
    sources.sort_by(|&a, &b| compare(a, b));
    // Each cycle of the permutation is walked once, and then points to itself.
    for start in 0..len {
        let mut place = start;
        while let source = std::mem::replace(&mut sources[place], place)
            && source != start
            && source != place
        {
            swap(place, source);
            place = source;
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_agrees_with_the_standard_stable_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        for len in 0..100 {
            let mut items = Vec::from_iter((0..len).map(|number| (random.u8(..9), number)));
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            super::sort_by_key(&mut items, |item| item.0);
            assert_eq!(items, expected);
        }
    }
}
