//! The start position: a handicap's name, or a drawn board with its hands.

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::token::{StartLine, leading_number};
use crate::board::{Color, Piece, PieceKind, Position, Setup, Square, excerpt};
use crate::formats::record::error::{Fault, RecordError};
use crate::formats::record::model::SIDES;
use crate::formats::record::notation::japanese::{
    FILES, NUMERALS, kanji_number, one_kanji, take_digit, take_mark, take_piece,
};
use crate::formats::record::starts::{NAMED_STARTS, hold_the_rest};

const FRAME: &str = "+---------------------------+\n";
const NOTHING: &str = "なし";

/// What the lines so far have said. They come in many orders.
#[derive(Default)]
pub struct Start {
    /// The name, and where it stands.
    handicap: Option<(String, usize)>,
    rows: Vec<[Option<Piece>; 9]>,
    /// Where the last row stands.
    board_offset: usize,
    hands: [Option<Holding>; 2],
    turn: Option<Color>,
    /// The side that free words seem to give the move to, and where they stand.
    hinted_turn: Option<(Color, usize)>,
    played: Option<(u32, Option<Color>)>,
    /// Whether the sides are called 下手 and 上手.
    pub has_handicap_words: bool,
}

enum Holding {
    Listed(Vec<(PieceKind, u32)>),
    TheRest,
}

impl Start {
    /// Whether `line` has been said, and so belongs to the next position.
    pub fn repeats(&self, line: StartLine) -> bool {
        match line {
            StartLine::Handicap(_) => self.handicap.is_some() && self.rows.len() == 9,
            StartLine::Hand(Some(color), _) => {
                self.hands[color.index()].is_some() && self.rows.len() == 9
            }
            _ => false,
        }
    }

    pub fn add(&mut self, line: StartLine, offset: usize) -> Result<()> {
        match line {
            StartLine::Handicap("") | StartLine::Frame => {}
            StartLine::Handicap(name) => self.handicap = Some((name.to_owned(), offset)),
            StartLine::Turn(None) => bail!("手番 is 先手 or 後手"),
            StartLine::Turn(color) => self.turn = color,
            StartLine::Hand(None, _) => bail!("a hand is 先手の持駒 or 後手の持駒"),
            StartLine::Hand(Some(color), text) => {
                let refusal = || format!("{:?} is not a hand, such as 飛　歩三", excerpt(text));
                let holding = parse_hand(text).with_context(refusal)?;
                let earlier = self.hands[color.index()].replace(holding);
                ensure!(earlier.is_none(), "{color}'s hand is given twice");
            }
            StartLine::Row(text) => {
                ensure!(self.rows.len() < 9, "the board has more than 9 ranks");
                self.rows.push(parse_row(text, self.rows.len() as u8 + 1)?);
                self.board_offset = offset;
            }
            StartLine::Played(text) => {
                let played = leading_number(text).and_then(|(count, mut rest)| {
                    Some((count.try_into().ok()?, take_mark(&mut rest)))
                });
                self.played = Some(played.context("手数＝ needs a number of moves")?);
            }
        }
        Ok(())
    }

    pub fn hint_turn(&mut self, color: Option<Color>, offset: usize) {
        self.hinted_turn = color.map(|color| (color, offset)).or(self.hinted_turn);
    }

    pub fn has_board(&self) -> bool {
        !self.rows.is_empty()
    }

    /// Whose piece is drawn on `square`.
    pub fn owner(&self, square: Square) -> Option<Color> {
        self.drawn().find(|&(drawn, _)| drawn == square)?.1.map(|piece| piece.color())
    }

    fn drawn(&self) -> impl Iterator<Item = (Square, Option<Piece>)> {
        (1..).zip(&self.rows).flat_map(|(rank, &row)| Square::along_rank(rank).zip(row))
    }

    /// A name such as 詰将棋, which says nothing of the position.
    pub fn unknown_handicap(&self) -> Option<&str> {
        let (name, _) = self.handicap.as_ref()?;
        NAMED_STARTS.iter().all(|start| !start.is_spelt(name)).then_some(name)
    }

    /// Whether it shows a handicap game in which 下手 has not moved.
    fn is_handicap_start(&self) -> bool {
        let (even, is_black) = (Position::start(), |piece: &Piece| piece.color() == Color::Black);
        let is_unmoved = |(square, piece): (Square, Option<Piece>)| {
            piece.filter(is_black) == even.piece_on(square).filter(is_black)
        };
        self.has_handicap_words && self.drawn().all(is_unmoved)
    }

    /// `first_mover` is who makes the first move, which serves a board that gives no turn.
    pub fn position(&self, first_mover: Option<Color>) -> Result<Position> {
        let name = self.handicap.as_ref().map_or("平手", |(name, _)| name);
        let named = NAMED_STARTS.iter().find(|start| start.is_spelt(name));
        let mut setup = match (named, &self.handicap) {
            _ if self.has_board() => {
                let last_mover = self.played.and_then(|(_, mover)| mover);
                let turn = first_mover.or(last_mover.map(|mover| !mover));
                let turn = turn.or(self.is_handicap_start().then_some(Color::White));
                Setup::new(
                    turn.or(named.map(|start| start.position.turn())).unwrap_or(Color::Black),
                )
            }
            (Some(start), _) => Setup::from(&start.position),
            (None, handicap) => bail!(Fault {
                offset: handicap.as_ref().map_or(0, |&(_, offset)| offset),
                cause: anyhow!("{:?} is no known handicap, and no board is drawn", excerpt(name)),
            }),
        };
        setup.turn = self.turn.unwrap_or(setup.turn);
        if let Some((hinted, offset)) = self.hinted_turn
            && self.has_board()
            && self.turn.or(first_mover).is_none()
            && hinted != setup.turn
        {
            let cause = anyhow!(
                "this may mean that {hinted} is to move: say so with 先手番 or 後手番 on a line of its own"
            );
            bail!(Fault { offset, cause });
        }
        self.fill(setup).map_err(|error| match self.has_board() {
            true => Fault { offset: self.board_offset, cause: error }.into(),
            false => error,
        })
    }

