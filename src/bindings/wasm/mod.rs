//! The engine in WebAssembly. `package/hisshi.worker.js` is the other side.
//!
//! A session searches on the Worker's one thread. To hear `stop`, it pauses within
//! [`worker::receive`]: Binaryen's Asyncify saves the call stack, and restores it once the Worker has
//! taken its messages. The search never notices.

mod host;
mod study;
mod worker;

use std::sync::Arc;

use crate::engine::usi::{self, Input};
use host::Browser;
use worker::{Message, Work};

/// Speaks USI until the Worker is ended.
#[unsafe(no_mangle)]
extern "C" fn hisshi_usi() {
    // Nothing else differs from one start to the next, and games should.
    fastrand::seed(worker::now().as_micros() as u64);
    let browser = Arc::new(Browser::default());
    let input = |patience| match worker::receive(patience)? {
        Message::Line => Some(match worker::take(usi::MAX_LINE_BYTES) {
            Ok(line) => Input::Line(String::from_utf8_lossy(&line).into()),
            // Nothing else grows so long.
            Err(error) => Input::Unreadable { cause: error.to_string(), text: "position".into() },
        }),
        Message::File => {
            let refusal = browser.take_file().err()?;
            Some(Input::Unreadable { cause: format!("{refusal:#}"), text: String::new() })
        }
    };
    usi::serve(browser.clone(), input, worker::send);
}

/// Sends the page of a review.
#[unsafe(no_mangle)]
extern "C" fn hisshi_review() {
    study::answer(study::review);
}

/// Sends the solution of a mating problem.
#[unsafe(no_mangle)]
extern "C" fn hisshi_solve() {
    study::answer(study::solve);
}

/// Does, on another Worker, what [`worker::spawn`] was given.
#[unsafe(no_mangle)]
extern "C" fn hisshi_thread(work: Box<Work>) {
    work();
}
