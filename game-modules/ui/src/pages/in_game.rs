//! The menus over a match or a demo.

use std::rc::Rc;

use temblor_module::text::{number, text};
use temblor_rules::wire::{Team, config};

use super::roster::Roster;
use super::{BOTS, PLAYBACK, PLAYER, QUICK_MATCH, TEAM, VOTE, front, quick_match};
use crate::catalog::Bot;
use crate::{Action, Context, Item, Look, Page, Pick};

pub(super) fn in_game(menus: &Context) -> Page {
    let (roster, demo) = (Roster::read(menus), menus.host.cvar("cl_demo"));
    let (settings, disconnect) = (Item::button("Settings", Action::Open(PLAYER)), Action::run(["disconnect"]));
    let mut items = vec![Item::button("Resume", Action::Close)];
    let title = if demo.is_empty() {
        let is_warming_up = number::int(menus.host.configstring(config::WARM_UP)) != 0;
        // OpenArena's own servers have no such command.
        let has_ready = !roster.server.get("g_readyUp").is_empty();
        let can_get_ready = has_ready && is_warming_up && roster.own_team() != Team::Spectator;
        items.extend(can_get_ready.then(|| Item::button("Ready / not ready", in_play(&["ready"]))));
        items.push(Item::button(if roster.mode.has_teams() { "Team" } else { "Play or watch" }, Action::Open(TEAM)));
        items.extend(menus.is_hosting().then(|| Item::button("Bots", Action::Open(BOTS))));
        items.push(Item::button("Vote", Action::Open(VOTE)));
        items.extend([settings, Item::button("Leave match", leaving(menus, disconnect))]);
        if is_warming_up { text!("Warm-up") } else { text!(roster.mode.name()) }
    } else {
        items.extend([
            Item::button("Playback", Action::Open(PLAYBACK)),
            settings,
            Item::button("Stop demo", disconnect),
        ]);
        text!("Demo: ", demo)
    };
    items.push(front::quit());
    Page::new(Look::Front, title, items).illustrated(move |brush, room| roster.paint(brush, room))
}

pub(super) fn playback(menus: &Context) -> Page {
    let [time, length] = ["cl_demoTime", "cl_demoLength"].map(|cvar| menus.setting(cvar).int());
    let clock = |seconds: i32| format!("{}:{:02}", seconds / 60, seconds % 60);
    let jump = |time: i32| Pick {
        value: text!(time),
        label: clock(time).into(),
        action: Action::run(["seek", &time.to_string()]),
    };
    let step = [10, 30, 60, 300].into_iter().find(|step| length / step <= 40).unwrap_or(length / 40);
    let speeds = ["0.125", "0.25", "0.5", "1", "2", "4", "8", "16"].map(|speed| (speed, format!("{speed}x")));
    let items =
        [
            Item::button("Pause", in_play(&["pause"])).help("P does this too, and plays on."),
            Item::picker("Time", text!(time / step * step), (0..=length).step_by(step as usize).map(jump)).help(
                format!("It is at {} of {}. The left and right arrows jump by 10 seconds.", clock(time), clock(length)),
            ),
            Item::choice("Speed", menus.setting("cl_demoSpeed"), speeds).help("The up and down arrows change it too."),
            Item::switch("Free camera", menus.setting("cg_freeCamera").int() != 0, Action::run(["freecam"]))
                .help("Fly with your keys for moving; F switches it too. A demo has only what was near its player."),
        ];
    Page::sheet("Playback", items)
}

pub(super) fn team(menus: &Context) -> Page {
    let roster = Roster::read(menus);
    let join = |label: &str, team: Team| {
        let button = Item::button(label, in_play(&["team", team.name()])).marked(roster.own_team() == team);
        button.detail(text!(roster.count(team), if team == Team::Spectator { " watching" } else { " playing" }))
    };
    let mut items = vec![join("Play", Team::Free)];
    if roster.mode.has_teams() {
        let either = Item::button("Either team", in_play(&["team", "auto"]))
            .help("The smaller one, or else the one that is behind.");
        items = vec![join("Red team", Team::Red), join("Blue team", Team::Blue), either];
    }
    items.push(join("Watch", Team::Spectator).help("Fly around freely. Fire follows a player, and then the next one."));
    let title = if roster.mode.has_teams() { "Team" } else { "Play or watch" };
    Page::sheet(title, items).illustrated(move |brush, room| roster.paint(brush, room))
}

pub(super) fn bots(menus: &Context) -> Page {
    let (roster, skill, side) = (Roster::read(menus), quick_match::skill(menus), menus.setting("ui_botTeam"));
    let team = if roster.mode.has_teams() { side.text.as_slice() } else { b"free" };
    let tile = |bot: &Bot| {
        let add = Action::run([b"addbot", bot.name.as_slice(), &skill.text, team]);
        Item::tile(bot.name.clone(), add.then(Action::Back)).picture(bot.outfit.icon())
    };
    let gallery = Page::new(Look::Gallery, "Add a bot", menus.catalog.bots().iter().map(tile));
    let has_room = (roster.players.len() as i32) < number::int(roster.server.get("sv_maxclients"));
    let mut items = vec![
        Item::primary(if has_room { "Add a bot" } else { "The match is full" }, Action::Show(Rc::new(gallery)))
            .enabled(has_room && menus.is_hosting()),
        Item::choice("Skill", skill.clone(), quick_match::SKILLS).help("For the bots that you add from now on."),
    ];
    let sides = [("auto", "Either"), ("red", "Red"), ("blue", "Blue")];
    items.extend(
        roster
            .mode
            .has_teams()
            .then(|| Item::choice("Team", side.clone(), sides).help("The one that the next bot joins.")),
    );

    // Otherwise the server would fill their places again.
    let kick = |words: [&str; 2]| Action::run(["set", "bot_minplayers", "0"]).then(Action::run(words));
    let bots = roster.players.iter().filter(|player| player.is_bot && menus.is_hosting());
    let removals: Vec<Item> = bots
        .map(|bot| {
            Item::button(bot.name.clone(), kick(["clientkick", &bot.slot.to_string()]))
                .picture(bot.icon.clone())
                .detail(bot.team.side().map_or("", |side| sides[1 + side].1))
        })
        .collect();
    if !removals.is_empty() {
        items.push(Item::heading("Remove"));
        items.extend(removals.into_iter().chain([Item::button("All bots", kick(["kick", "allbots"]))]));
    }
    Page::sheet("Bots", items).live().illustrated(move |brush, room| roster.paint(brush, room))
}

/// Goes back to the game and runs a command there.
pub(super) fn in_play(words: &[&str]) -> Action {
    Action::Close.then(Action::run(words))
}

fn leaving(menus: &Context, disconnect: Action) -> Action {
    let again = [
        Item::button("Restart this match", in_play(&["map_restart", "0"])),
        Item::button("Set up another", Action::Back.then(Action::Open(QUICK_MATCH))),
    ];
    let mut ways = vec![Item::button("Go to the main menu", disconnect)];
    ways.extend(again.into_iter().filter(|_| menus.is_hosting()).chain([Item::button("Cancel", Action::Back)]));
    Action::Show(Rc::new(Page::dialog("Leave this match?", ways)))
}
