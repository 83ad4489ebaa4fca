//! `.ybb`, `.sbk` and Apery's books, made here byte by byte from their descriptions.

use super::*;

fn at(moves: &str) -> Position {
    *format!("startpos moves {moves}").parse::<Game>().unwrap().position()
}

fn refusal(bytes: &[u8]) -> String {
    Book::open(file(bytes).path()).err().unwrap().to_string()
}

/// The book as `.db` text, and its faults.
fn merged(path: &Path) -> (String, Vec<String>) {
    let (mut book, folder) = (MemoryBook::default(), tempfile::tempdir().unwrap());
    let (faults, copy) = (book.add_file(path).unwrap(), folder.path().join("copy"));
    write(&mut book, &copy);
    (std::fs::read_to_string(copy).unwrap(), faults.messages())
}

fn ybb(entries: &[(Position, Move)]) -> Vec<u8> {
    let (mut book, folder) = (MemoryBook::default(), tempfile::tempdir().unwrap());
    for (position, mv) in entries {
        book.entry(position).add(BookMove {
            score: Some(-99_999),
            depth: Some(7),
            ..BookMove::new(*mv)
        });
    }
    let path = folder.path().join("book.ybb");
    write(&mut book, &path);
    std::fs::read(path).unwrap()
}

#[test]
fn a_ybb_book_has_its_documented_bytes_and_holds_handicaps() {
    let handicap = crate::board::Handicap::Rook.position();
    let bytes = ybb(&[(handicap, "3c3d".parse().unwrap())]);
    assert_eq!(bytes[..32], *b"YANE-BINBOOK-V1\0\x01\0\0\0\0\0\0\0\x01\0\0\0\0\0\0\0");
    assert_eq!(bytes[64..], [0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 21, 20 >> 1, 0, 0x83, 7, 0]);
    assert_eq!(
        probe(&mut Book::open(file(&bytes).path()).unwrap().0, &handicap),
        ["3c3d none -32000 7 none"]
    );

    let unsearched = [&bytes[..bytes.len() - 2], &[0, 0]].concat();
    assert!(merged(file(unsearched).path()).0.ends_with("\n3c3d none -32000 0 none\n"));

    let mut without_depth = bytes[..bytes.len() - 2].to_vec();
    without_depth[24] = 0;
    assert!(
        merged(file(&without_depth).path()).0.ends_with(" w - 1\n3c3d none -32000 none none\n")
    );
    without_depth[76] = 22;
    assert!(
        merged(file(&without_depth).path()).1[0].contains("byte 76, is skipped: 3c3e is illegal")
    );
    for length in 12..bytes.len() {
        let cause = if length < 32 { "ends within its header" } else { "is cut short" };
        assert!(refusal(&bytes[..length]).contains(cause), "{length}");
    }
    for (at, cause) in [(14, "version is -V2"), (23, "cut short"), (24, "flags 0x2")] {
        let mut changed = bytes.clone();
        changed[at] += 1;
        assert!(refusal(&changed).contains(cause), "{at}");
    }
}

fn apery_record(position: &Position, mv: Move, count: u16, score: i32) -> [u8; 16] {
    let held = |kind| 80 + kind as u16;
    let origin = mv.from().map_or_else(|| held(mv.dropped().unwrap()), |from| from.index() as u16);
    let code = u16::from(mv.is_promotion()) << 14 | origin << 7 | mv.to().index() as u16;
    let fields = [
        &apery::key(position).to_le_bytes()[..],
        &code.to_le_bytes(),
        &count.to_le_bytes(),
        &score.to_le_bytes(),
    ];
    fields.concat().try_into().unwrap()
}

#[test]
fn a_large_binary_book_is_searched_on_disk_sorted_or_not() {
    let mut entries = random_entries(1100);
    let absent = entries.split_off(1000);
    // Keys that no position has make the files large.
    let mut random = Rng::with_seed(4);
    let mut in_apery =
        Vec::from_iter(entries.iter().map(|(position, mv)| apery_record(position, *mv, 1, 0)));
    in_apery.extend((0..270_000).map(|_| (u128::from(random.u64(..)) | 1 << 64).to_le_bytes()));
    in_apery.sort_by_key(|record| u128::from_le_bytes(*record) as u64);
    let sorted = in_apery.concat();
    let is_real = |record: &[u8; 16]| record[10] == 1;
    let stray = in_apery.remove(in_apery.iter().rposition(is_real).unwrap());
    in_apery.insert(2000, stray);

    let small = ybb(&entries);
    let (index, moves) = small[32..].split_at(44 * entries.len());
    let mut index = index.as_chunks::<44>().0.to_vec();
    index.extend(
        (0..99_000).map(|_| std::array::from_fn(|at| if at < 8 { random.u8(..) } else { 0 })),
    );
    index.sort_unstable();
    let count = (index.len() as u64).to_le_bytes();
    let in_ybb = [&small[..16], &count, &small[24..32], index.as_flattened(), moves].concat();

    for bytes in [sorted, in_apery.concat(), in_ybb] {
        let file = file(bytes);
        let (mut book, _) = Book::open(file.path()).unwrap();
        assert!(book.source.is_on_disk());
        for (position, mv) in &entries {
            let (found, faults) = book.probe(position).unwrap();
            assert!(faults.is_empty() && found.len() == 1 && found[0].mv == *mv, "{position}");
        }
        assert!(absent.iter().all(|(position, _)| probe(&mut book, position).is_empty()));
    }
}

