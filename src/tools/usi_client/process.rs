//! An engine's process and pipes. No call blocks past its deadline, and memory stays bounded.

use std::io::{self, BufReader, Read, Write};
use std::path::{self, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};

use super::Info;
use super::process_tree::ProcessTree;
use crate::util::text::{LineError, LineReader, decode_line, one_line};
use crate::util::workers::lock;

const MAX_LINE_BYTES: usize = 64 << 10;
/// The most output allowed between two commands of ours.
const MAX_ANSWER_BYTES: usize = 16 << 20;
const MAX_STDERR_LINE_BYTES: usize = 400;
const QUEUED_LINES: usize = 1024;
const EXIT_GRACE: Duration = Duration::from_millis(500);

/// How to start an engine. No shell is involved.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    /// A name on `PATH`, or a path; a relative one is looked for in `directory` first.
    pub program: PathBuf,
    pub arguments: Vec<String>,
    /// The engine's working directory; ours if `None`.
    pub directory: Option<PathBuf>,
}

impl Launch {
    /// An absolute path, or a name on `PATH`.
    fn resolved_program(&self) -> io::Result<PathBuf> {
        let in_directory = self.directory.as_ref().map(|directory| directory.join(&self.program));
        // Platforms disagree on what a relative path means once the directory changes.
        match in_directory.filter(|path| path.is_file()) {
            Some(path) => path::absolute(path),
            None if self.program.components().count() > 1 => path::absolute(&self.program),
            None => Ok(self.program.clone()),
        }
    }

    /// The CRC-32 of the program's file, if that can be found and read.
    pub fn checksum(&self) -> Option<u32> {
        let program = self.resolved_program().ok()?;
        let folders = env::var_os("PATH").unwrap_or_default();
        let mut files = env::split_paths(&folders)
            .map(|folder| folder.join(&program))
            .flat_map(|file| [file.clone(), file.with_added_extension(env::consts::EXE_EXTENSION)]);
        Some(crc32fast::hash(&fs::read(files.find(|file| file.is_file())?).ok()?))
    }

    fn command(&self) -> Result<Command> {
        let mut command = Command::new(self.resolved_program()?);
        if let Some(directory) = &self.directory {
            ensure!(directory.is_dir(), "{} is not a directory", directory.display());
            command.current_dir(directory);
        }
        command.args(&self.arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Ok(command)
    }
}

/// Why an engine gave no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("the engine did not answer in time")]
    Timeout,
    #[error("the engine crashed ({0})")]
    Crash(String),
    #[error("the engine flooded its output ({0})")]
    Flood(String),
}

/// A line of output, stamped by the thread that read it so that our own delays are not charged.
pub struct TimedLine {
    pub text: String,
    pub at: Instant,
}

/// What the threads that read the pipes share with their owner.
#[derive(Default)]
struct Shared {
    answer_bytes: usize,
    /// While this is set, `info` lines are folded into it. They then wake nobody, and cannot fill
    /// the queue and stall an engine that ponders while we listen to its opponent.
    info: Option<Info>,
    last_stderr: String,
}

/// A running engine. Dropping it kills the engine and whatever that started.
pub struct Process {
    child: Child,
    _tree: ProcessTree,
    input: Sender<String>,
    output: Receiver<Result<TimedLine, Fault>>,
    /// A line that missed one deadline, kept for the next.
    late: Option<TimedLine>,
    /// Disconnects when standard error ends.
    stderr_open: Receiver<()>,
    shared: Arc<Mutex<Shared>>,
}

