//! What is wrong with the arguments, in Japanese, from the kind and the context of clap's error.

use std::error::Error;

use clap::error::{ContextKind, ContextValue, ErrorKind};

use super::values::ValueError;
use crate::tools::language::{Language, say};

const JAPANESE: Language = Language::Japanese;

pub fn in_japanese(error: &clap::Error) -> String {
    let mut paragraphs = vec![say!(JAPANESE, "failure", text = fault(error))];
    let tips = tips(error);
    paragraphs.extend((!tips.is_empty()).then(|| format!("  {}", tips.join("\n  "))));
    // Clap's heading comes with the usage.
    if let Some((_, usage)) = context(error, ContextKind::Usage).split_once(':') {
        paragraphs.push(format!("{}:{usage}", say!(JAPANESE, "help-heading-usage")));
    }
    paragraphs.push(say!(JAPANESE, "usage-more"));
    paragraphs.join("\n\n")
}

/// Empty if the error has none of this kind.
fn context(error: &clap::Error, kind: ContextKind) -> String {
    error.get(kind).map(ContextValue::to_string).unwrap_or_default()
}

fn fault(error: &clap::Error) -> String {
    let [option, value, other, values] = [
        ContextKind::InvalidArg,
        ContextKind::InvalidValue,
        ContextKind::PriorArg,
        ContextKind::ValidValue,
    ]
    .map(|kind| context(error, kind));
    let mut text = match error.kind() {
        ErrorKind::InvalidValue if value.is_empty() => {
            say!(JAPANESE, "usage-no-value", option = option)
        }
        ErrorKind::InvalidValue | ErrorKind::ValueValidation | ErrorKind::TooManyValues => {
            say!(JAPANESE, "usage-invalid", option = option, value = value)
        }
        ErrorKind::UnknownArgument => say!(JAPANESE, "usage-unexpected", text = option),
        ErrorKind::InvalidSubcommand => {
            say!(
                JAPANESE,
                "usage-no-command",
                text = context(error, ContextKind::InvalidSubcommand)
            )
        }
        ErrorKind::MissingRequiredArgument => {
            format!("{}\n  {option}", say!(JAPANESE, "usage-missing"))
        }
        ErrorKind::ArgumentConflict if option == other => {
            say!(JAPANESE, "usage-repeated", option = option)
        }
        ErrorKind::ArgumentConflict => {
            say!(JAPANESE, "usage-conflict", one = option, other = other)
        }
        kind => say!(JAPANESE, "usage-other", cause = kind.to_string()),
    };
    if let Some(cause) = error.source() {
        let cause =
            cause.downcast_ref().map_or_else(|| JAPANESE.explain(cause), ValueError::japanese);
        text += &format!(": {cause}");
    }
    if !values.is_empty() {
        text += &format!("\n  {}", say!(JAPANESE, "usage-values", values = values));
    }
    text
}

fn tips(error: &clap::Error) -> Vec<String> {
    let kinds = [
        (ContextKind::SuggestedArg, "usage-similar", ContextKind::SuggestedArg),
        (ContextKind::SuggestedValue, "usage-similar-value", ContextKind::SuggestedValue),
        // In a command with no subcommands, clap has no other suggestion of this kind.
        (ContextKind::Suggested, "usage-as-value", ContextKind::InvalidArg),
    ];
    let given = kinds.into_iter().filter(|&(kind, ..)| !context(error, kind).is_empty());
    given.map(|(_, id, subject)| say!(JAPANESE, id, text = context(error, subject))).collect()
}
