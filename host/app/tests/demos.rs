//! The stock cgame plays OpenArena's demos, and staged ones that hold all that the wire can.

mod common;

use std::collections::BTreeSet;

use common::Game;
use glam::Vec3;
use temblor_abi::{ConnectionState, EntityId, EntityState, PlayerState, Trajectory, TrajectoryKind};
use temblor_console::{Lane, Origin};
use temblor_protocol::demo::Encoder;
use temblor_protocol::{Commands, Gamestate, Snapshot};

/// An entity of this kind, plus an event's number, is that event.
const EVENTS: i32 = 13;
const ENDED: &str = "the-demo-ended";

impl Game {
    /// Plays a demo as fast as it goes, and gives the times of the snapshots shown.
    fn watch(&mut self, demo: &str) -> BTreeSet<i32> {
        let script = format!("clear; set timedemo 1; set nextdemo echo {ENDED}; demo \"{demo}\"");
        self.headless.engine.services.console().append(Lane::Startup, Origin::User, script);
        let mut times = BTreeSet::new();
        while self.headless.engine.is_scripted() || self.headless.engine.client().is_playing_demo() {
            self.headless.frame().unwrap();
            times.extend(self.headless.engine.client().snapshot().map(|snapshot| snapshot.server_time));
        }
        self.run("echo");
        times
    }
}

#[test]
fn eight_of_the_ten_demos_play_to_the_end_and_two_name_their_missing_map() {
    let (mut game, maps) = (Game::new(""), temblor_fixtures::map_names());
    let (mut played, mut missing) = (0, Vec::new());
    for name in temblor_fixtures::files().list("demos", "").into_iter().filter(|name| name.to_string().contains(".dm_"))
    {
        let file = temblor_fixtures::read(&format!("demos/{name}"));
        let digest = serde_json::to_value(temblor_protocol::Digest::of(&file, 71).unwrap()).unwrap();
        let (map, times) = (digest["map"].as_str().unwrap().to_lowercase(), game.watch(&name.to_string()));
        if maps.contains(&map) {
            let last = digest["samples"][4]["serverTime"].as_i64().unwrap();
            assert!(times.last().is_some_and(|&time| last - i64::from(time) <= 100), "{name}: {:?}", times.last());
            assert!(game.has_printed(ENDED) && !game.has_printed("Unknown event"), "{name}");
            played += 1;
        } else {
            assert!(times.is_empty() && game.has_printed(&format!("needs the map {map}")), "{name}");
            missing.push(map);
        }
        assert_eq!(game.stage(), ConnectionState::DISCONNECTED);
    }
    assert_eq!((played, missing.len()), (8, 2), "{missing:?}");
}

/// A demo that is written snapshot by snapshot, with two players on a map.
struct Stage {
    gamestate: Gamestate,
    encoder: Encoder,
    commands: Commands,
    snapshot: Snapshot,
    bytes: Vec<u8>,
}

impl Stage {
    fn new(version: &str, game_type: i32) -> Self {
        let (mut gamestate, mut encoder) = (Gamestate::default(), Encoder::default());
        let server = format!(r"\mapname\oa_dm1\g_gametype\{game_type}\timelimit\1\fraglimit\3\capturelimit\3");
        let players = [(544, r"n\Ann\t\1\model\major"), (545, r"n\Bob\t\2\model\nobody/none")];
        for (index, text) in [(0, &*server), (20, version)].into_iter().chain(players) {
            gamestate.configstrings.set(index, text.as_bytes()).unwrap();
        }
        let mut player = PlayerState { origin: Vec3::new(-64.0, 1183.0, -104.0), ..PlayerState::default() };
        player.stats[0] = 100;
        let snapshot = Snapshot { server_time: 1000, player, ..Snapshot::default() };
        let bytes = encoder.gamestate(&gamestate, 0).unwrap();
        let mut stage = Self { gamestate, encoder, commands: Commands::default(), snapshot, bytes };
        (0..3).for_each(|_| stage.show(Vec::new()));
        stage
    }

