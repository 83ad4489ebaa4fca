//! Numbers that a tuner may change, and counts of what the search does.
//!
//! With the feature `tune` each number is a USI option, for the whole process, and the counts are
//! kept. Without it the numbers are constants, and counting costs nothing.

#[cfg(feature = "tune")]
pub use with_feature::*;

/// Declares a function for each `name = value, min..=max;`, and with the feature a list of them all.
macro_rules! tunables {
    ($($(#[$doc:meta])* $name:ident = $value:literal, $min:literal..=$max:literal;)*) => {
        #[cfg(feature = "tune")]
        #[allow(non_camel_case_types)]
        enum Index { $($name),* }

        #[cfg(feature = "tune")]
        pub static TUNABLES: [$crate::engine::tunable::Tunable; [$($value),*].len()] =
            [$($crate::engine::tunable::Tunable::new(stringify!($name), $value, $min, $max)),*];

        $(
            $(#[$doc])*
            #[inline(always)]
            pub fn $name() -> i32 {
                const { assert!(matches!($value, $min..=$max)) };
                #[cfg(feature = "tune")]
                return TUNABLES[Index::$name as usize].get();
                #[cfg(not(feature = "tune"))]
                $value
            }
        )*
    };
}
pub(crate) use tunables;

/// Counts how often `$holds`, among the times that this is reached.
macro_rules! count {
    ($name:literal, $holds:expr) => {
        #[cfg(feature = "tune")]
        {
            static COUNT: $crate::engine::tunable::Count =
                $crate::engine::tunable::Count::new($name);
            COUNT.add($holds);
        }
        #[cfg(not(feature = "tune"))]
        let _ = || $holds;
    };
}
pub(crate) use count;

/// Counts how often the pruning `$rule` is wrong, by a search of a sample, once audits are on.
macro_rules! audit {
    ($rule:literal, $is_wrong:expr) => {
        #[cfg(feature = "tune")]
        {
            static COUNT: $crate::engine::tunable::Count =
                $crate::engine::tunable::Count::new(concat!("wrong, ", $rule));
            COUNT.audit(|| $is_wrong);
        }
    };
}
pub(crate) use audit;

#[cfg(feature = "tune")]
mod with_feature {
    use std::fmt;
    use std::sync::Mutex;
    use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU64, Ordering::Relaxed};

    use crate::util::workers::lock;

    pub struct Tunable {
        pub name: &'static str,
        pub default: i32,
        pub min: i32,
        pub max: i32,
        value: AtomicI32,
    }

    impl Tunable {
        pub const fn new(name: &'static str, default: i32, min: i32, max: i32) -> Self {
            Self { name, default, min, max, value: AtomicI32::new(default) }
        }

        #[inline(always)]
        pub fn get(&self) -> i32 {
            self.value.load(Relaxed)
        }

        /// `None` unless `text` is a number within the range.
        pub fn set(&self, text: &str) -> Option<()> {
            let value = text.parse().ok().filter(|value| (self.min..=self.max).contains(value))?;
            self.value.store(value, Relaxed);
            Some(())
        }
    }

    /// A line of OpenBench's SPSA input. The step is a twentieth of the range.
    impl fmt::Display for Tunable {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            let Self { name, default, min, max, .. } = self;
            let step = (f64::from(max - min) / 20.0).max(0.5);
            write!(f, "{name}, int, {default}, {min}, {max}, {step}, 0.002")
        }
    }

    /// The counts that have been reached.
    static COUNTS: Mutex<Vec<&'static Count>> = Mutex::new(Vec::new());

    /// One pruning in this many is audited; 0 for none.
    pub static AUDIT_INTERVAL: AtomicU64 = AtomicU64::new(0);
    /// The nodes of an audit are neither counted nor audited.
    static IS_AUDITING: AtomicBool = AtomicBool::new(false);

    pub struct Count {
        name: &'static str,
        chances: AtomicU64,
        hits: AtomicU64,
        total: AtomicU64,
    }

    impl Count {
        pub const fn new(name: &'static str) -> Self {
            Self {
                name,
                chances: AtomicU64::new(0),
                hits: AtomicU64::new(0),
                total: AtomicU64::new(0),
            }
        }

        /// Threads may lose each other's counts, which is cheaper than taking turns.
        #[inline(always)]
        pub fn add(&'static self, holds: bool) {
            if IS_AUDITING.load(Relaxed) {
                return;
            }
            let total = self.total.load(Relaxed);
            if total == 0 {
                self.register();
            }
            self.total.store(total + 1, Relaxed);
            self.hits.store(self.hits.load(Relaxed) + u64::from(holds), Relaxed);
        }

        #[inline(always)]
        pub fn audit(&'static self, is_wrong: impl FnOnce() -> bool) {
            let interval = AUDIT_INTERVAL.load(Relaxed);
            if interval > 0
                && !IS_AUDITING.load(Relaxed)
                && self.chances.fetch_add(1, Relaxed).is_multiple_of(interval)
            {
                IS_AUDITING.store(true, Relaxed);
                let is_wrong = is_wrong();
                IS_AUDITING.store(false, Relaxed);
                self.add(is_wrong);
            }
        }

        #[cold]
        fn register(&'static self) {
            lock(&COUNTS).push(self);
        }
    }

    /// A line for each count.
    pub fn counts() -> Vec<String> {
        let line = |count: &&Count| {
            let [hits, total] = [&count.hits, &count.total].map(|number| number.load(Relaxed));
            format!("{}: {:.1}% of {total}", count.name, 100.0 * hits as f64 / total as f64)
        };
        let mut lines = Vec::from_iter(lock(&COUNTS).iter().map(line));
        lines.sort();
        lines.dedup();
        lines
    }
}
