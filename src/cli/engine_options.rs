//! The `--option` flag of the commands that run our own engine.

use anyhow::{Context, Result};

use super::values::pair;
use crate::engine::Engine;

#[derive(clap::Args)]
pub struct EngineOptions {
    /// An option of the engine, as in USI; may be repeated
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = pair)]
    pub pairs: Vec<(String, String)>,
}

impl EngineOptions {
    /// An engine with these options, whose events nobody hears.
    pub fn engine(&self) -> Result<Engine> {
        self.engine_with(&[])
    }

    /// Short searches fill little, and a small table is quick to clear and stays in the cache.
    pub fn for_short_searches(&self, count: usize) -> Result<Vec<Engine>> {
        let new_engine = |_| {
            let mut engine = self.engine_with(&[("USI_Hash", "2")])?;
            // A bad option should be heard of before a file is made.
            engine.load()?;
            Ok(engine)
        };
        (0..count).map(new_engine).collect()
    }

    /// The same, with other `defaults` than the engine's own.
    pub fn engine_with(&self, defaults: &[(&str, &str)]) -> Result<Engine> {
        let mut engine = Engine::new(drop);
        defaults.iter().try_for_each(|(name, value)| engine.set_option(name, value))?;
        for (name, value) in &self.pairs {
            engine.set_option(name, value).context("--option")?;
        }
        Ok(engine)
    }
}
