//! A dedicated server and its clients, a frame at a time.

use std::ops::{Deref, DerefMut};
use std::time::Duration;

use temblor_abi::{Buttons, EntityState, PlayerState};
use temblor_console::{Lane, Origin};
use temblor_lab::Stage;
use temblor_rules::wire::{EntityKind, Persistent, Stat, Team, config};
use temblor_rules::{Entity, Player, WeaponId};
use temblor_services::{Circumstances, Folders, Setup, StockModules, terminal};
use tempfile::TempDir;

use crate::arena::Arena;

pub(crate) const FRAME: i32 = 50;
/// The puppets, whose slots are their numbers.
pub(crate) const ANN: usize = 0;
pub(crate) const BOB: usize = 1;
pub(crate) const CAT: usize = 2;
pub(crate) const DAN: usize = 3;

pub(crate) struct Rig {
    stage: Stage,
    pub(crate) home: TempDir,
}

impl Deref for Rig {
    type Target = Stage;

    fn deref(&self) -> &Stage {
        &self.stage
    }
}

impl DerefMut for Rig {
    fn deref_mut(&mut self) -> &mut Stage {
        &mut self.stage
    }
}

impl Rig {
    /// With no level.
    pub(crate) fn idle() -> Self {
        Self::with_data(Vec::new())
    }

    /// The same with more folders of data.
    pub(crate) fn with_data(mut data: Vec<std::path::PathBuf>) -> Self {
        data.insert(0, temblor_fixtures::data_folder());
        let home = TempDir::new().unwrap();
        let stage = Stage::new(Setup {
            folders: Folders { data, home: Some(home.path().to_owned()), ..Folders::default() },
            circumstances: Circumstances { seed: 1, ..Circumstances::default() },
            stock: StockModules { game: temblor_bundle::GAME, ..StockModules::default() },

            cache: Folders::cache(),
            echo: |text| print!("{}", terminal::printable(text)),
        })
        .unwrap();
        Self { stage, home }
    }

    /// Sets `NAME=VALUE…`, starts the arena with cheats, and brings in so many puppets.
    pub(crate) fn new(arena: &Arena, cvars: &str, puppets: usize) -> Self {
        Self::on_map(&arena.to_bsp(), cvars, puppets)
    }

    pub(crate) fn on_map(map: &[u8], cvars: &str, puppets: usize) -> Self {
        let mut rig = Self::idle();
        temblor_fixtures::write(rig.home.path().join("baseoa/maps/arena.bsp"), map);
        let settings: String =
            cvars.split_whitespace().map(|pair| format!("set {}; ", pair.replace('=', " "))).collect();
        rig.admin(&format!("{settings}devmap arena"));
        ["Ann", "Bob", "Cat", "Dan"][..puppets].iter().for_each(|name| rig.join(&format!("\\name\\{name}")));
        rig.wait(1000);
        rig
    }

    /// Ann and Cat are red, and Bob and Dan blue.
    pub(crate) fn with_teams(arena: &Arena, cvars: &str, puppets: usize) -> Self {
        let mut rig = Self::new(arena, cvars, puppets);
        (0..puppets).for_each(|who| rig.puppets[who].queue(["team red", "team blue"][who % 2]));
        rig.wait(1000);
        rig
    }

    pub(crate) fn join(&mut self, userinfo: &str) {
        let who = self.admit(userinfo);
        self.until(1000, |rig| rig.puppets[who].snapshot.server_time > 0);
    }

    pub(crate) fn step(&mut self) {
        self.frame(Duration::from_millis(FRAME as u64)).unwrap();
    }

    pub(crate) fn wait(&mut self, milliseconds: i32) {
        (0..milliseconds / FRAME).for_each(|_| self.step());
    }

    /// Runs until something is so, and answers with the milliseconds that it took.
    #[track_caller]
    pub(crate) fn until(&mut self, patience: i32, is_so: impl Fn(&Self) -> bool) -> i32 {
        let mut waited = 0;
        while !is_so(self) {
            assert!(waited < patience, "still not so after {patience} ms\n{}", self.log());
            self.step();
            waited += FRAME;
        }
        waited
    }

    /// Types at the server's console.
    pub(crate) fn admin(&mut self, line: &str) {
        self.services.console().append(Lane::Typed, Origin::User, line);
        self.step();
    }

    /// Sends commands that are parted by `; `.
    pub(crate) fn send(&mut self, who: usize, commands: &str) {
        commands.split("; ").for_each(|command| self.puppets[who].queue(command));
        self.step();
    }

