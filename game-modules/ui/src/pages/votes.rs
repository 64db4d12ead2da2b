//! Calling a vote, and answering one.

use std::rc::Rc;

use temblor_module::text::{BString, number, text};
use temblor_rules::wire::{Team, config};

use super::in_game::in_play;
use super::quick_match::{MODES, gallery, minutes};
use super::roster::{Player, Roster};
use super::{PageId, limit};
use crate::{Action, Context, Item, Page};

const MAPS: PageId = PageId::new("Vote for a map", maps);

pub(super) fn vote(menus: &Context) -> Page {
    let (roster, string) = (Roster::read(menus), |index| menus.host.configstring(index));
    let items = if number::int(string(config::VOTE_TIME)) != 0 {
        let answer =
            |label, word, count| Item::button(label, in_play(&["vote", word])).detail(text!(string(count), " so far"));
        let question = [Item::heading("Being voted on"), Item::note(string(config::VOTE_TEXT))];
        question
            .into_iter()
            .chain([answer("Yes", "yes", config::VOTE_YES), answer("No", "no", config::VOTE_NO)])
            .collect()
    } else if roster.server.get("g_allowVote") == "0" {
        vec![Item::note("This server allows no votes.")]
    } else if roster.own_team() == Team::Spectator {
        vec![Item::note("Only those who play can call a vote.")]
    } else {
        motions(&roster)
    };
    Page::sheet("Vote", items).illustrated(move |brush, room| roster.paint(brush, room))
}

fn motions(roster: &Roster) -> Vec<Item> {
    let call =
        |label: BString, kind: &str, value: i32| Item::button(label, in_play(&["callvote", kind, &value.to_string()]));
    let among = |title: &str, choices: Vec<Item>| {
        let is_enabled = !choices.is_empty();
        Item::button(format!("{title}…"), Action::Show(Rc::new(Page::dialog(title, choices)))).enabled(is_enabled)
    };
    let limits = |cvar: &str, values: &[i32], label: fn(f32) -> String| {
        let current = number::int(roster.server.get(cvar));
        values.iter().map(|&value| call(label(value as f32).into(), cvar, value).marked(value == current)).collect()
    };
    let modes = MODES.map(|(mode, _)| call(mode.name().into(), "g_gametype", mode.wire()).marked(mode == roster.mode));
    let kick = |player: &Player| call(player.name.clone(), "clientkick", player.slot).picture(player.icon.clone());
    let score_limit = if roster.mode.counts_captures() {
        among("Score limit", limits("capturelimit", &[0, 3, 5, 8, 10, 15], limit))
    } else {
        among("Frag limit", limits("fraglimit", &[0, 10, 15, 20, 30, 50, 100], limit))
    };
    let warms_up = number::int(roster.server.get("g_doWarmup")) != 0;
    vec![
        Item::button("Restart the match", in_play(&["callvote", "map_restart"])),
        Item::button("Next map", in_play(&["callvote", "nextmap"])),
        Item::button("Change the map…", Action::Open(MAPS)),
        among("Change the mode", modes.into()),
        score_limit,
        among("Time limit", limits("timelimit", &[0, 5, 10, 15, 20, 30], minutes)),
        call(if warms_up { "Turn warm-up off" } else { "Turn warm-up on" }.into(), "g_doWarmup", (!warms_up).into()),
        Item::button("Shuffle the teams", in_play(&["callvote", "shuffle"])).enabled(roster.mode.has_teams()),
        among("Kick a player", roster.others().map(kick).collect()),
    ]
}

fn maps(menus: &Context) -> Page {
    let roster = Roster::read(menus);
    gallery(menus, roster.mode, roster.server.get("mapname"), |arena| {
        Action::Close.then(Action::run([b"callvote", b"map".as_slice(), &arena.name]))
    })
}
