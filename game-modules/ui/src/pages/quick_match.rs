//! Setting up a match against bots, which others may be let into.

use temblor_canvas::{Style, palette};
use temblor_module::Rect;
use temblor_module::text::{BString, ByteSlice, Info, text};
use temblor_rules::wire::{GameType, Team};

use super::{MAPS, limit, multiplayer};
use crate::catalog::{Arena, Bot};
use crate::{Action, Brush, Context, Item, Look, Page, Pick, Scale, Setting};

/// The modes that the stock game has, each with how it is played.
pub(super) const MODES: [(GameType, &str); 5] = [
    (GameType::FreeForAll, "Everyone fights everyone. The most frags win."),
    (GameType::Tournament, "One against one. The winner stays on."),
    (GameType::TeamDeathmatch, "Red against blue. The team with the most frags wins."),
    (GameType::CaptureTheFlag, "Bring the other team's flag to your own, while yours is at home."),
    (GameType::Elimination, "Teams fight in rounds, fully armed, with one life each."),
];
pub(super) const SKILLS: [(&str, &str); 5] =
    [("1", "Beginner"), ("2", "Casual"), ("3", "Regular"), ("4", "Hard"), ("5", "Veteran")];
const MAX_BOTS: usize = 15;
/// A module's copy of a cvar holds no more.
const MAX_ROTATION: usize = 255;

/// What the player has chosen.
#[derive(Clone)]
struct Plan {
    mode: Setting,
    map: Setting,
    weapons: Setting,
    bots: Setting,
    skill: Setting,
    frags: Setting,
    captures: Setting,
    minutes: Setting,
    warm_up: Setting,
    rotation: Setting,
}

pub(super) fn quick_match(menus: &Context) -> Page {
    set_up(menus, menus.setting("sv_listen").set_to("0"))
}

pub(super) fn host(menus: &Context) -> Page {
    let port = menus.setting("net_port").text;
    let mut page = Page { tabs: multiplayer::tab([]).tabs, ..set_up(menus, menus.setting("sv_listen").set_to("1")) };
    let name = Item::field("Name", menus.setting("sv_hostname"), 40).help(text!(
        "Players on your network see it in their list. Others need your address, and UDP port ",
        port,
        " let through."
    ));
    let password =
        Item::field("Password", menus.setting("g_password").optional(), 63).help("With none, anyone may join.");
    page.items.splice(1..1, [name, password]);
    Page { title: "Multiplayer".into(), ..page }
}

fn set_up(menus: &Context, open_or_close: Action) -> Page {
    let plan = Plan::read(menus);
    let ((mode, rules), arena) = (plan.mode(), plan.arena(menus));
    let start = arena.map_or(Action::Back, |arena| open_or_close.then(plan.start(menus, arena)));
    let pick = |arena: &Arena| Pick {
        value: arena.name.clone(),
        label: arena.title.clone(),
        action: plan.map.set_to(arena.name.clone()),
    };
    let score = match mode {
        GameType::CaptureTheFlag => {
            Item::slider("Capture limit", plan.captures.clone(), Scale::new(0.0, 20.0, 1.0).shown_as(limit))
        }
        GameType::Elimination => {
            Item::slider("Round limit", plan.captures.clone(), Scale::new(0.0, 20.0, 1.0).shown_as(limit))
        }
        _ => Item::slider("Frag limit", plan.frags.clone(), Scale::new(0.0, 100.0, 5.0).shown_as(limit)),
    };
    let most_bots = if mode == GameType::Tournament { 1 } else { MAX_BOTS };
    let bots = Setting { text: plan.bot_count().to_string().into(), ..plan.bots.clone() };
    let items = [
        Item::primary("Start match", start).enabled(arena.is_some()).help(rules),
        Item::choice("Mode", plan.mode.clone(), MODES.map(|(mode, _)| (mode.wire().to_string(), mode.name())))
            .help(rules),
        Item::picker(
            "Map",
            arena.map_or("None for this mode".into(), |arena| arena.name.clone()),
            plan.arenas(menus).map(pick),
        )
        .browsed_by(Action::Open(MAPS))
        .help(format!("Choose this to see all {} maps that are made for this mode.", plan.arenas(menus).count())),
        Item::choice(
            "Weapons",
            plan.weapons.clone(),
            [("0", "The map's own"), ("1", "Instagib"), ("2", "All rockets")],
        )
        .help("Instagib gives everyone a railgun that kills with one hit. All rockets gives them a launcher."),
        Item::slider("Bots", bots, Scale::new(0.0, most_bots as f32, 1.0).shown_as(limit))
            .help("You can add and remove them during the match too."),
        Item::choice("Skill", plan.skill.clone(), SKILLS)
            .enabled(plan.bot_count() > 0)
            .help("How well the bots aim, and how soon they react."),
        score.help("The score that wins the match."),
        Item::slider("Time limit", plan.minutes.clone(), Scale::new(0.0, 60.0, 1.0).shown_as(minutes))
            .help("Whoever leads by then wins. A tie plays on until the next score."),
        Item::toggle("Wait until ready", plan.warm_up.clone())
            .help("Nothing counts until you say in the menu that you are ready."),
        Item::toggle("Rotate maps", plan.rotation.clone())
            .help("After the match, go on to another map instead of playing this one again."),
    ];
    let card = arena.map(|arena| (arena.clone(), plan.opponents(menus, arena)));
    Page::sheet("Quick match", items)
        .illustrated(move |brush, room| card.as_ref().map_or(0.0, |(arena, bots)| paint_card(brush, room, arena, bots)))
}

