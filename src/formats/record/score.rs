//! The scores that engines leave in comments, and the ratings that servers do.

use super::model::{MATE_SCORE, Notes, Record};
use crate::board::Color;

impl Record {
    /// The rating that floodgate gives the player of `color`.
    pub fn rating(&self, color: Color) -> Option<f64> {
        let key = ["black_rate:", "white_rate:"][color.index()];
        let mut lines = self.remarks.iter().chain(&self.notes.comments);
        lines.find_map(|line| line.strip_prefix(key)?.rsplit(':').next()?.trim().parse().ok())
    }
}

impl Notes {
    /// What the engine that played this move thought of it, in centipawns for Black, if a comment says
    /// so as floodgate, ShogiGUI or ShogiHome do. A mate is 100,000.
    pub fn score(&self) -> Option<i32> {
        self.comments.iter().find_map(|comment| parse_score(comment.strip_prefix('*')?))
    }
}

fn parse_score(comment: &str) -> Option<i32> {
    let mut words = comment.split_whitespace();
    let text = match words.next()? {
        "対局" => {
            words.find(|&word| word == "評価値")?;
            words.next()?
        }
        first => first.strip_prefix("評価値=").unwrap_or(first),
    };
    match text.trim_end_matches(['↑', '↓']) {
        "+詰" => Some(MATE_SCORE),
        "-詰" => Some(-MATE_SCORE),
        number => number.parse().ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_players_own_score_is_read() {
        for (comment, score) in [
            ("* -30 +8822UM #9", Some(-30)),
            ("*対局 時間 00:01.2 深さ 3/5 評価値 20↑ 読み筋 ▲７六歩(77)", Some(20)),
            ("*対局 評価値 -詰 7", Some(-MATE_SCORE)),
            ("*評価値=45", Some(45)),
            ("*解析 0 評価値 20", None),
            ("30 moves to go", None),
            ("*", None),
        ] {
            let notes = Notes { comments: vec![comment.to_owned()], ..Notes::default() };
            assert_eq!(notes.score(), score, "{comment}");
        }
    }
}
