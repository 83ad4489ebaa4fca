//! Levels as people name them.

use anyhow::{Context, Result};

use crate::engine::Level;
use crate::formats::record::notation::kanji_number;
use crate::tools::language::{Language, say};
use crate::util::text::narrow;

pub fn all_levels() -> impl Iterator<Item = Level> {
    (1..=Level::FULL.number()).filter_map(Level::new)
}

/// Reads a level's number, or its rank: `5k`, `3 dan`, `5級`, `三段`.
pub fn parse_level(text: &str) -> Result<Level> {
    let text = narrow(text).to_lowercase().replace(' ', "").replace("-k", "k").replace("-d", "d");
    let text = text.replace("shodan", "1dan").replace('初', "一");
    all_levels().find(|&level| spellings(level).contains(&text)).with_context(|| {
        let language = Language::current();
        say!(
            language,
            "play-bad-level",
            levels = Level::FULL.number(),
            top = language.rank(Level::FULL)
        )
    })
}

fn spellings(level: Level) -> Vec<String> {
    let rank = level.to_string();
    let (grade, unit) = rank.split_once(' ').unwrap_or_default();
    let units = if unit == "kyu" { ["kyu", "k", "級"] } else { ["dan", "d", "段"] };
    let in_kanji = kanji_number(grade.parse().unwrap_or_default()) + units[2];
    let in_digits = units.map(|unit| format!("{grade}{unit}"));
    in_digits.into_iter().chain([in_kanji, level.number().to_string()]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_is_a_number_or_a_rank() {
        let number = |text| parse_level(text).ok().map(Level::number);
        assert_eq!(["11", "5k", "5 KYU", "５級", "五級"].map(number), [Some(11); 5]);
        assert_eq!(["初段", "shodan", "1-dan", "1d"].map(number), [Some(16); 4]);
        assert_eq!(["十五級", "十級", "三段", "8dan"].map(number), [1, 6, 18, 23].map(Some));
        assert_eq!(["", "0", "24", "-5", "16k", "9dan", "段"].map(number), [None; 7]);
        assert!(all_levels().all(|level| parse_level(&level.to_string()).unwrap() == level));
    }
}
