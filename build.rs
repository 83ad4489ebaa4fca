//! Chooses the network to embed: the file or folder that `HISSHI_EVALFILE` names, or our own.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=HISSHI_EVALFILE");
    let named = env::var("HISSHI_EVALFILE").ok().filter(|path| !path.is_empty());
    let mut network =
        std::path::absolute(named.as_deref().unwrap_or("src/engine/eval/own/default.net"))?;
    if network.is_dir() {
        network.push("nn.bin");
        // The folder may gain a file later.
        println!("cargo::rerun-if-changed={}", network.with_file_name("").display());
    }
    if !network.is_file() {
        println!("cargo::error=the network to embed, {}, is not a file", network.display());
    }
    let embed = |name, path: &Path| println!("cargo::rustc-env=BUILT_IN_{name}={}", path.display());
    embed("NETWORK", &network);

    // The files beside a network belong to it. An empty one stands for none.
    let empty = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default()).join("empty");
    if !empty.exists() {
        fs::write(&empty, [])?;
    }
    for (name, file) in [("PROGRESS", "progress.bin"), ("OPTIONS", "eval_options.txt")] {
        let path = network.with_file_name(file);
        embed(name, if path.is_file() { &path } else { &empty });
    }
    Ok(())
}
