//! Where a mod changes the game.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use temblor_module::abi::{ClientId, EntityId};
use temblor_module::text::command::Args;
use temblor_rules::{ItemId, Tables};

use crate::{Contact, Game, Hit, Keys, Mode, Shot, modes};

/// A mod's changes to the rules. Each default is the stock game; the mod's own value is [`Game::extension`],
/// which a reload carries over to the next build.
#[expect(unused_variables, reason = "the defaults ignore what they are given")]
pub trait Mod: Default + Serialize + DeserializeOwned + 'static {
    /// The weapons and items. The mod's cgame must use the same ones, or it will mispredict.
    fn tables() -> Tables {
        Tables::default()
    }

    /// The modes that `g_gametype` chooses from. The first stands in for a number that none of them has.
    fn modes() -> Vec<&'static dyn Mode<Self>> {
        modes::stock()
    }

    /// Takes over one entity of the map, and answers whether it did.
    fn spawn_entity(game: &mut Game<Self>, keys: &Keys) -> bool {
        false
    }

    /// Every entity of the map has been spawned.
    fn level_started(game: &mut Game<Self>) {}

    /// This build of the module has taken over a match from the last, in place of starting a level.
    fn reloaded(game: &mut Game<Self>) {}

    /// Everything has had its turn in this frame.
    fn frame(game: &mut Game<Self>) {}

    /// A player has a new body and the usual weapons, and is about to take the best of them in hand.
    fn player_spawned(game: &mut Game<Self>, player: ClientId) {}

    /// A player has taken an item of the level.
    fn picked_up(game: &mut Game<Self>, player: ClientId, item: ItemId) {}

    /// Takes over a shot, and answers whether it did.
    fn fire(game: &mut Game<Self>, shot: &Shot) -> bool {
        false
    }

    /// Changes or cancels a hit, before knockback and armour.
    fn adjust_hit(game: &mut Game<Self>, victim: ClientId, hit: Hit) -> Option<Hit> {
        Some(hit)
    }

    /// A living player has lost health.
    fn wounded(game: &mut Game<Self>, victim: ClientId, hit: Hit, health_lost: i32) {}

    /// A player has died. This is where the score changes.
    fn killed(game: &mut Game<Self>, victim: ClientId, hit: Hit) {
        game.mode.killed(game, victim, hit);
    }

    /// Why the match should end now, for the log; asked in every frame of play.
    fn reason_to_end(game: &Game<Self>) -> Option<&'static str> {
        game.mode.reason_to_end(game)
    }

    /// A [`Prop`](crate::Prop) has met something in this frame.
    fn prop_met(game: &mut Game<Self>, prop: EntityId, contact: Contact) {}

    /// A living player's box meets a prop's.
    fn prop_touched(game: &mut Game<Self>, prop: EntityId, player: ClientId) {}

    /// A solid prop has been shot, or caught in a blast.
    fn prop_damaged(game: &mut Game<Self>, prop: EntityId, hit: Hit) {}

    /// Takes over a player's command, and answers whether it did.
    fn client_command(game: &mut Game<Self>, client: ClientId, command: &Args) -> bool {
        false
    }

    /// Takes over a line of the server's console, and answers whether it did.
    fn console_command(game: &mut Game<Self>, command: &Args) -> bool {
        false
    }
}

/// The game with nothing changed.
#[derive(Default, Serialize, Deserialize)]
pub struct Stock;

impl Mod for Stock {}
