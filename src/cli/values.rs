//! The values of flags that several commands have, with errors that can be translated.

use std::fmt::Debug;
use std::num::ParseIntError;
use std::ops::RangeBounds;
use std::time::Duration;

use crate::tools::language::{Language, say};

const MAX_SECONDS: f64 = 1e9;
const MAX_MINUTES: f64 = 1440.0;

#[derive(Debug, thiserror::Error)]
pub enum ValueError {
    #[error(transparent)]
    Integer(#[from] ParseIntError),
    #[error("{value} is not in {range}")]
    Range { value: i128, range: String },
    #[error("expected a number of seconds above 0 and up to {MAX_SECONDS}")]
    Seconds,
    #[error("expected a number of minutes from 0 to {MAX_MINUTES}")]
    Minutes,
    #[error("expected NAME=VALUE")]
    Pair,
}

impl ValueError {
    pub fn japanese(&self) -> String {
        let language = Language::Japanese;
        match self {
            Self::Integer(_) => say!(language, "usage-integer"),
            Self::Range { value, range } => {
                say!(language, "usage-range", value = value.to_string(), range = range)
            }
            Self::Seconds => say!(language, "usage-seconds", limit = MAX_SECONDS),
            Self::Minutes => say!(language, "usage-minutes", limit = MAX_MINUTES),
            Self::Pair => say!(language, "usage-pair"),
        }
    }
}

/// A whole number in `range`. Clap's own parser gives its error only as English text.
pub fn within<T: TryFrom<i128> + PartialOrd>(
    range: impl RangeBounds<T> + Clone + Debug,
) -> impl Fn(&str) -> Result<T, ValueError> + Clone {
    move |text| {
        let value: i128 = text.parse()?;
        let number = T::try_from(value).ok().filter(|number| range.contains(number));
        number.ok_or_else(|| ValueError::Range { value, range: format!("{range:?}") })
    }
}

/// A time that is not zero.
pub fn positive_seconds(text: &str) -> Result<Duration, ValueError> {
    let seconds = text.parse().ok().filter(|&seconds| seconds <= MAX_SECONDS);
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or(ValueError::Seconds)
}

pub fn minutes_as_seconds(text: &str) -> Result<u32, ValueError> {
    let minutes = text.parse().ok().filter(|minutes| (0.0..=MAX_MINUTES).contains(minutes));
    minutes.map(|minutes: f64| (minutes * 60.0).round() as u32).ok_or(ValueError::Minutes)
}

pub fn pair(text: &str) -> Result<(String, String), ValueError> {
    let (name, value) = text.split_once('=').ok_or(ValueError::Pair)?;
    Ok((name.to_owned(), value.to_owned()))
}
