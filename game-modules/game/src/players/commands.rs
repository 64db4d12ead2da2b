//! What a player can type.

use glam::Vec3;
use temblor_module::abi::{ClientId, Contents, PlayerState};
use temblor_module::text::command::Args;
use temblor_module::text::{number, text};
use temblor_rules::wire::{Event, MeansOfDeath, Stat};
use temblor_rules::{Player, WeaponId};

use crate::messages::harmless;
use crate::{Game, Hit, Mod, Phase};

const LONGEST_CHAT: usize = 149;
/// A player may say one line in this many milliseconds, after a burst of five.
const CHAT_INTERVAL: i32 = 1000;

/// When a command may be used.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Needs {
    Nothing,
    Life,
    Cheats,
}

type Gift<'a> = &'a dyn Fn(&mut PlayerState);
type Action<M> = fn(&mut Game<M>, ClientId, &Args);

impl<M: Mod> Game<M> {
    const COMMANDS: [(&str, Needs, Action<M>); 8] = [
        ("say", Needs::Nothing, Self::say),
        ("say_team", Needs::Nothing, Self::say),
        ("score", Needs::Nothing, |game, id, _| game.send_scores(id)),
        ("kill", Needs::Life, |game, id, _| game.damage(id.entity(), Hit::fatal(Some(id), MeansOfDeath::Suicide))),
        ("give", Needs::Cheats, Self::give),
        ("god", Needs::Cheats, Self::toggle_god),
        ("noclip", Needs::Cheats, Self::toggle_noclip),
        ("setviewpos", Needs::Cheats, Self::set_view_position),
    ];

    pub(crate) fn obey(&mut self, id: ClientId, command: &Args) {
        let name = command.name();
        match Self::COMMANDS.into_iter().find(|(known, ..)| command.is(known)) {
            None => self.tell(id, text!("Unknown command: ", name)),
            Some((_, Needs::Cheats, _)) if !self.settings.cheats.is_on() => {
                self.tell(id, text!(name, " is a cheat: start the map with devmap."));
            }
            Some((_, Needs::Life | Needs::Cheats, _))
                if !self.entities[id].is_alive() || self.state.phase != Phase::Playing =>
            {
                self.tell(id, text!(name, " works only while you are alive and playing."));
            }
            Some((.., action)) => action(self, id, command),
        }
    }

    fn say(&mut self, id: ClientId, command: &Args) {
        let (now, client) = (self.state.now, &mut self.state.clients[id]);
        let mut words = harmless(command.joined_from(1));
        words.truncate(LONGEST_CHAT);
        if words.is_empty() {
            return;
        }
        if client.chat_clock > now + 4 * CHAT_INTERVAL && !client.is_local {
            return self.tell(id, "You are talking too fast.");
        }
        client.chat_clock = client.chat_clock.max(now) + CHAT_INTERVAL;
        let name = client.name.clone();
        self.log(text!("say: ", name, ": ", words));
        self.host.broadcast(text!("chat \"", name, "^7\x19: ^2", words, "\""));
    }

    fn give(&mut self, id: ClientId, command: &Args) {
        let wish = command.joined_from(1);
        let asks_for = |name: &str| wish.eq_ignore_ascii_case(name.as_bytes());
        let weapons: Vec<_> = WeaponId::all().filter(|&weapon| self.tables.attack(weapon).is_some()).collect();
        let gifts: [(&str, Gift); 4] = [
            ("health", &|body| *body.stat_mut(Stat::Health) = body.stat(Stat::MaxHealth)),
            ("armor", &|body| *body.stat_mut(Stat::Armor) = 200),
            ("weapons", &|body| weapons.iter().for_each(|&weapon| body.grant(weapon))),
            ("ammo", &|body| body.ammo.iter_mut().filter(|rounds| **rounds >= 0).for_each(|rounds| *rounds = 999)),
        ];
        let wanted = || gifts.iter().filter(|(name, _)| asks_for(name) || asks_for("all"));
        if wanted().count() > 0 {
            return wanted().for_each(|(_, gift)| gift(&mut self.entities[id]));
        }
        let named = self.tables.numbered_items().find(|(_, item)| asks_for(item.name) || asks_for(item.classname));
        let Some((item, row)) = named.filter(|(_, item)| self.tables.is_in_play(item.kind)) else {
            return self
                .tell(id, "Usage: give all | health | armor | weapons | ammo | ITEM, such as give rocket launcher");
        };
        if self.give_item(id, item, row.quantity) {
            self.attach(id.entity(), Event::ItemPickup, item.0);
        }
    }

    fn toggle_god(&mut self, id: ClientId, _: &Args) {
        self.state.clients[id].god ^= true;
        self.tell(id, if self.state.clients[id].god { "godmode ON" } else { "godmode OFF" });
    }

    fn toggle_noclip(&mut self, id: ClientId, _: &Args) {
        self.state.clients[id].noclip ^= true;
        let noclip = self.state.clients[id].noclip;
        self.entities[id.entity()].shared.contents.set(Contents::BODY, !noclip);
        self.tell(id, if noclip { "noclip ON" } else { "noclip OFF" });
    }

    fn set_view_position(&mut self, id: ClientId, command: &Args) {
        /// No map reaches farther from its origin.
        const REACH: f32 = 65536.0;
        if !(5..=6).contains(&command.words().len()) {
            return self.tell(id, "Usage: setviewpos X Y Z YAW [PITCH]");
        }
        let [x, y, z, yaw, pitch] = [1, 2, 3, 4, 5].map(|word| number::float(command.word(word)).clamp(-REACH, REACH));
        self.place(id, Vec3::new(x, y, z + 1.0), Vec3::new(pitch, yaw, 0.0));
    }
}
