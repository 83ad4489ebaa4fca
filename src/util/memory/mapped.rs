//! Memory that the system maps, aligned so that it can use large pages.

use std::io;

use memmap2::{MmapMut, MmapRaw};

const LARGE_PAGE: usize = 2 << 20;

/// Zeroed memory that starts on a multiple of [`LARGE_PAGE`].
pub struct Pages {
    map: MmapRaw,
    offset: usize,
}

impl Pages {
    pub fn zeroed(bytes: usize) -> io::Result<Self> {
        // Room to round both ends to a large page; what is never touched costs no memory.
        let map = MmapMut::map_anon(bytes.saturating_add(2 * LARGE_PAGE))?;
        // It is only advice: small pages work too.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        let offset = map.as_ptr().addr().wrapping_neg() % LARGE_PAGE;
        Ok(Self { map: map.into(), offset })
    }

    #[inline(always)]
    pub fn start(&self) -> *mut u8 {
        self.map.as_mut_ptr().wrapping_add(self.offset)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_start_is_that_of_a_large_page() {
        assert_eq!(Pages::zeroed(1000).unwrap().start().addr() % LARGE_PAGE, 0);
    }
}
