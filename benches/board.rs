//! `cargo bench --bench board`: perft and its parts, through the public API.
//!
//! Set `HISSHI_CODE_PATH` to time a code path other than the fastest.

use std::fmt;
use std::hint::black_box;

use divan::Bencher;
use divan::counter::ItemsCount;
use hisshi::board::{Game, Leaves, Perft, Piece, PieceKind, Position, Square, Stage};

fn main() {
    divan::main();
}

struct Case {
    name: &'static str,
    sfen: &'static str,
    depth: u32,
}

const CASES: &[Case] = &[
    Case {
        name: "start",
        sfen: "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1",
        depth: 4,
    },
    Case {
        name: "middle game",
        sfen: "l6nl/5+P1gk/2np1S3/p1p4Pp/3P2Sp1/1PPb2P1P/P5GS1/R8/LN4bKL w GR5pnsg 1",
        depth: 3,
    },
    Case {
        name: "593 moves",
        sfen: "R8/2K1S1SSk/4B4/9/9/9/9/9/1L1L1L3 b RBGSNLP3g3n17p 1",
        depth: 3,
    },
];

impl Case {
    fn position(&self) -> Position {
        self.sfen.parse().unwrap()
    }

    /// The positions one move on: a single one would teach the branch predictor its answers.
    fn children(&self) -> Vec<Position> {
        self.position().children().map(|(_, child)| child).collect()
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// An item is a leaf.
#[divan::bench_group(sample_count = 20)]
mod perft {
    use super::*;

    fn time(bencher: Bencher, case: &Case, leaves: Leaves) {
        let (position, mut perft) = (case.position(), Perft::default());
        perft.leaves = leaves;
        let run = || perft.run(black_box(&position), case.depth).unwrap().total;
        bencher.counter(ItemsCount::new(run())).bench_local(run);
    }

    #[divan::bench(args = CASES)]
    fn count(bencher: Bencher, case: &Case) {
        time(bencher, case, Leaves::Count);
    }

    #[divan::bench(args = CASES)]
    fn list(bencher: Bencher, case: &Case) {
        time(bencher, case, Leaves::List);
    }

    #[divan::bench(args = CASES)]
    fn play(bencher: Bencher, case: &Case) {
        time(bencher, case, Leaves::Play);
    }
}

/// An item is a position.
mod generate {
    use super::*;

    fn time(bencher: Bencher, case: &Case, stage: Stage) {
        let positions = case.children();
        bencher.counter(positions.len()).bench(|| {
            for position in black_box(&positions) {
                black_box(&position.moves(stage));
            }
        });
    }

    #[divan::bench(args = CASES)]
    fn all(bencher: Bencher, case: &Case) {
        time(bencher, case, Stage::All);
    }

    #[divan::bench(args = CASES)]
    fn captures(bencher: Bencher, case: &Case) {
        time(bencher, case, Stage::Captures);
    }

    #[divan::bench(args = CASES)]
    fn checks(bencher: Bencher, case: &Case) {
        time(bencher, case, Stage::Checks);
    }
}

/// An item is a move.
mod make_and_unmake {
    use super::*;

    /// As in the search: a generated move is made on a copy, and dropping the copy unmakes it.
    #[divan::bench(args = CASES)]
    fn generated(bencher: Bencher, case: &Case) {
        let position = case.position();
        bencher.counter(position.legal_moves().len()).bench(|| {
            for child in black_box(&position).children() {
                black_box(&child);
            }
        });
    }

    /// As for a move from outside: it is tested, added to the history and taken back.
    #[divan::bench(args = CASES)]
    fn in_a_game(bencher: Bencher, case: &Case) {
        let mut game = Game::new(case.position());
        let moves = game.position().legal_moves();
        bencher.counter(moves.len()).bench_local(|| {
            for &mv in &moves {
                game.play(mv).unwrap();
                black_box(&mut game).undo();
            }
        });
    }
}

/// An item is one piece's attacks.
#[divan::bench(args = [PieceKind::Lance, PieceKind::Bishop, PieceKind::Rook])]
fn slider(bencher: Bencher, kind: PieceKind) {
    let positions: Vec<_> = CASES.iter().flat_map(Case::children).collect();
    let mut sliders = Vec::new();
    for position in &positions {
        let has_kind = |&from: &Square| position.piece_on(from).map(Piece::kind) == Some(kind);
        sliders.extend(Square::all().filter(has_kind).map(|from| (position, from)));
    }
    bencher.counter(sliders.len()).bench(|| {
        for &(position, from) in black_box(&sliders) {
            black_box(position.attacks_from(from));
        }
    });
}
