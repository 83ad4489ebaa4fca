//! Reading training files a buffer at a time, so that they may be larger than memory.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use arrayvec::ArrayVec;
use fastrand::Rng;
use rayon::prelude::*;

use super::game_file::{self, GameReader, Labelled, PlayedGame};
use super::packed::{self, RECORD_BYTES};
use super::sample::Sample;
use super::target::Blend;
use crate::util::memory::prefetch;

/// One run in this many is held out.
const HELD_OUT_EVERY: u64 = 50;
const MAX_HELD_OUT: usize = 200_000;
/// PackedSfenValue does not mark games, so this many records in a row stand for one.
const RECORDS_PER_RUN: usize = 512;
/// This many runs are decoded together, on all threads.
const RUNS_PER_ROUND: usize = 256;

/// Positions that are held out together or not at all, as neighbours give each other away.
enum Run {
    Game(Box<PlayedGame>),
    Records { offset: u64, bytes: Vec<u8> },
}

impl Run {
    fn key(&self) -> u64 {
        let key = match self {
            Self::Game(game) => game.id[0].rotate_left(32) ^ game.id[1],
            Self::Records { offset, .. } => *offset,
        };
        Rng::with_seed(key).u64(..)
    }

    fn positions(&self) -> Result<Vec<Labelled>> {
        match self {
            Self::Game(game) => game.positions(),
            Self::Records { offset, bytes } => {
                let unpack = |(record, at)| {
                    let place = || {
                        format!(
                            "it is not a Hisshi game file, and the PackedSfenValue at byte {at} is bad"
                        )
                    };
                    packed::unpack(record).with_context(place).transpose()
                };
                bytes
                    .as_chunks()
                    .0
                    .iter()
                    .zip((*offset..).step_by(RECORD_BYTES))
                    .filter_map(unpack)
                    .collect()
            }
        }
    }
}

enum Source {
    Games(GameReader),
    Packed { input: BufReader<File>, offset: u64 },
}

impl Source {
    fn open(path: &Path) -> Result<Self> {
        let mut input = BufReader::new(File::open(path)?);
        if input.fill_buf()?.starts_with(game_file::MAGIC) {
            return GameReader::open(path).map(Self::Games);
        }
        let size = input.get_ref().metadata()?.len();
        ensure!(
            size.is_multiple_of(RECORD_BYTES as u64),
            "it is not a Hisshi game file, and its {size} bytes are not PackedSfenValue records of {RECORD_BYTES}"
        );
        Ok(Self::Packed { input, offset: 0 })
    }

    fn offset(&self) -> u64 {
        match self {
            Self::Games(games) => games.offset,
            Self::Packed { offset, .. } => *offset,
        }
    }

    fn read(&mut self) -> Result<Option<Run>> {
        match self {
            Self::Games(games) => Ok(games.read()?.map(|game| Run::Game(Box::new(game)))),
            Self::Packed { input, offset } => {
                let (start, mut bytes) = (*offset, Vec::new());
                *offset += input
                    .take((RECORDS_PER_RUN * RECORD_BYTES) as u64)
                    .read_to_end(&mut bytes)? as u64;
                Ok((!bytes.is_empty()).then_some(Run::Records { offset: start, bytes }))
            }
        }
    }
}

pub struct Dataset {
    files: Vec<PathBuf>,
    bytes: u64,
    blend: Blend,
    buffer_size: usize,
    /// The training and the held-out samples, if one buffer holds them all.
    whole: Option<(Vec<Sample>, Vec<Sample>)>,
}

fn unreadable(path: &Path) -> String {
    format!("cannot read {}", path.display())
}

impl Dataset {
    /// `buffer_size` positions are shuffled together.
    pub fn new(files: Vec<PathBuf>, blend: Blend, buffer_size: usize) -> Result<Self> {
        let size = |path: &PathBuf| {
            let check = || Source::open(path).and_then(|_| Ok(path.metadata()?.len()));
            check().with_context(|| unreadable(path))
        };
        let bytes = files.iter().map(size).sum::<Result<_>>()?;
        Ok(Self { files, bytes, blend, buffer_size, whole: None })
    }

