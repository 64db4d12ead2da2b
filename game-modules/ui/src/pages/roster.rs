//! The match that is running, as its configstrings tell it.

use temblor_canvas::{Color, Style, palette};
use temblor_module::Rect;
use temblor_module::abi::limits::MAX_CLIENTS;
use temblor_module::text::{BString, Info, number, text};
use temblor_rules::wire::{GameType, Team, config};

use crate::catalog::Outfit;
use crate::{Brush, Context};

const LINE: f32 = 24.0;
const HEADER: f32 = 76.0;
/// By [`Team`].
const TEAM_COLORS: [Color; 4] = [palette::ACCENT, palette::DANGER, [0.3, 0.55, 1.0, 1.0], palette::FAINT];

#[derive(Clone)]
pub(super) struct Roster {
    pub server: Info,
    pub mode: GameType,
    /// By team.
    pub players: Vec<Player>,
    title: BString,
    /// `None` in a demo.
    own_slot: Option<i32>,
}

#[derive(Clone)]
pub(super) struct Player {
    pub slot: i32,
    pub name: BString,
    pub team: Team,
    pub icon: BString,
    pub is_bot: bool,
}

impl Roster {
    pub(super) fn read(menus: &Context) -> Self {
        let info = |index| Info::new(menus.host.configstring(index));
        let player = |slot: usize| {
            let info = Some(info(config::PLAYERS + slot)).filter(|info| !info.as_bstr().is_empty())?;
            let team = Team::from_wire(number::int(info.get("t"))).unwrap_or(Team::Free);
            let (icon, is_bot) = (Outfit::parse(info.get("model")).icon(), !info.get("skill").is_empty());
            Some(Player { slot: slot as i32, name: info.get("n").into(), team, icon, is_bot })
        };
        let mut players: Vec<Player> = (0..MAX_CLIENTS).filter_map(player).collect();
        players.sort_by_key(|player| player.team);
        let server = info(config::SERVER_INFO);
        let mode = GameType::from_wire(number::int(server.get("g_gametype"))).unwrap_or(GameType::FreeForAll);
        let (map, arenas) = (server.get("mapname"), menus.catalog.arenas());
        let title = arenas
            .iter()
            .find(|arena| arena.name.eq_ignore_ascii_case(map))
            .map_or(map.into(), |arena| arena.title.clone());
        let own_slot = menus.host.cvar("cl_demo").is_empty().then(|| menus.host.client_state().client_num);
        Self { server, mode, players, title, own_slot }
    }

    pub(super) fn own_team(&self) -> Team {
        self.players
            .iter()
            .find(|player| Some(player.slot) == self.own_slot)
            .map_or(Team::Spectator, |player| player.team)
    }

    pub(super) fn others(&self) -> impl Iterator<Item = &Player> {
        self.players.iter().filter(|player| Some(player.slot) != self.own_slot)
    }

    pub(super) fn count(&self, team: Team) -> usize {
        self.players.iter().filter(|player| player.team == team).count()
    }

    /// A card of the map, the mode and who is there, at the top right of `room`.
    pub(super) fn paint(&self, brush: &Brush, room: Rect) -> f32 {
        let (canvas, width) = (brush.canvas, room.width.min(320.0));
        let fitting = ((room.height - HEADER - 8.0) / LINE) as usize;
        let shown = if self.players.len() > fitting { fitting.saturating_sub(1) } else { self.players.len() };
        let height = HEADER + 8.0 + LINE * self.players.len().min(fitting) as f32;
        let card = Rect { x: room.x + room.width - width, width, height, ..room };
        brush.card(card);
        brush.picture(
            Rect::new(card.x + 12.0, card.y + 12.0, 52.0, 52.0),
            &text!("levelshots/", self.server.get("mapname")),
            1.0,
        );
        canvas.text(card.x + 74.0, card.y + 28.0, Style::new(16.0).bold().flat().elided(width - 86.0), &self.title);
        let muted = Style::new(13.0).flat().colored(palette::MUTED);
        canvas.text(card.x + 74.0, card.y + 49.0, muted.elided(width - 86.0), self.mode.name());
        let top = |row: usize| card.y + HEADER + LINE * row as f32;
        for (row, player) in self.players[..shown].iter().enumerate() {
            let y = top(row) + LINE / 2.0;
            canvas.fill(Rect::new(card.x + 12.0, y - 10.0, 3.0, 20.0), TEAM_COLORS[player.team as usize]);
            brush.picture(Rect::new(card.x + 17.0, y - 10.0, 20.0, 20.0), &player.icon, 1.0);
            let role = match player.team {
                Team::Spectator => "Watching",
                _ if Some(player.slot) == self.own_slot => "You",
                _ if player.is_bot => "Bot",
                _ => "",
            };
            let taken = canvas.text(card.x + width - 12.0, y, muted.right(), role);
            canvas.text(card.x + 45.0, y, Style::new(14.0).flat().elided(width - 63.0 - taken), &player.name);
        }
        if shown < self.players.len() {
            canvas.text(
                card.x + 45.0,
                top(shown) + LINE / 2.0,
                muted,
                format!("and {} more", self.players.len() - shown),
            );
        }
        height
    }
}
