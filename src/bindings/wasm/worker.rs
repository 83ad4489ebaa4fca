//! What the Worker's script does for us, as safe functions.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

mod script {
    #[link(wasm_import_module = "worker")]
    // SAFETY: `hisshi.worker.js` defines these, and the safe ones touch none of our memory.
    unsafe extern "C" {
        pub safe fn now() -> f64;
        pub safe fn receive(milliseconds: f64) -> u32;
        pub safe fn next_length() -> f64;
        /// Fills `into` with the next part of a message, unless it is null, and drops the part.
        pub fn take(into: *mut u8);
        pub fn send(text: *const u8, len: usize);
        pub safe fn progress(done: f64, total: f64);
        pub safe fn max_threads() -> usize;
        pub fn spawn(work: *mut u8) -> bool;
    }
}

pub use script::{max_threads, progress};

pub type Work = Box<dyn FnOnce() + Send>;

/// What a session can be sent. [`take`] gives its parts.
pub enum Message {
    Line,
    /// A name, and then the contents.
    File,
}

pub fn now() -> Duration {
    Duration::from_secs_f64(script::now() / 1000.0)
}

/// The next message, if one comes within `patience`.
pub fn receive(patience: Duration) -> Option<Message> {
    match script::receive(patience.as_secs_f64() * 1000.0) {
        1 => Some(Message::Line),
        2 => Some(Message::File),
        _ => None,
    }
}

/// The next part of a message. It is dropped even if it is refused.
pub fn take(limit: usize) -> Result<Arc<[u8]>> {
    let mut part = allocate(script::next_length() as usize, limit);
    let bytes = part.as_mut().ok().and_then(Arc::get_mut);
    // SAFETY: the pointer is null, or has room for the whole part.
    unsafe { script::take(bytes.map_or(std::ptr::null_mut(), <[u8]>::as_mut_ptr)) };
    part
}

fn allocate(len: usize, limit: usize) -> Result<Arc<[u8]>> {
    ensure!(len <= limit, "it is longer than the limit of {limit} bytes");
    // An `Arc` cannot report a lack of memory, so a `Vec` tries first, with room for the counts.
    let mut trial = Vec::<u8>::new();
    let room = trial.try_reserve_exact(len.saturating_add(size_of::<[usize; 2]>()));
    room.with_context(|| format!("cannot allocate {} MB", len >> 20))?;
    drop(std::hint::black_box(trial));
    Ok(std::iter::repeat_n(0, len).collect())
}

pub fn send(text: &str) {
    // SAFETY: the script only reads these bytes, and before it returns.
    unsafe { script::send(text.as_ptr(), text.len()) }
}

/// Has another Worker call `hisshi_thread` with `work`, and tells whether one will.
pub fn spawn(work: Work) -> bool {
    let work = Box::into_raw(Box::new(work));
    // SAFETY: the script hands the box on once if it says so. Otherwise the box is still ours.
    unsafe {
        let is_started = script::spawn(work.cast());
        if !is_started {
            drop(Box::from_raw(work));
        }
        is_started
    }
}
