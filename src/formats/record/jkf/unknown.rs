//! The fields that other programs add, which are kept as they were written.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use serde::de::{DeserializeSeed, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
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
        let before = found.len();
        let collector = Collector { shape: self, found };
        // The text has been parsed once already, and any fault reported.
        let _ = collector.deserialize(&mut serde_json::Deserializer::from_str(json));
        // The order of the text must not make two records differ.
        found[before..].sort_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));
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

/// One pass, which allocates nothing unless it finds something.
struct Collector<'a> {
    shape: &'a Shape,
    found: &'a mut UnknownFields,
}

#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> DeserializeSeed<'de> for Collector<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Collector<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object or null")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Self { shape, found } = self;
        while let Some(Key(key)) = map.next_key()? {
            if let Some(shape) = shape.inner.iter().find(|inner| inner.key == key) {
                map.next_value_seed(Collector { shape, found })?;
            } else if shape.known.contains(&&*key) {
                map.next_value::<IgnoredAny>()?;
            } else {
                // A game is written on one line, and no string of JSON holds a line break.
                let lines = map.next_value::<&RawValue>()?.get().lines();
                found.push((shape.key, key.into_owned(), lines.map(str::trim).collect()));
            }
        }
        Ok(())
    }
}
