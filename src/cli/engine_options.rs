//! The `--option` flag of the commands that run our own engine.

use anyhow::{Context, Result};

use crate::engine::Engine;

#[derive(clap::Args)]
pub struct EngineOptions {
    /// Set a USI option; may be repeated
    #[arg(long = "option", value_name = "NAME=VALUE")]
    options: Vec<String>,
}

impl EngineOptions {
    pub fn apply(&self, engine: &mut Engine) -> Result<()> {
        for option in &self.options {
            let pair = option.split_once('=');
            let (name, value) = pair.with_context(|| format!("--option {option:?} has no `=`"))?;
            engine.set_option(name, value).context("--option")?;
        }
        Ok(())
    }
}