    /// Stands a puppet on the floor.
    pub(crate) fn put(&mut self, who: usize, [x, y]: [i32; 2], yaw: i32) {
        self.send(who, &format!("setviewpos {x} {y} 23.25 {yaw}"));
    }

    pub(crate) fn tap(&mut self, who: usize, button: Buttons) {
        for held in [button, Buttons::empty()] {
            self.puppets[who].input.buttons = held;
            self.step();
        }
    }

    /// Puts a loaded weapon in a puppet's hands, ready to fire.
    pub(crate) fn arm(&mut self, who: usize, weapon: WeaponId) {
        self.puppets[who].input.weapon = weapon.wire();
        self.send(who, "give weapons; give ammo");
        self.wait(1500);
        assert_eq!(self.player(who).held(), weapon);
    }

    /// Has one puppet rail another to death where that one stands.
    #[track_caller]
    pub(crate) fn frag(&mut self, killer: usize, victim: usize) {
        self.arm(killer, WeaponId::RAILGUN);
        self.send(victim, "give health");
        let place = self.player(victim).origin;
        self.put(killer, [place.x as i32, place.y as i32 + 100], -90);
        for _ in 0..4 {
            self.tap(killer, Buttons::ATTACK);
            if !self.player(victim).is_alive() {
                return;
            }
            self.wait(1500);
            let place = self.player(victim).origin;
            self.put(killer, [place.x as i32, place.y as i32 + 100], -90);
        }
        panic!("still alive\n{}", self.log());
    }

    pub(crate) fn revive(&mut self, who: usize) {
        self.wait(1750);
        self.tap(who, Buttons::ATTACK);
        assert!(self.player(who).is_alive());
        self.wait(500);
    }

    pub(crate) fn now(&self) -> i32 {
        self.puppets[ANN].snapshot.server_time
    }

    pub(crate) fn player(&self, who: usize) -> PlayerState {
        self.puppets[who].snapshot.player
    }

    /// Health and armour.
    pub(crate) fn condition(&self, who: usize) -> [i32; 2] {
        [Stat::Health, Stat::Armor].map(|stat| self.player(who).stat(stat))
    }

    pub(crate) fn count(&self, who: usize, slot: Persistent) -> i32 {
        self.player(who).persistent(slot)
    }

    pub(crate) fn scores(&self) -> Vec<i32> {
        (0..self.puppets.len()).map(|who| self.count(who, Persistent::Score)).collect()
    }

    /// A key of a slot's configstring.
    pub(crate) fn about(&self, slot: usize, key: &str) -> String {
        self.puppets[ANN].configstrings.info(config::PLAYERS + slot).get(key).to_string()
    }

    pub(crate) fn team(&self, slot: usize) -> Team {
        Team::from_wire(self.about(slot, "t").parse().unwrap()).unwrap()
    }

    /// The entities of a kind in Ann's snapshot.
    pub(crate) fn seen(&self, kind: EntityKind) -> Vec<EntityState> {
        self.puppets[ANN].snapshot.entities.iter().filter(|entity| entity.entity_kind() == kind).copied().collect()
    }

    pub(crate) fn configstring(&self, index: usize) -> String {
        self.puppets[ANN].configstrings.get(index).to_string()
    }

    pub(crate) fn cvar(&self, name: &str) -> String {
        self.services.console().cvars.get(name).unwrap().text().to_string()
    }

    pub(crate) fn log(&self) -> String {
        let bytes = std::fs::read(self.home.path().join("baseoa/games.log")).unwrap_or_default();
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// Asserts that the log has lines that end with each of these, in this order.
    #[track_caller]
    pub(crate) fn assert_logged(&self, endings: &[&str]) {
        let log = self.log();
        let mut lines = log.lines();
        for ending in endings {
            assert!(lines.any(|line| line.ends_with(ending)), "no {ending:?} in\n{log}");
        }
    }

    /// The server's answer to a connectionless request.
    pub(crate) fn answer(&mut self, request: &str) -> String {
        String::from_utf8(self.ask(request).unwrap()).unwrap()
    }

    /// The warnings on its console, without that word.
    pub(crate) fn warnings(&self) -> Vec<String> {
        self.console().iter().filter_map(|line| line.strip_prefix("warning: ")).map(String::from).collect()
    }

    /// The server's console, oldest line first.
    pub(crate) fn console(&self) -> Vec<String> {
        let console = self.services.console();
        let mut lines: Vec<_> =
            console.scrollback.newest_first().map(|line| terminal::printable(&line.text).to_string()).collect();
        lines.reverse();
        lines
    }
}
