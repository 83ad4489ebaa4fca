//! An option as an engine declares it, and the values that it takes.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, bail};

use crate::board::excerpt;

#[derive(Debug, PartialEq, Eq)]
pub struct DeclaredOption {
    pub name: String,
    values: Values,
}

#[derive(Debug, PartialEq, Eq)]
enum Values {
    Spin(RangeInclusive<i128>),
    Check,
    Combo(Vec<String>),
    /// Also for a declaration that says too little to refuse anything.
    Any,
}

impl DeclaredOption {
    /// The two that USI reserves, which need no declaring.
    pub fn reserved() -> [Self; 2] {
        ["USI_Hash type spin min 0", "USI_Ponder type check"]
            .map(|line| Self::parse(&Vec::from_iter(line.split(' '))))
    }

    /// From the words after `option name`.
    pub fn parse(words: &[&str]) -> Self {
        // USI forbids spaces in names, but engines that came from chess have them.
        let (name, details) =
            words.split_at(words.iter().position(|&word| word == "type").unwrap_or(words.len()));
        let after = |key| details.iter().skip_while(|&&word| word != key).nth(1).copied();
        let bound = |key, default| after(key).and_then(|word| word.parse().ok()).unwrap_or(default);
        let values = match after("type") {
            Some("spin") => Values::Spin(bound("min", i128::MIN)..=bound("max", i128::MAX)),
            Some("check") => Values::Check,
            Some("combo") if details.contains(&"var") => {
                // Some engines leave the default out of the list.
                let lists = details.split(|&word| word == "var" || word == "default").skip(1);
                let mut choices: Vec<_> = lists.map(|words| words.join(" ")).collect();
                if choices[1..].contains(&choices[0]) {
                    choices.remove(0);
                }
                Values::Combo(choices)
            }
            _ => Values::Any,
        };
        Self { name: name.join(" "), values }
    }

    pub fn is_spin(&self) -> bool {
        matches!(self.values, Values::Spin(_))
    }

    /// `value` as the engine spells it. Engines ignore one that they do not take, often in silence.
    pub fn spell(&self, value: &str) -> Result<String> {
        let refusal =
            |expected| format!("{} must be {expected}, not {:?}", self.name, excerpt(value));
        match &self.values {
            Values::Spin(range) => match (value.trim().parse(), *range.start(), *range.end()) {
                (Ok(number), ..) if range.contains(&number) => Ok(number.to_string()),
                (_, i128::MIN, _) | (_, _, i128::MAX) => {
                    bail!(refusal("a whole number in range".into()))
                }
                (_, min, max) => bail!(refusal(format!("a whole number from {min} to {max}"))),
            },
            Values::Check => match value.to_ascii_lowercase().as_str() {
                "true" | "1" => Ok("true".into()),
                "false" | "0" => Ok("false".into()),
                _ => bail!(refusal("true or false".into())),
            },
            Values::Combo(choices) => {
                let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(value));
                choice.cloned().with_context(|| refusal(format!("one of {}", choices.join(", "))))
            }
            Values::Any => Ok(value.to_owned()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_spelt_as_declared_or_refused() {
        let (spin, combo) =
            ("spin default 5 min -1 max 9", "combo default Low var Low var Very High");
        for (declared, value, expected) in [
            (spin, "+09", Ok("9")),
            (spin, "-1", Ok("-1")),
            (spin, "10", Err("A b must be a whole number from -1 to 9, not \"10\"")),
            (spin, "2.5", Err("A b must be a whole number from -1 to 9, not \"2.5\"")),
            ("spin", "four", Err("A b must be a whole number in range, not \"four\"")),
            ("check default true", "False", Ok("false")),
            ("check default true", "1", Ok("true")),
            ("check", "yes", Err("A b must be true or false, not \"yes\"")),
            (combo, "very high", Ok("Very High")),
            (combo, "Very", Err("A b must be one of Low, Very High, not \"Very\"")),
            ("combo default none var a", "none", Ok("none")),
            ("string default min 3", "any thing", Ok("any thing")),
        ] {
            let line = format!("A b type {declared}");
            let spelt = DeclaredOption::parse(&Vec::from_iter(line.split(' '))).spell(value);
            assert_eq!(
                spelt.as_deref().map_err(ToString::to_string),
                expected.map_err(String::from)
            );
        }
    }

    #[test]
    fn no_declaration_panics_and_a_spelt_value_stays_as_it_is() {
        let words =
            ["type", "spin", "combo", "check", "default", "var", "min", "max", "1", "-7", "X"];
        let (mut random, mut spelt) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..20_000 {
            let mut line = vec!["A", "type", words[random.usize(1..4)]];
            line.truncate(random.usize(..20));
            line.extend((0..random.usize(..8)).map(|_| words[random.usize(..words.len())]));
            let option = DeclaredOption::parse(&line);
            if let Ok(value) = option.spell(random.choice(["1", "x", "", "TRUE"]).unwrap()) {
                assert_eq!(option.spell(&value).unwrap(), value, "{line:?}");
                spelt += 1;
            }
        }
        assert!(spelt > 1000, "{spelt}");
    }
}