pub(super) fn maps(menus: &Context) -> Page {
    let plan = Plan::read(menus);
    let chosen = plan.arena(menus).map(|arena| arena.name.as_slice()).unwrap_or_default();
    gallery(menus, plan.mode().0, chosen, |arena| plan.map.set_to(arena.name.clone()).then(Action::Back))
}

/// The pictures of a mode's maps.
pub(super) fn gallery(menus: &Context, mode: GameType, current: &[u8], choose: impl Fn(&Arena) -> Action) -> Page {
    let tile = |arena: &Arena| {
        let tile = Item::tile(arena.title.clone(), choose(arena)).picture(arena.picture()).detail(arena.name.clone());
        tile.verbatim().marked(arena.name.eq_ignore_ascii_case(current))
    };
    let mut items: Vec<Item> = menus.catalog.arenas().iter().filter(|arena| arena.suits(mode)).map(tile).collect();
    if items.is_empty() {
        items.push(Item::note("No map in the game's data lists this mode."));
    }
    Page::new(Look::Gallery, text!("Maps: ", mode.name()), items)
}

pub(super) fn chosen_picture(menus: &Context) -> BString {
    Plan::read(menus).arena(menus).map(Arena::picture).unwrap_or_default()
}

pub(super) fn skill(menus: &Context) -> Setting {
    menus.setting_or("g_spSkill", "2")
}

pub(super) fn minutes(count: f32) -> String {
    if count > 0.0 { format!("{count} min") } else { limit(count) }
}

impl Plan {
    fn read(menus: &Context) -> Self {
        Self {
            mode: menus.setting("ui_gametype"),
            map: menus.setting("ui_map"),
            weapons: menus.setting("ui_weapons"),
            bots: menus.setting("ui_opponents"),
            skill: skill(menus),
            frags: menus.setting("ui_fraglimit"),
            captures: menus.setting("ui_capturelimit"),
            minutes: menus.setting("ui_timelimit"),
            warm_up: menus.setting("ui_warmup"),
            rotation: menus.setting("ui_rotation"),
        }
    }

    fn mode(&self) -> (GameType, &'static str) {
        MODES.into_iter().find(|(mode, _)| mode.wire() == self.mode.int()).unwrap_or(MODES[0])
    }

