//! What players read, in Japanese or English.
//!
//! The messages are [Fluent](https://projectfluent.org) files in `en/` and `ja/`, one for each
//! command, and [`say!`] formats one. `terms` has the words of shogi that all commands share,
//! `errors` translates the errors of other modules, and `help` translates `--help`.

mod errors;
mod help;
mod terms;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use clap::ValueEnum;
use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};
use once_cell::sync::Lazy;

macro_rules! message_files {
    ($language:literal: $($name:literal),*) => {
        &[$(include_str!(concat!($language, "/", $name, ".ftl"))),*]
    };
}

/// Each language's files, in the order of [`Language::ALL`].
const FILES: [&[&str]; 2] = [
    message_files!("en": "common", "mate", "page", "play", "review"),
    message_files!("ja": "common", "mate", "page", "play", "review", "errors", "usage"),
];

/// Parsed on first use, so that a USI session never pays for them.
static BUNDLES: [Lazy<FluentBundle<FluentResource>>; 2] =
    [Lazy::new(|| Language::English.load()), Lazy::new(|| Language::Japanese.load())];

static CURRENT: OnceLock<Language> = OnceLock::new();

/// `say!(language, "id", name = value, ...)` is that message, as a `String`. A value is a number,
/// which can select a plural, or a string.
macro_rules! say {
    ($language:expr, $id:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $language.format(
            &$id,
            &fluent_bundle::FluentArgs::from_iter::<[(&str, fluent_bundle::FluentValue); _]>([
                $((stringify!($name), $value.into())),*
            ]),
        )
    };
}
pub(crate) use say;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Language {
    #[value(name = "en", alias = "english")]
    English,
    #[value(name = "ja", aliases = ["japanese", "jp", "日本語"])]
    Japanese,
}

impl Language {
    pub const ALL: [Self; 2] = [Self::English, Self::Japanese];
    /// The environment variable that overrides the system's language.
    pub const VARIABLE: &str = "HISSHI_LANG";

    /// The language that was [chosen](Language::choose), or else the environment's.
    pub fn current() -> Self {
        *CURRENT.get_or_init(|| {
            let set = std::env::var(Self::VARIABLE).ok().filter(|locale| !locale.is_empty());
            Self::of_locale(&set.or_else(sys_locale::get_locale).unwrap_or_default())
        })
    }

    /// Makes this the process's language, unless that has already been asked for.
    pub fn choose(self) {
        CURRENT.get_or_init(|| self);
    }

    fn of_locale(locale: &str) -> Self {
        let code = locale.split(['-', '_', '.']).next().unwrap_or_default();
        Self::from_str(code, true).unwrap_or(Self::English)
    }

    /// As in `--lang` and HTML.
    pub fn code(self) -> &'static str {
        ["en", "ja"][self as usize]
    }

    fn load(self) -> FluentBundle<FluentResource> {
        let locale: unic_langid::LanguageIdentifier =
            self.code().parse().expect("the code is a language's");
        let mut bundle = FluentBundle::new_concurrent(vec![locale]);
        // Terminals and records would show the marks that isolate right-to-left text.
        bundle.set_use_isolating(false);
        for &file in FILES[self as usize] {
            let resource = FluentResource::try_new(file.to_owned()).map_err(|(_, errors)| errors);
            bundle.add_resource(resource.expect("the messages parse")).expect("each id is unique");
        }
        bundle
    }

    /// The ids of all the messages.
    pub fn ids(self) -> impl Iterator<Item = &'static str> {
        let lines = FILES[self as usize].iter().flat_map(|file| file.lines());
        let starts =
            lines.filter(|line| line.starts_with(|first: char| first.is_ascii_lowercase()));
        starts.filter_map(|line| Some(line.split_once(" =")?.0))
    }

    /// The message, if there is one. A variable that has no value is written `{$name}`.
    pub fn find(self, id: &str, arguments: &FluentArgs) -> Option<String> {
        let bundle = &BUNDLES[self as usize];
        let pattern = bundle.get_message(id)?.value()?;
        Some(bundle.format_pattern(pattern, Some(arguments), &mut Vec::new()).into_owned())
    }

    /// What [`say!`] calls.
    pub fn format(self, id: &str, arguments: &FluentArgs) -> String {
        let message = self.find(id, arguments);
        debug_assert!(message.is_some(), "{self:?} has no message {id}");
        message.unwrap_or_else(|| id.to_owned())
    }
}
