//! Reading training data of any format and any size, a run of positions at a time.

use std::fs::File;
use std::io::{BufRead, BufReader, Chain, Cursor, Read};
use std::path::Path;

use super::any_format::DataError;
use super::entry::{DataFormat, Entry, Labelled};
use super::game_file::{GameReader, MAGIC, PlayedGame};
use super::hcpe3;

/// In the formats that do not mark games, so many positions in a row stand for one.
const ENTRIES_PER_RUN: usize = 512;
/// As much as shows the format.
const HEAD_BYTES: usize = 4096;

impl DataFormat {
    /// The format of a file that starts with `head`: the one in which most of that can be read, as only
    /// ours has a header. The extension of `path` breaks a tie, and is all that an empty file has.
    pub fn detect(path: &Path, head: &[u8]) -> Option<Self> {
        if head.starts_with(MAGIC) {
            return Some(Self::Games);
        }
        let head = &head[..head.len().min(HEAD_BYTES)];
        let named = Self::of_path(path);
        let fits = [Self::Hcpe3, Self::Hcpe, Self::Psv]
            .map(|format| (format.sound_bytes(head), Some(format) == named, format));
        let (bytes, _, best) =
            fits.into_iter().max_by_key(|&(bytes, is_named, _)| (bytes, is_named))?;
        (bytes > 0 || head.is_empty() && named.is_some()).then_some(best)
    }

    fn sound_bytes(self, mut head: &[u8]) -> u64 {
        let Some(size) = self.entry_bytes() else {
            let mut offset = 0;
            while hcpe3::read_game(&mut head, &mut offset).is_ok() {}
            return offset;
        };
        let sound = head.chunks(size).take_while(|bytes| Entry::unpack(self, bytes).is_ok());
        (sound.count() * size) as u64
    }
}

/// Positions that belong together: a game, or neighbours in a file that does not mark games. They are
/// checked when they are asked for, which another thread may do.
#[derive(Clone, Debug)]
pub struct Run(Content);

#[derive(Clone, Debug)]
enum Content {
    Game(Box<PlayedGame>),
    Entries { format: DataFormat, offset: u64, bytes: Vec<u8> },
}

impl From<PlayedGame> for Run {
    fn from(game: PlayedGame) -> Self {
        Self(Content::Game(Box::new(game)))
    }
}

impl Run {
    /// Whether each position follows from the last.
    pub fn is_game(&self) -> bool {
        matches!(self.0, Content::Game(_))
    }

    /// The [id](PlayedGame::id) of one of our games, or else 0 and the offset in the file.
    pub fn id(&self) -> [u64; 2] {
        match self.0 {
            Content::Game(ref game) => game.id,
            Content::Entries { offset, .. } => [0, offset],
        }
    }

    /// Every position, as it is stored.
    pub fn entries(&self) -> Result<Vec<Entry>, DataError> {
        match self.0 {
            Content::Game(ref game) => Ok(game.positions()?.into_iter().map(Entry::from).collect()),
            Content::Entries { format, offset, .. } => {
                let mut entries = Vec::with_capacity(ENTRIES_PER_RUN);
                for (index, bytes) in self.stored_as(format).enumerate() {
                    let offset = offset + (index * bytes.len()) as u64;
                    let bad = |cause| DataError::Bad { format, offset, cause: format!("{cause}") };
                    entries.push(Entry::unpack(format, bytes).map_err(bad)?);
                }
                Ok(entries)
            }
        }
    }

    /// The positions that have a move, with their scores in centipawns.
    pub fn positions(&self) -> Result<Vec<Labelled>, DataError> {
        match self.0 {
            Content::Game(ref game) => Ok(game.positions()?),
            Content::Entries { format, .. } => {
                Ok(self.entries()?.iter().filter_map(|entry| entry.labelled(format)).collect())
            }
        }
    }

