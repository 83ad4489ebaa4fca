//! The folder of `hisshi learn`. Its files alone tell how far each round has come, so a run that is
//! killed at any point goes on from there.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;

use super::checkpoint::Checkpoint;
use super::run::NETWORK;
use crate::engine::eval::own::Weights;
use crate::tools::arena::Shard;
use crate::util::output::{Kind, OutputFile};

/// A verdict is written only where there is none.
const VERDICT: Kind = Kind { name: "empty", recognises: |_, _| false };

/// How far a round has come.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Selfplay,
    Training,
    Match,
    Over,
}

pub struct Folder {
    path: PathBuf,
    seed: u64,
}

impl Folder {
    /// A new folder starts from the network in `first`.
    pub fn open(path: &Path, first: Option<&Path>, seed: u64) -> Result<Self> {
        let mut folder = Self { path: std::path::absolute(path)?, seed };
        let (start, name) = (folder.network(0), path.display());
        let network = if start.exists() {
            let network = read_network(&start)?;
            let is_same = |given| given == network;
            ensure!(
                first.map(read_network).transpose()?.is_none_or(is_same),
                "{name} was started from another network; leave out --from to go on there"
            );
            network
        } else {
            read_network(first.with_context(|| format!("{name} is new, so it needs --from"))?)?
        };
        fs::create_dir_all(path).with_context(|| format!("cannot make {name}"))?;
        for file in [start, folder.champion()].iter().filter(|file| !file.exists()) {
            OutputFile::claim(file, &NETWORK)?.write(&network)?;
        }
        // A run that starts again from a promoted network then plays new games.
        folder.seed ^= Rng::with_seed(crc32fast::hash(&network).into()).u64(..);
        Ok(folder)
    }

    /// The seed of a round's games and of its training. Round 0 is the validation set.
    pub fn seed(&self, round: u32) -> u64 {
        self.seed.wrapping_add(round.into())
    }

    /// The best network so far.
    pub fn champion(&self) -> PathBuf {
        self.path.join("champion.net")
    }

    pub fn validation(&self) -> PathBuf {
        self.path.join("validation")
    }

    pub fn games(&self, round: u32, shard: Shard) -> PathBuf {
        self.path.join(format!("{round}-{}.games", shard.number()))
    }

    /// The games of every round and shard, and any others that were put here.
    pub fn all_games(&self) -> Result<Vec<PathBuf>> {
        let list = || fs::read_dir(&self.path)?.map(|entry| Ok(entry?.path())).collect();
        let files: std::io::Result<Vec<_>> = list();
        let mut files = files.with_context(|| format!("cannot read {}", self.path.display()))?;
        files.retain(|file| file.extension().is_some_and(|extension| extension == "games"));
        files.sort();
        Ok(files)
    }

    pub fn network(&self, round: u32) -> PathBuf {
        self.path.join(format!("{round}.net"))
    }

    pub fn match_state(&self, round: u32) -> PathBuf {
        self.path.join(format!("{round}.match"))
    }

    fn checkpoint(&self, round: u32) -> PathBuf {
        self.network(round).with_added_extension("checkpoint")
    }

    fn verdict(&self, round: u32) -> PathBuf {
        self.path.join(format!("{round}.txt"))
    }

    pub fn stage(&self, round: u32, epochs: u32) -> Result<Stage> {
        let checkpoint = self.checkpoint(round);
        Ok(if self.verdict(round).exists() {
            Stage::Over
        } else if self.match_state(round).exists() {
            Stage::Match
        } else if !checkpoint.exists() {
            Stage::Selfplay
        } else if Checkpoint::load(&checkpoint)?.epochs_done < epochs {
            Stage::Training
        } else {
            Stage::Match
        })
    }

    /// The verdict is written last, as all before it can be done twice.
    pub fn end(&self, round: u32, is_promoted: bool, verdict: &str) -> Result<()> {
        if is_promoted {
            let network = read_network(&self.network(round))?;
            OutputFile::claim(&self.champion(), &NETWORK)?.write(&network)?;
        }
        // One that stays only takes room.
        let _ = fs::remove_file(self.checkpoint(round));
        OutputFile::claim(&self.verdict(round), &VERDICT)?.write(format!("{verdict}\n").as_bytes())
    }
}

fn read_network(path: &Path) -> Result<Vec<u8>> {
    let read = || Weights::read(fs::File::open(path)?).and_then(|_| Ok(fs::read(path)?));
    read().with_context(|| format!("cannot read {}", path.display()))
}
