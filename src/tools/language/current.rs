//! The language of this process.

use std::sync::OnceLock;

use super::Language;

static CURRENT: OnceLock<Language> = OnceLock::new();

impl Language {
    /// The environment variable that overrides the system's language.
    pub(crate) const VARIABLE: &str = "HISSHI_LANG";

    /// The language that was [chosen](Language::choose), or else the environment's.
    pub(crate) fn current() -> Self {
        *CURRENT.get_or_init(|| {
            let set = std::env::var(Self::VARIABLE).ok().filter(|locale| !locale.is_empty());
            Self::of_locale(&set.or_else(sys_locale::get_locale).unwrap_or_default())
        })
    }

    /// Makes this the process's language, unless that has already been asked for.
    pub(crate) fn choose(self) {
        CURRENT.get_or_init(|| self);
    }
}
