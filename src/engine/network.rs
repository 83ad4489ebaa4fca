//! Loading the network that the options name, once.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::Event;
use super::files::locate;
use crate::engine::eval::Network;
use crate::engine::search::Listener;

#[derive(PartialEq, Eq)]
pub enum NetworkName {
    BuiltIn,
    /// No network at all.
    Material,
    File(PathBuf),
}

/// The last network that was loaded, with the name that it was asked for by.
#[derive(Default)]
pub struct NetworkCache(Option<(NetworkName, Arc<Network>)>);

impl NetworkCache {
    pub fn get(&mut self, name: NetworkName, listener: &Listener) -> Result<Option<Arc<Network>>> {
        if let Some((_, network)) = self.0.as_ref().filter(|(loaded, _)| *loaded == name) {
            return Ok(Some(network.clone()));
        }
        self.0 = None;
        let network = Arc::new(match &name {
            NetworkName::Material => return Ok(None),
            NetworkName::BuiltIn => Network::built_in()?,
            NetworkName::File(name) => {
                let path = locate("network", &[name])?;
                let network = Network::load(&path)?;
                let description = network.description();
                listener(Event::Message(format!("loaded {}: {description}", path.display())));
                network
            }
        });
        self.0 = Some((name, network.clone()));
        Ok(Some(network))
    }
}
