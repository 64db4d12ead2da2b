//! The engine's calls into cgame, and the order of a frame.

use temblor_canvas::Ink;
use temblor_module::abi::{ClientId, KeyCatcher, PlayerState, ViewFlags};
use temblor_module::cgame::{Frame, Host, Joined};
use temblor_module::text::command::Args;
use temblor_rules::wire::Persistent;
use temblor_rules::{Player, Random, WeaponId};

use crate::snapshots::Timeline;
use crate::{Cgame, Level, Media, Mod, Settings};

/// After a longer stall, animations and trails skip ahead instead of catching up.
const LONGEST_FRAME: i32 = 200;

impl<M: Mod> temblor_module::cgame::Cgame for Cgame<M> {
    fn init(host: &Host, joined: Joined) -> Self {
        let is_demo = !host.cvar("cl_demo").is_empty();
        let mut cgame = Self {
            host: *host,
            now: 0,
            player: PlayerState::default(),
            tables: M::tables(),
            media: Media::new(host),
            settings: Settings::register(host),
            level: Level::new(host, joined.client),
            standings: Default::default(),
            effects: Default::default(),
            announcer: Default::default(),
            hud: Default::default(),
            random: Random::new(0),
            extension: M::default(),
            previous_frame: 0,
            is_demo,
            ink: Ink::load(host),
            selected: WeaponId::MACHINEGUN,
            looks: std::array::from_fn(|slot| M::weapon_look(WeaponId::from_wire(slot as i32))),
            wardrobe: Default::default(),
            timeline: Timeline::new(joined),
            prediction: Default::default(),
            solids: Default::default(),
            camera: Default::default(),
            marks: Default::default(),
            feedback: Default::default(),
        };
        cgame.offer_commands();
        cgame.load_level();
        M::loaded(&mut cgame);
        host.clear_all_loops();
        cgame
    }

    fn draw(&mut self, host: &Host, frame: Frame) {
        self.settings.update(host);
        if self.settings.team_reports.is_on() != self.settings.draw_team.is_on() {
            host.set_cvar("teamoverlay", if self.settings.draw_team.is_on() { "1" } else { "0" });
        }
        (self.previous_frame, self.now, self.is_demo) = (self.now, frame.server_time, frame.demo);
        host.clear_scene();
        host.clear_loops();
        if !self.follow_snapshots() {
            return self.draw_waiting_screen();
        }
        self.previous_frame = self.previous_frame.clamp(self.now - LONGEST_FRAME, self.now);
        self.predict();
        self.dress_players();
        self.play_own_events(self.player);
        self.note_weapons();
        self.call_the_match();
        self.ask_for_scores();
        self.hud.lagometer.note_frame(self.now - host.latest_snapshot().1);

        let canvas = self.hud_canvas();
        self.place_camera(canvas.pixels);
        host.set_user_cmd_values(self.selected.wire(), self.camera.mouse_scale);
        if !self.camera.view.flags.contains(ViewFlags::HYPERSPACE) {
            host.announce_view(&self.camera.view);
            self.build_scene();
            M::extend_scene(self);
        }
        host.render_scene(&self.camera.view);
        if self.settings.draw_hud.is_on() && !host.key_catcher().contains(KeyCatcher::UI) {
            M::draw_hud(self, &canvas);
        }
    }

    fn console_command(&mut self, _: &Host, command: &Args) -> bool {
        M::console_command(self, command) || self.obey_console(command)
    }

    fn crosshair_player(&self) -> Option<ClientId> {
        self.hud.aimed_at.shown(self.now).map(|(&player, _)| player)
    }

    fn last_attacker(&self) -> Option<ClientId> {
        ClientId::new(self.player.persistent(Persistent::Attacker)).filter(|&attacker| attacker != self.level.own)
    }
}

impl<M: Mod> Cgame<M> {
    /// Whether this frame is the first at or after `time`.
    pub fn passes(&self, time: i32) -> bool {
        self.previous_frame < time && time <= self.now
    }
}
