//! Reading training files a buffer at a time, so that they may be larger than memory.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;

use crate::formats::training::{DataFormat, DataReader, Run};

/// One run in this many is held out.
const HELD_OUT_EVERY: u64 = 50;
const MAX_HELD_OUT: usize = 200_000;
/// A pass reads a file of games this many times, each time for a part of every game. The positions
/// of a game share its luck, so the last games would else count for far more than the others.
const SWEEPS: usize = 8;

/// A run is held out whole or not at all, as neighbours give each other away.
fn is_held_out(run: &Run) -> bool {
    let [seed, number] = run.id();
    Rng::with_seed(seed.rotate_left(32) ^ number).u64(..).is_multiple_of(HELD_OUT_EVERY)
}

/// An open file, its size, and which of its sweeps this is.
struct Input<'a> {
    path: &'a Path,
    source: DataReader,
    bytes: u64,
    sweep: usize,
}

impl Input<'_> {
    fn sweeps(&self) -> usize {
        if self.source.format() == DataFormat::Games { SWEEPS } else { 1 }
    }

    /// The share of the pass that is done.
    fn progress(&self) -> f64 {
        let within = self.source.offset() as f64 / self.bytes.max(1) as f64;
        (self.sweep as f64 + within.min(1.0)) / self.sweeps() as f64
    }

    /// The next run, and the positions of it that this sweep takes.
    fn read(&mut self) -> Result<Option<(Run, Stride)>> {
        loop {
            let step = self.sweeps();
            if let Some(run) = self.source.read()? {
                let first = (run.id()[1] as usize).wrapping_add(self.sweep) % step;
                return Ok(Some((run, Stride { first, step })));
            } else if self.sweep + 1 == step {
                return Ok(None);
            }
            (self.source, self.sweep) = (DataReader::open(self.path)?, self.sweep + 1);
        }
    }
}

/// Which of a run's positions are wanted.
#[derive(Clone, Copy)]
pub struct Stride {
    first: usize,
    step: usize,
}

impl Stride {
    const ALL: Self = Self { first: 0, step: 1 };

    pub fn of<I: Iterator>(self, positions: I) -> impl Iterator<Item = I::Item> {
        positions.skip(self.first).step_by(self.step)
    }
}

/// Turns a game, or a stretch of other data, into what a model learns from.
pub trait Sampler: Copy + Send + Sync {
    type Sample: Send + Sync;

    fn add_samples(&self, run: &Run, stride: Stride, samples: &mut Vec<Self::Sample>)
    -> Result<()>;

    /// The one for the finishing epoch.
    fn finishing(self) -> Self {
        self
    }
}

/// One pass through all the files.
struct Reader<'a, S: Sampler> {
    inputs: Vec<Input<'a>>,
    sampler: S,
    buffer_size: usize,
    held_out: Vec<S::Sample>,
}

impl<S: Sampler> Reader<'_, S> {
    /// Replaces the contents of `buffer`. It is left empty at the end of the data.
    fn fill(&mut self, buffer: &mut Vec<S::Sample>) -> Result<()> {
        buffer.clear();
        // The file that is least far along comes next, so that every buffer has the same mix.
        let progress = |input: &Input| (1024.0 * input.progress()) as u32;
        while buffer.len() < self.buffer_size
            && let Some(next) = (0..self.inputs.len()).min_by_key(|&at| progress(&self.inputs[at]))
        {
            let path = self.inputs[next].path;
            match self.inputs[next].read().with_context(|| unreadable(path))? {
                Some(part) => self.decode(part, buffer).with_context(|| unreadable(path))?,
                None => drop(self.inputs.remove(next)),
            }
        }
        Ok(())
    }

    fn decode(&mut self, (run, stride): (Run, Stride), buffer: &mut Vec<S::Sample>) -> Result<()> {
        match is_held_out(&run) {
            true if self.held_out.len() >= MAX_HELD_OUT => Ok(()),
            true => self.sampler.add_samples(&run, stride, &mut self.held_out),
            false => self.sampler.add_samples(&run, stride, buffer),
        }
    }

    fn bytes_left(&self) -> f64 {
        self.inputs.iter().map(|input| input.bytes as f64 * (1.0 - input.progress())).sum()
    }
}

