//! `hisshi review` and `hisshi play`. They count material here, so that no network matters.

#![cfg(feature = "cli")]

mod annotating;
mod clock;
mod languages;
mod playing;
#[path = "../program/mod.rs"]
mod program;
mod reviewing;
mod saving;
mod teaching;
mod tsume;

use std::io::Write;
use std::process::{Command, Output, Stdio};

use hisshi::board::{Game, Position};
use program::Run;
use tempfile::TempDir;

const MATERIAL: &str = "--option EvalFile=<material>";
/// Black mates by `G*5b`.
const MATE_IN_ONE: &str = "sfen 4k4/9/4P4/9/9/9/9/9/4K4 b G 1";
/// Black may declare.
const ENTERED_KING: &str = "sfen RBGGKGGBR/SS5SS/9/9/9/9/9/9/4k4 b - 1";

struct Folder(TempDir);

impl Folder {
    /// With `content` as the file `game`.
    fn with(content: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("game", content);
        folder
    }

    fn write(&self, name: &str, content: &str) {
        std::fs::write(self.0.path().join(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// What the page `name` is given, which no text of a record may break out of.
    fn page_data(&self, name: &str) -> serde_json::Value {
        let page = self.read(name);
        let data = page.split_once("id=\"reviews\">").unwrap().1.split_once("</script>").unwrap().0;
        assert!(!data.contains(['<', '\u{2028}']), "{data}");
        serde_json::from_str(data).unwrap()
    }

    #[track_caller]
    fn convert(&self, name: &str, format: &str) -> String {
        program::run(&self.0, &format!("convert {name} --to {format}")).unwrap()
    }

    /// It speaks English on any machine, unless `arguments` say otherwise.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(program::HISSHI);
        command.current_dir(&self.0).args(arguments.split(' ')).env("HISSHI_LANG", "en");
        command
    }

    fn review(&self, arguments: &str) -> Result<String, String> {
        let arguments = format!("review {arguments} --nodes 3000 {MATERIAL}");
        let Run { status, stdout, stderr } = Run::of(&mut self.command(&arguments));
        if status == 0 { Ok(stdout) } else { Err(stderr) }
    }

    /// `typed` has `;` between its lines.
    fn play(&self, arguments: &str, typed: &str) -> Result<String, String> {
        let arguments = format!("play {arguments} {MATERIAL} --option USI_Hash=1 --movetime 200");
        let mut command = self.command(&arguments);
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = piped.spawn().unwrap();
        // A refused game does not read its input.
        let _ = child.stdin.take().unwrap().write_all(typed.replace(';', "\n").as_bytes());
        let Output { status, stdout, stderr } = child.wait_with_output().unwrap();
        let text = String::from_utf8(if status.success() { stdout } else { stderr }).unwrap();
        if status.success() { Ok(text) } else { Err(text) }
    }
}

fn random_game(start: Position, plies: usize, seed: u64) -> Game {
    let (mut random, mut game) = (fastrand::Rng::with_seed(seed), Game::new(start));
    while game.moves().len() < plies
        && let Some(&mv) = random.choice(game.position().legal_moves().iter())
    {
        game.play(mv).unwrap();
    }
    game
}

/// Asserts that `text` has each of `parts`, in that order.
#[track_caller]
fn assert_says(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        let Some((_, after)) = rest.split_once(part) else { panic!("no {part:?} in\n{text}") };
        rest = after;
    }
}
