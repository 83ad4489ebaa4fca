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

/// The last network that was loaded, with the name and the architecture that were asked for.
#[derive(Default)]
pub struct NetworkCache(Option<((NetworkName, String), Arc<Network>)>);

impl NetworkCache {
    pub fn get(
        &mut self,
        name: NetworkName,
        architecture: &str,
        listener: &Listener,
    ) -> Result<Option<Arc<Network>>> {
        let name = (name, architecture.to_owned());
        if let Some((_, network)) = self.0.as_ref().filter(|(loaded, _)| *loaded == name) {
            return Ok(Some(network.clone()));
        }
        self.0 = None;
        let network = Arc::new(match &name.0 {
            NetworkName::Material => return Ok(None),
            NetworkName::BuiltIn => Network::built_in(architecture)?,
            NetworkName::File(name) => {
                let path = locate("network", &[name])?;
                let network = Network::load(&path, architecture)?;
                let description = network.description();
                listener(Event::Message(format!("loaded {}: {description}", path.display())));
                if let Some(warning) = &network.warning {
                    listener(Event::Message(format!("warning: {}: {warning}", path.display())));
                }
                network
            }
        });
        self.0 = Some((name, network.clone()));
        Ok(Some(network))
    }
}
