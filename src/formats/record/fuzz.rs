//! The fuzz target for game records, and for moves as people type them.

use super::{Encoding, Format, ReadError, Record, RecordFile, notation, write_all};
use crate::board::Position;
use crate::util::text::decode_line;

pub(super) fn written(records: &[Record], format: Format) -> String {
    let mut bytes = Vec::new();
    write_all(&mut bytes, format, Encoding::Utf8, records.iter().map(Ok)).unwrap();
    String::from_utf8(bytes).unwrap()
}

pub(super) fn read(text: &str) -> Result<Vec<Record>, ReadError> {
    RecordFile::from_text(text).records().collect()
}

/// What is read in one format keeps its games through every other.
pub fn record(bytes: &[u8]) -> bool {
    if let Ok(mv) = notation::parse_move(&Position::start(), &decode_line(bytes), None) {
        Position::start().play(mv).unwrap();
    }
    let Ok(file) = RecordFile::from_bytes(bytes, None) else { return false };
    let Ok(mut records) = file.records().collect::<Result<Vec<_>, _>>() else { return false };
    for record in &mut records {
        assert!(record.keeps(record));
        // As in a file that is rewritten in place.
        record.remarks.append(&mut record.stray_lines);
    }
    // A board and its moves, without the move number, which some formats do not have.
    let outline = |record: &Record, format| {
        let game = record.game();
        let has_moves = !matches!(format, Format::Sfen | Format::Bod);
        (game.position().key(), has_moves.then(|| game.moves().to_vec()))
    };
    let has_pass = records.iter().any(|record| record.main.has_pass());
    let holding_passes = [Format::Kif, Format::Ki2, Format::Usi];
    for &format in if has_pass { &holding_passes } else { Format::ALL } {
        let text = written(&records, format);
        let again = read(&text).unwrap_or_else(|error| panic!("{error:#}\n{text}"));
        let [before, after] = [&records, &again]
            .map(|records| Vec::from_iter(records.iter().map(|record| outline(record, format))));
        assert_eq!(before, after, "{text}");
    }
    true
}
