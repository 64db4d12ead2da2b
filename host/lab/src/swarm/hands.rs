//! Input that looks like play to a server: running, turning, jumping and firing.

use temblor_abi::{Buttons, PlayerState, UserCmd, angles};

pub(super) struct Hands {
    random: fastrand::Rng,
    cmd: UserCmd,
    yaw: f32,
    /// Degrees in a millisecond.
    turn: f32,
    /// When it next changes its mind, in the server's time.
    until: i32,
}

impl Hands {
    pub(super) fn new(random: fastrand::Rng) -> Self {
        Self { random, cmd: UserCmd::default(), yaw: 0.0, turn: 0.0, until: 0 }
    }

    pub(super) fn command(&mut self, time: i32, player: &PlayerState) -> UserCmd {
        let elapsed = time.saturating_sub(std::mem::replace(&mut self.cmd.server_time, time));
        if time >= self.until || elapsed < 0 {
            let (random, is_stuck) = (&mut self.random, player.velocity.truncate().length() < 100.0);
            self.turn = (random.f32() - 0.5) * if is_stuck { 0.9 } else { 0.25 };
            (self.cmd.forward, self.cmd.right, self.cmd.up) =
                (127, random.i8(-1..=1) * 127, if random.u8(..6) == 0 { 127 } else { 0 });
            self.cmd.buttons = if random.u8(..3) == 0 { Buttons::ATTACK } else { Buttons::empty() };
            self.cmd.angles[0] = angles::to_short(random.f32() * 20.0 - 10.0);
            self.until = time.saturating_add(random.i32(200..900));
        }
        self.yaw = angles::wrap(self.yaw + self.turn * elapsed.clamp(0, 100) as f32);
        (self.cmd.angles[1], self.cmd.weapon) = (angles::to_short(self.yaw), player.weapon as u8);
        self.cmd
    }
}
