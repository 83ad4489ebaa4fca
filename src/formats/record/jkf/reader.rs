//! Reading one game of a file that has one, several in a row, or an array of them.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::schema::{self, DROP, Entry, Game, Initial, MOTIONS, OTHER, Place, SIDES, Time};
use super::unknown::{ENTRY, GAME};
use crate::board::{Color, Piece, PieceKind, Position, Setup, Square, excerpt};
use crate::formats::record::builder::{Builder, check_nesting};
use crate::formats::record::csa::{parse_code, read_ending};
use crate::formats::record::error::RecordError;
use crate::formats::record::model::Record;
use crate::formats::record::notation::Description;
use crate::formats::record::source::{MAX_GAME_BYTES, Source};
use crate::formats::record::starts::NAMED_STARTS;

pub fn is_jkf(text: &str) -> bool {
    let object = text.strip_prefix('[').unwrap_or(text).trim_start().strip_prefix('{');
    object.is_some_and(|inside| inside.trim_start().starts_with(['"', '}']))
}

pub fn read_game(source: &mut Source) -> Result<Option<Record>> {
    while source.rest().starts_with(['[', ',', ']']) {
        source.skip(1);
    }
    if source.rest().is_empty() {
        return Ok(None);
    }
    source.begin_game();
    let (game, whole) = take_game(source)?;
    let start = game.initial.map(|initial| start(parse(initial.get(), source)?)).transpose()?;
    let mut builder = Builder::new(Record::new(start.unwrap_or_else(Position::start)));
    GAME.collect(&without(whole, &game.moves), &mut builder.record.unknown_fields);
    // A converter from KIF leaves the handicap among the headers as well.
    for (key, value) in game.header.iter().filter(|(key, _)| *key != "手合割") {
        match value {
            Value::Null => {}
            Value::String(text) => builder.record.add_header(key, text),
            other => builder.record.add_header(key, &other.to_string()),
        }
    }
    read_line(&mut builder, &game.moves, source, 0)?;
    builder.finish().map(Some)
}

/// The next game, and its text.
fn take_game<'a>(source: &mut Source<'a>) -> Result<(Game<&'a RawValue, &'a RawValue>, &'a str)> {
    let rest = source.rest();
    let allowed = &rest[..rest.floor_char_boundary(MAX_GAME_BYTES)];
    let mut games = serde_json::Deserializer::from_str(allowed).into_iter();
    if let Some(Ok(game)) = games.next() {
        return Ok((game, source.take(games.byte_offset())?));
    }
    // Step by step, to name the first fault: in the JSON, in its size, or in its fields.
    let whole =
        parse::<&RawValue>(rest, source).and_then(|whole| source.take(whole.get().len()))?;
    Ok((parse(whole, source)?, whole))
}

/// `whole` with the array of `items` emptied. They are nearly all of it.
fn without(whole: &str, items: &[&RawValue]) -> String {
    let offset = |item: &RawValue| item.get().as_ptr().addr() - whole.as_ptr().addr();
    let Some((first, last)) = items.first().zip(items.last()) else { return whole.to_owned() };
    [&whole[..offset(first)], &whole[offset(last) + last.get().len()..]].concat()
}

/// Reads the value at the front of `text`, and leaves `source` pointing at it or at its fault.
fn parse<'a, T: Deserialize<'a>>(text: &'a str, source: &mut Source) -> Result<T> {
    source.point_at(text);
    T::deserialize(&mut serde_json::Deserializer::from_str(text)).map_err(|error| {
        source.point_at(text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or(text));
        // The parser counts lines from the start of `text`, not of the file.
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        RecordError::NotJkf(cause.chars().take(200).collect()).into()
    })
}

fn read_line(
    builder: &mut Builder,
    line: &[&RawValue],
    source: &mut Source,
    depth: usize,
) -> Result<()> {
    check_nesting(depth)?;
    let mut branches = Vec::new();
    for raw in line {
        let entry: Entry<&RawValue> = parse(raw.get(), source)?;
        branches.extend(entry.forks.map(|forks| (builder.plies(), forks)));
        if let Some(mv) = &entry.mv {
            let to = || mv.to.map(|Place { x, y }| format!(" to {x}{y}")).unwrap_or_default();
            let written = || excerpt(&mv.piece) + &to();
            builder.play(written, source.offset, |position, last| {
                Ok(describe(mv)?.resolve(position, last)?)
            })?;
        }
        if let Some(word) = &entry.special {
            read_ending(builder, word)?;
        }
        let notes = builder.notes();
        ENTRY.collect(raw.get(), &mut notes.unknown_fields);
        if let Some(times) = &entry.time {
            notes.time = Some(duration(&times.now).context("the time is too long")?);
        }
        for comment in entry.comments.iter().flatten() {
            notes.comments.extend(comment.split('\n').map(|line| line.trim_end().to_owned()));
        }
    }
    for (plies, forks) in branches.iter().rev() {
        for fork in forks {
            let Some(first) = fork.first() else { continue };
            source.point_at(first.get());
            builder.branch(*plies)?;
            read_line(builder, fork, source, depth + 1)?;
        }
    }
    Ok(())
}

fn duration(time: &Time) -> Option<Duration> {
    let minutes = time.h.unwrap_or(0).checked_mul(60)?.checked_add(time.m)?;
    let seconds = u32::try_from(minutes.checked_mul(60)?.checked_add(time.s)?).ok()?;
    Some(Duration::from_secs(seconds.into()))
}

fn color(number: u8) -> Result<Color> {
    Color::ALL.get(usize::from(number)).copied().context("a color is 0 or 1")
}

fn kind(code: &str) -> Result<PieceKind> {
    parse_code(code).with_context(|| format!("{:?} is not a piece, such as FU", excerpt(code)))
}

fn square(Place { x, y }: Place) -> Result<Square> {
    Square::new(x, y).with_context(|| format!("x {x}, y {y} is off the board"))
}

fn describe(mv: &schema::Move) -> Result<Description> {
    ensure!(mv.to.is_some() || mv.same == Some(true), "it has no destination");
    let relative = mv.relative.as_deref().unwrap_or_default();
    Ok(Description {
        color: mv.color.map(color).transpose()?,
        from: mv.from.map(square).transpose()?,
        side: SIDES.iter().find(|(letter, _)| relative.contains(*letter)).map(|&(_, side)| side),
        motion: MOTIONS.iter().find(|(letter, _)| relative.contains(*letter)).map(|&(_, way)| way),
        drops: mv.from.is_none() && relative.chars().all(|letter| letter == DROP),
        promotes: mv.promote,
        ..Description::new(kind(&mv.piece)?, mv.to.map(square).transpose()?)
    })
}

fn start(initial: Initial) -> Result<Position> {
    if let Some(named) = NAMED_STARTS.iter().find(|start| start.jkf == initial.preset) {
        return Ok(named.position);
    }
    let Some(data) = initial.data else {
        bail!("{:?} is no known handicap, and {OTHER} needs its data", excerpt(&initial.preset));
    };
    let mut setup = Setup::new(color(data.color)?);
    for (square, cell) in Square::all().zip(data.board.iter().flatten()) {
        let Some(code) = &cell.kind else { continue };
        let owner = cell.color.with_context(|| format!("the piece on {square} has no color"))?;
        setup.place(square, Some(Piece::new(color(owner)?, kind(code)?)));
    }
    for (color, hand) in Color::ALL.into_iter().zip(&data.hands) {
        for (code, &count) in hand {
            setup.hold(color, kind(code)?, count);
        }
    }
    Ok(Position::try_from(&setup).map_err(RecordError::Impossible)?)
}
