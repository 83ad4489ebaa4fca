//! How the operator asks for no more games: by making or touching a file.
//!
//! Unlike a key or a signal, that works on every system, and for a client in the background.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use super::Log;

pub struct StopFile {
    path: PathBuf,
    /// Of a file that an earlier run was stopped by.
    stale: Option<SystemTime>,
    was_set: Cell<bool>,
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}

impl StopFile {
    /// How often a wait looks at the file.
    pub const INTERVAL: Duration = Duration::from_millis(500);

    pub fn in_folder(folder: &Path, log: Log) -> Self {
        let path = folder.join("stop");
        log.say(&format!("To stop after the game in progress, create or touch {}", path.display()));
        Self { stale: modified(&path), path, was_set: Cell::new(false) }
    }

    /// Tells the operator when the answer changes.
    pub fn is_set(&self, log: Log) -> bool {
        let is_set = modified(&self.path).is_some_and(|time| Some(time) != self.stale);
        match (self.was_set.replace(is_set), is_set) {
            (false, true) => log.say("Asked to stop: no new game will be started"),
            (true, false) => log.say("No longer asked to stop"),
            _ => {}
        }
        is_set
    }

    /// Waits for `time`, or until it is set.
    pub fn sleep(&self, time: Duration, log: Log) {
        let began = Instant::now();
        while began.elapsed() < time && !self.is_set(log) {
            std::thread::sleep(time.saturating_sub(began.elapsed()).min(Self::INTERVAL));
        }
    }
}
