//! Loading the network that the options name, once.

use std::path::PathBuf;

use anyhow::Result;

use super::Event;
use super::files::locate;
use crate::engine::eval::{Model, Network};
use crate::engine::search::Listener;

/// For a network that has no scale of its own, as in YaneuraOu.
const DEFAULT_SCALE: i32 = 16;

#[derive(PartialEq, Eq)]
pub enum NetworkName {
    BuiltIn,
    /// No network at all.
    Material,
    File(PathBuf),
}

impl NetworkName {
    /// Where the network's file is, unless it needs none.
    pub fn file(&self) -> Result<Option<PathBuf>> {
        match self {
            Self::File(name) => locate("network", &[name]).map(Some),
            Self::BuiltIn | Self::Material => Ok(None),
        }
    }
}

/// The last network that was loaded, with the name and the architecture that were asked for.
#[derive(Default)]
pub struct NetworkCache(Option<((NetworkName, String), Network)>);

impl NetworkCache {
    /// `scale` is the user's `FV_SCALE`, if one is set.
    pub fn get(
        &mut self,
        name: NetworkName,
        architecture: &str,
        scale: Option<i32>,
        listener: &Listener,
    ) -> Result<Model> {
        let model = |network| Model::Network { network, scale: scale.unwrap_or(DEFAULT_SCALE) };
        let name = (name, architecture.to_owned());
        if let Some((_, network)) = self.0.as_ref().filter(|(loaded, _)| *loaded == name) {
            return Ok(model(network.clone()));
        }
        self.0 = None;
        let network = match name.0.file()? {
            None if name.0 == NetworkName::Material => return Ok(Model::Material),
            None => Network::built_in(architecture)?,
            Some(path) => {
                let network = Network::load(&path, architecture)?;
                let description = network.description();
                listener(Event::Message(format!("loaded {}: {description}", path.display())));
                if let Some(warning) = network.warning() {
                    listener(Event::Message(format!("warning: {}: {warning}", path.display())));
                }
                network
            }
        };
        self.0 = Some((name, network.clone()));
        Ok(model(network))
    }
}
