//! Ties a process and its descendants to a value, so that none outlives it or us.

pub use platform::ProcessTree;

#[cfg(unix)]
mod platform {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};

    /// Waits for its input to close, then kills its own process group. The kernel closes that pipe
    /// however we end, so this works after `SIGKILL`, where no handler of ours could run.
    const WATCHDOG: &str = "trap '' HUP INT TERM; read -r _; kill -s KILL 0";

    /// A process group, killed on drop. Only a process that leaves the group escapes.
    pub struct ProcessTree {
        watchdog: Child,
    }

    impl ProcessTree {
        pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
            let watchdog = Command::new("/bin/sh")
                .args(["-c", WATCHDOG])
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .process_group(0)
                .spawn()?;
            let tree = Self { watchdog };
            let child = command.process_group(tree.watchdog.id().cast_signed()).spawn()?;
            Ok((tree, child))
        }
    }

    impl Drop for ProcessTree {
        fn drop(&mut self) {
            // `wait` closes the watchdog's input first.
            let _ = self.watchdog.wait();
        }
    }
}

#[cfg(windows)]
mod platform {
    use std::io;
    use std::os::windows::io::AsRawHandle;
    use std::process::{Child, Command};

    use win32job::{ExtendedLimitInfo, Job};

    /// A job object, whose processes the kernel kills when our handle to it closes.
    pub struct ProcessTree {
        _job: Job,
    }

    impl ProcessTree {
        pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
            let job =
                Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())
                    .map_err(io::Error::other)?;
            let mut child = command.spawn()?;
            if let Err(error) = job.assign_process(child.as_raw_handle() as isize) {
                let _ = child.kill();
                return Err(io::Error::other(error));
            }
            Ok((Self { _job: job }, child))
        }
    }
}
