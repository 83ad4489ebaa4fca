//! Links that hold a whole game: those of Kento, of lishogi's analysis board and of Piyo Shogi.

use anyhow::{Context, Result, ensure};

use super::model::{EVENT, SIDES};
use crate::board::excerpt;
use crate::util::text::decode_line;

const HOSTS: [&str; 3] = ["kento-shogi.com", "lishogi.org", "studiok-i.net"];
/// Piyo Shogi's app has a scheme in place of a host.
const APP_SCHEME: &str = "piyoshogi";
/// Each parameter that names something, with its header.
const HEADERS: [(&str, &str); 3] =
    [("sente_name", SIDES[0][0]), ("gote_name", SIDES[0][1]), ("game_name", EVENT)];

pub fn is_link(line: &str) -> bool {
    Link::parse(line).is_some()
}

pub struct Link<'a> {
    path: &'a str,
    query: &'a str,
}

impl<'a> Link<'a> {
    /// `None` unless `line` is a link of those sites, and has a position or moves.
    pub fn parse(line: &'a str) -> Option<Self> {
        let (scheme, rest) = line.split_once("://")?;
        // What follows `#` is only the move to show first.
        let rest = rest.split('#').next()?;
        let (address, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (host, path) = address.split_once('/').unwrap_or((address, ""));
        let is_known =
            ["http", "https"].contains(&scheme) && HOSTS.contains(&host.trim_start_matches("www."));
        let link = Self { path, query };
        let has_game = link.start().or(link.get("moves")).or(link.get("branch")).is_some();
        ((is_known || scheme == APP_SCHEME) && has_game).then_some(link)
    }

    /// A parameter, as it is written.
    fn get(&self, wanted: &str) -> Option<&'a str> {
        let mut pairs = self.query.split('&').filter_map(|pair| pair.split_once('='));
        pairs.find(|&(key, value)| key == wanted && !value.is_empty()).map(|(_, value)| value)
    }

    fn start(&self) -> Option<&'a str> {
        // The name of any other variant stays, and is refused as an SFEN.
        let board = self.path.strip_prefix("analysis/").or(self.path.strip_prefix("editor/"));
        let board = board.map(|board| board.trim_start_matches("standard").trim_start_matches('/'));
        board.filter(|board| !board.is_empty()).or(self.get("initpos")).or(self.get("sfen"))
    }

    fn moves(&self, key: &str) -> Vec<String> {
        let moves = unescape(self.get(key).unwrap_or_default());
        moves.split(['.', '_', ' ']).filter(|mv| !mv.is_empty()).map(str::to_owned).collect()
    }

    /// The game, in the words of USI's `position` command.
    pub fn command(&self) -> Result<String> {
        let start = words(self.start().unwrap_or("startpos")).replace('_', " ");
        let (mut moves, branch) = (self.moves("moves"), self.moves("branch"));
        if !branch.is_empty() {
            let from = self.get("branchFrom").context("the link has a branch but no branchFrom")?;
            let refusal = || format!("branchFrom is {:?}, not a number of moves", excerpt(from));
            let (from, count) = (from.parse::<usize>().ok().with_context(refusal)?, moves.len());
            ensure!(from <= count, "the link's branch follows move {from}, and it has {count}");
            moves.splice(from.., branch);
        }
        let start = start.replace("sfen startpos", "startpos");
        let keyword = if start.contains(" moves") { "" } else { "moves" };
        Ok(format!("{start} {keyword} {}", moves.join(" ")))
    }

    pub fn headers(&self) -> impl Iterator<Item = (&'static str, String)> {
        HEADERS.into_iter().filter_map(|(key, header)| Some((header, words(self.get(key)?))))
    }
}

/// A `+` is a space, unless spaces are spelt in another way: it may then be a promotion.
fn words(value: &str) -> String {
    match value.contains([' ', '_']) || value.contains("%20") {
        true => unescape(value),
        false => unescape(&value.replace('+', " ")),
    }
}

fn unescape(value: &str) -> String {
    let mut parts = value.split('%');
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        match part.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => bytes.extend([byte].into_iter().chain(part[2..].bytes())),
            None => bytes.extend([b'%'].into_iter().chain(part.bytes())),
        }
    }
    decode_line(&bytes).into_owned()
}
