//! The name and the password.

use anyhow::{Result, ensure};

const MAX_WORD_BYTES: usize = 256;
const MASK: &str = "****";

/// Has no `Debug`, so that the password cannot be printed by accident.
pub struct Login {
    name: String,
    password: String,
}

impl Login {
    pub fn new(name: &str, password: &str) -> Result<Self> {
        for (what, word) in [("name", name), ("password", password)] {
            // A space would start another argument of `LOGIN`, and a line break another command.
            ensure!(
                (1..=MAX_WORD_BYTES).contains(&word.len())
                    && word.bytes().all(|byte| byte.is_ascii_graphic()),
                "the {what} must be 1 to {MAX_WORD_BYTES} ASCII characters, with no space or line break"
            );
        }
        Ok(Self { name: name.to_owned(), password: password.to_owned() })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn command(&self) -> String {
        format!("LOGIN {} {}", self.name, self.password)
    }

    /// `text` without the password, or its secret part if it has floodgate's form `GAME,SECRET`.
    pub(super) fn hide(&self, text: &str) -> String {
        let text = text.replace(&self.password, MASK);
        match self.password.split_once(',') {
            Some((_, secret)) if !secret.is_empty() => text.replace(secret, MASK),
            _ => text,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_secret_is_hidden_and_the_game_name_is_not() {
        let login = Login::new("me", "floodgate-300-10F,s3cret").unwrap();
        assert_eq!(login.hide(&login.command()), "LOGIN me ****");
        assert_eq!(login.hide("floodgate-300-10F: bad s3cret"), "floodgate-300-10F: bad ****");
    }

    #[test]
    fn a_word_that_would_break_the_line_is_refused_unquoted() {
        for word in ["", "s3cret x1", "s3cret\nLOGOUT", "s3cret将", &"s3cret".repeat(50)] {
            for login in [Login::new(word, "a"), Login::new("a", word)] {
                assert!(!login.err().unwrap().to_string().contains("s3cret"));
            }
        }
    }
}
