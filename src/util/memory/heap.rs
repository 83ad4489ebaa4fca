//! Memory from the allocator, where there are no pages to map.

use std::io;
use std::sync::atomic::AtomicU8;

use bytemuck::Zeroable;

/// Atomic, as the bytes are written through a shared reference.
#[derive(Zeroable)]
#[repr(C, align(4096))]
struct Page([AtomicU8; 4096]);

pub struct Pages(Box<[Page]>);

impl Pages {
    pub fn zeroed(bytes: usize) -> io::Result<Self> {
        let pages = bytemuck::try_zeroed_slice_box(bytes.div_ceil(size_of::<Page>()));
        pages.map(Self).map_err(|()| io::ErrorKind::OutOfMemory.into())
    }

    #[inline(always)]
    pub fn start(&self) -> *mut u8 {
        self.0.as_ptr().cast_mut().cast()
    }
}