    fn fill(&self, mut setup: Setup) -> Result<Position> {
        let ranks = self.rows.len();
        ensure!(ranks == 0 || ranks == 9, RecordError::RankCount(ranks));
        for (square, piece) in self.drawn() {
            setup.place(square, piece);
        }
        if let Some((played, _)) = self.played.filter(|_| self.has_board()) {
            setup.move_number = played.saturating_add(1);
        }
        let mut takes_the_rest = None;
        for (color, holding) in Color::ALL.into_iter().zip(&self.hands) {
            match holding {
                Some(Holding::Listed(held)) => {
                    held.iter().for_each(|&(kind, count)| setup.hold(color, kind, count));
                }
                Some(Holding::TheRest) => takes_the_rest = Some(color),
                None => {}
            }
        }
        if let Some(color) = takes_the_rest {
            hold_the_rest(&mut setup, color).map_err(RecordError::Impossible)?;
        }
        Ok(Position::try_from(&setup).map_err(RecordError::Impossible)?)
    }
}

fn parse_row(text: &str, rank: u8) -> Result<[Option<Piece>; 9]> {
    let (mut cells, label) = text.split_once('|').unwrap_or((text, ""));
    let label = take_digit(&mut label.trim_start()).unwrap_or(rank);
    ensure!(label == rank, "rank {label} of the board stands where rank {rank} should");
    let mut row = Vec::new();
    while let cell = cells.trim_start()
        && !cell.is_empty()
    {
        if let Some(rest) = cell.strip_prefix(['・', '･', '.']) {
            row.push(None);
            cells = rest;
            continue;
        }
        let white = cell.strip_prefix(['v', 'V']);
        cells = white.or(cell.strip_prefix('^')).unwrap_or(cell);
        let kind = take_piece(&mut cells).with_context(|| {
            format!("rank {rank} of the board has no piece at {:?}", excerpt(cell))
        })?;
        row.push(Some(Piece::new(if white.is_some() { Color::White } else { Color::Black }, kind)));
    }
    let squares = row.len();
    Ok(row.try_into().map_err(|_| RecordError::RankLength { rank, squares })?)
}

fn parse_hand(mut text: &str) -> Option<Holding> {
    if text.starts_with("残り") {
        return Some(Holding::TheRest);
    }
    let mut held = Vec::new();
    while !["", NOTHING, "無し"].contains(&text) {
        let kind = take_piece(&mut text)?;
        let count = if let Some((count, rest)) = leading_number(text) {
            text = rest;
            count.try_into().ok()?
        } else if let Some(rest) = text.strip_prefix('十') {
            text = rest;
            10 + u32::from(take_digit(&mut text).unwrap_or(0))
        } else {
            take_digit(&mut text).unwrap_or(1).into()
        };
        held.push((kind, count));
        text = text.trim_start_matches([' ', '\t', ',', '、']);
    }
    Some(Holding::Listed(held))
}

/// The position alone, with its move number.
pub fn diagram_text(position: &Position) -> String {
    board_text(position, SIDES[0], position.move_number().saturating_sub(1))
}

/// A diagram that `played` moves led to. `sides` are the words for Black and White.
pub fn board_text(position: &Position, sides: [&str; 2], played: u32) -> String {
    let hand =
        |color: Color| format!("{}の持駒：{}\n", sides[color.index()], hand_text(position, color));
    let mut text = hand(Color::White) + " ";
    text.extend(FILES.iter().rev().flat_map(|&file| [' ', file]));
    text = text + "\n" + FRAME;
    for (rank, numeral) in (1..).zip(NUMERALS) {
        let cells = Square::along_rank(rank).flat_map(|square| match position.piece_on(square) {
            Some(piece) => [[" ", "v"][piece.color().index()], one_kanji(piece.kind())],
            None => [" ", "・"],
        });
        text += &format!("|{}|{numeral}\n", String::from_iter(cells));
    }
    text = text + FRAME + &hand(Color::Black);
    if played > 0 {
        // Kifu-for-JS rejects the line unless it is a remark.
        text += &format!("#手数＝{played}\n");
    }
    text + sides[position.turn().index()] + "番\n"
}

pub fn hand_text(position: &Position, color: Color) -> String {
    let held = PieceKind::IN_HAND.into_iter().filter_map(|kind| {
        let count = usize::from(position.hand(color).count(kind));
        let number = if count > 1 { kanji_number(count) } else { String::new() };
        (count > 0).then(|| one_kanji(kind).to_owned() + &number)
    });
    let held: Vec<String> = held.collect();
    if held.is_empty() { NOTHING.to_owned() } else { held.join("　") }
}
