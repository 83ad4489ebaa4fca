//! Telling a record's format from its content.

use anyhow::Result;

use super::error::RecordError;
use super::link::is_link;
use super::source::Source;
use super::{csa, jkf, kif, usi};
use crate::board::{Move, excerpt};
use crate::util::text::{content_lines, decode_lossily};

/// KIF, KI2 and board diagrams share one reader, as do USI, SFEN and links.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Kif,
    Csa,
    Jkf,
    Usi,
}

impl Family {
    /// Of a file that starts with `head`, in any encoding.
    pub fn of(head: &[u8]) -> Option<Self> {
        detect(&mut Source::new(&decode_lossily(head), holds_moves)).ok()?
    }
}

/// Whether a file that starts with `head` is one of games, sound or damaged.
pub fn is_record(head: &[u8]) -> bool {
    const MAX_TITLE_LINES: usize = 40;
    let text = decode_lossily(head);
    let top = String::from_iter(text.split_inclusive('\n').take(MAX_TITLE_LINES));
    let mut source = Source::new(&top, holds_moves);
    let family = detect(&mut source);
    match family {
        _ if top.contains('\0') || top.trim_start().starts_with('<') => false,
        // A book has lines of SFEN too, and a match's state is JSON.
        Ok(Some(Family::Usi)) => {
            content_lines(source.rest()).take(3).all(|(_, line)| usi::is_game_line(line))
        }
        Ok(Some(Family::Jkf)) => {
            let packed = String::from_iter(text.split_whitespace());
            ["\"header\":{", "\"moves\":[{"].iter().any(|field| packed.contains(field))
        }
        _ => matches!(family, Ok(Some(_))),
    }
}

pub fn holds_moves(text: &str) -> bool {
    let line = text.lines().next().unwrap_or_default().trim_end();
    (line.starts_with(['+', '-']) && csa::is_csa(line))
        || (usi::is_usi(line) && line.contains(" moves "))
        || line.split(' ').all(|word| word.parse::<Move>().is_ok())
        || kif::is_move(line)
        || jkf::is_jkf(text)
}

/// Goes by the first line that only one family could have. `source` is left where reading starts:
/// past any title, unless the family has lines of its own that come before that one.
pub fn detect(source: &mut Source) -> Result<Option<Family>> {
    let top = source.clone();
    let (mut first_unknown, mut link) = (None, None);
    loop {
        if jkf::is_jkf(source.rest()) {
            return Ok(Some(Family::Jkf));
        }
        let here = source.clone();
        let Some(line) = source.next_line()? else { break };
        // After a game, `#` or `;` starts a title, which may have a colon too.
        let head = line.split(['#', ';']).next().unwrap_or(line);
        let is_header = || head.contains('：') || line.contains('：') && !usi::is_usi(head);
        let (family, start) =
            if (is_link(line) && link.is_none()) || (usi::is_usi(line) && is_header()) {
                // Above a record, a link only says where that came from, and a header may quote moves.
                link.get_or_insert(here);
                continue;
            } else if usi::is_game_line(line) {
                (Family::Usi, link.unwrap_or(here))
            } else if csa::is_csa(line) {
                // A KIF header may start as CSA does. A later line decides.
                if line.contains('：') {
                    continue;
                }
                (Family::Csa, top)
            } else if kif::is_kif(line) {
                (Family::Kif, top)
            } else {
                first_unknown = first_unknown.or(Some(line).filter(|line| !line.starts_with('#')));
                continue;
            };
        *source = start;
        return Ok(Some(family));
    }
    if let Some(link) = link {
        *source = link;
        return Ok(Some(Family::Usi));
    }
    let Some(line) = first_unknown else { return Ok(None) };
    source.point_at(line);
    Err(RecordError::NoRecord(excerpt(line)).into())
}
