//! Commands from the console and from the server.

use temblor_module::abi::ClientId;
use temblor_module::cgame::Cgame as _;
use temblor_module::text::command::{Args, quoted};
use temblor_module::text::{ByteSlice, number, text};
use temblor_rules::{Player, WeaponId};

use crate::media::sound;
use crate::{Cgame, Mod};

/// The game's own commands, which the console passes on to the server.
#[rustfmt::skip]
const FORWARDED: [&str; 18] = [
    "say", "say_team", "tell", "team", "follow", "follownext", "followprev", "ready", "callvote", "vote", "kill",
    "give", "god", "notarget", "noclip", "setviewpos", "addbot", "botlist",
];
/// Servers put this byte around the names in chat, where a player cannot.
const NAME_MARK: &str = "\x19";

/// A console command: its name, its arguments and its help, and what it does.
type Command<M> = (&'static str, &'static str, &'static str, fn(&mut Cgame<M>, &Args));

impl<M: Mod> Cgame<M> {
    #[rustfmt::skip]
    const COMMANDS: [Command<M>; 15] = [
        ("+scores", "", "Shows the scoreboard while its key is held.", |cgame, _| cgame.hud.scoreboard.held = true),
        ("-scores", "", "", |cgame, _| cgame.hud.scoreboard.held = false),
        ("+acc", "", "Shows the scoreboard, with your accuracy for each weapon.", |cgame, _| cgame.hud.scoreboard.held = true),
        ("-acc", "", "", |cgame, _| cgame.hud.scoreboard.held = false),
        ("+zoom", "", "Zooms in while its key is held.", |cgame, _| cgame.camera.zooming = true),
        ("-zoom", "", "", |cgame, _| cgame.camera.zooming = false),
        ("weapon", "NUMBER", "Changes to a weapon: 1 is the gauntlet, and 9 the BFG.",
            |cgame, command| cgame.select(WeaponId::from_wire(number::int(command.word(1))))),
        ("weapnext", "", "Changes to the next loaded weapon.", |cgame, _| cgame.cycle_weapons(WeaponId::all())),
        ("weapprev", "", "Changes to the previous loaded weapon.", |cgame, _| cgame.cycle_weapons(WeaponId::all().rev())),
        ("sizeup", "", "Narrows the view by five degrees.", |cgame, _| cgame.widen_view(-5.0)),
        ("sizedown", "", "Widens the view by five degrees.", |cgame, _| cgame.widen_view(5.0)),
        ("freecam", "", "In a demo, leaves the player for a camera that you fly, or goes back.", |cgame, _| cgame.toggle_free_camera()),
        ("viewpos", "", "Prints where your eyes are, and their yaw and pitch.", Self::print_view_position),
        ("tell_target", "TEXT", "Says something to the player under the crosshair alone.",
            |cgame, command| cgame.tell(cgame.crosshair_player(), command)),
        ("tell_attacker", "TEXT", "Says something to the player who last hurt you alone.",
            |cgame, command| cgame.tell(cgame.last_attacker(), command)),
    ];

    pub(crate) fn offer_commands(&self) {
        FORWARDED.iter().for_each(|name| self.host.add_command(name));
        for (name, arguments, help, _) in Self::COMMANDS {
            self.host.add_command(name);
            if !help.is_empty() {
                self.host.describe_command(name, arguments, help);
            }
        }
    }

    pub(crate) fn obey_console(&mut self, command: &Args) -> bool {
        let known = Self::COMMANDS.into_iter().find(|(name, ..)| command.is(name));
        known.map(|(.., action)| action(self, command)).is_some()
    }

    /// Commands for what this client does not show, such as other modes' objectives, are dropped.
    pub(crate) fn obey_server(&mut self, command: &Args) {
        if M::server_command(self, command) {
            return;
        }
        let words = command.word(1);
        match command.name().as_bytes() {
            b"cs" => self.refresh_configstring(number::int(words) as usize),
            b"print" => {
                self.log(words);
                self.hud.add_news(words, self.now);
            }
            b"cp" => self.hud.announce(words, self.now),
            b"chat" if self.settings.team_chat_only.is_on() => {}
            b"chat" | b"tchat" => {
                let line = words.replace(NAME_MARK, "");
                self.log(text!(line, "\n"));
                self.hud.add_chat(&line, self.now);
                self.media.play_local(sound::TALK);
            }
            b"remapShader" => self.host.remap_shader(words, command.word(2), number::float(command.word(3))),
            b"map_restart" => self.restart(),
            _ => self.standings.read(command, self.level.game_type),
        }
    }

    /// Writes to the console what the HUD shows in a way of its own.
    pub(crate) fn log(&self, text: impl AsRef<[u8]>) {
        self.host.print(text!("[skipnotify]", text.as_ref()));
    }

    fn restart(&mut self) {
        (self.effects, self.marks, self.feedback, self.standings.scores) = Default::default();
        self.host.clear_all_loops();
        self.hud.restart();
        self.announcer.restart();
    }

    fn select(&mut self, weapon: WeaponId) {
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

    fn tell(&self, listener: Option<ClientId>, command: &Args) {
        match listener {
            Some(listener) => self.host.send(text!("tell ", listener.number(), " ", quoted(command.joined_from(1)))),
            None => self.host.print("There is nobody to tell.\n"),
        }
    }
}