    fn arenas<'a>(&self, menus: &'a Context) -> impl Iterator<Item = &'a Arena> + Clone + use<'a> {
        let (mode, _) = self.mode();
        menus.catalog.arenas().iter().filter(move |arena| arena.suits(mode))
    }

    /// The chosen map if it suits the mode, or else the first that does.
    fn arena<'a>(&self, menus: &'a Context) -> Option<&'a Arena> {
        self.arenas(menus).min_by_key(|arena| !arena.name.eq_ignore_ascii_case(&self.map.text))
    }

    fn bot_count(&self) -> usize {
        (self.bots.int().max(0) as usize).min(if self.mode().0 == GameType::Tournament { 1 } else { MAX_BOTS })
    }

    /// Those that the map suggests, and then others in an order that is the map's own.
    fn opponents(&self, menus: &Context, arena: &Arena) -> Vec<Bot> {
        let mut bots: Vec<&Bot> = menus.catalog.bots().iter().collect();
        let scatter = |bot: &Bot| {
            arena
                .name
                .iter()
                .chain(bot.name.iter())
                .fold(0_u16, |sum, &byte| (sum ^ u16::from(byte)).wrapping_mul(40_503))
        };
        bots.sort_by_key(|bot| (!arena.bots.iter().any(|name| name.eq_ignore_ascii_case(&bot.name)), scatter(bot)));
        bots.into_iter().cycle().take(self.bot_count()).cloned().collect()
    }

    /// The mode's maps from this one on.
    fn rotation(&self, menus: &Context, first: &Arena) -> BString {
        let names = self.arenas(menus).map(|arena| &arena.name);
        let onwards = names.clone().cycle().skip_while(|&name| *name != first.name).take(names.count());
        let mut rotation = BString::default();
        for name in onwards.filter(|name| !name.contains_str(" ") && Info::check(name).is_ok()) {
            if self.rotation.int() != 0 && rotation.len() + name.len() < MAX_ROTATION {
                rotation = text!(rotation, name, " ");
            }
        }
        rotation.trim_ascii().into()
    }

    fn start(&self, menus: &Context, arena: &Arena) -> Action {
        let ((mode, _), bots) = (self.mode(), self.opponents(menus, arena));
        let rules = [
            ("g_gametype", mode.wire()),
            ("g_instantgib", (self.weapons.int() == 1).into()),
            ("g_rockets", (self.weapons.int() == 2).into()),
            ("fraglimit", self.frags.int()),
            ("capturelimit", self.captures.int()),
            ("timelimit", self.minutes.int()),
            ("g_doWarmup", self.warm_up.int()),
            ("g_readyUp", self.warm_up.int()),
            ("g_teamAutoJoin", 1),
            ("bot_minplayers", 0),
            ("sv_maxclients", MAX_BOTS as i32 + 1),
        ];
        let rotation = self.rotation(menus, arena);
        let apply = Action::call(move |menus| {
            rules.iter().for_each(|(cvar, value)| menus.host.set_cvar(cvar, value.to_string()));
            menus.host.set_cvar("g_mapRotation", &rotation);
        });
        // A running match's bots would stay, so it ends first.
        let mut steps = vec![Action::run(["disconnect"]), apply, Action::run([b"map", arena.name.as_slice()])];
        for (bot, side) in bots.iter().zip([Team::Blue, Team::Red].iter().cycle()) {
            let team = if mode.has_teams() { *side } else { Team::Free };
            steps.push(Action::run([b"addbot", bot.name.as_slice(), &self.skill.text, team.name().as_bytes()]));
        }
        Action::All(steps)
    }
}

/// The map's picture over its title and the faces of the opponents.
fn paint_card(brush: &Brush, room: Rect, arena: &Arena, bots: &[Bot]) -> f32 {
    let (canvas, left, width) = (brush.canvas, room.x + 12.0, room.width - 24.0);
    let columns = if bots.len() > 5 { 8 } else { 5 };
    let pitch = ((width + 3.0) / columns as f32).min(48.0);
    let text_height = 60.0 + pitch * bots.len().div_ceil(columns) as f32;
    let top = brush.map_card(room, &arena.picture(), &arena.title, text_height);
    let style = Style::new(12.0).flat().verbatim().elided(width);
    canvas.text(left, top + 40.0, style.colored(palette::MUTED), &arena.name);
    for (place, bot) in bots.iter().enumerate() {
        let [x, y] = [place % columns, place / columns].map(|cell| cell as f32 * pitch);
        brush.picture(Rect::new(left + x, top + 52.0 + y, pitch - 3.0, pitch - 3.0), &bot.outfit.icon(), 1.0);
    }
    top - room.y + text_height
}
