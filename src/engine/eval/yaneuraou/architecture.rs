//! The name of a YaneuraOu edition, or a part of one, which says what a file cannot.

use std::str::FromStr;

use anyhow::{Error, Result, bail, ensure};

use super::features::FeatureSet;
use super::scheme::Scheme;
use super::shape::Shape;
use crate::board::excerpt;

/// Other spellings: those of YaneuraOu's editions, of its forks, and of Hisshi's own messages.
const SPELLINGS: [(&str, &str); 18] = [
    ("sfnnwop", "sfnn"),
    ("sfnn1536", "sfnn_halfkahm2_1536_15_32_k3k3"),
    ("kp256", "kp_256x2_32_32"),
    ("k_p_", "kp_"),
    ("k_a2", "ka2"),
    ("halfkp_vm", "halfkpvm"),
    ("halfka_hm", "halfkahm"),
    ("kingrank9", "k3k3"),
    ("king3_by_king3", "k3k3"),
    ("king3z_by_king3z", "k3k3z"),
    ("king3zone_by_king3zone", "k3k3z"),
    ("king9_by_king9", "k9k9"),
    ("king9z_by_king9z", "k9k9z"),
    ("king9zone_by_king9zone", "k9k9z"),
    ("king13z_by_king13z", "k13k13z"),
    ("king13zone_by_king13zone", "k13k13z"),
    ("king21_by_king21", "k21k21"),
    ("king29_by_king29", "k29k29"),
];

/// Words that add nothing: `ls9` only counts the stacks.
const FILLERS: [&str; 5] = ["", "yaneuraou", "engine", "nnue", "ls9"];

/// Every output of the first layer reads the `common` inputs, and then one of `count` shards.
#[derive(Clone, Copy)]
pub struct Shards {
    pub common: usize,
    pub size: usize,
    pub count: usize,
}

/// Any part may be left out.
#[derive(Clone, Default)]
pub struct Architecture {
    is_sfnn: Option<bool>,
    features: Option<FeatureSet>,
    /// The width and the hidden layers, without any shortcut.
    sizes: Vec<usize>,
    pub shards: Option<Shards>,
    scheme: Vec<String>,
    /// The first word that means nothing here.
    pub unknown: Option<String>,
}

impl Architecture {
    fn of_words(text: &str) -> Self {
        let text = text.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "_") + "_";
        let text = SPELLINGS.iter().fold(text, |text, (other, usual)| text.replace(other, usual));
        let scheme_words = Vec::from_iter(Scheme::all().flat_map(Scheme::words));
        let number = |digits: Option<&str>| digits?.parse::<u16>().ok().map(usize::from);
        let (mut name, mut common) = (Self::default(), None);
        for word in text.split('_') {
            let shards = word.strip_prefix('s').and_then(|rest| rest.split_once('x')).unzip();
            let features = FeatureSet::ALL.into_iter().find(|features| features.word() == word);
            if word == "sfnn" {
                name.is_sfnn = Some(true);
            } else if features.is_some() && name.features.is_none() {
                name.features = features;
            } else if scheme_words.iter().any(|known| known == word) {
                name.scheme.push(word.into());
            } else if let Some(size) = number(Some(word)) {
                name.sizes.push(size);
            } else if let Some(width) = number(word.strip_suffix("x2")) {
                name.is_sfnn.get_or_insert(false);
                name.sizes.push(width);
            } else if let Some(size) = number(word.strip_prefix('c')) {
                common = Some(size);
            } else if let (Some(common), Some(size), Some(count)) =
                (common, number(shards.0), number(shards.1))
            {
                name.shards = Some(Shards { common, size, count });
            } else if !FILLERS.contains(&word) {
                name.unknown.get_or_insert_with(|| word.into());
            }
        }
        if let (Some(common), None) = (common, name.shards) {
            name.unknown.get_or_insert_with(|| format!("c{common}"));
        }
        name
    }

    /// The name in a file's description, if it has one.
    pub fn described(description: &str) -> Self {
        let is_in_name = |letter: char| letter.is_alphanumeric() || "_- ".contains(letter);
        let parts = description.split(|letter| !is_in_name(letter)).take(100);
        let mut names = parts.map(Self::of_words);
        names.find(|name| name.is_whole() || name.has_scheme()).unwrap_or_default()
    }

    /// Whether it has the sizes. Then any scheme that it names is whole too.
    pub fn is_whole(&self) -> bool {
        self.sizes.len() == 3
    }

    pub fn has_scheme(&self) -> bool {
        !self.scheme.is_empty()
    }

    /// Whether it says that `shape` has a shortcut, or that it has none.
    pub fn shortcut_of(&self, shape: Shape) -> Option<bool> {
        [false, true].into_iter().find(|&has_shortcut| {
            let hidden = Shape { has_shortcut, ..shape }.hidden();
            self.sizes == [shape.width, hidden, shape.second]
                && (shape.kind.is_sfnn() || !has_shortcut)
        })
    }

    pub fn allows_shape(&self, shape: Shape) -> bool {
        self.is_sfnn.is_none_or(|is_sfnn| is_sfnn == shape.kind.is_sfnn())
            && self.features.is_none_or(|features| features == shape.features)
            && (!self.is_whole() || self.shortcut_of(shape).is_some())
            && self.shards.is_none_or(|Shards { common, size, count }| {
                shape.kind.is_sfnn()
                    && common + size * count == shape.width
                    && shape.first.is_multiple_of(count)
            })
    }

    pub fn allows_scheme(&self, scheme: Scheme) -> bool {
        let words = scheme.words();
        self.scheme.iter().all(|word| words.contains(word))
            && !(self.is_whole() && self.has_scheme() && words.len() > self.scheme.len())
    }
}

impl FromStr for Architecture {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = Self::of_words(text);
        if let Some(word) = &name.unknown {
            bail!(
                "EvalArchitecture has the unknown word {:?}; docs/networks.md lists the words",
                excerpt(word)
            );
        }
        ensure!(
            name.sizes.is_empty() || name.is_whole(),
            "EvalArchitecture must give the width and both hidden layers, as in 1024_7_64, or no size"
        );
        Ok(name)
    }
}
