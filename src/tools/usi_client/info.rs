//! What an engine's `info` lines say about a search.

/// A score from the point of view of the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    Centipawns(i32),
    Mate { winning: bool },
}

impl Score {
    fn parse(unit: &str, value: &str) -> Option<Self> {
        let winning = !value.starts_with('-');
        match (unit, value.trim_start_matches(['+', '-'])) {
            ("cp", _) => value.parse().ok().map(Self::Centipawns),
            // Some engines give only the sign.
            ("mate", plies) if plies.bytes().all(|digit| digit.is_ascii_digit()) => {
                Some(Self::Mate { winning })
            }
            _ => None,
        }
    }
}

/// The latest value that a search reported for each field of its best line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Info {
    pub score: Option<Score>,
    pub nodes: Option<u64>,
    pub nps: Option<u64>,
}

impl Info {
    /// Takes in the words after `info`, passing over any that make no sense.
    pub(super) fn update(&mut self, fields: &str) {
        let mut new = *self;
        let mut is_best_line = true;
        let mut words = fields.split_ascii_whitespace();
        while let Some(word) = words.next() {
            let mut value = || words.next().unwrap_or_default();
            match word {
                "score" => new.score = Score::parse(value(), value()).or(new.score),
                "nodes" => new.nodes = value().parse().ok().or(new.nodes),
                "nps" => new.nps = value().parse().ok().or(new.nps),
                "multipv" => is_best_line = matches!(value(), "0" | "1"),
                "pv" | "string" => break,
                _ => {}
            }
        }
        *self = if is_best_line { new } else { Self { nodes: new.nodes, nps: new.nps, ..*self } };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_best_line_gives_the_score() {
        let mut info = Info::default();
        info.update("depth 3 multipv 1 score cp -12 lowerbound nodes 10 pv 7g7f");
        info.update("depth 2 score cp -90 multipv 2 nodes 20 nps 5");
        info.update("string depth 9 score cp 1");
        info.update("nodes many score");
        let score = Some(Score::Centipawns(-12));
        assert_eq!(info, Info { score, nodes: Some(20), nps: Some(5) });
    }

    #[test]
    fn a_mate_keeps_its_sign_without_a_length() {
        for (text, winning) in
            [("+", true), ("-", false), ("-0", false), ("-4", false), ("7", true)]
        {
            assert_eq!(Score::parse("mate", text), Some(Score::Mate { winning }));
        }
    }
}
