//! Loading the network that the options name, once.

use std::path::Path;

use anyhow::Result;

use super::name::NetworkName;
use crate::engine::eval::{Model, Network};
use crate::engine::options::Options;
use crate::engine::search::Listener;
use crate::engine::{Event, option_files};
use crate::util::text::decode;

/// The last network that was loaded, with the name and the architecture that were asked for.
#[derive(Default)]
pub struct NetworkCache(Option<((NetworkName, String), Network)>);

impl NetworkCache {
    /// `scale` is the user's `FV_SCALE`, if one is set.
    pub fn get(
        &mut self,
        name: NetworkName,
        architecture: &str,
        mut scale: Option<i32>,
        listener: &Listener,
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
        if let Some((_, network)) = self.0.as_ref().filter(|(loaded, _)| *loaded == name) {
            return Ok(model(network));
        }
        self.0 = None;
        let network = match name.0.file()? {
            None if name.0 == NetworkName::Material => return Ok(Model::Material),
            None => Network::built_in(&name.1)?,
            Some(path) => {
                let (network, path) = (Network::load(&path, &name.1)?, path.display());
                let mut description = network.description();
                description.extend(network.scale(scale).map(|scale| format!(", FV_SCALE {scale}")));
                listener(Event::Message(format!("loaded {path}: {description}")));
                if let Some(warning) = network.warning() {
                    listener(Event::Message(format!("warning: {path}: {warning}")));
                }
                network
            }
        };
        Ok(model(&self.0.insert((name, network)).1))
    }
}

/// The `eval_options.txt` that lay beside the built-in network. As the user cannot edit it, it gives
/// way to the user's own values.
fn embedded_options() -> Result<Vec<(&'static str, String)>> {
    let (text, _) = decode(include_bytes!(env!("BUILT_IN_OPTIONS")).into(), None, |_| false)?;
    let file = (Path::new("the built-in eval_options.txt"), &*text);
    option_files::parse(file, Options::new(), &drop, Err)
}
