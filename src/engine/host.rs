//! What the engine takes from the system that it runs on.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use once_cell::sync::Lazy;

use crate::util::workers::STACK_BYTES;

/// The engine's clock, threads and files. [`Native`] has the operating system's. A host that gives only a
/// clock, as a browser's Worker can, runs every search on the calling thread.
///
/// ```
/// use std::sync::Arc;
/// use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
/// use std::time::Duration;
///
/// use hisshi::engine::{Engine, Host, Limits};
///
/// /// A millisecond passes at each look at the clock.
/// #[derive(Default)]
/// struct Ticks(AtomicU64);
///
/// impl Host for Ticks {
///     fn now(&self) -> Duration {
///         Duration::from_millis(self.0.fetch_add(1, Relaxed))
///     }
/// }
///
/// let mut engine = Engine::on(Arc::new(Ticks::default()), drop);
/// let mut limits = Limits::default();
/// limits.move_time = Some(Duration::from_millis(200));
/// assert!(engine.analyse(&"startpos".parse()?, limits)?[0].time.as_millis() >= 200);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Host: Send + Sync {
    /// The time since some fixed moment. It must never go back.
    fn now(&self) -> Duration;

    /// Starts `work` on a thread of its own.
    ///
    /// # Errors
    ///
    /// If no thread can be had, which is the default. [`Engine::go`](super::Engine::go) and more than
    /// one search thread then fail, and all else works.
    fn spawn(&self, _work: Box<dyn FnOnce() + Send>) -> io::Result<()> {
        Err(io::Error::new(io::ErrorKind::Unsupported, "this system has no threads"))
    }

    /// How many threads a search may have. A larger option is lowered to this, with a message.
    fn max_threads(&self) -> usize {
        usize::MAX
    }

    /// The contents of a file that the host holds in memory: a network, a book, or a file that lies
    /// beside one. `name` is as the options give it. Such a file comes before any on disk, and counts
    /// as unchanged while the same allocation is returned.
    fn file(&self, _name: &Path) -> Option<Arc<[u8]>> {
        None
    }
}

/// The operating system, as a [`Host`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Native;

impl Host for Native {
    fn now(&self) -> Duration {
        static START: Lazy<Instant> = Lazy::new(Instant::now);
        START.elapsed()
    }

    fn spawn(&self, work: Box<dyn FnOnce() + Send>) -> io::Result<()> {
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work).map(drop)
    }
}

/// The time since it was started, by a host's clock.
#[derive(Clone)]
pub struct Stopwatch {
    host: Arc<dyn Host>,
    started: Duration,
}

impl Stopwatch {
    pub fn start(host: &Arc<dyn Host>) -> Self {
        Self { host: host.clone(), started: host.now() }
    }

    pub fn elapsed(&self) -> Duration {
        self.host.now().saturating_sub(self.started)
    }
}

/// Calls `work` on this thread, with stack enough for the longest line: a caller's may have only a
/// megabyte. In WebAssembly the linker sets the size.
pub fn with_deep_stack<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_family = "wasm")]
    return work();
    #[cfg(not(target_family = "wasm"))]
    {
        // Frames are several times larger without optimisation.
        let needed = if cfg!(debug_assertions) { STACK_BYTES / 4 * 3 } else { STACK_BYTES / 5 };
        stacker::maybe_grow(needed, STACK_BYTES, work)
    }
}