pub struct Dataset<S: Sampler> {
    files: Vec<(PathBuf, u64)>,
    pub has_games: bool,
    sampler: S,
    buffer_size: usize,
    /// One is filled while the other is learned from.
    buffers: [Vec<S::Sample>; 2],
}

fn unreadable(path: &Path) -> String {
    format!("cannot read {}", path.display())
}

/// As many of the first samples of `path` as would be held out.
pub fn first_samples<S: Sampler>(path: &Path, sampler: &S) -> Result<Vec<S::Sample>> {
    let read = || {
        let (mut source, mut samples) = (DataReader::open(path)?, Vec::new());
        while samples.len() < MAX_HELD_OUT
            && let Some(run) = source.read()?
        {
            sampler.add_samples(&run, Stride::ALL, &mut samples)?;
        }
        ensure!(!samples.is_empty(), "it has no position");
        Ok(samples)
    };
    read().with_context(|| unreadable(path))
}

impl<S: Sampler> Dataset<S> {
    /// `buffer_size` positions are shuffled together.
    pub fn new(files: Vec<PathBuf>, sampler: S, buffer_size: usize) -> Result<Self> {
        let mut has_games = false;
        let with_size = |path: PathBuf| {
            let mut check = || {
                has_games |= DataReader::open(&path)?.format() == DataFormat::Games;
                anyhow::Ok(path.metadata()?.len())
            };
            check().with_context(|| unreadable(&path)).map(|bytes| (path, bytes))
        };
        let files = files.into_iter().map(with_size).collect::<Result<_>>()?;
        Ok(Self { files, has_games, sampler, buffer_size, buffers: Default::default() })
    }

    /// Gives `learn` every training sample once, in shuffled buffers, each with the share of the
    /// data that has been read by its end. Returns the held-out samples, the same every time.
    pub fn pass(
        &mut self,
        is_finishing: bool,
        random: &mut Rng,
        mut learn: impl FnMut(&[&S::Sample], f32),
    ) -> Result<Vec<S::Sample>> {
        let mut inputs = Vec::new();
        for &(ref path, bytes) in &self.files {
            let source = DataReader::open(path).with_context(|| unreadable(path))?;
            inputs.push(Input { path, source, bytes, sweep: 0 });
        }
        let bytes = inputs.iter().map(|input| input.bytes).sum::<u64>().max(1);
        let mut reader = Reader {
            inputs,
            sampler: if is_finishing { self.sampler.finishing() } else { self.sampler },
            buffer_size: self.buffer_size,
            held_out: Vec::new(),
        };
        let [current, next] = &mut self.buffers;
        reader.fill(current)?;
        while !current.is_empty() {
            let share = (1.0 - reader.bytes_left() / bytes as f64) as f32;
            std::thread::scope(|scope| {
                let filling = scope.spawn(|| reader.fill(next));
                let mut samples = Vec::from_iter(&*current);
                random.shuffle(&mut samples);
                learn(&samples, share);
                filling.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })?;
            std::mem::swap(current, next);
        }
        Ok(reader.held_out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Clone, Copy)]
    struct Plies;

    impl Sampler for Plies {
        type Sample = ([u64; 2], usize);

        fn add_samples(
            &self,
            run: &Run,
            stride: Stride,
            samples: &mut Vec<Self::Sample>,
        ) -> Result<()> {
            samples.extend(stride.of(0..run.positions()?.len()).map(|ply| (run.id(), ply)));
            Ok(())
        }
    }

    #[test]
    fn a_pass_gives_each_position_once_and_spreads_each_game_over_it() {
        let path = PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/games-v1.bin"));
        let mut all = first_samples(&path, &Plies).unwrap();
        let (mut data, mut given) = (Dataset::new(vec![path], Plies, 1).unwrap(), Vec::<_>::new());
        let mut shares_of_first = Vec::new();
        let held_out = data.pass(false, &mut Rng::with_seed(1), |samples, share| {
            given.extend(samples.iter().copied().copied());
            shares_of_first.extend((samples[0].0 == given[0].0).then_some(share));
        });
        given.extend(held_out.unwrap());
        given.sort_unstable();
        all.sort_unstable();
        assert_eq!(given, all);
        let eighths = Vec::from_iter(shares_of_first.iter().map(|share| (8.0 * share) as usize));
        assert_eq!(eighths, Vec::from_iter(0..SWEEPS));
    }
}
