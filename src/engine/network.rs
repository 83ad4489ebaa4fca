//! Finding the network that the options name, and loading it once.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};

use super::Event;
use crate::eval::Network;
use crate::search::Listener;

/// The last network that was loaded, with the name that it was asked for by.
#[derive(Default)]
pub struct NetworkCache(Option<(PathBuf, Arc<Network>)>);

impl NetworkCache {
    pub fn get(&mut self, name: &Path, listener: &Listener) -> Result<Arc<Network>> {
        if let Some((_, network)) = self.0.as_ref().filter(|(loaded, _)| loaded == name) {
            return Ok(network.clone());
        }
        self.0 = None;
        let path = locate(name)?;
        let network = Arc::new(Network::load(&path)?);
        listener(Event::Message(format!("loaded {}: {}", path.display(), network.description())));
        self.0 = Some((name.to_owned(), network.clone()));
        Ok(network)
    }
}

/// A relative name is tried in the working directory, and then beside the executable.
fn locate(name: &Path) -> Result<PathBuf> {
    let beside = std::env::current_exe().map(|program| program.with_file_name(""));
    let mut places = vec![std::path::absolute(name).unwrap_or_else(|_| name.to_owned())];
    places.extend(beside.map(|folder| folder.join(name)));
    places.dedup();
    match places.iter().find(|place| place.exists()) {
        Some(place) => Ok(place.clone()),
        None => {
            let places: Vec<_> = places.iter().map(|place| place.display().to_string()).collect();
            bail!("cannot find the network: there is no {}", places.join(" and no "))
        }
    }
}
