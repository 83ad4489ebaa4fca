//! Chooses the network to embed: the file that `HISSHI_EVALFILE` names, or our own.

fn main() {
    println!("cargo::rerun-if-env-changed=HISSHI_EVALFILE");
    let named = std::env::var("HISSHI_EVALFILE").ok().filter(|path| !path.is_empty());
    let path = named.as_deref().unwrap_or("src/engine/eval/own/default.net");
    match std::path::absolute(path) {
        Ok(path) if path.is_file() => {
            println!("cargo::rustc-env=BUILT_IN_NETWORK={}", path.display())
        }
        _ => println!("cargo::error=the network to embed, {path}, is not a file"),
    }
}
