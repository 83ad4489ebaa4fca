//! `hisshi convert` and `hisshi train` on training data. The files `data-v1.*` hold one game, which
//! cshogi 1.1 packed.
#![cfg(feature = "cli")]

mod program;

use std::collections::HashSet;
use std::fs;

use hisshi::board::{Game, Position};
use hisshi::engine::Engine;
use hisshi::formats::training::{DataFormat, DataReader, Entry};
use program::{DATA, run, run_in};
use tempfile::TempDir;

const GAME: &str = "PI\n+\n+7776FU\n'** 100\n-3334FU\n'** 200\n+8822UM\n'** -300\n-3122GI\n'** -400\n\
    +0045KA\n'** 100000\n%TORYO\n";

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for extension in ["hcpe", "hcpe3", "psv"] {
            let bytes = fs::read(format!("{DATA}/data-v1.{extension}")).unwrap();
            folder.write(&format!("peer.{extension}"), bytes);
        }
        folder.write("game.csa", GAME);
        folder
    }

    /// With 40,000 positions of random games in `many.psv`, each with a score of its own.
    fn with_many() -> Self {
        let (folder, mut random, mut bytes) =
            (Self::new(), fastrand::Rng::with_seed(1), Vec::new());
        let mut position = Position::start();
        for score in -20_000..20_000 {
            let mv = random.choice(position.legal_moves().to_vec());
            bytes.extend(Entry { position, mv, score, result: 0 }.pack(DataFormat::Psv).unwrap());
            let next =
                mv.filter(|_| position.move_number() < 20).map(|mv| position.play(mv).unwrap());
            position = next.unwrap_or_else(Position::start);
        }
        folder.write("many.psv", bytes);
        folder
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    /// Converts with `arguments`, whose last word is the output, and reads that.
    fn convert(&self, arguments: &str) -> Vec<Entry> {
        run(&self.0, &format!("convert --force {arguments}")).unwrap();
        self.entries(arguments.rsplit(' ').next().unwrap())
    }

    fn entries(&self, name: &str) -> Vec<Entry> {
        let mut reader = DataReader::open(self.0.path().join(name)).unwrap();
        std::iter::from_fn(|| reader.read().unwrap())
            .flat_map(|run| run.entries().unwrap())
            .collect()
    }
}

fn scores(entries: &[Entry]) -> Vec<i16> {
    entries.iter().map(|entry| entry.score).collect()
}

#[test]
fn every_format_gives_the_bytes_that_cshogi_writes() {
    let folder = Folder::new();
    assert_eq!(scores(&folder.convert("game.csa -o game.games")), [100, -200, -300, 400, 32_000]);
    run(&folder.0, "convert game.games -o game.kif").unwrap();
    for source in ["game.csa", "game.games", "game.kif", "peer.hcpe3", "peer.psv", "peer.hcpe"] {
        // The name says nothing of the format.
        folder.write("source", folder.read(source));
        folder.convert("source -o out.hcpe");
        assert_eq!(folder.read("out.hcpe"), folder.read("peer.hcpe"), "{source}");
    }
    folder.convert("peer.hcpe3 -o out.psv");
    assert_eq!(folder.read("out.psv"), folder.read("peer.psv"));
    assert_eq!(scores(&folder.convert("game.games -o out.psv")), [90, -180, -270, 360, 32_000]);
}

#[test]
fn positions_that_follow_one_another_become_a_game_again() {
    let folder = Folder::new();
    let line = "position startpos moves 7g7f 3c3d 8h2b+ 3a2b B*4e";
    let games = run(&folder.0, "convert peer.hcpe peer.psv peer.hcpe3 --to usi").unwrap();
    assert_eq!(games.lines().filter(|game| game.starts_with(line)).count(), 3, "{games}");
    let csa = run(&folder.0, "convert peer.hcpe --to csa").unwrap();
    assert!(csa.ends_with(&GAME.replace("100000", "32000")), "{csa}");

    // White is to move, and Black has lost.
    folder.write("lost.csa", "PI\n+\n+7776FU\n%+ILLEGAL_ACTION\n");
    let before = folder.convert("lost.csa -o lost.psv");
    run(&folder.0, "convert lost.psv -o lost.kif").unwrap();
    assert_eq!((before[0].result, folder.convert("lost.kif -o again.psv")), (-1, before));

    folder.write("old.games", fs::read(format!("{DATA}/games-v1.bin")).unwrap());
    folder.convert("old.games -o new.games");
    assert_eq!(folder.read("new.games"), folder.read("old.games"));
}

#[test]
fn shuffling_and_dropping_duplicates_do_not_depend_on_memory_or_threads() {
    let folder = Folder::with_many();
    let (all, mut seen) = (folder.entries("many.psv"), HashSet::new());
    let first: Vec<_> = all.iter().copied().filter(|entry| seen.insert(entry.position)).collect();
    assert!(first.len() < all.len() - 2000);
    assert_eq!(folder.convert("many.psv --unique --memory 1 -o out.psv"), first);
    for (flag, expected) in [("", &all), (" --unique", &first)] {
        let mut shuffled =
            folder.convert(&format!("many.psv --shuffle{flag} --threads 1 -o out.psv"));
        let tight =
            folder.convert(&format!("many.psv --shuffle{flag} --memory 1 --threads 3 -o out.hcpe"));
        assert_eq!(tight, shuffled);
        let rising = shuffled.windows(2).filter(|pair| pair[0].score < pair[1].score).count();
        assert!(rising.abs_diff(shuffled.len() / 2) < 400, "{rising}");
        assert_ne!(
            folder.convert(&format!("many.psv --shuffle{flag} --seed 1 -o out.psv")),
            shuffled
        );
        shuffled.sort_by_key(|entry| entry.score);
        assert_eq!(&shuffled, expected);
    }
}

