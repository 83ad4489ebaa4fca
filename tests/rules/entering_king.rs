//! Declarations at their exact thresholds, and the try rule.

use hisshi::board::Color::{self, Black, White};
use hisshi::board::DeclarationError::*;
use hisshi::board::EnteringKingRule::{
    self, Points24, Points24Handicap, Points27, Points27Handicap, Try,
};
use hisshi::board::PieceKind::{self, *};
use hisshi::board::{DeclarationError, Outcome, Piece, Position, Setup, Square};

use crate::game;

/// A position in which the side to move has its king and ten other pieces in the enemy camp.
struct Entered(Setup);

impl Entered {
    /// `color` counts `points`, from 23 to 33. The opponent holds the rest of the set, but for
    /// `missing` lances.
    fn new(color: Color, points: u32, missing: u32) -> Self {
        let mut entered = Self(Setup::new(color));
        for (file, kind) in [(1, Dragon), (2, Horse)] {
            entered = entered.with((file, 3), Some((color, kind)));
        }
        for place in (3..=9).map(|file| (file, 3)).chain([(9, 2)]) {
            entered = entered.with(place, Some((color, Tokin)));
        }
        // The board counts 18, and a rook in hand makes it 23.
        let pawns = points - 23;
        entered.0.hold(color, Rook, 1);
        entered.0.hold(color, Pawn, pawns);
        let small = [(Gold, 4), (Silver, 4), (Knight, 4), (Lance, 4 - missing), (Pawn, 10 - pawns)];
        for (kind, count) in small.into_iter().chain([(Bishop, 1)]) {
            entered.0.hold(!color, kind, count);
        }
        entered.with((1, 1), Some((color, King))).with((9, 9), Some((!color, King)))
    }

    /// Changes one square, whose file and rank are as the side to move sees them.
    fn with(mut self, (file, rank): (u8, u8), content: Option<(Color, PieceKind)>) -> Self {
        let (file, rank) = if self.0.turn == Black { (file, rank) } else { (10 - file, 10 - rank) };
        let piece = content.map(|(color, kind)| Piece::new(color, kind));
        self.0.place(Square::new(file, rank).unwrap(), piece);
        self
    }

    fn declare(&self, rule: EnteringKingRule) -> Result<(), DeclarationError> {
        Position::try_from(&self.0).unwrap().declaration(rule)
    }
}

#[test]
fn each_rule_needs_exactly_its_points() {
    for (rule, black, white) in [
        (Points27, 28, 27),
        (Points27Handicap, 28, 27),
        (Points24, 31, 31),
        (Points24Handicap, 31, 31),
    ] {
        for (color, needed) in [(Black, black), (White, white)] {
            let declare = |points| Entered::new(color, points, 0).declare(rule);
            assert_eq!(declare(needed), Ok(()), "{rule:?}, {color}");
            let points = needed - 1;
            assert_eq!(declare(points), Err(TooFewPoints { points, needed }), "{rule:?}, {color}");
        }
    }
}

#[test]
fn the_handicap_forms_count_missing_pieces_for_white_alone() {
    for (plain, handicap, black, white) in
        [(Points27, Points27Handicap, 28, 27), (Points24, Points24Handicap, 31, 31)]
    {
        let short = |points, needed| Err(TooFewPoints { points, needed });
        assert_eq!(Entered::new(White, white - 2, 2).declare(handicap), Ok(()));
        assert_eq!(Entered::new(White, white - 3, 2).declare(handicap), short(white - 1, white));
        assert_eq!(Entered::new(White, white - 2, 2).declare(plain), short(white - 2, white));
        assert_eq!(Entered::new(Black, black - 1, 2).declare(handicap), short(black - 1, black));
    }
}

#[test]
fn ten_pieces_besides_the_king_must_be_in_the_camp() {
    for color in Color::ALL {
        let retreated =
            Entered::new(color, 33, 0).with((9, 3), None).with((9, 4), Some((color, Tokin)));
        assert_eq!(retreated.declare(Points27), Err(TooFewPieces(9)), "{color}");
    }
}

#[test]
fn a_piece_outside_the_camp_counts_nothing() {
    let with_lance = |rank| Entered::new(Black, 27, 1).with((5, rank), Some((Black, Lance)));
    assert_eq!(with_lance(2).declare(Points27), Ok(()));
    assert_eq!(with_lance(4).declare(Points27), Err(TooFewPoints { points: 27, needed: 28 }));
}

#[test]
fn the_king_must_be_in_the_camp_and_not_in_check() {
    for color in Color::ALL {
        let kingless = || Entered::new(color, 33, 1).with((1, 1), None);
        assert_eq!(kingless().declare(Points27), Err(KingOutsideCamp), "{color}");
        let outside = kingless().with((1, 4), Some((color, King)));
        assert_eq!(outside.declare(Points27), Err(KingOutsideCamp), "{color}");
        let checked = kingless().with((1, 2), Some((color, King)));
        assert_eq!(checked.declare(Points27), Ok(()), "{color}");
        let checked = checked.with((1, 1), Some((!color, Lance)));
        assert_eq!(checked.declare(Points27), Err(InCheck), "{color}");
    }
}

#[test]
fn some_rules_have_no_declaration() {
    for rule in [EnteringKingRule::None, Try] {
        assert_eq!(Entered::new(Black, 33, 0).declare(rule), Err(NotInRules));
    }
}

#[test]
fn a_try_wins_on_the_other_kings_first_square_and_only_under_its_rule() {
    let outcome = |rule, turn, mv| {
        let mut game = game(&format!("9/4K4/9/9/9/9/9/4k4/9 {turn} - 1 moves {mv}"));
        game.rules.entering_king = rule;
        game.outcome()
    };
    assert_eq!(outcome(Try, 'b', "5b5a"), Some(Outcome::Try { winner: Black }));
    assert_eq!(outcome(Try, 'w', "5h5i"), Some(Outcome::Try { winner: White }));
    assert_eq!(outcome(Try, 'b', "5b4a"), None);
    assert_eq!(outcome(Points27, 'b', "5b5a"), None);
}
