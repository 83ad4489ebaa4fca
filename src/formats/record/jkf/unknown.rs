//! The fields that other programs add, which are kept as they were written.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use crate::formats::record::model::UnknownFields;

pub type Fields = BTreeMap<String, Box<RawValue>>;

/// An object, by its key in the one around it, and the keys that it is known to have.
pub struct Shape {
    key: &'static str,
    known: &'static [&'static str],
    inner: &'static [Shape],
}

pub const GAME: Shape =
    Shape { key: "", known: &["header", "initial", "moves"], inner: &[INITIAL] };
pub const INITIAL: Shape = Shape { key: "initial", known: &["preset", "data"], inner: &[] };
pub const ENTRY: Shape = Shape {
    key: "",
    known: &["move", "special", "time", "comments", "forks"],
    inner: &[MOVE, TIME],
};
pub const MOVE: Shape = Shape {
    key: "move",
    known: &["color", "from", "to", "piece", "same", "promote", "capture", "relative"],
    inner: &[],
};
pub const TIME: Shape = Shape { key: "time", known: &["now", "total"], inner: &[] };

impl Shape {
    /// Adds to `found` the unknown fields of the object `json`, and of those within it.
    pub fn collect(&self, json: &str, found: &mut UnknownFields) {
        let fields: BTreeMap<String, &RawValue> = serde_json::from_str(json).unwrap_or_default();
        for (key, value) in fields {
            if let Some(inner) = self.inner.iter().find(|inner| inner.key == key) {
                inner.collect(value.get(), found);
            } else if !self.known.contains(&key.as_str()) {
                // A game is written on one line, and no string of JSON holds a line break.
                found.push((self.key, key, value.get().lines().map(str::trim).collect()));
            }
        }
    }

    /// Those of `all` that belong in this object.
    pub fn fields(&self, all: &UnknownFields) -> Fields {
        let own = all.iter().filter(|(object, ..)| *object == self.key);
        own.filter_map(|(_, key, json)| {
            Some((key.clone(), RawValue::from_string(json.clone()).ok()?))
        })
        .collect()
    }
}
