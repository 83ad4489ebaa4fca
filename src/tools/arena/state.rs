//! The state file: a line of JSON with the settings, then a line for each finished game.
//!
//! A game counts once its line is whole, so a match that is killed at any moment can go on.

use std::collections::HashSet;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::result::GameResult;
use super::{Entrant, Settings};
use crate::util::output::{Kind, OutputFile, lock};
use crate::util::text::LineReader;

const FORMAT: &str = "hisshi-match";
const VERSION: u32 = 1;
const MAX_FILE_BYTES: u64 = 4 << 30;
const MAX_LINE_BYTES: usize = 16 << 20;
const STATE: Kind =
    Kind { name: "a match's state", recognises: |path, _| State::read(path).is_ok() };

#[derive(Serialize, Deserialize)]
struct Header<S> {
    format: String,
    version: u32,
    settings: S,
    /// The CRC-32 of each engine's program, where it is known. It is no part of the settings, as
    /// each shard may have a build for its own machine.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    programs: Vec<Option<u32>>,
}

/// A state file's contents.
pub struct State {
    pub settings: Settings,
    /// As in the header.
    pub programs: Vec<Option<u32>>,
    pub games: Vec<GameResult>,
}

impl State {
    pub fn read(path: &Path) -> Result<Self> {
        let read = || Ok::<_, anyhow::Error>(Self::parse(&read_bytes(&File::open(path)?)?)?.0);
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let mut bytes = header_line(&self.settings, self.programs.clone())?;
        for game in &self.games {
            bytes.extend(json_line(game)?);
        }
        OutputFile::claim(path, &STATE)?.write(&bytes)
    }

    /// Also gives the length of `bytes` without a last line that a kill cut short.
    fn parse(bytes: &[u8]) -> Result<(Self, usize)> {
        let last_line = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        let is_torn =
            last_line > 0 && serde_json::from_slice::<GameResult>(&bytes[last_line..]).is_err();
        let whole = if is_torn { &bytes[..last_line] } else { bytes };

        let mut lines = (1..)
            .zip(LineReader::new(whole, MAX_LINE_BYTES))
            .filter(|(_, line)| !line.as_ref().is_ok_and(String::is_empty));
        let (_, header) = lines.next().context("it is empty")?;
        let Header { settings, programs, .. } = parse_header(&header.unwrap_or_default())?;
        let (mut games, mut seen) = (Vec::new(), HashSet::new());
        for (number, line) in lines {
            let parse = || -> Result<GameResult> {
                let game: GameResult = serde_json::from_str(&line?)?;
                ensure!(seen.insert(game.game), "game {} is there twice", game.game);
                Ok(game)
            };
            games.push(parse().with_context(|| format!("line {number}"))?);
        }
        Ok((Self { settings, programs, games }, whole.len()))
    }
}

fn parse_header(line: &str) -> Result<Header<Settings>> {
    match serde_json::from_str::<Header<serde_json::Value>>(line) {
        Ok(Header { format, version, .. }) if format == FORMAT => {
            ensure!(
                version == VERSION,
                "it is of version {version}, and this program reads {VERSION}"
            );
            // From the whole line, so that an error's column is the line's.
            serde_json::from_str(line).context("its settings are damaged")
        }
        _ => bail!(
            "it is not the state of a match: its first line is not a {FORMAT} header in UTF-8"
        ),
    }
}

