//! Opponents that play through user commands.
//!
//! A [`Bot`] is shown a [`Scene`] each frame and answers with what a player's hands would do. It needs no navigation
//! data: it tries a few runs ahead with the real movement code and takes the most promising one that it survives.

mod combat;
mod goals;
mod pilot;
mod probe;
mod senses;
mod situation;
mod skill;
mod trail;

use glam::Vec3;
use temblor_abi::{Bounds, Buttons, EntityState, PlayerState, UserCmd, angles};
use temblor_rules::movement::Setup;
use temblor_rules::{Collision, Player, Random};

pub use situation::{Flag, ItemSpot, Situation};
pub use skill::Skill;

/// One frame as the game shows it to a bot.
pub struct Scene<'a, W> {
    /// The server time.
    pub now: i32,
    /// Milliseconds from one frame to the next.
    pub frame_time: i32,
    /// The bot's own player.
    pub me: &'a PlayerState,
    /// The players and items that the server sends to clients. The bot takes in only those that it sees or hears.
    pub entities: &'a [EntityState],
    /// What a player knows from the HUD.
    pub situation: &'a Situation,
    /// What a player knows from having played the map.
    pub zones: &'a [Zone],
    /// Likewise. Whether an item is there now shows in `entities`.
    pub items: &'a [ItemSpot],
    /// How the bot's player moves.
    pub setup: Setup<'a>,
    /// What it moves through.
    pub world: &'a W,
}

/// A part of the map that does something to whoever enters it.
#[derive(Clone, Copy, Debug)]
pub struct Zone {
    /// Where it is.
    pub bounds: Bounds,
    /// What it does.
    pub effect: ZoneEffect,
}

/// What a [`Zone`] does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ZoneEffect {
    /// Wounds or kills.
    Hurt,
    /// Sets this velocity.
    Launch(Vec3),
    /// Leads to this place.
    Teleport(Vec3),
}

/// The mind of one opponent.
#[derive(Clone, Debug)]
pub struct Bot {
    skill: Skill,
    random: Random,
    senses: senses::Senses,
    goals: goals::Goals,
    pilot: pilot::Pilot,
    gunner: combat::Gunner,
}

impl Bot {
    /// A bot whose every choice follows from `random`.
    pub fn new(skill: Skill, random: Random) -> Self {
        let (senses, goals, pilot, gunner) = Default::default();
        Self { skill, random, senses, goals, pilot, gunner }
    }

    /// What the bot does until the next frame.
    pub fn think(&mut self, scene: &Scene<impl Collision>) -> UserCmd {
        let me = scene.me;
        let mut command = UserCmd { server_time: scene.now, ..UserCmd::default() };
        if !me.is_alive() {
            self.senses = senses::Senses::default();
            command.buttons.set(Buttons::ATTACK, self.random.chance(0.2));
            return command;
        }
        let enemy = self.senses.watch(scene, self.skill);
        let aim = self.goals.choose(scene, enemy, &mut self.random);
        let stride = self.pilot.steer(scene, aim, &mut self.random);
        let hands = self.gunner.handle(scene, enemy, stride.heading, self.skill, &mut self.random);
        stride.press_keys(hands.view.y, &mut command);
        command.angles =
            std::array::from_fn(|axis| angles::to_short(hands.view[axis]).wrapping_sub(me.delta_angles[axis]));
        (command.weapon, command.buttons) = (hands.weapon.wire(), hands.buttons);
        command
    }
}
