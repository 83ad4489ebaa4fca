//! The socket: whole lines in bounded memory, with deadlines and keep-alive.

use std::io::{self, BufReader, Write};
use std::net::{Shutdown, TcpStream, ToSocketAddrs};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};

use super::Log;
use crate::util::text::{LineError, LineReader, decode_line, one_line};

const MAX_LINE_BYTES: usize = 4096;
const QUEUED_LINES: usize = 256;

/// Where a server is, and how to keep in touch with it.
pub struct Server {
    pub host: String,
    pub port: u16,
    /// The wait for anything that is due.
    pub timeout: Duration,
    /// How long we may send nothing before an empty line goes out.
    pub keep_alive: Option<Duration>,
}

impl Server {
    /// The protocol lets a server call it a foul to send empty lines more often.
    pub const MIN_KEEP_ALIVE: Duration = Duration::from_secs(30);

    fn connect(&self) -> io::Result<TcpStream> {
        let mut failure = io::Error::other("the name has no address");
        for address in (self.host.as_str(), self.port).to_socket_addrs()? {
            match TcpStream::connect_timeout(&address, self.timeout) {
                Ok(stream) => return Ok(stream),
                Err(error) => failure = error,
            }
        }
        Err(failure)
    }
}

pub enum Input {
    /// Trimmed, and not empty.
    Line(String),
    /// A [`Waker`] was used.
    Wake,
    /// The deadline has passed.
    Silence,
}

/// Lets another thread end a wait in [`Connection::receive`].
pub struct Waker(SyncSender<Result<Input>>);

impl Waker {
    pub fn wake(&self) {
        // With a full queue the wait is about to end anyway.
        let _ = self.0.try_send(Ok(Input::Wake));
    }
}

pub struct Connection<'a> {
    server: &'a Server,
    log: Log<'a>,
    stream: TcpStream,
    sender: SyncSender<Result<Input>>,
    inputs: Receiver<Result<Input>>,
    last_sent: Instant,
}

impl<'a> Connection<'a> {
    pub fn open(server: &'a Server, log: Log<'a>) -> Result<Self> {
        let open = || -> io::Result<Self> {
            let stream = server.connect()?;
            // A move that waits to share a packet waits on our clock.
            stream.set_nodelay(true)?;
            stream.set_write_timeout(Some(server.timeout))?;
            let (sender, inputs) = mpsc::sync_channel(QUEUED_LINES);
            let (source, sink) = (stream.try_clone()?, sender.clone());
            thread::Builder::new().spawn(move || read_lines(source, &sink))?;
            Ok(Self { server, log, stream, sender, inputs, last_sent: Instant::now() })
        };
        open().with_context(|| format!("cannot reach {}, port {}", server.host, server.port))
    }

    pub fn waker(&self) -> Waker {
        Waker(self.sender.clone())
    }

    /// When to give up on something that is due in `delay`.
    pub fn deadline(&self, delay: Duration) -> Instant {
        Instant::now() + delay + self.server.timeout
    }

    pub fn send(&mut self, line: &str) -> Result<()> {
        self.last_sent = Instant::now();
        let written = self.stream.write_all((one_line(line) + "\n").as_bytes());
        self.log.trace(&format!("> {line}"));
        written.context("cannot write to the server")
    }

    /// Waits for input, keeping the connection alive meanwhile.
    pub fn receive(&mut self, deadline: Option<Instant>) -> Result<Input> {
        loop {
            let now = Instant::now();
            let keep_alive = self.server.keep_alive.map(|interval| self.last_sent + interval);
            if deadline.is_some_and(|deadline| deadline <= now) {
                return Ok(Input::Silence);
            }
            let next = deadline.into_iter().chain(keep_alive).min();
            let patience = next.map_or(Duration::MAX, |next| next.saturating_duration_since(now));
            match self.inputs.recv_timeout(patience) {
                Ok(input) => {
                    if let Ok(Input::Line(line)) = &input {
                        self.log.trace(&format!("< {line}"));
                    }
                    return input;
                }
                // A failed write is left to the reader, which may still have a result to deliver.
                Err(_) if next == keep_alive => drop(self.send("")),
                Err(_) => {}
            }
        }
    }

    /// The next line. `awaited` names it in the error if none comes.
    pub fn line(&mut self, deadline: Option<Instant>, awaited: &str) -> Result<String> {
        loop {
            match self.receive(deadline).with_context(|| format!("waiting for {awaited}"))? {
                Input::Line(line) => return Ok(line),
                Input::Wake => {}
                Input::Silence => bail!("the server did not send {awaited} in time"),
            }
        }
    }
}

impl Drop for Connection<'_> {
    fn drop(&mut self) {
        // This also ends the thread that reads.
        let _ = self.stream.shutdown(Shutdown::Both);
    }
}

fn read_lines(stream: TcpStream, inputs: &SyncSender<Result<Input>>) {
    let lines = LineReader::new(BufReader::new(stream), MAX_LINE_BYTES).map(|line| match line {
        // Players' names may be in the encoding of the first CSA programs.
        Err(LineError::NotUtf8 { bytes, .. }) => Ok(decode_line(&bytes).trim().to_owned()),
        line => line.context("cannot read from the server"),
    });
    let _ = lines
        .filter(|line| !line.as_ref().is_ok_and(String::is_empty))
        .chain([Err(anyhow!("the connection was closed"))])
        .try_for_each(|line| inputs.send(line.map(Input::Line)));
}

#[cfg(test)]
mod tests {
    use std::io::Read;
    use std::net::TcpListener;

    use super::*;
    use crate::tools::csa::Login;

    #[test]
    fn a_wait_sends_empty_lines_and_no_more_often_than_asked() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (port, interval) = (listener.local_addr().unwrap().port(), Duration::from_millis(5));
        let timeout = Duration::from_secs(60);
        let server = Server { host: "127.0.0.1".into(), port, timeout, keep_alive: Some(interval) };
        let login = Login::new("name", "password").unwrap();
        let log = Log { print: &|_| {}, login: &login, verbose: false, shows_game: false };
        let began = Instant::now();
        let mut connection = Connection::open(&server, log).unwrap();
        let peer = thread::spawn(move || {
            let mut received = [0; 3];
            listener.accept().unwrap().0.read_exact(&mut received).map(|()| received)
        });
        assert!(connection.receive(Some(began + timeout)).is_err(), "the peer hangs up");
        assert_eq!(peer.join().unwrap().unwrap(), *b"\n\n\n");
        assert!(began.elapsed() >= 3 * interval);
    }
}
