//! Loading the network that the options name, once.

use std::path::Path;

use anyhow::{Context, Result};

use super::network_name::NetworkName;
use crate::engine::eval::{Model, Network};
use crate::engine::files::Stamp;
use crate::engine::host::Host;
use crate::engine::options::Options;
use crate::engine::search::Listener;
use crate::engine::{Event, option_files};
use crate::util::text::decode;

/// The last network that was loaded, with the name and the architecture that were asked for,
/// and the version of its file.
#[derive(Default)]
pub struct NetworkCache(Option<((NetworkName, String), Network, Option<Stamp>)>);

impl NetworkCache {
    /// Forgets the network if its file is now another, and tells whether it did.
    pub fn forget_if_rewritten(&mut self, host: &dyn Host) -> bool {
        let now = |name: &NetworkName| Stamp::of(host, &name.file(host).ok()??);
        let is_other = |((name, _), _, stamp): &mut ((NetworkName, _), _, Option<Stamp>)| {
            now(name).is_some_and(|now| Some(now) != *stamp)
        };
        self.0.take_if(is_other).is_some()
    }

    /// `scale` is the user's `FV_SCALE`, if one is set.
    pub fn get(
        &mut self,
        name: NetworkName,
        architecture: &str,
        mut scale: Option<i32>,
        listener: &Listener,
        host: &dyn Host,
    ) -> Result<Model> {
        let mut architecture = architecture.to_owned();
        if name == NetworkName::BuiltIn {
            for (option, value) in embedded_options()? {
                match option {
                    "FV_SCALE" => scale = scale.or(value.parse().ok().filter(|&scale| scale > 0)),
                    "EvalArchitecture" if architecture.is_empty() => architecture = value,
                    _ => {}
                }
            }
        }
        let model = |network: &Network| Model::Network {
            network: network.clone(),
            scale: network.scale(scale).unwrap_or(1),
        };
        let name = (name, architecture);
        if let Some((_, network, _)) = self.0.as_ref().filter(|(loaded, ..)| *loaded == name) {
            return Ok(model(network));
        }
        self.0 = None;
        let path = name.0.file(host)?;
        let stamp = path.as_ref().and_then(|path| Stamp::of(host, path));
        let network = match path {
            None if name.0 == NetworkName::Material => return Ok(Model::Material),
            None => Network::built_in(&name.1)?,
            Some(path) => {
                let (network, path) = (read(host, &path, &name.1)?, path.display());
                let mut description = network.description();
                description.extend(network.scale(scale).map(|scale| format!(", FV_SCALE {scale}")));
                listener(Event::Message(format!("loaded {path}: {description}")));
                if let Some(warning) = network.warning() {
                    listener(Event::Message(format!("warning: {path}: {warning}")));
                }
                network
            }
        };
        Ok(model(&self.0.insert((name, network, stamp)).1))
    }
}

fn read(host: &dyn Host, path: &Path, architecture: &str) -> Result<Network> {
    let Some(bytes) = host.file(path) else { return Network::load(path, architecture) };
    let progress = host.file(&path.with_file_name("progress.bin"));
    Network::from_bytes(&bytes, progress.as_deref(), architecture)
        .with_context(|| format!("cannot load the network {}", path.display()))
}

/// The `eval_options.txt` that lay beside the built-in network. As the user cannot edit it, it gives
/// way to the user's own values.
fn embedded_options() -> Result<Vec<(&'static str, String)>> {
    let (text, _) = decode(include_bytes!(env!("BUILT_IN_OPTIONS")).into(), None, |_| false)?;
    let file = (Path::new("the built-in eval_options.txt"), &*text);
    option_files::parse(file, Options::new(), &drop, Err)
}
