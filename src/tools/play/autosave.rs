//! Keeping the game in a file, without ever replacing anything else.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::formats::record::{Format, Record, RecordOutput};
use crate::tools::language::{Language, say};
use crate::util::output::{Consent, is_same_file};

#[derive(Default)]
pub struct Autosave {
    file: Option<RecordOutput>,
    /// What this session last wrote there.
    saved: Option<Record>,
    /// The player has asked to save, and the game as it stands is not on disk.
    has_unsaved_moves: bool,
}

impl Autosave {
    /// Goes on in the file that a game of ours was read from.
    pub fn resuming(path: &Path) -> Result<Self> {
        // The player may take moves back, or have saved under a name that suggests another format.
        let consent = Consent { inputs: &[path.to_owned()], force: true };
        // A name such as `game.sfen` must not cost the moves.
        let format =
            Some(format_of(path)).filter(|format| format.has_notes()).unwrap_or(Format::Kif);
        let claim = || RecordOutput::claim(path, format, consent, Record::keeps);
        let file = path.is_file().then(claim).transpose()?;
        Ok(Self { file, ..Self::default() })
    }

    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(RecordOutput::path)
    }

    /// Saves to `path`, or else to the file in use or a new one, and keeps to that from now on.
    pub fn save(&mut self, record: &Record, path: Option<&Path>) -> Result<PathBuf> {
        self.has_unsaved_moves = true;
        let path = match path {
            Some(path) if path.extension().is_none() && !path.exists() => {
                path.with_extension("kif")
            }
            Some(path) => path.to_owned(),
            None => self.path().map_or_else(unused_name, Path::to_owned),
        };
        // A file that fails is given up, as each try could leave a spare copy beside it.
        let own = self.file.take_if(|file| file.path() == path || is_same_file(file.path(), &path));
        let mut file = own.map_or_else(|| claim_new(&path), Ok)?;
        file.save(std::slice::from_ref(record))?;
        *self = Self { file: Some(file), saved: Some(record.clone()), has_unsaved_moves: false };
        Ok(path)
    }

    /// Brings the file up to date, if there is one.
    pub fn update(&mut self, record: &Record) -> Result<()> {
        if self.file.is_some() && self.saved.as_ref() != Some(record) {
            self.save(record, None)?;
        }
        Ok(())
    }

    /// A game that was to be saved is not lost because its file could not be written.
    pub fn finish(&mut self, record: &Record) -> Result<()> {
        if self.has_unsaved_moves && (self.file.is_none() || self.save(record, None).is_err()) {
            let lost = || say!(Language::current(), "play-lost", game = record.game().to_string());
            self.save(record, Some(&unused_name())).with_context(lost)?;
        }
        Ok(())
    }
}

fn format_of(path: &Path) -> Format {
    Format::of_path(path).unwrap_or(Format::Kif)
}

/// Not even an earlier game is replaced.
fn claim_new(path: &Path) -> Result<RecordOutput> {
    let (format, language) = (format_of(path), Language::current());
    let check = || {
        ensure!(format.has_notes(), say!(language, "play-format"));
        let has_content = path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0);
        ensure!(!has_content, say!(language, "play-exists"));
        Ok(())
    };
    check()
        .with_context(|| say!(language, "play-cannot-save", path = path.display().to_string()))?;
    RecordOutput::claim(path, format, Consent::default(), Record::keeps)
}

fn unused_name() -> PathBuf {
    let mut names = (1..u32::MAX).map(|number| PathBuf::from(format!("hisshi-{number}.kif")));
    names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default()
}
