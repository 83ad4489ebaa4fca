//! The library's errors as exceptions.

use std::fmt::Display;
use std::io::{self, ErrorKind};

use pyo3::prelude::*;

use crate::formats::book::BookError;
use crate::formats::record::ReadError;

pyo3::import_exception!(hisshi._errors, ShogiError);

/// Bad input, with all its causes.
#[cold]
pub fn refusal(cause: impl Display) -> PyErr {
    ShogiError::new_err(format!("{cause:#}"))
}

/// An `OSError` of the right class if the system refused, and otherwise a [`refusal`].
pub fn failure(error: impl Into<anyhow::Error>) -> PyErr {
    let error = error.into();
    let from_system =
        error.chain().find_map(|cause| match (cause.downcast_ref(), cause.downcast_ref()) {
            (Some(ReadError::Io { cause, .. }), _) | (_, Some(BookError::Io { cause, .. })) => {
                Some(cause)
            }
            _ => cause.downcast_ref::<io::Error>(),
        });
    match from_system
        .filter(|cause| cause.raw_os_error().is_some() || cause.kind() == ErrorKind::NotFound)
    {
        Some(cause) => io::Error::new(cause.kind(), format!("{error:#}")).into(),
        None => refusal(error),
    }
}

pub fn warn(py: Python, text: impl Display) -> PyResult<()> {
    py.import("warnings")?.call_method1("warn", (text.to_string(),)).map(drop)
}

/// A value that has a name on the command line.
pub fn choice<T: clap::ValueEnum>(what: &str, name: &str) -> PyResult<T> {
    T::from_str(name, true).map_err(|_| {
        let values = T::value_variants().iter().filter_map(T::to_possible_value);
        let names = Vec::from_iter(values.map(|value| value.get_name().to_owned()));
        refusal(format!("the {what} is {name:?}, not one of {}", names.join(", ")))
    })
}
