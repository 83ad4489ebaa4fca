//! A CSA server on loopback that each test drives line by line, and the client that calls it.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use crate::program::{PATIENCE, wait_for};

pub const SECRET: &str = "s3cret";
pub const PASSWORD: &str = "test-600-10F,s3cret";
/// A clock that keeps the engine quick. The mock never enforces it.
pub const QUICK: &str = "Time_Unit:1msec\nByoyomi:20";

/// A listening socket, and a folder for the client to run in.
pub struct Site {
    listener: TcpListener,
    pub folder: tempfile::TempDir,
}

impl Site {
    pub fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        Self { listener, folder: tempfile::tempdir().unwrap() }
    }

    pub fn command(&self, flags: &str) -> Command {
        let port = self.listener.local_addr().unwrap().port();
        let delay = if flags.contains("--retry-delay") { "" } else { "--retry-delay 0.001" };
        let usual = format!(
            "csa --host 127.0.0.1 --port {port} --name me --records games {delay} \
             --option USI_Hash=1 --verbose"
        );
        let mut command = Command::new(env!("CARGO_BIN_EXE_hisshi"));
        command.args(usual.split_whitespace().chain(flags.split_whitespace()));
        command.current_dir(&self.folder).env("HISSHI_CSA_PASSWORD", PASSWORD);
        command
    }

    pub fn launch(&self, mut command: Command) -> Client {
        let log = self.folder.path().join("log");
        let file = std::fs::File::create(&log).unwrap();
        command.stdin(Stdio::null()).stdout(file.try_clone().unwrap()).stderr(file);
        Client { process: command.spawn().unwrap(), log }
    }

    pub fn client(&self, flags: &str) -> Client {
        self.launch(self.command(flags))
    }

    /// Takes the next call, up to its `LOGIN`.
    pub fn accept(&self) -> Link {
        let (stream, _) = wait_for("a connection", || self.listener.accept().ok());
        stream.set_nonblocking(false).unwrap();
        stream.set_nodelay(true).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let mut link = Link { stream: BufReader::new(stream), rng: fastrand::Rng::with_seed(1) };
        link.expect(&format!("LOGIN me {PASSWORD}"));
        link
    }

    /// Takes the next call, and offers it a game.
    pub fn offer(&self, summary: &str) -> Link {
        let mut link = self.accept();
        link.send("LOGIN:me OK");
        link.send(summary);
        link
    }

    /// Takes the next call, and starts a game on it.
    pub fn start(&self, summary: &str) -> Link {
        let mut link = self.offer(summary);
        link.expect("AGREE");
        link.send("START:g");
        link
    }

    pub fn record(&self, name: &str) -> String {
        let text = std::fs::read_to_string(self.folder.path().join("games").join(name));
        text.unwrap_or_default()
    }
}

/// The summary of the game `g`, in which the client plays `turn`.
pub fn summary(turn: char, time: &str, position: &str) -> String {
    format!(
        "BEGIN Game_Summary\nProtocol_Version:1.2\nFormat:Shogi 1.0\nGame_ID:g\nName+:b\nName-:w\n\
         Your_Turn:{turn}\nMax_Moves:256\nBEGIN Time\n{time}\nEND Time\n\
         BEGIN Position\n{position}\nEND Position\nEND Game_Summary"
    )
}

/// One connection. Dropping it hangs up.
pub struct Link {
    stream: BufReader<TcpStream>,
    rng: fastrand::Rng,
}

impl Link {
    /// Sends lines in pieces that end anywhere, with pauses, and with either kind of line break.
    pub fn send(&mut self, lines: &str) {
        let text = format!("{lines}\n").replace('\n', ["\n", "\r\n"][self.rng.usize(..2)]);
        let mut rest = text.as_bytes();
        while let Some(piece) = rest.split_off(..self.rng.usize(1..16).min(rest.len().max(1))) {
            self.send_bytes(piece);
            sleep(Duration::from_micros(self.rng.u64(..1500)));
        }
    }

    /// A client that has hung up shows in what it sends or logs, so a failure is passed over.
    pub fn send_bytes(&mut self, bytes: &[u8]) {
        let _ = self.stream.get_mut().write_all(bytes);
    }

    pub fn read(&mut self) -> String {
        let mut line = String::new();
        self.stream.read_line(&mut line).unwrap();
        line.strip_suffix('\n').expect("the client hung up").to_owned()
    }

    #[track_caller]
    pub fn expect(&mut self, line: &str) {
        assert_eq!(self.read(), line);
    }

    /// Sends a game's last lines, and sees the client out.
    #[track_caller]
    pub fn finish(mut self, lines: &str) {
        self.send(lines);
        while self.read() != "LOGOUT" {}
        self.send("LOGOUT:completed");
    }
}

/// A running `hisshi csa`. Dropping it kills the process.
pub struct Client {
    process: Child,
    log: PathBuf,
}

impl Client {
    /// Waits for the end, and gives all that was printed, which never holds the password.
    #[track_caller]
    pub fn exits_with(mut self, code: i32) -> String {
        let status = wait_for("the client's end", || self.process.try_wait().unwrap());
        let log = std::fs::read_to_string(&self.log).unwrap();
        assert_eq!(status.code(), Some(code), "{log}");
        assert!(!log.contains(SECRET), "{log}");
        log
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
