//! Keeping the game in a file, without ever replacing anything else.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::formats::record::{Format, Output, Record};
use crate::util::text::is_same_file;

#[derive(Default)]
pub struct Autosave {
    file: Option<OwnFile>,
    /// The player has asked to save, and the game as it stands is not on disk.
    has_unsaved_moves: bool,
}

struct OwnFile {
    path: PathBuf,
    /// What we last saw in it. Anything else there is someone's work.
    content: Vec<u8>,
    record: Option<Record>,
}

impl Autosave {
    /// Goes on in the file that a game of ours was read from.
    pub fn resuming(path: &Path) -> Self {
        let content = path.is_file().then(|| fs::read(path).ok()).flatten();
        let file = content.map(|content| OwnFile { path: path.to_owned(), content, record: None });
        Self { file, has_unsaved_moves: false }
    }

    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|file| file.path.as_path())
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
        let format = Format::of_path(&path).unwrap_or(Format::Kif);
        let refusal = || format!("cannot save to {}", path.display());
        self.check(&path, format).with_context(refusal)?;
        let mut output = Output::new(format);
        output.push(record);
        output.save(&path, None)?;
        let content = fs::read(&path).with_context(refusal)?;
        self.file = Some(OwnFile { path: path.clone(), content, record: Some(record.clone()) });
        self.has_unsaved_moves = false;
        Ok(path)
    }

    fn check(&self, path: &Path, format: Format) -> Result<()> {
        ensure!(format.has_notes(), "a game is saved as .kif, .kifu, .ki2, .csa or .jkf");
        let metadata = match path.metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
            metadata => metadata?,
        };
        ensure!(metadata.is_file(), "it is not a regular file");
        match self.file.as_ref().filter(|file| is_same_file(&file.path, path)) {
            _ if metadata.len() == 0 => {}
            Some(file) => ensure!(fs::read(path)? == file.content, "something else has changed it"),
            None => bail!("it already exists, and is not this game's file"),
        }
        Ok(())
    }

    /// Brings the file up to date, if there is one.
    pub fn update(&mut self, record: &Record) -> Result<()> {
        match &self.file {
            Some(file) if file.record.as_ref() != Some(record) => self.save(record, None).map(drop),
            _ => Ok(()),
        }
    }

    /// A game that was to be saved is not lost because its file could not be written.
    pub fn finish(&mut self, record: &Record) -> Result<()> {
        if self.has_unsaved_moves && (self.file.is_none() || self.save(record, None).is_err()) {
            let lost = || format!("the game, position {}, is not saved", record.game());
            self.save(record, Some(&unused_name())).with_context(lost)?;
        }
        Ok(())
    }
}

fn unused_name() -> PathBuf {
    let mut names = (1..u32::MAX).map(|number| PathBuf::from(format!("hisshi-{number}.kif")));
    names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default()
}