fn read_bytes(file: &File) -> Result<Vec<u8>> {
    let metadata = file.metadata()?;
    ensure!(metadata.is_file(), "it is not a regular file");
    ensure!(
        metadata.len() <= MAX_FILE_BYTES,
        "it is larger than the limit of {MAX_FILE_BYTES} bytes"
    );
    let mut bytes = Vec::new();
    file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn header_line(settings: &Settings, programs: Vec<Option<u32>>) -> Result<Vec<u8>> {
    json_line(&Header { format: FORMAT.to_owned(), version: VERSION, settings, programs })
}

fn json_line(value: &impl Serialize) -> Result<Vec<u8>> {
    Ok((serde_json::to_string(value)? + "\n").into_bytes())
}

/// A state file that is open for more games, and locked against a second match.
pub struct Journal {
    file: File,
    path: PathBuf,
}

impl Journal {
    /// Creates the file, or checks that it is of this match. Also gives the games in it.
    pub fn open(path: &Path, settings: &Settings) -> Result<(Self, Vec<GameResult>)> {
        let open = || -> Result<_> {
            let mut file =
                File::options().read(true).write(true).create(true).truncate(false).open(path)?;
            lock(&file)?;
            let bytes = read_bytes(&file)?;
            let games = if bytes.is_empty() { None } else { Some(State::parse(&bytes)?) };
            let programs =
                Vec::from_iter(settings.engines.iter().map(|engine| engine.launch().checksum()));
            let games = match games {
                Some((state, length)) if !state.games.is_empty() => {
                    if let Some(difference) = state.settings.difference(settings) {
                        bail!("it holds another match, in which {difference}");
                    }
                    let builds = state.programs.iter().zip(&programs);
                    for (Entrant { name, cmd, .. }, builds) in settings.engines.iter().zip(builds) {
                        ensure!(
                            !matches!(builds, (Some(then), Some(now)) if then != now),
                            "{name} played its games with another build of {}: \
                             put that back, or give a new -state",
                            cmd.display()
                        );
                    }
                    file.set_len(length as u64)?;
                    file.seek(SeekFrom::End(0))?;
                    if bytes[length - 1] != b'\n' {
                        file.write_all(b"\n")?;
                    }
                    state.games
                }
                // With no game played, settings that were wrong may still be put right.
                _ => {
                    file.set_len(0)?;
                    file.rewind()?;
                    file.write_all(&header_line(settings, programs)?)?;
                    Vec::new()
                }
            };
            Ok((Self { file, path: path.to_owned() }, games))
        };
        open().with_context(|| format!("cannot keep the state in {}", path.display()))
    }

    pub fn append(&mut self, game: &GameResult) -> Result<()> {
        let written = self.file.write_all(&json_line(game)?).and_then(|()| self.file.sync_data());
        written.with_context(|| format!("cannot write {}", self.path.display()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIXTURE: &str = include_str!("../../../tests/data/match-v1.jsonl");

    #[test]
    fn a_file_cut_anywhere_keeps_its_whole_games() {
        let (full, _) = State::parse(FIXTURE.as_bytes()).unwrap();
        let header_end = FIXTURE.find('\n').unwrap();
        for cut in header_end..FIXTURE.len() {
            let (state, _) = State::parse(&FIXTURE.as_bytes()[..cut]).unwrap();
            let whole_games =
                FIXTURE.match_indices('\n').filter(|&(end, _)| end <= cut).count() - 1;
            assert_eq!(state.games, full.games[..whole_games], "cut at byte {cut}");
        }
    }

    #[test]
    fn damage_is_named_with_its_place() {
        let error = |text: String| format!("{:#}", State::parse(text.as_bytes()).err().unwrap());
        assert!(error(FIXTURE.replace(r#""version":1"#, r#""version":2"#)).contains("version 2"));
        assert!(error(FIXTURE.replace(r#""game":2"#, r#""game":0"#)).starts_with("line 3"));
        assert_eq!(
            error(FIXTURE.replace(r#""game":2"#, r#""game":1"#)),
            "line 3: game 1 is there twice"
        );
        let (flawed, start) =
            (FIXTURE.replacen(r#""settings":{"#, r#""settings":7,"x":{"#, 1), "\"settings\":7");
        let column = flawed.find(start).unwrap() + start.len();
        assert!(error(flawed).ends_with(&format!("at line 1 column {column}")));
        assert!(error("V2.2\n".to_owned()).contains("not the state of a match"));
    }
}
