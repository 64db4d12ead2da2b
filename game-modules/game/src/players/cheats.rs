//! What a player can do after `devmap`.

use glam::Vec3;
use temblor_module::abi::{ClientId, Contents, PlayerState};
use temblor_module::text::command::Args;
use temblor_module::text::number;
use temblor_rules::wire::{Event, Stat};
use temblor_rules::{Player, WeaponId};

use crate::admin::Outcome;
use crate::{Client, Game, Mod};

/// No map reaches farther from its origin.
const REACH: f32 = 65536.0;

type Gift<'a> = &'a dyn Fn(&mut PlayerState);

impl<M: Mod> Game<M> {
    pub(super) fn give(&mut self, id: ClientId, line: &Args) -> Outcome {
        let wish = line.joined_from(1);
        let asks_for = |name: &str| wish.eq_ignore_ascii_case(name.as_bytes());
        let is_weapon = |&weapon: &WeaponId| self.tables.attack(weapon).is_some() && !self.tables.is_hook(weapon);
        let weapons: Vec<_> = WeaponId::all().filter(is_weapon).collect();
        let gifts: [(&str, Gift); 4] = [
            ("health", &|body| *body.stat_mut(Stat::Health) = body.stat(Stat::MaxHealth)),
            ("armor", &|body| *body.stat_mut(Stat::Armor) = 200),
            ("weapons", &|body| weapons.iter().for_each(|&weapon| body.grant(weapon))),
            ("ammo", &|body| body.ammo.iter_mut().filter(|rounds| **rounds >= 0).for_each(|rounds| *rounds = 999)),
        ];
        let wanted = || gifts.iter().filter(|(name, _)| asks_for(name) || asks_for("all"));
        if wanted().count() > 0 {
            wanted().for_each(|(_, gift)| gift(&mut self.entities[id]));
            return Ok(());
        }
        let named = self.tables.numbered_items().find(|(_, item)| asks_for(item.name) || asks_for(item.classname));
        let (item, row) =
            named.ok_or("Usage: give all | health | armor | weapons | ammo | ITEM, such as give rocket launcher")?;
        if !self.give_item(id, item, row.quantity) {
            return Err("You cannot take that now.".into());
        }
        self.attach(id.entity(), Event::ItemPickup, item.0);
        Ok(())
    }

    pub(super) fn toggle(&mut self, id: ClientId, name: &str, switch: fn(&mut Client) -> &mut bool) -> Outcome {
        let client = &mut self.state.clients[id];
        *switch(client) ^= true;
        let news = format!("{name} {}", if *switch(client) { "ON" } else { "OFF" });
        self.entities[id.entity()].shared.contents.set(Contents::BODY, !client.noclip);
        self.tell(id, news);
        Ok(())
    }

    pub(super) fn set_view_position(&mut self, id: ClientId, line: &Args) -> Outcome {
        if !(5..=6).contains(&line.words().len()) {
            return Err("Usage: setviewpos X Y Z YAW [PITCH]".into());
        }
        let [x, y, z, yaw, pitch] = [1, 2, 3, 4, 5].map(|word| number::float(line.word(word)).clamp(-REACH, REACH));
        self.place(id, Vec3::new(x, y, z + 1.0), Vec3::new(pitch, yaw, 0.0));
        Ok(())
    }
}
