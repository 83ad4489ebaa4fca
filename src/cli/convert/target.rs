//! The values of `--to`.

use std::path::Path;
use std::sync::LazyLock;

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::formats::record::Format;
use crate::formats::training::DataFormat;

#[derive(Clone, Copy)]
pub enum Target {
    Records(Format),
    Data(DataFormat),
}

impl Target {
    pub fn of_path(path: &Path) -> Option<Self> {
        let data = DataFormat::of_path(path);
        Format::of_path(path).map(Self::Records).or(data.map(Self::Data))
    }
}

impl ValueEnum for Target {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<Target>> = LazyLock::new(|| {
            let data = [DataFormat::Hcpe, DataFormat::Psv, DataFormat::Games].map(Target::Data);
            Format::ALL.iter().copied().map(Target::Records).chain(data).collect()
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            Self::Records(format) => return format.to_possible_value(),
            Self::Data(DataFormat::Hcpe) => ("hcpe", "Training data for dlshogi"),
            Self::Data(DataFormat::Psv) => ("psv", "PackedSfenValue, training data for YaneuraOu"),
            Self::Data(DataFormat::Games) => {
                ("games", "Training data as `hisshi selfplay` writes it")
            }
            Self::Data(DataFormat::Hcpe3) => return None,
        };
        Some(PossibleValue::new(name).help(help))
    }
}
