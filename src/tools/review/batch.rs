//! The games of the files and folders that the user names.

use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, bail, ensure};

use super::problems::is_player;
use super::reviewer::{MAX_MOVES, Reviewer};
use super::{Progress, Review, Style};
use crate::board::Color;
use crate::formats::record::{InputEncoding, Record, RecordFile};
use crate::tools::language::{Language, say};
use crate::util::text::{CannotRead, one_line};

const MAX_FILE_BYTES: u64 = 16 << 20;
const MAX_GAMES: usize = 1000;
/// Of the files that are taken from a folder.
const EXTENSIONS: [&str; 7] = ["kif", "kifu", "ki2", "ki2u", "csa", "jkf", "usi"];

struct Entry {
    /// An index of [`Batch::files`].
    file: usize,
    /// Among that file's games, from 1.
    number: usize,
    record: Record,
}

pub struct Batch {
    pub files: Vec<PathBuf>,
    /// Why files were left out. One bad file does not stop the review of the others.
    pub unread: Vec<Error>,
    games: Vec<Entry>,
    chosen: Range<usize>,
    language: Language,
}

impl Batch {
    /// With `game`, only that one is reviewed, counting from 1 through all the files.
    pub fn read(
        paths: &[PathBuf],
        game: Option<usize>,
        encoding: Option<InputEncoding>,
        language: Language,
    ) -> Result<Self> {
        let mut files = Vec::new();
        for path in paths {
            let found = if path.is_dir() { records_in(path)? } else { vec![path.clone()] };
            ensure!(!found.is_empty(), say!(language, "review-empty-folder", path = name(path)));
            files.extend(found);
        }
        let (mut games, mut unread) = (Vec::new(), Vec::new());
        for (file, path) in files.iter().enumerate() {
            match read_records(path, encoding) {
                Ok(records) => {
                    games.extend((1..).zip(records).map(|(number, record)| Entry {
                        file,
                        number,
                        record,
                    }));
                }
                Err(error) if files.len() > 1 => unread.push(error),
                Err(error) => return Err(error),
            }
            let is_one_of_a_file = game.is_some() && files.len() == 1;
            ensure!(
                games.len() <= MAX_GAMES || is_one_of_a_file,
                say!(language, "review-too-many-games", path = name(path), limit = MAX_GAMES)
            );
        }
        if games.is_empty() {
            return Err(unread.swap_remove(0));
        }
        let chosen = game.map_or(0..games.len(), |number| number - 1..number);
        let (wanted, last) = (chosen.end, games.len());
        ensure!(
            wanted <= last,
            say!(language, "review-no-such-game", wanted = wanted, last = last)
        );
        if let Some(long) =
            games[chosen.clone()].iter().find(|game| game.record.main.moves.len() > MAX_MOVES)
        {
            let path = name(&files[long.file]);
            bail!(say!(
                language,
                "review-too-long",
                path = path,
                game = long.number,
                limit = MAX_MOVES
            ));
        }
        Ok(Self { files, unread, games, chosen, language })
    }

    /// How many positions each game to be reviewed has.
    pub fn lengths(&self) -> impl Iterator<Item = usize> {
        self.games[self.chosen.clone()].iter().map(|game| game.record.main.moves.len() + 1)
    }

    /// A misspelt name would otherwise give no problems, after all the work.
    pub fn check_player(&self, player: &str) -> Result<()> {
        let plays =
            |game: &Entry| Color::ALL.iter().any(|&color| is_player(player, &game.record, color));
        ensure!(
            self.games[self.chosen.clone()].iter().any(plays),
            say!(self.language, "review-no-such-player", name = one_line(player))
        );
        Ok(())
    }

    /// Each review as soon as it is ready, with a heading if there are several games. `watch`
    /// hears of the work on all of them.
    pub fn reviews<'a>(
        &'a self,
        reviewer: &'a mut Reviewer,
        mut watch: impl FnMut(Progress),
    ) -> impl Iterator<Item = Result<(Option<String>, Review)>> {
        let mut all = Progress { done: 0, total: self.lengths().sum::<usize>() as u64 };
        self.chosen.clone().zip(self.lengths()).map(move |(index, length)| {
            let Entry { file, number, record } = &self.games[index];
            let (path, before) = (&self.files[*file], all);
            let review = reviewer.review(record, |Progress { done, total }| {
                all = Progress {
                    done: before.done + done,
                    total: before.total + total - length as u64,
                };
                watch(all);
                ControlFlow::Continue(())
            })?;
            let id = if self.files.len() > 1 { "review-game-of-file" } else { "review-game" };
            let heading = say!(
                self.language,
                id,
                game = index + 1,
                all = self.games.len(),
                path = name(path)
            );
            let heading = (self.games.len() > 1 || self.files.len() > 1).then_some(heading);
            Ok((heading, Review { source: Some((path.clone(), *number)), ..review }))
        })
    }

    /// All the games, as they were read.
    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.games.iter().map(|game| &game.record)
    }

    /// All the games, with the comments of `reviews` in those that were reviewed.
    pub fn annotated(&self, reviews: &[Review], style: Style) -> Vec<Record> {
        let mut records: Vec<_> = self.records().cloned().collect();
        records.splice(self.chosen.clone(), reviews.iter().map(|review| review.annotated(style)));
        records
    }
}

fn name(path: &Path) -> String {
    one_line(&path.display().to_string())
}

fn read_records(path: &Path, encoding: Option<InputEncoding>) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    RecordFile::open(path, MAX_FILE_BYTES, encoding)?.for_each(|_, record| {
        records.push(record);
        Ok(())
    })?;
    Ok(records)
}

/// In the order of their names, with those of inner folders. Hidden files, such as the `._` twins
/// that macOS makes, are left out, and so are links to folders, which could form a loop.
fn records_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = entries.map_err(|source| CannotRead { path: folder.to_owned(), source })?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_cached_key(std::fs::DirEntry::file_name);
    let mut records = Vec::new();
    for path in entries.iter().map(std::fs::DirEntry::path) {
        let extension = path.extension().unwrap_or_default();
        if path.is_dir() && !path.is_symlink() {
            records.extend(records_in(&path)?);
        } else if path.is_file()
            && EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
        {
            records.push(path);
        }
    }
    Ok(records)
}
