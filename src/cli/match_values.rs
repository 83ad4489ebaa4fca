//! The `key=value` lists that follow the flags of `hisshi match`.

use std::fmt::Display;
use std::num::{NonZeroU16, NonZeroU32, NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::inputs::InputOptions;
use crate::board::Rules;
use crate::tools::arena::{DrawRule, EloModel, Entrant, Openings, ResignRule, Sprt, TimeControl};

const MAX_SECONDS: f64 = 1e6;

/// Words that are taken out as they are understood, so that any left over is a mistake.
struct Values<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Values<'a> {
    /// Reads all of `words` with `build`. A bare key means `key=true`, and the last value wins.
    fn read<T>(words: &'a [String], build: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mut values = Self(words.iter().flat_map(|word| pairs(word)).collect());
        let built = build(&mut values)?;
        match values.0.first() {
            Some((key, _)) => bail!("`{key}` is not a known key; see `hisshi match --help`"),
            None => Ok(built),
        }
    }

    /// The values of the keys that `wanted` picks, in order.
    fn take_all(&mut self, wanted: impl Fn(&str) -> bool) -> Vec<(&'a str, &'a str)> {
        self.0.extract_if(.., |(key, _)| wanted(key)).collect()
    }

    fn take_with<T>(
        &mut self,
        keys: &[&str],
        parse: impl Fn(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        let last = self.take_all(|key| keys.contains(&key)).pop();
        last.map(|(key, value)| parse(value).with_context(|| format!("{key}={value}"))).transpose()
    }

    fn take<T: FromStr<Err: Display>>(&mut self, key: &str) -> Result<Option<T>> {
        self.take_with(&[key], parse)
    }

    fn require<T: FromStr<Err: Display>>(&mut self, key: &str) -> Result<T> {
        self.take(key)?.with_context(|| format!("{key}= is missing"))
    }

    fn switch(&mut self, key: &str) -> Result<bool> {
        let choices = [("true", true), ("on", true), ("false", false), ("off", false)];
        Ok(self.choose(key, &choices)?.unwrap_or(false))
    }

    fn choose<T: Copy>(&mut self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        self.take_with(&[key], |value| {
            let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
            let chosen = choices.iter().find(|choice| choice.0 == value).map(|choice| choice.1);
            chosen.with_context(|| format!("expected {}", names.join(" or ")))
        })
    }
}

/// What a word says. shogitest puts every kind of limit under `tc`.
fn pairs(word: &str) -> Vec<(&str, &str)> {
    let (key, value) = word.split_once('=').unwrap_or((word, "true"));
    match (key, value.split_once('='), value.split_once(',')) {
        ("tc", Some(("N", nodes)), _) => vec![("nodes", nodes)],
        ("tc", Some(("movetime", time)), _) => vec![("st", time)],
        ("tc", _, Some((main, byoyomi))) => vec![("tc", main), ("byoyomi", byoyomi)],
        _ => vec![(key, value)],
    }
}

fn parse<T: FromStr<Err: Display>>(text: &str) -> Result<T> {
    text.parse().map_err(|error| anyhow!("{error}"))
}

/// Seconds, or `minutes:seconds`, as milliseconds.
fn milliseconds(text: &str) -> Result<u32> {
    let (minutes, seconds) = text.split_once(':').unwrap_or(("0", text));
    let seconds = minutes.parse::<u16>().ok().zip(seconds.parse::<f64>().ok());
    let seconds = seconds.filter(|&(_, s)| s >= 0.0).map(|(m, s)| 60.0 * f64::from(m) + s);
    let seconds = seconds.context("expected seconds, such as 0.1, 10 or 1:30")?;
    ensure!(
        seconds == 0.0 || (0.001..=MAX_SECONDS).contains(&seconds),
        "a time is 0.001 to {MAX_SECONDS} seconds"
    );
    Ok((seconds * 1e3).round() as u32)
}

/// The main time and the increment.
fn main_and_increment(text: &str) -> Result<(u32, u32)> {
    if text == "inf" {
        return Ok((0, 0));
    }
    ensure!(!text.contains('/'), "USI has no time control by number of moves");
    let (main, increment) = text.split_once('+').unwrap_or((text, "0"));
    Ok((milliseconds(main)?, milliseconds(increment)?))
}

fn time_control(values: &mut Values) -> Result<Option<TimeControl>> {
    let (main_ms, increment_ms) =
        values.take_with(&["tc"], main_and_increment)?.unwrap_or_default();
    let byoyomi_ms = values.take_with(&["byoyomi", "st"], milliseconds)?.unwrap_or(0);
    let margin_ms = values.take("timemargin")?.unwrap_or(0);
    ensure!(increment_ms == 0 || byoyomi_ms == 0, "USI has an increment or a byoyomi, not both");
    let control = TimeControl { main_ms, increment_ms, byoyomi_ms, margin_ms };
    Ok((main_ms + increment_ms + byoyomi_ms > 0).then_some(control))
}

fn engine_options(values: &mut Values) -> Result<Vec<(String, String)>> {
    let mut options: Vec<(String, String)> = Vec::new();
    for (key, value) in values.take_all(|key| key.starts_with("option.")) {
        let name = &key["option.".len()..];
        ensure!(name != "USI_Ponder", "use the key `ponder`, which also sets USI_Ponder");
        options.retain(|(earlier, _)| earlier != name);
        options.push((name.to_owned(), value.to_owned()));
    }
    Ok(options)
}

pub fn entrant(words: &[String]) -> Result<Entrant> {
    let entrant = Values::read(words, |values| {
        let cmd: PathBuf = values.require("cmd")?;
        let file_name = cmd.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut args = Vec::new();
        for (key, value) in values.take_all(|key| key == "arg" || key == "args") {
            match key {
                "arg" => args.push(value.to_owned()),
                _ => args.extend(value.split_whitespace().map(str::to_owned)),
            }
        }
        values.choose("proto", &[("usi", ())])?;
        Ok(Entrant {
            name: crate::util::text::one_line(&values.take("name")?.unwrap_or(file_name)),
            cmd,
            args,
            dir: values.take("dir")?,
            options: engine_options(values)?,
            time: time_control(values)?,
            nodes: values.take("nodes")?.map(NonZeroU64::get),
            depth: values.take_with(&["depth", "plies"], parse)?.map(NonZeroU32::get),
            ponder: values.switch("ponder")?,
            restart: values.switch("restart")?,
            timeout_ms: values
                .take_with(&["timeout"], milliseconds)?
                .unwrap_or(Entrant::TIMEOUT_MS),
        })
    })?;
    let is_limited = entrant.time.is_some() || entrant.nodes.is_some() || entrant.depth.is_some();
    ensure!(is_limited, "it has no limit: give tc=, byoyomi=, nodes= or depth=");
    ensure!(!entrant.name.trim().is_empty(), "its name is empty");
    Ok(entrant)
}

pub fn openings(
    words: &[String],
    seed: u64,
    input: InputOptions,
    rules: Rules,
) -> Result<Openings> {
    let (file, is_startpos, is_random, start, plies) = Values::read(words, |values| {
        values.choose("format", &[("sfen", ()), ("epd", ())])?;
        values.choose("policy", &[("round", ()), ("default", ())])?;
        let is_random = values.choose("order", &[("sequential", false), ("random", true)])?;
        let start = values.take("start")?.map_or(1, NonZeroUsize::get);
        let (file, is_startpos) = (values.take::<PathBuf>("file")?, values.switch("startpos")?);
        Ok((file, is_startpos, is_random, start, values.take("plies")?))
    })?;
    let mut openings = match (file, is_startpos) {
        (Some(_), true) => bail!("give file= or startpos, not both"),
        (Some(file), false) => Openings::read(&file, input.encoding, plies, rules)?,
        (None, true) => Openings::start_position(rules),
        (None, false) => Openings::built_in(rules)?,
    };
    if is_random == Some(true) {
        openings.shuffle(seed);
    }
    openings.start_at(start)?;
    Ok(openings)
}

pub fn sprt(words: &[String]) -> Result<Sprt> {
    Values::read(words, |values| {
        let models = [("normalized", EloModel::Normalized), ("logistic", EloModel::Logistic)];
        Sprt::new(
            values.choose("model", &models)?.unwrap_or(EloModel::Normalized),
            [values.require("elo0")?, values.require("elo1")?],
            values.take("alpha")?.unwrap_or(0.05),
            values.take("beta")?.unwrap_or(0.05),
        )
    })
}

pub fn draw_rule(words: &[String]) -> Result<DrawRule> {
    Values::read(words, |values| {
        Ok(DrawRule {
            move_number: values.require("movenumber")?,
            move_count: values.require::<NonZeroU16>("movecount")?.get(),
            score: values.require("score")?,
        })
    })
}

pub fn resign_rule(words: &[String]) -> Result<ResignRule> {
    Values::read(words, |values| {
        Ok(ResignRule {
            move_count: values.require::<NonZeroU16>("movecount")?.get(),
            score: values.require("score")?,
            two_sided: values.switch("twosided")?,
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Entrant, String> {
        let words: Vec<String> = text.split(' ').map(str::to_owned).collect();
        entrant(&words).map_err(|error| format!("{error:#}"))
    }

    #[test]
    fn time_controls_are_read_in_seconds() {
        for (text, expected) in [
            ("tc=1:30+0.01", [90_000, 10, 0]),
            ("tc=10", [10_000, 0, 0]),
            ("st=0.1", [0, 0, 100]),
            ("tc=movetime=0.1", [0, 0, 100]),
            ("tc=1:00,10", [60_000, 0, 10_000]),
            ("tc=5 tc=2 byoyomi=1", [2000, 0, 1000]),
        ] {
            let time = read(&format!("cmd=a {text}")).unwrap().time.unwrap();
            assert_eq!([time.main_ms, time.increment_ms, time.byoyomi_ms], expected, "{text}");
        }
    }

    #[test]
    fn a_later_option_replaces_an_earlier_one() {
        let entrant = read("option.A=1 option.B=x=y cmd=bin/a plies=3 ponder option.A=2").unwrap();
        assert_eq!(entrant.options, [("B".into(), "x=y".into()), ("A".into(), "2".into())]);
        assert_eq!((entrant.name.as_str(), entrant.depth, entrant.ponder), ("a", Some(3), true));
    }

    #[test]
    fn mistakes_are_named() {
        for (text, expected) in [
            ("tc=1", "cmd= is missing"),
            ("cmd=a tc=inf", "no limit"),
            ("cmd=a node=5", "`node` is not a known key"),
            ("cmd=a nodes=0", "nodes=0"),
            ("cmd=a tc=40/60", "number of moves"),
            ("cmd=a tc=nan", "expected seconds"),
            ("cmd=a tc=1e30", "a time is"),
            ("cmd=a tc=1+1 byoyomi=1", "not both"),
            ("cmd=a tc=1 proto=uci", "expected usi"),
        ] {
            let error = read(text).unwrap_err();
            assert!(error.contains(expected), "{text}: {error}");
        }
    }
}
