//! Finding the files that options name, in the host's memory or on disk.

use std::ffi::OsStr;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Context, Result, bail};

use super::host::Host;
use super::search::policy;
use crate::util::text::{decode, read_file};

const MAX_TEXT_BYTES: u64 = 1 << 20;

/// One version of a file.
pub enum Stamp {
    InMemory(Arc<[u8]>),
    OnDisk(PathBuf, Option<SystemTime>, u64),
}

impl Stamp {
    pub fn of(host: &dyn Host, path: &Path) -> Option<Self> {
        host.file(path).map(Self::InMemory).or_else(|| {
            let metadata = path.metadata().ok()?;
            Some(Self::OnDisk(path.to_owned(), metadata.modified().ok(), metadata.len()))
        })
    }
}

impl PartialEq for Stamp {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::InMemory(ours), Self::InMemory(theirs)) => Arc::ptr_eq(ours, theirs),
            (Self::OnDisk(a, b, c), Self::OnDisk(d, e, f)) => (a, b, c) == (d, e, f),
            _ => false,
        }
    }
}

pub fn exists(host: &dyn Host, path: &Path) -> bool {
    Stamp::of(host, path).is_some()
}

pub fn read_text(host: &dyn Host, path: &Path) -> Result<String> {
    let Some(bytes) = host.file(path) else { return read_file(path, MAX_TEXT_BYTES) };
    let decoded = decode(bytes.to_vec(), None, |_| false);
    Ok(decoded.with_context(|| format!("cannot read {}", path.display()))?.0)
}

pub fn read_policy(host: &dyn Host, path: &Path) -> Result<Arc<policy::Weights>> {
    let read = || match host.file(path) {
        Some(bytes) => policy::Weights::read(&*bytes),
        None => policy::Weights::read(File::open(path)?),
    };
    read().with_context(|| format!("cannot load the policy {}", path.display()))
}

/// The first of `names` that exists. A relative one is tried with the host, in the working
/// directory, and then beside the executable.
pub fn locate(host: &dyn Host, what: &str, names: &[impl AsRef<Path>]) -> Result<PathBuf> {
    let beside = std::env::current_exe().map(|program| program.with_file_name(""));
    let mut places = Vec::new();
    for name in names.iter().map(AsRef::as_ref) {
        places.extend(host.file(name).map(|_| name.to_owned()));
        places.push(std::path::absolute(name).unwrap_or_else(|_| name.to_owned()));
        places.extend(beside.iter().map(|folder| folder.join(name)));
    }
    places.dedup();
    match places.iter().find(|place| exists(host, place)) {
        Some(place) => Ok(place.clone()),
        None => {
            let places: Vec<_> = places.iter().map(|place| place.display().to_string()).collect();
            bail!("cannot find the {what}: there is no {}", places.join(" and no "))
        }
    }
}

/// The books that the first of `names` to have any stands for, in the order in which YaneuraOu asks
/// them: `NAME-000`, `NAME-001` and so on up to a gap, and then `NAME`.
pub fn locate_books(host: &dyn Host, names: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let with_any = names.iter().find_map(|name| {
        let found =
            locate(host, "book", &[spellings(name, None), spellings(name, Some(0))].concat());
        Some(found.ok()?.with_file_name(name.file_name()?))
    });
    let name = with_any.map_or_else(|| locate(host, "book", names), Ok)?;
    let existing = |number| spellings(&name, number).into_iter().find(|path| exists(host, path));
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
