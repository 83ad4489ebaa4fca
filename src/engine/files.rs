//! Finding the files that options name.

use std::ffi::OsStr;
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

/// The books that the first of `names` to have any stands for, in the order in which YaneuraOu asks
/// them: `NAME-000`, `NAME-001` and so on up to a gap, and then `NAME`.
pub fn locate_books(names: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let with_any = names.iter().find_map(|name| {
        let found = locate("book", &[spellings(name, None), spellings(name, Some(0))].concat());
        Some(found.ok()?.with_file_name(name.file_name()?))
    });
    let name = with_any.map_or_else(|| locate("book", names), Ok)?;
    let existing = |number| spellings(&name, number).into_iter().find(|path| path.exists());
    Ok((0..).map_while(|number| existing(Some(number))).chain(existing(None)).collect())
}

/// The files that can be the book `name`, or its `number`ed one, the preferred first.
fn spellings(name: &Path, number: Option<u32>) -> Vec<PathBuf> {
    let extensions: &[&str] = match (name.extension().and_then(OsStr::to_str), number) {
        (Some("db"), _) => &["db", "ybb"],
        (Some("ybb"), Some(_)) => &["ybb", "db"],
        (_, None) => return vec![name.to_owned()],
        (_, Some(_)) => &[],
    };
    let mut stem = name.with_extension("").into_os_string();
    stem.push(number.map_or(String::new(), |number| format!("-{number:03}")));
    extensions.iter().map(|extension| Path::new(&stem).with_added_extension(extension)).collect()
}
