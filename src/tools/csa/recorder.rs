//! Keeping a game's record on disk while it is played, so that a kill loses nothing.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, anyhow};

use super::summary::ServerGame;
use crate::board::Color;
use crate::formats::record::{EVENT, Ending, RECORDS, Record, Variation, csa};
use crate::util::output::OutputFile;

const MAX_ID_CHARS: usize = 150;

/// Writes on a thread of its own, so that a slow or full disk cannot lose us the game.
pub struct Recorder {
    versions: Sender<Record>,
    writer: JoinHandle<Result<PathBuf>>,
}

impl Recorder {
    /// Makes sure, before any game depends on it, that records can be kept in `folder`.
    pub fn check(folder: &Path) -> Result<()> {
        let trial = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
        trial.map(drop).with_context(|| format!("cannot keep records in {}", folder.display()))
    }

    pub fn create(folder: &Path, game: &ServerGame) -> Result<Self> {
        let (folder, stem) = (folder.to_owned(), file_stem(&game.id, game.us));
        let (versions, queue) = mpsc::channel();
        let writer = thread::Builder::new().spawn(move || {
            let path = create_unused(&folder, &stem)?;
            let mut file = OutputFile::claim(&path, &RECORDS)?;
            // Every version is whole, so only the last one's fate matters.
            let mut written = Ok(());
            for record in &queue {
                let latest = queue.try_iter().last().unwrap_or(record);
                written = file.write(csa::record_text(&latest).as_bytes());
            }
            written.map(|()| path)
        })?;
        Ok(Self { versions, writer })
    }

    pub fn save(&self, game: &ServerGame, ending: Ending, result: &str) {
        let _ = self.versions.send(record(game, ending, result));
    }

    /// Waits until the last version is on disk, and says where.
    pub fn finish(self) -> Result<PathBuf> {
        drop(self.versions);
        self.writer.join().map_err(|_| anyhow!("the thread that writes records failed"))?
    }
}

pub fn record(game: &ServerGame, ending: Ending, result: &str) -> Record {
    let mut record = Record {
        names: game.names.clone(),
        remarks: vec![format!("result: {result}")],
        main: Variation::new(game.moves.clone(), Some(ending)),
        ..Record::new(game.game.positions()[0])
    };
    record.add_header(EVENT, &game.id);
    record
}

/// The server chooses the id, so nothing that means something in a path or a shell is kept.
fn file_stem(id: &str, us: Color) -> String {
    let plain = |c: char| if c.is_ascii_alphanumeric() || "+-".contains(c) { c } else { '_' };
    let id: String = id.trim_start_matches('-').chars().take(MAX_ID_CHARS).map(plain).collect();
    format!("{id}_{}", us.to_string().to_lowercase())
}

/// Creates a file whose name is not taken: a server may use an id again.
fn create_unused(folder: &Path, stem: &str) -> Result<PathBuf> {
    let mut path = folder.join(format!("{stem}.csa"));
    for copy in 2_u64.. {
        match File::create_new(&path) {
            Ok(_) => break,
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                path = folder.join(format!("{stem}_{copy}.csa"));
            }
            Err(error) => return Err(error).context(format!("cannot write {}", path.display())),
        }
    }
    Ok(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_cannot_leave_the_folder_or_replace_a_record() {
        let folder = tempfile::tempdir().unwrap();
        for (id, name) in [
            ("wdoor+floodgate-300-10F+a+b+1", "wdoor+floodgate-300-10F+a+b+1_white.csa"),
            ("../a", "___a_white.csa"),
            ("--C:\\将", "C____white.csa"),
            ("", "_white.csa"),
            ("", "_white_2.csa"),
        ] {
            let path = create_unused(folder.path(), &file_stem(id, Color::White)).unwrap();
            assert_eq!(path, folder.path().join(name));
        }
        assert!(create_unused(folder.path(), &file_stem(&"x".repeat(4000), Color::Black)).is_ok());
    }
}