    fn show(&mut self, entities: Vec<EntityState>) {
        (self.snapshot.server_time, self.snapshot.entities) = (self.snapshot.server_time + 50, entities);
        self.bytes.extend(self.encoder.snapshot(&self.snapshot, &self.commands, &self.gamestate).unwrap());
        self.commands.acknowledge(self.commands.latest()).unwrap();
    }

    /// Whether it played to its end.
    fn play(mut self, game: &mut Game) -> bool {
        (0..3).for_each(|_| self.show(Vec::new()));
        temblor_fixtures::write(game.home.path().join("staged.dm_71"), &self.bytes);
        let times = game.watch(&game.home.path().join("staged.dm_71").display().to_string());
        times.last().is_some_and(|last| self.snapshot.server_time - last <= 100) && game.has_printed(ENDED)
    }
}

/// An entity with `value` in every field that names or counts something, as far as the wire has room for it.
fn filled(number: i32, kind: i32, value: i32) -> EntityState {
    let (byte, other, point) = (value & 255, EntityId(value & 1023), Vec3::splat(value as f32));
    let pos = Trajectory { kind: TrajectoryKind(byte), time: value, duration: value, base: point, delta: point };
    #[rustfmt::skip]
    let entity = EntityState {
        number: EntityId(number), kind, pos, apos: pos, flags: value & 0x7ffef, time: value, origin2: point,
        angles2: point, other_entity: other, other_entity2: other, ground_entity: other, model_index: byte,
        model_index2: byte, loop_sound: byte, client_num: byte, event_parm: byte, weapon: byte, legs_anim: byte,
        torso_anim: byte, generic1: byte, powerups: value & 0xffff, frame: value & 0xffff, ..EntityState::default()
    };
    entity
}

#[test]
fn only_events_that_openarena_lacks_are_unknown() {
    let (mut game, mut stage) = (Game::new(""), Stage::new("baseoa-1", 0));
    (1..=90).for_each(|event| stage.show(vec![filled(100 + event, EVENTS + event, 1)]));
    assert!(stage.play(&mut game));
    let unknown: Vec<i32> = (1..=90).filter(|event| game.has_printed(&format!("Unknown event {event} "))).collect();
    assert_eq!(unknown, [39, 55].into_iter().chain(77..=90).collect::<Vec<_>>());
}

#[test]
fn every_mode_plays_whatever_its_snapshots_and_commands_hold() {
    let mut game = Game::new("+set cg_lagometer 1 +set cg_brightEnemies 1");
    for game_type in -1..=13 {
        let mut stage = Stage::new("baseoa-1", game_type);
        for (round, value) in (0..).zip([0, 1, 2, 5, 12, 63, 64, 255, -1, i32::MAX, i32::MIN]) {
            let numbers = format!(" {value}").repeat(19);
            for command in ["scores", "tinfo", "accs", "elimination", "respawn", "domStatus", "cp", "chat"] {
                stage.commands.push(format!("{command}{numbers}").as_bytes()).unwrap();
            }
            stage.show(Vec::new());
            for index in [5, 6, 7, 8, 10, 21, 23] {
                stage.commands.push(format!("cs {index} {value}").as_bytes()).unwrap();
            }
            let (player, short) = (&mut stage.snapshot.player, i32::from(value as i16));
            (player.stats, player.persistant, player.ammo, player.powerups) =
                ([short; 16], [short; 16], [short; 16], [value; 16]);
            (player.weapon, player.pm_type, player.damage_count) = (value & 31, value & 7, value & 255);
            let kinds = (0..=EVENTS + 76).map(|kind| filled(1 + 90 * round + kind, kind, value));
            stage.show(kinds.clone().collect());
            stage.show(kinds.collect());
        }
        assert!(stage.play(&mut game), "g_gametype {game_type}");
        assert_eq!(game.times_printed("models/players/nobody/animation.cfg is missing"), 1);
    }
}

#[test]
fn a_demo_of_another_game_is_refused_by_its_version() {
    let mut game = Game::new("");
    assert!(Stage::new("baseq3-1", 0).play(&mut game));
    assert!(!Stage::new("defrag-2", 0).play(&mut game));
    assert!(game.has_printed("The demo's game is \"defrag-2\""));
}