impl Process {
    pub fn spawn(launch: &Launch) -> Result<Self> {
        let (tree, mut child) = ProcessTree::spawn(&mut launch.command()?)?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((mut stdin, stdout), stderr) = pipes.context("its pipes did not open")?;
        let shared = Arc::<Mutex<Shared>>::default();

        // A write blocks once an engine stops reading, so writes have their own thread too.
        let (input, commands) = mpsc::channel::<String>();
        in_background(move || {
            let _ = commands.iter().try_for_each(|text| stdin.write_all(text.as_bytes()));
        })?;

        let (lines, output) = mpsc::sync_channel(QUEUED_LINES);
        let for_stdout = Arc::clone(&shared);
        in_background(move || {
            if let Err(fault) = read_stdout(stdout, &lines, &for_stdout) {
                let _ = lines.send(Err(fault));
            }
        })?;

        let (while_open, stderr_open) = mpsc::channel();
        let for_stderr = Arc::clone(&shared);
        in_background(move || {
            let lines = LineReader::new(BufReader::new(stderr), MAX_STDERR_LINE_BYTES).flatten();
            for line in lines.filter(|line| !line.is_empty()) {
                lock(&for_stderr).last_stderr = line;
            }
            drop(while_open);
        })?;

        Ok(Self { child, _tree: tree, input, output, late: None, stderr_open, shared })
    }

    /// Queues `lines` as one write. A dead engine is reported by the next read.
    pub fn send(&self, lines: &[&str]) {
        lock(&self.shared).answer_bytes = 0;
        let _ = self.input.send(lines.iter().map(|line| one_line(line) + "\n").collect());
    }

    /// The next line that is not blank, if it came by `deadline`.
    pub fn read(&mut self, deadline: Instant) -> Result<TimedLine, Fault> {
        let patience = deadline.saturating_duration_since(Instant::now());
        let next = match self.late.take() {
            Some(line) => Ok(Ok(line)),
            None => self.output.recv_timeout(patience),
        };
        match next {
            Ok(Ok(line)) if line.at > deadline => {
                self.late = Some(line);
                Err(Fault::Timeout)
            }
            Ok(line) => line,
            // A dead engine's output stays open if a process that it started holds it.
            Err(RecvTimeoutError::Timeout) if self.is_running() => Err(Fault::Timeout),
            Err(_) => Err(self.crash()),
        }
    }

    /// Keeps `info` lines from `read` until `take_info`.
    pub fn collect_info(&self) {
        lock(&self.shared).info = Some(Info::default());
    }

    pub fn take_info(&self) -> Info {
        lock(&self.shared).info.take().unwrap_or_default()
    }

    /// Gives the engine a moment to end by itself.
    pub fn await_exit(&mut self) {
        let deadline = Instant::now() + EXIT_GRACE;
        while self.is_running() && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(2));
        }
    }

    fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    fn crash(&mut self) -> Fault {
        self.await_exit();
        let _ = self.stderr_open.recv_timeout(EXIT_GRACE);
        let cause = match self.child.try_wait() {
            Ok(Some(status)) => status.to_string(),
            _ => "it closed its output".to_owned(),
        };
        Fault::Crash(match lock(&self.shared).last_stderr.as_str() {
            "" => cause,
            last => format!("{cause}; last on stderr: {}", one_line(last)),
        })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn in_background(work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    thread::Builder::new().spawn(work).map(drop)
}

fn read_stdout(
    stdout: impl Read,
    lines: &SyncSender<Result<TimedLine, Fault>>,
    shared: &Mutex<Shared>,
) -> Result<(), Fault> {
    for line in LineReader::new(BufReader::new(stdout), MAX_LINE_BYTES) {
        let text = match line {
            Ok(text) => text,
            // Engines built on Japanese Windows write their names and messages in Shift_JIS.
            Err(LineError::NotUtf8 { bytes, .. }) => decode_line(&bytes).trim().to_owned(),
            Err(error) => return Err(Fault::Flood(error.to_string())),
        };
        let mut shared = lock(shared);
        shared.answer_bytes += text.len() + 1;
        if shared.answer_bytes > MAX_ANSWER_BYTES {
            return Err(Fault::Flood(format!("over {MAX_ANSWER_BYTES} bytes for one command")));
        }
        if let (Some(info), Some(fields)) = (&mut shared.info, text.strip_prefix("info ")) {
            info.update(fields);
            continue;
        }
        drop(shared);
        if !text.is_empty() && lines.send(Ok(TimedLine { text, at: Instant::now() })).is_err() {
            break;
        }
    }
    Ok(())
}
