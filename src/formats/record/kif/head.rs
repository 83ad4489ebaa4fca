//! Reading all that comes before a game's moves.

use anyhow::{Result, bail};

use super::diagram::Start;
use super::endings::parse_result;
use super::prose::{is_all_moves, mentioned_turn, split_names};
use super::token::{Token, leading_number, moves_among_words, remark_text, token};
use crate::board::{Color, Position, Square, excerpt};
use crate::formats::record::error::RecordError;
use crate::formats::record::model::{Notes, Record, SIDES, parse_side};
use crate::formats::record::notation::japanese::{self, take_mark};
use crate::formats::record::source::Source;
use crate::util::text::narrow;

/// Leaves `source` at the first move, and says whether a board is drawn.
pub fn read_head(source: &mut Source) -> Result<Option<(Record, bool)>> {
    let (mut record, mut start) = (Record::new(Position::start()), Start::default());
    let (mut is_game, mut first_mover, mut sequel) = (false, None, None);
    let mut unread = source.clone();
    while let Some(line) = source.next_line()? {
        let plain = narrow(line);
        let token = match token(line, &plain) {
            // The address that a record was copied from starts no game.
            Token::Header("http" | "https", _) => {
                record.remarks.push(line.to_owned());
                unread = source.clone();
                continue;
            }
            token => token,
        };
        let moves = moves_among_words(token, &plain);
        if let Some(mut moves) = moves
            && sequel.get_or_insert_with(|| Sequel::of(source)).makes_game_of(moves)
        {
            let words = plain[..plain.len() - moves.len()].chars().count();
            unread.skip(line.chars().take(words).map(char::len_utf8).sum());
            (is_game, first_mover) = (true, take_mark(&mut moves));
            break;
        }
        match token {
            Token::Declaration if is_game => break,
            Token::Start(line) if start.repeats(line) => break,
            Token::Heading => {
                (is_game, unread) = (true, source.clone());
                break;
            }
            Token::Numbered(_, mut text) | Token::Moves(mut text) => {
                (is_game, first_mover) = (true, take_mark(&mut text));
                break;
            }
            Token::Summary if is_game => break,
            Token::Start(line) => {
                start.add(line, source.offset)?;
                sequel = None;
            }
            Token::Header(key, value) => {
                start.hint_turn(mentioned_turn(key), source.offset);
                add_header(&mut record, key, value);
            }
            Token::Text if is_damaged_first_move(&plain) => {
                bail!(RecordError::NotKifMove(excerpt(line)))
            }
            Token::Text => {
                source.pass_over()?;
                start.hint_turn(mentioned_turn(&plain), source.offset);
                if moves.is_some() || parse_result(&plain, Color::Black).is_some() {
                    record.notes.comments.push(line.to_owned());
                } else {
                    record.stray_lines.push(line.to_owned());
                }
            }
            Token::Summary => record.notes.comments.push(line.to_owned()),
            Token::Remark => record.remarks.extend(remark_text(line)),
            _ => add_note(&mut record.notes, token),
        }
        start.has_handicap_words |= SIDES[1].iter().any(|side| line.starts_with(side));
        is_game |= matches!(token, Token::Declaration | Token::Start(_) | Token::Header(..));
        unread = source.clone();
    }
    *source = unread;
    let first_origin = start.has_board().then(|| first_origin(source)).flatten();
    record.start =
        start.position(first_mover.or(first_origin.and_then(|from| start.owner(from))))?;
    record.stray_lines.extend(start.unknown_handicap().map(|name| format!("手合割：{name}")));
    Ok(is_game.then_some((record, start.has_board())))
}

/// The square that the first move starts from, if it names one.
fn first_origin(source: &Source) -> Option<Square> {
    let origin = |line| match token(line, &narrow(line)) {
        Token::Comment(_) | Token::Bookmark(_) | Token::Remark => None,
        Token::Numbered(_, text) => Some(japanese::parse(text).and_then(|(said, _)| said.from)),
        _ => Some(None),
    };
    source.lines_ahead().find_map(origin)?
}

pub fn add_note(notes: &mut Notes, token: Token) {
    match token {
        Token::Comment(text) => notes.comments.push(text.to_owned()),
        // Only one can be shown.
        Token::Bookmark(name) => notes
            .remarks
            .extend(notes.bookmark.replace(name.to_owned()).map(|old| format!("&{old}"))),
        _ => {}
    }
}

pub fn add_header(record: &mut Record, key: &str, value: &str) {
    match parse_side(key).and_then(|color| Some((color, split_names(color, value)?))) {
        Some((color, (first, second))) => {
            record.add_header(key, first);
            second.trim().clone_into(&mut record.names[(!color).index()]);
        }
        None => record.add_header(key, value),
    }
}

/// In a file that is read in the wrong encoding, every move would otherwise pass for a title.
fn is_damaged_first_move(plain: &str) -> bool {
    let has_origin = |rest: &str| {
        rest.as_bytes()
            .windows(4)
            .any(|four| matches!(four, [b'(', b'1'..=b'9', b'1'..=b'9', b')']))
    };
    leading_number(plain).is_some_and(|(number, rest)| number == 1 && has_origin(rest))
}

/// What follows a line that has moves among other words, and so tells a title from the game.
#[derive(Clone, Copy)]
enum Sequel {
    /// The start position, or KIF's numbered moves.
    WholeGame,
    MoreMoves,
    Nothing,
}

impl Sequel {
    fn of(source: &Source) -> Self {
        let tell = |line| match token(line, &narrow(line)) {
            Token::Start(_) | Token::Heading | Token::Numbered(1, _) => Some(Self::WholeGame),
            Token::Moves(_) | Token::Numbered(..) => Some(Self::MoreMoves),
            Token::Declaration | Token::Summary => Some(Self::Nothing),
            _ => None,
        };
        source.lines_ahead().find_map(tell).unwrap_or(Self::Nothing)
    }

    fn makes_game_of(self, moves: &str) -> bool {
        match self {
            Self::WholeGame => false,
            Self::MoreMoves => true,
            Self::Nothing => is_all_moves(moves),
        }
    }
}
