//! The clock, the threads and the files of a Worker.

use std::collections::BTreeMap;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result};

use super::worker::{self, Work};
use crate::board::excerpt;
use crate::engine::Host;
use crate::util::workers::lock;

#[derive(Default)]
pub struct Browser {
    files: Mutex<BTreeMap<PathBuf, Arc<[u8]>>>,
}

/// The working directory is the root, as in Emscripten.
fn from_root(name: &Path) -> PathBuf {
    name.components()
        .filter(|part| !matches!(part, Component::RootDir | Component::CurDir))
        .collect()
}

impl Browser {
    /// Stores the file of a message. If that fails, no older one of its name is left to stand for it.
    pub fn take_file(&self) -> Result<()> {
        let name = worker::take(usize::MAX).unwrap_or_default();
        let name = String::from_utf8_lossy(&name);
        let (path, mut files) = (from_root(Path::new(&*name)), lock(&self.files));
        files.remove(&path);
        let contents = worker::take(usize::MAX);
        files.insert(path, contents.with_context(|| format!("cannot store {}", excerpt(&name)))?);
        Ok(())
    }
}

impl Host for Browser {
    fn now(&self) -> Duration {
        worker::now()
    }

    fn spawn(&self, work: Work) -> io::Result<()> {
        worker::spawn(work).then_some(()).ok_or(io::ErrorKind::OutOfMemory.into())
    }

    fn max_threads(&self) -> usize {
        worker::max_threads()
    }

    fn file(&self, name: &Path) -> Option<Arc<[u8]>> {
        lock(&self.files).get(&from_root(name)).cloned()
    }
}
