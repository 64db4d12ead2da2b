//! Opponents that play through user commands.
//!
//! A [`Bot`] is shown a [`Scene`] each frame and answers with what a player's hands would do:
//!
//! 1. Its senses take in only what a player would see or hear.
//! 2. Its goals weigh items, enemies and flags, by its [`Character`].
//! 3. Its pilot follows a route from the level's [`Atlas`], and tries each jump with the real movement code first.
//! 4. Its gunner turns, aims and fires within the limits of its [`Skill`].
//!
//! Nothing here makes a syscall or reads a clock, so the same seed gives the same match.

mod atlas;
mod character;
mod field;
mod fuzzy;
mod goals;
mod gunner;
mod nav;
mod pilot;
mod plan;
mod senses;
mod situation;
mod sketch;
mod skill;
mod weapons;

use temblor_abi::{Buttons, EntityState, PlayerState, UserCmd, angles};
use temblor_rules::{Player, Random};

pub use atlas::Atlas;
pub use character::{Character, ScriptError};
pub use field::{Door, Features, Field, Lift, Terrain, Zone, ZoneEffect};
pub use nav::{Navigation, NavigationError, Survey};
pub use situation::{Flag, ItemSpot, Situation};
pub use sketch::Mark;
pub use skill::Skill;

/// One frame as the game shows it to a bot.
pub struct Scene<'a> {
    /// The server time.
    pub now: i32,
    /// Milliseconds from one frame to the next.
    pub frame_time: i32,
    /// The bot's own player.
    pub me: &'a PlayerState,
    /// What the server sends to clients, the players first. The bot takes in only those that it sees or hears.
    pub entities: &'a [EntityState],
    /// What a player knows from the HUD.
    pub situation: &'a Situation,
    /// The map's own items, in the order that the [`Atlas`] was made with.
    pub items: &'a [ItemSpot],
    /// Those that players have dropped.
    pub litter: &'a [ItemSpot],
    /// What the bot moves through.
    pub field: Field<'a>,
}

/// What a bot does in a frame.
#[derive(Clone, Copy, Debug)]
pub enum Act {
    /// Presses keys.
    Play(UserCmd),
    /// Types `kill`, as a player does who is in a pit with no way out.
    GiveUp,
}

/// The mind of one opponent.
#[derive(Clone, Debug)]
pub struct Bot {
    skill: Skill,
    character: Character,
    random: Random,
    senses: senses::Senses,
    goals: goals::Goals,
    pilot: pilot::Pilot,
    gunner: gunner::Gunner,
}

impl Bot {
    /// A bot whose every choice follows from `random`.
    pub fn new(skill: Skill, character: Character, random: Random) -> Self {
        let (senses, goals, pilot, gunner) = Default::default();
        Self { skill, character, random, senses, goals, pilot, gunner }
    }

    /// Until there is an atlas, it fights whom it meets and otherwise wanders.
    pub fn think(&mut self, scene: &Scene, mut atlas: Option<&mut Atlas>) -> Act {
        let Self { skill, character, random, senses, goals, pilot, gunner } = self;
        let (me, skill) = (scene.me, *skill);
        let mut command = UserCmd { server_time: scene.now, ..UserCmd::default() };
        if !me.is_alive() || goals.is_hopeless(scene.now) {
            (*senses, *pilot) = Default::default();
            goals.die();
            command.buttons.set(Buttons::ATTACK, random.chance(0.3));
            return if me.is_alive() { Act::GiveUp } else { Act::Play(command) };
        }
        pilot.take_bearings(scene, atlas.as_deref());
        let (enemy, dodge) = (senses.watch(scene, skill, random), senses::dodge(scene, skill));
        let outlook = goals::Outlook { area: pilot.area, enemy, dodge, character, skill };
        let errand = goals.errand(scene, atlas.as_deref_mut(), &outlook, random);
        let steering = pilot.steer(scene, atlas, errand, random);
        let hands = gunner.handle(scene, enemy, steering, gunner::Marksman { skill, character }, random);
        steering.stride.press_keys(hands.view, &mut command);
        command.angles =
            std::array::from_fn(|axis| angles::to_short(hands.view[axis]).wrapping_sub(me.delta_angles[axis]));
        (command.weapon, command.buttons) = (hands.weapon.wire(), hands.buttons);
        Act::Play(command)
    }
}