#[test]
fn aperys_keys_are_its_own_and_its_positions_are_found_by_play() {
    assert_eq!(apery::key(&Position::start()), 0xeebe_8ee7_e1ad_7e15);
    // Black's moves only, and one position that nothing leads to.
    let lines = [
        ("", "7g7f"),
        ("7g7f 3c3d", "8h2b+"),
        ("7g7f 3c3d 8h2b+ 3a2b", "B*4e"),
        ("1g1f 1c1d 9g9f 9c9d", "5i5h"),
    ];
    let bytes =
        lines.map(|(line, mv)| apery_record(&at(line), mv.parse().unwrap(), 3, -40)).concat();
    let book = file(&bytes);
    for (line, mv) in lines {
        assert_eq!(
            probe(&mut Book::open(book.path()).unwrap().0, &at(line)),
            [format!("{mv} none -40 none 3")]
        );
    }
    let (text, faults) = merged(book.path());
    assert!(text.matches("sfen").count() == 3 && text.contains(" b Bb 5\nB*4e none -40 none 3\n"));
    assert!(
        faults.len() == 1 && faults[0].contains("byte 48, is skipped: no line from"),
        "{faults:?}"
    );
    assert!(refusal(&bytes[..60]).contains("Apery's book, cut short"));
}

fn sbk_field(number: u8, content: &[u8]) -> Vec<u8> {
    let mut bytes = vec![number << 3 | 2];
    leb128::write::unsigned(&mut bytes, content.len() as u64).unwrap();
    [&bytes, content].concat()
}

/// Each move is its code, its mark, its weight and the next state.
fn sbk_state(sfen: &str, comment: &str, moves: &[[i32; 4]]) -> Vec<u8> {
    let mut bytes =
        [vec![8, 0], sbk_field(7, sfen.as_bytes()), sbk_field(8, comment.as_bytes())].concat();
    for fields in moves {
        let mut one = Vec::new();
        for (tag, &value) in [8, 16, 24, 32].into_iter().zip(fields) {
            one.push(tag);
            leb128::write::unsigned(&mut one, i64::from(value) as u64).unwrap();
        }
        bytes.extend(sbk_field(9, &one));
    }
    sbk_field(3, &bytes)
}

#[test]
fn an_sbk_book_is_walked_from_its_roots() {
    const PROBLEM: &str = "4k4/9/4P4/9/9/9/9/9/9 b G 1";
    let white = i32::MIN;
    let bytes = [
        sbk_field(1, b"author"),
        sbk_state("", "初手\r\nまず角道", &[[0x0100_7677, 2, 5, 2], [0x0100_8687, 4, 900, -1]]),
        sbk_state(PROBLEM, "", &[[0x0500_5200, 0, 0, -1], [0x0108_5253, 0, 0, -1]]),
        sbk_state("", "", &[[white | 0x1100_3433, 0, 1, 0], [white | 0x1100_3533, 0, 1, 3]]),
        sbk_state("", "", &[[0x0100_2627, 0, 1, -1]]),
    ]
    .concat();
    let path = file(&bytes);
    let (mut book, faults) = Book::open(path.path()).unwrap();
    let faults = faults.messages();
    assert!(
        faults[0].contains("3c3e is illegal") && faults[1].contains("no move leads"),
        "{faults:?}"
    );
    assert_eq!(probe(&mut book, &at("7g7f")), ["3c3d none none none 1"]);
    let mut mates = probe(&mut book, &PROBLEM.parse().unwrap());
    mates.sort();
    assert_eq!(mates, ["5c5b+ none none none none", "G*5b none none none none"]);
    let start =
        "b - 1\n#初手\n#まず角道\n8g8f none none none 900\n#悪手\n7g7f none none none 5\n#好手\n";
    assert!(merged(path.path()).0.contains(start));

    let (game, (moves, _)) =
        (Game::new(Position::start()), book.probe(&Position::start()).unwrap());
    assert_eq!(choose(&game, &moves, |_| true, &mut Rng::with_seed(1)), Some(1));
    assert!(refusal(&bytes[..bytes.len() - 1]).contains("no sound .sbk book: the field at byte"));
}

#[test]
fn an_sbk_book_that_is_cut_between_two_states_is_refused() {
    let parts = [
        sbk_field(1, b"author of the book"),
        sbk_state("", "", &[[0x0100_7677, 0, 1, 1]]),
        sbk_state("", "", &[[i32::MIN | 0x1100_3433, 0, 1, -1]]),
    ];
    assert!(Book::from_bytes(parts.concat()).unwrap().1.is_empty());
    assert!(refusal(&parts[..2].concat()).contains("cut short: a move leads to position 2"));
    assert!(refusal(&parts[0]).contains("ends before its first position"));
}

#[test]
fn a_move_that_is_marked_bad_stays_out_of_a_ybb_book() {
    let (mut book, folder) = (MemoryBook::default(), tempfile::tempdir().unwrap());
    book.add_file(file(format!("{START}\n7g7f\n8g8f\n#悪手")).path()).unwrap();
    let path = folder.path().join("book.ybb");
    write(&mut book, &path);
    assert_eq!(probe(&mut Book::open(path).unwrap().0, &at("")), ["7g7f none 0 0 none"]);
}
