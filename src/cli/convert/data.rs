//! Converting training data, with a progress bar and a report.

use std::fs::File;
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::arguments::{Arguments, DataOptions};
use crate::formats::training::DataFormat;
use crate::tools::data::{Conversion, Filter, Order, Progress, Summary};
use crate::util::output::{Kind, OutputFile};
use crate::util::text::head;

const BAR_STEPS: u64 = 1_000_000;
const TRAINING_DATA: Kind = Kind {
    name: "training data",
    recognises: |path, head| DataFormat::detect(path, head).is_some(),
};

/// `None` if neither end is given.
fn range<T: Copy + Default + Ord>(
    name: &str,
    [min, max]: [Option<T>; 2],
    highest: T,
) -> Result<Option<RangeInclusive<T>>> {
    let range = min.unwrap_or_default()..=max.unwrap_or(highest);
    ensure!(!range.is_empty(), "--min-{name} is above --max-{name}");
    Ok(min.or(max).map(|_| range))
}

pub fn write(arguments: &Arguments, format: DataFormat) -> Result<()> {
    let path = arguments.output.as_deref().context("training data needs --output")?;
    ensure!(format != DataFormat::Hcpe3, "HCPE3 is only read; write .hcpe, .psv or .games");
    ensure!(arguments.encoding.is_none(), "training data has no --encoding");
    let mut output = OutputFile::claim(path, &TRAINING_DATA)?;
    // Another format has no place for all that was read.
    let holds_all = DataFormat::detect(path, &head(path)?) == Some(format);
    output.protect(
        arguments.replacing.consent(if holds_all { &arguments.files } else { &[] }),
        |_, _| false,
    );
    output.foresee(|_| false)?;
    let summary = output.replace(|file| convert(arguments, format, file))?;
    warn(&summary, format);
    let Summary { written, filtered, duplicates, .. } = summary;
    let mut text = format!("Wrote {written} positions to {}", path.display());
    text.extend((filtered > 0).then(|| format!(", without {filtered} that were filtered out")));
    text.extend((duplicates > 0).then(|| format!(", without {duplicates} duplicates")));
    Ok(writeln!(io::stdout(), "{text}")?)
}

/// The inputs as a `.games` file that has no name.
pub fn to_games(arguments: &Arguments) -> Result<File> {
    let mut file = tempfile::tempfile_in(spare_folder(arguments))?;
    warn(&convert(arguments, DataFormat::Games, &mut file)?, DataFormat::Games);
    Ok(file)
}

/// That of the output, as the system's own may be in memory.
fn spare_folder(arguments: &Arguments) -> std::path::PathBuf {
    let folder = arguments.output.as_deref().and_then(Path::parent);
    folder.map_or_else(std::env::temp_dir, |folder| Path::new(".").join(folder))
}

fn convert(arguments: &Arguments, to: DataFormat, output: &mut File) -> Result<Summary> {
    let data @ &DataOptions { shuffle, seed, unique, rescore, .. } = &arguments.data;
    ensure!(
        to.entry_bytes().is_some() || !(shuffle || unique),
        "--shuffle and --unique would break up the games: write .hcpe or .psv"
    );
    let filter = Filter {
        plies: range("ply", [data.min_ply, data.max_ply], u32::MAX)?,
        scores: range("score", [data.min_score, data.max_score], u16::MAX)?,
    };
    let (memory_bytes, folder) =
        ((data.memory as usize).saturating_mul(1 << 20), &spare_folder(arguments));
    let order = Order { shuffle: shuffle.then_some(seed), unique, memory_bytes, folder };
    let (inputs, encoding) = (&arguments.files, arguments.input.encoding);
    let conversion = Conversion { inputs, encoding, to, filter, rescore, order };

    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, about {eta} left")?;
    let bar = ProgressBar::new(BAR_STEPS).with_style(style).with_message("Reading");
    let summary = conversion.run(&mut data.engines()?, output, &|progress| {
        let (Progress::Reading(share) | Progress::Ordering(share)) = progress;
        if matches!(progress, Progress::Ordering(_)) && bar.message() != "Ordering" {
            bar.reset();
            bar.set_message("Ordering");
        }
        bar.set_position((share * BAR_STEPS as f64) as u64);
    });
    bar.finish_and_clear();
    summary
}

fn warn(summary: &Summary, format: DataFormat) {
    let lack = if format == DataFormat::Games { "a legal move" } else { "a king" };
    let counts = [
        (summary.unfit, format!("positions are left out, as they lack {lack}")),
        (
            summary.unscored,
            "positions have no score, and get 0; --rescore gives them one".to_owned(),
        ),
        (summary.unfinished, "games have no result, and count as draws".to_owned()),
    ];
    let counts = counts
        .into_iter()
        .filter(|&(count, _)| count > 0)
        .map(|(count, text)| format!("{count} {text}"));
    let cuts = summary.cut.iter().map(|(path, offset)| {
        format!("{} is cut short in the game at byte {offset}, which is left out", path.display())
    });
    for warning in cuts.chain(counts) {
        let _ = writeln!(io::stderr(), "warning: {warning}");
    }
}
