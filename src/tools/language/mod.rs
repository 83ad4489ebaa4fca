//! What players read, in Japanese or English.
//!
//! The messages are [Fluent](https://projectfluent.org) files in `en/` and `ja/`, one for each
//! command, and [`say!`] formats one. `terms` has the words of shogi that all commands share,
//! `errors` translates the errors of other modules, and `help` translates `--help`.

#[cfg(feature = "cli")]
mod current;
mod errors;
#[cfg(feature = "cli")]
mod help;
mod terms;
#[cfg(all(feature = "cli", test))]
mod tests;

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
    message_files!("en": "common", "mate", "page", "play", "review", "tsume"),
    message_files!("ja": "common", "mate", "page", "play", "review", "tsume", "errors", "usage"),
];

/// Besides its code.
const JAPANESE_NAMES: [&str; 3] = ["japanese", "jp", "日本語"];

/// Parsed on first use, so that a USI session never pays for them.
static BUNDLES: [Lazy<FluentBundle<FluentResource>>; 2] =
    [Lazy::new(|| Language::English.load()), Lazy::new(|| Language::Japanese.load())];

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

/// A language that players read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
#[allow(missing_docs, reason = "a doc comment would become the help of `--lang`")]
pub enum Language {
    #[cfg_attr(feature = "cli", value(name = "en", alias = "english"))]
    English,
    #[cfg_attr(feature = "cli", value(name = "ja", aliases = JAPANESE_NAMES))]
    Japanese,
}

impl Language {
    pub(crate) const ALL: [Self; 2] = [Self::English, Self::Japanese];

    /// That of a locale such as `ja-JP`, or else English.
    pub fn of_locale(locale: &str) -> Self {
        let code = locale.split(['-', '_', '.']).next().unwrap_or_default().to_lowercase();
        let is_japanese = code == Self::Japanese.code() || JAPANESE_NAMES.contains(&&*code);
        if is_japanese { Self::Japanese } else { Self::English }
    }

    /// As in `--lang` and HTML.
    pub(crate) fn code(self) -> &'static str {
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
    pub(crate) fn ids(self) -> impl Iterator<Item = &'static str> {
        let lines = FILES[self as usize].iter().flat_map(|file| file.lines());
        let starts =
            lines.filter(|line| line.starts_with(|first: char| first.is_ascii_lowercase()));
        starts.filter_map(|line| Some(line.split_once(" =")?.0))
    }

    /// The message, if there is one. A variable that has no value is written `{$name}`.
    pub(crate) fn find(self, id: &str, arguments: &FluentArgs) -> Option<String> {
        let bundle = &BUNDLES[self as usize];
        let pattern = bundle.get_message(id)?.value()?;
        Some(bundle.format_pattern(pattern, Some(arguments), &mut Vec::new()).into_owned())
    }

    /// What [`say!`] calls.
    pub(crate) fn format(self, id: &str, arguments: &FluentArgs) -> String {
        let message = self.find(id, arguments);
        debug_assert!(message.is_some(), "{self:?} has no message {id}");
        message.unwrap_or_else(|| id.to_owned())
    }
}