    /// The bytes of each entry, or nothing if they are not in this format.
    pub(crate) fn stored_as(&self, wanted: DataFormat) -> impl Iterator<Item = &[u8]> {
        let bytes = match &self.0 {
            Content::Entries { format, bytes, .. } if *format == wanted => &bytes[..],
            _ => &[],
        };
        bytes.chunks(wanted.entry_bytes().unwrap_or(1))
    }
}

/// What was read to tell the format, and the rest.
type Input<R> = BufReader<Chain<Cursor<Vec<u8>>, R>>;

#[derive(Debug)]
enum Source<R> {
    Games(GameReader<Input<R>>),
    Headless { input: Input<R>, offset: u64 },
}

/// A file of training data in any [format](DataFormat).
///
/// ```
/// use hisshi::board::Position;
/// use hisshi::formats::training::{DataFormat, DataReader, Entry};
///
/// let entry = Entry { position: Position::start(), mv: "7g7f".parse().ok(), score: 50, result: 1 };
/// let file = entry.pack(DataFormat::Hcpe).expect("both kings are there").repeat(3);
///
/// let mut reader = DataReader::new(&file[..], "data".as_ref())?;
/// assert_eq!(reader.format(), DataFormat::Hcpe);
/// while let Some(run) = reader.read()? {
///     assert_eq!(run.entries()?, [entry; 3]);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct DataReader<R = File> {
    format: DataFormat,
    source: Source<R>,
}

impl DataReader {
    /// Opens a file. One whose size shows that it is cut short is refused at once.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, DataError> {
        let file = File::open(&path)?;
        let size = file.metadata()?.len();
        let reader = Self::new(file, path.as_ref())?;
        match reader.format.entry_bytes().map_or(0, |bytes| size % bytes as u64) {
            0 => Ok(reader),
            rest => Err(DataError::Cut { format: reader.format, offset: size - rest }),
        }
    }
}

impl<R: Read> DataReader<R> {
    /// Reads any input. If its content shows no format, the extension of `name` must.
    pub fn new(mut input: R, name: &Path) -> Result<Self, DataError> {
        let mut head = Vec::new();
        (&mut input).take(HEAD_BYTES as u64).read_to_end(&mut head)?;
        let format = DataFormat::detect(name, &head)
            .or_else(|| DataFormat::of_path(name))
            .or(head.is_empty().then_some(DataFormat::Psv))
            .ok_or(DataError::UnknownFormat)?;
        let input = BufReader::with_capacity(1 << 16, Cursor::new(head).chain(input));
        let source = match format {
            DataFormat::Games => Source::Games(GameReader::new(input)?),
            _ => Source::Headless { input, offset: 0 },
        };
        Ok(Self { format, source })
    }

    /// What it turned out to be.
    pub fn format(&self) -> DataFormat {
        self.format
    }

    /// The end of the last run.
    pub fn offset(&self) -> u64 {
        match self.source {
            Source::Games(ref games) => games.offset,
            Source::Headless { offset, .. } => offset,
        }
    }

    /// The next run, or `None` after the last.
    pub fn read(&mut self) -> Result<Option<Run>, DataError> {
        let (format, start) = (self.format, self.offset());
        let (input, offset) = match &mut self.source {
            Source::Games(games) => return Ok(games.read()?.map(Run::from)),
            Source::Headless { input, offset } => (input, offset),
        };
        if input.fill_buf()?.is_empty() {
            return Ok(None);
        }
        let Some(size) = format.entry_bytes() else {
            return Ok(Some(hcpe3::read_game(input, offset)?.into()));
        };
        let mut bytes = Vec::with_capacity(ENTRIES_PER_RUN * size);
        input.take((ENTRIES_PER_RUN * size) as u64).read_to_end(&mut bytes)?;
        *offset += (bytes.len() / size * size) as u64;
        if !bytes.len().is_multiple_of(size) {
            return Err(DataError::Cut { format, offset: *offset });
        }
        Ok(Some(Run(Content::Entries { format, offset: start, bytes })))
    }
}
