//! Finding the files that options name.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

/// The first of `names` that exists. A relative one is tried in the working directory, and then
/// beside the executable.
pub fn locate(what: &str, names: &[impl AsRef<Path>]) -> Result<PathBuf> {
    let beside = std::env::current_exe().map(|program| program.with_file_name(""));
    let mut places = Vec::new();
    for name in names.iter().map(AsRef::as_ref) {
        places.push(std::path::absolute(name).unwrap_or_else(|_| name.to_owned()));
        places.extend(beside.iter().map(|folder| folder.join(name)));
    }
    places.dedup();
    match places.iter().find(|place| place.exists()) {
        Some(place) => Ok(place.clone()),
        None => {
            let places: Vec<_> = places.iter().map(|place| place.display().to_string()).collect();
            bail!("cannot find the {what}: there is no {}", places.join(" and no "))
        }
    }
}
