//! Numbers that a tuner may change.

/// Declares a function for each `name = value, min..=max;`.
macro_rules! tunables {
    ($($(#[$doc:meta])* $name:ident = $value:literal, $min:literal..=$max:literal;)*) => {
        $(
            $(#[$doc])*
            #[inline(always)]
            pub const fn $name() -> i32 {
                const { assert!(matches!($value, $min..=$max)) };
                $value
            }
        )*
    };
}
pub(crate) use tunables;