    /// Gives `learn` every training sample once, in shuffled buffers, each with the share of the
    /// data that has been read by its end. Returns the held-out samples, the same every time.
    pub fn pass(
        &mut self,
        random: &mut Rng,
        mut learn: impl FnMut(&[Sample], f32),
    ) -> Result<Vec<Sample>> {
        if let Some((buffer, held_out)) = &mut self.whole {
            buffer.par_iter_mut().for_each(Sample::mirror);
            shuffle(buffer, random);
            learn(buffer, 1.0);
            return Ok(held_out.clone());
        }
        let open = |path| Ok((path, Source::open(path).with_context(|| unreadable(path))?));
        let mut sources =
            self.files.iter().map(PathBuf::as_path).map(open).collect::<Result<Vec<_>>>()?;
        let (mut buffer, mut held_out, mut bytes_read) = (Vec::new(), Vec::new(), 0);
        // The files take turns, so that a buffer mixes them.
        let (mut turn, mut is_first_buffer) = (0, true);
        while !sources.is_empty() {
            turn %= sources.len();
            let (path, source) = &mut sources[turn];
            let before = source.offset();
            let runs = std::iter::from_fn(|| source.read().transpose()).take(RUNS_PER_ROUND);
            let runs: Vec<_> = runs.collect::<Result<_>>().with_context(|| unreadable(path))?;
            bytes_read += source.offset() - before;
            let salt = random.u64(..);
            let decoded: Result<Vec<_>> =
                runs.par_iter().map(|run| self.samples(run, salt)).collect();
            for (is_held_out, samples) in decoded.with_context(|| unreadable(path))? {
                if !is_held_out {
                    buffer.extend(samples);
                } else if held_out.len() < MAX_HELD_OUT {
                    held_out.extend(samples);
                }
            }
            if runs.len() < RUNS_PER_ROUND {
                sources.remove(turn);
            } else {
                turn += 1;
            }
            if buffer.len() >= self.buffer_size || sources.is_empty() {
                shuffle(&mut buffer, random);
                learn(&buffer, (bytes_read as f32 / self.bytes.max(1) as f32).min(1.0));
                if std::mem::take(&mut is_first_buffer) && sources.is_empty() {
                    self.whole = Some((std::mem::take(&mut buffer), held_out.clone()));
                }
                buffer.clear();
            }
        }
        Ok(held_out)
    }

    /// Whether `run` is held out, and its samples.
    fn samples(&self, run: &Run, salt: u64) -> Result<(bool, Vec<Sample>)> {
        let is_held_out = run.key().is_multiple_of(HELD_OUT_EVERY);
        let mut random = Rng::with_seed(run.key() ^ salt);
        let sample = |(labelled, target): (&Labelled, Option<f32>)| {
            let mut sample = Sample::new(&labelled.position, labelled.mv, target?)?;
            if !is_held_out && random.bool() {
                sample.mirror();
            }
            Some(sample)
        };
        let positions = run.positions()?;
        let targets = self.blend.targets(&positions, matches!(run, Run::Game(_)));
        Ok((is_held_out, positions.iter().zip(targets).filter_map(sample).collect()))
    }
}

/// Fisher and Yates's shuffle, with each swap drawn and fetched from memory well before it is made.
fn shuffle(samples: &mut [Sample], random: &mut Rng) {
    const AHEAD: usize = 32;
    for start in (0..samples.len()).step_by(AHEAD) {
        let places = start..samples.len().min(start + AHEAD);
        let swaps: ArrayVec<_, AHEAD> = places.map(|at| (at, random.usize(..=at))).collect();
        for &(_, other) in &swaps {
            prefetch(&samples[other]);
            prefetch(&samples[other].threats);
            prefetch(&samples[other].target);
        }
        swaps.into_iter().for_each(|(at, other)| samples.swap(at, other));
    }
}
