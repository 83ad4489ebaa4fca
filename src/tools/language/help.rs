//! Translating clap's help.
//!
//! The English help is the doc comments of `cli`. Another language has the messages `help-COMMAND`
//! for a command and `help-COMMAND-ARGUMENT` for an argument, by the name of its field. One that
//! several commands share is `help-any-ARGUMENT`.

use clap::{Arg, ArgAction, Command};
use fluent_bundle::FluentArgs;

use super::{Language, say};

impl Language {
    fn help_text(self, name: &str) -> Option<String> {
        self.find(&format!("help-{name}"), &FluentArgs::new())
    }

    /// `program`, with its own help and that of each command in `translated` in this language.
    pub(crate) fn help(self, program: Command, translated: &[&str]) -> Command {
        if self == Self::English {
            return program;
        }
        let program = program.mut_subcommands(|command| {
            match (translated.contains(&command.get_name()), self.help_text(command.get_name())) {
                (true, _) => self.command_help(command),
                // These would otherwise lose their `--help` with the program's.
                (false, Some(about)) => self.with_help_flag(command.about(about)),
                (false, None) => self.with_help_flag(command),
            }
        });
        self.command_help(program)
            .subcommand_help_heading(say!(self, "help-heading-commands").leak() as &str)
            .after_help(say!(self, "help-examples"))
    }

    fn with_help_flag(self, command: Command) -> Command {
        let flag = Arg::new("help").short('h').long("help").action(ArgAction::Help);
        let command = command.arg(flag.help(say!(self, "help-any-help"))).disable_help_flag(true);
        command.mut_subcommands(|inner| self.with_help_flag(inner))
    }

    fn command_help(self, command: Command) -> Command {
        let name = command.get_name().to_owned();
        let flag = Arg::new("help").short('h').long("help").action(ArgAction::HelpShort);
        let usage = say!(self, "help-heading-usage");
        let command = match self.help_text(&name) {
            Some(about) => command.about(about).long_about(None),
            None => command,
        };
        command
            .help_template(format!("{{about}}\n\n{usage}: {{usage}}\n\n{{all-args}}{{after-help}}"))
            .disable_help_flag(true)
            .arg(flag)
            .mut_args(|argument| self.argument_help(&name, argument))
    }

    fn argument_help(self, command: &str, argument: Arg) -> Arg {
        let heading = if argument.is_positional() { "arguments" } else { "options" };
        // Clap wants a heading that lasts, and the help is made once in a process.
        let heading: &str = say!(self, format!("help-heading-{heading}")).leak();
        let find = |owner| self.help_text(&format!("{owner}-{}", argument.get_id()));
        let Some(mut text) = find(command).or_else(|| find("any")) else {
            return argument.help_heading(heading);
        };
        if !argument.get_action().takes_values() {
            return argument.help(text).long_help(None).help_heading(heading);
        }
        let values = argument.get_possible_values();
        let values =
            values.iter().filter(|value| !value.is_hide_set()).map(|value| value.get_name());
        let values = Vec::from_iter(values).join(", ");
        if !values.is_empty() {
            text += &format!(" {}", say!(self, "help-values", values = values));
        }
        if let [default] = argument.get_default_values() {
            text += &format!(" {}", say!(self, "help-default", value = default.to_string_lossy()));
        }
        let argument = argument.hide_possible_values(true).hide_default_value(true);
        argument.help(text).long_help(None).help_heading(heading)
    }
}
