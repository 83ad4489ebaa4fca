//! Translating the errors of the rules, the readers, the system and the argument parser.
//!
//! Those are written in English and know nothing of languages. As with gettext, the English text
//! is the key: each cause is matched against the templates of `en/errors.ftl`, and what its
//! variables hold goes into the translation. A cause that fits no template stays in English.

use fluent_bundle::FluentArgs;
use once_cell::sync::Lazy;

use super::{Language, say};
use crate::board::{Color, PieceKind, Position, Square};
use crate::formats::record::notation::kanji_number;

/// Between the causes of an error. No template holds it.
const SEPARATOR: &str = ": ";

/// The most specific first.
pub(super) static TEMPLATES: Lazy<Vec<Template>> = Lazy::new(|| {
    let ids = Language::English.ids().filter(|id| id.starts_with("error-"));
    let mut templates: Vec<_> = ids.map(Template::new).collect();
    templates.sort_by_key(|template| usize::MAX - template.literals().map(str::len).sum::<usize>());
    templates
});

pub(super) struct Template {
    pub id: &'static str,
    start: String,
    /// Each variable's name, and the text after it.
    variables: Vec<(String, String)>,
}

impl Template {
    fn new(id: &'static str) -> Self {
        let text = say!(Language::English, id);
        let mut parts = text.split("{$");
        let start = parts.next().unwrap_or_default().to_owned();
        let variables = parts.filter_map(|part| part.split_once('}'));
        let variables = variables.map(|(name, after)| (name.to_owned(), after.to_owned()));
        Self { id, start, variables: variables.collect() }
    }

    pub fn literals(&self) -> impl Iterator<Item = &str> {
        [&self.start].into_iter().chain(self.variables.iter().map(|(_, after)| after)).map(|s| &**s)
    }

    fn translate(&self, cause: &str, language: Language) -> Option<String> {
        let mut rest = cause.strip_prefix(&self.start)?;
        let mut arguments = FluentArgs::new();
        for (number, (name, after)) in (1..).zip(&self.variables) {
            let value;
            (value, rest) = match number == self.variables.len() {
                true => (rest.strip_suffix(after)?, ""),
                false => rest.split_once(after)?,
            };
            arguments.set(name, language.term(name, value)?);
        }
        rest.is_empty().then(|| language.format(self.id, &arguments))
    }
}

impl Language {
    /// `error` and its causes, on one line.
    pub fn error(self, error: &anyhow::Error) -> String {
        self.translate(&format!("{error:#}"))
    }

    /// The same, for the English text of an error or a warning.
    pub fn translate(self, text: &str) -> String {
        if self == Self::English {
            return text.to_owned();
        }
        let translate = |cause: &str| {
            let translation = TEMPLATES.iter().find_map(|template| template.translate(cause, self));
            translation.unwrap_or_else(|| cause.to_owned())
        };
        Vec::from_iter(text.split(SEPARATOR).map(translate)).join(SEPARATOR)
    }

    /// The translation of a variable's value, or `None` if it is not what the name says.
    fn term(self, name: &str, value: &str) -> Option<String> {
        Some(match name.trim_end_matches(char::is_numeric) {
            "number" => value.parse::<u64>().ok()?.to_string(),
            "cause" => self.translate(value),
            "piece" => {
                let kind = PieceKind::ALL.into_iter().find(|kind| kind.to_string() == value)?;
                say!(self, format!("piece-{}", kind.to_string().replace(' ', "-")))
            }
            "side" => {
                let color = Color::ALL.into_iter().find(|color| color.to_string() == value)?;
                self.side(color, &Position::start())
            }
            "square" => {
                let square: Square = value.parse().ok()?;
                let file = char::from_u32(u32::from('０') + u32::from(square.file()))?;
                format!("{file}{}", kanji_number(square.rank().into()))
            }
            _ => value.to_owned(),
        })
    }
}
