//! The flags of `hisshi convert`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::target::Target;
use crate::cli::engine_options::EngineOptions;
use crate::cli::inputs::InputOptions;
use crate::cli::outputs::OutputOptions;
use crate::cli::threads::SearchThreads;
use crate::cli::values::within;
use crate::engine::Engine;
use crate::formats::record::Encoding;

#[derive(clap::Args)]
pub struct Arguments {
    /// Games or positions in KIF, KI2, CSA, JKF, USI or SFEN, board diagrams, or training data
    #[arg(required = true, value_name = "FILE")]
    pub(super) files: Vec<PathBuf>,
    /// The format to write [default: that of --output's extension]
    #[arg(long, value_name = "FORMAT", ignore_case = true, required_unless_present = "output")]
    pub(super) to: Option<Target>,
    /// Write this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,
    /// The encoding to write [default: shift_jis for a .kif, .ki2 or .bod file, otherwise utf-8]
    #[arg(long, ignore_case = true)]
    pub(super) encoding: Option<Encoding>,
    #[command(flatten)]
    pub(super) replacing: OutputOptions,
    #[command(flatten)]
    pub(super) input: InputOptions,
    #[command(flatten, next_help_heading = "Training data")]
    pub(super) data: DataOptions,
}

#[derive(clap::Args)]
pub struct DataOptions {
    /// Put the positions in a random order
    #[arg(long)]
    pub(super) shuffle: bool,
    /// The same seed gives the same order
    #[arg(long, value_name = "N", default_value_t = 0, requires = "shuffle")]
    pub(super) seed: u64,
    /// Keep only the first of equal positions
    #[arg(long)]
    pub(super) unique: bool,
    /// Leave out the positions before this move number
    #[arg(long, value_name = "N")]
    pub(super) min_ply: Option<u32>,
    /// Leave out the positions after this move number
    #[arg(long, value_name = "N")]
    pub(super) max_ply: Option<u32>,
    /// Leave out the positions whose score is nearer to 0 than this
    #[arg(long, value_name = "N")]
    pub(super) min_score: Option<u16>,
    /// Leave out the positions whose score is farther from 0 than this
    #[arg(long, value_name = "N")]
    pub(super) max_score: Option<u16>,
    /// Score each position again by a search of so many nodes, or with 0 by the evaluation alone
    #[arg(long, value_name = "NODES")]
    pub(super) rescore: Option<u64>,
    #[command(flatten)]
    pub(super) options: EngineOptions,
    #[command(flatten)]
    pub(super) threads: SearchThreads,
    /// The memory of --shuffle and --unique; the rest waits on disk, beside the output
    #[arg(long, value_name = "MB", default_value_t = 1024, value_parser = within(1..=1_u32 << 24))]
    pub(super) memory: u32,
}

impl DataOptions {
    pub fn changes_anything(&self) -> bool {
        let filters =
            self.min_ply.or(self.max_ply).is_some() || self.min_score.or(self.max_score).is_some();
        filters || self.shuffle || self.unique || self.rescore.is_some()
    }

    pub fn engines(&self) -> Result<Vec<Engine>> {
        if self.rescore.is_some() {
            return self.options.for_short_searches(self.threads.count());
        }
        ensure!(self.options.pairs.is_empty(), "--option needs --rescore");
        Ok((0..self.threads.count()).map(|_| Engine::new(drop)).collect())
    }
}
