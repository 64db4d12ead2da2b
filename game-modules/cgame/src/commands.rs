//! Commands from the console and from the server.

use temblor_module::text::command::Args;
use temblor_module::text::{ByteSlice, number, text};
use temblor_rules::{Player, WeaponId};

use crate::media::sound;
use crate::{Cgame, Mod};

/// The game's own commands, which the console passes on to the server.
const FORWARDED: [&str; 8] = ["say", "kill", "give", "god", "noclip", "setviewpos", "addbot", "botlist"];

type Action<M> = fn(&mut Cgame<M>, &Args);

impl<M: Mod> Cgame<M> {
    const COMMANDS: [(&str, Action<M>); 10] = [
        ("+scores", |cgame, _| cgame.hud.scoreboard.held = true),
        ("-scores", |cgame, _| cgame.hud.scoreboard.held = false),
        ("+zoom", |cgame, _| cgame.camera.zooming = true),
        ("-zoom", |cgame, _| cgame.camera.zooming = false),
        ("weapon", |cgame, command| cgame.select(WeaponId::from_wire(number::int(command.word(1))))),
        ("weapnext", |cgame, _| cgame.cycle_weapons(WeaponId::all())),
        ("weapprev", |cgame, _| cgame.cycle_weapons(WeaponId::all().rev())),
        ("sizeup", |cgame, _| cgame.widen_view(-5.0)),
        ("sizedown", |cgame, _| cgame.widen_view(5.0)),
        ("viewpos", Self::print_view_position),
    ];

    pub(crate) fn offer_commands(&self) {
        for name in Self::COMMANDS.map(|(name, _)| name).into_iter().chain(FORWARDED) {
            self.host.add_command(name);
        }
    }

    pub(crate) fn obey_console(&mut self, command: &Args) -> bool {
        Self::COMMANDS.into_iter().find(|(name, _)| command.is(name)).map(|(_, action)| action(self, command)).is_some()
    }

    /// Commands for game modes that this client does not show are dropped.
    pub(crate) fn obey_server(&mut self, command: &Args) {
        if M::server_command(self, command) {
            return;
        }
        let words = command.word(1);
        match command.name().as_bytes() {
            b"cs" => self.refresh_configstring(number::int(words) as usize),
            b"print" => self.host.print(words),
            b"cp" => self.hud.announce(words.lines().map(Into::into).collect(), self.now),
            b"chat" | b"tchat" => {
                self.host.print(text!(words.replace("\x19", ""), "\n"));
                self.media.play_local(sound::TALK);
            }
            b"scores" => self.hud.scoreboard.read(command),
            b"remapShader" => self.host.remap_shader(words, command.word(2), number::float(command.word(3))),
            b"map_restart" => {
                (self.effects, self.marks) = Default::default();
                self.host.clear_all_loops();
                self.feedback.restart();
            }
            _ => {}
        }
    }

    pub(crate) fn select(&mut self, weapon: WeaponId) {
        if self.player.owns(weapon) {
            self.selected = weapon;
        }
    }

    /// Selects the next loaded weapon after the present one, in the order given.
    fn cycle_weapons(&mut self, order: impl Iterator<Item = WeaponId> + Clone) {
        let mut after = order.clone().skip_while(|&weapon| weapon != self.selected).skip(1).chain(order);
        if let Some(weapon) = after.find(|&weapon| self.player.can_fire(weapon)) {
            self.selected = weapon;
        }
    }

    fn widen_view(&mut self, degrees: f32) {
        let fov = (self.settings.fov.float() + degrees).clamp(60.0, 140.0);
        self.host.set_cvar("cg_fov", fov.to_string());
        self.host.print(format!("cg_fov is {fov}\n"));
    }

    fn print_view_position(&mut self, _: &Args) {
        let ([x, y, z], [pitch, yaw, _]) = (self.player.eye().to_array(), self.player.view_angles.to_array());
        self.host.print(format!("({x:.2} {y:.2} {z:.2}) : {yaw:.2} {pitch:.2}\n"));
    }
}
