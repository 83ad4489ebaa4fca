//! The shape of the JSON. What holds the moves is a parameter: the reader keeps them as text until
//! it gets to them, which tells it their line and keeps the parser from recursing.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::unknown::Fields;
use crate::formats::record::notation::{Motion, Side};

/// The preset of a position that is given in full.
pub const OTHER: &str = "OTHER";

pub const SIDES: [(char, Side); 3] = [('L', Side::Left), ('C', Side::Straight), ('R', Side::Right)];
pub const MOTIONS: [(char, Motion); 3] =
    [('U', Motion::Forward), ('M', Motion::Sideways), ('D', Motion::Back)];
pub const DROP: char = 'H';

#[derive(Deserialize, Serialize)]
pub struct Game<I, E> {
    #[serde(default)]
    pub header: BTreeMap<String, serde_json::Value>,
    pub initial: Option<I>,
    /// The first is for the start position.
    pub moves: Vec<E>,
    #[serde(flatten, skip_deserializing)]
    pub unknown: Fields,
}

#[derive(Deserialize, Serialize)]
pub struct Initial {
    pub preset: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<Board>,
    #[serde(flatten, skip_deserializing)]
    pub unknown: Fields,
}

#[derive(Deserialize, Serialize)]
pub struct Board {
    pub color: u8,
    /// By file, then by rank.
    pub board: [[Cell; 9]; 9],
    pub hands: [BTreeMap<String, u32>; 2],
}

#[derive(Default, Deserialize, Serialize)]
pub struct Cell {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
}

#[derive(Deserialize, Serialize)]
pub struct Entry<E> {
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    pub mv: Option<Move>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub special: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<Times>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comments: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forks: Option<Vec<Vec<E>>>,
    #[serde(flatten, skip_deserializing)]
    pub unknown: Fields,
}

#[derive(Deserialize, Serialize)]
pub struct Move {
    pub color: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<Place>,
    pub to: Option<Place>,
    pub piece: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub same: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub promote: Option<bool>,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub capture: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub relative: Option<String>,
    #[serde(flatten, skip_deserializing)]
    pub unknown: Fields,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Place {
    pub x: u8,
    pub y: u8,
}

#[derive(Deserialize, Serialize)]
pub struct Times {
    pub now: Time,
    #[serde(skip_deserializing)]
    pub total: Time,
    #[serde(flatten, skip_deserializing)]
    pub unknown: Fields,
}

#[derive(Default, Deserialize, Serialize)]
pub struct Time {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub h: Option<u64>,
    pub m: u64,
    pub s: u64,
}
