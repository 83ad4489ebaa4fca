//! The one way out for what the client has to say, so that the password is hidden in one place.

use super::Login;
use super::display::describe;
use super::summary::ServerGame;
use crate::util::text::one_line;

#[derive(Clone, Copy)]
pub struct Log<'a> {
    pub print: &'a dyn Fn(&str),
    pub login: &'a Login,
    pub verbose: bool,
    /// Whether each move is shown, with the clocks and the board.
    pub shows_game: bool,
}

impl Log<'_> {
    /// `text`, fit to show: a server may echo the password, or send a terminal's control codes.
    pub(super) fn clean(&self, text: &str) -> String {
        one_line(&self.login.hide(text))
    }

    pub(super) fn say(&self, text: &str) {
        (self.print)(&self.clean(text));
    }

    pub(super) fn show(&self, state: &ServerGame) {
        if self.shows_game {
            describe(state).lines().for_each(|line| self.say(line));
        }
    }

    pub(super) fn trace(&self, text: &str) {
        if self.verbose {
            self.say(text);
        }
    }
}
