//! What can be typed at the server's console.

use temblor_module::text::command::Args;
use temblor_module::text::{BString, text};

use crate::{Game, Mod, Phase};

/// What is wrong with a command, for whoever typed it.
pub(crate) type Outcome = Result<(), BString>;

struct AdminCommand<M: Mod> {
    name: &'static str,
    arguments: &'static str,
    help: &'static str,
    run: fn(&mut Game<M>, &Args) -> Outcome,
}

impl<M: Mod> Game<M> {
    #[rustfmt::skip]
    const ADMIN_COMMANDS: [AdminCommand<M>; 11] = [
        AdminCommand { name: "addbot", arguments: "[NAME] [SKILL] [TEAM]", run: Self::add_bot_by_command,
            help: "Adds a bot, of a skill from 1 to 5, to red, blue or the team that needs it." },
        AdminCommand { name: "botlist", arguments: "", run: Self::list_bots,
            help: "Lists the characters that bots can be." },
        AdminCommand { name: "botstatus", arguments: "", run: Self::describe_bots,
            help: "Shows what each bot is doing, and the ways that they have failed at most in this level." },
        AdminCommand { name: "prepare", arguments: "", run: Self::prepare,
            help: "Takes the bots' navigation a step further. A simulation runs it until g_preparing is 0." },
        AdminCommand { name: "forceteam", arguments: "PLAYER TEAM", run: Self::force_team,
            help: "Moves a player to red, blue, free or spectator." },
        AdminCommand { name: "shuffle", arguments: "", run: |game, _| game.shuffle_teams(),
            help: "Deals the players into even teams by score, and starts the match again." },
        AdminCommand { name: "allready", arguments: "", run: |game, _| game.make_all_ready(),
            help: "Says ready for everyone, to end the warm-up." },
        AdminCommand { name: "endgamenow", arguments: "", run: Self::end_now,
            help: "Ends the match with the scores as they stand." },
        AdminCommand { name: "skipmap", arguments: "", run: Self::skip_map,
            help: "Goes on to the next map at once." },
        AdminCommand { name: "cancelvote", arguments: "", run: |game, _| game.cancel_vote(),
            help: "Makes the vote in progress fail." },
        AdminCommand { name: "announce", arguments: "TEXT", run: Self::speak_as_server,
            help: "Says something to everyone, as the server." },
    ];

    pub(crate) fn describe_admin_commands(&self) {
        for command in Self::ADMIN_COMMANDS {
            self.host.describe_command(command.name, command.arguments, command.help);
        }
    }

    /// Answers whether the command is the game's.
    pub(crate) fn obey_admin(&mut self, line: &Args) -> bool {
        // Where someone plays at the same console, `say` is their chat.
        let name = if line.is("say") && self.is_dedicated() { "announce".into() } else { line.name() };
        let mut commands = Self::ADMIN_COMMANDS.into_iter();
        let Some(command) = commands.find(|command| name.eq_ignore_ascii_case(command.name.as_bytes())) else {
            return false;
        };
        if let Err(fault) = (command.run)(self, line) {
            self.host.print(text!(command.name, ": ", fault, "\n"));
        }
        true
    }

    fn force_team(&mut self, line: &Args) -> Outcome {
        let (Some(player), Some(team)) = (line.get(1), line.get(2)) else {
            return Err("Name a player and a team.".into());
        };
        let player = self.find_player(player)?;
        let team = self.team_for(player, crate::players::parse_team(team)?);
        self.take_seat(player, team);
        Ok(())
    }

    fn end_now(&mut self, _: &Args) -> Outcome {
        if !matches!(self.state.phase, Phase::WarmUp { .. } | Phase::Playing) {
            return Err("The match is over already.".into());
        }
        self.decide_match("Ended by the admin.");
        Ok(())
    }

    fn skip_map(&mut self, _: &Args) -> Outcome {
        self.load_next_map();
        Ok(())
    }

    fn speak_as_server(&mut self, line: &Args) -> Outcome {
        let words = crate::players::chat_text(line.joined_from(1)).ok_or("Say what?")?;
        self.log(text!("say: server: ", words));
        self.host.broadcast(text!("chat \"server\x19: ^3", words, "\""));
        Ok(())
    }
}
