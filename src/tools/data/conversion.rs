//! The pass through the inputs: each position is read, perhaps scored again, filtered and written.

use std::io::{BufWriter, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::games::{FOREIGN, GameJoiner};
use super::records::game_of;
use super::rows::{Order, Row, RowWriter};
use crate::board::{Game, Position};
use crate::engine::{Engine, Limits};
use crate::formats::record::{InputEncoding, RecordFile, is_record};
use crate::formats::training::{DataFormat, DataReader, Entry, Run, WON, rescale, stored_score};
use crate::util::text::head;
use crate::util::workers::share_out_watched;

/// So many runs for each thread are read before the threads start on them.
const RUNS_PER_THREAD: usize = 64;

/// Whether `path` is read as training data, and not as game records. A pipe cannot be looked into.
pub fn is_training_data(path: &Path) -> bool {
    let head = if path.is_file() { head(path).unwrap_or_default() } else { Vec::new() };
    DataFormat::detect(path, &head).is_some()
        || DataFormat::of_path(path).is_some() && !is_record(&head)
}

#[derive(Clone, Default)]
pub struct Filter {
    pub plies: Option<RangeInclusive<u32>>,
    /// Of the score that is written, without its sign.
    pub scores: Option<RangeInclusive<u16>>,
}

impl Filter {
    fn keeps_ply(&self, entry: &Entry) -> bool {
        self.plies.as_ref().is_none_or(|plies| plies.contains(&entry.position.move_number()))
    }

    fn keeps_score(&self, entry: &Entry) -> bool {
        self.scores.as_ref().is_none_or(|scores| scores.contains(&entry.score.unsigned_abs()))
    }
}

/// Which share of a stage is done.
#[derive(Clone, Copy)]
pub enum Progress {
    Reading(f64),
    Ordering(f64),
}

/// Counts of positions, but for `unfinished`.
#[derive(Default)]
pub struct Summary {
    pub written: u64,
    pub filtered: u64,
    pub duplicates: u64,
    /// With no king, in a packed format, or with no legal move, in a game.
    pub unfit: u64,
    /// Read from records that give no score.
    pub unscored: u64,
    /// The games of records that give no result.
    pub unfinished: u64,
    /// The `.games` files that end within a game, and where that starts.
    pub cut: Vec<(PathBuf, u64)>,
}

pub struct Conversion<'a> {
    pub inputs: &'a [PathBuf],
    pub encoding: Option<InputEncoding>,
    pub to: DataFormat,
    pub filter: Filter,
    /// The nodes of the search that scores each position again, or 0 for the evaluation alone.
    pub rescore: Option<u64>,
    pub order: Order<'a>,
}

enum Sink<'a, W> {
    Rows(RowWriter<'a, W>),
    Games(Box<GameJoiner<W>>),
}

/// What became of one run. Only one of the lists is used.
#[derive(Default)]
struct Converted {
    rows: Vec<Row>,
    entries: Vec<Entry>,
    filtered: u64,
    unfit: u64,
}

impl Conversion<'_> {
    /// There is a thread for each of `engines`, which only rescoring loads.
    pub fn run(
        &self,
        engines: &mut [Engine],
        output: impl Write,
        progress: &dyn Fn(Progress),
    ) -> Result<Summary> {
        let mut output = BufWriter::with_capacity(1 << 16, output);
        let sink = match self.to.entry_bytes() {
            Some(size) => Sink::Rows(RowWriter::new(&mut output, size, self.order)),
            None => Sink::Games(Box::new(GameJoiner::new(&mut output)?)),
        };
        let size = |path: &PathBuf| path.metadata().map_or(0, |metadata| metadata.len());
        let total = self.inputs.iter().map(size).sum::<u64>().max(1);
        let progress_in_bytes =
            |bytes: u64| progress(Progress::Reading(bytes as f64 / total as f64));
        let (batch, summary, progress_in_bytes) =
            (Vec::new(), Summary::default(), &progress_in_bytes);
        let mut pass = Pass {
            conversion: self,
            engines,
            sink,
            batch,
            summary,
            progress_in_bytes,
            bytes: 0,
            games: 0,
        };
        let mut before = 0;
        for path in self.inputs {
            match is_training_data(path) {
                true => pass.read_data(path, before, size(path))?,
                false => pass.read_records(path, before, size(path))?,
            }
            before += size(path);
        }
        pass.flush(before)?;
        let Pass { sink, mut summary, .. } = pass;
        match sink {
            Sink::Rows(rows) => {
                summary.duplicates = rows.finish(|share| progress(Progress::Ordering(share)))?;
                summary.written -= summary.duplicates;
            }
            Sink::Games(mut games) => games.close()?,
        }
        output.flush()?;
        Ok(summary)
    }

    fn convert(&self, engine: &mut Engine, Job { run, from, path }: &Job) -> Result<Converted> {
        // HCPE has the scale of whichever engine made it, so other tools copy its scores too.
        let is_copied = *from != DataFormat::Games && self.to != DataFormat::Games;
        let mut stored = run.stored_as(self.to).filter(|_| self.rescore.is_none());
        let mut converted = Converted::default();
        // With this, the scores do not depend on which thread had which run.
        engine.new_game();
        for mut entry in run.entries().with_context(|| unreadable(path))? {
            let stored = stored.next();
            if !self.filter.keeps_ply(&entry) {
                converted.filtered += 1;
                continue;
            }
            entry.score = match self.rescore {
                Some(nodes) => rescale(score(engine, entry.position, nodes)?, 100, self.to.pawn()),
                None if is_copied => entry.score,
                None => rescale(entry.score, from.pawn(), self.to.pawn()),
            };
            let row = |bytes: &[u8]| Row::new(entry.position.key(), bytes);
            if !self.filter.keeps_score(&entry) {
                converted.filtered += 1;
            } else if self.to == DataFormat::Games {
                converted.entries.push(entry);
            // The stored bytes also keep what some programs put in the padding.
            } else if let Some(row) = stored.map(row).or_else(|| Some(row(&entry.pack(self.to)?))) {
                converted.rows.push(row);
            } else {
                converted.unfit += 1;
            }
        }
        Ok(converted)
    }
}