#[test]
fn filters_and_new_scores_apply_to_each_position() {
    let folder = Folder::new();
    assert_eq!(
        scores(&folder.convert("peer.psv --min-ply 2 --max-ply 3 -o out.psv")),
        [-200, -300]
    );
    assert_eq!(
        scores(&folder.convert("peer.hcpe --min-score 300 --max-score 400 -o out.games")),
        [-300, 400]
    );
    let mut engine = Engine::new(drop);
    for entry in folder.convert("peer.psv --rescore 0 -o out.hcpe") {
        assert_eq!(i32::from(entry.score), engine.evaluate(&entry.position).unwrap());
    }
    let by_material =
        folder.convert("peer.psv --rescore 0 --option EvalFile=<material> -o out.hcpe");
    assert_eq!(scores(&by_material)[..3], [0; 3]);

    let mate: Game = "sfen 4k4/9/4P4/9/9/9/9/9/4K4 b G 1 moves G*5b".parse().unwrap();
    let pack = |&position| Entry { position, mv: None, score: 0, result: 0 }.pack(DataFormat::Hcpe);
    folder.write("mate.hcpe", Vec::from_iter(mate.positions().iter().filter_map(pack).flatten()));
    let found = scores(&folder.convert("mate.hcpe --rescore 1000 -o mate.hcpe"));
    assert!(found[0] > 31_000 && found[1] == -32_000, "{found:?}");
}

#[test]
fn what_the_data_lacks_is_reported() {
    let folder = Folder::new();
    folder
        .write("bare.usi", "startpos moves 7g7f 3c3d\nsfen 4k4/9/4P4/9/9/9/9/9/9 b G 1 moves G*5b");
    folder.convert("game.csa game.csa -o cut.games");
    let whole = folder.read("cut.games");
    folder.write("cut.games", &whole[..whole.len() - 1]);
    let ran = run_in(&folder.0, "convert bare.usi cut.games -o out.hcpe");
    assert_eq!(ran.stdout, "Wrote 7 positions to out.hcpe\n");
    let cut = format!("cut.games is cut short in the game at byte {}", 12 + (whole.len() - 12) / 2);
    for warning in
        [&cut, "1 positions are left out", "3 positions have no score", "1 games have no result"]
    {
        assert!(ran.stderr.contains(warning), "{ran:?}");
    }
}

#[test]
fn a_fault_is_named_with_its_offset_and_nothing_is_written() {
    let folder = Folder::new();
    let changed = |name: &str, at: usize, byte: u8| {
        let mut bytes = folder.read(name);
        bytes[at] = byte;
        bytes
    };
    folder.write("cut", &folder.read("peer.hcpe")[..100]);
    folder.write("cut3", &folder.read("peer.hcpe3").repeat(2)[..150]);
    folder.write("bits", changed("peer.psv", 95, 0xff));
    folder.write("winner", changed("peer.hcpe", 38 * 3 + 36, 7));
    folder.write("illegal", changed("peer.hcpe3", 46, 40));
    folder.write("noise.hcpe", [0xff; 76]);
    let files = || fs::read_dir(&folder.0).unwrap().count();
    let before = files();
    for (arguments, cause) in [
        ("cut -o new.psv", "cannot read cut: it is cut short in the HCPE at byte 76"),
        ("cut3 -o new.psv", "cut short in the HCPE3 at byte 86"),
        ("bits -o new.kif", "cannot read bits: the PackedSfenValue at byte 80 is bad"),
        ("winner -o new.games", "the HCPE at byte 114 is bad: its result is 7"),
        ("illegal -o new.psv", "the HCPE3 at byte 46 is bad: 3c5e is illegal"),
        ("noise.hcpe -o new.psv", "the HCPE at byte 0 is bad"),
        ("missing.hcpe -o new.psv", "cannot read missing.hcpe"),
        ("peer.hcpe --min-ply 9 -o new.psv", "has no plies"),
        ("peer.psv --min-ply 9 --max-ply 8 -o new.psv", "--min-ply is above --max-ply"),
        ("peer.psv --shuffle -o new.games", "would break up the games"),
        ("game.csa --unique --to kif", "are for training data"),
        ("peer.psv -o new.hcpe3", "only read"),
        ("peer.psv --to hcpe", "needs --output"),
        ("peer.psv -o peer.hcpe", "only --force"),
        ("peer.psv --to hcpe -o peer.psv", "only --force"),
        ("peer.psv --force --to psv -o game.csa", "is not training data"),
    ] {
        run_in(&folder.0, &format!("convert {arguments}")).assert_refused(cause);
    }
    assert_eq!(files(), before);
}

#[test]
fn hcpe_trains_the_network_that_the_same_packed_sfen_values_do() {
    let folder = Folder::new();
    folder.convert("game.csa -o game.psv");
    let train = |data: &str| {
        run(
            &folder.0,
            &format!("train {data} --output {data}.net --epochs 1 --width 32 --threads 1"),
        )
        .unwrap();
        folder.read(&format!("{data}.net"))
    };
    assert!(train("peer.hcpe") == train("game.psv"));
    assert!(train("peer.hcpe3") != train("peer.psv"));
}
