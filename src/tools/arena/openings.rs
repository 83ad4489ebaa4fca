//! The positions that games start from.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::state::State;
use crate::board::{Game, Position, Rules};
use crate::formats::record::{InputEncoding, read_games};

const MAX_LINE_BYTES: usize = 32 << 10;

/// At least one opening, in the order of play, each legal and not yet decided.
#[derive(Clone)]
pub struct Openings {
    /// Kept as text, which is a hundredth of the size of the games.
    lines: Vec<String>,
    rules: Rules,
}

impl Openings {
    pub fn start_position(rules: Rules) -> Self {
        Self { lines: vec![Game::new(Position::start()).to_string()], rules }
    }

    /// The positions of `book/openings.sfen`.
    pub fn built_in(rules: Rules) -> Result<Self> {
        let sfens = include_str!("../../../book/openings.sfen").lines();
        let lines = sfens.map(|sfen| checked(sfen.parse()?, rules)).collect::<Result<_>>();
        let hint = "-maxmoves is too low for the built-in openings; try -openings startpos";
        Ok(Self { lines: lines.context(hint)?, rules })
    }

    /// Reads the main line of each game in a file of any format, keeping at most `plies` moves.
    pub fn read(
        path: &Path,
        encoding: Option<InputEncoding>,
        plies: Option<usize>,
        rules: Rules,
    ) -> Result<Self> {
        let mut lines = Vec::new();
        read_games(path, encoding, |mut record| {
            record.main.moves.truncate(plies.unwrap_or(usize::MAX));
            lines.push(checked(record.game(), rules)?);
            Ok(())
        })?;
        Ok(Self { lines, rules })
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn shuffle(&mut self, seed: u64) {
        // Sorted by 64-bit keys, as `Rng::shuffle` gives another order on a 32-bit machine.
        let mut rng = fastrand::Rng::with_seed(seed);
        self.lines.sort_by_cached_key(|_| rng.u64(..));
    }

    /// Makes the opening with this number, from 1, the first.
    pub fn start_at(&mut self, number: usize) -> Result<()> {
        ensure!(
            (1..=self.len()).contains(&number),
            "start={number} is past the last opening, {}",
            self.len()
        );
        self.lines.rotate_left(number - 1);
        Ok(())
    }

    /// The game that `round` starts from. After the last opening comes the first again.
    pub fn game(&self, round: u64) -> Result<Game> {
        let mut game: Game = self.lines[(round % self.len() as u64) as usize].parse()?;
        game.rules = self.rules;
        Ok(game)
    }

    /// The position in which each opening ends.
    pub fn positions(&self) -> Result<Vec<Position>> {
        (0..self.len() as u64).map(|number| Ok(*self.game(number)?.position())).collect()
    }

    /// The count and an FNV-1a hash, which unlike the standard hasher is the same in every build.
    pub fn fingerprint(&self) -> String {
        let bytes = self.lines.iter().flat_map(|line| line.bytes().chain([b'\n']));
        let hash = bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        });
        format!("{}-{hash:016x}", self.len())
    }
}

/// The built-in openings, unless `state` holds games from the start position. Commands that name no
/// openings have made such files, and must still resume them.
pub fn default_openings(state: Option<&Path>, rules: Rules) -> Result<Openings> {
    let start = Openings::start_position(rules);
    match state.map(State::read) {
        Some(Ok(State { settings, games, .. }))
            if !games.is_empty() && settings.openings == start.fingerprint() =>
        {
            Ok(start)
        }
        _ => Openings::built_in(rules),
    }
}

fn checked(mut game: Game, rules: Rules) -> Result<String> {
    game.rules = rules;
    if let Some(outcome) = game.outcome() {
        bail!("the game is already over: {outcome}");
    }
    let line = game.to_string();
    ensure!(line.len() <= MAX_LINE_BYTES, "it is longer than the limit of {MAX_LINE_BYTES} bytes");
    Ok(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, plies: Option<usize>) -> Result<Openings> {
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, text)?;
        Openings::read(file.path(), None, plies, Rules::default())
    }

    #[test]
    fn spelling_does_not_change_the_fingerprint_and_order_does() {
        let plain = read("startpos moves 7g7f\nstartpos moves 2g2f", None).unwrap();
        let text = format!(
            "\u{feff}# book\r\nposition startpos moves 7g7f 3c3d\r\n\r\n{}  moves 2g2f",
            Position::start()
        );
        let mut dressed = read(&text, Some(1)).unwrap();
        assert_eq!(dressed.fingerprint(), plain.fingerprint());
        dressed.start_at(2).unwrap();
        assert_ne!(dressed.fingerprint(), plain.fingerprint());
        assert_eq!(dressed.game(3).unwrap().to_string(), "startpos moves 7g7f");
    }

    #[test]
    fn the_output_of_genfens_is_an_opening_file() {
        let sfen = "4k4/9/9/9/9/9/9/9/4K4 w P 10";
        let openings = read(&format!("info string genfens {sfen}\n"), None).unwrap();
        assert_eq!(openings.lines, [format!("sfen {sfen}")]);
    }

    /// A new order would keep every saved match with `order=random` from resuming.
    #[test]
    fn a_seed_always_gives_the_same_order() {
        let mut openings = Openings {
            lines: "abcdefgh".chars().map(String::from).collect(),
            rules: Rules::default(),
        };
        openings.shuffle(0);
        assert_eq!(openings.lines.concat(), "becfdhag");
    }

    #[test]
    fn a_decided_opening_is_refused() {
        let error = read("startpos\n4k4/4G4/4P4/9/9/9/9/9/4K4 w - 1", None).err().unwrap();
        assert!(format!("{error:#}").contains("line 2: the game is already over"), "{error:#}");
    }
}
