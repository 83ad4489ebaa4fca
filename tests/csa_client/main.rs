//! `hisshi csa` as its users run it, against a mock server that splits, delays and drops lines.
#![cfg(feature = "cli")]

mod faults;
mod games;
mod mock;
#[path = "../program/mod.rs"]
mod program;

/// The client, as Black, must take the gold on 2b with its king: it has no other move.
const FORCED: &str = "P-22KI\nP-59OU\nP+11OU\n+";
const FORCED_MOVE: &str = "+1122OU";
/// Black, to move, is mated.
const MATED: &str = "P-58KI57FU51OU\nP+59OU\n+";

#[track_caller]
fn assert_all(text: &str, parts: &[&str]) {
    let missing: Vec<_> = parts.iter().filter(|part| !text.contains(**part)).collect();
    assert!(missing.is_empty(), "no {missing:?} in:\n{text}");
}
