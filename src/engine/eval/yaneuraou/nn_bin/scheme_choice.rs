//! Which bucket scheme a file has. It stores only the stacks, and most counts fit several schemes.

use anyhow::{Result, bail, ensure};

use super::header::Version;
use crate::engine::eval::yaneuraou::architecture::Architecture;
use crate::engine::eval::yaneuraou::features::FeatureSet;
use crate::engine::eval::yaneuraou::scheme::Scheme;
use crate::engine::eval::yaneuraou::shape::Shape;

pub struct Evidence<'a> {
    pub shape: Shape,
    pub stacks: usize,
    pub version: Version,
    pub has_inner_progress: bool,
    pub has_progress_bin: bool,
    pub asked: &'a Architecture,
    pub described: &'a Architecture,
}

/// Keeps the `items` that pass `test`, unless none does.
pub fn prefer<T: Copy>(items: &mut Vec<T>, test: impl Fn(T) -> bool) {
    if items.iter().any(|&item| test(item)) {
        items.retain(|&item| test(item));
    }
}

fn list(schemes: &[Scheme]) -> String {
    Vec::from_iter(schemes.iter().map(Scheme::to_string)).join(", ")
}

/// The scheme, if the evidence leaves one. It also holds the shape against what the user asked for.
pub fn choose(evidence: &Evidence) -> Result<Scheme> {
    let Evidence { shape, stacks, has_inner_progress, has_progress_bin, asked, described, .. } =
        *evidence;
    ensure!(asked.allows_shape(shape), "EvalArchitecture does not fit its shape, which is {shape}");
    ensure!(
        !(has_inner_progress && has_progress_bin),
        "it has progress weights of its own, so the progress.bin beside it is another network's: move that away"
    );
    let has_progress = has_inner_progress || has_progress_bin;
    let mut all = Vec::from_iter(Scheme::all().filter(|scheme| scheme.stacks() == stacks));
    if has_inner_progress {
        all.retain(|scheme| scheme.progress > 1 && scheme.is_yaneuraous());
    }
    ensure!(!all.is_empty(), "no bucket scheme that Hisshi runs has its {stacks} layer stacks");

    let mut schemes = all.clone();
    schemes.retain(|&scheme| asked.allows_scheme(scheme));
    ensure!(
        !schemes.is_empty() || stacks > 1,
        "EvalArchitecture names a bucket scheme, but it has only one layer stack"
    );
    ensure!(
        !schemes.is_empty(),
        "EvalArchitecture does not fit its {stacks} layer stacks, which may be: {}",
        list(&all)
    );
    if !asked.has_scheme() || !has_progress {
        prefer(&mut schemes, |scheme| described.allows_scheme(scheme));
    }
    if has_progress {
        let ignoring = list(&schemes);
        schemes.retain(|scheme| scheme.progress > 1);
        prefer(&mut schemes, |scheme| described.allows_scheme(scheme));
        if schemes.is_empty() {
            all.retain(|scheme| scheme.progress > 1);
            let why = if stacks == 1 { "one layer stack" } else { &ignoring };
            let other = match list(&all) {
                names if names.is_empty() => names,
                names => format!(", or set EvalArchitecture to one of {names}"),
            };
            bail!("with {why}, it would ignore the progress.bin beside it: move that away{other}");
        }
    }
    follow_conventions(evidence, &mut schemes);

    let lacks_progress = |scheme: &Scheme| scheme.progress > 1 && !has_progress;
    let (lacking, runnable): (Vec<_>, Vec<_>) = schemes.into_iter().partition(lacks_progress);
    let unknown = format!("it does not say how its {stacks} layer stacks are chosen");
    match (&runnable[..], list(&lacking)) {
        (&[only], _) if lacking.is_empty() => Ok(only),
        ([], lacking) => bail!(
            "its {stacks} layer stacks ({lacking}) need a progress.bin beside it, and there is none"
        ),
        _ if lacking.is_empty() => {
            bail!("{unknown}: set EvalArchitecture to one of {}", list(&runnable))
        }
        (_, lacking) => bail!(
            "{unknown}: put its progress.bin beside it ({lacking}), or set EvalArchitecture to one of {}",
            list(&runnable)
        ),
    }
}

/// Narrows `schemes` to what such a file nearly always has.
fn follow_conventions(evidence: &Evidence, schemes: &mut Vec<Scheme>) {
    let Evidence { shape, stacks, version, asked, described, .. } = *evidence;
    if described.unknown.is_some() && !asked.has_scheme() && !described.has_scheme() {
        // The word may be a scheme that is new.
        return;
    }
    let has = |scheme: Scheme, word: &str| scheme.words().iter().any(|own| own == word);
    if let Version::Tatara { .. } = version {
        // tatara's are by progress or by `k3k3`, and it has no usual one.
        prefer(schemes, |scheme| {
            scheme.progress == stacks || (stacks == 9 && !has(scheme, "k3k3z"))
        });
        return;
    }
    if stacks == 9 {
        // NAGISA is no `k3k3`, even if its `progress.bin` was left behind.
        let is_like_nagisa = (shape.features, shape.width, shape.hidden(), shape.second)
            == (FeatureSet::HalfKaHm2, 1024, 15, 64);
        if !is_like_nagisa {
            prefer(schemes, |scheme| has(scheme, "k3k3"));
        }
        return;
    }
    prefer(schemes, Scheme::is_yaneuraous);
    prefer(schemes, |scheme| !has(scheme, "k3k3z"));
    if schemes.iter().all(|scheme| scheme.progress > 1) {
        prefer(schemes, |scheme| scheme.progress == stacks);
    }
}
