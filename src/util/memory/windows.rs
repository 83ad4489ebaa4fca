//! Large pages and processor groups, which on Windows a program must ask for.

use std::io;
use std::ptr::{NonNull, null, null_mut};

use once_cell::sync::Lazy;
use windows_sys::Win32::Foundation::CloseHandle;
use windows_sys::Win32::Security::{
    AdjustTokenPrivileges, LookupPrivilegeValueW, SE_LOCK_MEMORY_NAME, SE_PRIVILEGE_ENABLED,
    TOKEN_ADJUST_PRIVILEGES, TOKEN_PRIVILEGES,
};
use windows_sys::Win32::System::Memory::{
    GetLargePageMinimum, MEM_COMMIT, MEM_LARGE_PAGES, MEM_RELEASE, MEM_RESERVE, PAGE_READWRITE,
    VirtualAlloc, VirtualFree,
};
use windows_sys::Win32::System::SystemInformation::GROUP_AFFINITY;
use windows_sys::Win32::System::Threading::{
    GetActiveProcessorCount, GetActiveProcessorGroupCount, GetCurrentProcess, GetCurrentThread,
    OpenProcessToken, SetThreadGroupAffinity,
};

use super::mapped;

/// Zeroed memory, on large pages if they can be had.
pub struct Pages {
    start: NonNull<u8>,
    /// `None` if the pages are large ones, which are ours to free.
    small: Option<mapped::Pages>,
}

// SAFETY: the pointer is to memory that this value owns.
unsafe impl Send for Pages {}
// SAFETY: a shared reference gives only the address.
unsafe impl Sync for Pages {}

impl Pages {
    pub fn zeroed(bytes: usize) -> io::Result<Self> {
        match allocate_large(bytes) {
            Some(start) => Ok(Self { start, small: None }),
            None => {
                let small = mapped::Pages::zeroed(bytes)?;
                let start = NonNull::new(small.start()).ok_or(io::ErrorKind::OutOfMemory)?;
                Ok(Self { start, small: Some(small) })
            }
        }
    }

    #[inline(always)]
    pub fn start(&self) -> *mut u8 {
        self.start.as_ptr()
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        if self.small.is_none() {
            // SAFETY: `start` came from `VirtualAlloc`, and is not used again.
            unsafe { VirtualFree(self.start().cast(), 0, MEM_RELEASE) };
        }
    }
}

/// It fails unless the user has the right to "Lock pages in memory", and enough of it is in one piece.
fn allocate_large(bytes: usize) -> Option<NonNull<u8>> {
    static PAGE_BYTES: Lazy<usize> = Lazy::new(|| {
        enable_lock_memory_privilege();
        // SAFETY: the call takes nothing.
        unsafe { GetLargePageMinimum() }
    });
    let bytes = bytes.checked_next_multiple_of(*PAGE_BYTES)?;
    let kind = MEM_RESERVE | MEM_COMMIT | MEM_LARGE_PAGES;
    // SAFETY: with a null address the system picks unused memory, which it zeroes.
    NonNull::new(unsafe { VirtualAlloc(null(), bytes, kind, PAGE_READWRITE) }.cast())
}

/// A failure shows when large pages are asked for.
fn enable_lock_memory_privilege() {
    let mut token = null_mut();
    let mut wanted = TOKEN_PRIVILEGES { PrivilegeCount: 1, ..Default::default() };
    wanted.Privileges[0].Attributes = SE_PRIVILEGE_ENABLED;
    // SAFETY: every pointer is null where that is allowed, or to a local of the right type, and
    // the token is used only while it is open.
    unsafe {
        if LookupPrivilegeValueW(null(), SE_LOCK_MEMORY_NAME, &mut wanted.Privileges[0].Luid) != 0
            && OpenProcessToken(GetCurrentProcess(), TOKEN_ADJUST_PRIVILEGES, &mut token) != 0
        {
            AdjustTokenPrivileges(token, 0, &wanted, 0, null_mut(), null_mut());
            CloseHandle(token);
        }
    }
}

/// How many logical processors each group has.
pub fn processor_group_sizes() -> Vec<usize> {
    // SAFETY: the calls take no pointer.
    unsafe {
        (0..GetActiveProcessorGroupCount())
            .map(|group| GetActiveProcessorCount(group) as usize)
            .collect()
    }
}

/// A failure leaves the thread where it is.
pub fn move_thread_to_group(group: usize, size: usize) {
    let mask = usize::MAX.unbounded_shr(usize::BITS.saturating_sub(size as u32));
    let affinity = GROUP_AFFINITY { Mask: mask, Group: group as u16, Reserved: [0; 3] };
    // SAFETY: the handle is this thread's own, and the old affinity is not asked for.
    unsafe { SetThreadGroupAffinity(GetCurrentThread(), &affinity, null_mut()) };
}
