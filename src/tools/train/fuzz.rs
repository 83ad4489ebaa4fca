//! The fuzz target for training data, checkpoints, policies and judged positions.

use super::checkpoint::{Checkpoint, VERSION};
use super::target::{Blend, Sample};
use super::trainer::Model;
use crate::engine::eval::own::{Architecture, Weights};
use crate::engine::search::policy;
use crate::formats::training::{
    DataFormat, DataReader, Entry, GameReader, Labelled, PackedSfenValue, PlayedGame, export,
};

/// The first byte picks the format. A game's body and a checkpoint's come without their checksums,
/// which no fuzzer would get past.
pub fn training(bytes: &[u8]) -> bool {
    match bytes {
        [b'g', body @ ..] => PlayedGame::decode(body)
            .and_then(|game| game.positions().ok())
            .is_some_and(|positions| learn_from(&positions)),
        [b'p', records @ ..] => {
            let unpacked = records
                .as_chunks()
                .0
                .iter()
                .filter_map(|one| PackedSfenValue::from_bytes(one).unpack().ok()?);
            learn_from(&Vec::from_iter(unpacked))
        }
        [b'd', file @ ..] => read_data(file),
        [b'c', body @ ..] => resume_from(body),
        [b'm', file @ ..] => policy::Weights::read(file).is_ok(),
        [b'j', text @ ..] => super::judge::parse(&String::from_utf8_lossy(text)).is_ok(),
        _ => GameReader::new(bytes).is_ok_and(|games| export(games, &mut Vec::new()).is_ok()),
    }
}

/// The bytes as a file of whichever format they show. What is read survives either packed form.
fn read_data(file: &[u8]) -> bool {
    let Ok(mut reader) = DataReader::new(file, "".as_ref()) else { return false };
    while let Some(run) = reader.read().transpose() {
        let Ok((entries, positions)) = run.and_then(|run| Ok((run.entries()?, run.positions()?)))
        else {
            return false;
        };
        learn_from(&positions);
        for format in [DataFormat::Hcpe, DataFormat::Psv] {
            for (entry, bytes) in entries.iter().filter_map(|one| Some((one, one.pack(format)?))) {
                assert_eq!(Entry::unpack(format, &bytes).as_ref(), Ok(entry));
            }
        }
    }
    true
}

/// Any weights round to a network that loads. A short body is also tried at the smallest full size.
fn resume_from(body: &[u8]) -> bool {
    let mut padded = [&Architecture::SMALL.header(), body].concat();
    padded.resize(Checkpoint::body_bytes(Architecture::SMALL), 0);
    let mut tries = [(1, body), (VERSION, body), (VERSION, &padded)].into_iter();
    let checkpoint = tries.find_map(|(version, body)| Checkpoint::decode(version, body).ok());
    checkpoint
        .map(|checkpoint| Weights::read(&checkpoint.weights.to_bytes()[..]).unwrap())
        .is_some()
}

/// Every target is a chance, and every position that can be packed unpacks as itself.
fn learn_from(positions: &[Labelled]) -> bool {
    let targets =
        Blend { lambda: 0.5, damping: 3.0, result_share: Some(0.25) }.targets(positions, true);
    let weights = Weights::zeros(Architecture::SMALL);
    for (labelled, target) in positions.iter().zip(targets) {
        let Labelled { position, mv, .. } = *labelled;
        if let Some(sample) = target.and_then(|target| Sample::of(labelled, target, false)) {
            assert!((0.0..=1.0).contains(&sample.target));
            assert!(weights.loss(&[&sample], None).total <= 0.25);
        }
        if let Some(record) = PackedSfenValue::pack(labelled) {
            let again = record.unpack().unwrap().unwrap();
            assert_eq!((again.position.key(), again.mv), (position.key(), mv));
        }
    }
    !positions.is_empty()
}
