//! Reading training files a buffer at a time, so that they may be larger than memory.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;

use super::loss::Sample;
use super::quiescence::leaf_after;
use super::target::Blend;
use crate::formats::training::{DataReader, Labelled, Run};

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

/// The same positions twice.
#[derive(Default)]
pub struct HeldOut {
    pub targets: Vec<Sample>,
    /// With the game's result as the target.
    pub results: Vec<Sample>,
}

/// After a capture or a check, the sample is the quiet position that the exchange leads to. Material
/// alone finds that, so a file always gives the same samples.
pub fn sample_of(&Labelled { position, mv, .. }: &Labelled, target: f32) -> Option<Sample> {
    if position.piece_on(mv.to()).is_none() && !position.is_in_check() {
        return Some(Sample { position, target });
    }
    let leaf = leaf_after(&position, mv)?;
    let target = if leaf.turn() == position.turn() { target } else { 1.0 - target };
    Some(Sample { position: leaf, target })
}

fn result_of(labelled: &Labelled) -> f32 {
    f32::from(labelled.result + 1) / 2.0
}

/// One pass through all the files.
struct Reader<'a> {
    inputs: Vec<Input<'a>>,
    blend: Blend,
    buffer_size: usize,
    bytes_read: u64,
    held_out: HeldOut,
}

impl Reader<'_> {
    /// Replaces the contents of `buffer`. It is left empty at the end of the data.
    fn fill(&mut self, buffer: &mut Vec<Sample>) -> Result<()> {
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

    fn decode(&mut self, run: &Run, buffer: &mut Vec<Sample>) -> Result<()> {
        let is_held_out = is_held_out(run);
        if is_held_out && self.held_out.targets.len() >= MAX_HELD_OUT {
            return Ok(());
        }
        let positions = run.positions()?;
        let targets = self.blend.targets(&positions, run.is_game());
        for (labelled, target) in positions.iter().zip(targets) {
            match target.and_then(|target| sample_of(labelled, target)) {
                Some(sample) if is_held_out => {
                    self.held_out.results.extend(sample_of(labelled, result_of(labelled)));
                    self.held_out.targets.push(sample);
                }
                Some(sample) => buffer.push(sample),
                None => {}
            }
        }
        Ok(())
    }
}

pub struct Dataset {
    files: Vec<(PathBuf, u64)>,
    blend: Blend,
    buffer_size: usize,
    /// One is filled while the other is learned from.
    buffers: [Vec<Sample>; 2],
    /// Stands in for the results of the held-out games.
    pub validation: Option<Vec<Sample>>,
}

fn unreadable(path: &Path) -> String {
    format!("cannot read {}", path.display())
}

impl Dataset {
    /// `buffer_size` positions are shuffled together.
    pub fn new(files: Vec<PathBuf>, blend: Blend, buffer_size: usize) -> Result<Self> {
        let with_size = |path: PathBuf| {
            let check = || DataReader::open(&path).and_then(|_| Ok(path.metadata()?.len()));
            check().with_context(|| unreadable(&path)).map(|bytes| (path, bytes))
        };
        let files = files.into_iter().map(with_size).collect::<Result<_>>()?;
        Ok(Self { files, blend, buffer_size, buffers: Default::default(), validation: None })
    }

    /// Takes the first positions of `path`, with their results, as the validation set.
    pub fn validate_on(&mut self, path: &Path) -> Result<()> {
        let read = || {
            let (mut source, mut samples) = (DataReader::open(path)?, Vec::new());
            while samples.len() < MAX_HELD_OUT
                && let Some(run) = source.read()?
            {
                samples.extend(
                    run.positions()?
                        .iter()
                        .filter_map(|labelled| sample_of(labelled, result_of(labelled))),
                );
            }
            ensure!(!samples.is_empty(), "it has no position");
            Ok(samples)
        };
        self.validation = Some(read().with_context(|| unreadable(path))?);
        Ok(())
    }

    /// Gives `learn` every training sample once, in shuffled buffers, each with the share of the
    /// data that has been read by its end. Returns the held-out samples, the same every time.
    pub fn pass(
        &mut self,
        random: &mut Rng,
        mut learn: impl FnMut(&[&Sample], f32),
    ) -> Result<HeldOut> {
        let mut inputs = Vec::new();
        for &(ref path, bytes) in &self.files {
            let source = DataReader::open(path).with_context(|| unreadable(path))?;
            inputs.push(Input { path, source, bytes });
        }
        let bytes = inputs.iter().map(|input| input.bytes).sum::<u64>().max(1);
        let mut reader = Reader {
            inputs,
            blend: self.blend,
            buffer_size: self.buffer_size,
            bytes_read: 0,
            held_out: HeldOut::default(),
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