fn score(engine: &mut Engine, position: Position, nodes: u64) -> Result<i16> {
    if nodes == 0 {
        return Ok(stored_score(engine.evaluate(&position)?));
    }
    Ok(match engine.analyse(&Game::new(position), Limits::of_nodes(nodes))?.first() {
        Some(line) => stored_score(line.score.centipawns()),
        None if position.has_legal_move() => WON,
        None => -WON,
    })
}

fn unreadable(path: &Path) -> String {
    format!("cannot read {}", path.display())
}

struct Job<'a> {
    run: Run,
    /// Game records count as [`DataFormat::Games`].
    from: DataFormat,
    path: &'a Path,
}

struct Pass<'a, W> {
    conversion: &'a Conversion<'a>,
    engines: &'a mut [Engine],
    sink: Sink<'a, W>,
    batch: Vec<Job<'a>>,
    summary: Summary,
    progress_in_bytes: &'a dyn Fn(u64),
    /// Of all the inputs, up to the batch.
    bytes: u64,
    /// How many have been read from records.
    games: u64,
}

impl<'a, W: Write> Pass<'a, W> {
    /// The file has `size` bytes, and `before` come before it.
    fn read_data(&mut self, path: &'a Path, before: u64, size: u64) -> Result<()> {
        let mut reader = DataReader::open(path).with_context(|| unreadable(path))?;
        let from = reader.format();
        ensure!(
            from != DataFormat::Hcpe || self.conversion.filter.plies.is_none(),
            "{} is HCPE, which has no plies to filter by",
            path.display()
        );
        while let Some(run) = reader.read().with_context(|| unreadable(path))? {
            self.push(Job { run, from, path }, before + reader.offset())?;
        }
        if reader.offset() < size {
            self.summary.cut.push((path.to_owned(), reader.offset()));
        }
        Ok(())
    }

    fn read_records(&mut self, path: &'a Path, before: u64, size: u64) -> Result<()> {
        let file = RecordFile::read(path, self.conversion.encoding)?;
        let lines = file.lines() as u64;
        for read in file.unbroken_records() {
            let (line, record) = read?;
            let (game, unscored) = game_of(&record, [FOREIGN, self.games]);
            self.games += 1;
            self.summary.unscored += if self.conversion.rescore.is_some() { 0 } else { unscored };
            self.summary.unfinished += u64::from(game.winner.is_none() && !record.is_finished());
            let job = Job { run: game.into(), from: DataFormat::Games, path };
            self.push(job, before + size * line as u64 / lines)?;
        }
        Ok(())
    }

    /// `bytes` of all the inputs have been read with `job`.
    fn push(&mut self, job: Job<'a>, bytes: u64) -> Result<()> {
        self.batch.push(job);
        if self.batch.len() < RUNS_PER_THREAD * self.engines.len() {
            Ok(())
        } else {
            self.flush(bytes)
        }
    }

    fn flush(&mut self, bytes: u64) -> Result<()> {
        let (conversion, batch, mut done) = (self.conversion, std::mem::take(&mut self.batch), 0);
        let start = std::mem::replace(&mut self.bytes, bytes);
        let after_job = || {
            done += 1;
            (self.progress_in_bytes)(
                start + bytes.saturating_sub(start) * done / batch.len() as u64,
            );
            Ok(())
        };
        // A fault is kept as a result, so that the first in the file is the one that is named.
        let convert = |engine: &mut Engine, job: &Job| Ok(conversion.convert(engine, job));
        for (job, converted) in
            batch.iter().zip(share_out_watched(self.engines, &batch, convert, after_job)?)
        {
            let Converted { rows, entries, filtered, mut unfit } = converted?;
            match &mut self.sink {
                Sink::Rows(writer) => {
                    self.summary.written += rows.len() as u64;
                    rows.into_iter().try_for_each(|row| writer.push(row))?;
                }
                Sink::Games(joiner) => {
                    for entry in &entries {
                        match joiner.push(entry, job.run.is_game().then(|| job.run.id()))? {
                            true => self.summary.written += 1,
                            false => unfit += 1,
                        }
                    }
                }
            }
            self.summary.filtered += filtered;
            self.summary.unfit += unfit;
        }
        Ok(())
    }
}
