//! Reading training files a buffer at a time, so that they may be larger than memory.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;

use crate::formats::training::{DataReader, Run};

/// One run in this many is held out.
const HELD_OUT_EVERY: u64 = 50;
const MAX_HELD_OUT: usize = 200_000;

/// A run is held out whole or not at all, as neighbours give each other away.
fn is_held_out(run: &Run) -> bool {
    let [seed, number] = run.id();
    Rng::with_seed(seed.rotate_left(32) ^ number).u64(..).is_multiple_of(HELD_OUT_EVERY)
}

/// An open file, and its size.
struct Input<'a> {
    path: &'a Path,
    source: DataReader,
    bytes: u64,
}

/// Turns a game, or a stretch of other data, into what a model learns from.
pub trait Sampler: Sync {
    type Sample: Send + Sync;

    fn add_samples(&self, run: &Run, samples: &mut Vec<Self::Sample>) -> Result<()>;
}

/// One pass through all the files.
struct Reader<'a, S: Sampler> {
    inputs: Vec<Input<'a>>,
    sampler: &'a S,
    buffer_size: usize,
    bytes_read: u64,
    held_out: Vec<S::Sample>,
}

impl<S: Sampler> Reader<'_, S> {
    /// Replaces the contents of `buffer`. It is left empty at the end of the data.
    fn fill(&mut self, buffer: &mut Vec<S::Sample>) -> Result<()> {
        buffer.clear();
        // The file that is least far along comes next, so that every buffer has the same mix.
        let progress =
            |input: &Input| input.source.offset().saturating_mul(1024) / input.bytes.max(1);
        while buffer.len() < self.buffer_size
            && let Some(next) = (0..self.inputs.len()).min_by_key(|&at| progress(&self.inputs[at]))
        {
            let Input { path, source, .. } = &mut self.inputs[next];
            let (path, before) = (*path, source.offset());
            let run = source.read().with_context(|| unreadable(path))?;
            self.bytes_read += source.offset() - before;
            match run {
                Some(run) => self.decode(&run, buffer).with_context(|| unreadable(path))?,
                None => drop(self.inputs.remove(next)),
            }
        }
        Ok(())
    }

    fn decode(&mut self, run: &Run, buffer: &mut Vec<S::Sample>) -> Result<()> {
        match is_held_out(run) {
            true if self.held_out.len() >= MAX_HELD_OUT => Ok(()),
            true => self.sampler.add_samples(run, &mut self.held_out),
            false => self.sampler.add_samples(run, buffer),
        }
    }
}

pub struct Dataset<S: Sampler> {
    files: Vec<(PathBuf, u64)>,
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
            sampler.add_samples(&run, &mut samples)?;
        }
        ensure!(!samples.is_empty(), "it has no position");
        Ok(samples)
    };
    read().with_context(|| unreadable(path))
}

impl<S: Sampler> Dataset<S> {
    /// `buffer_size` positions are shuffled together.
    pub fn new(files: Vec<PathBuf>, sampler: S, buffer_size: usize) -> Result<Self> {
        let with_size = |path: PathBuf| {
            let check = || DataReader::open(&path).and_then(|_| Ok(path.metadata()?.len()));
            check().with_context(|| unreadable(&path)).map(|bytes| (path, bytes))
        };
        let files = files.into_iter().map(with_size).collect::<Result<_>>()?;
        Ok(Self { files, sampler, buffer_size, buffers: Default::default() })
    }

    /// Gives `learn` every training sample once, in shuffled buffers, each with the share of the
    /// data that has been read by its end. Returns the held-out samples, the same every time.
    pub fn pass(
        &mut self,
        random: &mut Rng,
        mut learn: impl FnMut(&[&S::Sample], f32),
    ) -> Result<Vec<S::Sample>> {
        let mut inputs = Vec::new();
        for &(ref path, bytes) in &self.files {
            let source = DataReader::open(path).with_context(|| unreadable(path))?;
            inputs.push(Input { path, source, bytes });
        }
        let bytes = inputs.iter().map(|input| input.bytes).sum::<u64>().max(1);
        let mut reader = Reader {
            inputs,
            sampler: &self.sampler,
            buffer_size: self.buffer_size,
            bytes_read: 0,
            held_out: Vec::new(),
        };
        let [current, next] = &mut self.buffers;
        reader.fill(current)?;
        while !current.is_empty() {
            let share = (reader.bytes_read as f32 / bytes as f32).min(1.0);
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
