//! What the options call a network.

use std::path::PathBuf;

use anyhow::Result;

use crate::engine::files::locate;
use crate::engine::host::Host;

#[derive(PartialEq, Eq)]
pub enum NetworkName {
    BuiltIn,
    /// No network at all.
    Material,
    File(PathBuf),
}

impl NetworkName {
    /// Where the network's file is, unless it needs none.
    pub fn file(&self, host: &dyn Host) -> Result<Option<PathBuf>> {
        match self {
            Self::File(name) => locate(host, "network", &[name]).map(Some),
            Self::BuiltIn | Self::Material => Ok(None),
        }
    }
}
