//! The engine's calls into cgame, and the order of a frame.

use temblor_module::abi::{ClientId, KeyCatcher, PlayerState};
use temblor_module::cgame::{Frame, Host, Joined};
use temblor_module::text::command::Args;
use temblor_rules::wire::Persistent;
use temblor_rules::{Player, Random, WeaponId};

use crate::hud::Hud;
use crate::level::Level;
use crate::snapshots::Timeline;
use crate::{Canvas, Cgame, Media, Mod, Settings};

impl<M: Mod> temblor_module::cgame::Cgame for Cgame<M> {
    fn init(host: &Host, joined: Joined) -> Self {
        let mut cgame = Self {
            host: *host,
            now: 0,
            player: PlayerState::default(),
            tables: M::tables(),
            media: Media::new(host),
            settings: Settings::register(host),
            extension: M::default(),
            previous_frame: 0,
            selected: WeaponId::MACHINEGUN,
            looks: std::array::from_fn(|slot| M::weapon_look(WeaponId::from_wire(slot as i32))),
            random: Random::new(0),
            level: Level::new(host, joined.client),
            timeline: Timeline::new(joined),
            prediction: Default::default(),
            solids: Default::default(),
            camera: Default::default(),
            effects: Default::default(),
            marks: Default::default(),
            feedback: Default::default(),
            hud: Hud::new(host),
        };
        cgame.offer_commands();
        cgame.load_level();
        host.clear_all_loops();
        cgame
    }

    fn draw(&mut self, host: &Host, frame: Frame) {
        self.settings.update(host);
        (self.previous_frame, self.now) = (self.now, frame.server_time);
        host.clear_scene();
        host.clear_loops();
        if !self.follow_snapshots() {
            if let Some(screen) = &self.hud.loading {
                screen.draw(host, 1.0, "Waiting for the server");
            }
            return;
        }
        self.previous_frame = self.previous_frame.clamp(self.now - 200, self.now);
        self.predict(frame.demo);
        self.play_own_events(self.player);
        self.feedback.loaded = std::array::from_fn(|slot| self.player.can_fire(WeaponId::from_wire(slot as i32)));
        self.speak_announcements();

        let canvas = Canvas::new(host, self.hud.ink);
        self.place_camera(canvas.pixels);
        host.set_user_cmd_values(self.selected.wire(), self.camera.mouse_scale);
        host.announce_view(&self.camera.view);
        self.build_scene();
        M::extend_scene(self);
        host.render_scene(&self.camera.view);
        if self.settings.draw_hud.is_on() && !host.key_catcher().contains(KeyCatcher::UI) {
            M::draw_hud(self, &canvas);
        }
    }

    fn console_command(&mut self, _: &Host, command: &Args) -> bool {
        M::console_command(self, command) || self.obey_console(command)
    }

    fn crosshair_player(&self) -> Option<ClientId> {
        self.hud.aimed_at.and_then(|(player, _)| ClientId::new(player))
    }

    fn last_attacker(&self) -> Option<ClientId> {
        ClientId::new(self.player.persistent(Persistent::Attacker)).filter(|&attacker| attacker != self.level.own)
    }
}
