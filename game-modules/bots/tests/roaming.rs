//! A bot alone on a real map, with nothing but movement around it.

use glam::Vec3;
use temblor_abi::angles::Basis;
use temblor_abi::{Bounds, Buttons, Contents, EntityId, EntityState, PlayerState, Trace, UserCmd};
use temblor_bots::{Bot, Scene, Situation, Skill};
use temblor_rules::movement::{self, Physics, Setup};
use temblor_rules::wire::Stat;
use temblor_rules::{Collision, Player, Random, Tables, WeaponId, mask};
use temblor_text::{info_blocks, number};
use temblor_world::{Path, Shape, World};

const FRAME: i32 = 50;

struct Arena {
    world: World,
    spawn_points: Vec<Vec3>,
    tables: Tables,
}

impl Collision for Arena {
    fn trace(&self, start: Vec3, end: Vec3, bounds: Bounds, mask: Contents) -> Trace {
        let trace = self.world.trace(Shape::WORLD, Path { start, end, bounds, mask });
        Trace { entity: if trace.fraction == 1.0 { EntityId::NONE } else { EntityId::WORLD }, ..trace }
    }

    fn contents(&self, point: Vec3) -> Contents {
        self.world.point_contents(Shape::WORLD, point)
    }
}

impl Arena {
    fn load(name: &str) -> Self {
        let map = temblor_fixtures::map(name);
        let spots = info_blocks(&map.entities)
            .into_iter()
            .filter(|keys| matches!(&**keys.get("classname"), b"info_player_deathmatch" | b"info_player_start"));
        let spawn_points: Vec<_> =
            spots.map(|keys| Vec3::from(number::floats(keys.get("origin"))) + Vec3::Z * 9.0).collect();
        assert!(spawn_points.len() > 1, "{name}");
        Self { world: World::new(&map).unwrap(), spawn_points, tables: Tables::default() }
    }

    /// The bot's player and its command, frame after frame.
    fn play(
        &self,
        start: Vec3,
        entities: &[EntityState],
        seconds: i32,
    ) -> impl Iterator<Item = (PlayerState, UserCmd)> {
        let (mut bot, mut me) = (Bot::new(Skill::level(4), Random::new(1)), player_at(start, 0));
        let setup = Setup { physics: Physics::default(), tables: &self.tables, mask: mask::PLAYER, melee_hit: false };
        (1..seconds * 1000 / FRAME).map(move |frame| {
            let scene = Scene {
                now: frame * FRAME,
                frame_time: FRAME,
                me: &me,
                entities,
                situation: &Situation::default(),
                zones: &[],
                items: &[],
                setup,
                world: self,
            };
            let command = bot.think(&scene);
            movement::step(&mut me, command, &setup, self);
            (me, command)
        })
    }
}

fn player_at(origin: Vec3, client_num: i32) -> PlayerState {
    let weapon = WeaponId::MACHINEGUN;
    let mut player = PlayerState {
        origin,
        client_num,
        speed: 320,
        gravity: 800,
        weapon: weapon.wire().into(),
        ..PlayerState::default()
    };
    (*player.stat_mut(Stat::Health), *player.stat_mut(Stat::MaxHealth), *player.rounds_mut(weapon)) = (100, 100, 999);
    player.grant(weapon);
    player
}

#[test]
fn it_finds_a_silent_player_and_fires_at_them() {
    let arena = Arena::load("oa_dm1");
    for &hideout in &arena.spawn_points[1..] {
        let mut quarry = [EntityState::default()];
        player_at(hideout, 1).describe(&mut quarry[0]);
        let shot = arena
            .play(arena.spawn_points[0], &quarry, 300)
            .find(|(_, command)| command.buttons.contains(Buttons::ATTACK));
        let (me, _) = shot.unwrap_or_else(|| panic!("nobody was found at {hideout}"));
        assert!(Basis::new(me.view_angles).forward.angle_between(hideout - me.eye()) < 0.4);
    }
}

#[test]
fn it_keeps_moving_and_out_of_lava() {
    let arena = Arena::load("am_lavaarena");
    for &start in &arena.spawn_points {
        let trail: Vec<Vec3> = arena.play(start, &[], 60).map(|(me, _)| me.origin).collect();
        assert!(
            trail.iter().all(|&place| !arena.contents(place - Vec3::Z * 23.0).contains(Contents::LAVA)),
            "from {start}"
        );
        assert!(trail.windows(2).map(|step| step[0].distance(step[1])).sum::<f32>() > 60.0 * 200.0, "from {start}");
    }
}
