//! A turn on a thread of its own.

use std::io;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, TryRecvError, channel};

use super::host::Host;
use super::search::{Event, Listener, Owner, Signal};
use super::turn::Turn;
use crate::util::workers::lock;

pub struct Background {
    signals: Sender<Signal>,
    /// The turn comes back just before its decision is sent, so that whoever has heard that sees it
    /// as over. The channel closes just after. The lock only keeps the engine `Sync`.
    returns: Mutex<Receiver<Turn>>,
    returned: Option<Turn>,
}

impl Background {
    pub fn start(mut turn: Turn, listener: Listener, host: &dyn Host) -> io::Result<Self> {
        let ((signals, heard), (give_back, returns)) = (channel(), channel());
        host.spawn(Box::new(move || {
            let signals = |patience| match heard.recv_timeout(patience) {
                Err(RecvTimeoutError::Disconnected) => Some(Signal::Stop),
                signal => signal.ok(),
            };
            let decision = turn.run(Owner { listener: &*listener, signals: &signals });
            let _ = give_back.send(turn);
            listener(Event::Decision(decision));
        }))?;
        Ok(Self { signals, returns: Mutex::new(returns), returned: None })
    }

    pub fn signal(&self, signal: Signal) {
        let _ = self.signals.send(signal);
    }

    pub fn is_running(&mut self) -> bool {
        match lock(&self.returns).try_recv() {
            Ok(turn) => self.returned = Some(turn),
            Err(TryRecvError::Empty) => return self.returned.is_none(),
            Err(TryRecvError::Disconnected) => {}
        }
        false
    }

    /// Waits until the decision has been sent. Only a panic loses the turn.
    pub fn wait(self) -> Option<Turn> {
        lock(&self.returns).iter().last().or(self.returned)
    }
}
