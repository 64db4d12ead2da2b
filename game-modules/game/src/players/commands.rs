//! What a player can type.

use temblor_module::abi::ClientId;
use temblor_module::text::command::Args;
use temblor_module::text::{BString, ByteSlice, color, text};

use super::watch::Turn;
use crate::admin::Outcome;
use crate::messages::harmless;
use crate::{Game, Mod, Phase};

/// Other clients send these for voice macros and menus that the stock game has no use for.
const IGNORED: [&str; 9] =
    ["vsay", "vsay_team", "vtell", "vosay", "vosay_team", "votell", "vtaunt", "teamtask", "getmappage"];

/// What must hold for a command to work.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Need {
    /// The intermission has not begun.
    Match,
    /// The client is no spectator.
    Seat,
    Life,
    Cheats,
}

struct PlayerCommand<M: Mod> {
    name: &'static str,
    arguments: &'static str,
    needs: &'static [Need],
    help: &'static str,
    run: fn(&mut Game<M>, ClientId, &Args) -> Outcome,
}

const CHEAT: &[Need] = &[Need::Cheats, Need::Life];

impl<M: Mod> Game<M> {
    #[rustfmt::skip]
    const COMMANDS: [PlayerCommand<M>; 20] = [
        PlayerCommand { name: "say", arguments: "TEXT", needs: &[], run: Self::say,
            help: "Says something to everyone." },
        PlayerCommand { name: "say_team", arguments: "TEXT", needs: &[], run: Self::say_to_team,
            help: "Says something to your team, with where you are." },
        PlayerCommand { name: "tell", arguments: "PLAYER TEXT", needs: &[], run: Self::whisper,
            help: "Says something to one player, by name or slot." },
        PlayerCommand { name: "score", arguments: "", needs: &[], run: |game, id, _| { game.send_scores(id); Ok(()) },
            help: "Asks the server for the scores, as the scoreboard does." },
        PlayerCommand { name: "acc", arguments: "", needs: &[], run: |game, id, _| { game.send_accuracy(id); Ok(()) },
            help: "Asks the server for your accuracy with each weapon." },
        PlayerCommand { name: "team", arguments: "[red|blue|free|spectator]", needs: &[Need::Match], run: Self::choose_team,
            help: "Joins a team, the game or its queue, or the spectators." },
        PlayerCommand { name: "follow", arguments: "[PLAYER]", needs: &[Need::Match], run: Self::follow_by_name,
            help: "Watches through a player's eyes; with no name, stops or starts following." },
        PlayerCommand { name: "follownext", arguments: "", needs: &[Need::Match], run: |game, id, _| game.follow_in_turn(id, Turn::Next),
            help: "Watches the next player." },
        PlayerCommand { name: "followprev", arguments: "", needs: &[Need::Match], run: |game, id, _| game.follow_in_turn(id, Turn::Previous),
            help: "Watches the previous player." },
        PlayerCommand { name: "freespectator", arguments: "", needs: &[Need::Match], run: |game, id, _| game.fly_freely(id),
            help: "Watches from wherever you fly to." },
        PlayerCommand { name: "ready", arguments: "", needs: &[Need::Seat], run: |game, id, _| game.toggle_ready(id),
            help: "Says that you are ready for the warm-up to end, or no longer are." },
        PlayerCommand { name: "callvote", arguments: "WHAT [VALUE]", needs: &[Need::Match, Need::Seat], run: Self::call_vote,
            help: "Calls a vote; by itself, lists what can be voted on." },
        PlayerCommand { name: "vote", arguments: "yes|no", needs: &[Need::Seat], run: Self::cast_vote,
            help: "Casts your vote, or changes it." },
        PlayerCommand { name: "kill", arguments: "", needs: &[Need::Life], run: |game, id, _| { game.commit_suicide(id); Ok(()) },
            help: "Ends your life." },
        PlayerCommand { name: "where", arguments: "", needs: &[], run: Self::tell_position,
            help: "Shows where the server has you." },
        PlayerCommand { name: "give", arguments: "WHAT", needs: CHEAT, run: Self::give,
            help: "Gives you all, health, armor, weapons, ammo, or an item by name; a cheat." },
        PlayerCommand { name: "god", arguments: "", needs: CHEAT, run: |game, id, _| game.toggle(id, "godmode", |client| &mut client.god),
            help: "Toggles taking no damage; a cheat." },
        PlayerCommand { name: "noclip", arguments: "", needs: CHEAT, run: |game, id, _| game.toggle(id, "noclip", |client| &mut client.noclip),
            help: "Toggles flying through walls; a cheat." },
        PlayerCommand { name: "notarget", arguments: "", needs: CHEAT, run: |game, id, _| game.toggle(id, "notarget", |client| &mut client.no_target),
            help: "Toggles being overlooked by bots; a cheat." },
        PlayerCommand { name: "setviewpos", arguments: "X Y Z YAW [PITCH]", needs: &[Need::Cheats, Need::Match], run: Self::set_view_position,
            help: "Puts you there, at rest; a cheat." },
    ];

    pub(crate) fn describe_player_commands(&self) {
        for command in Self::COMMANDS {
            self.host.describe_command(command.name, command.arguments, command.help);
        }
    }

    pub(crate) fn obey(&mut self, id: ClientId, line: &Args) {
        let outcome = match Self::COMMANDS.into_iter().find(|command| line.is(command.name)) {
            Some(command) => match command.needs.iter().find_map(|&need| self.obstacle(id, need)) {
                Some(obstacle) => Err(text!(command.name, " ", obstacle)),
                None => (command.run)(self, id, line),
            },
            None if IGNORED.iter().any(|name| line.is(name)) => Ok(()),
            None => Err(text!("Unknown command: ", line.name())),
        };
        if let Err(fault) = outcome {
            self.tell(id, fault);
        }
    }

    fn obstacle(&self, id: ClientId, need: Need) -> Option<&'static str> {
        let (is_met, otherwise) = match need {
            Need::Match => {
                (!matches!(self.state.phase, Phase::Intermission { .. }), "does not work in the intermission.")
            }
            Need::Seat => (self.state.clients[id].is_playing(), "is not for spectators."),
            Need::Life => {
                (self.is_alive(id) && self.state.phase.is_live(), "works only while you are alive and playing.")
            }
            Need::Cheats => (self.allows_cheats(), "is a cheat: start the map with devmap."),
        };
        (!is_met).then_some(otherwise)
    }

    /// The connected client with this slot number, or else this name in any case and colour.
    pub fn find_player(&self, wanted: &[u8]) -> Result<ClientId, BString> {
        let slot = wanted.to_str().ok().and_then(|digits| ClientId::new(digits.parse().ok()?));
        let (clients, name) = (&self.state.clients, color::strip(wanted));
        let named = clients.matching(|client| color::strip(&client.name).eq_ignore_ascii_case(&name));
        match (slot.filter(|slot| clients.matching(|_| true).contains(slot)), named.as_slice()) {
            (Some(only), _) | (None, &[only]) => Ok(only),
            (None, []) => Err(text!("There is no player ", harmless(wanted), "^7.")),
            (None, _) => Err(text!("Several players are called ", harmless(wanted), "^7: give the slot's number.")),
        }
    }

    fn tell_position(&mut self, id: ClientId, _: &Args) -> Outcome {
        let [x, y, z] = self.entities[id].origin.to_array().map(|part| part as i32);
        self.tell(id, format!("({x} {y} {z})"));
        Ok(())
    }
}
